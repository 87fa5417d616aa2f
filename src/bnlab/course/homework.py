"""What a lesson asks of its reader, read from its cells: the exercises and their surroundings."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from bnlab.course.notebooks import Notebook

NOTEBOOK_ONLY = "notebook-only"  # the tag of a cell that neither the site nor the marker has


class Assignment(NamedTuple):
    """An exercise as its lesson sets it."""

    name: str
    stub: str  # the starting code
    setup: tuple[str, ...]  # the statements above it that an answer may rely on


def assignments(lesson: Notebook) -> list[Assignment]:
    """Each cell that ends with check("name", name), in order."""
    found, setup = [], list[str]()
    for cell in lesson["cells"]:
        if cell["cell_type"] != "code" or NOTEBOOK_ONLY in cell["metadata"].get("tags", []):
            continue
        code = "".join(cell["source"])
        if exercise := exercise_in(code):
            found.append(Assignment(*exercise, tuple(setup)))
        else:
            setup += definitions(code)
    return found


def exercise_in(code: str) -> tuple[str, str] | None:
    """The name and the starting code, if this is an exercise's cell."""
    match ast.parse(code).body[-1:]:
        case [
            ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), ast.Name(given)])) as last
        ] if name == given:
            return given, "\n".join(code.split("\n")[: last.lineno - 1]).rstrip()
    return None


def definitions(code: str) -> Iterator[str]:
    """What an answer can use from a cell: imports, functions, classes and written-out values."""
    for node in ast.parse(code).body:
        if isinstance(node, ast.ImportFrom):  # name by name, as some will fail in Pyodide
            yield from (f"from {node.module} import {ast.unparse(name)}" for name in node.names)
        elif isinstance(node, ast.Import | ast.FunctionDef | ast.ClassDef) or _is_written_out(node):
            yield ast.unparse(node)


def _is_written_out(node: ast.stmt) -> bool:
    """Whether it assigns only literals, perhaps inside `np.array`."""
    if not isinstance(node, ast.Assign):
        return False
    parts = [part for part in ast.walk(node.value) if isinstance(part, ast.Name | ast.Attribute)]
    return {ast.unparse(part) for part in parts} <= {"np", "np.array"}
