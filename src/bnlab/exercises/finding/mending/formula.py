"""Edits of the math: an operator, an axis, a shape, a function, a number, a name or a term."""

import ast
import builtins
import re
from difflib import SequenceMatcher
from itertools import combinations, product

import numpy as np

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    POSSIBLE,
    REDUCTIONS,
    SIGNS,
    SURE,
    UNLIKELY,
    Code,
    Edits,
    Node,
    adds_axes,
    called,
    is_method,
    is_stored,
)
from bnlab.nn import Parameter

SHAPERS = {"reshape", "flatten", "ravel", "tile", "repeat", "transpose", "squeeze", "expand_dims"}
OTHER_SIGNS = {"+": "- *", "-": "+ /", "*": "/ + ** @", "/": "* -", "**": "*", "@": "*"}
OTHER_FUNCTIONS = {"sum": "mean", "mean": "sum", "average": "sum", "median": "mean", "max": "sum"}
OTHER_FUNCTIONS |= {"std": "var", "var": "std", "log10": "log", "log2": "log", "log": "exp"}
OTHER_FUNCTIONS |= {"abs": "square", "square": "sqrt", "sqrt": "square", "dot": "multiply"}
OTHER_FUNCTIONS |= {"cos": "cosh", "argmax": "max", "cumsum": "sum"}
OTHER_FUNCTIONS |= {"arctan": "tanh", "arctanh": "tanh", "sinh": "cosh tanh"}
OTHER_FUNCTIONS |= {"tan": "tanh", "ones": "zeros", "ones_like": "zeros_like", "extend": "append"}


def of(code: Code, node: Node) -> Edits:
    match node:
        case ast.BinOp() | ast.AugAssign() if type(node.op) in SIGNS:
            yield from _operation(code, node)
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield code.edit("wrong sign", LIKELY, node, code.whole(operand))
        case ast.Call():
            yield from _call(code, node)
            yield from _reduction(code, node) if called(node) in REDUCTIONS else ()
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            yield from _number(code, node, number)
        case ast.Subscript(ast.Attribute(array, "shape"), ast.Constant() | ast.UnaryOp() as axis):
            for other in {"0", "1"} - {code.of(axis)}:
                yield code.edit("wrong size", 0.9 * LIKELY, axis, other, other, old=code.of(node))
        case ast.Attribute(array, "size"):
            yield from (
                code.edit("wrong size", LIKELY, node, f"{code.whole(array)}.shape[{k}]", k)
                for k in (0, 1)
            )
        case ast.Subscript(array) if adds_axes(code, node):
            yield from _reshaped(code, node, array)
        case ast.Assign([ast.Name(name)], axis) if any(
            _is_an_axis(code, n) for n in code.uses[name]
        ):
            for new in map(str, _axes(code)):
                yield code.edit("wrong axis: named", 0.8 * LIKELY, axis, new, variable=name)
        case ast.Attribute(array, "T"):
            yield code.edit("wrong shape: transposed", LIKELY, node, code.whole(array))
            yield code.edit("axis to add: T", LIKELY, node, f"{code.whole(array)}[:, None]", "T")
        case ast.Tuple([*parts]) if isinstance(code.parent[node], ast.Return) or is_stored(node):
            kind = (
                "unpacked in another order" if is_stored(node) else "results in another order: line"
            )
            used = [each for each in parts if not is_stored(each) or code.of(each) in code.read]
            cost = 0.8 * LIKELY + SURE * is_stored(node)
            cost = SURE if is_stored(node) and _is_packed_otherwise(code, parts) else cost
            for a, b in combinations(used, 2):
                edit = code.edit(kind, cost, a, code.of(b), old=code.of(node))
                edit.changes += ((*code.span(b), code.of(a)),)
                yield edit
    if _is_variable(code, node):
        yield from _name(code, node)
    if _is_term(code, node):
        yield from _missing(code, node)


def _is_an_axis(code: Code, name: Node) -> bool:
    call = code.parent[name]
    if called(call) in REDUCTIONS:
        return name in call.args[0 if is_method(call) else 1 :]
    return getattr(call, "arg", "") == "axis"


