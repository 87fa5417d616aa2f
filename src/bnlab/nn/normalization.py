"""The norms as layers: they own gamma and beta, and batch norm keeps running statistics."""

import numpy as np

from bnlab.inputs import Array
from bnlab.inputs.settings import require_count, require_groups, require_momentum, require_number
from bnlab.nn.base import Layer, Parameter
from bnlab.nn.channels import Channels, require_divisor
from bnlab.norms.core import standardize, standardize_backward
from bnlab.norms.extremes import carefully
from bnlab.norms.family import group_norm, layer_norm, rms_norm


class NormLayer(Layer):
    """What the norm layers share: a size, an eps, and a gamma that starts at 1."""

    def __init__(self, num_features: int, eps: float = 1e-5) -> None:
        require_count(num_features, "num_features")
        require_number(eps, "eps")
        self.num_features, self.eps = num_features, eps
        self.gamma = Parameter(np.ones(num_features))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.num_features})"


class BatchNorm(NormLayer):
    """Lesson 05's layer, for tables (m, D) and images. `momentum` weights the newest batch.

    >>> from bnlab import nn
    >>> nn.BatchNorm(1).forward([1, 3, 3, 9], training=True).round(2)
    array([-1.  , -0.33, -0.33,  1.67])
    """

    def __init__(self, num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__(num_features, eps)  # which makes gamma
        self.beta = Parameter(np.zeros(num_features))
        self.momentum = require_momentum(momentum)
        self.running_mean: Array = np.zeros(num_features)
        self.running_var: Array = np.ones(num_features)

    def forward(self, x: Array, training: bool) -> Array:
        batch = Channels(self, x, training)  # only checks x, and minds its shape and dtype
        if training:  # `standardize` is (1.1) to (1.3), and `carefully` guards it against rounding
            x_hat, mu, var, s = carefully(standardize, batch.x, batch.axes, self.eps)
            mu, var, m = batch.in_float64(mu), batch.in_float64(var), batch.per_channel
            new, old = self.momentum, 1 - self.momentum
            self.running_mean = old * self.running_mean + new * mu  # (5.2)
            self.running_var = old * self.running_var + new * (m / (m - 1) * var)  # (5.3)
        else:
            s = self.running_std().astype(batch.x.dtype)
            x_hat = batch.x_minus(self.running_mean) / s  # (5.4)
        self.saved = batch, x_hat, s, training
        return batch.like_x(self.gamma.value * x_hat + self.beta.value)  # (2.1)

    def backward(self, dy: Array) -> Array:
        batch, x_hat, s, training = self.saved
        dy = batch.checked(dy)
        self.beta.grad = batch.channel_sums(dy)  # (3.1)
        self.gamma.grad = batch.channel_sums(dy * x_hat)  # (3.2)
        g = dy * self.gamma.value  # (3.3)
        if training:
            return batch.like_x(standardize_backward(g, x_hat, s, batch.axes))  # (3.7)
        return batch.like_x(g / s)  # the statistics were constants: only the direct path is left

    def running_std(self) -> Array:
        """What evaluation mode divides by."""
        return require_divisor(np.sqrt(self.running_var + self.eps))


class LayerNorm(NormLayer):
    """Layer norm over the last axis. It does the same in training and in evaluation.

    >>> from bnlab import nn
    >>> nn.LayerNorm(2).forward([[1, 3], [50, 10]], training=False).round(2)
    array([[-1.,  1.], [ 1., -1.]])
    """

    def __init__(self, num_features: int, eps: float = 1e-5) -> None:
        super().__init__(num_features, eps)
        self.beta = Parameter(np.zeros(num_features))

    def forward(self, x: Array, training: bool) -> Array:
        self.saved = layer_norm(x, self.gamma.value, self.beta.value, eps=self.eps)
        return self.saved.y

    def backward(self, dy: Array) -> Array:
        dx, self.gamma.grad, self.beta.grad = self.saved.backward(dy)
        return dx


class GroupNorm(NormLayer):
    """Group norm on (N, C, ...) input. It does the same in training and in evaluation.

    >>> from bnlab import nn
    >>> nn.GroupNorm(2, 4).forward([[1, 3, 50, 10]], training=False).round(2)
    array([[-1.,  1.,  1., -1.]])
    """

    def __init__(self, groups: int, num_features: int, eps: float = 1e-5) -> None:
        super().__init__(num_features, eps)
        require_groups(groups, num_features)
        self.groups, self.beta = groups, Parameter(np.zeros(num_features))

    def forward(self, x: Array, training: bool) -> Array:
        self.saved = group_norm(x, self.groups, self.gamma.value, self.beta.value, eps=self.eps)
        return self.saved.y

    def backward(self, dy: Array) -> Array:
        dx, self.gamma.grad, self.beta.grad = self.saved.backward(dy)
        return dx

    def __repr__(self) -> str:
        return f"GroupNorm({self.groups}, {self.num_features})"


class RMSNorm(NormLayer):
    """RMS norm over the last axis. It has a gamma and no beta.

    >>> from bnlab import nn
    >>> nn.RMSNorm(2).forward([[1, 7]], training=False).round(2)
    array([[0.2, 1.4]])
    """

    def forward(self, x: Array, training: bool) -> Array:
        self.saved = rms_norm(x, self.gamma.value, eps=self.eps)
        return self.saved.y

    def backward(self, dy: Array) -> Array:
        dx, self.gamma.grad, _ = self.saved.backward(dy)
        return dx
