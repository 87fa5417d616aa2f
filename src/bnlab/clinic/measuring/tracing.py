"""Watch what goes into and comes out of every module, to see where two runs part."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from bnlab.clinic.effects import Start
from bnlab.clinic.measuring.probe import Probe, Setting
from bnlab.clinic.measuring.tensors import floats_in, is_sound, thinned
from bnlab.inputs import Array

NUMBERS = 2048  # kept of each tensor


class Trace:
    """One run. `values` has a sample of each tensor, in the order in which they appeared.

    Only a `deep` one looks inside the model. If `like` ran on the last samples of the same batch,
    only their share of each tensor counts.
    """

    def __init__(
        self,
        probe: Probe,
        batch: Any,
        setting: Setting,
        deep: bool = True,
        like: "Trace | None" = None,
        share: float = 1,
    ) -> None:
        self.values: dict[Hashable, Array] = {}
        self.spreads: dict[Hashable, float] = {}
        self.starts: dict[Hashable, Start] = {}
        self.shapes: dict[Hashable, torch.Size] = {}
        self.first_unsound: Start | None = None
        self._like, self._share = like, share
        self._running, self._events = [""], Counter[Hashable]()
        with ExitStack() as hooks:
            for name, module in probe.layers.modules.items() if deep else ():
                enter, leave = partial(self._enter, name), partial(self._leave, name)
                hooks.enter_context(module.register_forward_pre_hook(enter, with_kwargs=True))
                hooks.enter_context(module.register_forward_hook(leave))
            output = probe.run(batch, setting).output
        self._note("output", Start(""), output)

    def first_above(self, least: float, changes: Mapping[Hashable, float]) -> Start:
        above = (start for key, start in self.starts.items() if changes.get(key, 0) > least)
        return next(above, Start(""))

    def _enter(self, name: str, module: nn.Module, args: Any, kwargs: Any) -> None:
        self._note((name, "in"), Start(self._running[-1], name), [args, kwargs])
        self._running.append(name)

    def _leave(self, name: str, module: nn.Module, args: Any, output: Any) -> None:
        self._note((name, "out"), Start(self._running.pop()), output)

    def _note(self, event: Hashable, start: Start, value: Any) -> None:
        self._events[event] += 1
        with torch._C.DisableTorchFunction():  # the probe need not see this
            for path, tensor in floats_in(value).items():
                key = event, self._events[event], path
                if self.first_unsound is None and not is_sound(tensor):
                    self.first_unsound = start
                if (part := self._part(key, tensor)) is not None:
                    self.values[key], self.starts[key] = thinned(part, NUMBERS), start
                    self.shapes[key] = tensor.shape
                    whole = self.values[key] if part is tensor else thinned(tensor, NUMBERS)
                    self.spreads[key] = _spread(whole)

    def _part(self, key: Hashable, tensor: torch.Tensor) -> torch.Tensor | None:
        """The axis of the samples is one that has shrunk as the batch has."""
        if self._like is None:
            return tensor
        small = self._like.shapes.get(key)
        if small is None or len(small) > tensor.ndim:
            return None
        sizes = (1,) * (tensor.ndim - len(small)) + tuple(small)  # it may have been squeezed
        shrunk = [np.isclose(n, self._share * m) for n, m in zip(sizes, tensor.shape, strict=True)]
        cuts = [slice(-n, None) if of else slice(n) for n, of in zip(sizes, shrunk, strict=True)]
        part = tensor[tuple(cuts)]
        return part if any(shrunk) and part.shape == sizes else None


def _spread(values: Array) -> float:
    finite = values[np.isfinite(values)]
    return float(finite.std()) if finite.size else 0
