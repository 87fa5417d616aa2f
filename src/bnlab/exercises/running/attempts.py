"""Run a learner's function on one input, watch what it does, and note whatever stops it."""

import dis
import inspect
import io
import linecache
import sys
import traceback
import warnings
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Number
from types import CodeType, FrameType
from typing import Any

import numpy as np

from bnlab.exercises.exercise import Function, Task
from bnlab.exercises.records import Cause, Crash, Place
from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats


@dataclass
class Attempt:
    """One call. It gave `outputs`, unless it is `untouched` or had a `problem` or a `crash`."""

    outputs: list[Array] = field(default_factory=list)
    problem: Cause | None = None
    crash: Crash | None = None
    untouched: str = ""  # the name of a function that still raises NotImplementedError
    changed: str = ""  # the name of an argument that was written into
    printed: str = ""


class Watcher:
    """Notes the learner's local values, the notebook variables read, and the calls to bnlab."""

    def __init__(self, function: Function) -> None:
        self.home = getattr(inspect.unwrap(function), "__globals__", {})
        self.locals: dict[str, Array] = {}
        self.calls: list[str] = []
        self._codes, self._ran = set[CodeType](), set[CodeType]()

    def __enter__(self) -> None:
        self._profiler = sys.getprofile()
        sys.setprofile(self._note)

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self._profiler if callable(self._profiler) else None)

    def _note(self, frame: FrameType, event: str, _: object) -> None:
        module = _module(frame)
        if event == "call" and module.startswith("bnlab."):
            caller = frame.f_back
            if _module(caller) == __name__ or self._is_the_learners(caller):
                self.calls.append(f"{module}.{frame.f_code.co_name}")
        if event == "call":
            self._ran.add(frame.f_code)
        elif event == "return" and self._is_the_learners(frame):
            self._codes.add(frame.f_code)
            for name, value in frame.f_locals.items():
                if isinstance(value, np.ndarray | np.floating) and value.dtype.kind == "f":
                    self.locals[name] = np.array(value)

    def _is_the_learners(self, frame: FrameType | None) -> bool:
        is_ours = _module(frame).startswith("bnlab.")
        return frame is not None and frame.f_globals is self.home and not is_ours

    def has_run(self, function: Function) -> bool:
        return getattr(function, "__code__", None) in self._ran

    def lines_reading(self, name: str) -> set[int]:
        """The numbers of the lines that take this name from the notebook."""
        steps = (step for step in self._from_outside() if step.argval == name)
        return {step.positions.lineno or 0 for step in steps if step.positions}

    def _from_outside(self) -> list[dis.Instruction]:
        steps = (step for code in self._codes for step in dis.get_instructions(code))
        return [step for step in steps if step.opname == "LOAD_GLOBAL"]

    def borrowed(self) -> dict[str, Any]:
        """The numbers and arrays from elsewhere in the notebook that the code which ran reads."""
        names = sorted({step.argval for step in self._from_outside()})
        values = {name: self.home.get(name) for name in names}
        return {
            n: v for n, v in values.items() if isinstance(v, Number | np.ndarray) or _is_data(v)
        }


def attempt(
    task: Task,
    function: Function,
    values: dict[str, Any],
    watcher: AbstractContextManager[None] | None = None,
) -> Attempt:
    """Call `function` on copies of its arguments. What it prints is kept, and not shown."""
    given = [deepcopy(values[name]) for name in task.arguments]
    printed = io.StringIO()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            redirect_stdout(printed),
            watcher or nullcontext(),
        ):
            result = function(*given)
    except NotImplementedError as error:
        return Attempt(untouched=traceback.extract_tb(error.__traceback__)[-1].name)
    except (Exception, SystemExit) as error:
        done = _crashed(task, function, error)
    else:
        done = _unpack(task, result, printed.getvalue())
    pairs = zip(task.arguments, given, strict=True)
    done.changed = next((n for n, after in pairs if not np.array_equal(after, values[n])), "")
    done.printed = printed.getvalue()
    return done


def _module(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _is_data(value: Any) -> bool:
    if isinstance(value, list):
        return any(isinstance(each, float | list) or _is_data(each) for each in value)
    return isinstance(getattr(value, "shape", None), tuple)  # such as a DataFrame or a tensor


def _unpack(task: Task, result: Any, printed: str) -> Attempt:
    names, wanted = task.outputs, ", ".join(task.outputs)
    if result is None:
        return Attempt(problem=Cause("print for return" if printed else "no return", wanted=wanted))
    if len(names) == 1:
        parts = result if isinstance(result, tuple) else ()
        if len({(type(part), getattr(part, "shape", 0)) for part in parts}) > 1:
            cause = Cause("wrong number of results: one", count=len(parts), wanted=wanted)
            return Attempt(problem=cause)
        result = [result]
    is_stack = isinstance(result, np.ndarray) and result.ndim == 2 and len(names) == 2
    count = len(result) if is_stack or isinstance(result, tuple | list) else 1
    if count != len(names):
        cause = Cause("wrong number of results", count=count, wanted=wanted, needed=len(names))
        return Attempt(problem=cause)
    outputs = []
    for name, value in zip(names, result, strict=True):
        try:
            value = value.detach().tolist() if hasattr(value, "detach") else value  # a tensor
            outputs.append(as_floats(value, name).astype(np.float64))
        except Exception as error:
            cause = Cause("not numbers: method" if callable(value) else "not numbers", output=name)
            return Attempt(problem=cause, crash=Crash(error))
    return Attempt(outputs)


def _crashed(task: Task, function: Function, error: BaseException) -> Attempt:
    frames = [
        pair for pair in traceback.walk_tb(error.__traceback__) if _module(pair[0]) != __name__
    ]
    if not frames:
        return Attempt([], Cause("wrong arguments", signature=task.signature), Crash(error))

    # The learner's code is whatever shares the function's globals: the notebook, helpers and all.
    home = getattr(inspect.unwrap(function), "__globals__", frames[0][0].f_globals)
    frame, number = ([pair for pair in frames if pair[0].f_globals is home] or frames)[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    return Attempt(crash=Crash(error, Place(number, line, frame.f_code.co_name)))


def in_our_order(task: Task, function: Function) -> Function | None:
    """If `function` has the right arguments in another order, a twin that takes them in ours."""
    try:
        theirs = list(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return None
    if theirs == task.arguments or sorted(theirs) != sorted(task.arguments):
        return None
    return reordered(function, [task.arguments.index(name) for name in theirs])


def reordered(function: Function, order: list[int]) -> Function:
    """A twin of `function` that hands it the arguments in that order."""

    def twin(*given: Any) -> Any:
        return function(*(given[place] for place in order))

    twin.__wrapped__ = function  # type: ignore[attr-defined]
    return twin