def _is_packed_otherwise(code: Code, parts: list[Node]) -> bool:
    """Whether some line puts the same names into a tuple, in another order."""
    names = list(map(code.of, parts))
    tuples = ([*map(code.of, n.elts)] for n in code.nodes if isinstance(n, ast.Tuple))
    return any(each != names and sorted(each) == sorted(names) for each in tuples)


def _operation(code: Code, node: Node) -> Edits:
    sign = SIGNS[type(node.op)]
    for other in OTHER_SIGNS.get(sign, "").split():
        if other == "**" and not isinstance(getattr(node, "right", 0), ast.Constant):
            continue  # nothing could stop Python from working out a huge power
        kind = "wrong sign: operator" if {sign, other} == {"+", "-"} else "wrong operator"
        cost = LIKELY if OTHER_SIGNS[sign].startswith(other) else 1.2 * LIKELY
        yield code.edit(kind, cost, code.operator(node), other, (sign, other, node.lineno))
    if isinstance(node, ast.AugAssign):
        return
    a, b = code.whole(node.left), code.whole(node.right)
    is_a_share = sign == "/" and called(node.right) == "sum" and called(node.left) != "sum"
    if sign in ("-", "/", "@") and not is_a_share:
        cost = 0.95 * LIKELY if sign == "/" else 1.1 * LIKELY
        yield code.edit("wrong way round", cost, node, f"({b} {sign} {a})")
    if sign == "@" and a.endswith(".T"):
        yield code.edit("wrong shape: other transposed", LIKELY, node, f"{a[:-2]} @ {b}.T")
    is_count = code.of(node.right) == "1" and sign in "+-"
    kind = "count off by one" if is_count else "extra term"
    yield code.edit(
        kind, LIKELY if is_count else 1.2 * LIKELY, node, a, b, term=code.of(node.right)
    )
    yield code.edit("extra term", 1.3 * LIKELY, node, b, term=code.of(node.left))


def _call(code: Code, node: Node) -> Edits:
    name, end = called(node), code.span(node.func)[1]
    for other in OTHER_FUNCTIONS.get(name, "").split():
        yield code.edit("wrong function", LIKELY, (end - len(name), end), other, name)
    if name == "len" and len(node.args) == 1:
        (whole,) = node.args
        is_row = isinstance(whole, ast.Subscript)
        new = f"len({code.of(whole.value)})" if is_row else f"np.shape({code.of(whole)})[1]"
        yield code.edit("wrong size", 0.9 * LIKELY, node, new, "len")
    if (inner := node.func.value if is_method(node) else (node.args or [None])[0]) and name:
        kind = "wrong shape: reshaped" if name in SHAPERS else "extra function"
        yield code.edit(kind, 1.2 * LIKELY, node, code.whole(inner), name, function=name)
    if len(node.args) > 1 and (name in ("reshape", "zip") or isinstance(node.func, ast.Name)):
        for a, b in combinations(_not_as_named(code, node), 2):
            kind = (
                "wrong shape: reshaped" if name == "reshape" else "arguments in another order: call"
            )
            edit = code.edit(kind, LIKELY, a, code.of(b), function=name)
            edit.changes += ((*code.span(b), code.of(a)),)
            yield edit
    if name == "reshape" and is_method(node):
        array, sizes = code.whole(node.func.value), ", ".join(map(code.of, node.args))
        yield from _reshaped(code, node, node.func.value)
        for new in (f"{array}.T", f"np.moveaxis({array}, 1, -1).reshape({sizes})"):
            yield code.edit("wrong shape: axes not moved", LIKELY, node, new)
    if name in ("stack", "concatenate") and len(node.args) == 1:
        for axis in (0, 1):
            new = f"np.{name}({code.of(node.args[0])}, axis={axis})"
            yield code.edit("wrong shape: joined", 0.9 * LIKELY, node, new, axis, function=name)
    if name in ("var", "std") and is_method(node) and called(node.func.value) == name:
        yield from _chained(code, node)
    around = code.parent[node]
    if called(around) in ("dot", "matmul") or isinstance(getattr(around, "op", 0), ast.MatMult):
        yield code.edit("wrong shape: transposed", 1.2 * LIKELY, node, f"{code.of(node)}.T")
    for word in node.keywords:
        if word.arg == "dtype" and "float" not in code.of(word):
            yield code.edit("whole numbers only", SURE, word.value, "float", "dtype")
        elif word.arg == "dtype":
            yield code.edit("floats for indices", SURE, word.value, "int")


