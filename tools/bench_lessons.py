"""The run time and peak memory of whole notebooks."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

FASHION = Path("/usr/share/datasets/fashion-mnist")  # where Debian's package puts it
TRAIN_ON_FASHION = """
from bnlab import datasets, nn
data = datasets.idx({folder!r})
for seed in range(3):
    net = nn.mlp([784, 200, 200, 200, 10], {norm!r}, seed=seed)
    print(nn.fit(net, data, nn.Adam(1e-3), 200, 10, seed, progress=False).final_accuracy)
"""


def lesson_cost(path: Path) -> tuple[float, int]:
    """The seconds and the peak bytes that one lesson takes."""
    return _run(nbformat.read(path, as_version=4))


def fashion_cost(norm: str | None) -> tuple[list[float], float, int]:
    """Three seeds' accuracies, the seconds per seed (with a share of loading), and peak bytes."""
    cell = nbformat.v4.new_code_cell(TRAIN_ON_FASHION.format(folder=str(FASHION), norm=norm))
    notebook = nbformat.v4.new_notebook(cells=[cell])
    seconds, peak = _run(notebook)
    printed = "".join(output.text for output in notebook.cells[0].outputs)
    return [float(line) for line in printed.split()], seconds / 3, peak


def _run(notebook: nbformat.NotebookNode) -> tuple[float, int]:
    """Seconds from kernel start to shutdown, and the peak bytes of it and its workers."""
    client = NotebookClient(notebook, kernel_name="python3")
    start, peak = time.perf_counter(), 0
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(client.execute)
        while not run.done():
            with suppress(psutil.NoSuchProcess):  # the kernel ends while it is being watched
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_info().rss for child in children))
            time.sleep(0.05)
        run.result()
    return time.perf_counter() - start, peak
