"""The forward and backward pass that all five norms share.

A *group* is a set of numbers with one mean and one variance: a column in batch norm, a row in
layer norm. The equation numbers are those of the lessons. The math is in `standardize`,
`standardize_backward` and the numbered lines; the rest keeps shapes and dtypes in order.
"""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bnlab.inputs import Array, Axes, Shape
from bnlab.inputs.batch import Batch
from bnlab.inputs.settings import require_number
from bnlab.norms.extremes import Standardized, carefully, total

Parameter = ArrayLike | None


class Layout(NamedTuple):
    """What makes one norm differ from another."""

    shape: Shape  # x is viewed in this shape
    shared: Axes  # the numbers along these axes form a group
    features: Axes  # gamma and beta change along these axes
    gamma_shape: Shape  # the shape in which the user gives gamma and beta


def standardize(x: Array, axes: Axes, eps: float | Array, center: bool = True) -> Standardized:
    """Bring each group to mean 0 and variance 1. With `center=False` the mean is taken to be 0."""
    mu = mean(x, axes) if center else np.zeros_like(mean(x, axes))  # (1.1)
    deviation = x - mu
    var = mean(deviation**2, axes)  # (1.2)
    s = np.sqrt(var + eps)
    x_hat = deviation / s  # (1.3)
    return Standardized(x_hat, mu, var, s)


def standardize_backward(
    g: Array, x_hat: Array, s: Array, axes: Axes, center: bool = True
) -> Array:
    """Given g, which is dE/dx_hat, return dE/dx."""
    mean_g = mean(g, axes) if center else 0  # with no centring, there is no mean path
    return (g - mean_g - x_hat * mean(g * x_hat, axes)) / s  # (3.7)


def mean(values: Array, axes: Axes) -> Array:
    """The mean of each group, in a shape that lines up with `values`. Long sums use float64."""
    totals = total(values, axes)
    return (totals / (values.size // totals.size)).astype(values.dtype, copy=False)


class Normalized:
    """What a norm returns: `y`, `x_hat`, `mean`, `var`, and `backward` for the gradients.

    >>> import bnlab
    >>> dx, dgamma, dbeta = bnlab.batch_norm([1, 3, 3, 9]).backward([1, 0, 0, 0])
    >>> dx.round(2), dgamma.round(2), dbeta
    (array([ 0.17, -0.11, -0.11,  0.06]), array([-1.]), array([1.]))
    """

    def __init__(
        self,
        batch: Batch,
        layout: Layout,
        gamma: Parameter,
        beta: Parameter,
        eps: float,
        center: bool = True,
    ) -> None:
        require_number(eps, "eps")
        self._batch, self._layout, self._center = batch, layout, center
        per_feature = layout.gamma_shape, layout.features
        self._gamma = batch.parameter(gamma, "gamma", *per_feature, default=1)
        self._beta = batch.parameter(beta, "beta", *per_feature, default=0)

        x = batch.values.reshape(layout.shape)
        # `carefully` calls `standardize`, and steps in only if rounding has spoilt the result.
        self._forward = carefully(standardize, x, layout.shared, eps, center)
        y = self._lined_up(self._gamma) * self._forward.x_hat + self._lined_up(self._beta)  # (2.1)
        self.y = self._like_x(y)

    def backward(self, dy: ArrayLike) -> tuple[Array, Array, Array]:
        """Given dE/dy, return dE/dx, dE/dgamma and dE/dbeta."""
        x_hat, s = self._forward.x_hat, self._forward.s
        dy = self._batch.upstream(dy).reshape(x_hat.shape)

        dbeta = self._sum_for(self._beta, dy)  # (3.1)
        dgamma = self._sum_for(self._gamma, dy * x_hat)  # (3.2)
        g = dy * self._lined_up(self._gamma)  # (3.3)
        dx = standardize_backward(g, x_hat, s, self._layout.shared, self._center)
        return self._like_x(dx), dgamma, dbeta

    @property
    def x_hat(self) -> Array:
        """The standardized input, before gamma and beta."""
        return self._like_x(self._forward.x_hat.copy())

    @property
    def mean(self) -> Array:
        """One mean per group: the axes that were averaged over are gone."""
        return self._batch.narrow(self._forward.mu.squeeze(self._layout.shared))

    @property
    def var(self) -> Array:
        """One variance per group, dividing by the count m and not by m - 1."""
        return self._batch.narrow(self._forward.var.squeeze(self._layout.shared))

    def _lined_up(self, parameter: Array) -> Array:
        """Reshape gamma or beta so that each value meets its own feature."""
        shape, features = self._layout.shape, self._layout.features
        lengths = [length if axis in features else 1 for axis, length in enumerate(shape)]
        return parameter.reshape(lengths) if parameter.ndim else parameter

    def _sum_for(self, parameter: Array, terms: Array) -> Array:
        """Each value of gamma or beta collects a term from every place where it was used."""
        own_axes = self._layout.features if parameter.ndim else ()
        places = tuple(axis for axis in range(terms.ndim) if axis not in own_axes)
        return self._batch.narrow(total(terms, places).reshape(parameter.shape))

    def _like_x(self, values: Array) -> Array:
        return values.reshape(self._batch.shape).astype(self._batch.dtype, copy=False)

    def __repr__(self) -> str:
        return f"Normalized(y={self.y!r})"
