"""Say what the values were where an answer crashed, and what is wrong with them.

A Cause is given only where the values prove it. Otherwise a Note says what to look for.
"""

import ast
import builtins
import inspect
import math
import re
import traceback
import warnings
from contextlib import redirect_stdout
from difflib import get_close_matches
from itertools import pairwise
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from bnlab.exercises.finding.mending.code import REDUCTIONS, Code, Node, called, is_stored
from bnlab.exercises.records import Cause, Crash
from bnlab.exercises.running.source import FILE, EndlessError, Source, Trace, frames_of_twin
from bnlab.exercises.running.worked import position
from bnlab.nn import Parameter
from bnlab.words import Note

TAKE_SIZES = {"range", "reshape", "zeros", "ones", "empty"}
# These are about a value, which an earlier line may have made.
OF_A_VALUE = {"sum missing: one number", "floats for indices", "list for an array"}
OF_A_VALUE |= {"no such attribute", "function hidden", "value not returned: none"}
OF_A_VALUE |= {"wrong number of names: in a formula"}
MOST_VALUES = 4


def explain(crash: Crash, source: Source | None, twins: Crash | None) -> tuple[Note, list[Note]]:
    """What is wrong, and the values. `twins` is the same crash in a twin, which can be examined."""
    line = crash.place.line if crash.place else ""
    frames = frames_of_twin(twins.error) if twins else []
    if not (source and twins and frames and type(twins.error) is type(crash.error)):
        found = _by_the_error(crash.error, {}, line)
        values = _values_on_the_line(crash)
    else:
        frame, where = frames[-1]
        code = Code(source.text, {})
        node = next((n for n in reversed(code.nodes) if position(n) == where), None)
        parts = {code.of(part): _value(code.of(part), frame) for part in _parts(node, code)}
        values = {text: value for text, value in parts.items() if value is not ...}
        found = _by_the_error(twins.error, frame.f_locals, line) or _by_the_values(
            twins.error, node, code, values
        )
        values = {k: v for k, v in values.items() if not _is_plain(k, v)} or _values_on_the_line(
            crash
        )
        if isinstance(twins.error, ValueError):
            found = _call_of_a_sound_helper(source, frames) or found
    found = found or Note("crash")
    if isinstance(found, Cause) and crash.place and not found.places:
        function = found.facts.get("function") if found.kind == "self. missing: argument" else None
        heading = [p for p in (source.places if source else ()) if p.function == function][:1]
        found = found.at(*heading or [crash.place])
        found.place_is = "where it shows" if found.kind in OF_A_VALUE else "the slip"
    return found, [_described(*pair) for pair in list(values.items())[:MOST_VALUES]]


def _call_of_a_sound_helper(source: Source, frames: list[Any]) -> Cause | None:
    """If a helper that is known to be right stops, then the slip is in what it was given."""
    places = [source.places[where[0] - 1] for _, where in frames]
    for caller, helper in pairwise(places):
        if helper.function in source.sound:
            cause = Cause("wrong arguments: shapes", function=helper.function).at(caller)
            cause.place_is = "where it shows"
            return cause
    return None


def _parts(node: Node, code: Code) -> list[Node]:
    """What the operation that failed was given."""
    match node:
        case ast.BinOp(a, _, b) | ast.AugAssign(a, _, b):
            return [a, b]
        case ast.Call(function, given):
            parts = [each for one in given for each in getattr(one, "elts", [one])]
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            return [function, *owner, *parts]
        case ast.Subscript(array, index, context):
            stored = (
                [code.parent[node].value]
                if isinstance(context, ast.Store) and hasattr(code.parent[node], "value")
                else []
            )
            return [array, *getattr(index, "elts", [index]), *stored]
        case ast.Tuple(ctx=ast.Store()) if isinstance(code.parent[node], ast.Assign):
            return [code.parent[node].value]
        case (
            ast.For(iter=part) | ast.If(test=part) | ast.Attribute(part) | ast.UnaryOp(operand=part)
        ):
            return [part]
        case ast.ListComp(generators=[first, *_]) | ast.GeneratorExp(generators=[first, *_]):
            return [first.iter]
    return [node] if isinstance(node, ast.expr) else []


def _value(text: str, frame: FrameType) -> Any:
    """`...` if it has none."""
    try:
        with (
            Trace(10_000),
            np.errstate(all="ignore"),
            redirect_stdout(None),
            warnings.catch_warnings(action="ignore"),
        ):
            return eval(f"({text})", frame.f_globals | dict(frame.f_locals))
    except Exception:
        return ...


def _values_on_the_line(crash: Crash) -> dict[str, Any]:
    frames = [
        f
        for f, n in traceback.walk_tb(crash.error.__traceback__)
        if crash.place and (n, f.f_code.co_name) == crash.place[::2]
    ]
    names = re.findall(r"(?<![\w.])\w+", crash.place.line) if crash.place else []
    known = {name: value for frame in frames[-1:] for name, value in frame.f_locals.items()}
    return {name: known[name] for name in names if name in known and name != "self"}


