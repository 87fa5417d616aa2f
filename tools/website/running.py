"""Run each lesson whole, so that its numbers, its pictures and its frames come from one run."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bnlab.claims import STRICT
from website import KEPT, ROOT, drawing

# Lessons run side by side, with one core each.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
WITH_FRAMEWORKS = "11", "12", "14"
SLOWEST = "06a"  # it starts first, or the other cores would end up waiting for it


def run(lesson: Path, first_cell: str) -> nbformat.NotebookNode:
    """The lesson with new outputs and no progress bars. A failing cell or claim is an error."""
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": lesson.parent}},
        extra_arguments=["--log-level=ERROR"],
    )
    tools = {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT / "tools")])}
    client.execute(env=os.environ | ONE_THREAD | tools | {STRICT: "1", "TQDM_DISABLE": "1"})
    del notebook.cells[0]
    return notebook


def run_all(lessons: list[Path], folder: Path, *, light: bool = False) -> None:
    """Write those notebooks to `folder`, and their pictures and frames to its `files/`."""
    (files := folder / "files").mkdir(parents=True)
    setting = _setting()

    def one(lesson: Path) -> None:
        notebook = nbformat.read(lesson, as_version=4)
        if light and lesson.name.startswith(WITH_FRAMEWORKS):
            drawing.use_saved(notebook, files)
        else:
            kept = _kept_run(lesson, setting)
            shutil.copytree(kept / "files", files, dirs_exist_ok=True)
            ran = nbformat.read(kept / "run.ipynb", as_version=4)
            for cell, same in zip(_code(notebook), _code(ran), strict=True):
                cell.outputs = same.outputs
        nbformat.write(notebook, folder / lesson.name)

    order = sorted(lessons, key=lambda lesson: not lesson.name.startswith(SLOWEST))
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            for done in as_completed([pool.submit(one, lesson) for lesson in order]):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _kept_run(lesson: Path, setting: str) -> Path:
    """The folder with this lesson's run. It runs unless nothing but its prose has changed."""
    code = [cell.source for cell in _code(nbformat.read(lesson, as_version=4))]
    kept = KEPT / lesson.stem / drawing.short_hash(json.dumps([setting, code]).encode())
    if not (kept / "run.ipynb").is_file():
        shutil.rmtree(kept.parent, ignore_errors=True)
        (kept / "files").mkdir(parents=True)
        hook = f"__import__('website.drawing').drawing.draw_into({str(kept / 'files')!r})"
        nbformat.write(run(lesson, hook), kept / "draft")
        (kept / "draft").rename(kept / "run.ipynb")
        print(f"ran {lesson.name}", flush=True)
    return kept


def _setting() -> str:
    """A code for all else that a run depends on: the package, the drawing and the libraries."""
    ours = [path for path in sorted((ROOT / "src").rglob("*.*")) if path.suffix != ".pyc"]
    content = [path.read_bytes() for path in [*ours, Path(__file__), Path(drawing.__file__)]]
    installed = sorted(f"{each.name} {each.version}".encode() for each in distributions())
    return drawing.short_hash(b"".join(content + installed))


def _code(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
