"""Checks on single numbers, such as a size or a learning rate."""

import math
from numbers import Integral, Real

from bnlab.words import Phrases, say

NO_NUMBER: Phrases = {
    "any": "{name} must be a finite number, not {value!r}.",
    "from": "{name} must be a finite number, {low} or more, not {value!r}.",
    "between": "{name} must be a finite number between {low} and {high}, not {value!r}.",
}


def require_count(value: object, name: str, least: int = 1) -> None:
    """Raise an error unless `value` is a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            say(
                "{name} must be a whole number, {least} or more, not {value!r}.",
                name=name,
                least=least,
                value=value,
            )
        )


def require_number(value: object, name: str, low: float = 0, high: float = math.inf) -> None:
    """Raise an error unless `value` is a finite number from `low` to `high`."""
    if not (
        isinstance(value, float | Real) and low <= float(value) <= high and math.isfinite(value)
    ):
        kind = "any" if low == -math.inf else "from" if high == math.inf else "between"
        raise ValueError(say(NO_NUMBER[kind], name=name, low=low, high=high, value=value))


def require_groups(groups: int, channels: int) -> None:
    """Raise an error unless the channels can be split into that many equal groups."""
    require_count(groups, "groups")
    if channels % groups:
        raise ValueError(
            say(
                "groups must divide the {channels} channels evenly; {groups} does not.",
                channels=channels,
                groups=groups,
            )
        )


def require_momentum(momentum: float) -> float:
    """Return `momentum` if it is from 0 to 1."""
    if momentum is None:
        raise ValueError(
            say(
                "momentum must be a number. For exact statistics, which PyTorch's momentum=None "
                "aims at, call nn.recompute_statistics(net, x) after training."
            )
        )
    require_number(momentum, "momentum", high=1)
    return momentum


def require_mode(training: object) -> None:
    """Raise an error unless `training` is true or false. Any word would count as true."""
    if training not in (True, False):
        raise ValueError(
            say("training must be True or False, not {training!r}.", training=training)
        )
