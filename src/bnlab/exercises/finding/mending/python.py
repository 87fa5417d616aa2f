"""Edits where the math is right and Python or NumPy is written otherwise."""

import ast
import builtins
import re

import numpy as np

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    REDUCTIONS,
    SURE,
    Code,
    Edits,
    Node,
    called,
    is_method,
    is_stored,
)
from bnlab.nn import Parameter

MAKERS = {"zeros", "ones", "empty"}
JOINERS = {"array", "stack", "vstack", "hstack", "column_stack", "concatenate"}
GROUPING = ast.BinOp, ast.Attribute
NOT_CALLED = {"shape", "T", "size", "ndim", "value", "grad"}


def of(code: Code, node: Node) -> Edits:
    match node:
        case ast.BinOp() | ast.AugAssign():
            yield from _operator(code, node)
        case ast.Call():
            yield from _call(code, node)
        case ast.Return(ast.Call(args=[ast.List() as parts]) as call) if called(call) == "array":
            yield code.edit("results in one array", SURE, call, code.of(parts)[1:-1])
        case ast.List([ast.BinOp() | ast.Call() | ast.Name() as inner]) if (
            type(code.parent[node]) in GROUPING
        ):
            yield code.edit("square brackets for grouping", SURE, node, f"({code.of(inner)})", "[]")
        case ast.List([ast.Constant(int()), _, *_]):
            yield code.edit("list for a tuple", SURE, node, f"({code.of(node)[1:-1]})", "tuple")
        case ast.Attribute(ast.Name("math"), name):
            yield code.edit("math for np", SURE, node, f"np.{name.replace('pow', 'power')}", "math")
        case ast.Attribute(_, name) if name in REDUCTIONS | {"copy"} and not _is_called(code, node):
            yield code.edit("method not called", SURE, node, f"{code.of(node)}()", "call")
            for options in ("axis=0", "axis=1, keepdims=True"):
                new = f"{code.of(node)}({options})"
                yield code.edit("method not called: with an axis", SURE, node, new, options)
        case ast.Attribute(_, "shape") if (
            isinstance(code.parent[node], ast.Assign | ast.BinOp | ast.Call | ast.Tuple)
            and called(code.parent[node]) != "reshape"
        ):
            for axis in (0, 1):
                yield code.edit("shape for a size", SURE, node, f"{code.of(node)}[{axis}]")
        case ast.Subscript(ast.Attribute(_, name) | ast.Name(name) as method, index) if (
            name not in {*NOT_CALLED, *code.values}
            and callable(getattr(np, name, getattr(builtins, name, None)))
        ):
            yield code.edit(
                "square brackets for a call",
                SURE,
                node,
                f"{code.of(method)}({code.of(index)})",
                "[",
            )
    if isinstance(node, ast.Name | ast.Attribute):
        yield from _variable(code, node)


def _is_called(code: Code, node: Node) -> bool:
    return getattr(code.parent[node], "func", None) is node


def _operator(code: Code, node: Node) -> Edits:
    match node.op:
        case ast.BitXor():
            yield code.edit("^ for **", SURE, code.operator(node), "**", "^")
        case ast.FloorDiv():
            yield code.edit("// for /", SURE, code.operator(node), "/", "//")
        case ast.Div() if any(
            type(code.values.get(code.of(n))) is int for n in ast.walk(node) if type(n) is ast.Name
        ):
            yield code.edit("fraction for a size", SURE, code.operator(node), "//", "/")
    match node:
        case ast.BinOp(function, ast.Pow(), ast.Call(ast.Constant() as power, [inner])):
            new = f"{code.of(function)}({code.of(inner)}) ** {code.of(power)}"
            yield code.edit("power of a function", SURE, node, new)
        case ast.BinOp(ast.BinOp(ast.Attribute() as function, ast.Pow(), two), ast.Mult(), inner):
            new = f"{code.of(function)}({code.of(inner)}) ** {code.of(two)}"
            yield code.edit("power of a function", SURE, node, new)
        case ast.BinOp(ast.Name(rows), ast.Add(), row) if type(code.values.get(rows)) is list:
            yield code.edit("lists joined", 0.8 * LIKELY, row, f"[{code.of(row)}]")
        case ast.BinOp(ast.List([row]), ast.Mult(), count) if isinstance(row, ast.BinOp | ast.List):
            new = f"[{code.of(row)} for _ in range({code.of(count)})]"
            yield code.edit("one row many times", SURE, node, new)


