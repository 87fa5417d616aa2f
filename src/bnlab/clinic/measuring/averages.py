"""Running averages in modules of any class, found and measured by how they behave.

Each step makes them `kept * old + (1 - kept) * batch`. Two steps from different starts show
`kept`. After that, one step from 0 shows what a batch adds.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from bnlab.clinic.measuring.tensors import as_array, tensors_in
from bnlab.inputs import Array

FAR = 1024.0  # the second start


class Memory:
    """What one module may change in a forward pass, as it was at first."""

    def __init__(self, module: nn.Module) -> None:
        self.module = module
        self.numbers = {k: v for k, v in vars(module).items() if type(v) in (int, float)}
        own = {**vars(module), **module._buffers}
        # Some keep their statistics in parameters. Those are no larger than a bias.
        own |= {k: p for k, p in module._parameters.items() if p is not None and _is_a_row(p)}
        self.tensors = {k: v for k, v in own.items() if isinstance(v, torch.Tensor)}
        self.saved = {name: tensor.detach().clone() for name, tensor in self.tensors.items()}

    def changed(self) -> list[str]:
        def is_same(now: Any, saved: torch.Tensor) -> bool:
            is_alike = isinstance(now, torch.Tensor) and now.shape == saved.shape
            return not is_alike or torch.equal(now, saved)

        rows = (k for k, v in self.saved.items() if v.is_floating_point() and _is_a_row(v))
        return [k for k in rows if not is_same(getattr(self.module, k), self.saved[k])]

    def restore(self) -> None:
        vars(self.module).update(self.numbers)
        for name, saved in self.saved.items():
            self.put(name, saved)

    def put(self, name: str, values: torch.Tensor) -> None:
        self.tensors[name].data = values.clone()
        if getattr(self.module, name) is not self.tensors[name]:
            setattr(self.module, name, self.tensors[name])


def _is_a_row(tensor: torch.Tensor) -> bool:
    return sum(size > 1 for size in tensor.shape) <= 1


class Averages:
    """The running averages of one module. Their values are handed about as one flat array."""

    def __init__(self, memory: Memory, names: list[str]) -> None:
        self.memory, self.names = memory, names
        self.stored = self._read()
        self.kept = np.zeros(())

    def calibrate(self, forward: Callable[[], Any]) -> bool:
        """Work out `kept`. Gives whether they are running averages, which training only writes."""
        (first, low), (second, high) = (self._step(forward, start) for start in (0, FAR))
        self.kept = (high - low) / FAR
        pairs = zip(tensors_in(first), tensors_in(second), strict=True)
        is_unread = all(torch.equal(*pair) for pair in pairs)
        return is_unread and bool(self.kept.min() > 1e-3 and self.kept.max() < 1)

    def of_batch(self, forward: Callable[[], Any]) -> tuple[Any, Array]:
        """The output, and the values at which this batch alone would leave them in the end."""
        output, added = self._step(forward, 0)
        return output, added / (1 - self.kept)

    def load(self, values: Array) -> None:
        for name, tensor in self.tensors(values).items():
            self.memory.put(name, tensor)

    def tensors(self, values: Array) -> dict[str, torch.Tensor]:
        like = [self.memory.saved[name] for name in self.names]
        parts = torch.split(torch.from_numpy(values), [each.numel() for each in like])
        return {n: p.to(t).view_as(t) for n, p, t in zip(self.names, parts, like, strict=True)}

    def _step(self, forward: Callable[[], Any], start: float) -> tuple[Any, Array]:
        self.load(np.full_like(self.stored, start))
        try:
            return forward(), self._read()
        finally:
            self.memory.restore()

    def _read(self) -> Array:
        tensors = (getattr(self.memory.module, name) for name in self.names)
        return np.concatenate([as_array(tensor).ravel() for tensor in tensors])
