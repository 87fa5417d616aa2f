"""Edits of indices: one for another, one too many, or one too few."""

import ast

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    Code,
    Edits,
    Node,
    adds_axes,
    called,
    is_stored,
)


def of(code: Code, node: Node) -> Edits:
    counters = code.counters_at(node) if isinstance(node, ast.Name | ast.Subscript) else []
    match node:
        case ast.Subscript() if called(code.parent[node]) == "len" or adds_axes(code, node):
            pass
        case ast.Subscript(array, index):
            name, parts = code.whole(array), getattr(index, "elts", [index])
            written = list(map(code.of, parts))
            if isinstance(array, ast.Subscript):
                swapped = f"{code.whole(array.value)}[{written[0]}][{code.of(array.slice)}]"
                yield code.edit("indices swapped", 0.8 * LIKELY, node, swapped, "chain")
            if len(parts) == 2:
                new = f"{name}[{written[1]}, {written[0]}]"
                yield code.edit("indices swapped", 0.8 * LIKELY, node, new, tuple(written))
                for one in written:
                    yield code.edit("extra index", LIKELY, node, f"{name}[{one}]", (*written, one))
                if type(code.values.get(written[0])) is int and not counters:
                    yield code.edit(
                        "count for indices", LIKELY, parts[0], f"np.arange({written[0]})"
                    )
                if written[0] == ":" and written[1] not in counters:
                    new = f"{name}[np.arange(len({name})), {written[1]}]"
                    yield code.edit("whole columns picked", LIKELY, node, new)
            if not name.endswith("shape"):
                is_one = is_stored(node) or getattr(code.values.get(name), "ndim", 1) > 1
                if not (is_one and code.of(index) in counters):  # of many, for this turn
                    yield code.edit("extra index", 1.1 * LIKELY, node, name, code.of(index))
                new = f"{name.removesuffix('[:]')}[:, {code.of(index)}]"
                if getattr(code.values.get(name), "ndim", 2) > 1:
                    yield code.edit("row for column", 0.9 * LIKELY, node, new, code.of(index))
            for part, counter in ((p, c) for p in parts for c in counters if c != code.of(p)):
                if not name.endswith("shape") and not isinstance(part, ast.Slice):
                    alike = code.of(part), counter, name.count("[") + len(parts)
                    yield code.edit(
                        "wrong index", 0.8 * LIKELY, part, counter, alike, old=code.of(node)
                    )
    value = code.values.get(code.of(node)) if counters else None
    shape: tuple[int, ...] = getattr(value, "shape", ())
    if shape or is_stored(node) or type(value) is list or isinstance(node, ast.Subscript):
        for counter in counters:
            cost = LIKELY + 0.2 * (not is_stored(node) and _is_made_in_a_loop(code, node))
            new = f"{code.of(node)}[{counter}]"
            yield code.edit("index missing", cost, node, new, (counter, shape))


def _is_made_in_a_loop(code: Code, node: Node) -> bool:
    made = (each for each in code.nodes if is_stored(each) and code.of(each) == code.of(node))
    return any(isinstance(around, LOOPS) for each in made for around in code.above(each))
