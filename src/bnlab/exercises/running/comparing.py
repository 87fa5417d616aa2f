"""Compare a learner's numbers with the right ones."""

from typing import Any

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.inputs import Array

# As a share of an output's largest entry. It leaves room for float32 and for finite differences.
TOLERANCE = 3e-6


@np.errstate(all="ignore")
def answer(exercise: Exercise, function: Function, values: dict[str, Any]) -> list[Array]:
    """The outputs of one of our own functions."""
    result = function(*(values[name] for name in exercise.arguments))
    return [np.asarray(value) for value in ([result] if len(exercise.outputs) == 1 else result)]


@np.errstate(all="ignore")
def agree(yours: Array, right: Array) -> bool:
    """Whether the two have one shape, and the same values but for rounding."""
    if yours.shape != right.shape:
        return False
    return bool((np.abs(yours - right) <= TOLERANCE * np.abs(right).max(initial=1)).all())


def all_agree(yours: list[Array], rights: list[Array]) -> bool:
    """The same for two lists of arrays."""
    return len(yours) == len(rights) and all(map(agree, yours, rights))