def _is_plain(text: str, value: Any) -> bool:
    """Whether there is nothing to say: it is a number as written, a module or a function."""
    return (
        not re.search("[A-Za-z]", text)
        or isinstance(value, type(np) | type | np.ufunc)
        or getattr(value, "__name__", "") == text.rpartition(".")[2]
        or text in ("None", "self")
    )


def _by_the_error(error: BaseException, own: dict[str, Any], line: str) -> Note | None:
    match error:
        case UnboundLocalError():
            name = str(error).split("'")[1]
            is_called = re.search(rf"(?<![\w.]){name}\(", line)
            kind = "function hidden: too early" if is_called else "undefined name: too early"
            return Cause(kind, variable=name)
        case NameError(name=str(name)) if hasattr(own.get("self"), name):
            return Cause("self. missing", variable=name)
        case NameError(name=str(name)) if name in (
            "sqrt",
            "exp",
            "log",
            "tanh",
            *REDUCTIONS - {"var"},
        ):
            return Cause("np. missing", function=name)
        case NameError(name="self"):
            return Cause("undefined name: self")
        case NameError(name=str(name)):
            return Cause("undefined name", variable=name)
        case AttributeError(obj=Parameter()):
            return Cause("parameter without .value")
        case AttributeError(obj=list(), name=str(name)) if hasattr(np.ndarray, name):
            return Cause("list for an array")
        case AttributeError(obj=np.ndarray() | np.number() | float(), name=str(name)) if callable(
            getattr(np, name, 0)
        ) and not hasattr(np.ndarray, name):
            return Cause("no such attribute: in np", attribute=name, near=name)
        case AttributeError(obj=owner, name=str(name)) if owner is own.get("self", ...):
            return Cause("undefined name: attribute", variable=name)
        case AttributeError(obj=np.ndarray() | ModuleType() as owner, name=str(name)):
            typos = (each for each in dir(owner) if each[0] == name[0] and each not in name)
            near = get_close_matches(name, list(typos), n=1, cutoff=0.85)
            return Cause(
                "no such attribute" + ": near" * bool(near), attribute=name, near="".join(near)
            )
        case AttributeError(obj=list() | tuple() | float() | int(), name=str(name)):
            return Cause("no such attribute", attribute=name)
        case KeyError(args=[str(key)]):
            return Cause("undefined name: key", key=key)
        case RecursionError() | EndlessError():
            return Note("calls itself")
        case ZeroDivisionError():
            return Note("division by 0")
        case np.exceptions.AxisError(axis=axis, ndim=count):
            return Note("no such axis", axis=axis, count=count)
        case TypeError() if "'Parameter'" in str(error):
            return Cause("parameter without .value")
    return None


