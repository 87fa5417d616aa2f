"""Check the arguments of a norm against each other, so that `norms/` can keep to the math."""

from typing import Any

import numpy as np

from bnlab.inputs import Array, Axes, Shape
from bnlab.inputs.arrays import as_floats, as_numbers, as_upstream, require_finite
from bnlab.inputs.tables import is_table, labels_of, require_same_labels
from bnlab.words import say


class Batch:
    """The `x` of a norm. Results come back in `dtype`, and are worked out in `working_dtype`."""

    def __init__(self, x: Any, norm: str, needs: str, least_axes: int) -> None:
        self.values, self.labels = as_numbers(x, "x"), labels_of(x)
        self.shape, self.ndim = self.values.shape, self.values.ndim
        if self.ndim < least_axes:
            raise ValueError(
                say(
                    "{norm} needs x of shape {needs}, but x has shape {shape}.",
                    norm=norm,
                    needs=needs,
                    shape=self.shape,
                )
            )
        if self.values.size == 0:
            raise ValueError(say("x is empty: its shape is {shape}.", shape=self.shape))
        require_finite(self.values, "x")
        self.dtype = np.dtype(np.float64) if self.values.dtype == object else self.values.dtype
        self.working_dtype = np.promote_types(self.dtype, np.float32)
        if self.dtype == np.float16:  # in which even 300 squared is too large
            self.values = self.values.astype(self.working_dtype)

    def parameter(self, given: Any, name: str, shape: Shape, axes: Axes, default: int) -> Array:
        """Return a copy of gamma or beta: one number, or one per feature along `axes`."""
        if given is None:
            return np.full(shape, default, self.working_dtype)
        if is_table(given):
            features = [labels for axis, labels in enumerate(self.labels) if axis in axes]
            require_same_labels(labels_of(given), features, name, "x")
            given = given.to_numpy()
        values = as_floats(given, name)
        if values.shape not in (shape, ()):
            raise ValueError(
                say(
                    "{name} has shape {shape}, but it must be a single number or have shape "
                    "{wanted}: one value per feature.",
                    name=name,
                    shape=values.shape,
                    wanted=shape,
                )
            )
        require_finite(values, name)
        return values.astype(self.working_dtype)

    def upstream(self, dy: Any) -> Array:
        """Return dE/dy, which must match x in shape and in labels."""
        values = as_upstream(dy, self.shape)
        if is_table(dy):
            require_same_labels(labels_of(dy), self.labels, "dy", "x")
        require_finite(values, "dy")
        return values.astype(self.working_dtype, copy=False)

    def narrow(self, values: Array) -> Array:
        """Return a copy of `values` in x's dtype, unless they are too large to fit in it."""
        fits = values.dtype == self.dtype or np.abs(values).max() <= np.finfo(self.dtype).max
        return np.array(values, self.dtype if fits else values.dtype)
