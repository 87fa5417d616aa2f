"""The Korean site: whole, with the same numbers, and with a switch that loses nothing."""

import filecmp
import re

from browser import hangul_in_other_fonts
from course import each_lesson
from playwright.sync_api import expect
from solutions import SOLUTIONS
from test_site_exercises import FIRST, give, part, verdict, write
from test_site_pages import soup
from translations.faults import english_in
from visiting import OPEN_FOLDS, PHONE, SITE

TAUGHT_IN = {
    "분산": "01",
    "분산을": "01",
    "표준편차": "01",
    "엡실론": "01",
    "감마": "02",
    "역전파": "03",
    "레이어 정규화": "04",
    "레이어정규화": "04",
    "모멘텀이란": "05",
    "기울기 소실": "15",
    "이동 평균": "05",
    "드롭아웃": "06",
    "dropout": "06",
    "내부 공변량 변화": "06",
    "스케일 불변성": "07",
    "패딩": "08",
    "그룹 정규화": "09",
    "워밍업": "10",
    "QK-norm": "13",
}


@each_lesson
def test_a_page_has_all_that_the_english_has_and_no_english(path):
    english, page = soup(path.stem), soup(f"ko/{path.stem}")
    for kind in ("section", "details", ".explorer", ".still", ".exercise", ".question", ".claim"):
        assert len(page.article.select(kind)) == len(english.article.select(kind))
    download = SITE / "ko" / page.article.select_one("a[download]")["href"]
    assert filecmp.cmp(download, path.parent / "ko" / path.name, shallow=False)

    said = [
        tag.get(name, "") for tag in page.select("*") for name in ("alt", "aria-label", "title")
    ]
    texts = page.body.strings
    prose = [t for t in texts if not t.find_parent(["script", "style", "code", "annotation", "em"])]
    prose = [t for t in prose if not t.find_parent(class_=["highlight", "plain"])]
    assert [t for t in prose if re.search(r"\*\*|site:|\$", t)] == []
    prose = [t for t in prose if not (t.find_parent(class_="external") or t.find_parent("symbol"))]
    assert {text for text in [*said, *prose] if english_in(text)} <= THEMES_OWN


# The script replaces these, as the theme has no way to translate them.
THEMES_OWN = {"Toggle table of contents sidebar"}


def test_the_switch_keeps_the_page_and_the_answers(visitor):
    with visitor(PHONE) as me:
        page = me.open(FIRST)
        write(page, "standardize", SOLUTIONS["standardize"])
        give(page, "standardized_eight", "1.5")
        expect(part(page, "standardized_eight", ".passes")).to_have_text("✓ Passed", timeout=60_000)
        page.get_by_role("link", name="한국어").click()
        expect(page).to_have_url(f"{me.address}ko/{FIRST}.html")
        expect(part(page, "standardized_eight", ".passes")).to_contain_text(re.compile("✓ [가-힣]"))
        assert "standardize" in verdict(page, "standardize")
        expect(part(page, "standardize", ".verdict > div")).to_have_class("right")

        wrong = "def batch_statistics(x):\n    return x.mean(0), x.std(0)"
        feedback = verdict(page, "batch_statistics", wrong)
        assert "표준편차" in feedback
        assert english_in(feedback) is None
        part(page, "batch_statistics", ".verdict a").first.click()
        expect(page).to_have_url(re.compile(f"/ko/{FIRST}.html#eq-1"))
        labels = page.eval_on_selector_all("[aria-label]", "all => all.map(e => e.ariaLabel)")
        assert [label for label in labels if not re.search("[가-힣]", label)] == []
        assert page.locator("symbol > title").count() == 0

        page.get_by_role("link", name="English").click()
        expect(part(page, "batch_statistics", ".cm-content")).to_contain_text("x.std(0)")
        assert "standard deviation" in verdict(page, "batch_statistics")


def test_a_slider_moves_in_korean_and_in_our_font(visitor):
    with visitor() as me:
        page = me.open("ko/02_scale_and_shift")
        explorer = page.locator(".explorer").first
        explorer.locator("input").first.press("End")
        gamma = float(explorer.locator("b").first.inner_text())
        expect(explorer.locator(".wide .frame")).to_contain_text(f"표준편차 {gamma:g}")
        page = me.open("ko/index")
        assert hangul_in_other_fonts(page, ".wide text, .sidebar-tree span, button") == []


def test_an_english_page_fetches_nothing_korean(visitor):
    with visitor() as me:
        fetched = []
        me.context.on("request", lambda request: fetched.append(request.url))
        page = me.open("00_start_here")
        page.evaluate(OPEN_FOLDS)
        assert "not attempted" in verdict(me.open(FIRST), "standardize")
        assert [url for url in fetched if re.search(r"/ko\b|hangul|translated", url)] == []


def test_search_puts_the_lesson_that_teaches_a_term_first(visitor):
    with visitor() as me:
        page, first = me.open("ko/index"), {}
        for term in TAUGHT_IN:
            page.goto(f"{me.address}ko/search.html?q={term}")
            first[term] = page.locator(".results h2").first.inner_text()[:2]
        assert first == TAUGHT_IN
        page.goto(f"{me.address}ko/search.html?q=드롭아웃")
        page.locator(".results li a").first.click()
        expect(page).to_have_url(re.compile("/ko/06_"))
        expect(page.locator("article .highlighted").first).to_contain_text("드롭아웃")
