"""Edits of what a formula is made of: one name for another, or a term that is missing."""

import ast
import builtins
import re
from difflib import SequenceMatcher
from itertools import product

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    LOOPS,
    POSSIBLE,
    SURE,
    UNLIKELY,
    Code,
    Edits,
    Node,
    called,
    is_stored,
)
from bnlab.nn import Parameter


def of(code: Code, node: Node) -> Edits:
    if _is_variable(code, node):
        yield from _name(code, node)
    if _is_term(code, node):
        yield from _missing(code, node)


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
    if _sets_up(code, node) or (_is_result(code, node) and _is_only_kept(code, node)):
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
    names = code.filled
    if isinstance(line.value, ast.Name) or called(line.value).startswith("zeros"):
        names = names | code.added_to
    return any(code.of(target) in names for target in line.targets)


def _is_only_kept(code: Code, node: Node) -> bool:
    """Whether it is an argument that a layer stores as it is made."""
    is_in_init = any(getattr(each, "name", "") == "__init__" for each in code.above(node))
    return is_in_init and code.of(node) in code.arguments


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
        elif is_result:
            yield code.edit("term missing", UNLIKELY, node, new, variable=name)
        elif is_added and sign in "*/" and not (is_count and is_in_a_loop):
            yield code.edit("term missing: factor", UNLIKELY, node, new)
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
