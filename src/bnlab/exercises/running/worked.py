"""The numbers that an answer works out on its way, part by part, in every turn of its loops."""

import ast
from typing import Any

import numpy as np

Numbers = set[float]
Position = tuple[int, ...]  # the line and the column at which a part begins, and where it ends
NOTE = "_note"


def numbers(value: Any) -> Numbers:
    """Those of a float or an array, to seven digits. Round ones, such as 0 or 2, tell nothing."""
    if not isinstance(value, np.ndarray | float) or np.asarray(value).dtype != float:
        return set()
    with np.errstate(all="ignore"):
        rounded = np.asarray(value, np.float32).ravel()[:200].tolist()
    return {each for each in rounded if 1e-9 < abs(each) < 1e9 and each % 0.25}


def position(node: ast.AST) -> Position:
    ends = "lineno", "col_offset", "end_lineno", "end_col_offset"
    return tuple(getattr(node, end, 0) for end in ends)


class Worked(ast.NodeTransformer):
    """It rewrites code so that each part hands its value to `note`, which fills `parts`."""

    def __init__(self) -> None:
        self.parts: dict[Position, Numbers] = {}  # in the order in which they first ran
        self.not_zero: set[Position] = set()
        self._read, self._helpers = set[Position](), set[int]()  # plain variables, and lines

    def note(self, value: Any, *where: int) -> Any:
        self.parts.setdefault(where, set()).update(numbers(value))
        is_number = isinstance(value, np.ndarray | float) and np.asarray(value).dtype == float
        if where not in self.not_zero and not (is_number and (np.abs(value) < 1e-12).all()):
            self.not_zero.add(where)
        return value

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Module):
            self._helpers = _lines_of_helpers(node)
        self.generic_visit(node)
        if is_read := isinstance(getattr(node, "ctx", None), ast.Load):
            self._read.add(position(node))
        if not (is_read or isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call)):
            return node
        given: list[Any] = [node, *map(ast.Constant, position(node))]
        return ast.copy_location(ast.Call(ast.Name(NOTE, ast.Load()), given, []), node)

    def first_zero(self, text: str) -> tuple[int, str] | None:
        """The line and the text of the first part that is worked out, and comes to 0."""
        lines = text.encode().split(b"\n")
        for at in (at for at in self.parts if at not in self.not_zero and at not in self._read):
            part = lines[at[0] - 1][at[1] : at[3]].decode() if at[0] == at[2] else ""
            if part and "zeros" not in part:
                return at[0], part
        return None

    def first_line(self, some: Numbers) -> int:
        """The line that first works out most of these numbers, or 0. A helper only obeys."""
        found = (at for at, own in self.parts.items() if 2 * len(some & own) > len(some))
        first = next((at for at in found if at[0] not in self._helpers), None)
        return first[0] if first and first not in self._read else 0


def _lines_of_helpers(tree: ast.Module) -> set[int]:
    nodes = list(ast.walk(tree))
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    helpers = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name in used]
    return {line for each in helpers for line in range(each.lineno, position(each)[2] + 1)}
