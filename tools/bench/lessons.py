"""The run time and peak memory of whole notebooks."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from bench import LESSONS, ROOT, header, row
from bnlab.claims import STRICT
from bnlab.experiments.methods import method_name

FASHION = Path("/usr/share/datasets/fashion-mnist")  # where Debian's package puts it
TRAIN_ON_FASHION = """
from bnlab import datasets, nn
data = datasets.idx({folder!r})
for seed in range(3):
    net = nn.mlp([784, 200, 200, 200, 10], {norm!r}, seed=seed)
    print(nn.fit(net, data, nn.Adam(1e-3), 200, 10, seed, progress=False).final_accuracy)
"""


def memory() -> None:
    header("Lesson", "Peak memory")
    for path in LESSONS:
        row(path.stem, _watched(nbformat.read(path, as_version=4))[1])


def fashion() -> None:
    if not FASHION.is_dir():
        print("\nFashion-MNIST is left out. It needs Debian's package dataset-fashion-mnist.")
        return
    header("Fashion-MNIST, 10 epochs", "Accuracy of 3 seeds", "Time per run", "Peak memory")
    for norm in (None, "batch", "layer"):
        cell = nbformat.v4.new_code_cell(TRAIN_ON_FASHION.format(folder=str(FASHION), norm=norm))
        taken, peak = _watched(notebook := nbformat.v4.new_notebook(cells=[cell]))
        scores = [float(x) for x in "".join(o.text for o in notebook.cells[0].outputs).split()]
        spread = f"{sum(scores) / 3:.1%} ({min(scores):.1%} to {max(scores):.1%})"
        row(method_name(norm), spread, f"{taken / 3:.0f} s", peak)


def environment(tree: Path) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(tree / "src"), STRICT: "1"}


def seconds(notebook: nbformat.NotebookNode, tree: Path = ROOT) -> float:
    """From the kernel's start to its end, with the package of that tree."""
    start = time.perf_counter()
    NotebookClient(notebook, kernel_name="python3").execute(env=environment(tree))
    return time.perf_counter() - start


def _watched(notebook: nbformat.NotebookNode) -> tuple[float, str]:
    """The seconds, and the peak memory of the kernel and its workers."""
    with ThreadPoolExecutor(1) as pool:
        run, peak = pool.submit(seconds, notebook), 0
        while not run.done():
            with suppress(psutil.NoSuchProcess):  # the kernel ends while it is being watched
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_info().rss for child in children))
            time.sleep(0.05)
    return run.result(), f"{peak / 1e6:,.0f} MB"
