"""The fully connected layer."""

import numpy as np

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_dtype, as_upstream
from bnlab.inputs.settings import require_count, require_number
from bnlab.nn.base import Layer, Parameter, Seed
from bnlab.nn.columns import as_input
from bnlab.words import say


class Linear(Layer):
    """y = x @ weight + bias. `weight` has shape (inputs, outputs): one column per unit.

    Weights start normal with standard deviation `std`. The default is He's, sqrt(2 / inputs).

    >>> import numpy as np; from bnlab import nn
    >>> nn.Linear(4, 3, seed=0).forward(np.ones((5, 4)), training=True).shape
    (5, 3)
    """

    def __init__(
        self, inputs: int, outputs: int, *, bias: bool = True, std: float | None = None, seed: Seed
    ) -> None:
        require_count(inputs, "inputs")
        require_count(outputs, "outputs")
        std = np.sqrt(2 / inputs) if std is None else std
        require_number(std, "std")
        self.weight = Parameter(np.random.default_rng(seed).normal(0, std, (inputs, outputs)))
        self.bias = Parameter(np.zeros(outputs)) if bias else None

    def forward(self, x: Array, training: bool) -> Array:
        x, weight = as_input(self, x, training), self.weight.value
        if x.ndim != 2 or x.shape[1] != len(weight):
            raise ValueError(
                say(
                    "{layer} needs x of shape (m, {count}), not {shape}.",
                    layer=self,
                    count=len(weight),
                    shape=x.shape,
                )
            )
        x = self.saved = as_dtype(x, weight.dtype)
        y = x @ weight
        if self.bias is not None:
            y += self.bias.value
        return y

    def backward(self, dy: Array) -> Array:
        self.backward_parameters(dy)
        return np.asarray(dy) @ self.weight.value.T

    def backward_parameters(self, dy: Array) -> None:
        x = self.saved
        dy = as_upstream(dy, (len(x), self.weight.value.shape[1]))
        self.weight.grad = x.T @ dy
        if self.bias is not None:
            self.bias.grad = dy.sum(axis=0)

    def __repr__(self) -> str:
        inputs, outputs = self.weight.value.shape
        return f"Linear({inputs}, {outputs}, bias={self.bias is not None})"
