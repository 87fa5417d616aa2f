"""Measure how well a network's running statistics fit some data."""

from dataclasses import dataclass

import numpy as np

from bnlab import nn
from bnlab.inputs import Array
from bnlab.nn.watching import received_by
from bnlab.words import say


@dataclass(frozen=True)
class Reading:
    """The accuracy, one of the inputs, and x-hat's mean and spread in each watched unit."""

    accuracy: float
    example: Array
    means: Array
    stds: Array


def take_reading(net: nn.Layer, x: Array, labels: Array) -> Reading:
    """Evaluate `net`, watching its first batch norm. Statistics that fit give means 0, stds 1.

    >>> from bnlab import experiments, nn
    >>> experiments.take_reading(nn.BatchNorm(2), [[1, 3], [3, 9]], labels=[1, 1]).means.round(2)
    array([2., 6.])
    """
    norm = next((layer for layer in net.walk() if isinstance(layer, nn.BatchNorm)), None)
    if norm is None:
        raise ValueError(say("This network has no BatchNorm layer to watch."))
    _, accuracy = nn.evaluate(net, x, labels)
    z = received_by(norm, net, x, training=False)
    z = np.moveaxis(z, 1, -1).reshape(-1, norm.num_features)  # a column per channel
    x_hat = (z - norm.running_mean) / norm.running_std()
    return Reading(accuracy, np.asarray(x)[0], x_hat.mean(axis=0), x_hat.std(axis=0))
