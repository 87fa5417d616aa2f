"""Layers in a chain."""

from bnlab.inputs import Array
from bnlab.nn.base import Layer
from bnlab.nn.columns import as_input
from bnlab.nn.guards import all_or_nothing, require_layer, require_no_sharing
from bnlab.words import say


class Sequential(Layer):
    """Layers applied one after another. They are in the list `layers`.

    >>> from bnlab import nn
    >>> nn.Sequential(nn.BatchNorm(1), nn.Sigmoid()).forward([1, 3], training=True).round(2)
    array([0.27, 0.73])
    """

    def __init__(self, *layers: Layer) -> None:
        for layer in layers:
            require_layer(layer, say("Each argument of Sequential"))
        self.layers = list(layers)
        require_no_sharing(self.walk())

    def forward(self, x: Array, training: bool) -> Array:
        with all_or_nothing(self):
            x = as_input(self, x, training)
            for layer in self.layers:
                x = layer.forward(x, training=training)
        return x

    def outputs(self, x: Array, training: bool) -> list[Array]:
        """Run `forward` and return the output of every layer, not only of the last."""
        with all_or_nothing(self):
            values = [as_input(self, x, training)]
            for layer in self.layers:
                values.append(layer.forward(values[-1], training=training))
        return values[1:]

    def backward(self, dy: Array) -> Array:
        with all_or_nothing(self):
            for layer in reversed(self.layers):
                dy = layer.backward(dy)
        return dy

    def backward_parameters(self, dy: Array) -> None:
        for layer in reversed(self.layers[1:]):
            dy = layer.backward(dy)
        if self.layers:
            self.layers[0].backward_parameters(dy)

    def __repr__(self) -> str:
        lines = [repr(layer).replace("\n", "\n    ") for layer in self.layers]
        return "Sequential(\n" + "".join(f"    {line},\n" for line in lines) + ")"
