"""Edits of a total that a loop adds up: where it starts, how it grows, and when it is read."""

import ast

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    SURE,
    Code,
    Edit,
    Edits,
    Node,
    called,
    is_given,
    is_idle,
    is_stored,
    names_in,
    totals_of,
)

NEVER_RESET = "total never reset"


def of(code: Code, node: Node) -> Edits:
    match node:
        case ast.For() | ast.While():
            yield from _start(code, node)
            yield from _added_again(code, node)
            yield from (_second_loop if isinstance(node, ast.For) else _in_advance)(code, node)
        case ast.Assign([_]) if any(isinstance(each, LOOPS) for each in code.above(node)):
            yield from _overwritten(code, node)


def _overwritten(code: Code, node: Node) -> Edits:
    (target,), value = node.targets, node.value
    start = code.span(value)[0]
    sign = code.text[start - 1 : start + 1]
    if code.text[start] == "+" or sign == "=-":
        new = f"{code.of(target)} {sign[1]}= {code.of(value)[1:].lstrip()}"
        kind = f"total overwritten: ={sign[1]}"
        yield code.edit(kind, SURE, node, new, kind)
    elif code.of(target) not in map(ast.unparse, ast.walk(value)):
        new = f"{code.of(target)} += {code.of(value)}"
        cost = SURE if _is_started_in_vain(code, node) else 0.9 * LIKELY
        yield code.edit("total overwritten", cost, node, new, "+=")


def _is_started_in_vain(code: Code, line: Node) -> bool:
    """Whether its variable starts at 0 before the loop, and nothing reads it until after that."""
    loop = next(each for each in code.above(line) if isinstance(each, LOOPS))
    name = code.of(line.targets[0])
    starts = [code.parent[n] for n in code.uses[name] if is_stored(n) and n.lineno < loop.lineno]
    values = [each.value for each in starts if isinstance(each, ast.Assign)]
    is_zero = any(
        code.of(value) in ("0", "0.0") or (called(value).startswith("zeros") and code.shape(name))
        for value in values
    )
    return is_zero and sum(n in ast.walk(loop) for n in code.uses[name]) == 1


def _start(code: Code, loop: Node) -> Edits:
    """A total or a list is started once too often, or once too seldom."""
    written = (n for n in ast.walk(loop) if is_stored(n))
    changed = totals_of(loop) | {code.of(n).partition("[")[0] for n in written}
    tested = [names_in(each.test) for each in code.nodes if isinstance(each, ast.While)]
    turns_differ = not is_idle(loop)  # otherwise, starting afresh in each only undoes the loop
    for each in code.nodes:
        if not isinstance(each, ast.Assign):
            continue
        yield from _one_of_several(code, loop, each) if turns_differ else ()
        if (name := code.of(each.targets[-1])) not in changed:
            continue
        if name in map(ast.unparse, ast.walk(each.value)):
            continue
        if each in loop.body and name in names_in(each) and code.is_read_after(loop, name):
            start, indent = code.span(loop)[0], " " * loop.col_offset
            added = *code.span(each), f"{name} += {code.of(each.value)}"
            yield Edit(
                "total overwritten: no total",
                LIKELY,
                (added, (start, start, f"{name} = 0\n{indent}")),
                {"variable": name},
            )
        old = code.of(each.value)
        zero = "0" if old in ("1", "1.0") else old.replace("ones", "zeros")
        if name in totals_of(loop) and not any(name in each for each in tested):
            if zero != old:
                yield code.edit("total not started at 0", SURE, each.value, zero, variable=name)
            elif "[0]" in old.replace("shape[0]", "") and "zeros" not in old:
                kind = "total not started at 0: first"
                yield code.edit(kind, 0.7 * LIKELY, each.value, f"0 * ({old})", 0, variable=name)
        before = loop if each in loop.body else loop.body[0]
        start = code.span(before)[0]
        copy = start, start, f"{code.of(each)}\n{' ' * before.col_offset}"
        if each in loop.body:
            changes = (*code.span(each), "pass"), copy
            yield Edit("total restarted", 0.7 * LIKELY, changes, {"variable": name})
        elif each.lineno < loop.lineno:
            copy = start, start, f"{name} = {old}\n{' ' * before.col_offset}"
            changes = (*code.span(each), code.of(each)), copy
            yield from _used_again(code, loop, name, old)
            is_used = name in totals_of(loop) and any(
                name in names_in(n) - totals_of(n) for n in loop.body
            )
            is_cleared = f"{name}.clear()" in code.of(loop)
            if turns_differ and not (is_cleared or is_given(code, loop, name)):
                cost = SURE if is_used else LIKELY
                yield Edit(NEVER_RESET, cost, changes, {"variable": name}, loop)


