"""Try edits, the cheapest first. If none is enough, go on from the few that came nearest."""

import numpy as np
from numpy.exceptions import AxisError

from bnlab.exercises.finding.families import IN_PYTHON, LOOSE, PLAIN, families, is_mechanical
from bnlab.exercises.finding.mending.code import SURE, Edit
from bnlab.exercises.finding.mending.offers import offered, together
from bnlab.exercises.finding.mending.trials import FEW_LINES, MANY_LINES, Steps, Test, Trial
from bnlab.exercises.records import Cause
from bnlab.exercises.running.attempts import Attempt
from bnlab.exercises.running.comparing import agree, answer
from bnlab.exercises.running.source import Source, Trace

# The work that may have been done by the end of the first, second and third edit. It is counted,
# and not timed, so that a verdict is the same on every machine. A unit is about a microsecond.
BUDGETS = 200_000, 340_000, 400_000
FOLLOWED = 4  # of the edits that came nearest

# Their mended lines are not shown: they would give the math away, or one line is not the mend.
NOT_SHOWN = {"method not called: with an axis", "total overwritten: no total"}
NOT_SHOWN |= {"wrong index", "wrong index: through", "extra index", "loop skips the first: several"}
NOT_SHOWN |= {"total not started at 0: first", "wrong index: idle"}
# These get past a crash by a guess at what was meant.
GUESSES = {"undefined name", "notebook variable {variable}", "extra option", "wrong index: from 1"}
# After one of these, it is a good sign if only one slip in the math is left.
OF_TURNS = {"wrong index", "loop of the wrong length", "index missing: stored", "inside the loop"}
OF_TURNS |= {"count for a position"}
UNHOOK = {"extra index", "wrong index", "wrong name"}  # these can take a loop's variable out of use


