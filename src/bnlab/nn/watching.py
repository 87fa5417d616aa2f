"""See what reaches one layer of a network, wherever in the network it stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from bnlab.inputs import Array
from bnlab.nn.base import Layer


@contextmanager
def watching(layer: Layer, look: Callable[[Array], object]) -> Iterator[None]:
    """Inside this block, `look` is given the layer's input just before the layer is."""
    forward = layer.forward

    def watched_forward(x: Array, training: bool) -> Array:
        look(x)
        return forward(x, training)

    vars(layer)["forward"] = watched_forward
    try:
        yield
    finally:
        del vars(layer)["forward"]


def received_by(layer: Layer, net: Layer, x: Array, training: bool) -> Array:
    """Send `x` through a copy of `net`, which leaves `net` as it was. Return `layer`'s input."""
    net, layer = deepcopy((net, layer))
    received: list[Array] = []
    with watching(layer, received.append):
        net.forward(x, training=training)
    return received[0]
