"""Run lessons in each language, and store their outputs: refresh_notebooks.py NOTEBOOK..."""

import os
import sys
import time
from itertools import product
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bnlab.claims import STRICT
from bnlab.course.editions import edition, saved_edition
from bnlab.course.notebooks import as_bytes, fingerprint, is_edited, stamp
from bnlab.course.saving import drop_dead_widgets, is_only_a_widget
from bnlab.words import ENGLISH, in_language, language, languages

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    """Rewrite a lesson in the current language. If its cells have changed, its revision goes up.

    If a cell or a claim fails, the file is left as it was.
    """
    notebook = nbformat.reads(as_bytes(edition(path)).decode(), as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()

    revision = stamp(notebook)["revision"] + is_edited(notebook)
    stamped = {"revision": revision, "fingerprint": fingerprint(notebook)}
    if language() != ENGLISH:
        stamped["language"], path = language(), saved_edition(path)
        path.parent.mkdir(exist_ok=True)
    notebook.metadata = nbformat.from_dict(METADATA | {"bnlab": stamped})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not is_only_a_widget(output)]
        cell.metadata.pop("execution", None)
    drop_dead_widgets(notebook)

    draft = path.with_suffix(".draft")
    nbformat.write(notebook, draft)
    draft.replace(path)


if __name__ == "__main__":
    os.environ[STRICT] = "1"
    for name, code in product(sys.argv[1:], os.environ.get("LANGUAGES", "").split() or languages()):
        start = time.perf_counter()
        with in_language(code):
            refresh(Path(name))
        print(f"{name} ({code}): {time.perf_counter() - start:.0f} s")