def _not_as_named(code: Code, call: Node) -> list[Node]:
    """Its arguments, without those that have the very name that the function has for them."""
    own = (n for n in code.nodes if isinstance(n, ast.FunctionDef) and n.name == called(call))
    names = {(k, each.arg) for function in own for k, each in enumerate(function.args.args)}
    return [each for k, each in enumerate(call.args) if (k, code.of(each)) not in names]


def _chained(code: Code, node: Node) -> Edits:
    """Such as x.var(axis=2).var(axis=0)."""
    array = node
    while called(array) == called(node) and is_method(array):
        array = array.func.value
    for axis, ddof in product([*_axes(code), "(0, 1, 2)"], (0, 1)):
        new = f"{code.whole(array)}.{called(node)}(axis={axis}, ddof={ddof})"
        yield code.edit("wrong axis: chained", LIKELY, node, new, function=called(node))


def _reshaped(code: Code, node: Node, array: Node) -> Edits:
    """A row of numbers that is given axes of length 1 gets too many or too few."""
    for count in range(4):
        new = f"{code.whole(array)}.reshape(-1{', 1' * count})"
        yield code.edit("wrong shape: axes of 1", 0.9 * LIKELY, node, new, count)


def _axes(code: Code) -> list[str | None]:
    most = max((np.ndim(v) for v in code.values.values() if isinstance(v, np.ndarray)), default=2)
    more = {3: ["2", "(0, 1)"], 4: ["(0, 2, 3)", "(2, 3)"], 5: ["(2, 3, 4)"]}
    return ["0", "1", None, *(axis for count in more if count <= most for axis in more[count])]


def _reduction(code: Code, node: Node) -> Edits:
    """Write its options anew, with one of them changed."""
    own = 0 if is_method(node) else 1
    function = code.of(node.func) if isinstance(node.func, ast.Attribute) else f"np.{called(node)}"
    first = [code.of(each) for each in node.args[:own]]
    if len(node.args) + any(word.arg == "axis" for word in node.keywords) > own + 1:
        return
    if called(node) == "norm" and len(node.args) > 1:  # its second argument is no axis
        return
    options = dict(zip(["axis"], map(code.of, node.args[own:]), strict=False))
    options |= {word.arg: code.of(word.value) for word in node.keywords}

    def changed(kind: str, cost: float, **changes: str | None) -> Edits:
        written = [f"{key}={value}" for key, value in (options | changes).items() if value]
        if any(options.get(key) != value for key, value in changes.items()):
            new = f"{function}({', '.join(first + written)})"
            yield code.edit(kind, cost, node, new, str(changes), function=called(node))

    kind = "wrong axis" if "axis" in options else "no axis"
    is_named = options.get("axis", "") in code.names_at(node)  # then it is wrong where it is set
    for axis in [] if is_named else _axes(code):
        yield from changed(kind, 0.9 * LIKELY, axis=axis)
        yield from changed(
            kind, 1.05 * LIKELY, axis=axis, keepdims=None if "keepdims" in options else "True"
        )
    yield from changed("keepdims missing", 1.4 * SURE, keepdims="True")
    yield from changed("keepdims too many", 1.4 * SURE, keepdims=None)
    if called(node) in ("var", "std"):
        yield from changed(
            "count off by one: ddof", LIKELY, ddof=None if "ddof" in options else "1"
        )


