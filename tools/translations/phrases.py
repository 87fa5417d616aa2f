"""Find what there is to translate: the passages of a lesson, and the phrases of all else."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.extract import extract_from_file

from bnlab.course.editions import translated
from bnlab.course.notebooks import read
from bnlab.course.passages import Passage, in_prose
from translations import ROOT

# Which argument of these calls is a phrase.
CALLS = {"say": 0} | dict.fromkeys(["Note", "Cause", "Mistake", "WrongForm"], 1)
CALLS |= dict.fromkeys(["Exercise", "_backward", "_part"], 1)

Places = dict[Passage, str]  # where each stands first


def of_lesson(lesson: Path) -> Places:
    found: Places = {}
    for number, cell in enumerate(read(lesson)["cells"], start=1):

        def note(passage: Passage, place: str = f"cell {number}") -> str:
            found.setdefault(passage, place)
            return passage.text

        translated({"cells": [cell]}, note)
    return found


def of_the_rest() -> Places:
    """Those of the package and of the website. They have no kind."""
    found: dict[str, str] = {}
    for path in sorted([*ROOT.glob("src/**/*.py"), *ROOT.glob("tools/website/*.py")]):
        for node in in_python(ast.parse(path.read_bytes())):
            found.setdefault(str(node.value), path.relative_to(ROOT).as_posix())
    for text in in_scripts():
        found.setdefault(text, "web/src")
    front = (ROOT / "web" / "front.md").read_text("utf-8")
    in_prose(front, lambda passage: found.setdefault(passage.text, "web/front.md"))
    return {Passage(None, text): place for text, place in found.items() if _has_words(text)}


def in_python(tree: ast.AST) -> list[ast.Constant]:
    found = [node for node in _phrases(tree) if isinstance(node, ast.Constant)]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def in_scripts() -> list[str]:
    scripts = sorted(ROOT.glob("web/src/*.ts"))
    calls = (
        call for path in scripts for call in extract_from_file("javascript", path, {"say": None})
    )
    return [str(phrase) for _, phrase, _, _ in calls]


def _phrases(tree: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), arguments) if name in CALLS:
                yield from arguments[CALLS[name] :][:1]
            case ast.AnnAssign(annotation=ast.Name("Phrases"), value=ast.Dict(values=phrases)):
                yield from phrases


def _has_words(text: str) -> bool:
    return bool(re.search("[A-Za-z]{2}", re.sub(r"\{.*?\}", "", text)))
