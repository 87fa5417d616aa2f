"""A parsed answer, and the edits that can be made of its text."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

Change = tuple[int, int, str]  # a start, an end, and the text for between them
Span = tuple[int, int]
Node = Any

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
SIGNS |= {ast.FloorDiv: "//", ast.MatMult: "@", ast.BitXor: "^", ast.Mod: "%"}
LOOPS = ast.For, ast.While
LIBRARIES = "np", "numpy", "math", "nn"
REDUCTIONS = {"sum", "mean", "average", "var", "std", "max", "min", "median", "norm"}

# The cheapest edit that works is taken to be the cause.
SURE, LIKELY, POSSIBLE, UNLIKELY = 0.5, 1.0, 1.5, 2.0


@dataclass
class Edit:
    """`kind` and `facts` are those of its Cause. Edits with one `alike` are also tried together."""

    kind: str
    cost: float
    changes: tuple[Change, ...]
    facts: dict[str, Any] = field(default_factory=dict)
    alike: object = None


Edits = Iterator[Edit]


class Code:
    """`values` holds the local values of one run, by name."""

    def __init__(self, text: str, values: dict[str, Any]) -> None:
        self.text, self.values, self.lines = text, values, text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.nodes: list[Node] = list(ast.walk(ast.parse(text)))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def span(self, node: Node) -> Span:
        def place(line: int, byte: int) -> int:
            return self.starts[line - 1] + len(self.lines[line - 1].encode()[:byte].decode())

        return place(node.lineno, node.col_offset), place(node.end_lineno, node.end_col_offset)

    def wide_span(self, node: Node) -> Span:
        """That of an operand, with any brackets around it."""
        start, end = self.span(node)
        while (a := self.text[:start].rstrip()).endswith("(") and self.text[end:].lstrip()[
            :1
        ] == ")":
            start, end = len(a) - 1, self.text.index(")", end) + 1
        return start, end

    def of(self, node: Node) -> str:
        """Its text, as the learner wrote it."""
        return self.text[slice(*self.span(node))]

    def whole(self, node: Node) -> str:
        """The same, in brackets if an operator beside it could tear it apart."""
        is_one = isinstance(
            node, ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.Constant
        )
        return self.of(node) if is_one else f"({self.of(node)})"

    def above(self, node: Node) -> Iterator[Node]:
        while node := self.parent.get(node):
            yield node

    def edit(
        self,
        kind: str,
        cost: float,
        where: Node | Span,
        new: str,
        alike: object = None,
        **facts: Any,
    ) -> Edit:
        start, end = where if isinstance(where, tuple) else self.span(where)
        facts.setdefault("old", " ".join(self.text[start:end].split()))
        return Edit(kind, cost, ((start, end, new),), facts, alike)

    def operator(self, node: Node) -> Span:
        """Where the sign of an operation stands, or that of an assignment such as +=."""
        left = node.target if isinstance(node, ast.AugAssign) else node.left
        start = self.text.index(sign := SIGNS[type(node.op)], self.span(left)[1])
        return start, start + len(sign)

    def names_at(self, node: Node) -> list[str]:
        """The variables of the function around `node`, with a layer's attributes."""
        home = [each for each in self.above(node) if isinstance(each, ast.FunctionDef)][-1:]
        names = [n.arg for f in home for n in ast.walk(f) if isinstance(n, ast.arg)]
        names += [n.id for f in home for n in ast.walk(f) if is_stored(n) and type(n) is ast.Name]
        own = [name for name in self.values if name.startswith("self.")] * ("self" in names)
        return [name for name in dict.fromkeys(names + own) if name not in ("self", "_")]

    def is_read_after(self, node: Node, name: str) -> bool:
        later = (n for n in self.nodes if isinstance(n, ast.Name) and n.lineno > node.end_lineno)
        return name.startswith("self.") or any(n.id == name and not is_stored(n) for n in later)

    def counters_at(self, node: Node) -> list[str]:
        """The variables that count the turns of the loops around `node`."""
        heads = []
        for each in self.above(node):
            heads += [each.target] if isinstance(each, ast.For) else []
            heads += [each.test] if isinstance(each, ast.While) else []
            heads += [loop.target for loop in getattr(each, "generators", [])]
        names = [n.id for head in heads for n in ast.walk(head) if isinstance(n, ast.Name)]
        return [name for name in dict.fromkeys(names) if type(self.values.get(name, 0)) is int]


def is_stored(node: Node) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def called(node: Node) -> str:
    """For a call such as np.sum(x) or x.sum(), the last name: "sum"."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def is_method(call: Node) -> bool:
    """Whether it is written as x.sum(), and not as np.sum(x)."""
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    return owner is not None and ast.unparse(owner).partition(".")[0] not in LIBRARIES


def adds_axes(code: Code, node: Node) -> bool:
    """Whether it is such as x[:, None]."""
    return isinstance(node, ast.Subscript) and bool(re.search("None|newaxis", code.of(node.slice)))


def names_in(node: Node) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
