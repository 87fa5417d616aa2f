"""How long a reader waits for the playground, and how long all of its settings take."""

import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
from browser import Notebook, jupyterlab

from bench import header, target_row
from bnlab import datasets, explorers

CELL = """from bnlab import datasets, explorers
explorers.playground(datasets.halved(datasets.mnist()))"""
DEPTH, RATE = 0, 2  # their places among the controls


def write_notebook(path: Path) -> Path:
    """A notebook that holds the playground alone."""
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(CELL)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
    return path


def wait_for(notebook: Notebook, keys: list[tuple[int, str]], heading: str) -> float:
    """Press each key on its control. Return the seconds from the last to the right picture."""
    (explorer,) = notebook.explorers()
    controls = notebook.controls(explorer)
    for control, key in keys:
        controls[control].press(key)
    start = time.perf_counter()
    notebook.page.wait_for_function(
        "heading => document.querySelector('.bnlab-frame').textContent.includes(heading)",
        arg=heading,
    )
    return time.perf_counter() - start


def table() -> None:
    """The waits are at depth 20 and batch size 32, which are the slowest settings."""
    with (
        jupyterlab() as lab,
        tempfile.TemporaryDirectory() as scratch,
        lab.open(write_notebook(Path(scratch) / "playground.ipynb")) as notebook,
    ):
        notebook.run_all()
        burst = [(DEPTH, "ArrowRight")] * 2 + [(RATE, "ArrowLeft")] * 2
        quick = wait_for(notebook, burst, "depth 20, batch size 32, rate 0.01,")
        rates = [0.01, 0.03, 0.1, 0.3, 1, 3]
        new = [wait_for(notebook, [(RATE, "ArrowRight")], f"rate {r},") for r in rates[1:]]
        seen = [wait_for(notebook, [(RATE, "ArrowLeft")], f"rate {r},") for r in rates[-2::-1]]
    header("Playground, in seconds", "Measured", "Target", "")
    target_row("a new setting, the slowest of five", max(new), 1.5)
    target_row("four quick moves, from the last", quick, 1.5)
    target_row("a setting seen before, the median of five", median(seen), 0.1)

    explorer, start = explorers.playground(datasets.halved(datasets.mnist())), time.perf_counter()
    frames = [explorer.frame(**state) for state in explorer.states()]
    count = len(frames) // len(explorer.controls["moment"].values)
    target_row(f"all {count} settings, on one core", time.perf_counter() - start, 300)
