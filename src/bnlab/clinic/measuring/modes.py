"""The two modes on the same batches: first only the norms change mode, and then all the rest."""

from typing import Any

import numpy as np

from bnlab.clinic.effects import LARGE_CHANGE, Effect, Start, changes
from bnlab.clinic.findings import UndecidedError
from bnlab.clinic.measuring.probe import Setting
from bnlab.clinic.measuring.statistics import FEWEST_SAMPLES, StatisticsExperiments
from bnlab.clinic.measuring.tensors import samples_in
from bnlab.clinic.measuring.tracing import Trace
from bnlab.words import Note

FIRST_LOOK = 32  # samples; if the modes agree exactly on these, no more are run


class TwoModes:
    def __init__(self, statistics: StatisticsExperiments) -> None:
        self.statistics, self.found, self.train = statistics, statistics.found, statistics.train
        self.probe, self.layers = statistics.probe, statistics.probe.layers
        self.with_own = Setting(self.layers.calm, self.probe.held())
        self.own = self.train.as_read("own") or self.train.results(self.with_own)
        self.batch: Any = max(self.train.batches, key=samples_in)

    def own_statistics(self) -> Effect | None:
        """Each batch's own statistics, against the best fixed ones."""
        if all(norm.held for norm in self.found.measured):
            return None
        statistics = self.statistics
        effect = self.own.effect_from(statistics.on(self.train, statistics.best))
        if not effect or effect.verdict == "fine":
            return effect
        if not effect.trial:  # one batch is noisier than all of them
            effect = effect._replace(noise=statistics.noise * np.sqrt(self.found.train.usable))
        elif (val := statistics.judge) is not self.train and self._has_like_batches():
            # On samples that it has learned by heart, a model may gain from the mode itself.
            trial = val.results(self.with_own).trial_from(statistics.on(val, statistics.best))
            effect = effect._replace(trial=trial or effect.trial)
        if effect.verdict == "fault":
            evaluation = Setting(self.layers.calm, statistics.best)
            effect = effect._replace(start=self._start(self.with_own, evaluation, is_exact=False))
        return effect

    def other_modes(self) -> Effect:
        """Every module in training mode, against only the norms."""
        training = Setting(self.layers.training, self.probe.held(), gradients=True)
        few = -(-FIRST_LOOK // (samples_in(self.batch) or FIRST_LOOK))
        first = self.train.results(training, most=few)
        self.found.random_in_training = self.probe.met_dropout
        if not (effect := first.effect_from(self.own.first(few), first)):
            raise UndecidedError(Note("outputs unlike" if self.own.outputs else "no outputs"))
        if effect.change <= self.probe.rounding:
            return effect
        first = self.train.results(training) if few < len(self.train.batches) else first
        second = self.train.results(training, other_draw=True)
        gap = max(changes(first.outputs, second.outputs).values(), default=0)
        effect = (first.effect_from(self.own, second) or effect)._replace(noise=gap / np.sqrt(2))
        is_exact = gap <= self.probe.rounding
        self.found.random_in_training |= not is_exact
        if effect.is_large or effect.verdict == "fault":
            effect = effect._replace(start=self._start(training, self.with_own, is_exact))
        return effect

    def _has_like_batches(self) -> bool:
        """Whether the validation batches' own statistics stand for those of training batches."""
        is_sorted = any(norm.gets_sorted_batches for norm in self.found.measured)
        is_large = self.found.train.usual_size >= FEWEST_SAMPLES
        return is_large and not is_sorted and self.statistics.val_is_mixed

    def _start(self, new: Setting, old: Setting, is_exact: bool) -> Start:
        """Where the runs are equal but for the gap, any difference counts. Else a large one."""
        before, first = (Trace(self.probe, self.batch, each) for each in (old, new))
        second = Trace(self.probe, self.batch, new) if new.gradients and not is_exact else first
        each = changes(first.values, before.values, second.values)
        large = min(2 * LARGE_CHANGE, max(each.values(), default=0) / 2)
        return before.first_above(self.probe.rounding if is_exact else large, each)
