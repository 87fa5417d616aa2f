"""Smaller images, which train faster."""

import math

from bnlab.datasets.dataset import Dataset
from bnlab.inputs import Array
from bnlab.words import say


def halved(data: Dataset) -> Dataset:
    """Average each 2 × 2 square of pixels. Each sample must be a square image, as one flat row.

    >>> from bnlab import datasets
    >>> datasets.halved(datasets.mnist())
    Dataset(x_train: (4000, 196), x_val: (1000, 196))
    """
    side = math.isqrt(data.x_train.shape[1])
    if data.x_train.shape[1:] != (side * side,) or side % 2:
        raise ValueError(
            say(
                "halved needs square images with an even side, each as one flat row, such as 784 "
                "numbers for 28 × 28. A sample here has shape {shape}.",
                shape=data.x_train.shape[1:],
            )
        )

    def halve(rows: Array) -> Array:
        squares = rows.reshape(len(rows), side // 2, 2, side // 2, 2)
        means: Array = squares.mean(axis=(2, 4)).reshape(len(rows), -1)
        return means

    return Dataset(halve(data.x_train), data.y_train, halve(data.x_val), data.y_val)
