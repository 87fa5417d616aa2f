"""Edits of the math: an operator, an axis, a shape, a function or a number."""

import ast
from itertools import combinations, product

import numpy as np

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    REDUCTIONS,
    SIGNS,
    SURE,
    Code,
    Edits,
    Node,
    adds_axes,
    called,
    is_method,
    is_stored,
)

SHAPERS = {"reshape", "flatten", "ravel", "tile", "repeat", "transpose", "squeeze", "expand_dims"}
OTHER_SIGNS = {"+": "- *", "-": "+ /", "*": "/ + ** @", "/": "* -", "**": "*", "@": "*"}
OTHER_FUNCTIONS = {"sum": "mean", "mean": "sum", "average": "sum", "median": "mean", "max": "sum"}
OTHER_FUNCTIONS |= {"std": "var", "var": "std mean", "log10": "log", "log2": "log", "log": "exp"}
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
                if not _has_a_name(code, node, f"{code.of(array)}.shape[{other}]"):
                    old = code.of(node)
                    yield code.edit("wrong size", 0.9 * LIKELY, axis, other, other, old=old)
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


def _has_a_name(code: Code, size: Node, other: str) -> bool:
    """Whether both sizes are variables. Then the slip is where one is used for the other."""
    named = {code.of(each.value) for each in code.nodes if isinstance(each, ast.Assign)}
    return isinstance(code.parent[size], ast.Assign) and other in named


def _is_an_axis(code: Code, name: Node) -> bool:
    call = code.parent[name]
    if called(call) in REDUCTIONS:
        return name in call.args[0 if is_method(call) else 1 :]
    return getattr(call, "arg", "") == "axis"


def _is_packed_otherwise(code: Code, parts: list[Node]) -> bool:
    """Whether some line puts one of the names into such a tuple, in another place."""
    names = list(map(code.of, parts))
    tuples = ([*map(code.of, n.elts)] for n in code.nodes if isinstance(n, ast.Tuple))
    same_size = (each for each in tuples if len(each) == len(names))
    pairs = (pair for each in same_size for pair in zip(each, names, strict=True))
    return any(packed != name and packed in names for packed, name in pairs)


def _operation(code: Code, node: Node) -> Edits:
    sign = SIGNS[type(node.op)]
    for other in OTHER_SIGNS.get(sign, "").split():
        if other == "**" and not isinstance(getattr(node, "right", 0), ast.Constant):
            continue  # nothing could stop Python from working out a huge power
        if _has_no_effect(code, node, other):
            continue  # it would only take an operand out, which has an edit of its own
        kind = "wrong sign: operator" if {sign, other} == {"+", "-"} else "wrong operator"
        cost = LIKELY if OTHER_SIGNS[sign].startswith(other) else 1.2 * LIKELY
        yield code.edit(kind, cost, code.operator(node), other, (sign, other, node.lineno))
    if isinstance(node, ast.AugAssign):
        return
    a, b = code.whole(node.left), code.whole(node.right)
    is_a_share = sign == "/" and called(node.right) == "sum" and called(node.left) != "sum"
    if sign in ("-", "/", "@") and not is_a_share:
        cost = 0.95 * LIKELY if sign == "/" else 1.1 * LIKELY
        yield code.edit("wrong way round", cost, node, f"({b} {sign} {a})", sign)
    if sign == "@" and a.endswith(".T"):
        yield code.edit("wrong shape: other transposed", LIKELY, node, f"{a[:-2]} @ {b}.T")
    is_count = code.of(node.right) == "1" and sign in "+-" and not code.shape(a)
    extra = "extra term: factor" if sign in "*/" else "extra term"
    if sign == "**":
        yield code.edit("extra term: power", 1.2 * LIKELY, node, a, b)
        return
    kind, cost = ("count off by one", LIKELY) if is_count else (extra, 1.2 * LIKELY)
    yield code.edit(kind, cost, node, a, b, term=code.of(node.right))
    yield code.edit(extra, 1.3 * LIKELY, node, b, term=code.of(node.left))


def _has_no_effect(code: Code, node: Node, sign: str) -> bool:
    """Whether an operand is the 0 of a sum or the 1 of a product, once `sign` stands there."""
    sides = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.value]
    sides = sides if sign in "+*" else sides[-1:]
    values = [n.value if type(n) is ast.Constant else code.values.get(code.of(n)) for n in sides]
    return any(type(each) in (int, float) and each == (sign not in "+-") for each in values)


def _call(code: Code, node: Node) -> Edits:
    name, end = called(node), code.span(node.func)[1]
    for other in OTHER_FUNCTIONS.get(name, "").split():
        yield code.edit("wrong function", LIKELY, (end - len(name), end), other, name)
    if name == "dot" and len(node.args) == 2:
        for options in ("axis=0", "axis=1, keepdims=True"):
            new = f"np.sum({' * '.join(map(code.whole, node.args))}, {options})"
            yield code.edit("wrong function", 1.2 * LIKELY, node, new, old=name)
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
    sizes = list(map(code.of, getattr(node, "args", [])))
    is_a_column = set(sizes[1:]) == {"1"} and sizes[0] != "1"
    for count in (count for count in range(4) if not (is_a_column and count == len(sizes) - 1)):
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
