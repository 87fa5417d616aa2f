"""Two experiments in which the outputs must stay the same: evaluating twice, and a sample alone."""

from collections.abc import Hashable
from contextlib import suppress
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
        if found.twice and found.twice.start and self._twice(setting).start:
            raise UndecidedError(Note("still random"))
        batch = self.batch if samples_in(self.batch) > 1 else joined(self.batches[:3])
        if (count := samples_in(batch)) < 2:
            raise UndecidedError(Note("cannot be cut"))
        has_one_each = any(tensor.ndim == 1 for tensor in tensors_in(batch))
        found.may_be_time_first = found.build.has_time_first and not has_one_each
        for size in range(1, min(count, 3)):  # a norm may refuse one sample
            with suppress(RunError, RuntimeError):
                few = Trace(self.probe, last_samples(batch, size), setting)
                return self._compared(few, Trace(self.probe, batch, setting, few, size / count))
        raise UndecidedError(Note("cannot be cut"))

    def _twice(self, setting: Setting) -> Effect:
        return self._compared(*(Trace(self.probe, self.batch, setting) for _ in range(2)))

    def _compared(self, new: Trace, old: Trace) -> Effect:
        each: dict[Hashable, float] = {
            key: change(new.values[key], values, spread=old.spreads[key])
            for key, values in old.values.items()
            if key in new.values and new.values[key].shape == values.shape
        }
        if not (outputs := [each[key] for key in old.outputs if key in each]):
            raise UndecidedError(Note("no outputs"))
        if (most := max(outputs)) <= self.probe.rounding:
            return Effect(most)
        return Effect(most, start=old.first_above(min(self.probe.rounding, most / 10), each))
