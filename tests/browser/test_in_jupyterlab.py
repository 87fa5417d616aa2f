"""Every lesson in a real JupyterLab, as a reader meets it."""

import re

import nbformat
from course import each_lesson, is_folded, lesson, read
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

SHOWN_PICTURES = "images => images.filter(image => image.naturalWidth && image.width).length"
CLASHES = """explorer => {
  const frame = explorer.querySelector('.bnlab-background svg').getBoundingClientRect();
  const texts = [...explorer.querySelectorAll('svg text')].filter(text => text.textContent.trim());
  const boxes = texts.map(text => text.getBoundingClientRect());
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  // A box is a whole line high, which is a little more than its letters.
  const clash = (a, b) => shared(a, b, 'left', 'right') > 0 && shared(a, b, 'top', 'bottom') > 3;
  const outside = a => shared(a, frame, 'left', 'right') < a.width - 1;
  return texts
    .filter((_, i) => outside(boxes[i]) || boxes.slice(i + 1).some(b => clash(boxes[i], b)))
    .map(text => text.textContent);
}"""
LEFTOVER_MATH = """cells => cells.flatMap(cell => {
  const prose = cell.cloneNode(true);
  prose.querySelectorAll('mjx-container, code').forEach(node => node.remove());
  return prose.textContent.match(/.{0,30}(\\$|\\\\[a-z]+).{0,30}/g) || [];
})"""
TOO_WIDE = """nodes => nodes
  .filter(node => {
    const room = node.closest('.jp-RenderedMarkdown, .cm-scroller, .jp-OutputArea-output');
    return node.scrollWidth > room.clientWidth + 1;
  })
  .map(node => node.textContent.slice(0, 80))"""


def pictures(notebook):
    stills = notebook.panel.locator(".jp-OutputArea img").evaluate_all(SHOWN_PICTURES)
    return stills + notebook.panel.locator(".bnlab-background svg").count()


def broken_math(notebook):
    notebook.panel.locator("mjx-container").first.wait_for(state="attached")
    notebook.panel.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    marked = notebook.panel.locator('mjx-merror, mjx-mtext[style*="red"]')
    return [
        *marked.evaluate_all("nodes => nodes.map(node => node.outerHTML.slice(0, 200))"),
        *notebook.panel.locator(".jp-RenderedMarkdown").evaluate_all(LEFTOVER_MATH),
    ]


def too_wide(notebook):
    """Whatever scrolls sideways in a window 1024 pixels wide, with the file browser open."""
    notebook.page.set_viewport_size({"width": 1024, "height": 720})
    notebook.page.wait_for_timeout(1000)
    prose = ".jp-RenderedMarkdown :is(mjx-math, mjx-container[display], table, pre)"
    parts = f"{prose}, .jp-CodeCell .cm-scroller, .jp-OutputArea-output"
    return notebook.panel.locator(parts).evaluate_all(TOO_WIDE)


def folds(notebook):
    """How many code cells are folded away."""
    return notebook.panel.locator(".jp-InputPlaceholder").count()


def dead_controls(notebook, patience_ms=10_000):
    dead = []
    for number, explorer in enumerate(notebook.explorers()):
        explorer.scroll_into_view_if_needed()
        for index, control in enumerate(notebook.controls(explorer)):
            before = explorer.locator(".bnlab-frame").screenshot()
            notebook.move(explorer, control, patience_ms)
            if explorer.locator(".bnlab-frame").screenshot() == before:
                dead.append((number, index))
    return dead


@each_lesson
def test_lesson(lab, path):
    code = [cell for cell in read(path).cells if cell.cell_type == "code"]
    stored = sum("image/png" in o.get("data", {}) for cell in code for o in cell.outputs)
    with lab.open(path) as notebook:
        notebook.run_all()
        assert folds(notebook) == sum(map(is_folded, read(path).cells))
        notebook.unfold()
        assert notebook.errors() == []
        assert pictures(notebook) == stored > 0
        assert broken_math(notebook) == []
        assert len(notebook.explorers()) == sum("explorers." in cell.source for cell in code)
        assert dead_controls(notebook) == []
        assert notebook.errors() == []
        for explorer in notebook.explorers():  # controls and picture fit on the screen together
            assert notebook.controls(explorer)
            assert explorer.bounding_box()["height"] < notebook.panel.bounding_box()["height"]
            assert explorer.evaluate(CLASHES) == []
        assert too_wide(notebook) == []
        notebook.save()

    with lab.open(lab.folder / path.name) as the_next_day:
        assert the_next_day.errors() == []
        assert pictures(the_next_day) == stored
    assert (lab.folder / path.name).read_bytes() != path.read_bytes()
    assert read(lab.folder / path.name).metadata.bnlab == read(path).metadata.bnlab