def _call(code: Code, node: Node) -> Edits:
    name, function, given = called(node), code.of(node.func), list(map(code.of, node.args))
    inside = code.text[code.wide_span(node.func)[1] : code.span(node)[1]].strip()[1:-1]
    if name == "size" and is_method(node) and inside:
        new = f"{code.whole(node.func.value)}.shape[{inside}]"
        yield code.edit("not a function: size", SURE, node, new, "size")
    elif name in NOT_CALLED:
        yield code.edit(
            "not a function: attribute", SURE, node, function + f"[{inside}]" * bool(inside), "()"
        )
    elif isinstance(node.func, ast.BinOp) and isinstance(node.func.op, ast.Pow):
        new = f"{code.of(node.func.left)}({inside}) ** {code.of(node.func.right)}"
        yield code.edit("power of a function", SURE, node, new)
    is_hidden = hasattr(builtins, function)  # by a variable, which the crash itself shows
    if name not in NOT_CALLED and not is_hidden and (function in code.values or not name):
        new = f"{code.whole(node.func)} * ({inside})"
        yield code.edit("not a function: product", SURE, node, new, "*")
        yield code.edit("round brackets for an index", SURE, node, f"{function}[{inside}]", "[")
    takes = getattr(getattr(np, name, None), "nin", 1 if name in REDUCTIONS else len(given))
    if len(given) > takes and not is_method(node) and not given[-1].isdigit():
        for sign in "+-*/":
            new = f" {sign} ".join(map(code.whole, node.args))
            options = "".join(f", {code.of(word)}" for word in node.keywords)
            is_a_sum = name in ("sum", "add") and sign == "+"
            new = f"({new})" if is_a_sum else f"{function}({new}{options})"
            facts = {"function": name, "old": ", ".join(given)}
            yield code.edit("comma for an operator", SURE, node, new, **facts)
    if name == "shape" and not is_method(node):
        for axis in (0, 1):
            yield code.edit("shape for a size", SURE, node, f"{code.of(node)}[{axis}]")
    if name == "len" and (type(code.values.get(inside)) is int or ".shape[" in inside):
        yield code.edit("length of a number", SURE, node, inside, "len", variable=inside)
    if name in REDUCTIONS and len(axes := [a for a in node.args if code.of(a).isdigit()]) > 1:
        all_axes = code.span(axes[0])[0], code.span(axes[-1])[1]
        yield code.edit(
            "list for a tuple: bare", SURE, all_axes, f"({code.text[slice(*all_axes)]})", "axes"
        )
    if name in ("array", "full", "zeros_like", "empty_like") and not node.keywords:
        yield code.edit(
            "whole numbers only", SURE, node, f"{function}({inside}, dtype=float)", "dtype"
        )
    if name == "array" and len(given) == 1 and type(code.values.get(given[0])) is list:
        yield code.edit("columns as rows", 0.8 * LIKELY, node, f"{code.of(node)}.T", "T")
    if name in JOINERS and len(given) > 1 and not (is_method(node) or node.keywords):
        yield code.edit(
            "list not in brackets", SURE, node, f"{function}([{inside}])", function=name
        )
    if takes > 1 == len(given) and isinstance(node.args[0], ast.Tuple):
        new = f"{function}({', '.join(map(code.of, node.args[0].elts))})"
        yield code.edit("wrong arguments: one tuple", SURE, node, new, function=name)
    if name in MAKERS and len(given) > 1:
        yield code.edit("shape not in brackets", SURE, node, f"{function}(({inside}))")


def _variable(code: Code, node: Node) -> Edits:
    text = code.of(node)
    value, is_own = code.values.get(text), f"self.{text}" in code.values
    is_bare = not (is_stored(node) or isinstance(code.parent[node], ast.Attribute))
    if isinstance(value, Parameter) and is_bare:
        yield code.edit("parameter without .value", SURE, node, f"{text}.value", "value")
    if (
        isinstance(node, ast.Name)
        and "self" in code.values
        and (is_own or re.search(rf"self\.{text}\b", code.text))
    ):
        own = f"self.{text}" + ".value" * isinstance(code.values.get(f"self.{text}"), Parameter)
        yield code.edit(
            "self. missing", 1.2 * SURE, node, own, (text, is_stored(node)), variable=text
        )
    if type(value) in (list, np.ndarray) and called(code.parent[node]) == "append":
        yield code.edit("one row many times: appended", 0.9 * SURE, node, f"{text}.copy()")
    elif type(value) is list and not is_stored(node):
        yield code.edit("list for an array", 1.4 * SURE, node, f"np.array({text})", "list")
    if (
        type(value) is np.ndarray
        and isinstance(code.parent[node], ast.Assign)
        and not is_stored(node)
    ):
        yield code.edit("two names for one array", LIKELY, node, f"{text}.copy()")
