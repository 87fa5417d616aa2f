"""Keep the plain formula accurate on extreme input. Skip this file on a first reading.

Floats fail in three ways. A long sum loses a little with every term. A mean far from 0 is rounded
too coarsely to subtract: near a million, float32 numbers are 0.06 apart. And the square of a very
large or very small number does not fit.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bnlab.inputs import Array, Axes
from bnlab.words import say

LONGEST_SUM = 256  # with more terms than this, a float32 total loses too much
SMALLEST_S, LARGEST_S = 1e-15, 1e15  # between these, the squares fit even in float32
FARTHEST_MEAN = 4  # in standard deviations


class Standardized(NamedTuple):
    """x-hat, and each group's mean, variance and s = sqrt(variance + eps)."""

    x_hat: Array
    mu: Array
    var: Array
    s: Array


Formula = Callable[[Array, Axes, float | Array, bool], Standardized]


def total(values: Array, axes: Axes) -> Array:
    """The sums along `axes`, in a shape that lines up with `values`."""
    terms = math.prod([values.shape[axis] for axis in axes])
    dtype = _wide(values.dtype) if terms > LONGEST_SUM else values.dtype
    return np.add.reduce(values, axes, dtype, keepdims=True)


@np.errstate(all="ignore")  # what overflows is noticed, and worked out again
def carefully(
    formula: Formula, x: Array, axes: Axes, eps: float, center: bool = True
) -> Standardized:
    """Apply `formula` to x. If the result is in doubt, apply it to tamer numbers instead."""
    eps = float(eps)
    if x.dtype == object:  # exact Fractions, which have more digits than a float
        return _on_tamer_numbers(formula, x, axes, eps, center, np.dtype(np.float64))
    result = formula(x, axes, eps, center)
    squares_fit = (result.s > SMALLEST_S) & (result.s < LARGEST_S)
    if (squares_fit & (result.mu**2 <= FARTHEST_MEAN**2 * result.var)).all():
        return result
    return _on_tamer_numbers(formula, x.astype(_wide(x.dtype)), axes, eps, center, x.dtype)


def _on_tamer_numbers(
    formula: Formula, x: Array, axes: Axes, eps: float, center: bool, dtype: np.dtype
) -> Standardized:
    """Shift each group to about 0 and scale it to about 1. Neither step changes x-hat."""
    wide = _wide(dtype)
    low, high = x.min(axes, keepdims=True), x.max(axes, keepdims=True)
    middle = low + (high / 2 - low / 2) if center else np.zeros_like(low)
    shifted = (x - middle).astype(wide)

    size = np.maximum(np.abs(shifted).max(axes, keepdims=True), math.sqrt(eps))
    if not size.all():
        raise ValueError(
            say(
                "The values of group {place} are constant: their variance is 0. With eps = 0 "
                "that means dividing by zero. Use a positive eps, such as 1e-5.",
                place=np.argwhere(size.squeeze(axes) == 0)[0].tolist(),
            )
        )
    scale = np.ldexp(wide.type(0.5), np.frexp(size)[1])  # a power of two, so it rounds nothing
    x_hat, mu, var, s = formula(shifted / scale, axes, eps / scale / scale, center)
    mu = middle.astype(wide) + mu * scale
    return Standardized(x_hat.astype(dtype), mu, var * scale * scale, (s * scale).astype(dtype))


def _wide(dtype: np.dtype) -> np.dtype:
    return np.promote_types(dtype, np.float64)
