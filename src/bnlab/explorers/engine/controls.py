"""The kinds of control, as plain data. `view.py` makes widgets of them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from bnlab.words import say


@dataclass(frozen=True)
class Control:
    """A control stands at one of its `values`, and shows that value's entry in `names`."""

    kind: Literal["slider", "stepper", "menu", "switch"]
    label: str
    values: tuple[Any, ...]
    names: tuple[str, ...]
    start: Any

    def __post_init__(self) -> None:
        if self.start not in self.values:
            facts = {"label": self.label, "start": self.start}
            raise ValueError(say("{label!r} has no stop at its start, {start!r}.", **facts))


def slider(label: str, low: float, high: float, step: float, start: float) -> Control:
    """A slider with even steps. It gives integers if `low` and `step` are."""
    if not (step > 0 and low <= start <= high):
        raise ValueError(f"{label!r} needs a step above 0, and a start from {low} to {high}.")
    count = math.floor((high - low) / step + 1e-9)
    digits = 9 - math.floor(math.log10(step))  # so that 0.1 + 0.2 is 0.3
    values = {round(low + i * step, digits) + 0 for i in range(count + 1)}
    return steps(label, sorted(values | {start}), start)


def steps(label: str, values: Iterable[Any], start: Any) -> Control:
    """A slider that stops only at the given values."""
    values = tuple(values)
    names = tuple(f"{value:z.10g}".replace("-", "−") for value in values)
    return Control("slider", label, values, names, start)


def stepper(label: str, count: int) -> Control:
    """A slider from 1 to `count`, with buttons for the step before and the next."""
    return replace(slider(label, 1, count, 1, 1), kind="stepper")


def choice(label: str, names: Iterable[str], start: int = 0) -> Control:
    """A menu. It gives the position of the chosen name, since two names can be the same."""
    names = tuple(names)
    return Control("menu", label, tuple(range(len(names))), names, start)


def switch(label: str, start: bool = True) -> Control:
    """A tick box."""
    return Control("switch", label, (False, True), (say("off"), say("on")), start)
