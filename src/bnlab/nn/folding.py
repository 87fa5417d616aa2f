"""Merge a trained batch norm into the linear layer before it: equation (5.5)."""

from collections.abc import Iterator
from copy import deepcopy
from typing import TypeVar

from bnlab.nn.base import Layer, Parameter
from bnlab.nn.linear import Linear
from bnlab.nn.normalization import BatchNorm
from bnlab.nn.sequential import Sequential
from bnlab.words import say

Network = TypeVar("Network", bound=Layer)


def fold_batch_norm(linear: Linear, norm: BatchNorm) -> Linear:
    """Return one new layer that computes what the two compute in evaluation mode.

    >>> from bnlab import nn
    >>> nn.fold_batch_norm(nn.Linear(4, 3, bias=False, seed=0), nn.BatchNorm(3))
    Linear(4, 3, bias=True)
    """
    weight = linear.weight.value
    if weight.shape[1] != norm.num_features:
        raise ValueError(
            say(
                "{norm} cannot follow {linear}: their numbers of features differ.",
                norm=norm,
                linear=linear,
            )
        )
    bias = 0 if linear.bias is None else linear.bias.value
    scale = norm.gamma.value / norm.running_std()

    folded = deepcopy(linear)
    folded.bias = Parameter(norm.beta.value)
    folded.weight.value = weight * scale
    folded.bias.value = (bias - norm.running_mean) * scale + norm.beta.value
    return folded.astype(weight.dtype)


def fold(net: Network) -> Network:
    """Return a copy of `net`, for prediction, with each Linear -> BatchNorm pair folded.

    >>> from bnlab import nn
    >>> nn.fold(nn.mlp([4, 3, 2], "batch")).layers
    [Linear(4, 3, bias=True), ReLU(), Linear(3, 2, bias=True)]
    """
    net = deepcopy(net)
    for chain in net.walk():
        if isinstance(chain, Sequential):
            previous = None
            for owner, layer in list(_in_order(chain)):
                if isinstance(previous, Linear) and isinstance(layer, BatchNorm):
                    folded = fold_batch_norm(previous, layer)
                    previous.weight, previous.bias = folded.weight, folded.bias
                    owner.layers.remove(layer)
                else:
                    previous = layer
    return net


def _in_order(chain: Sequential) -> Iterator[tuple[Sequential, Layer]]:
    """Each layer of a chain and of the chains within it, with the chain that holds it."""
    for layer in chain.layers:
        if isinstance(layer, Sequential):
            yield from _in_order(layer)
        else:
            yield chain, layer
