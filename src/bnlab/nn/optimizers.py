"""Rules that turn gradients into changes of the parameters."""

from abc import ABC, abstractmethod

import numpy as np

from bnlab.inputs import Array
from bnlab.inputs.settings import require_number
from bnlab.nn.base import Parameter
from bnlab.words import say


class Optimizer(ABC):
    """`lr` is the learning rate. You may change it between steps."""

    def __init__(self, lr: float) -> None:
        require_number(lr, say("The learning rate"))
        self.lr = float(lr)

    def step(self, parameters: list[Parameter]) -> None:
        """Move each parameter that is not frozen, using its current `grad`."""
        require_number(self.lr, say("The learning rate"))
        for parameter in parameters:
            if not parameter.frozen:
                parameter.value -= self._change(parameter)

    @abstractmethod
    def _change(self, parameter: Parameter) -> Array:
        """Return what to subtract from the parameter's value."""


class SGD(Optimizer):
    """Stochastic gradient descent: value -= lr * grad.

    >>> from bnlab import nn
    >>> w = nn.Parameter([1, 1])
    >>> w.grad[:] = 2, -40
    >>> nn.SGD(0.1).step([w])
    >>> w.value
    array([0.8, 5. ], dtype=float32)
    """

    def _change(self, parameter: Parameter) -> Array:
        return self.lr * parameter.grad


class Adam(Optimizer):
    """value -= lr * (average gradient) / (sqrt(average squared gradient) + eps).

    Both averages fade: each step, older terms are multiplied by `betas`. The letters m, v, beta
    and eps are those of Adam's paper, and have nothing to do with a norm's.

    >>> from bnlab import nn
    >>> w = nn.Parameter([1, 1])
    >>> w.grad[:] = 2, -40
    >>> nn.Adam(0.1).step([w])
    >>> w.value.round(3)  # the first step is lr, whatever the gradient's size
    array([0.9, 1.1], dtype=float32)
    """

    def __init__(
        self, lr: float = 1e-3, betas: tuple[float, float] = (0.9, 0.999), eps: float = 1e-8
    ) -> None:
        super().__init__(lr)
        require_number(eps, "eps")
        if np.shape(betas) != (2,) or not all(0 <= beta < 1 for beta in betas) or eps == 0:
            raise ValueError(
                say(
                    "Adam needs two betas in [0, 1) and eps above 0, not {betas}, {eps}.",
                    betas=betas,
                    eps=eps,
                )
            )
        self.betas, self.eps = betas, eps
        self._memory: dict[Parameter, tuple[Array, Array, int]] = {}

    def _change(self, parameter: Parameter) -> Array:
        g, (beta1, beta2) = parameter.grad, self.betas
        if parameter not in self._memory:
            zeros = np.zeros_like(parameter.value)
            self._memory[parameter] = zeros, zeros.copy(), 0
        m, v, t = self._memory[parameter]

        t += 1
        m *= beta1  # m = beta1 * m + (1 - beta1) * g, without making a new array
        m += (1 - beta1) * g
        v *= beta2  # v = beta2 * v + (1 - beta2) * g²
        v += (1 - beta2) * g**2
        self._memory[parameter] = m, v, t

        # m and v began at 0, so at first they are too small. Adam mends that with
        #     m_hat = m / c1,   v_hat = v / c2,   change = lr * m_hat / (sqrt(v_hat) + eps).
        # Multiplying top and bottom by sqrt(c2) gives the same change with two arrays fewer.
        c1, c2 = 1 - beta1**t, 1 - beta2**t
        return self.lr * c2**0.5 / c1 * (m / (np.sqrt(v) + self.eps * c2**0.5))
