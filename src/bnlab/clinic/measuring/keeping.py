"""The batches that are kept from a loader, and the experiments that are run on them."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import torch

from bnlab.clinic.effects import LARGE_CHANGE, Effect, Trial, changes
from bnlab.clinic.measuring.intake import Intake, Pass, Values
from bnlab.clinic.measuring.probe import Probe, Setting
from bnlab.clinic.measuring.protecting import same_random_state
from bnlab.clinic.measuring.scoring import Marks, Score, marks_of, trial_of
from bnlab.clinic.measuring.tensors import each_tensor, floats_in, samples_in, tensors_in, thinned
from bnlab.inputs import Array
from bnlab.words import say

FEWEST_BATCHES, MOST_BYTES = 4, 64e6
NUMBERS = 400  # of each output, for each sample


class Seen(NamedTuple):
    """What is kept of one pass."""

    outputs: dict[Hashable, Array]
    marks: Marks | None


class Results:
    """The outputs and the marks of several batches."""

    def __init__(self, seen: list[Seen], kept: "Kept") -> None:
        self.seen, self.kept, self.marks = seen, kept, [each.marks for each in seen]
        paths = dict.fromkeys(path for each in seen for path in each.outputs)
        self.outputs = {
            path: np.concatenate([each.outputs[path] for each in seen if path in each.outputs])
            for path in paths
        }

    def first(self, batches: int) -> "Results":
        return Results(self.seen[:batches], self.kept)

    def trial_from(self, before: "Results") -> Trial | None:
        return trial_of(before.marks, self.marks, self.kept.loader, self.kept.has_true_labels)

    def effect_from(self, before: "Results", again: "Results | None" = None) -> Effect | None:
        """The output that changes most counts. A score that does not look at it is left out."""
        if again:
            each = changes(self.outputs, before.outputs, again.outputs)
        else:
            each = changes(before.outputs, self.outputs)
        if not each:
            return None
        most, trial = max(each.values()), self.trial_from(before)
        marked = next((each.get(marks.output, most) for marks in self.marks if marks), most)
        is_blind = marked < LARGE_CHANGE < most and marked < most / 2
        return Effect(most, trial=None if is_blind and not (trial and trial.hurts) else trial)


class Kept:
    """About `samples` samples, in whole batches. Every batch has the same chance to be kept."""

    def __init__(self, probe: Probe, score: Score | None, loader: str, samples: int) -> None:
        self.probe, self.score, self.loader, self.samples = probe, score, loader, samples
        self.batches: list[Any] = []
        self.has_true_labels = False  # as the other loader has shown
        self.read: list[dict[str, Seen]] = []
        self._offered, self._room, self._rng = 0, 0, np.random.default_rng(0)

    def offer(self, batch: Any, passes: dict[str, Pass]) -> None:
        """The `passes` that it has already had need not be run again."""
        if not self._room:
            size = sum(tensor.nbytes for tensor in tensors_in(batch)) or MOST_BYTES
            wanted = -(-self.samples // (samples_in(batch) or self.samples))
            self._room = max(FEWEST_BATCHES, min(wanted, int(MOST_BYTES // size)))
        self._offered += 1
        is_full = len(self.batches) == self._room
        slot = int(self._rng.integers(self._offered)) if is_full else len(self.batches)
        if slot < self._room:
            self.batches[slot : slot + 1] = [each_tensor(torch.clone, batch)]
            self.read[slot : slot + 1] = [{name: self._see(done) for name, done in passes.items()}]

    def as_read(self, name: str) -> Results | None:
        seen = [each[name] for each in self.read if name in each]
        return Results(seen, self) if len(seen) == len(self.batches) else None

    def results(
        self, setting: Setting, most: int | None = None, other_draw: bool = False
    ) -> Results:
        """A model that draws random numbers draws the same ones each time, unless asked not to."""
        where = say("a batch of {loader}", loader=self.loader)
        with same_random_state(self.probe.device, other_draw):
            passes = (self.probe.run(batch, setting, None, where) for batch in self.batches[:most])
            return Results(list(map(self._see, passes)), self)

    def using(self, choices: dict[Any, Any]) -> Results:
        """In evaluation mode, with these statistics."""
        return self.results(Setting(self.probe.layers.calm, choices))

    def refitted(self, names: list[str], start: dict[str, Values]) -> dict[str, Values]:
        """`start`, with new statistics for these norms, as `recomputed` would give them."""
        others = {name: values for name, values in start.items() if name not in names}
        setting, intake = Setting(self.probe.layers.calm, others), Intake()
        for batch in self.batches:
            where = say("a batch of {loader}", loader=self.loader)
            intake.add(self.probe.run(batch, setting, intake, where))
        return start | intake.values() | others

    def _see(self, done: Pass) -> Seen:
        most = NUMBERS * min(max(done.samples, 8), 256)
        outputs = {
            path: thinned(tensor, most)
            for path, tensor in floats_in(done.output).items()
            if tensor.numel() > 1 or done.samples == 1  # or else it is a loss
        }
        return Seen(outputs, marks_of(done, self.score, self.loader))