def _number(code: Code, node: Node, number: float) -> Edits:
    if isinstance(code.parent[node], ast.keyword | ast.arguments | ast.Slice):
        return
    role = type(code.parent[node]), type(getattr(code.parent[node], "op", None))
    for other in {0, 0.5, 1, 1.5, 2, 3} - {number}:
        yield code.edit("wrong number", 1.2 * LIKELY, node, str(other), (number, other, role))
    for name in code.names_at(node):
        if type(code.values.get(name)) in ((float, np.float64) if number % 1 else (int,)):
            yield code.edit("fixed number", 1.1 * LIKELY, node, name, (number, name))
    for axis in (0, 1) if number > 1 and type(number) is int and code.names_at(node) else ():
        new = f"{code.names_at(node)[0]}.shape[{axis}]"
        yield code.edit("fixed number", 1.3 * LIKELY, node, new, (number, axis))


def _is_variable(code: Code, node: Node) -> bool:
    if isinstance(node, ast.Attribute):
        return code.of(node.value) == "self" and getattr(code.parent[node], "func", 0) is not node
    return (
        isinstance(node, ast.Name)
        and (node.id in code.names_at(node) or not hasattr(builtins, node.id))
        and node.id not in ("np", "numpy", "math", "nn", "self")
        and node.id not in code.functions
    )


def _name(code: Code, node: Node) -> Edits:
    old, names = code.of(node), code.names_at(node)
    value, sets_up = code.values.get(old), _sets_up(code, node)
    is_in_use = old in names and old in code.read
    for name in (name for name in names if name != old):
        other = code.values.get(name)
        likeness = 0 if is_in_use else SequenceMatcher(None, old, name).ratio()
        if is_stored(node) and likeness > 0.9 and code.is_read_after(node, name):
            yield code.edit("wrong name: misspelt", 0.8 * LIKELY, node, name, variable=name)
        elif old not in names and not is_stored(node):  # a typo, or a name from the notebook
            yield code.edit("unknown name", LIKELY - SURE * likeness, node, name, (old, name))
        elif name in code.values and (not is_stored(node) or code.is_read_after(node, name)):
            alike = type(value) is type(other) and code.shape(old) == code.shape(name)
            if (sets_up and not alike) or (is_stored(node) and name in code.arguments):
                continue
            cost = 1.1 * LIKELY if alike else POSSIBLE
            cost += SURE * (is_stored(node) or _is_the_only_use(code, node))
            kind = "wrong name" + ": never used" * (name not in code.read and not is_stored(node))
            yield code.edit(kind, cost, node, name, (old, name, node.lineno), variable=name)
    if is_stored(node):
        return
    is_measured = (
        getattr(code.parent[node], "attr", "") == "shape" or called(code.parent[node]) == "len"
    )
    axes = 0 if is_measured or is_stored(code.parent[node]) else len(code.shape(old) or ())
    if axes == 1:
        yield code.edit("axis to add", LIKELY, node, f"{old}[:, None]", "column")
        yield code.edit("axis to add", 1.1 * LIKELY, node, f"{old}[:, None, None]", "images")
        yield code.edit("axis to add", 1.2 * LIKELY, node, f"{old}[:, None, None, None]", "filters")
    if axes == 2 and called(code.parent[node]) not in code.functions:  # it may be the wrong helper
        yield code.edit("wrong shape: transposed", 1.2 * LIKELY, node, f"{old}.T")
        yield code.edit("axis to add", 1.3 * LIKELY, node, f"{old}[:, :, None]", "mask")
    if type(value) is int and isinstance(code.parent[node], ast.BinOp):
        yield code.edit("count off by one", 1.2 * LIKELY, node, f"({old} - 1)")


def _is_the_only_use(code: Code, node: Node) -> bool:
    """Whether it alone reads what a line worked out. Then that line is the likelier place."""
    uses = code.uses[code.of(node)]
    made = [n.lineno for n in uses if is_stored(n)]
    start = max((line for line in made if line < node.lineno), default=0)
    end = min((line for line in made if line >= node.lineno), default=len(code.lines))
    return start > 0 and sum(start < n.lineno <= end and not is_stored(n) for n in uses) == 1


