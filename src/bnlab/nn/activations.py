"""Layers that treat each number on its own."""

import math

import numpy as np

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats, as_upstream
from bnlab.inputs.settings import require_count, require_mode, require_number
from bnlab.nn.base import Layer, Parameter, Seed
from bnlab.words import say


class ReLU(Layer):
    """y = max(x, 0).

    >>> from bnlab import nn
    >>> nn.ReLU().forward([-1, 2], training=True)
    array([-0.,  2.])
    """

    def forward(self, x: Array, training: bool) -> Array:
        x = as_floats(x, "x")
        active = self.saved = x > 0
        return x * active

    def backward(self, dy: Array) -> Array:
        active = self.saved
        return as_upstream(dy, active.shape) * active


class LeakyReLU(Layer):
    """y = x where x is positive, and negative_slope * x elsewhere.

    >>> from bnlab import nn
    >>> nn.LeakyReLU(0.1).forward([-1, 2], training=True)
    array([-0.1,  2. ])
    """

    def __init__(self, negative_slope: float = 0.01) -> None:
        require_number(negative_slope, "negative_slope", low=-math.inf)
        self.negative_slope = float(negative_slope)

    def forward(self, x: Array, training: bool) -> Array:
        x = as_floats(x, "x")
        active = (x > 0).astype(x.dtype)
        slope = self.saved = active + self.negative_slope * (1 - active)
        return x * slope

    def backward(self, dy: Array) -> Array:
        slope = self.saved
        return as_upstream(dy, slope.shape) * slope


class Sigmoid(Layer):
    """y = 1 / (1 + exp(-x)).

    >>> from bnlab import nn
    >>> nn.Sigmoid().forward([-3, 0, 3], training=True).round(2)
    array([0.05, 0.5 , 0.95])
    """

    def forward(self, x: Array, training: bool) -> Array:
        x = as_floats(x, "x")
        y = self.saved = 0.5 + 0.5 * np.tanh(0.5 * x)  # the same function, with no exp to overflow
        return y

    def backward(self, dy: Array) -> Array:
        y = self.saved
        return as_upstream(dy, y.shape) * y * (1 - y)


class DynamicTanh(Layer):
    """y = gamma * tanh(a * x) + beta, equation (10.4): a stand-in for a norm, with no statistics.

    `a` is one learned number. Gamma and beta run along the last axis.

    >>> from bnlab import nn
    >>> nn.DynamicTanh(2).forward([1, 100], training=True).round(2)
    array([0.46, 1.  ])
    """

    def __init__(self, num_features: int, a: float = 0.5) -> None:
        require_count(num_features, "num_features")
        require_number(a, "a", low=-math.inf)
        self.a = Parameter(a)
        self.gamma = Parameter(np.ones(num_features))
        self.beta = Parameter(np.zeros(num_features))

    def forward(self, x: Array, training: bool) -> Array:
        x = as_floats(x, "x")
        if x.shape[-1:] != self.gamma.value.shape:
            raise ValueError(
                say(
                    "x has shape {shape}, but its last axis must fit {layer}.",
                    shape=x.shape,
                    layer=self,
                )
            )
        squashed = np.tanh(self.a.value * x)
        self.saved = x, squashed
        return self.gamma.value * squashed + self.beta.value

    def backward(self, dy: Array) -> Array:
        x, squashed = self.saved
        dy = as_upstream(dy, x.shape)
        samples = tuple(range(dy.ndim - 1))
        self.beta.grad = dy.sum(samples)
        self.gamma.grad = (dy * squashed).sum(samples)
        dinside = dy * self.gamma.value * (1 - squashed**2)  # the slope of tanh is 1 - tanh²
        self.a.grad = np.asarray((dinside * x).sum())
        return dinside * self.a.value

    def __repr__(self) -> str:
        return f"DynamicTanh({len(self.gamma.value)})"


class Dropout(Layer):
    """In training, zero a random share `rate` of the values and scale the rest up to match.

    >>> import numpy as np; from bnlab import nn
    >>> nn.Dropout(0.5, seed=0).forward(np.ones(6), training=True)
    array([2., 2., 2., 0., 0., 0.])
    """

    def __init__(self, rate: float, *, seed: Seed) -> None:
        require_number(rate, say("The dropout rate"), high=1)
        if rate == 1:
            raise ValueError(say("The dropout rate must be below 1, or nothing would be left."))
        self.rate = rate
        self._rng = np.random.default_rng(seed)

    def forward(self, x: Array, training: bool) -> Array:
        x = as_floats(x, "x")
        require_mode(training)
        if training:
            kept = self._rng.random(x.shape, dtype=np.float32) >= self.rate
            factor = self.saved = kept.astype(x.dtype) / (1 - float(self.rate))
        else:
            factor = self.saved = np.ones_like(x)
        return x * factor

    def backward(self, dy: Array) -> Array:
        factor = self.saved
        return as_upstream(dy, factor.shape) * factor

    def __repr__(self) -> str:
        return f"Dropout({self.rate})"
