"""The checks, shapes and dtypes that `BatchNorm` needs. None of its math is here."""

from typing import Any

import numpy as np

from bnlab.inputs import Array, NotFiniteError
from bnlab.inputs.batch import Batch
from bnlab.inputs.settings import require_mode, require_number
from bnlab.nn.columns import as_input
from bnlab.norms.extremes import total
from bnlab.words import say


class Channels:
    """A batch as `x`, with its channels last. The other `axes` hold `per_channel` values."""

    def __init__(self, layer: Any, x: Array, training: bool) -> None:
        x, channels = as_input(layer, x, training), layer.num_features
        require_mode(training)
        require_number(layer.eps, "eps")
        if x.ndim == 0 or (x.shape[1] if x.ndim > 1 else 1) != channels:
            raise ValueError(
                say(
                    "{layer} needs x of shape (m, {channels}, ...), not {shape}.",
                    layer=layer,
                    channels=channels,
                    shape=x.shape,
                )
            )
        if training and x.size == channels:
            raise ValueError(
                say(
                    "BatchNorm cannot train on one value per channel: that value is its own mean, "
                    "so the output would be beta whatever the input. Use a batch of 2 or more, or "
                    "pass training=False to predict."
                )
            )
        self._given = Batch(x, "BatchNorm", needs="(N, C, ...)", least_axes=1)
        for name in ("gamma", "beta"):
            self._given.parameter(getattr(layer, name).value, name, (channels,), (1,), default=0)
        self.x = _channels_last(self._given.values)
        self.axes, self.per_channel = tuple(range(self.x.ndim - 1)), x.size // channels

    def checked(self, dy: Array) -> Array:
        """dE/dy, checked, and laid out as `x` is."""
        return _channels_last(self._given.upstream(dy))

    def like_x(self, values: Array) -> Array:
        """Back to the shape and the dtype in which x was given."""
        values = values.swapaxes(1, -1).reshape(self._given.shape)
        return values.astype(self._given.dtype, copy=False)

    def channel_sums(self, terms: Array) -> Array:
        """One total per channel."""
        return self._given.narrow(total(terms, self.axes).ravel())

    def x_minus(self, mean: Array) -> Array:
        """x - mean, in x's dtype. What is lost by rounding the mean to that is subtracted too."""
        rounded = np.asarray(mean, self.x.dtype)
        deviation = self.x - rounded
        deviation -= (mean - rounded).astype(self.x.dtype)
        return deviation

    def in_float64(self, statistic: Array) -> Array:
        """One float64 per channel, as the running statistics have."""
        if statistic.itemsize >= 8 and not np.abs(statistic).max() <= 8e307:
            raise NotFiniteError(
                say("The batch's statistics are too large to store, even in float64.")
            )
        return statistic.astype(np.float64).ravel()


def require_divisor(std: Array) -> Array:
    """Return the running standard deviations, unless one of them is 0."""
    if not std.all():
        raise ValueError(
            say(
                "Channel {number} was constant: its running variance is 0. With eps = 0 that "
                "means dividing by zero. Use a positive eps, such as 1e-5.",
                number=std.argmin(),
            )
        )
    return std


def _channels_last(values: Array) -> Array:
    return values.swapaxes(1, -1) if values.ndim > 1 else values[:, None]
