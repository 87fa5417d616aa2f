"""Edits of whole lines: one that is left over, broken in two, or has its result thrown away."""

import ast
from itertools import product, takewhile

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    POSSIBLE,
    SURE,
    Code,
    Edit,
    Edits,
    Node,
    called,
    is_method,
    is_stored,
    names_in,
)


def of(code: Code, node: Node) -> Edits:
    before, after = code.beside(node)
    match node:
        case ast.Return() if after and not isinstance(after[0], ast.Raise | ast.Pass):
            yield code.edit("return too early", SURE, node, "pass")
        case ast.Return(ast.expr() as value) if ".reshape(" in code.text and _is_the_result(
            code, node
        ):
            new = f"{code.whole(value)}.reshape({code.names_at(node)[0]}.shape)"
            yield code.edit("wrong shape: not put back", 0.8 * LIKELY, value, new)
        case ast.Assign([_, _, *_] as targets, value):
            new = "; ".join(f"{code.of(each)} = {code.of(value)}" for each in targets)
            yield code.edit("two names for one array: chain", SURE, node, new)
        case ast.Assign([ast.Name()], ast.Tuple([only]) as value):
            yield code.edit("stray comma", SURE, value, code.of(only), ",")
        case ast.Assign(value=call) if called(call) in ("append", "extend") and is_method(call):
            yield code.edit("result of append kept", SURE, node, code.of(call), "append")
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name(helper))) if (
            f"def {helper}(" in code.text
        ):
            if type(code.values.get(name)) is tuple:
                for new in (f"{name}, _", f"_, {name}"):
                    where = node.targets[0]
                    yield code.edit(
                        "wrong number of names: one", LIKELY, where, new, function=helper
                    )
        case ast.Expr() if before and _goes_on(code, node) and not _goes_on(code, before[-1]):
            rest = [node, *takewhile(lambda each: _goes_on(code, each), after)]
            end, joined = code.span(before[-1])[1], "".join(" " + code.of(each) for each in rest)
            changes = *((*code.span(each), "pass") for each in rest), (end, end, joined)
            yield Edit("line broken in two", SURE, changes)
        case ast.If():
            yield from _choice(code, node, after)
        case ast.Expr(ast.Call() | ast.BinOp() as value) if called(value) != "print":
            used = names_in(value)
            for name in (name for name in code.names_at(node) if name in used):
                yield code.edit("result thrown away", SURE, node, f"{name} = {code.of(value)}")
        case ast.FunctionDef(body=[*_, last]) if node is not code.nodes[1] or node.col_offset:
            yield from _result(code, node, last)
    if isinstance(node, ast.Assign | ast.AugAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if not any(_is_needed(code, n) for n in ast.walk(target) if isinstance(n, ast.Name)):
            yield code.edit("extra line", 1.1 * LIKELY, node, "pass")
        if isinstance(target, ast.Name) and code.names_at(node):
            yield from _replaced(code, node, target.id)
        if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
            yield code.edit("+= for =", LIKELY, code.operator(node), "", "=")
        elif isinstance(node, ast.Assign):
            yield from _overwritten(code, node, before)


def _overwritten(code: Code, line: Node, before: list[Node]) -> Edits:
    """Inside a loop, it counts only if it throws away what the line before has just added up."""
    name = code.of(line.targets[0])
    new, is_read = f"{name} += {code.of(line.value)}", name.split("[")[0] in names_in(line.value)
    match before:
        case [*_, ast.AugAssign(total)] if code.of(total) == name and not is_read:
            yield code.edit("= for +=: unused", 0.7 * LIKELY, line, new, "+=", variable=name)
        case _ if not (is_read or any(type(each) in LOOPS for each in code.above(line))):
            yield code.edit("= for +=", LIKELY, line, new, "+=", variable=name)


def _is_the_result(code: Code, line: Node) -> bool:
    """Whether it is a `return` of the answer itself, and not of a helper."""
    return code.parent[line] is code.nodes[1] and bool(code.names_at(line))


def _is_needed(code: Code, name: Node) -> bool:
    """Whether a variable that is read gets its only value here."""
    given = [use for use in code.uses[name.id] if is_stored(use)]
    return given == [name] and name.id in code.read - code.arguments


def _goes_on(code: Code, line: Node) -> bool:
    return isinstance(line, ast.Expr) and code.of(line)[0] in "+-"


def _choice(code: Code, choice: Node, following: list[Node]) -> Edits:
    """Change the condition of an `if`, move what follows into it, or move its last line out."""
    by = choice.body[0].col_offset - choice.col_offset
    ran = *code.span(choice.test), code.of(choice.test)  # even where the line itself has not
    for new in ("True", f"not ({code.of(choice.test)})"):
        yield code.edit("wrong condition", LIKELY, choice.test, new, new[:3])
    for last in choice.orelse[1:][-1:]:
        yield Edit("inside the if: else", 0.8 * LIKELY, (*code.indented(last, last, -by), ran))
    if choice.orelse:
        return
    for k, last in enumerate(following[:2]):
        cost = 0.8 * LIKELY + 0.1 * k
        yield Edit("outside the if", cost, code.indented(following[0], last, by))
    for last in choice.body[1:][-1:]:
        yield Edit("inside the if", 0.8 * LIKELY, (*code.indented(last, last, -by), ran))


def _replaced(code: Code, line: Node, name: str) -> Edits:
    """The line gives a name its next value, and a later line needs the one before."""
    home = next(each for each in code.above(line) if isinstance(each, ast.FunctionDef))
    uses = [n for n in code.uses[name] if home.lineno <= n.lineno <= home.end_lineno]
    if name not in code.arguments and not any(n.lineno < line.lineno for n in uses):
        return
    later = (n for n in uses if n.lineno > line.end_lineno and not is_stored(n))
    reads, start = sorted(map(code.span, later)), code.span(line)[0]
    choices = [[one] for one in reads] + [reads[k:] for k in range(1, len(reads) - 1)]
    keeps = [[(start, start, f"{name}_ = 1 * {name}; ")]]
    for loop in (each for each in code.above(line) if isinstance(each, LOOPS)):
        if any(is_stored(n) and n.lineno < loop.lineno for n in uses):  # it may be needed from then
            top, end = code.span(loop)[0], code.span(line)[1]
            copy = top, top, f"{name}_ = 1 * {name}\n{' ' * loop.col_offset}"
            keeps.append([(end, end, ""), copy])
    for keep, chosen in product(keeps, choices if len(reads) > 1 else ()):
        changes = *keep, *((*at, f"{name}_") for at in chosen)
        yield Edit("old value lost", 1.05 * LIKELY, changes, {"variable": name})


def _result(code: Code, helper: Node, last: Node) -> Edits:
    """A helper or a method does not hand back all that it has worked out."""
    match last:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, shown])):
            new = f"return {code.of(shown)}"
            yield code.edit("helper only prints", SURE, last, new, function=helper.name)
        case ast.Expr(value) if helper.name != "__init__":
            new = f"return {code.of(value)}"
            yield code.edit("value not returned: last", SURE, last, new, function=helper.name)
    for name in code.names_at(last) if helper.name != "__init__" else ():
        if isinstance(last, ast.Return) and last.value:
            new = f"{code.of(last)}, {name}"
            yield code.edit("value not returned", POSSIBLE, last, new, function=helper.name, old="")
        elif not isinstance(last, ast.Return) and last.lineno == last.end_lineno:
            new = f"{code.of(last)}\n{' ' * last.col_offset}return {name}"
            yield code.edit("value not returned: none", LIKELY, last, new, function=helper.name)
