"""Edits of loops: their ranges, what stands inside them, and what each turn works with."""

import ast
from itertools import takewhile

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    POSSIBLE,
    REDUCTIONS,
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

FIRST, LAST, FAR = "loop skips the first", "loop skips the last", "loop runs too far"
READ_WHILE_CHANGED = "array changes while it is read"


def of(code: Code, node: Node) -> Edits:
    yield from _range(code, node)
    if isinstance(node, LOOPS):
        yield from _indentation(code, node)
        yield from _changing(code, node)
        yield from _moving(code, node)
    if isinstance(node, ast.For):
        yield from _turns(code, node)
    if any(isinstance(each, LOOPS) for each in code.above(node)):
        match node:
            case ast.Break():
                for new in ("pass", "continue"):
                    yield code.edit("loop left early", SURE, node, new)
            case ast.Continue():
                yield code.edit("loop left early: turn", SURE, node, "pass")


def _range(code: Code, node: Node) -> Edits:
    match node:
        case ast.Call(ast.Name("range"), [*ends]) if ends:
            start, stop = ends[:2] if len(ends) > 1 else (None, ends[0])
            late, kind, end = bool(start and code.of(start) != "0"), "", code.of(stop)
            if isinstance(stop, ast.BinOp) and isinstance(stop.op, ast.Add | ast.Sub):
                kind, end = FAR if isinstance(stop.op, ast.Add) else LAST, code.of(stop.left)
            step = code.of(ends[-1]) if len(ends) == 3 else "1"
            if step == "-1":
                yield code.edit(f"{LAST}: downwards", SURE, stop, "-1", "down", old=code.of(node))
            elif step != "1":
                yield code.edit("loop takes long steps", SURE, node, f"range({end})", "steps")
            elif late or kind:
                first = FIRST + ": several" * (late and code.of(start) != "1")
                kind = "loop counts from 1" if late and kind == FAR else kind or first
                yield code.edit(kind, SURE, node, f"range({end})", kind)
            yield code.edit("loop over a range of values", POSSIBLE, node, f"range(len({end}))")
        case ast.Call(ast.Attribute(_, "arange") as function, [ast.Constant(1), ast.BinOp(count)]):
            new = f"{code.of(function)}({code.of(count)})"
            yield code.edit("loop counts from 1: indices", SURE, node, new)
        case ast.Call(ast.Attribute(_, "arange") as function, [values]):
            new = f"{code.of(function)}(len({code.of(values)}))"
            yield code.edit("loop over a range of values", LIKELY, node, new)
        case ast.For(iter=ast.Tuple() as over) | ast.comprehension(iter=ast.Tuple() as over):
            yield code.edit(
                "loop without zip", SURE, over, f"zip({', '.join(map(code.of, over.elts))})"
            )
        case ast.For(iter=over) | ast.comprehension(iter=over):
            yield code.edit("loop over a number", SURE, over, f"range({code.of(over)})", "number")
            yield code.edit("loop over values", LIKELY, over, f"range(len({code.of(over)}))")
            if isinstance(node.target, ast.Tuple):
                yield code.edit(
                    "loop without enumerate", LIKELY, over, f"enumerate({code.of(over)})"
                )
            yield code.edit("loop along the wrong axis", LIKELY, over, f"{code.whole(over)}.T")
        case ast.While(ast.Compare(counter, [sign], [stop]) as test):
            kind, new = (FAR, "<") if isinstance(sign, ast.LtE) else (LAST, "<=")
            new = ">=" if isinstance(sign, ast.Gt) else new
            yield code.edit(kind, SURE, test, f"{code.of(counter)} {new} {code.of(stop)}", kind)
            for each in code.nodes:
                if isinstance(each, ast.Assign) and code.of(each.targets[0]) == code.of(counter):
                    yield code.edit(FIRST, SURE, each.value, "0", "counter")
            for each in (each for each in node.body[:-1] if code.of(counter) in totals_of(each)):
                last, indent = code.span(node)[1], " " * each.col_offset
                changes = (*code.span(each), "pass"), (last, last, f"\n{indent}{code.of(each)}")
                yield Edit(
                    "counter raised too early", SURE, changes, {"variable": code.of(counter)}
                )
        case ast.Slice(lower, upper) if lower or upper:
            yield code.edit("slice leaves values out", SURE, node, ":", "slice")


