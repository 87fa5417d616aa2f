"""The norms as layers: they own gamma and beta, and batch norm keeps running statistics."""

import numpy as np

from bnlab.inputs import Array, NotFiniteError
from bnlab.inputs.arrays import as_upstream, require_finite
from bnlab.inputs.settings import require_count, require_groups, require_mode, require_number
from bnlab.nn.base import Layer, Parameter
from bnlab.nn.columns import as_input
from bnlab.norms.core import Normalized
from bnlab.norms.family import batch_norm, group_norm, layer_norm, rms_norm


class NormLayer(Layer):
    """What the norm layers share: gamma starts at 1 and beta at 0, one pair per feature."""

    def __init__(self, num_features: int, eps: float = 1e-5) -> None:
        require_count(num_features, "num_features")
        require_number(eps, "eps")
        self.num_features, self.eps = num_features, eps
        self.gamma = Parameter(np.ones(num_features))
        self.beta = Parameter(np.zeros(num_features))

    def backward(self, dy: Array) -> Array:
        dx, self.gamma.grad, self.beta.grad = self.saved.backward(dy)
        return dx

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.num_features})"


class LayerNorm(NormLayer):
    """Layer norm over the last axis. It does the same in training and in evaluation."""

    def forward(self, x: Array, training: bool) -> Array:
        self.saved = layer_norm(x, self.gamma.value, self.beta.value, eps=self.eps)
        return self.saved.y


class GroupNorm(NormLayer):
    """Group norm on (N, C, ...) input. It does the same in training and in evaluation."""

    def __init__(self, groups: int, num_features: int, eps: float = 1e-5) -> None:
        super().__init__(num_features, eps)
        require_groups(groups, num_features)
        self.groups = groups

    def forward(self, x: Array, training: bool) -> Array:
        self.saved = group_norm(x, self.groups, self.gamma.value, self.beta.value, eps=self.eps)
        return self.saved.y

    def __repr__(self) -> str:
        return f"GroupNorm({self.groups}, {self.num_features})"


class RMSNorm(Layer):
    """RMS norm over the last axis. It has a gamma and no beta."""

    def __init__(self, num_features: int, eps: float = 1e-5) -> None:
        require_count(num_features, "num_features")
        require_number(eps, "eps")
        self.num_features, self.eps = num_features, eps
        self.gamma = Parameter(np.ones(num_features))

    def forward(self, x: Array, training: bool) -> Array:
        self.saved = rms_norm(x, self.gamma.value, eps=self.eps)
        return self.saved.y

    def backward(self, dy: Array) -> Array:
        dx, self.gamma.grad, _ = self.saved.backward(dy)
        return dx

    def __repr__(self) -> str:
        return f"RMSNorm({self.num_features})"


class BatchNorm(NormLayer):
    """Batch norm on (N, C, ...) input, as in lesson 05.

    Training uses the batch's statistics and updates `running_mean` and `running_var`.
    Evaluation uses those two and changes nothing. `momentum` weights the new value.
    """

    def __init__(self, num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__(num_features, eps)
        if momentum is None:
            raise ValueError(
                "momentum must be a number. For exact statistics, which PyTorch's momentum=None "
                "aims at, call nn.recompute_statistics(net, x) after training."
            )
        require_number(momentum, "momentum", high=1)
        self.momentum = momentum
        self.running_mean: Array = np.zeros(num_features)
        self.running_var: Array = np.ones(num_features)
        self.measuring = False  # set by `recompute_statistics` for one pass

    def forward(self, x: Array, training: bool) -> Array:
        x = as_input(self, x, training)
        require_mode(training)
        channels = x.shape[1] if x.ndim > 1 else 1
        if x.ndim == 0 or channels != self.num_features:
            raise ValueError(
                f"{self} needs x of shape (m, {self.num_features}, ...), not {x.shape}."
            )
        if x.size == 0:
            raise ValueError(f"x is empty: its shape is {x.shape}.")
        if self.measuring:
            self.running_mean, self.running_var = self._measure(x)
        return self._train(x) if training else self._evaluate(x)

    def backward(self, dy: Array) -> Array:
        if isinstance(self.saved, Normalized):
            return super().backward(dy)
        # In evaluation mode the statistics are constants, so only the direct path is left.
        x = self.saved
        dy = as_upstream(dy, x.shape)
        require_finite(dy, "dy")
        std = self.running_std()
        x_hat = (x - _per_channel(self.running_mean, x)) / _per_channel(std, x)
        axes, dtype = (0, *range(2, x.ndim)), self.gamma.value.dtype
        self.gamma.grad = np.atleast_1d((dy * x_hat).sum(axes)).astype(dtype)
        self.beta.grad = np.atleast_1d(dy.sum(axes, dtype=np.float64)).astype(dtype)
        return (dy * _per_channel(self.gamma.value / std, x)).astype(x.dtype)

    def running_std(self) -> Array:
        """What evaluation mode divides by: sqrt(running_var + eps)."""
        std = np.sqrt(self.running_var + self.eps)
        if not std.all():
            raise ValueError(
                f"Channel {std.argmin()} was constant: its running variance is 0. With eps = 0 "
                "that means dividing by zero. Use a positive eps, such as 1e-5."
            )
        return std

    def _train(self, x: Array) -> Array:
        mean, unbiased_var = self._measure(x)
        new, old = self.momentum, 1 - self.momentum
        self.running_mean = old * self.running_mean + new * mean  # equation (5.2)
        self.running_var = old * self.running_var + new * unbiased_var  # equation (5.3)
        return self.saved.y

    def _measure(self, x: Array) -> tuple[Array, Array]:
        """Normalize the batch with its own statistics. Return its mean and unbiased variance."""
        m = x.size // self.num_features
        if m == 1:
            raise ValueError(
                "BatchNorm cannot train on one value per channel: that value is its own mean, so "
                "the output would be beta whatever the input. Use a batch of 2 or more, or pass "
                "training=False to predict."
            )
        self.saved = batch_norm(x, self.gamma.value, self.beta.value, eps=self.eps)
        mean, var = self.saved.precise_statistics()
        unbiased_var = var.astype(np.float64) * (m / (m - 1))
        if not np.isfinite(unbiased_var).all():
            raise NotFiniteError("The batch's variance is too large to store, even in float64.")
        return mean.astype(np.float64), unbiased_var

    def _evaluate(self, x: Array) -> Array:
        """Equation (5.4), as a * (x - centre) + b.

        `centre` is the running mean, rounded to x's dtype. What the rounding lost goes into b.
        """
        require_finite(x, "x")
        self.saved = x
        dtype = np.promote_types(x.dtype, np.float32)
        centre = np.asarray(self.running_mean, dtype)
        a = self.gamma.value / self.running_std()
        b = self.beta.value + a * (centre - self.running_mean)
        y = x - _per_channel(centre, x)
        y *= _per_channel(a.astype(dtype), x)
        y += _per_channel(b.astype(dtype), x)
        return y.astype(x.dtype, copy=False)


def _per_channel(values: Array, x: Array) -> Array:
    """Reshape one value per channel so that it lines up with axis 1 of x."""
    return np.reshape(values, (-1, *[1] * (x.ndim - 2)))
