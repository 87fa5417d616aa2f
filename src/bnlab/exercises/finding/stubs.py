"""Tell an answer that is still as the lesson gave it from one that has been worked on."""

import ast
import dis
from types import CodeType

from bnlab.exercises.exercise import Function
from bnlab.exercises.records import Cause, Finding
from bnlab.exercises.running.source import Source
from bnlab.words import Note


def unfinished(name: str, source: Source | None) -> Finding:
    """The function `name` raises NotImplementedError, perhaps beside the learner's own lines."""
    for node in ast.walk(ast.parse(source.text)) if source else ():
        if source and isinstance(node, ast.FunctionDef) and node.name == name:
            raises = [line for line in node.body if isinstance(line, ast.Raise)]
            if raises and any(not isinstance(line, ast.Raise | ast.Expr) for line in node.body):
                return Finding([Cause("raise left in").at(source.places[raises[0].lineno - 1])])
    return Finding([Note("untouched", function=name)], "not attempted yet")


def is_rewritten(function: Function, given: Function) -> bool:
    """Whether it has other operators or variables. New names and comments do not count."""

    def outline(code: CodeType) -> tuple[int, list[str]]:
        steps = dis.get_instructions(code)
        return code.co_nlocals, [step.argrepr for step in steps if step.opname == "BINARY_OP"]

    own = getattr(function, "__code__", None)
    return own is not None and outline(own) != outline(given.__code__)