def _indentation(code: Code, loop: Node) -> Edits:
    """Move the end of the loop's body out of it, or what follows the loop into it."""
    outer = [loop, *takewhile(lambda each: isinstance(each, LOOPS), code.above(loop))]
    for k, first in enumerate(loop.body[1:], start=1):
        for around in outer:
            if around.end_lineno == loop.end_lineno:
                by = around.col_offset - first.col_offset
                returns = isinstance(first, ast.Return)
                kind = "return inside the loop" if returns else "inside the loop"
                cost = SURE if returns else 0.7 * LIKELY + 0.1 * (len(loop.body) - k)
                yield Edit(kind, cost, code.indented(first, loop, by))
    _, following = code.beside(loop)
    for k, last in enumerate(takewhile(lambda each: type(each) is not ast.Return, following)):
        by = loop.body[0].col_offset - loop.col_offset
        changes = code.indented(following[0], last, by)
        own = names_in(loop.target) if isinstance(loop, ast.For) else set()
        if called(getattr(last, "value", None)) == "append":  # of what the last turn has made
            own |= {code.of(n) for n in ast.walk(loop) if is_stored(n)} - totals_of(loop)
        needs_it = own & names_in(last)
        yield Edit("outside the loop", SURE if needs_it else 0.8 * LIKELY + 0.1 * k, changes)


def _turns(code: Code, loop: Node) -> Edits:
    """A turn uses a value that is not its own, or loses the one that it makes."""
    indent = " " * loop.body[0].col_offset
    stored = {code.of(n) for n in ast.walk(loop) if is_stored(n)}
    counter = code.of(loop.target)
    match loop.body:
        case [ast.For() as inner] if not names_in(loop.target) & names_in(inner.iter):
            both = f"({counter}), ({code.of(inner.target)})"
            paired = f"zip({code.of(loop.iter)}, {code.of(inner.iter)})"
            texts = {inner.target: "_", inner.iter: "[0]", loop.target: both, loop.iter: paired}
            changes = tuple((*code.span(node), text) for node, text in texts.items())
            yield Edit("loops where one should be", LIKELY, changes)
    if counter in code.counters_at(loop):
        uses = [n for n in ast.walk(loop) if isinstance(n, ast.Name) and n.id == counter]
        changes = tuple((*code.span(n), counter + "_") for n in uses)
        yield Edit("counter used twice", SURE, changes, {"variable": counter})
    inside = [n for line in loop.body for n in ast.walk(line) if isinstance(n, ast.Name)]
    if counter in code.arguments:
        uses = [loop.target, *(n for n in inside if n.id == counter)]
        changes = tuple((*code.span(n), counter + "_") for n in uses)
        yield Edit("counter used twice: argument", SURE, changes, {"variable": counter})
    elif counter in names_in(loop.iter):  # as in `for m in range(m)`, where m is still needed
        indices = (n.slice for n in ast.walk(loop) if isinstance(n, ast.Subscript))
        counting = {loop.target, *(n for index in indices for n in ast.walk(index))}
        changes = tuple((*code.span(n), counter + "_") for n in code.uses[counter] if n in counting)
        yield Edit("counter used twice: variable", SURE, changes, {"variable": counter})
    if called(loop.iter) == "range" and all(n.id != counter for n in inside):
        for other in code.counters_at(loop):
            if changes := tuple((*code.span(n), counter) for n in inside if n.id == other):
                yield Edit("wrong index: idle", 0.7 * LIKELY, changes, {"variable": counter})
    for each in code.nodes:
        if isinstance(each, ast.For) and each.end_lineno < loop.lineno:
            for name in sorted(names_in(each.target) & names_in(loop) - stored):
                yield from _left_over(code, loop, each, name)
        if not isinstance(each, ast.Assign):
            continue
        name, home = code.of(each.targets[0]), code.parent[each]
        if home is loop and name in names_in(loop.target):
            new = f"{name}[...]"
            match loop:
                case ast.For(ast.Tuple([index, _]), ast.Call(ast.Name("enumerate"), [items])):
                    new = f"{code.whole(items)}[{code.of(index)}]"
            yield code.edit("loop variable replaced", SURE, each.targets[0], new)
        elif name not in names_in(loop) - stored or each.lineno > loop.lineno:
            continue
        elif isinstance(home, LOOPS) and home not in code.above(loop):
            yield from _left_over(code, loop, home, name) if name.isidentifier() else ()
        elif code.of(each.value) == "0":
            end = code.span(loop)[1]
            step = end, end, f"\n{indent}{name} += 1"
            same = *code.span(loop.iter), code.of(loop.iter)
            yield Edit("counter stands still", SURE, (same, step), {"variable": name})


