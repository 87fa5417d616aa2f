"""The learner's own class trains in the browser, and Python loads only for who wants it."""

import numpy as np
from course import lesson, read
from playwright.sync_api import expect
from solutions import SOLUTIONS
from test_site_exercises import part, write
from visiting import OPEN_FOLDS

from bnlab import datasets, nn
from bnlab.course import homework

INSIDE = "05_inside_a_network"


def errors(page, line):
    """The values of a curve, read off the chart by its grid lines for 0 and 1."""
    grid = page.locator(".chart .grid").evaluate_all("all => all.map(line => line.getBBox().y)")
    points = page.locator(f".chart polyline.{line}").get_attribute("points").split()
    return np.array([(float(p.split(",")[1]) - grid[0]) / (grid[1] - grid[0]) for p in points])


def test_the_curves_are_those_of_the_notebook(visitor):
    home = {"digits": datasets.mnist()}
    for cell in (cell for cell in read(lesson("05")).cells if cell.cell_type == "code"):
        exec("\n".join(homework.definitions(cell.source)), home)
    with visitor() as me:
        page = me.open(INSIDE)
        write(page, "BatchNorm", SOLUTIONS["BatchNorm"])
        page.locator(".race .train").click()
        expect(page.locator(".race progress")).to_be_visible()
        expect(page.locator(".race .verdict")).to_contain_text("Seed 0:", timeout=120_000)
        for line, Norm, lr in [("without", home["no_norm"], 0.3), ("yours", nn.BatchNorm, 1)]:
            ours, drawn = home["train"](home["build"](Norm, 0), 0, lr), errors(page, line)
            assert len(drawn) == 150
            assert np.allclose(drawn[:20], ours[:20], atol=0.01)
        assert errors(page, "yours").mean() < errors(page, "without").mean() / 1.5


def test_a_wrong_class_does_not_train_and_a_race_can_be_stopped(visitor):
    slow = SOLUTIONS["BatchNorm"].replace(
        "        if training:", "        time.sleep(0.2 * (len(x) == 100))\n        if training:"
    )
    with visitor() as me:
        page = me.open(INSIDE)
        page.locator(".race .train").click()
        expect(page.locator(".race .verdict")).to_contain_text("not attempted", timeout=60_000)
        assert page.locator(".chart svg").count() == 0
        write(page, "BatchNorm", f"import time\n{slow}")
        page.locator(".race .train").click()
        page.wait_for_function("document.querySelector('.race progress').value > 0.01")
        page.locator(".race .stop").click()
        drawn = len(errors(page, "yours"))
        expect(page.locator(".race .verdict")).to_have_text(f"Stopped at step {drawn}.")
        part(page, "fold", ".check").click()
        expect(part(page, "fold", ".verdict")).to_contain_text("not attempted")
        assert 0 < drawn == len(errors(page, "yours")) < 150
        write(page, "BatchNorm", "# something else")
        expect(page.locator(".race .verdict")).to_contain_text("has changed")
        assert page.locator(".chart svg").count() == 0


def test_python_is_fetched_when_the_reader_turns_to_an_editor_and_not_before(visitor):
    with visitor() as me:
        fetched = []
        me.context.on("request", lambda request: fetched.append(request.url))
        page = me.open(INSIDE)
        page.evaluate(OPEN_FOLDS)
        for exercise in page.locator(".exercise").all():
            exercise.hover()
        page.wait_for_timeout(1000)
        assert [url for url in fetched if "/python-" in url] == []
        with me.context.expect_event("request", lambda request: "numpy.zip" in request.url):
            part(page, "fold", ".cm-content").click()
        expect(part(page, "fold", ".verdict")).to_be_empty()
        assert not any("digits.npz" in url for url in fetched)
