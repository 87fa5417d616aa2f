"""Time from a slider move to new pixels in the browser, against plain `interact`."""

import ast
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import nbformat
from browser import jupyterlab

from bench import LESSONS, header, row, target_row

MOVES = 21

# The usual way to write a slider: a new figure on every move, shown as the inline backend would.
PLAIN = """
def plain_interact(make):
    from IPython.core.pylabtools import print_figure
    from IPython.display import Image, display
    from ipywidgets import interactive
    from bnlab.explorers.engine.view import View

    def draw(**values):
        fresh = make()
        fresh.update(**values)
        display(Image(print_figure(fresh.picture, "png"), width=800))

    return interactive(draw, **View(make()).controls).add_class("plain-interact")

def print_kernel_time(explorer):
    # The slowest of the frames with one control at an end. Each is the median of 7 drawings.
    import statistics, timeit
    ends = [{name: c.values[i]} for name, c in explorer.controls.items() for i in (0, -1)]
    times = [timeit.repeat(lambda: explorer.frame(**state), number=1, repeat=7) for state in ends]
    print("kernel ms:", 1000 * max(map(statistics.median, times)))
"""


def tables() -> None:
    header("Explorer", "Slowest frame in the kernel", "bnlab", "`interact`", "Ratio")
    measured = list(slider_times(LESSONS))
    for name, ours, plain, kernel in measured:
        row(
            f"`{name}`",
            f"{kernel:.1f} ms",
            f"{ours:.0f} ms",
            f"{plain:.0f} ms",
            f"{ours / plain:.2f}",
        )
    header("Over all explorers", "Measured", "Target", "")
    target_row("median ratio", median(ours / plain for _, ours, plain, _ in measured), 0.2)
    target_row("slowest frame in the kernel, ms", max(each[-1] for each in measured), 10)


def slider_times(lessons: list[Path]) -> Iterator[tuple[str, float, float, float]]:
    """For every explorer in the lessons: its name, our ms, interact's, and our kernel's share."""
    with jupyterlab() as lab, tempfile.TemporaryDirectory() as scratch:
        for lesson in lessons:
            copy = Path(scratch) / lesson.name
            names = _add_baselines(lesson, copy)
            if not names:
                continue
            with lab.open(copy, density=2) as notebook:
                notebook.run_all()
                baselines = notebook.panel.locator(".plain-interact").all()
                printed = notebook.panel.locator(".jp-OutputArea pre", has_text="kernel ms:")
                kernel = [float(text.split(":")[1]) for text in printed.all_text_contents()]
                for name, share, *pair in zip(
                    names, kernel, notebook.explorers(), baselines, strict=True
                ):
                    times: list[list[float]] = [[], []]
                    for holder, measured in zip(pair, times, strict=True):
                        holder.scroll_into_view_if_needed()
                        controls = notebook.controls(holder)
                        for move in range(MOVES):
                            notebook.page.wait_for_timeout(100)  # let the last frame be painted
                            control = controls[move * len(controls) // MOVES]
                            measured.append(notebook.move(holder, control))
                    yield name, median(times[0]), median(times[1]), share


def _add_baselines(lesson: Path, copy: Path) -> list[str]:
    """Write the lesson's code up to its last explorer, each followed by its plain twin."""
    notebook, names = nbformat.read(lesson, as_version=4), []
    cells, needed = [nbformat.v4.new_code_cell(PLAIN)], 0
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        cells.append(nbformat.v4.new_code_cell(cell.source))
        last = ast.unparse(ast.parse(cell.source).body[-1])
        if last.startswith("explorers.") and "playground" not in last:  # it has its own benchmark
            names.append(last.removeprefix("explorers.").partition("(")[0])
            cells.append(nbformat.v4.new_code_cell(f"plain_interact(lambda: {last})"))
            cells.append(nbformat.v4.new_code_cell(f"print_kernel_time({last})"))
            needed = len(cells)
    notebook.cells = cells[:needed]
    nbformat.write(notebook, copy)
    return names
