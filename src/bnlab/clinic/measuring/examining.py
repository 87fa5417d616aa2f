"""The examination: read each loader once, and then run the experiments on a few kept batches."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import torch

from bnlab.clinic.effects import Start
from bnlab.clinic.findings import Findings, Reading, UndecidedError
from bnlab.clinic.measuring import batches as loading
from bnlab.clinic.measuring import trying
from bnlab.clinic.measuring.calling import Call, RunError
from bnlab.clinic.measuring.intake import Intake, Pass
from bnlab.clinic.measuring.keeping import Kept
from bnlab.clinic.measuring.modes import TwoModes
from bnlab.clinic.measuring.probe import Probe, Setting
from bnlab.clinic.measuring.protecting import same_random_state
from bnlab.clinic.measuring.sameness import Sameness
from bnlab.clinic.measuring.scoring import Score, beats_guessing, labels_of
from bnlab.clinic.measuring.statistics import StatisticsExperiments
from bnlab.clinic.measuring.tensors import floats_in, is_sound, samples_in
from bnlab.clinic.measuring.tracing import Trace
from bnlab.inputs.settings import require_count
from bnlab.words import Note, say


def examine(
    model: torch.nn.Module,
    train: Iterable[Any],
    val: Iterable[Any] | None,
    score: Score | None,
    most: int,
    call: Call | None,
) -> Findings:
    loading.require_batches(train, "train_batches")
    if val is not None:
        loading.require_batches(val, "val_batches")
    if score is not None and not callable(score):
        raise TypeError(say("score must be a function, not a {kind}.", kind=type(score).__name__))
    require_count(most, "max_batches")
    probe = Probe(model, call)
    with same_random_state(probe.device):
        return Examination(probe, score, most).carry_out(train, val)


class Examination:
    def __init__(self, probe: Probe, score: Score | None, most: int) -> None:
        self.probe, self.most = probe, most
        self.train = Kept(probe, score, "train_batches", 512)
        self.val = Kept(probe, score, "val_batches", 1024)
        self.in_training = Intake(halves=True)
        self.fixed = probe.stored()  # a norm that has none gets those of its first batch
        self.unsound: Start | None = None

    def carry_out(self, train: Iterable[Any], val: Iterable[Any] | None) -> Findings:
        probe, on_train, on_val = self.probe, Intake(), Intake()
        train_reading = self._read(train, self.train, on_train)
        val_reading = None if val is None else self._read(val, self.val, on_val)
        ran = [name for name, _ in self.in_training.tallies] + list(self.in_training.averages)
        for name, norm in probe.norms.items():
            norm.ran, norm.places = name in ran, self.in_training.places(name)
            norm.on_train, norm.on_val = (
                each.tallies.get((name, 0)) for each in (on_train, on_val)
            )
        norms = [probe.norms[name] for name in dict.fromkeys([*ran, *probe.norms])]
        called_as = ", ".join(dict.fromkeys(way.words for way in probe.ways.values()))
        found = Findings(
            norms, probe.layers.build, called_as, train_reading, val_reading, bool(probe.call)
        )
        if self.train.batches:
            self._experiment(found)
        return found

    def _experiment(self, found: Findings) -> None:
        sameness = Sameness(found, self.probe, self.train.batches + self.val.batches[:1])
        _record(found, twice=sameness.twice, alone=sameness.alone)
        seen = (each for passes in self.train.read for each in passes.values())
        self.val.has_true_labels = beats_guessing([each.marks for each in seen])
        if not found.twice or found.twice.start:  # other draws would count as a change
            self.train.read, self.val.read = [], []
        val = self.val if self.val.batches else None
        statistics = StatisticsExperiments(found, self.train, val, self.in_training)
        statistics.carry_out()
        modes = TwoModes(statistics)
        found.labels = labels_of(modes.own.marks)
        _record(found, own_statistics=modes.own_statistics, other_modes=modes.other_modes)
        found.has_labels = any(statistics.on(statistics.scored, statistics.stored).marks)
        if found.has_labels:
            for repair in (trying.cleaned, trying.calmed, trying.as_instances):
                _record(found, **{repair.__name__: partial(repair, statistics)})

    def _read(self, batches: Iterable[Any], kept: Kept, intake: Intake) -> Reading:
        chosen, count = loading.sample_of(batches, self.most)
        reading = Reading(kept.loader, is_used_up=isinstance(batches, Iterator))
        for number, batch in enumerate(loading.with_progress(chosen, count, kept.loader)):
            where = say("batch {number} of {loader}", number=number, loader=kept.loader)
            reading.batches += 1
            reading.sizes.append(samples_in(batch))
            passes: dict[str, Pass] = {}
            unsound = self._as_in_training(batch, where, passes) if kept is self.train else None
            if unsound := unsound or self._as_in_evaluation(batch, where, passes, intake):
                reading.not_finite[number] = unsound
            else:
                kept.offer(batch, passes)
        reading.only_the_start = count is None and reading.batches == self.most
        return reading

    def _as_in_training(self, batch: Any, where: str, passes: dict[str, Pass]) -> Start | None:
        """Measure what the norms receive, while those before them use the batch's statistics."""
        probe, has_met = self.probe, self.probe.has_met
        probe.meet(batch)
        if not probe.norms:
            return None
        setting = Setting(probe.layers.calm, probe.held())
        done = passes["own"] = probe.run(batch, setting, self.in_training, where)
        if unsound := self._unsound(done, batch, setting):
            return unsound
        self.in_training.add(done)
        if not has_met or not self.fixed.keys() >= done.calls.keys():
            self.fixed = self.in_training.values() | self.fixed | probe.stored()
        return None

    def _as_in_evaluation(
        self, batch: Any, where: str, passes: dict[str, Pass], intake: Intake
    ) -> Start | None:
        """Here no sample affects another, so the batches may have any size and order."""
        setting = Setting(self.probe.layers.calm, self.fixed)
        done = passes["stored"] = self.probe.run(batch, setting, intake, where)
        passes.setdefault("own", done)  # with no norms, there is no difference
        if not (unsound := self._unsound(done, batch, setting)):
            intake.add(done)
        return unsound

    def _unsound(self, done: Pass, batch: Any, setting: Setting) -> Start | None:
        """Where NaN or infinity is first seen. Only the first such batch is traced."""
        if done.not_finite is not None:
            return Start("", done.not_finite)
        outputs = floats_in(done.output).values()
        has_more = any(each.numel() > 1 for each in outputs)  # then a loss does not count
        if all(is_sound(each) for each in outputs if each.ndim or not has_more):
            return None
        self.unsound = self.unsound or Trace(self.probe, batch, setting).first_unsound or Start("")
        return self.unsound


def _record(found: Findings, **experiments: Callable[[], Any]) -> None:
    """Carry each out, and note under its name what it gives, or why it gives nothing."""
    for name, experiment in experiments.items():
        try:
            setattr(found, name, experiment())
        except RunError as error:
            found.failures[name] = Note("it raised", error=error.first.rstrip("."))
        except UndecidedError as error:
            found.failures[name] = error.args[0]
