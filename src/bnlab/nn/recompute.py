"""Replace running statistics by exact ones."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

from contextlib import ExitStack
from functools import partial

from numpy.typing import ArrayLike

from bnlab.inputs import Array
from bnlab.nn.base import Layer
from bnlab.nn.columns import as_input
from bnlab.nn.guards import all_or_nothing
from bnlab.nn.normalization import BatchNorm
from bnlab.nn.watching import watching
from bnlab.words import say


def recompute_statistics(net: Layer, x: ArrayLike) -> None:
    """Set each batch norm's running statistics to the mean and variance that `x` gives it.

    All of `x` goes through as one batch, so its order does not matter, and it must fit in memory.
    Other layers, such as dropout, run in evaluation mode, as they will when predicting. No
    parameter changes. If anything goes wrong, the old statistics stay.

    >>> from bnlab import nn
    >>> nn.recompute_statistics(layer := nn.BatchNorm(1), [1, 3, 3, 9])
    >>> layer.running_mean, layer.running_var
    (array([4.]), array([12.]))
    """
    norms = [layer for layer in net.walk() if isinstance(layer, BatchNorm)]
    if not norms:
        raise ValueError(
            say("This network has no BatchNorm layer, so it has no running statistics.")
        )
    with all_or_nothing(net), ExitStack() as watches:
        for norm in norms:
            watches.enter_context(watching(norm, partial(_measure, norm)))
        net.forward(as_input(net, x, training=False), training=False)


def _measure(norm: BatchNorm, x: Array) -> None:
    """With momentum 1, a layer stores the statistics of its latest batch alone."""
    twin = BatchNorm(norm.num_features, norm.eps, momentum=1)
    twin.forward(x, training=True)
    norm.running_mean, norm.running_var = twin.running_mean, twin.running_var
