"""Where the tests find the lessons."""

import symtable
import zipfile
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
RELEASES = sorted((ROOT / "tests" / "released").glob("*.zip"))

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def lesson(number):
    """The lesson whose file name begins with this, such as "04"."""
    (path,) = [path for path in LESSONS if path.name.startswith(f"{number}_")]
    return path


def released(release, suffix):
    """The files of one of the RELEASES that end so: the text of each, by its name."""
    with zipfile.ZipFile(release) as archive:
        names = [name for name in archive.namelist() if name.endswith(suffix)]
        return {Path(name).name: archive.read(name).decode() for name in names}


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


def is_folded(cell):
    """Whether it is a cell that hides its code."""
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def read(path):
    return nbformat.read(path, as_version=4)


def shared_names(path):
    """The variables that outlive their cell, each with the numbers of the cells that set it.

    A name outlives its cell if a cell reads it without setting it, or if a function reads it.
    """
    setters, shared = {}, set()
    for number, cell in enumerate(code_cells(path)):
        top = symtable.symtable(cell.source, "cell", "exec")
        own = {name.get_name() for name in top.get_symbols() if name.is_assigned()}
        for name in own:
            setters.setdefault(name, []).append(number)
        shared |= set(top.get_identifiers()) - own
        scopes = [(scope, scope.get_name()) for scope in top.get_children()]
        for scope, outermost in scopes:
            scopes += [(inner, outermost) for inner in scope.get_children()]
            read_here = {name.get_name() for name in scope.get_symbols() if name.is_global()}
            runs_at_once = outermost in ("listcomp", "dictcomp", "lambda")
            shared |= read_here - own if runs_at_once else read_here
    return {name: cells for name, cells in setters.items() if name in shared}
