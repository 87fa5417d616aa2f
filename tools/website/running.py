"""Run every lesson afresh, so that its numbers, its pictures and its frames come from one run."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bnlab.claims import STRICT
from bnlab.course.notebooks import lessons
from website import ROOT

# Lessons run side by side, with one core each.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def run(lesson: Path, first_cell: str) -> nbformat.NotebookNode:
    """The lesson with new outputs and no progress bars. A failing cell or claim is an error."""
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": lesson.parent}},
    )
    tools = {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT / "tools")])}
    client.execute(env=os.environ | ONE_THREAD | tools | {STRICT: "1", "TQDM_DISABLE": "1"})
    del notebook.cells[0]
    return notebook


def run_all(folder: Path) -> None:
    """Write the notebooks to `folder`, and their pictures and frames to its `files/`."""
    (folder / "files").mkdir(parents=True)

    def one(lesson: Path) -> None:
        hook = f"__import__('website.drawing').drawing.draw_into({str(folder / 'files')!r})"
        nbformat.write(run(lesson, hook), folder / lesson.name)
        print(f"ran {lesson.name}", flush=True)

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            for done in as_completed([pool.submit(one, lesson) for lesson in lessons()]):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)
