"""Edits of names and options that are right in another language or library."""

import ast

import numpy as np

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    SURE,
    Code,
    Edits,
    Node,
    called,
    is_method,
)

LIBRARIES = "numpy", "torch", "Math", "tf", "jnp"
NAMES = {"push": "append", "add": "append", "view": "reshape", "clone": "copy", "ln": "log"}
NAMES |= {"permute": "transpose", "t": "transpose", "avg": "mean", "average": "mean"}
NAMES |= {"variance": "var", "stdev": "std", "sd": "std", "norm": "linalg.norm", "pow": "power"}
NAMES |= {"repmat": "tile", "unsqueeze": "expand_dims", "mm": "matmul"}
OPTIONS = {"dim": "axis", "axes": "axis", "keepdim": "keepdims", "keep_dims": "keepdims"}
OPTIONS |= {"correction": "ddof", "weight": "weights", "df": "ddof", "dof": "ddof"}


def of(code: Code, node: Node) -> Edits:
    match node:
        case ast.Name(name) if name in LIBRARIES:
            yield code.edit("undefined name: library", SURE, node, "np", "np")
        case ast.Name("true" | "false" | "none" | "TRUE" | "FALSE" as name):
            yield code.edit("undefined name: capital", SURE, node, name.title(), "capital")
        case ast.Constant("True" | "False" as text):
            yield code.edit("text for a truth value", SURE, node, text, "text")
        case ast.Attribute(ast.Name("self"), name) if name in code.names_at(node):
            yield code.edit("undefined name: no attribute", SURE, node, name, name, variable=name)
        case ast.Attribute(owner, "length" | "len" as name):
            whole = code.parent[node] if called(code.parent[node]) == name else node
            new = f"len({code.of(owner)})"
            yield code.edit("no such attribute: len", SURE, whole, new, name, attribute=name)
        case ast.Attribute(ast.Name(name), "value") if code.shape(name) is not None:
            yield code.edit("no such attribute: value", SURE, node, name, "value", variable=name)
        case ast.Call(ast.Name("list" | "tuple"), [_, _, *_] as items):
            new = f"({', '.join(map(code.of, items))})"
            yield code.edit("wrong arguments: items", SURE, node, new)
        case ast.Compare(flag, [ast.Is()], [ast.Constant(True)]):
            yield code.edit("is for a truth value", SURE, node, code.of(flag), "is")
        case ast.GeneratorExp():
            new = f"[{code.of(node)[1:-1]}]"  # as the only argument, it has the call's brackets
            new = f"({new})" if getattr(code.parent[node], "args", 0) == [node] else new
            yield code.edit("generator for a list", SURE, node, new, "generator")
        case ast.Call(ast.Name(name)) if name == "map" or (
            name in ("zip", "enumerate") and isinstance(code.parent[node], ast.Assign)
        ):
            yield code.edit("generator for a list", SURE, node, f"list({code.of(node)})")
        case ast.Call():
            yield from _function(code, node)
            yield from _options(code, node)


def _function(code: Code, node: Node) -> Edits:
    name, end = called(node), code.span(node.func)[1]
    new, given = NAMES.get(name, name), [*map(code.of, node.args + node.keywords)]
    is_bare = isinstance(node.func, ast.Name)
    if name in code.functions or (is_bare and name in code.names_at(node)):
        return
    if is_bare and (name in NAMES or hasattr(np, name)):
        yield code.edit("np. missing", SURE, node.func, f"np.{new}", "np", function=new)
    elif is_method(node) and hasattr(np, new.partition(".")[0]) and not _is_a_method(new):
        call = f"np.{new}({', '.join([code.of(node.func.value), *given])})"
        facts = {"attribute": name, "near": new}
        yield code.edit("no such attribute: in np", SURE, node, call, "np", **facts)
    elif name in NAMES and (is_method(node) or not hasattr(np, name)):
        where = end - len(name), end
        yield code.edit("no such attribute: other name", SURE, where, new, name, near=new)


def _is_a_method(name: str) -> bool:
    return hasattr(np.ndarray, name) or hasattr(list, name)


def _options(code: Code, node: Node) -> Edits:
    name, parts = called(node), node.args + node.keywords
    for word in node.keywords:
        value = code.of(word.value)
        if right := OPTIONS.get(word.arg):
            yield code.edit("wrong keyword", SURE, word, f"{right}={value}", right)
        elif word.arg == "weights" and name == "mean":
            end = code.span(node.func)[1]
            yield code.edit("extra option: weights", SURE, (end - len(name), end), "average")
        elif word.arg == "unbiased":
            yield code.edit("wrong keyword", SURE, word, f"ddof={int(value == 'True')}", "ddof")
        elif word.arg not in ("axis", "keepdims", "dtype") and name not in ("var", "std"):
            yield from _without(code, node, word, "extra option")
    if is_method(node) and node.args and code.of(node.args[0]) == code.of(node.func.value):
        yield from _without(code, node, node.args[0], "wrong arguments: given twice")
    if name in ("norm", "average") and len(parts) == len(node.args) == 2:
        second = code.of(parts[1])
        new = f"axis={second}" if name == "norm" else f"axis=0, weights={second}"
        for each in dict.fromkeys([new, "axis=0"] if name == "norm" else [new]):
            kind = "wrong arguments: unnamed"
            yield code.edit(kind, 0.7 * LIKELY, parts[1], each, each, function=name)


def _without(code: Code, call: Node, part: Node, kind: str) -> Edits:
    rest = ", ".join(code.of(each) for each in call.args + call.keywords if each is not part)
    new, facts = f"{code.of(call.func)}({rest})", {"old": code.of(part), "function": called(call)}
    yield code.edit(kind, SURE, call, new, facts["old"], **facts)
