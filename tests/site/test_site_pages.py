"""Every page of the built site: its links, its words, its fit, and what axe-core finds."""

import filecmp
import io
import itertools
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from course import LESSONS, ROOT, each_lesson, is_folded, read
from PIL import Image
from playwright.sync_api import expect
from visiting import LAPTOP, OPEN_FOLDS, PAGES, PHONE, SITE

AXE = ROOT / "web" / "node_modules" / "axe-core" / "axe.min.js"

# The smallest letters in any explorer, and the most that any still is shrunk.
SIZES = """() => {
  const shown = kind => [...document.querySelectorAll(kind)].filter(e => e.checkVisibility());
  const zoom = ({a, b}) => Math.hypot(a, b);
  const letters = shown('.explorer text').map(
    text => parseFloat(getComputedStyle(text).fontSize) * zoom(text.getCTM()));
  const scales = shown('.still img').map(image => 2 * image.width / image.naturalWidth);
  return [Math.min(99, ...letters), Math.min(1, ...scales)];
}"""
PRINTED_FOLDS = """folds => folds
  .filter(fold => fold.children[1].checkVisibility()).map(fold => fold.className)"""


@cache
def soup(name):
    return BeautifulSoup((SITE / f"{name}.html").read_text("utf-8"), "html.parser")


def test_every_lesson_and_every_page_of_the_manual_is_in_the_contents():
    listed = [link["href"] for link in soup("index").select(".sidebar-tree a")]
    manual = {f"{path.stem}.html" for path in (ROOT / "docs").glob("*.md")}
    assert listed[: len(LESSONS)] == [f"{path.stem}.html" for path in LESSONS]
    assert manual <= set(listed)
    for before, after in itertools.pairwise(listed):
        assert soup(before[:-5]).select_one("a.next-page")["href"] == after
        assert soup(after[:-5]).select_one("a.prev-page")["href"] == before


@pytest.mark.parametrize("name", [*PAGES, *(f"ko/{name}" for name in PAGES)])
def test_no_link_is_broken(name):
    broken = []
    for tag in soup(name).select("a[href], link[href], [src], [srcset]"):
        address = urlsplit(tag.get("href") or tag.get("src") or tag.get("srcset"))
        if address.scheme == "https" and tag.name == "a":
            continue
        page = SITE / f"{name}.html"
        file = (page.parent / address.path).resolve() if address.path else page
        found = not address.netloc and file.is_file() and file.is_relative_to(SITE)
        if not found or (
            address.fragment
            and not soup(file.relative_to(SITE).with_suffix("")).find(id=unquote(address.fragment))
        ):
            broken.append(address.geturl())
    assert broken == []
    assert str(ROOT) not in str(soup(name))


@each_lesson
def test_a_lesson_is_whole_and_says_nothing_that_needs_jupyterlab(path):
    article, cells = soup(path.stem).article, read(path).cells
    shown = [cell for cell in cells if "notebook-only" not in cell.metadata.get("tags", [])]
    shown = [cell for cell in shown if "train-here" not in cell.metadata.get("tags", [])]
    pictures = [o for c in shown for o in c.get("outputs", []) if "image/png" in o.get("data", {})]
    assert len(article.select(".still img[alt], .explorer")) == len(pictures)
    assert len(article.select("details:not([open])")) >= sum(map(is_folded, shown))
    assert article.select("details :is(h1, h2, h3), details[open]") == []
    assert filecmp.cmp(SITE / article.select_one("a[download]")["href"], path, shallow=False)

    words = BeautifulSoup(str(article), "html.parser")
    for tag in words.select(".keys"):
        tag.decompose()
    only_there = r"Run All|Shift\+Enter|cells hidden|(?:[Rr]un|[Aa]dd) (?:the|a) (?:next )?cell"
    assert re.findall(only_there, words.text) == []
    for tag in words.select("a, summary, pre, code, .katex, .equation, .explorer, .output"):
        tag.decompose()
    assert re.findall(r"\$|\*\*|site:|\((?:P|[1-9]\d?)\.\d\)", words.text) == []


@pytest.mark.parametrize(
    ("name", "width", "theme"),
    [(name, *view) for name in PAGES for view in [(PHONE, "dark"), (LAPTOP, "light")]]
    + [(f"ko/{name}", PHONE, "light") for name in PAGES if name[0].isdigit() or name == "index"],
)
def test_a_page_fits_and_axe_finds_nothing_serious(visitor, name, width, theme):
    with visitor(width, color_scheme=theme) as me:
        page = me.open(name)
        page.evaluate(OPEN_FOLDS)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        letters, scale = page.evaluate(SIZES)
        assert letters >= 9
        assert scale >= 0.8
        if name.startswith("ko/") and name[3:5] not in ("01", "in"):
            return  # their elements are those of the English
        page.add_script_tag(path=AXE)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"][:150]) for each in serious] == []


