"""Run notebooks and store their outputs: python tools/refresh_notebooks.py NOTEBOOK..."""

import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bnlab.claims import STRICT
from bnlab.course.notebooks import fingerprint, is_edited, stamp
from bnlab.course.saving import drop_dead_widgets, is_only_a_widget

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    """Rewrite one notebook. If its cells have changed, its revision goes up by one.

    If a cell or a claim fails, the file is left as it was.
    """
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()

    revision = stamp(notebook)["revision"] + is_edited(notebook)
    stamped = {"bnlab": {"revision": revision, "fingerprint": fingerprint(notebook)}}
    notebook.metadata = nbformat.from_dict(METADATA | stamped)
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
    for name in sys.argv[1:]:
        start = time.perf_counter()
        refresh(Path(name))
        print(f"{name}: {time.perf_counter() - start:.0f} s")