class Mending:
    """A mend must pass all the `tests`. The answer fails the first, which is small.

    An edit is tried earlier if it is of the family of a cause in `hints`.
    """

    def __init__(self, source: Source, tests: list[Test], hints: list[Cause]) -> None:
        self.tests, self.work = tests, 0.0
        self.rights = [answer(t.exercise, t.exercise.right, t.values) for t in tests]
        self.hinted = {family for hint in hints for family in families(hint)}
        self.steps = Steps(tests[0])
        self.start = self._try(source, [], 0)
        self.single: list[Trial] = []  # those of one edit that were not enough

    def mend(self) -> list[Cause]:
        """The likeliest edits after which the answer passes."""
        followed = [] if all(self.start.right) else [self.start]  # then the twin is not like it
        for budget in BUDGETS:
            passing, tried = self._one_more(followed, budget)
            self.single = self.single or tried
            if passing:
                best = max(passing, key=_merit)
                return [*map(self._with_its_witness, best.causes)]
            followed = sorted(tried, key=lambda trial: -trial.nearness)[:FOLLOWED]
        return []

    def first_of_several(self) -> list[Cause]:
        """Call it after `mend`. An edit that is not enough, and yet has shown itself to be due."""
        hopeful = sorted(self.single, key=lambda t: (t.causes[0].kind not in PLAIN, -t.nearness))
        for trial in filter(self._is_due, hopeful):
            (cause,) = trial.causes
            return [cause.at(*cause.places, mended=cause.mended * (trial.cost <= SURE))]
        return []

    def _with_its_witness(self, cause: Cause) -> Cause:
        """A later edit may have shown its worth when it was tried alone."""
        alone = [trial.causes[0] for trial in self.single]
        same = (each for each in alone if (each.kind, each.places) == (cause.kind, cause.places))
        cause.has_a_witness = cause.has_a_witness or any(each.has_a_witness for each in same)
        return cause

    def _is_due(self, trial: Trial) -> bool:
        start, (cause,) = self.start, trial.causes
        if cause.kind in PLAIN:
            return bool(trial.done.outputs)
        if trial.spoils(start) or cause.kind in GUESSES:
            return False
        is_no_axis = start.done.crash and isinstance(start.done.crash.error, AxisError)
        if is_no_axis and "shape" in families(cause):
            return False  # any new axis gets past that
        if start.done.crash and trial.cost <= SURE and is_mechanical(cause):
            gets_further = trial.trace.lines > start.trace.lines or not trial.done.crash
            return gets_further and not trial.done.problem
        if cause.pattern in LOOSE or not trial.has_shapes:
            return False
        if cause.mends_a_result and all(np.less_equal(start.right, trial.right)):
            return self._passes_the_rest(trial)
        is_likely = is_mechanical(cause) and (cause.ends_a_crash or trial.cost <= SURE)
        is_likely = is_likely or cause.kind in OF_TURNS or trial.steps_held > start.steps_held + 1
        return is_likely and self.steps.are_one_slip_from(trial.done.outputs)

    def _one_more(self, followed: list[Trial], budget: float) -> tuple[list[Trial], list[Trial]]:
        """The trials that pass after one more edit, and those that do not."""
        # To make the edits is work too, and half of what is left is kept for trying them.
        halfway = (self.work + budget) / 2
        options = [
            (edit, k, trial)
            for k, trial in enumerate(followed)
            if self.work < halfway
            for edit in self._edits(trial)
        ]
        options.sort(key=lambda option: option[0].cost + 0.15 * option[1])
        tried: list[Trial] = []
        passing: list[Trial] = []
        for edit, _, before in options:
            if self.work > budget or (passing and before.cost + edit.cost > passing[0].cost + 0.7):
                break
            trial = self._after(edit, before)
            may_unhook = trial.causes[-1].pattern in UNHOOK and trial.done.outputs
            if may_unhook and trial.idle_loops > before.idle_loops:
                continue  # it works around the loop, and does not mend it
            is_math = not any(map(is_mechanical, trial.causes))
            if all(trial.right) and is_math and trial.spoils(self.start):
                continue  # it makes up for the slip in a place that was right
            if all(trial.right) and self._passes_the_rest(trial):
                passing.append(self._trimmed(edit, before, trial))
            elif trial.trace.count > 1 and not _same(trial.done, before.done):  # it compiled
                tried.append(trial)
        return passing, tried

    def _trimmed(self, edit: Edit, before: Trial, trial: Trial) -> Trial:
        """The same, without those of several like edits that it can do without."""
        needed = list(edit.members)
        for member in edit.members:
            if rest := [each for each in needed if each is not member]:
                fewer = together(rest)
                fewer.kind, fewer.cost = edit.kind, edit.cost
                other = self._after(fewer, before)
                if all(other.right) and self._passes_the_rest(other):
                    needed, trial = rest, other
        return trial

    def _edits(self, trial: Trial) -> list[Edit]:
        edits = offered(trial, self.tests[0], self.start.source)
        self.work += 15 * len(edits) + 10 * len(trial.source.text) + 20 * trial.trace.count
        for edit in edits:
            edit.cost -= 0.25 * bool(self.hinted & families(Cause(edit.kind)))
        return edits

    def _after(self, edit: Edit, before: Trial) -> Trial:
        old, new = before.source, before.source.edited(edit.changes)
        starts = (each.changes[0][0] for each in edit.members or [edit])
        lines = sorted({old.text.count("\n", 0, start) for start in starts})
        cause = Cause(edit.kind, **edit.facts)
        is_shown = {cause.kind, cause.pattern} & IN_PYTHON and cause.kind not in NOT_SHOWN
        shown = new.text.split("\n")[lines[0]].strip() if is_shown else ""
        shown = shown if old.text.split("\n")[lines[0]].strip() == old.places[lines[0]].line else ""
        cause = cause.at(*(old.places[line] for line in lines), mended=shown)
        trial = self._try(new, [*before.causes, cause], before.cost + edit.cost)
        cause.is_in_right_math = edit.is_in_right_math
        cause.mends_a_result = sum(trial.right) > sum(before.right)
        cause.ends_a_crash = bool(before.done.crash) and not _same(trial.done, before.done)
        is_nearer = cause.mends_a_result or trial.steps_held > before.steps_held
        is_nearer = is_nearer or trial.is_a_known_mistake > before.is_a_known_mistake
        cause.has_a_witness = (
            edit.cost <= 1.4 * SURE or cause.ends_a_crash or (is_nearer and not all(trial.right))
        )
        return trial

    def _try(self, source: Source, causes: list[Cause], cost: float) -> Trial:
        done, trace, right = self._run(source, 0, FEW_LINES)
        has_shapes = [each.shape for each in done.outputs] == [r.shape for r in self.rights[0]]
        return Trial(source, causes, cost, done, trace, right, has_shapes, self.steps)

    def _passes_the_rest(self, trial: Trial) -> bool:
        """Whether the results that are right on the first test are so on all."""
        for k, test in enumerate(self.tests[1:], start=1):
            right = self._run(trial.source, k, MANY_LINES)[2]
            due = trial.right if test.exercise is self.tests[0].exercise else True
            if not np.less_equal(due, right).all():
                return False
        return True

    def _run(self, source: Source, number: int, most: int) -> tuple[Attempt, Trace, list[bool]]:
        done = self.tests[number].run(source, trace := Trace(most))
        self.work += 100 + 0.9 * len(source.text) + 2.5 * trace.count
        right = [agree(*pair) for pair in zip(done.outputs, self.rights[number], strict=False)]
        return done, trace, right or [False]


def _merit(passing: Trial) -> float:
    """Where a value has been lost, other names may give the right numbers by a detour."""
    is_lost = passing.causes[-1].kind == "old value lost"
    return passing.nearness - 0.1 * len(passing.trace.lines) + 1.2 * is_lost


def _same(one: Attempt, other: Attempt) -> bool:
    """Whether an edit has changed nothing."""
    if one.crash and other.crash:
        return str(one.crash.error) == str(other.crash.error)
    return len(one.outputs) == len(other.outputs) and all(
        map(np.array_equal, one.outputs, other.outputs)
    )
