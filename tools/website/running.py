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
from bnlab.course.editions import edition
from bnlab.course.notebooks import as_bytes
from bnlab.words import ENGLISH, compiled_catalogue, language
from website import KEPT, ROOT, drawing, saved_trials, training

# Lessons run side by side, with one core each.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
OUR_CODE = {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT / "tools")])}
WITH_FRAMEWORKS = "11", "12", "14"
SKIPPED = ".pyc", ".po", ".mo"  # a catalogue matters only to its own language
PLAYGROUND = "06a"  # it starts first, or the other cores would end up waiting for it


def run(lesson: Path, first_cell: str) -> nbformat.NotebookNode:
    """The lesson with new outputs and no progress bars. A failing cell or claim is an error."""
    notebook = _edition(lesson)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": lesson.parent}},
        extra_arguments=["--log-level=ERROR"],
    )
    client.execute(env=os.environ | ONE_THREAD | OUR_CODE | {STRICT: "1", "TQDM_DISABLE": "1"})
    del notebook.cells[0]
    return notebook


def run_all(lessons: list[Path], folder: Path, *, light: bool = False) -> None:
    """Write the lessons' editions to `folder`, and their pictures and frames to its `files/`."""
    (files := folder / "files").mkdir(parents=True)
    setting = _setting()

    def one(lesson: Path) -> None:
        notebook = _edition(lesson)
        if light and lesson.name.startswith(WITH_FRAMEWORKS):
            drawing.use_saved(notebook, files)
        else:
            kept = _kept_run(lesson, setting, light and lesson.name.startswith(PLAYGROUND))
            shutil.copytree(kept / "files", files, dirs_exist_ok=True)
            ran = nbformat.read(kept / "run.ipynb", as_version=4)
            for cell, same in zip(_code(notebook), _code(ran), strict=True):
                cell.outputs = same.outputs
        nbformat.write(notebook, folder / lesson.name)

    order = sorted(lessons, key=lambda lesson: not lesson.name.startswith(PLAYGROUND))
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            for done in as_completed([pool.submit(one, lesson) for lesson in order]):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _kept_run(lesson: Path, setting: str, light: bool) -> Path:
    """The folder with this lesson's run. It runs unless nothing but its prose has changed."""
    code, english = (
        [cell.source for cell in _code(each)]
        for each in (_edition(lesson), nbformat.read(lesson, 4))
    )
    messages = b"" if language() == ENGLISH else compiled_catalogue(language()).read_bytes()
    shared = KEPT / lesson.stem / drawing.short_hash(json.dumps([setting, light, english]).encode())
    kept = shared / language() / drawing.short_hash(json.dumps(code).encode() + messages)
    if not (kept / "run.ipynb").is_file():
        shutil.rmtree(kept.parent if shared.is_dir() else shared.parent, ignore_errors=True)
        (kept / "files").mkdir(parents=True)
        arguments = str(kept / "files"), str(shared), light
        hook = f"__import__('website.drawing').drawing.draw_into{arguments!r}"
        nbformat.write(run(lesson, hook), kept / "draft")
        (kept / "draft").rename(kept / "run.ipynb")
        print(f"ran {lesson.name} ({language()})", flush=True)
    return kept


def _setting() -> str:
    """A code for all else that a run depends on: the package, the drawing and the libraries."""
    ours = [path for path in sorted((ROOT / "src").rglob("*.*")) if path.suffix not in SKIPPED]
    ours += map(Path, [__file__, drawing.__file__, training.__file__, saved_trials.__file__])
    ours.append(saved_trials.FILE)
    content = [path.read_bytes() for path in ours]
    installed = sorted(f"{each.name} {each.version}".encode() for each in distributions())
    return drawing.short_hash(b"".join(content + installed))


def _edition(lesson: Path) -> nbformat.NotebookNode:
    return nbformat.reads(as_bytes(edition(lesson)).decode(), as_version=4)


def _code(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
