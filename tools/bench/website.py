"""What the website costs: to reach and move the first slider, to check an answer, and to train."""

import gzip
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

from browser import chromium
from playwright.sync_api import Page
from website.__main__ import build
from website.hosting import hosted

from bench import LESSONS, ROOT, header, target_row
from bench.feedback import FRESH
from bench.sliders import MOVES, slider_times
from bnlab.course.handouts import solutions_in
from bnlab.course.notebooks import read

LESSON = ROOT / "notebooks" / "02_scale_and_shift.ipynb"
WRONG = """def batch_norm_forward(x, gamma, beta, eps):
    return gamma * (x - x.mean(0)) / (x.std(0) + eps) + beta"""

# As in JupyterLab's benchmark: from the input event until the new SVG is laid out.
MOVE = """async ([explorer, number]) => {
  const layer = explorer.querySelector('.wide .frame');
  const slider = explorer.querySelectorAll('input')[number];
  const changed = new Promise(
    resolve => new MutationObserver(resolve).observe(layer, {childList: true}));
  if (slider.value === slider.max) slider.dataset.way = -1;
  if (slider.value === slider.min) slider.dataset.way = 1;
  const start = performance.now();
  slider.stepUp(Number(slider.dataset.way ?? 1));
  slider.dispatchEvent(new Event('input', {bubbles: true}));
  await changed;
  layer.firstChild.getBBox();
  return performance.now() - start;
}"""


def table() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch) / "site"
        with redirect_stdout(None):
            build(site, codes=["en"])
        with hosted(site) as address, chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=2)
            size, move, verdict = _visit(page, address, site)
            slowest = max(_verdicts(page, address))
            prepared, race = _after_typing(browser.new_page(), address)
    plain = {name: plain for name, _, plain, _ in slider_times([LESSON])}["scale_and_shift"]
    header("Website", "Measured", "Target", "")
    target_row("lesson 02 until its first slider works, in MB", size / 1e6, 1)
    target_row(f"a move, {move:.1f} ms, against `interact`'s {plain:.0f} ms", move / plain, 0.05)
    target_row("the first verdict, in seconds", verdict, 10)
    target_row("the same, ten seconds after turning to the editor", prepared, 1)
    target_row("lesson 05's race, in seconds", race, 30)
    target_row("the slowest later verdict, in seconds", slowest, 3)


def _visit(page: Page, address: str, site: Path) -> tuple[int, float, float]:
    fetched = set()
    page.on("request", lambda request: fetched.add(request.url.removeprefix(address).split("?")[0]))
    page.goto(f"{address}{LESSON.stem}.html")
    explorer = page.locator(".explorer").first
    explorer.scroll_into_view_if_needed()
    page.wait_for_selector(".explorer[data-layout]")
    page.wait_for_timeout(1000)  # count also what it fetches ahead of need
    size = sum(len(gzip.compress((site / name).read_bytes(), 6)) for name in fetched)

    times = []
    for move in range(MOVES):
        page.wait_for_timeout(100)
        times.append(page.evaluate(MOVE, [explorer.element_handle(), 2 * move // MOVES]))

    page.locator(".cm-content").first.fill(WRONG)
    start = time.perf_counter()
    page.locator(".exercise .check").first.click()
    page.wait_for_selector(".verdict > div:has-text('outside the square root')")
    return size, median(times), time.perf_counter() - start


def _after_typing(page: Page, address: str) -> tuple[float, float]:
    """In a new browser: the seconds to a verdict that is asked for later, and those of a race."""
    page.goto(f"{address}05_inside_a_network.html")
    (lesson,) = ROOT.glob("notebooks/05_*.ipynb")
    (right,) = re.findall(r"```python\n(class .*?)```", "".join(solutions_in(read(lesson))), re.S)
    page.locator("[data-name=fold_with_bias] .cm-content").click()
    page.wait_for_timeout(10_000)
    start = time.perf_counter()
    page.locator("[data-name=fold_with_bias] .check").click()
    page.wait_for_selector(".verdict > .wrong")
    prepared = time.perf_counter() - start

    page.locator("[data-name=BatchNorm] .cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(right)
    start = time.perf_counter()
    page.locator(".race .train").click()
    page.wait_for_selector(".race .verdict:has-text('%')", timeout=120_000)
    return prepared, time.perf_counter() - start


def _verdicts(page: Page, address: str) -> Iterator[float]:
    """The seconds for each of the fresh wrong answers, once its page has started Python."""
    for lesson in LESSONS:
        page.goto(f"{address}{lesson.stem}.html")
        names = page.locator(".exercise").evaluate_all("all => all.map(e => e.dataset.name)")
        own = [answer for answer in FRESH["wrong"] if answer["exercise"] in names]
        for k, answer in enumerate(own[:1] + own):
            exercise = page.locator(f".exercise[data-name={answer['exercise']}]")
            exercise.locator(".cm-content").click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.insert_text(
                f"import math\n{answer.get('notebook', '')}\n{answer['source']}"
            )
            start = time.perf_counter()
            exercise.locator(".check").click()
            exercise.locator(".verdict > div").wait_for()
            yield (time.perf_counter() - start) * bool(k)