def test_an_explorer_suits_the_dark_theme_and_a_narrow_window(lab):
    with lab.open(lesson("04"), dark=True) as notebook:
        notebook.run_all()
        explorer = notebook.explorers()[0]
        for part, fill in (("path", "rgb(17, 17, 17)"), ("text", "rgb(237, 237, 237)")):
            assert explorer.locator(part).first.evaluate("e => getComputedStyle(e).fill") == fill
        expect(notebook.panel.locator(".jp-OutputArea img").first).not_to_have_css("filter", "none")
        assert "(3 − 5) / √(10 + ε) = −0.63" in explorer.aria_snapshot()

        notebook.page.set_viewport_size({"width": 800, "height": 720})
        notebook.page.wait_for_timeout(1000)
        back, front = (layer.bounding_box() for layer in explorer.locator(".bnlab-layer svg").all())
        panel = notebook.panel.bounding_box()
        assert back == front
        assert back["width"] > 250
        assert back["x"] + back["width"] < panel["x"] + panel["width"]


def test_run_all_leaves_the_reader_where_they_were_and_shift_enter_goes_on(lab):
    with lab.open(lesson("13")) as notebook:
        cells, page = notebook.panel.locator(".jp-Cell"), notebook.page
        for place in (0, 4):
            cells.nth(place).locator(".jp-InputPrompt").click()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.get_by_text("Run All Cells", exact=True).click()
            page.wait_for_timeout(1000)
            notebook.wait_until_idle()
            expect(cells.nth(place)).to_be_in_viewport()
            expect(cells.nth(place)).to_have_class(re.compile("jp-mod-active"))
        for place in range(5, 12):  # past an answer, and past folded code
            page.keyboard.press("Shift+Enter")
            expect(cells.nth(place)).to_have_class(re.compile("jp-mod-active"))


def test_a_sliders_value_follows_it_and_is_no_box_to_type_in(lab):
    with lab.open(lesson("02")) as notebook:
        notebook.run_all()
        explorer = notebook.explorers()[0]
        assert explorer.locator("[contenteditable]:visible").count() == 0
        notebook.controls(explorer)[0].press("Home")
        expect(explorer.locator(".bnlab-frame")).to_contain_text("γ = −3")
        expect(explorer.locator(".bnlab-value")).to_have_text(["−3", "2"])


FAULTY_EXPLORER = """
from bnlab.explorers import Explorer
from bnlab.explorers.engine.controls import slider
from bnlab.figures import Picture

picture = Picture("", "")
(ax,) = picture.panels()
text = ax.text(0.5, 0.5, "", animated=True)
ax.text(0.5, 0.5, "in the way")
controls = {name: slider(name, 0, 5, 1, 0) for name in ("alive", "dead", "crashing")}
Explorer(picture, lambda alive, dead, crashing: text.set_text(alive / (1 - crashing)), **controls)
"""


def test_the_checks_catch_what_they_are_for(lab, tmp_path):
    math = [r"$x^2$ is fine", r"$\frac{1}$", r"$\argmax x$", r"never closed: $x"]
    cells = [*map(new_markdown_cell, math), new_code_cell(FAULTY_EXPLORER)]
    cells.append(new_code_cell("import warnings; warnings.warn('careful')"))
    cells.append(new_markdown_cell(f"$${'wide + ' * 30}$$"))
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), tmp_path / "faulty.ipynb")

    with lab.open(tmp_path / "faulty.ipynb") as notebook:
        notebook.run_all()
        assert len(broken_math(notebook)) == 3
        assert dead_controls(notebook, patience_ms=3000) == [(0, 1), (0, 2)]
        assert notebook.explorers()[0].evaluate(CLASHES) == ["in the way"]
        callback_error, warning = notebook.errors()
        assert "ZeroDivisionError" in callback_error
        assert "careful" in warning
        assert notebook.panel.locator(".bnlab-error").is_visible()
        assert len(too_wide(notebook)) >= 2  # the formula, and the explorer's long line