def test_a_link_leads_to_its_equation_and_back_to_the_open_folds(visitor):
    with visitor() as me:
        page = me.open("08_when_it_breaks")
        page.locator("summary", has_text="Solution").last.click()
        page.locator("details[open] a", has_text="(8.1)").click()
        expect(page.locator("[id='eq-8.1']")).to_be_in_viewport()
        page.locator("article a", has_text="lesson 14").click()
        page.go_back()
        expect(page.locator("details[open]")).to_have_count(1)


def as_in_an_older_browser(route):
    """Firefox before 143 does not know this selector, and drops any rule that has it."""
    route.fulfill(body=route.fetch().text().replace("::details-content", "::unknown"))


@pytest.mark.parametrize("is_older", [False, True])
def test_a_printed_lesson_is_whole_less_its_unopened_answers(visitor, is_older):
    with visitor(color_scheme="dark") as me:
        if is_older:
            me.context.route("**/site.css*", as_in_an_older_browser)
        page = me.open("01_mean_and_variance")
        for role in ("answer", "solution"):
            page.locator(f"details.{role} summary").first.click()
        page.locator(".cm-content").first.fill("# my own words")
        page.evaluate("document.documentElement.classList.add('show-back-to-top')")
        page.emulate_media(media="print")
        if is_older:
            page.evaluate("dispatchEvent(new Event('beforeprint'))")
        printed = page.eval_on_selector_all("details", PRINTED_FOLDS)
        assert sorted(printed) == ["answer", "code", "note"]
        screen_only = "button, .sidebar-drawer, .skip-to-content, .back-to-top, .languages"
        assert page.locator(f":is({screen_only}):visible").count() == 0
        expect(page.locator(".exercise .plain").first).to_have_text(
            "# my own words", use_inner_text=True
        )
        expect(page.locator(".picture.wide .frame text").first).to_have_css("fill", "rgb(0, 0, 0)")
        expect(page.locator(".still img").first).to_have_css("filter", "none")
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        expect(page.locator("details[open]")).to_have_count(2)


def test_explorers_and_stills_follow_the_chosen_theme(visitor):
    def paper(page):
        shot = page.locator(".still img").first.screenshot()
        return Image.open(io.BytesIO(shot)).convert("L").getpixel((8, 8))

    with visitor(color_scheme="light") as me:
        page = me.open("00_start_here")
        text = page.locator(".picture.wide .frame text").first
        expect(text).to_have_css("fill", "rgb(0, 0, 0)")
        assert paper(page) > 245
        page.locator(".theme-toggle:visible").click()
        expect(text).to_have_css("fill", "rgb(237, 237, 237)")
        assert paper(page) < 30


@each_lesson
def test_a_browser_is_told_not_to_translate_formulas_and_code(path):
    for tag in soup(path.stem).select("article :is(.katex, pre, code)"):
        assert tag.get("translate") == "no" or tag.find_parent(translate="no"), tag


def test_the_keyboard_opens_a_drawer_and_never_enters_a_closed_one(visitor):
    in_a_drawer = "!!document.activeElement.closest('.sidebar-drawer, .toc-drawer')"
    with visitor(PHONE) as me:
        page = me.open("00_start_here")
        for _ in range(60):
            page.keyboard.press("Tab")
            assert not page.evaluate(in_a_drawer)
        for button in page.locator("label[role=button]:visible").all():
            button.press("Enter")
            assert page.evaluate(in_a_drawer)
            page.keyboard.press("Escape")
            expect(button).to_be_focused()


def test_on_a_phone_typing_does_not_zoom_and_each_challenge_is_beside_its_controls(visitor):
    with visitor(PHONE, has_touch=True, is_mobile=True) as me:
        editor = me.open("01_mean_and_variance").locator(".cm-content").first
        expect(editor).to_have_css("font-size", "16px")
        page = me.open("06a_playground")
        challenges = page.locator("section[id^=challenge]").all()
        assert len(challenges) == 5
        for challenge in challenges:
            top = challenge.locator("p").first.bounding_box()["y"]
            box = challenge.locator(".explorer").bounding_box()
            assert box["y"] + box["height"] - top < 844 - 56  # the window, less the site's bar
        last = page.locator(".explorer").last
        last.evaluate("e => scrollTo(0, scrollY + e.getBoundingClientRect().top + 200)")
        expect(last.locator(".controls")).to_be_in_viewport(ratio=1)
