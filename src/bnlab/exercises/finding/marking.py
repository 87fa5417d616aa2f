"""Try a learner's function on the test inputs, and find what is wrong with it."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import permutations
from typing import Any

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.exercises.finding import crashes
from bnlab.exercises.finding.diagnosis import Diagnosis
from bnlab.exercises.finding.mending.search import Mending
from bnlab.exercises.finding.mending.trials import MANY_LINES, Test
from bnlab.exercises.finding.probes import condition, fixed_size
from bnlab.exercises.finding.reconciling import Evidence
from bnlab.exercises.finding.stubs import is_rewritten
from bnlab.exercises.records import Cause, Crash, Example, Finding, Place
from bnlab.exercises.running.attempts import Watcher, attempt, in_our_order, reordered
from bnlab.exercises.running.cases import Case, cases
from bnlab.exercises.running.comparing import agree, all_agree, answer
from bnlab.exercises.running.source import Source, Trace
from bnlab.words import Note

SIZES = {"m", "n", "N", "D", "C", "T", "mu", "var", "s"}  # never constants, if read from a notebook


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A search makes so many objects that Python would stop to scan all of the notebook's."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Marking:
    """One function, marked on one exercise. Causes are collected as they come to light.

    For a class, `adapt` makes the function to mark, and `others` are the tests of its other parts.
    """

    def __init__(
        self,
        exercise: Exercise,
        given: Any,
        source: Source | None,
        adapt: Callable[[Any], Function] = lambda function: function,
        others: tuple[Test, ...] = (),
    ) -> None:
        self.exercise, self.source, self.adapt, self.others = exercise, source, adapt, others
        function = adapt(given)
        self.cases = [
            case
            for case in cases()
            if len(case.values["x"]) >= exercise.least_rows
            and not (case.quirk and case.quirk == exercise.skips)
        ]
        self.plain = [case for case in self.cases if not case.quirk]
        twin = in_our_order(exercise, function) or self._order_that_works(function)
        self.function, self.is_reordered = twin or function, twin is not None
        self.watcher = Watcher(function)
        self.attempts = {
            case: attempt(
                exercise, self.function, case.values, self.watcher if case.small else None
            )
            for case in self.plain
        }

    def find(self) -> Finding:
        exercise, failed = self.exercise, self._failed()
        if not failed:  # only now the awkward inputs, where wrong code may fail for a second reason
            for case in self.cases[len(self.plain) :]:
                self.attempts[case] = attempt(exercise, self.function, case.values)
            failed = self._failed()
        causes = self._conduct(numbers_are_right=not failed)
        if not failed and not causes:
            return Finding([Note("right", count=len(self.cases))], "correct")
        if not failed:
            return Finding(causes)
        if (
            (given := exercise.given)
            and all(self._matches(case, given) for case in self.plain)
            and not is_rewritten(self.function, given)
        ):
            return Finding([Note("as given")], "not attempted yet")
        return self._explain(failed, causes)

    @_without_collecting()
    def _explain(self, failed: list[Case], causes: list[Note]) -> Finding:
        exercise, case = self.exercise, failed[0]
        ran = sorted((c for c in self.plain if self.attempts[c].outputs), key=lambda c: not c.small)
        passed = [each.values for each in self.attempts if each not in failed]
        found: list[Note] = []
        everything = list(range(len(exercise.outputs)))
        wrong, hint = everything, []
        if case.quirk:
            found = [Note(f"fails with {case.quirk}")]
        elif size := fixed_size(exercise, passed, [each.values for each in failed]):
            found = [size]
        elif len(ran) > 2 and ran[0].small and set(failed) & set(ran):
            results = [self.attempts[each].outputs for each in ran]
            values = [each.values for each in ran]
            test = Test(exercise, values[0], self.adapt)
            worked = test.worked(self.source) if self.source else None
            diagnosis = Diagnosis(
                exercise, self.function, values, results, self.watcher.locals, worked, self.source
            )
            found, wrong = diagnosis.causes, diagnosis.wrong
            if (wrong or found) and all(map(_is_doubtful, found)):
                hint = diagnosis.right_so_far() + condition(exercise, self.function, values[:3])
        if left_over := self._borrowed(sure_only=True):  # its numbers then mean nothing
            found, wrong, hint = [], [], []
        mended = self._by_mending(failed, found, is_explained=bool(found) and not wrong)
        if any(isinstance(each, Cause) for each in mended):
            return self._show(failed[:1], [], causes + mended, [], is_mended=True)
        if mended and found:  # the edit and the steps tell two stories, and either may be false
            found, wrong = [], everything
        sure = [each for each in found if not _is_doubtful(each)]
        if sure != found:
            found = [*sure, Note("more to find")] if sure else []
            wrong = wrong if sure else everything
        causes = (left_over or self._borrowed(sure_only=bool(found))) + causes + found
        return self._show(failed, wrong, causes, mended or hint)

    def _by_mending(self, failed: list[Case], found: list[Note], is_explained: bool) -> list[Note]:
        """What edits of the answer show, in the words of `found` where those agree."""
        first = next((case for case in failed if case.small), failed[0])
        done = self.attempts[first]
        if not self.source or self.is_reordered or done.untouched:
            return []
        is_empty = done.problem and done.problem.kind in ("no return", "print for return")
        if done.problem and not done.crash and not (is_empty and "return " in self.source.text):
            return []
        rest = [case for case in self.cases if case is not first and case.values["x"].size < 100]
        tests = [Test(self.exercise, case.values, self.adapt) for case in (first, *rest)]
        # Almost any edit ends a division by 0, and the line may belong to another part.
        is_by_zero = done.crash and isinstance(done.crash.error, ZeroDivisionError)
        tests += [test for test in self.others if is_by_zero or test.is_passed_by(self.source)]
        hints = [each for each in found if isinstance(each, Cause)]
        mending = Mending(self.source, tests, hints)
        why = done.crash and self._explain_crash(done.crash, first)[0]
        return Evidence(hints, is_explained, why, self.exercise.reference).told(mending)

    def _show(
        self,
        failed: list[Case],
        wrong: list[int],
        causes: list[Note],
        hint: list[Note],
        is_mended: bool = False,
    ) -> Finding:
        """Add the first input on which it stops, or on which an unexplained output is wrong."""
        exercise = self.exercise
        for case in failed:
            first = max(exercise.arguments, key=lambda name: np.ndim(case.values[name]))
            done = self.attempts[case]
            given = {"argument": first, "shape": np.shape(case.values[first])}
            if done.untouched:
                return Finding([*causes, Note("untouched: part", function=done.untouched, **given)])
            if done.problem:
                return Finding([*causes, *[done.problem] * (not is_mended)], crash=done.crash)
            if done.crash:
                found, values = self._explain_crash(done.crash, case)
                values = [v for v in values if v.facts != {"value": first, "shape": given["shape"]}]
                said = [found] * (not is_mended) + [Note("the input", **given).then(*values)]
                return Finding([*causes, *said], crash=done.crash)
            rights = answer(exercise, exercise.right, case.values)
            for i in (i for i in wrong if not agree(done.outputs[i], rights[i])):
                name, yours, right = exercise.outputs[i], done.outputs[i], rights[i]
                kind = "wrong values" if np.isfinite(yours).all() else "not finite"
                kind = kind if yours.shape == right.shape else "wrong shape"
                note = Note(kind, output=name, yours=yours.shape, right=right.shape, **given)
                note = note if causes else note.then(Note("no cause"))
                note = note.then(Note("compare", equations=exercise.reference))
                inputs = {argument: case.values[argument] for argument in exercise.arguments}
                return Finding([*causes, note, *hint], example=Example(inputs, name, yours, right))
        return Finding(causes)

    def _explain_crash(self, crash: Crash, case: Case) -> tuple[Note, list[Note]]:
        test = Test(self.exercise, case.values, self.adapt)
        twins = test.run(self.source, Trace(MANY_LINES)).crash if self.source else None
        return crashes.explain(crash, self.source, twins)

    def _conduct(self, numbers_are_right: bool) -> list[Note]:
        """What is wrong besides the numbers."""
        exercise, causes = self.exercise, list[Note]()
        is_forbidden = any(re.search(exercise.forbids or "$^", c) for c in self.watcher.calls)
        if is_forbidden or (numbers_are_right and self.watcher.has_run(exercise.right)):
            causes.append(Cause("calls bnlab"))
        if self.is_reordered:
            kind = "arguments in another order" + ": right numbers" * numbers_are_right
            causes.append(Cause(kind, signature=exercise.signature))
        if name := next((done.changed for done in self.attempts.values() if done.changed), ""):
            causes.append(self._input_changed(name))
        return causes

    def _borrowed(self, sure_only: bool) -> list[Note]:
        """A single number from the notebook may be a harmless constant, unless its name tells."""
        telling = SIZES | set(self.exercise.arguments)
        return [
            Cause("notebook variable {variable}", variable=name).at(
                *self._first_line(rf"^[^#]*(?<![\w.]){name}\b", self.watcher.lines_reading(name))
            )
            for name, value in self.watcher.borrowed().items()
            if isinstance(value, list)
            or np.ndim(value)
            or name in telling
            or not (sure_only or name.isupper())
        ]

    def _input_changed(self, name: str) -> Cause:
        """It is placed where the array is written into, or else where it gets a second name."""
        if written := self._first_line(rf"^{name}(\[.*\] *[-+*/]*| *[-+*/]+)=(?!=)"):
            return Cause("input changed", argument=name).at(*written)
        named = self._first_line(rf"^\w+ *= *{name}(\[[^]]*\]|\.T|\.reshape\([^)]*\))? *(#.*)?$")
        return Cause("input changed" + ": second name" * bool(named), argument=name).at(*named)

    def _first_line(self, pattern: str, among: set[int] | None = None) -> list[Place]:
        places = self.source.places if self.source else ()
        matching = (place for place in places if re.search(pattern, place.line))
        return [place for place in matching if not among or place.number in among][:1]

    def _order_that_works(self, function: Function) -> Function | None:
        """For arguments under other names, such as a, b and c: try them in every order."""
        exercise, code = self.exercise, getattr(function, "__code__", None)
        names = code.co_varnames[: code.co_argcount] if code else ()
        if not 1 < len(names) <= 4 or list(names) == exercise.arguments:
            return None
        values = self.plain[1].values
        right = answer(exercise, exercise.right, values)
        for order in permutations(range(len(exercise.arguments))):
            twin = reordered(function, list(order))
            if all_agree(attempt(exercise, twin, values).outputs, right):
                return twin if list(order) != sorted(order) else None
        return None

    def _failed(self) -> list[Case]:
        return [case for case in self.attempts if not self._matches(case, self.exercise.right)]

    def _matches(self, case: Case, function: Function) -> bool:
        return all_agree(self.attempts[case].outputs, answer(self.exercise, function, case.values))


def _is_doubtful(note: Note) -> bool:
    return isinstance(note, Cause) and note.is_doubtful
