"""Ready-made networks."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from bnlab.nn.activations import Dropout, DynamicTanh, LeakyReLU, ReLU, Sigmoid
from bnlab.nn.base import Layer
from bnlab.nn.linear import Linear
from bnlab.nn.normalization import BatchNorm, GroupNorm, LayerNorm, RMSNorm
from bnlab.nn.sequential import Sequential
from bnlab.words import say

NORMS: dict[str, Callable[[int], Layer]] = {
    "batch": BatchNorm,
    "layer": LayerNorm,
    "group": lambda features: GroupNorm(4, features),
    "rms": RMSNorm,
    "dynamic_tanh": DynamicTanh,
}
ACTIVATIONS: dict[str, Callable[[], Layer]] = {
    "relu": ReLU,
    "leaky_relu": LeakyReLU,
    "sigmoid": Sigmoid,
}


def mlp(
    sizes: Sequence[int],
    norm: str | None = None,
    *,
    activation: str = "relu",
    dropout: float = 0.0,
    std: float | None = None,
    seed: int = 0,
) -> Sequential:
    """A stack of Linear -> norm -> activation -> dropout blocks, then a Linear for the logits.

    A Linear that feeds a norm has no bias, and "group" makes four groups.
    `std` is the spread of the starting weights (He's by default). One seed gives the same
    starting weights whatever the norm, activation or dropout.

    >>> from bnlab import nn
    >>> nn.mlp([4, 3, 2], "batch").layers
    [Linear(4, 3, bias=False), BatchNorm(3), ReLU(), Linear(3, 2, bias=True)]
    """
    if np.ndim(sizes) != 1 or len(sizes) < 2:
        raise ValueError(
            say("sizes must list at least two, as in [784, 100, 10], not {sizes!r}.", sizes=sizes)
        )
    if norm not in [None, *NORMS]:
        raise ValueError(
            say("norm must be None or one of {known}, not {norm!r}.", known=list(NORMS), norm=norm)
        )
    if activation not in list(ACTIVATIONS):
        raise ValueError(
            say(
                "activation must be one of {known}, not {activation!r}.",
                known=list(ACTIVATIONS),
                activation=activation,
            )
        )

    weights, masks = np.random.default_rng(seed).spawn(2)
    layers: list[Layer] = []
    for inputs, outputs in pairwise(sizes[:-1]):
        layers.append(Linear(inputs, outputs, bias=norm is None, std=std, seed=weights))
        if norm is not None:
            layers.append(NORMS[norm](outputs))
        layers.append(ACTIVATIONS[activation]())
        if dropout:
            layers.append(Dropout(dropout, seed=masks))
    return Sequential(*layers, Linear(sizes[-2], sizes[-1], std=std, seed=weights))