def _is_term(code: Code, node: Node) -> bool:
    """Whether it is a value to which something could be done."""
    parent = code.parent.get(node)
    kinds = ast.BinOp | ast.UnaryOp | ast.Call | ast.Name | ast.Subscript | ast.Attribute
    if not isinstance(node, kinds) or is_stored(node):
        return False
    if isinstance(node, ast.Name) and _is_result(code, node) and _is_made_once(code, node):
        return False  # the line that works it out is the better place
    if _is_result(code, node) and (
        called(node) == "len" or re.fullmatch(r"\w+\.shape(\[.+\])?", code.of(node))
    ):
        return False  # a size is right as it is, and the place is where it is used
    if _sets_up(code, node):
        return False
    if isinstance(parent, ast.Call):
        return node in parent.args and called(parent) not in ("range", "len", "zeros", "reshape")
    return _is_result(code, node) or isinstance(parent, ast.BinOp)


def _sets_up(code: Code, node: Node) -> bool:
    """Whether its line only makes an array for other lines to write into.

    Almost any edit there makes a new array, and so would seem to mend one that is shared.
    """
    line = next((each for each in code.above(node) if isinstance(each, ast.stmt)), None)
    if not isinstance(line, ast.Assign):
        return False
    filled: list[Node] = [n for n in code.nodes if isinstance(n, ast.Subscript) and is_stored(n)]
    if isinstance(line.value, ast.Name) or called(line.value).startswith("zeros"):
        filled += [n.target for n in code.nodes if isinstance(n, ast.AugAssign)]
    names = {code.of(each).partition("[")[0] for each in filled}
    return any(code.of(target) in names for target in line.targets)


def _is_made_once(code: Code, node: Node) -> bool:
    made = [code.parent[n] for n in code.uses[node.id] if is_stored(n)]
    is_plain = len(made) == 1 and isinstance(made[0], ast.Assign)
    return is_plain and isinstance(made[0].value, ast.BinOp)


def _is_result(code: Code, node: Node) -> bool:
    parent = code.parent[node]
    parent = code.parent[parent] if isinstance(parent, ast.Tuple) else parent
    return isinstance(parent, ast.Assign | ast.AugAssign | ast.Return)


def _missing(code: Code, node: Node) -> Edits:
    old, is_result = code.whole(node), _is_result(code, node)
    is_added = isinstance(getattr(code.parent[node], "op", None), ast.Add | ast.Sub)
    cost = 1.3 * LIKELY if is_result else POSSIBLE
    yield code.edit("root missing", cost, node, f"np.sqrt({old})")
    yield code.edit("power missing", cost, node, f"({old}**2)")
    names = [name for name in code.names_at(node) if name in code.values]
    is_in_a_loop = any(isinstance(each, LOOPS) for each in code.above(node))
    for name, sign in product(names, "+-*/"):
        is_count = type(code.values[name]) is int  # it can make up for a line in the wrong loop
        name += ".value" * isinstance(code.values[name], Parameter)
        new = f"({old} {sign} {name})"
        if name not in code.read:
            yield code.edit("term missing: never used", cost - 0.2, node, new, variable=name)
        elif is_result or (is_added and sign in "*/" and not (is_count and is_in_a_loop)):
            yield code.edit("term missing", UNLIKELY, node, new, variable=name)
    if is_result or is_added:
        count = f"len({names[0]})" if names else "1"
        for new in (f"2 * {old}", f"{old} / 2"):
            yield code.edit("term missing: constant", POSSIBLE, node, new)
        yield code.edit("term missing: count", POSSIBLE, node, f"{old} / {count}")
    stored = getattr(code.parent[node], "targets", [node])[0]
    if is_result and type(code.values.get(code.of(stored))) is not int:
        yield code.edit("wrong sign: whole", 1.2 * LIKELY, node, f"-{old}")
        for function in ("sum", "mean"):
            yield code.edit("sum missing", POSSIBLE, node, f"np.{function}({old}, axis=0)")
