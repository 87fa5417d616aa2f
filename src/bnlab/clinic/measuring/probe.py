"""A copy of a model, whose norms use the statistics that we choose and show their input.

Every batch norm of PyTorch ends in a call to `functional.batch_norm`, and we step in there. A hook
on the layer would come too early: a subclass may first rearrange its input.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from bnlab.clinic.findings import Norm
from bnlab.clinic.measuring.averages import Averages, Memory
from bnlab.clinic.measuring.calling import Call, RunError, Way, ways_to_call
from bnlab.clinic.measuring.intake import Intake, Pass, Place, Values
from bnlab.clinic.measuring.layers import Layers, Modes, unwrapped
from bnlab.clinic.measuring.protecting import copy_of, same_random_state
from bnlab.clinic.measuring.tensors import each_tensor, floats_in, is_sound, samples_in, tensors_in
from bnlab.clinic.moments import Statistics, Tally
from bnlab.words import say

DROPOUTS = {getattr(functional, f"dropout{kind}") for kind in ("", "1d", "2d", "3d")}

Choices = Mapping[Any, Values | Literal["each sample"]]  # by name or by place


class Setting(NamedTuple):
    """How to run the model. Dropout is off, unless it is asked for.

    A norm uses what `choices` has for its place or its name, and otherwise the batch's own
    statistics. With no `choices`, every norm is left to itself.
    """

    modes: Modes
    choices: Choices | None = None
    dropout: bool = False
    gradients: bool = False  # some hand-written norms take this for their mode


class Probe(TorchFunctionMode):
    def __init__(self, model: nn.Module, call: Call | None) -> None:
        super().__init__()
        twin = copy_of(model)
        self.model, self.layers = unwrapped(twin), Layers(twin)
        self.norms = self.layers.norms
        self.originals = {id(tensor) for tensor in [*model.parameters(), *model.buffers()]}
        self.call, self.ways = call, dict[type, Way]()  # the two loaders' batches may differ
        tensors = [*twin.parameters(), *twin.buffers()]
        first = next((t for t in tensors if t.is_floating_point()), torch.zeros(()))
        self.device, self.dtype = first.device, first.dtype if tensors and not call else None

        kinds = {each.dtype for each in tensors if each.is_floating_point()}
        # The largest change of the outputs that rounding could make:
        self.rounding = max([1e-3, *(8 * torch.finfo(kind).eps for kind in kinds)])

        self.averages: dict[str, Averages] = {}
        self.has_met, self.met_dropout, self._is_changed = False, False, False
        self._setting = Setting(self.layers.handed)
        self._memories = {name: Memory(module) for name, module in self.layers.modules.items()}
        self._inside: list[str] = []
        twin.requires_grad_(False)
        self.model.register_forward_pre_hook(self._note_inputs, with_kwargs=True)
        for name, module in self.layers.modules.items():
            if unwrapped(module) is not module:
                vars(module)["forward"] = unwrapped(module)
            elif name in self.norms:
                self._watch(name)

    def stored(self) -> dict[str, Values]:
        """What the norms store, as far as it can be used."""
        values = {name: norm.stored for name, norm in self.norms.items()}
        every = values | {name: each.stored for name, each in self.averages.items()}
        return {n: v for n, v in every.items() if v is not None and not self.norms[n].spoilt}

    def held(self) -> dict[str, Values]:
        return {name: values for name, values in self.stored().items() if self.norms[name].held}

    def meet(self, batch: Any) -> None:
        """On the first sound batch, see which norms train, and what else keeps averages."""
        if self.has_met or not all(map(is_sound, floats_in(batch).values())):
            return
        training = Setting(self.layers.training, self.held(), gradients=True)
        with suppress(RunError):  # the experiment on the modes will report it
            self.run(batch, training)
            changed = {name: memory.changed() for name, memory in self._memories.items()}
            hooks = [
                self.layers.modules[name].register_forward_pre_hook(
                    partial(self._calibrate, name, tensors), with_kwargs=True
                )
                for name, tensors in changed.items()
                if tensors
            ]
            try:
                if hooks:
                    self.run(batch, training)
            finally:
                for hook in hooks:
                    hook.remove()
        self.has_met = True
        for name, averages in self.averages.items():
            if name not in self.norms:
                self._watch(name)
            self.norms[name] = replace(
                self.norms.get(name, Norm(name, uses_batch=self.layers.handed[name])),
                momentum=round(1 - float(averages.kept.min()), 5),
                stored=None,
                foreign=True,
                spoilt=not np.isfinite(averages.stored).all(),
                is_plain=False,
            )

    def run(
        self, batch: Any, setting: Setting, intake: Intake | None = None, where: str = ""
    ) -> Pass:
        """Send a copy of the batch through. The caller adds the pass to the `intake`, if sound."""
        self._prepare(setting)
        errors = []
        known = Way("call(model, batch)", self.call) if self.call else self.ways.get(type(batch))
        for way in [known] if known else ways_to_call(self.model, batch):
            given = each_tensor(self._copied, batch)
            self._pass, self._intake = Pass(given, samples_in(given)), intake
            try:
                with torch.set_grad_enabled(setting.gradients), self:
                    self._pass.output = way.call(self.model, given)
            except Exception as error:
                errors.append((way.words, error))
            else:
                self.ways[type(batch)] = way
                return self._pass
        raise RunError(where or say("a batch"), errors, bool(self.call)) from errors[0][1]

    def _prepare(self, setting: Setting) -> None:
        """Undo what training has changed. Between two runs in one setting, nothing is undone."""
        if self._is_changed and (setting is not self._setting or setting.gradients):
            for memory in self._memories.values():
                memory.restore()
        elif setting.choices is None:
            for averages in self.averages.values():
                averages.memory.restore()
        self._setting, self._is_changed = setting, setting.gradients or setting.choices is None
        self.layers.switch(setting.modes)

    def _copied(self, tensor: torch.Tensor) -> torch.Tensor:
        dtype = self.dtype if tensor.is_floating_point() else None
        return tensor.detach().to(self.device, dtype, copy=True)

    def _note_inputs(self, model: nn.Module, args: Any, kwargs: Any) -> None:
        self._pass.inputs |= set(map(id, [*args, *kwargs.values()]))

    def _calibrate(
        self, name: str, tensors: list[str], module: Any, args: Any, kwargs: Any
    ) -> None:
        def forward() -> Any:
            with same_random_state(self.device):
                return module.forward(*each_tensor(torch.clone, args), **kwargs)

        if name not in self.averages:
            self._memories[name].restore()
            averages = Averages(self._memories[name], tensors)
            with suppress(RuntimeError, ValueError):  # they are no averages if 0 breaks it
                self.averages |= {name: averages} if averages.calibrate(forward) else {}

    def _watch(self, name: str) -> None:
        module = self.layers.modules[name]
        vars(module)["forward"] = partial(self._enter, name, module.forward)

    def _enter(self, name: str, forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if self._setting.choices is None:
            return forward(*args, **kwargs)
        self._pass.calls[name] += 1
        self.norms[name].after_dropout |= self._pass.met_dropout
        if self.norms[name].foreign:
            return self._foreign(name, partial(forward, *args, **kwargs), tensors_in(args))
        self._inside.append(name)
        try:
            return forward(*args, **kwargs)
        finally:
            self._inside.pop()

    def _chosen(self, name: str) -> tuple[Place, Any]:
        place, choices = (name, self._pass.calls[name] - 1), self._setting.choices or {}
        return place, choices.get(place, choices.get(name))

    def _foreign(self, name: str, forward: Callable[[], Any], given: list[torch.Tensor]) -> Any:
        averages, module = self.averages[name], self.layers.modules[name]
        place, chosen = self._chosen(name)
        channels = averages.memory.saved[averages.names[0]].numel()
        axes = [k for x in given[:1] for k in (1, -1) if x.ndim > 1 and x.shape[k] == channels]
        if self._intake and axes:
            self._intake.tally(self._pass, place, given[0].movedim(axes[0], 1))
        module.training = not isinstance(chosen, np.ndarray)
        with torch.set_grad_enabled(module.training):
            if module.training:
                output, self._pass.averages[place] = averages.of_batch(forward)
                return output
            averages.load(chosen)
            return forward()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if not self.originals.isdisjoint(map(id, args)):
            raise RuntimeError(
                say(
                    "The copy of the model uses a tensor of the original. A function in the "
                    "model, or your `call`, still refers to the original, which running it might "
                    "change."
                )
            )
        if func is functional.batch_norm and self._inside:
            return self._batch_norm(*args, **kwargs)
        if func in DROPOUTS and not self._setting.dropout:
            self._pass.met_dropout |= kwargs["p"] > 0
            self.met_dropout |= self._pass.met_dropout
            return args[0]
        return func(*args, **kwargs or {})

    def _batch_norm(
        self, x: torch.Tensor, *stored: Any, weight: Any, bias: Any, training: bool, **rest: Any
    ) -> torch.Tensor:
        norm = self.norms[self._inside[-1]]
        if not self.has_met and self._setting.gradients and not training:
            norm.trains, norm.uses_batch, norm.held = False, False, True
        if x.numel() == 0:
            return x
        place, chosen = self._chosen(norm.name)
        if isinstance(chosen, str):
            return functional.group_norm(x, x.shape[1], weight, bias, rest["eps"])
        if self._intake or chosen is None:
            tally = (self._intake or Intake()).tally(self._pass, place, x)
            chosen = chosen or self._own_statistics(norm, tally)
        like = next(tensor for tensor in (weight, *stored, x) if tensor is not None)
        mean, var = (torch.from_numpy(each).to(like) for each in chosen)
        return functional.batch_norm(x, mean, var, weight, bias, eps=rest["eps"])

    def _own_statistics(self, norm: Norm, tally: Tally) -> Statistics:
        """One value has no spread. Use what the norm has seen so far, or else what it stores."""
        whole = tally.whole
        if whole.size > 1:
            return whole.statistics(unbiased=False)
        if self._intake and (so_far := self._intake.whole(norm.name)) and so_far.whole.size > 1:
            return so_far.whole.statistics()
        return norm.stored if norm.stored and not norm.spoilt else whole.statistics()
