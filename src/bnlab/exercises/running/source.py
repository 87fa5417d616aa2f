"""The text of an answer, and twins of it that can be edited and run without harm.

A twin has its own copy of each of the learner's functions and variables that it uses. Code that
might reach anything else, such as a file or a random generator, gets no twin.
"""

import ast
import inspect
import math
import re
import sys
import textwrap
import traceback
from copy import deepcopy
from dataclasses import dataclass, field, replace
from numbers import Number
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from bnlab import nn
from bnlab.exercises.records import Place
from bnlab.exercises.running.worked import NOTE, Worked

FILE = "<twin>"
LIBRARIES = {"numpy", "math", "statistics", "itertools", "functools", "operator", "copy"}
REACH_OUTSIDE = re.compile(
    "open|input|exec|eval|compile|globals|vars|(set|del|get)attr|attrgetter|__(?!init).*|breakpoint|exit|quit|help|random|set(err|buf).*|set_.*|use_one_thread|save(z.*|txt)?|tofile|dump|memmap|ctypes.*|lib|f2py|test.*|lru_cache"
)
MOST_NUMBERS = 6000  # in one variable of a twin


class UnsafeError(Exception):
    """The answer has no source, or a twin of it could change something outside itself."""


class EndlessError(Exception):
    """A twin has run too many lines, or a value of its own has grown too large."""


@dataclass(frozen=True)
class Source:
    """`text` defines the answer, which is called `name`, and its helpers. Each line has a place."""

    name: str
    text: str = ""
    places: tuple[Place, ...] = ()
    variables: dict[str, Any] = field(default_factory=dict)  # that it reads from the notebook
    sound: frozenset[str] = frozenset()  # the helpers that are known to be right

    def twin(self, worked: Worked | None = None) -> Any:
        """It tells `worked` the value of each of its parts."""
        copies = {k: v if _is_library(v) else deepcopy(v) for k, v in self.variables.items()}
        names = {"np": np, "__name__": "twin", "_Layer": nn.Layer} | copies
        code = (
            ast.fix_missing_locations(worked.visit(ast.parse(self.text))) if worked else self.text
        )
        exec(compile(code, FILE, "exec"), names := names | {NOTE: worked and worked.note})
        return names[self.name]

    def edited(self, changes: tuple[tuple[int, int, str], ...]) -> "Source":
        """Each change is a start, an end, and the text for between them. It may add lines."""
        text, places = self.text, list(self.places)
        for start, end, new in sorted(changes, reverse=True):
            line, added = text.count("\n", 0, start), new.count("\n") - text.count("\n", start, end)
            places[line : line + 1 + max(0, -added)] = [places[line]] * (1 + max(0, added))
            text = text[:start] + new + text[end:]
        return replace(self, text=text, places=tuple(places))


def source_of(answer: Any) -> Source | None:
    try:
        if not isinstance(answer, type):
            return _with(Source(getattr(answer, "__name__", "")), [answer])
        if answer.__bases__ != (nn.Layer,):
            raise UnsafeError
        own = [v for k, v in vars(answer).items() if k == "__init__" or not k.startswith("__")]
        heading = Source(
            answer.__name__, f"class {answer.__name__}(_Layer):\n", (Place(0, "", ""),)
        )
        return _with(heading, [getattr(each, "__func__", each) for each in own], indent="    ")
    except (UnsafeError, OSError, SyntaxError, ValueError):
        return None


def _with(source: Source, functions: list[Any], indent: str = "") -> Source:
    """Add these functions, and then whatever of the learner's they use."""
    used: dict[str, Any] = {}
    for function in functions:
        if not isinstance(function, FunctionType) or not function.__name__.isidentifier():
            raise UnsafeError
        lines, first = inspect.getsourcelines(function.__code__)
        text = textwrap.dedent("".join(lines)).rstrip() + "\n"
        places = [Place(first + n, line.strip(), function.__name__) for n, line in enumerate(lines)]
        source = replace(source, text=source.text + textwrap.indent(text, indent))
        source = replace(source, places=(*source.places, *places[: text.count("\n")]))
        used |= _used_by(function, ast.parse(text))
    for name, value in used.items():
        if (
            name == source.name
            or name in source.variables
            or any(p.function == name for p in source.places)
        ):
            continue
        if _is_library(value) or _is_data(value):
            source.variables[name] = value
        elif getattr(value, "__name__", "") == name:
            source = _with(source, [value])
        else:
            raise UnsafeError
    return source


