"""Edits of indices: one for another, one too many, or one too few."""

import ast

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    SURE,
    Code,
    Edit,
    Edits,
    Node,
    adds_axes,
    called,
    is_stored,
    names_in,
)


def of(code: Code, node: Node) -> Edits:
    is_value = isinstance(node, ast.Name | ast.Subscript | ast.Attribute)
    counters = code.counters_at(node) if is_value else []
    match node:
        case ast.Subscript() if called(code.parent[node]) == "len" or adds_axes(code, node):
            pass
        case ast.Subscript(ast.Attribute(array, "size"), index):
            new = f"{code.whole(array)}.shape[{code.of(index)}]"
            yield code.edit("not a function: size", SURE, node, new, "size")
        case ast.Subscript(array, index):
            name, parts = code.whole(array), getattr(index, "elts", [index])
            written, own = list(map(code.of, parts)), code.shape(name)
            if isinstance(array, ast.Subscript):
                swapped = f"{code.whole(array.value)}[{written[0]}][{code.of(array.slice)}]"
                yield code.edit("indices swapped", 0.8 * LIKELY, node, swapped, "chain")
            if own and len(own) == 1 and set(written) == {":", "1"}:
                new = f"{name}[{', '.join(written).replace('1', 'None')}]"
                yield code.edit("axis to add: number", SURE, node, new)
            if len(parts) == 2 and len(getattr(code.parent[node], "targets", ())) < 2:
                new = f"{name}[{written[1]}, {written[0]}]"
                kind = "row for column: another axis" if len(own or ()) > 2 else "indices swapped"
                yield code.edit(kind, 0.8 * LIKELY, node, new, tuple(written))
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
                is_one = len(parts) == 1 and (is_stored(node) or len(own or ()) > 1)
                if not (is_one and names_in(index) & {*counters}):  # of many, for this turn
                    yield code.edit("extra index", 1.1 * LIKELY, node, name, code.of(index))
                new = f"{name.removesuffix('[:]')}[:, {code.of(index)}]"
                if own is None or len(own) > 1:
                    is_table = (own is None or len(own) == 2) and len(parts) == 1
                    kind = "row for column" + ": another axis" * (not is_table)
                    yield code.edit(kind, 0.9 * LIKELY, node, new, code.of(index))
                if type(number := getattr(index, "value", None)) is int and number > 0:
                    yield code.edit("wrong index: from 1", SURE, index, str(number - 1), name)
            tables = (
                filter(code.holds_indices, code.arguments) if code.of(index) in counters else ()
            )
            for table in sorted(table for table in tables if f"{table}[" not in code.text):
                yield code.edit(
                    "wrong index: through",
                    LIKELY,
                    index,
                    f"{table}[{code.of(index)}]",
                    old=code.of(node),
                    variable=table,
                )
            for part, counter in ((p, c) for p in parts for c in counters if c != code.of(p)):
                if not name.endswith("shape") and not isinstance(part, ast.Slice):
                    alike = code.of(part), counter, name.count("[") + len(parts), len(own or ())
                    yield code.edit(
                        "wrong index", 0.8 * LIKELY, part, counter, alike, old=code.of(node)
                    )
    value, shape = (code.values.get(t := code.of(node)), code.shape(t)) if counters else (None, ())
    if shape or is_stored(node) or type(value) is list or isinstance(node, ast.Subscript):
        for counter in counters:
            cost = LIKELY + 0.2 * (not is_stored(node) and _is_made_in_a_loop(code, node))
            new, kind = (
                f"{code.of(node)}[{counter}]",
                "index missing" + ": stored" * is_stored(node),
            )
            yield code.edit(kind, cost, node, new, (counter, shape))
            if is_stored(node) and len(shape or ()) == 2:
                yield code.edit(kind, cost + 0.1, node, f"{code.of(node)}[:, {counter}]")
            if is_stored(node) and len(uses := _uses_in_its_line(code, node)) > 1:
                changes = tuple((*code.span(use), new) for use in uses)
                yield Edit(kind, cost, changes, {"old": code.of(node)})
    if isinstance(node, ast.Name) and node.id in counters and not is_stored(node):
        yield from _position(code, node)


def _uses_in_its_line(code: Code, target: Node) -> list[Node]:
    alike = (n for n in ast.walk(code.parent[target]) if type(n) is type(target))
    return [n for n in alike if code.of(n) == code.of(target)]


def _position(code: Code, counter: Node) -> Edits:
    """The number of a group is used as the place at which the group begins."""
    around = next(n for n in code.above(counter) if not isinstance(n, ast.BinOp))
    if isinstance(around, ast.Slice | ast.Assign) or called(around) in ("slice", "range"):
        for size in (n for n in code.names_at(counter) if type(code.values.get(n)) is int):
            new = f"{counter.id} * {size}"
            yield code.edit("count for a position", LIKELY, counter, new, (counter.id, size))


def _is_made_in_a_loop(code: Code, node: Node) -> bool:
    made = (each for each in code.nodes if is_stored(each) and code.of(each) == code.of(node))
    return any(isinstance(around, LOOPS) for each in made for around in code.above(each))
