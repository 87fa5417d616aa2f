"""Layers for images of shape (N, C, H, W)."""

from itertools import product

import numpy as np

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_dtype, as_floats, as_upstream
from bnlab.inputs.settings import require_count
from bnlab.nn.base import Layer, Parameter, Seed
from bnlab.words import say


class Conv2d(Layer):
    """Slide `outputs` filters of size × size over the image, one pixel at a time, with no padding.

    `weight` has shape (outputs, inputs, size, size), and starts with He's spread.

    >>> import numpy as np; from bnlab import nn
    >>> nn.Conv2d(1, 8, 3, seed=0).forward(np.ones((5, 1, 28, 28)), training=True).shape
    (5, 8, 26, 26)
    """

    def __init__(
        self, inputs: int, outputs: int, size: int, *, bias: bool = True, seed: Seed
    ) -> None:
        for name, count in {"inputs": inputs, "outputs": outputs, "size": size}.items():
            require_count(count, name)
        std, shape = np.sqrt(2 / (inputs * size**2)), (outputs, inputs, size, size)
        self.weight = Parameter(np.random.default_rng(seed).normal(0, std, shape))
        self.bias = Parameter(np.zeros(outputs)) if bias else None

    def forward(self, x: Array, training: bool) -> Array:
        x, weight = as_floats(x, "x"), self.weight.value
        outputs, inputs, size, _ = weight.shape
        if x.ndim != 4 or x.shape[1] != inputs or min(x.shape[2:]) < size:
            raise ValueError(
                say(
                    "{layer} needs x of shape (N, {inputs}, H, W), with H and W at least {size}, "
                    "not {shape}.",
                    layer=self,
                    inputs=inputs,
                    size=size,
                    shape=x.shape,
                )
            )
        # Lay every patch out as a column. The convolution is then one matrix product. Meanwhile
        # the samples are on the last axis: NumPy is slow along a short one, such as a patch's row.
        images = np.moveaxis(as_dtype(x, weight.dtype), 0, -1).copy()
        patches = np.lib.stride_tricks.sliding_window_view(images, (size, size), axis=(1, 2))
        _, height, width, samples = patches.shape[:4]
        columns = patches.transpose(0, 4, 5, 1, 2, 3).reshape(inputs * size * size, -1)
        self.saved = columns, (samples, outputs, height, width)
        y = weight.reshape(outputs, -1) @ columns
        if self.bias is not None:
            y += self.bias.value[:, None]
        return np.moveaxis(y.reshape(outputs, height, width, samples), -1, 0)

    def backward(self, dy: Array) -> Array:
        self.backward_parameters(dy)
        samples, outputs, height, width = np.shape(dy)
        _, inputs, size, _ = self.weight.value.shape
        dcolumns = self.weight.value.reshape(outputs, -1).T @ _row_per_filter(dy)
        dpatches = dcolumns.reshape(inputs, size, size, height, width, samples)
        dx = np.zeros((inputs, height + size - 1, width + size - 1, samples), dpatches.dtype)
        for down, right in product(range(size), repeat=2):  # a pixel is in many patches: add all
            dx[:, down : down + height, right : right + width] += dpatches[:, down, right]
        return np.moveaxis(dx, -1, 0)

    def backward_parameters(self, dy: Array) -> None:
        columns, y_shape = self.saved
        rows = _row_per_filter(as_upstream(dy, y_shape))
        self.weight.grad = (rows @ columns.T).reshape(self.weight.value.shape)
        if self.bias is not None:
            self.bias.grad = rows.sum(axis=1)

    def __repr__(self) -> str:
        outputs, inputs, size, _ = self.weight.value.shape
        return f"Conv2d({inputs}, {outputs}, {size}, bias={self.bias is not None})"


class MaxPool2d(Layer):
    """Halve the height and the width, keeping the largest value of each 2 × 2 square.

    >>> from bnlab import nn
    >>> nn.MaxPool2d().forward([[[[1, 3], [9, 3]]]], training=True)
    array([[[[9.]]]])
    """

    def forward(self, x: Array, training: bool) -> Array:
        x = as_floats(x, "x")
        if x.ndim != 4 or x.shape[2] % 2 or x.shape[3] % 2:
            raise ValueError(
                say(
                    "{layer} needs x of shape (N, C, H, W), H and W even, not {shape}.",
                    layer=self,
                    shape=x.shape,
                )
            )
        top_left, top_right, bottom_left, bottom_right = _corners(x)
        y = np.maximum(np.maximum(top_left, top_right), np.maximum(bottom_left, bottom_right))
        self.saved = x, y
        return y

    def backward(self, dy: Array) -> Array:
        """Each gradient goes to the corner that won its square: the first of them, in a tie."""
        x, y = self.saved
        unclaimed = as_upstream(dy, y.shape)
        dx = np.empty_like(x, unclaimed.dtype)
        for corner, dcorner in zip(_corners(x), _corners(dx), strict=True):
            dcorner[...] = unclaimed * (corner == y)
            unclaimed = unclaimed - dcorner
        return dx


class Flatten(Layer):
    """Lay each sample out as one row, ready for a Linear layer.

    >>> import numpy as np; from bnlab import nn
    >>> nn.Flatten().forward(np.ones((5, 8, 2, 2)), training=True).shape
    (5, 32)
    """

    def forward(self, x: Array, training: bool) -> Array:
        x = self.saved = as_floats(x, "x")
        return x.reshape(len(x), -1)

    def backward(self, dy: Array) -> Array:
        x = self.saved
        return as_upstream(dy, (len(x), x[0].size)).reshape(x.shape)


def _row_per_filter(dy: Array) -> Array:
    """Lay dy out as the matrix product gave y."""
    return np.moveaxis(dy, 0, -1).reshape(np.shape(dy)[1], -1)


def _corners(x: Array) -> list[Array]:
    return [x[:, :, down::2, right::2] for down, right in product((0, 1), repeat=2)]