def _changing(code: Code, loop: Node) -> Edits:
    """A mean or a sum is taken of an array that the loop is writing into."""
    inside = list(ast.walk(loop))
    written = (n.value for n in inside if isinstance(n, ast.Subscript) and is_stored(n))
    summed = [n for call in inside if called(call) in REDUCTIONS for n in ast.walk(call)]
    parts = {n.id for n in summed if isinstance(n, ast.Name)}  # such as a column of the array
    made = (n for n in inside if isinstance(n, ast.Assign) and code.of(n.targets[0]) in parts)
    summed += [n.value.value for n in made if isinstance(n.value, ast.Subscript)]
    for name in dict.fromkeys(map(code.of, written)):
        for line in loop.body:  # a slice is a view, which changes with its array
            match line:
                case ast.Assign(value=ast.Subscript(ast.Name(array)) as view) if array == name:
                    new = f"{code.of(view)}.copy()"
                    yield code.edit(READ_WHILE_CHANGED, SURE, view, new, variable=name)
        if uses := {code.span(n) for n in summed if isinstance(n, ast.Name) and n.id == name}:
            start, copy = code.span(loop)[0], f"{name}_ = {name}.copy()\n{' ' * loop.col_offset}"
            changes = (*((*use, f"{name}_") for use in sorted(uses)), (start, start, copy))
            yield Edit(READ_WHILE_CHANGED, SURE, changes, {"variable": name})


def _moving(code: Code, loop: Node) -> Edits:
    """Each turn replaces a value, which the turns after it were to read as it was at first."""
    start, indent = code.span(loop)[0], " " * loop.col_offset
    for line in (n for n in ast.walk(loop) if isinstance(n, ast.Assign | ast.AugAssign)):
        name = code.of(line.targets[0] if isinstance(line, ast.Assign) else line.target)
        if name not in code.arguments and not is_given(code, loop, name):
            continue
        changes = [(start, start, f"{name}_ = 1 * {name}\n{indent}")]
        if code.is_read_after(loop, name):  # then the line builds up a result
            kept = getattr(line.value, "left", None)
            uses = (n for n in code.uses[name] if n in ast.walk(loop) and not is_stored(n))
            changes += [(*code.span(n), f"{name}_") for n in uses if n is not kept]
        else:
            top = code.span(loop.body[0])[0]
            changes += [(top, top, f"{name} = 1 * {name}_\n{' ' * loop.body[0].col_offset}")]
        if len(changes) > 1 and not is_idle(loop):
            here = *(code.span(line)[1],) * 2, ""
            yield Edit("value changes in the loop", SURE, (here, *changes), {"variable": name})


def _left_over(code: Code, loop: Node, earlier: Node, name: str) -> Edits:
    """Keep the value that each turn of an earlier loop gives, and hand them to `loop` in turn."""
    first, last = loop.body[0], earlier.body[-1]
    use = next(n for n in code.uses[name] if n in ast.walk(loop))
    top, end, start = code.span(earlier)[0], code.span(last)[1], code.span(first)[0]
    changes = (
        (*code.span(use), name),
        (top, top, f"{name}_ = []\n{' ' * earlier.col_offset}"),
        (end, end, f"\n{' ' * last.col_offset}{name}_.append({name})"),
        (start, start, f"{name}_.append({name} := {name}_.pop(0))\n{' ' * first.col_offset}"),
    )
    yield Edit("left from another loop", LIKELY, changes, {"variable": name}, loop)
