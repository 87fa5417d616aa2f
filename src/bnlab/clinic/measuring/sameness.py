"""Two experiments in which the outputs must stay the same: evaluating twice, and a sample alone."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any

from bnlab.clinic.effects import Effect, change
from bnlab.clinic.findings import Findings, UndecidedError
from bnlab.clinic.measuring.calling import RunError
from bnlab.clinic.measuring.probe import Probe, Setting
from bnlab.clinic.measuring.tensors import joined, last_samples, samples_in, tensors_in
from bnlab.clinic.measuring.tracing import Trace
from bnlab.words import Note


class Sameness:
    def __init__(self, found: Findings, probe: Probe, batches: list[Any]) -> None:
        self.found, self.probe, self.batches = found, probe, batches
        self.batch = max(batches, key=samples_in)
        # A model in training mode is random, and rightly so. Only its norms are left in that mode.
        norms = {name: probe.layers.handed[name] for name in probe.norms}
        self.setting = Setting(probe.layers.evaluation | norms, dropout=True)

    def twice(self) -> Effect:
        return self._twice(self.setting)

    def alone(self) -> Effect:
        """The last sample, since an RNN that runs along the batch sees nothing before the first."""
        found, setting = self.found, self.setting._replace(dropout=False)
        is_random = found.twice and found.twice.start
        if is_random and self._twice(setting, wants_start=False).change > self.probe.rounding:
            raise UndecidedError(Note("still random"))
        batch = self.batch if samples_in(self.batch) > 1 else joined(self.batches[:3])
        if (count := samples_in(batch)) < 2:
            raise UndecidedError(Note("cannot be cut"))
        has_one_each = any(tensor.ndim == 1 for tensor in tensors_in(batch))
        found.may_be_time_first = found.build.has_time_first and not has_one_each
        for size in range(1, min(count, 3)):  # a norm may refuse one sample
            with suppress(RunError, RuntimeError):
                return self._compared(partial(self._cut_and_whole, batch, size, setting))
        raise UndecidedError(Note("cannot be cut"))

    def _twice(self, setting: Setting, wants_start: bool = True) -> Effect:
        def run(deep: bool) -> list[Trace]:
            return [Trace(self.probe, self.batch, setting, deep) for _ in range(2)]

        return self._compared(run, wants_start)

    def _cut_and_whole(self, batch: Any, size: int, setting: Setting, deep: bool) -> list[Trace]:
        few = Trace(self.probe, last_samples(batch, size), setting, deep)
        return [few, Trace(self.probe, batch, setting, deep, few, size / samples_in(batch))]

    def _compared(self, run: Callable[[bool], list[Trace]], wants_start: bool = True) -> Effect:
        """Only if the outputs differ do the two runs have to be watched from inside."""
        if not (outputs := _changes(*run(False))):
            raise UndecidedError(Note("no outputs"))
        if (most := max(outputs.values())) <= self.probe.rounding or not wants_start:
            return Effect(most)
        new, old = run(True)
        least = min(self.probe.rounding, most / 10)
        return Effect(most, start=old.first_above(least, _changes(new, old)))


def _changes(new: Trace, old: Trace) -> dict[Hashable, float]:
    return {
        key: change(new.values[key], values, spread=old.spreads[key])
        for key, values in old.values.items()
        if key in new.values and new.values[key].shape == values.shape
    }
