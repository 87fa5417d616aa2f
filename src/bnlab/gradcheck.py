"""Check a gradient by finite differences: nudge each input and watch the output move."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats, require_finite
from bnlab.words import say


def numerical_gradient(f: Callable[[Array], Any], x: ArrayLike, step: float = 1e-5) -> Array:
    """Estimate the gradient of `f`, which returns one number, at `x`.

    Each entry is (f(x + step) - f(x - step)) / (2 step) with only that entry moved. `f` is
    given a float64 copy of `x`: in float32 such a small nudge would drown in rounding.

    >>> from bnlab.gradcheck import numerical_gradient
    >>> numerical_gradient(lambda x: (x**2).sum(), [1, 3]).round(4)
    array([2., 6.])
    """
    point = as_floats(x, "x").astype(np.float64)
    require_finite(point, "x")
    gradient = np.zeros_like(point)
    for index in np.ndindex(point.shape):
        above, below = point.copy(), point.copy()
        above[index] += step
        below[index] -= step
        distance = above[index] - below[index]
        if distance == 0:
            raise ValueError(
                say(
                    "A step of {step} is too small to change the value {point}.",
                    step=step,
                    point=point[index],
                )
            )
        rise = np.asarray(f(above) - f(below))
        if rise.size != 1:
            raise ValueError(
                say("f must return one number, not an array of shape {shape}.", shape=rise.shape)
            )
        gradient[index] = rise.item() / distance
    return gradient


def check_gradient(
    f: Callable[[Array], Any], x: ArrayLike, gradient: ArrayLike, tolerance: float = 1e-6
) -> None:
    """Raise an AssertionError unless `gradient` is the gradient of `f` at `x`.

    An entry may be off by `tolerance` times the largest numerical entry. If that is below 0.01,
    0.01 is used, so that rounding noise does not fail a gradient that is truly zero.

    >>> from bnlab.gradcheck import check_gradient
    >>> check_gradient(lambda x: (x**2).sum(), [1, 3], gradient=[2, 5])
    Traceback (most recent call last):
    AssertionError: At index [1] the formula gives 5, but finite differences give 6.
    """
    claimed, measured = as_floats(gradient, "gradient"), numerical_gradient(f, x)
    if claimed.shape != measured.shape:
        raise AssertionError(
            say(
                "The gradient has shape {shape}, not {measured_shape}.",
                shape=claimed.shape,
                measured_shape=measured.shape,
            )
        )
    gap = np.abs(claimed - measured)
    if not gap.max() <= tolerance * max(np.abs(measured).max(), 0.01):
        worst = np.unravel_index(gap.argmax(), gap.shape)
        raise AssertionError(
            say(
                "At index {place} the formula gives {claimed:.7g}, but finite differences give "
                "{measured:.7g}.",
                place=[int(i) for i in worst],
                claimed=claimed[worst],
                measured=measured[worst],
            )
        )
