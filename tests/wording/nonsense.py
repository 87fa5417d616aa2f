"""Write a copy of the project in which every message and label is nonsense."""

import ast
import re
import shutil
import string

import nbformat
from course import ROOT
from translations.phrases import in_python

from bnlab.course.notebooks import fingerprint

LETTERS = str.maketrans(string.ascii_letters, "жщюяфцчшбвгдзиклпнмэьъйыёњ" * 2)
PLACEHOLDER = r"\{.*?\}"
MARKUP = r"```.*?```|`.*?`|\$\$.*?\$\$|\$.*?\$|<!-- site:|<!--part:\w+-->|</?[a-z][^>]*>|\]\(.*?\)"


def garbled(text, kept=PLACEHOLDER):
    pieces = re.split(f"({kept})", text, flags=re.S)
    return "".join(p if place % 2 else p.translate(LETTERS) for place, p in enumerate(pieces))


def phrases_in(tree):
    """The parts of a module that are phrases, with the messages of its errors."""
    yield from in_python(tree)
    for node in ast.walk(tree):
        match node:
            case ast.Raise(ast.Call(args=[ast.JoinedStr(parts)])) | ast.Raise(ast.Call(args=parts)):
                yield from parts


def with_nonsense(code, nodes_in):
    tree = ast.parse(code)
    for node in list(nodes_in(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = garbled(node.value)
    return ast.unparse(tree)


def labels_in(tree):
    """In a lesson's code, words have a space among them. An ID, such as "batch", has none."""
    return (
        node for node in ast.walk(tree) if type(node) is ast.Constant and " " in str(node.value)
    )


def write(folder):
    for part in ("src", "tools/website", "notebooks"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for path in folder.rglob("*.py"):
        path.write_text(with_nonsense(path.read_text("utf-8"), phrases_in), "utf-8")
    for path in folder.rglob("*.ipynb"):
        lesson = nbformat.read(path, as_version=4)
        for cell in lesson.cells:
            if cell.cell_type == "markdown":
                cell.source = garbled(cell.source, MARKUP)
            else:
                comments = re.match(r"(#.*\n)*", cell.source)[0]  # a question's choices, say
                cell.source = garbled(comments, "# .: ") + with_nonsense(cell.source, labels_in)
        lesson.metadata.bnlab.fingerprint = fingerprint(lesson)
        nbformat.write(lesson, path)