def _by_the_values(
    error: BaseException, node: Node, code: Code, given: dict[str, Any]
) -> Note | None:
    values = list(given.values())
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    match node, error:
        case _, TypeError() if silent := [
            name
            for name in sorted(code.functions)
            if any(v is None and re.fullmatch(rf"{name}\(.*\)", k) for k, v in given.items())
        ]:
            return Cause("value not returned: none", function=silent[0])
        case ast.BinOp(op=ast.BitXor()), TypeError():
            return Cause("^ for **")
        case ast.BinOp(op=ast.Add()), TypeError() if str in map(type, values):
            return Cause("text plus a number")
        case ast.BinOp(), TypeError() if several := [
            text for text, v in given.items() if type(v) is tuple
        ]:
            return Cause("wrong number of names: in a formula", old=several[0])
        case _, TypeError() if any(isinstance(value, Parameter) for value in values):
            return Cause("parameter without .value")
        case ast.Call(ast.Name(name)), TypeError() if hasattr(builtins, name) and not callable(
            given.get(name, len)
        ):
            return Cause("function hidden", variable=name)
        case ast.Call(function), TypeError() if values and not callable(
            given.get(code.of(function), len)
        ):
            kind = (
                "attribute"
                if isinstance(function, ast.Attribute) and not code.of(function).startswith("self.")
                else "either"
            )
            return Cause(f"not a function: {kind}", old=code.of(node))
        case ast.Call(args=own), _ if values and _is_miscounted(values[0], len(own), error):
            return Cause("wrong arguments: count", function=called(node), count=values[0].nin)
        case ast.Call(), TypeError() if arrays and getattr(values[0], "__self__", None) is math:
            return Cause("math for np", old=code.of(node.func))
        case ast.Call(), TypeError() if called(node) in TAKE_SIZES and float in map(type, values):
            return Cause("fraction for a size")
        case ast.Call(), TypeError() if called(node) in ("zeros", "ones") and len(node.args) > 1:
            return Cause("shape not in brackets")
        case ast.Call(), TypeError() if called(node) in REDUCTIONS and re.search(
            r"""(axis *= *|\()["']""", code.of(node)
        ):
            return Cause("text for an axis")
        case ast.Call(function), TypeError() if cause := _by_the_call(given.get(code.of(function))):
            return cause
        case ast.Call(keywords=[*words]), TypeError(args=[str(text)]) if unknown := [
            word.arg for word in words if repr(word.arg) in text and word.arg != "axis"
        ]:
            return Cause("extra option: unknown", function=called(node), old=unknown[0])
        case ast.For() | ast.ListComp() | ast.GeneratorExp(), TypeError() if [int] == [
            *map(type, values)
        ]:
            return Cause("loop over a number", old=next(iter(given)))
        case ast.Compare() | ast.Name() | ast.If() | ast.BoolOp() | ast.IfExp(), ValueError() if (
            arrays
        ):
            return Cause("array as a condition")
        case ast.UnaryOp(ast.Not()), ValueError() if arrays:
            return Cause("array as a condition: not")
        case ast.Subscript(ctx=ast.Store()), TypeError() if values and type(values[0]) is tuple:
            return Cause("no such place in the list: tuple", old=code.of(node.value))
        case ast.Call(ast.Name("max" | "min" as name)), ValueError() if arrays:
            return Cause("np. missing: largest", function=name)
        case ast.Call(ast.Name("float" | "int" as name)), TypeError() if arrays:
            return Cause("sum missing: one number", function=name)
        case ast.Call(), TypeError():
            return Note("wrong call")
        case _, TypeError() if any(callable(value) for value in values) and not isinstance(
            node, ast.Subscript
        ):
            return Cause("method not called", old=next(k for k, v in given.items() if callable(v)))
        case ast.BinOp() | ast.AugAssign() | ast.UnaryOp(), TypeError() if list in map(
            type, values
        ):
            return Cause("list for an array")
        case ast.AugAssign(target), TypeError() if arrays and arrays[0].dtype.kind in "ib":
            return Cause("whole numbers only: in place", old=code.of(target))
        case ast.AugAssign(target), ValueError(args=[str(text)]) if "non-broadcastable" in text:
            return Cause("shape cannot grow", old=code.of(target))
        case ast.Call(), np.linalg.LinAlgError():
            return Cause("wrong function: for matrices", function=called(node))
        case ast.BinOp() | ast.AugAssign(), ValueError() if len(arrays) == 2:
            if isinstance(node.op, ast.MatMult):
                return Note("axes of a product", product="@")
            return Note("axes do not line up")
        case ast.Subscript(), TypeError() if values and callable(values[0]):
            return Cause("square brackets for a call", old=code.of(node))
        case ast.Subscript(ctx=ast.Store()), IndexError() if values and type(values[0]) is list:
            return Cause("no such place in the list")
        case ast.Call(), ValueError() if called(node) in ("dot", "matmul"):
            return Note("axes of a product", product=called(node))
        case ast.Subscript(), IndexError() if any(
            _is_float(index) for index in values[1 : len(values) - is_stored(node)]
        ):
            return Cause("floats for indices")
        case ast.Subscript(), IndexError() | TypeError():
            is_one = values and (np.isscalar(values[0]) or getattr(values[0], "ndim", 1) == 0)
            return Note("no axis to index" if is_one else "bad index")
        case ast.Subscript(), ValueError():
            return Note("does not fit")
        case ast.Tuple(), ValueError() | TypeError():
            return Cause("wrong number of names", count=len(node.elts))
        case ast.Call(), ValueError() if called(node) == "reshape":
            return Note("other size")
    return None


def _is_miscounted(function: Any, count: int, error: BaseException) -> bool:
    """NumPy takes one array too many for the place to write into, which seldom has the shape."""
    wanted = getattr(function, "nin", count)
    return count < wanted or (count > wanted and isinstance(error, ValueError))


def _is_float(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float)


def _by_the_call(function: Any) -> Cause | None:
    """Whether one of the learner's own functions is called with too many or too few arguments."""
    own = getattr(function, "__func__", function)
    if not isinstance(own, FunctionType) or own.__code__.co_filename != FILE:
        return None
    names = list(inspect.signature(own).parameters)
    if own is not function and names[:1] != ["self"]:
        return Cause("self. missing: argument", function=own.__name__)
    wanted = ", ".join(names[own is not function :])
    return Cause("wrong arguments: call", function=own.__name__, arguments=wanted)


def _described(text: str, value: Any) -> Note:
    facts = {"value": " ".join(text.split())}
    match value:
        case np.ndarray():
            return Note("is an array", shape=value.shape, **facts)
        case bool() | None:
            return Note("is just", what=value, **facts)
        case int() | np.integer():
            return Note("is a whole number", number=value, **facts)
        case float() | np.floating():
            return Note("is a float", number=repr(round(float(value), 4)), **facts)
        case tuple() if all(type(each) is int for each in value) and len(value) < 9:
            return Note("is just", what=value, **facts)
        case list() | tuple():
            return Note("is a sequence", type=type(value).__name__, count=len(value), **facts)
    return Note("is of a type", type=type(value).__name__, **facts)
