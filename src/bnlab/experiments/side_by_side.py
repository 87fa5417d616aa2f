"""Layers for several small networks that train as one, in the playground.

Every array has one more axis in front, with an entry per seed. On arrays this small the time goes
on calling NumPy and on checking the input, so three networks with no checks cost less than one.
"""

import numpy as np

from bnlab import nn
from bnlab.inputs import Array
from bnlab.norms.core import standardize, standardize_backward

BATCH, UNITS = 1, 2  # the axes of (seeds, m, D)
USUAL = nn.BatchNorm(1)  # for its eps and its momentum


class Block(nn.Layer):
    """Linear, and then perhaps a norm. With no norm, beta is the bias."""

    def __init__(self, weight: Array, norm: str | None) -> None:
        self.norm, self.axes = norm, (BATCH if norm == "batch" else UNITS,)
        ones = np.ones_like(weight[:, :1])
        self.weight, self.beta = nn.Parameter(weight), nn.Parameter(0 * ones)
        if norm:
            self.gamma, self.running = nn.Parameter(ones), np.array([0 * ones, ones])

    def forward(self, x: Array, training: bool) -> Array:
        z, x_hat, s = x @ self.weight.value, None, None
        if self.norm == "batch" and not training:
            mean, var = self.running
            z = self.gamma.value * (z - mean) / np.sqrt(var + USUAL.eps)  # (5.4)
        elif self.norm:
            x_hat, mu, var, s = standardize(z, self.axes, USUAL.eps)
            z, m = self.gamma.value * x_hat, x.shape[BATCH]
            if self.norm == "batch":  # (5.2) and (5.3)
                self.running += USUAL.momentum * ([mu, var * (m / (m - 1))] - self.running)
        self.saved = x, x_hat, s
        z += self.beta.value
        return z

    def backward(self, dy: Array) -> Array:
        return np.asarray(self.backward_parameters(dy) @ self.weight.value.mT)

    def backward_parameters(self, dy: Array) -> Array:
        x, x_hat, s = self.saved
        self.beta.grad = dy.sum(BATCH, keepdims=True)  # (3.1)
        if self.norm:
            self.gamma.grad = (dy * x_hat).sum(BATCH, keepdims=True)  # (3.2)
            dy = standardize_backward(dy * self.gamma.value, x_hat, s, self.axes)
        self.weight.grad = x.mT @ dy
        return dy
