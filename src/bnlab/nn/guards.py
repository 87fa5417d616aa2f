"""Checks on how a network is put together, and a way to undo a pass that fails."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

import numpy as np

from bnlab.nn.base import Layer, Parameter
from bnlab.nn.threads import threads_for
from bnlab.words import say

_is_running = ContextVar("is_running", default=False)


def require_layer(given: object, name: str) -> None:
    """Raise an error unless `given` is a layer, ready to be used."""
    if isinstance(given, Layer):
        return
    told = [say("{name} must be a layer, not {given!r}.", name=name, given=given)]
    if isinstance(given, list | tuple):
        told.append(say("To chain a list of layers, write Sequential(*layers), with the star."))
    elif isinstance(given, type):
        told.append(say("Call the class to make one: {kind}(...).", kind=given.__name__))
    raise TypeError(" ".join(told))


def require_no_sharing(layers: list[Layer]) -> None:
    """A layer saves one input and a parameter holds one gradient, so neither can be used twice."""
    owners: dict[int, Layer] = {}
    for layer in layers:
        if getattr(layer, "layers", None) == []:
            continue  # an empty Sequential saves nothing
        if id(layer) in owners:
            raise ValueError(
                say(
                    "The same {layer} stands at more than one place, so its gradient would be "
                    "wrong. Make a new layer for each place. Note that [...] * 3 repeats the same "
                    "layers; a loop makes new ones.",
                    layer=layer,
                )
            )
        owners[id(layer)] = layer
        for value in vars(layer).values():
            if isinstance(value, Parameter) and owners.setdefault(id(value), layer) is not layer:
                raise ValueError(
                    say(
                        "{other} and {layer} share a parameter, so its gradient would be wrong. "
                        "Give each its own: nn.Parameter(other.value).",
                        other=owners[id(value)],
                        layer=layer,
                    )
                )


@contextmanager
def running(net: Layer) -> Iterator[None]:
    """Check `net` and choose its threads, once for all the passes inside this block."""
    require_no_sharing(net.walk())
    token = _is_running.set(True)
    try:
        with threads_for(net):
            yield
    finally:
        _is_running.reset(token)


def all_or_nothing(net: Layer) -> AbstractContextManager[None]:
    """If the block raises an error, put back the running statistics and dropout's generators.

    The outermost network sees to that, so a block inside it need not.
    """
    return nullcontext() if _is_running.get() else _undone_on_error(net)


@contextmanager
def _undone_on_error(net: Layer) -> Iterator[None]:
    layers = net.walk()
    before = [vars(layer).copy() for layer in layers]
    values = [value for attributes in before for value in attributes.values()]
    generators = [value.bit_generator for value in values if type(value) is np.random.Generator]
    states = [generator.state for generator in generators]
    try:
        with running(net):
            yield
    except BaseException:
        for layer, attributes in zip(layers, before, strict=True):
            layer.__dict__ = attributes
        for generator, state in zip(generators, states, strict=True):
            generator.state = state
        raise
