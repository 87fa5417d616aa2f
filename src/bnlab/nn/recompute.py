"""Replace running statistics by exact ones."""

from numpy.typing import ArrayLike

from bnlab.nn.base import Layer
from bnlab.nn.columns import as_input
from bnlab.nn.guards import all_or_nothing
from bnlab.nn.normalization import BatchNorm


def recompute_statistics(net: Layer, x: ArrayLike) -> None:
    """Set each batch norm's running statistics to the mean and variance that `x` gives it.

    All of `x` goes through as one batch, so its order does not matter, and it must fit in memory.
    Other layers, such as dropout, run in evaluation mode, as they will when predicting. No
    parameter changes. If anything goes wrong, the old statistics stay.
    """
    norms = [layer for layer in net.walk() if isinstance(layer, BatchNorm)]
    if not norms:
        raise ValueError("This network has no BatchNorm layer, so it has no running statistics.")
    with all_or_nothing(net):
        for norm in norms:
            norm.measuring = True
        net.forward(as_input(net, x, training=False), training=False)
        for norm in norms:
            norm.measuring = False
