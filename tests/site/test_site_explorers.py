"""Each control on the site gives the frame that the notebook gives."""

import gzip
import json
import re
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from course import LESSONS, read
from explorer_samples import text_boxes, texts
from playwright.sync_api import expect
from visiting import OPEN_FOLDS, PHONE, SITE
from website import RUNS
from website.drawing import EXPLORER
from website.lesson import outputs_of

CALL = re.compile(r"^explorers\.\w+\(.*\)\Z", re.MULTILINE | re.DOTALL)
WITH_EXPLORERS = [path for path in LESSONS if any(CALL.search(c.source) for c in read(path).cells)]
each_lesson = pytest.mark.parametrize("path", WITH_EXPLORERS, ids=lambda path: path.stem)

SHOWS = """([layer, svg]) => {
  const wanted = document.createElement('div');
  wanted.innerHTML = svg;
  return layer.innerHTML.replace(/(id="|#)(\\w+)-[0-9a-f]{6}/g, '$1$2') === wanted.innerHTML;
}"""


def walks(path):
    """For each explorer, the moves that the build made in the notebook's own kernel."""
    return [explorer["walk"] for explorer in outputs_of(read(RUNS / path.name), EXPLORER)]


@each_lesson
def test_each_control_gives_the_notebooks_frame(visitor, path):
    with visitor() as me:
        page = me.open(path.stem)
        page.evaluate(OPEN_FOLDS)
        for explorer, moves in zip(page.locator(".explorer").all(), walks(path), strict=True):
            layer = explorer.locator(".frame:visible").element_handle()
            for number, stop, name, frame in moves:
                label = explorer.locator("label").nth(number)
                control = label.locator("input, select")
                if (kind := label.get_attribute("class")) == "menu":
                    control.select_option(label=name)
                elif kind == "switch":
                    control.set_checked(bool(stop))
                else:
                    control.fill(str(stop))
                    expect(label.locator("b")).to_have_text(name)
                page.wait_for_function(SHOWS, arg=[layer, frame], timeout=5000)


def frames(picture):
    files = sorted((SITE / picture["data-frames"]).iterdir(), key=lambda file: int(file.stem))
    return [frame for file in files for frame in json.loads(gzip.decompress(file.read_bytes()))]


@each_lesson
def test_a_phones_frames_say_the_same_and_can_be_read(path):
    html = (SITE / f"{path.stem}.html").read_text("utf-8")
    backgrounds = re.findall(r'bnlab-layer narrow".*?(<svg.*?</svg>)', html, re.DOTALL)
    explorers = BeautifulSoup(html, "html.parser").select(".explorer")
    for explorer, background in zip(explorers, backgrounds, strict=True):
        wide, narrow = map(frames, explorer.select(".picture"))
        across, down = map(float, re.search(r'viewBox="0 0 (\S+) (\S+)"', background).groups())
        fixed = list(text_boxes(background))
        for large, small in list(zip(wide, narrow, strict=True))[:: len(wide) // 150 | 1]:
            assert "".join(texts(small)).replace(" ", "") == "".join(texts(large)).replace(" ", "")
            boxes = fixed + list(text_boxes(small))
            assert [t for t, b in boxes if min(b.x0, b.y0, across - b.x1, down - b.y1) < 0] == []
            assert [(s, t) for (s, a), (t, b) in combinations(boxes, 2) if a.overlaps(b)] == []


def test_mouse_and_keyboard(visitor):
    with visitor() as me:
        page = me.open("index")
        gamma, heading = page.get_by_role("slider", name="γ"), page.locator(".frame:visible")
        box = gamma.bounding_box()
        gamma.hover()
        page.mouse.down()
        page.mouse.move(box["x"] - 5, box["y"] + 9, steps=9)
        page.mouse.up()
        expect(heading).to_contain_text("γ = −3, β = 2")
        page.keyboard.press("Tab")
        page.keyboard.press("Home")
        expect(heading).to_contain_text("γ = −3, β = −3")
        expect(gamma).to_have_attribute("aria-valuetext", "−3")


def test_the_buttons_of_a_stepper(visitor):
    with visitor() as me:
        explorer = me.open("03_backpropagation").locator(".explorer").first
        for name in ("Back", "Next", "Next", "Next", "Back"):
            explorer.get_by_role("button", name=name).click()
        expect(explorer.locator(".frame:visible")).to_contain_text("36 / 4 = 9")


def test_touch_and_turning_the_phone(visitor):
    with visitor(PHONE, has_touch=True, is_mobile=True) as me:
        page = me.open("index")
        page.get_by_role("slider", name="γ").tap(position={"x": 2, "y": 9})
        expect(page.locator(".narrow .frame:visible")).to_contain_text("γ = −3")
        page.set_viewport_size({"width": 844, "height": PHONE})
        expect(page.locator(".wide .frame:visible")).to_contain_text("γ = −3")


def test_a_finger_drags_a_slider_sideways_and_scrolls_past_it(visitor):
    with visitor(PHONE, has_touch=True, is_mobile=True) as me:
        page = me.open("index")
        gamma, screen = page.get_by_role("slider", name="γ"), me.context.new_cdp_session(page)

        def swipe(across, down):
            box = gamma.bounding_box()
            x, y = box["x"] + 0.4 * box["width"], box["y"] + box["height"] / 2
            for step, kind in enumerate(["touchStart", *["touchMove"] * 10, "touchEnd"]):
                points = [{"x": x + across * step, "y": y + down * step}] * (kind != "touchEnd")
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
                page.wait_for_timeout(30)

        swipe(-13, 0)
        expect(gamma).to_have_attribute("aria-valuetext", "−3")
        swipe(0, -10)
        assert page.evaluate("scrollY") > 0
        expect(gamma).to_have_attribute("aria-valuetext", "−3")


def test_a_frame_that_cannot_be_fetched_is_said_to_be_missing(visitor):
    with visitor() as me:
        me.context.route("**/*.bin", lambda route: route.abort())
        page = me.open("index")
        page.get_by_role("slider", name="γ").press("Home")
        expect(page.locator(".notice")).to_contain_text("out of date")
        me.context.unroute("**/*.bin")
        page.get_by_role("slider", name="γ").press("End")
        expect(page.locator(".frame:visible")).to_contain_text("γ = 3")
        expect(page.locator(".notice")).to_be_empty()
