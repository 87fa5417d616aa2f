"""A parsed answer, and the edits that can be made of its text."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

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
    members: tuple["Edit", ...] = ()  # if it is several together
    is_in_right_math: bool = False


Edits = Iterator[Edit]


class Code:
    """`values` holds the local values of one run, by name."""

    def __init__(self, text: str, values: dict[str, Any]) -> None:
        self.text, self.values, self.lines = text, values, text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.nodes: list[Node] = list(ast.walk(ast.parse(text)))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self._spans = {
            n: (self._offset(n.lineno, n.col_offset), self._offset(n.end_lineno, n.end_col_offset))
            for n in self.nodes
            if hasattr(n, "lineno")
        }
        self._names = {f: _variables(f) for f in self.nodes if isinstance(f, ast.FunctionDef)}
        self.arguments = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        self.functions = {function.name for function in self._names}
        self.uses: dict[str, list[Node]] = defaultdict(list)  # of each name, read or stored
        for node in (node for node in self.nodes if isinstance(node, ast.Name)):
            self.uses[node.id].append(node)
        values_read = (n for n in self.nodes if isinstance(n, ast.Name | ast.Attribute))
        self.read = {self.of(node) for node in values_read if not is_stored(node)}

    @cached_property
    def filled(self) -> set[str]:
        """The arrays that are stored into at an index."""
        places = (n for n in self.nodes if isinstance(n, ast.Subscript) and is_stored(n))
        return {self.of(place).partition("[")[0] for place in places}

    @cached_property
    def added_to(self) -> set[str]:
        """The variables that an operator such as += writes into."""
        lines = (n for n in self.nodes if isinstance(n, ast.AugAssign))
        return {self.of(line.target).partition("[")[0] for line in lines}

    def _offset(self, line: int, byte: int) -> int:
        return self.starts[line - 1] + len(self.lines[line - 1].encode()[:byte].decode())

    def span(self, node: Node) -> Span:
        return self._spans[node]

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

    def shape(self, name: str) -> tuple[int, ...] | None:
        """That of a variable, if it was an array."""
        value = self.values.get(name)
        return value.shape if isinstance(value, np.ndarray) else None

    def holds_indices(self, name: str) -> bool:
        return self.shape(name) is not None and self.values[name].dtype.kind == "i"

    def above(self, node: Node) -> Iterator[Node]:
        while node := self.parent.get(node):
            yield node

    def beside(self, node: Node) -> tuple[list[Node], list[Node]]:
        """For a statement, those before it and those after it in its block."""
        for block in (getattr(self.parent[node], name, None) for name in ("body", "orelse")):
            if isinstance(block, list) and node in block:
                return block[: block.index(node)], block[block.index(node) + 1 :]
        return [], []

    def indented(self, first: Node, last: Node, by: int) -> tuple[Change, ...]:
        """The changes that move these statements, and those between them, right or left."""
        lines = range(first.lineno - 1, last.end_lineno)
        starts = [self.starts[n] for n in lines if self.lines[n].strip()]
        return tuple((start, start + max(0, -by), " " * by) for start in starts)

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
        names = [name for function in home for name in self._names[function]]
        own = [name for name in self.values if name.startswith("self.")] * ("self" in names)
        return [name for name in dict.fromkeys(names + own) if name not in ("self", "_")]

    def is_read_after(self, node: Node, name: str) -> bool:
        later = (use for use in self.uses[name] if use.lineno > node.end_lineno)
        return name.startswith("self.") or not all(map(is_stored, later))

    def counters_at(self, node: Node) -> list[str]:
        """The variables that count the turns of the loops around `node`."""
        heads = []
        for each in self.above(node):
            heads += [each.target] if isinstance(each, ast.For) else []
            heads += [each.test] if isinstance(each, ast.While) else []
            heads += [loop.target for loop in getattr(each, "generators", [])]
        names = [n.id for head in heads for n in ast.walk(head) if isinstance(n, ast.Name)]
        return [name for name in dict.fromkeys(names) if type(self.values.get(name, 0)) is int]


def _variables(function: Node) -> list[str]:
    names = [n.arg for n in ast.walk(function) if isinstance(n, ast.arg)]
    return names + [n.id for n in ast.walk(function) if isinstance(n, ast.Name) and is_stored(n)]


def is_stored(node: Node) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def called(node: Node) -> str:
    """For a call such as np.sum(x) or x.sum(), the last name: "sum"."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def is_method(call: Node) -> bool:
    """Whether it is written as x.sum(), and not as np.sum(x)."""
    owner = call.func
    while isinstance(owner, ast.Attribute):
        owner = owner.value
    return owner is not call.func and getattr(owner, "id", "") not in LIBRARIES


def adds_axes(code: Code, node: Node) -> bool:
    """Whether it is such as x[:, None]."""
    return isinstance(node, ast.Subscript) and bool(re.search("None|newaxis", code.of(node.slice)))


def names_in(node: Node) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def is_idle(node: Node) -> bool:
    """Whether it is a loop that never uses its variables."""
    return isinstance(node, ast.For) and not any(
        names_in(node.target) & names_in(line) for line in node.body
    )


def totals_of(node: Node) -> set[str]:
    """The names that it adds to."""
    totals = set()
    for each in ast.walk(node):
        match each:
            case ast.AugAssign(target):
                totals |= names_in(getattr(target, "value", target))
            case ast.Call(ast.Attribute(ast.Name(name), "append")):
                totals.add(name)
            case ast.Assign([target], value):
                totals |= names_in(getattr(target, "value", target)) & names_in(value)
    return totals


def is_given(code: Code, loop: Node, name: str) -> bool:
    """Whether the line before a loop gives `name` a value to work with, and no start of a total."""
    lines = [n for n in code.beside(loop)[0] if isinstance(n, ast.Assign)]
    values = [line.value for line in lines if code.of(line.targets[0]) == name]
    is_scaled = any(
        not isinstance(getattr(n, "op", None) or getattr(n.value, "op", None), ast.Add | ast.Sub)
        for n in ast.walk(loop)
        if isinstance(n, ast.Assign | ast.AugAssign) and name in totals_of(n)
    )
    return any(
        code.of(value) in code.arguments or (is_scaled and isinstance(value, ast.BinOp))
        for value in values[-1:]
    )