def _one_of_several(code: Code, loop: Node, line: Node) -> Edits:
    """A total is started with others, as in `a, b = [], []`, and never again."""
    pairs = zip(
        *(getattr(side, "elts", []) for side in (line.targets[0], line.value)), strict=False
    )
    start, indent = code.span(loop.body[0])[0], " " * loop.body[0].col_offset
    for name, zero in ((code.of(a), code.of(b)) for a, b in pairs if line.lineno < loop.lineno):
        if name in totals_of(loop):
            changes = (
                (*code.span(line), code.of(line)),
                (start, start, f"{name} = {zero}\n{indent}"),
            )
            yield Edit(NEVER_RESET, 0.8 * LIKELY, changes, {"variable": name}, loop)


def _used_again(code: Code, loop: Node, name: str, zero: str) -> Edits:
    """A second loop goes on adding to the total of the first."""
    earlier = (n for n in code.nodes if isinstance(n, LOOPS) and n.end_lineno < loop.lineno)
    if any(name in totals_of(each) for each in earlier):
        start, new = code.span(loop)[0], f"{name} = {zero}\n{' ' * loop.col_offset}"
        yield code.edit("total never reset: used again", SURE, (start, start), new, variable=name)


def _unfinished(loop: Node, line: Node) -> set[str]:
    """The totals of the whole loop that one of its lines reads."""
    earlier = [] if isinstance(line, ast.Return) else loop.body[: loop.body.index(line)]
    started = [each for each in earlier if isinstance(each, ast.Assign) and not totals_of(each)]
    afresh = set().union(*(names_in(each.targets[0]) for each in started))
    return set().union(*map(totals_of, earlier)) & names_in(line) - totals_of(line) - afresh


def _second_loop(code: Code, loop: Node) -> Edits:
    """For a `for` loop: begin another at the line that reads a total too early."""
    indent = " " * loop.body[0].col_offset
    for k, each in enumerate(loop.body):
        if used := _unfinished(loop, each):
            again = [line for line in loop.body[:k] if not totals_of(line)]
            start, heading = code.starts[each.lineno - 1], code.lines[loop.lineno - 1] + "\n"
            heading += "".join(f"{indent}{code.of(line)}\n" for line in again)
            yield code.edit(
                "total used too early", SURE, (start, start), heading, variable=min(used)
            )


def _in_advance(code: Code, loop: Node) -> Edits:
    """For a `while` loop: run it once more, with what comes before it, to finish a total first."""
    first, indent = [*code.beside(loop)[0], loop][0], "\n" + " " * loop.col_offset
    start, end = code.span(first)[0], code.span(loop)[1]
    for line in loop.body:
        for name in sorted(_unfinished(loop, line) - names_in(loop.test)):
            uses = [(*code.span(n), f"{name}_") for n in code.uses[name] if n in ast.walk(line)]
            copy = start, start, f"{code.text[start:end]}{indent}{name}_ = {name}{indent}"
            yield Edit("total used too early", SURE, (*uses, copy), {"variable": name})


def _added_again(code: Code, loop: Node) -> Edits:
    """A term that belongs in a total once is added in each turn."""
    changed, end = {code.of(n) for n in ast.walk(loop) if is_stored(n)}, code.span(loop)[1]
    for line in loop.body:
        match line:
            case ast.AugAssign(total, _, ast.BinOp(rest, ast.Add(), ast.Name(term)) as sum_):
                once = end, end, f"\n{' ' * loop.col_offset}{code.of(total)} += {term}"
                changes = (*code.span(sum_), code.of(rest)), once
                if term not in changed:
                    yield Edit("inside the loop: term", LIKELY, changes, {"variable": term})
