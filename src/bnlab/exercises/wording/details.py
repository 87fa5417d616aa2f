"""The part of a verdict that is in a fixed-width font: an error, numbers, and printed lines."""

from itertools import zip_longest
from traceback import format_exception_only

import numpy as np

from bnlab.exercises.records import Crash, Example, Finding
from bnlab.inputs import Array
from bnlab.words import Phrases, columns, say

LARGEST_SHOWN = 36  # arrays with more entries than this are not printed
MOST_PRINTED, LONGEST_LINE = 12, 120

HEADINGS: Phrases = {
    "printed by the function": "On the first input, your function printed:",
    "printed by the cell": "Your code printed:",
}


def of(found: Finding) -> str:
    parts = [_crash(found.crash)] if found.crash else []
    parts += [_example(found.example)] if found.example else []
    for kind, text in found.printed.items():
        if lines := text.splitlines():
            shown = [line[:LONGEST_LINE] for line in lines[:MOST_PRINTED]]
            parts.append(
                "\n".join([say(HEADINGS[kind]), *shown, *["..."] * (len(lines) > len(shown))])
            )
    return "\n\n".join(parts).strip("\n")


def _crash(crash: Crash) -> str:
    error = f"{type(crash.error).__name__}: {crash.error}"
    if isinstance(crash.error, SyntaxError) and crash.error.lineno:  # it points at its own place
        error = "".join(format_exception_only(crash.error)[1:]).rstrip()
    if not crash.place:
        return error
    number, line, function = crash.place
    where = say("line {number}:", number=number)
    if function:
        where = say("line {number}, in {function}:", number=number, function=function)
    return f"{where}\n    {line}\n{error}"


def _example(example: Example) -> str:
    """The inputs, then the learner's result beside the right one."""
    given, name, yours, right = example
    inputs = []
    for argument, value in given.items():
        shown = say("an array of shape {shape}", shape=np.shape(value))
        shown = _text(np.asarray(value)) if np.size(value) <= LARGEST_SHOWN else shown
        inputs.append(f"{argument} = " + shown.replace("\n", "\n" + " " * (len(argument) + 3)))
    if yours.shape != right.shape:
        return "\n".join(inputs)
    if right.size > LARGEST_SHOWN:
        worst = np.unravel_index(np.abs(yours - right).argmax(), right.shape)
        name, yours, right = f"{name}{[int(i) for i in worst]}", yours[worst], right[worst]
    digits = 4 if _text(yours) != _text(right) else 9
    left = [say("your {output}", output=name), *_text(yours, digits).splitlines()]
    beside = [say("right {output}", output=name), *_text(right, digits).splitlines()]
    width = max(map(columns, left)) + 4
    rows = [a + " " * (width - columns(a)) + b for a, b in zip_longest(left, beside, fillvalue="")]
    return "\n".join([*inputs, "", *rows])


def _text(values: Array, digits: int = 4) -> str:
    if values.ndim == 0:
        return f"{values.item():.{digits + 2}g}"
    return np.array2string(values, precision=digits, suppress_small=True)