def _used_by(function: FunctionType, tree: ast.AST) -> dict[str, Any]:
    """What its names mean outside it."""
    code, outside = function.__code__, function.__globals__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    outside = outside | {name: cell.cell_contents for name, cell in cells}
    own, used = {*code.co_varnames, *code.co_cellvars}, {}
    for node in ast.walk(tree):
        match node:
            case ast.Try() | ast.Nonlocal():  # `except` could swallow the EndlessError
                raise UnsafeError
            case ast.Name(name) if name in own:
                pass
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) if (
                REACH_OUTSIDE.fullmatch(name)
            ):
                raise UnsafeError
            case ast.Attribute(owner, ctx=ast.Store() | ast.Del()):
                if ast.unparse(owner).partition(".")[0] != "self":
                    raise UnsafeError
            case ast.Import([*names]) if any(each.name not in LIBRARIES for each in names):
                raise UnsafeError
            case ast.ImportFrom(module) if module not in LIBRARIES:
                raise UnsafeError
            case ast.Name(name) if name in outside:
                used[name] = outside[name]
    return used


def _is_library(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in LIBRARIES or value is nn
    is_ours = callable(value) and getattr(value, "__module__", "") in {*LIBRARIES, "bnlab.nn.base"}
    return isinstance(value, np.ufunc) or (is_ours and not REACH_OUTSIDE.fullmatch(value.__name__))


def _is_data(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        return all(map(_is_data, value.values() if isinstance(value, dict) else value))
    is_array = type(value) is np.ndarray and value.dtype != object and value.size <= 10**6
    return is_array or isinstance(value, Number | str | None)


def frames_of_twin(error: BaseException) -> list[tuple[FrameType, tuple[Any, ...]]]:
    """Those that the error passed through, each with the position at which it stood."""
    summaries = traceback.extract_tb(error.__traceback__)
    pairs = zip(traceback.walk_tb(error.__traceback__), summaries, strict=True)
    return [
        (f, (s.lineno, s.colno, s.end_lineno, s.end_colno))
        for (f, _), s in pairs
        if s.filename == FILE
    ]


def _size(value: Any, depth: int = 0) -> float:
    """Roughly how many numbers it holds. A list may have come to hold itself."""
    if type(value) is list and value:
        return len(value) * _size(value[-1], depth + 1) if depth < 6 else math.inf
    return (
        value.size if type(value) is np.ndarray else value.bit_length() if type(value) is int else 1
    )


class Trace:
    """Inside this block, a twin may run `most` lines. It notes which ran, and the local values."""

    def __init__(self, most: int, largest: float = MOST_NUMBERS) -> None:
        self.most, self.largest, self.count, self.lines = most, largest, 0, set[int]()
        self.values: dict[str, Any] = {}

    def __enter__(self) -> None:
        self._before = sys.gettrace()
        sys.settrace(lambda frame, *_: self._note if frame.f_code.co_filename == FILE else None)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._before)

    def _note(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            self.count += 1
            if self.count > self.most:
                raise EndlessError
            # An edit in a loop can square an array's size in every turn.
            again = frame.f_locals.values() if frame.f_lineno in self.lines else ()
            if max(map(_size, again), default=0) > self.largest:
                raise EndlessError
            self.lines.add(frame.f_lineno)
        elif event == "return":
            self.values |= frame.f_locals
            for name, value in getattr(frame.f_locals.get("self"), "__dict__", {}).items():
                self.values[f"self.{name}"] = value
        return self._note
