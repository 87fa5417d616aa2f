"""Experiments that give the norms other statistics. Each is also the trial of a repair."""

from functools import cached_property
from typing import Any

import numpy as np

from bnlab.clinic.effects import LARGE_CHANGE, Effect, changes
from bnlab.clinic.findings import Findings
from bnlab.clinic.measuring.intake import Intake, Values
from bnlab.clinic.measuring.keeping import Kept, Results

SMALL_GAP = 0.1  # in standard deviations: the two loaders are alike
FEWEST_SAMPLES = 8


class StatisticsExperiments:
    """They write what they measure into `found`."""

    def __init__(self, found: Findings, train: Kept, val: Kept | None, intake: Intake) -> None:
        self.found, self.train, self.val, self.intake = found, train, val, intake
        self.probe = train.probe
        self.recomputed = self.probe.stored() | intake.values() | self.probe.held()
        self.stored = self.recomputed | self.probe.stored()
        self._results: dict[tuple[str, bool], Results] = {}

    def carry_out(self) -> None:
        found = self.found
        if not found.measured:
            return
        self._shift()
        if any(norm.stores and not norm.spoilt and not norm.held for norm in found.measured):
            found.stale = self._with_noise(self._repair(self.recomputed, self.stored))
        if any(norm.held for norm in found.measured):
            found.unheld = self._repair(self.everything, self.best)
        shared = [n.name for n in found.measured if len(n.places) > 1 and not n.foreign]
        tallies = self.intake.tallies.items()
        if own := {place: t.whole.statistics() for place, t in tallies if place[0] in shared}:
            found.shared = self._repair({**self.recomputed, **own}, self.best)

    def on(self, kept: Kept, choices: dict[str, Values]) -> Results:
        """The stored and the recomputed statistics are each run once."""
        if choices is not self.stored and choices is not self.recomputed:
            return kept.using(choices)
        is_stored = choices is self.stored or all(norm.held for norm in self.found.measured)
        if (key := (kept.loader, is_stored)) not in self._results:
            is_as_read = is_stored and self.stored.keys() == self.probe.stored().keys()
            as_read = kept.as_read("stored") if is_as_read else None
            self._results[key] = as_read or kept.using(choices)
        return self._results[key]

    @cached_property
    def judge(self) -> Kept:
        """The batches on which repairs are scored. Shifted ones would hide what they do."""
        shifted = self.found.shifted
        return self.train if shifted and shifted.verdict == "fault" else self.scored

    @cached_property
    def scored(self) -> Kept:
        """The validation batches, if they can be scored."""
        return self.val if self.val and any(self.on(self.val, self.stored).marks) else self.train

    @cached_property
    def best(self) -> dict[str, Values]:
        """The stored statistics, if they score better than the recomputed ones."""
        trial = self.found.stale and self.found.stale.trial
        return self.stored if trial and trial.gain < 0 else self.recomputed

    @cached_property
    def everything(self) -> dict[str, Values]:
        """Recomputed statistics, in the held norms too."""
        if not any(norm.held for norm in self.found.measured):
            return self.recomputed
        return self.train.refitted([norm.name for norm in self.found.measured], self.stored)

    @cached_property
    def noise(self) -> float:
        """What chance does to the recomputed outputs: half the gap between two halves."""
        if sum(self.found.train.sizes) < 2:
            return np.inf
        first, second = (
            self.train.using(self.recomputed | self.intake.values(half) | self.probe.held())
            for half in (0, 1)
        )
        return max(changes(first.outputs, second.outputs).values(), default=0) / 2

    def _repair(self, after: dict[Any, Any], before: dict[str, Values]) -> Effect | None:
        """The change is that on the training batches, and the score that on the judge's."""
        effect = self.on(self.train, after).effect_from(self.on(self.train, before))
        if effect and self.judge is not self.train:
            scored = self.on(self.judge, after).effect_from(self.on(self.judge, before))
            return effect._replace(trial=scored and scored.trial)
        return effect

    def _with_noise(self, effect: Effect | None) -> Effect | None:
        is_near = effect and effect.change > 0.8 * LARGE_CHANGE
        needs_it = effect and not (effect.trial and effect.trial.helps)
        return effect._replace(noise=self.noise) if effect and is_near and needs_it else effect

    def _shift(self) -> None:
        """Fit every norm to the validation data. If its batches are no good for that, fit one."""
        norms = [norm for norm in self.found.measured if norm.stores]
        if not (self.val and norms):
            return
        if all(norm.on_val and norm.shift_gap() < SMALL_GAP for norm in norms):
            self.found.shifted = Effect(0)
            return
        before, recomputed = (self.on(self.val, each) for each in (self.stored, self.everything))
        if not (trial := recomputed.trial_from(before)) or trial.gain > 0:
            before = recomputed
        for chosen in [norms] * self.val_is_mixed + [norms[:1]]:
            names = [norm.name for norm in chosen]
            start = self.stored if trial else self.everything
            effect = self.val.using(self.val.refitted(names, start)).effect_from(before)
            if self.found.shifted is None or (effect and effect.verdict == "fault"):
                self.found.shifted, self.found.refitted = effect, names
            if not (effect and effect.trial) or effect.verdict == "fault" or len(norms) == 1:
                return

    @property
    def val_is_mixed(self) -> bool:
        """Whether the validation batches are large and shuffled, so that their statistics count."""
        tallies = [norm.on_val for norm in self.found.measured if norm.on_val]
        is_large = self.found.val is not None and self.found.val.usual_size >= FEWEST_SAMPLES
        return is_large and not any(tally.looks_sorted() for tally in tallies)
