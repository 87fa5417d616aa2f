"""Invented students' files, as the site and JupyterLab write them."""

import json

import nbformat
from course import RELEASES, lesson, read, released
from solutions import SOLUTIONS

RIGHT = SOLUTIONS["standardize"]
EPS_OUTSIDE = RIGHT.replace("np.sqrt(var + eps)", "(np.sqrt(var) + eps)")


def site_file(path, student=None, passed=None, **codes):
    """Without `student`, it is as release c1849ed wrote it."""
    answers = {name: {"code": code, "passed": passed} for name, code in codes.items()}
    content = {"format": 1, "answers": answers} | ({"student": student} if student else {})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, ensure_ascii=False), "utf-8")
    return path


def notebook_file(path, number="01", *more, release=None, **codes):
    """The lesson with those answers in its cells, and `more` cells. None deletes a cell."""
    notebook = read(lesson(number))
    if release:
        (archive,) = [each for each in RELEASES if each.stem == release]
        notebook = nbformat.reads(released(archive, ".ipynb")[lesson(number).name], 4)
    for name, code in codes.items():
        ending = f'check("{name}", {name})'
        (cell,) = [cell for cell in notebook.cells if cell.source.endswith(ending)]
        cell.source = f"{code}\n\n{ending}"
        if code is None:
            notebook.cells.remove(cell)
    notebook.cells += map(nbformat.v4.new_code_cell, more)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path
