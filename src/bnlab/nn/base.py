"""What every layer has in common."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

from copy import deepcopy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats
from bnlab.words import say

Seed = int | np.random.Generator


class Parameter:
    """An array that training changes: its `value`, and `grad`, the latest dE/dvalue.

    Set `frozen` to True and optimizers leave it alone. Gradients still pass through its layer.

    >>> from bnlab import nn
    >>> nn.Parameter([1, 2]).grad
    array([0., 0.], dtype=float32)
    """

    def __init__(self, value: ArrayLike) -> None:
        self.value = np.array(value, dtype=np.float32)
        self.grad: Array = np.zeros_like(self.value)
        self.frozen = False

    @property
    def value(self) -> Array:
        return self._value

    @value.setter
    def value(self, numbers: ArrayLike) -> None:
        self._value = as_floats(numbers, "value")  # integers could not take a small step

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the gradient, from which a batch's data can be worked out."""
        return vars(self) | {"grad": np.zeros_like(self.value)}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A copy keeps it, so that a step can be tried on the copy."""
        twin = object.__new__(type(self))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin


class Layer:
    """One step of a network. `forward` puts in `saved` whatever `backward` will need.

    >>> from bnlab import nn
    >>> class Double(nn.Layer):
    ...     def forward(self, x, training): return 2 * x
    ...     def backward(self, dy): return 2 * dy
    >>> nn.Sequential(Double(), Double()).forward([1, 2], training=True)
    array([4., 8.])
    """

    def forward(self, x: Array, training: bool) -> Array:
        """Compute the output. `training` has no default: forgetting it is a classic mistake."""
        raise NotImplementedError(
            say("{kind} needs a forward(x, training) method.", kind=type(self).__name__)
        )

    def backward(self, dy: Array) -> Array:
        """Given dE/dy for the latest `forward`, set each parameter's `grad` and return dE/dx."""
        raise NotImplementedError(
            say("{kind} needs a backward(dy) method.", kind=type(self).__name__)
        )

    def backward_parameters(self, dy: Array) -> object:
        """Like `backward`, for a network's first layer, whose dE/dx nobody needs."""
        return self.backward(dy)

    @cached_property
    def saved(self) -> Any:
        """`forward` sets this. Until then, reading it is a mistake."""
        raise RuntimeError(
            say("{layer} has no forward pass to go back over. Call forward first.", layer=self)
        )

    def __setattr__(self, name: str, new: Any) -> None:
        if isinstance(vars(self).get(name), Parameter) and not isinstance(new, Parameter | None):
            raise TypeError(
                say(
                    "{name} is a Parameter, which holds its numbers in .value and their gradient "
                    "in .grad. To change the numbers, write: layer.{name}.value = ...",
                    name=name,
                )
            )
        object.__setattr__(self, name, new)

    def __getstate__(self) -> dict[str, Any]:
        """Pickles and copies leave out `saved`, which holds the latest batch."""
        return {name: value for name, value in vars(self).items() if name != "saved"}

    @property
    def frozen(self) -> bool:
        """Setting this freezes or frees all the layer's parameters. Running statistics go on."""
        return bool(vars(self).get("_frozen"))

    @frozen.setter
    def frozen(self, frozen: bool) -> None:
        self._frozen = frozen
        for parameter in self.parameters():
            parameter.frozen = frozen

    def parameters(self) -> list[Parameter]:
        """The parameters of this layer and of all the layers inside it."""
        values = [value for layer in self.walk() for value in vars(layer).values()]
        return [value for value in values if isinstance(value, Parameter)]

    def children(self) -> list[Layer]:
        """The layers that this one is made of: those in its attributes, alone or in a list."""
        children = []
        for value in vars(self).values():
            if isinstance(value, Layer):
                children.append(value)
            elif isinstance(value, (list, tuple)):
                children += [item for item in value if isinstance(item, Layer)]
        return children

    def walk(self) -> list[Layer]:
        """This layer and all the layers inside it, however deep."""
        layers: list[Layer] = [self]
        for child in self.children():
            layers += child.walk()
        return layers

    def astype(self, dtype: DTypeLike) -> Self:
        """Convert the parameters in place. Training uses float32; gradient checks need float64."""
        for parameter in self.parameters():
            parameter.value = parameter.value.astype(dtype)
            parameter.grad = parameter.grad.astype(dtype)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
