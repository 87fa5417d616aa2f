"""Try a learner's function on the test inputs, and find what is wrong with it."""

import re
from itertools import permutations

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.exercises.finding.diagnosis import Diagnosis
from bnlab.exercises.finding.probes import fixed_size
from bnlab.exercises.records import Cause, Example, Finding
from bnlab.exercises.running.attempts import Watcher, attempt, in_our_order, reordered
from bnlab.exercises.running.cases import Case, cases
from bnlab.exercises.running.comparing import agree, all_agree, answer
from bnlab.words import Note

SIZES = {"m", "n", "N", "D", "C", "T", "mu", "var", "s"}  # never constants, if read from a notebook


class Marking:
    """One function, marked on one exercise. Causes are collected as they come to light.

    With `does_more`, the function has other work too, so its local values may match no step.
    """

    def __init__(self, exercise: Exercise, function: Function, does_more: bool = False) -> None:
        self.exercise, self.does_more = exercise, does_more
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
        if exercise.given and all(self._matches(case, exercise.given) for case in self.plain):
            return Finding([Note("as given")], "not attempted yet")
        return self._explain(failed, causes)

    def _explain(self, failed: list[Case], causes: list[Note]) -> Finding:
        exercise, case = self.exercise, failed[0]
        ran = sorted((c for c in self.plain if self.attempts[c].outputs), key=lambda c: not c.small)
        passed = [each.values for each in self.attempts if each not in failed]
        found: list[Note] = []
        wrong, hint = list(range(len(exercise.outputs))), []
        if case.quirk:
            found = [Cause(f"fails with {case.quirk}")]
        elif size := fixed_size(exercise, passed, [each.values for each in failed]):
            found = [size]
        elif len(ran) > 2 and ran[0].small and set(failed) & set(ran):
            results = [self.attempts[each].outputs for each in ran]
            values = [each.values for each in ran]
            diagnosis = Diagnosis(exercise, self.function, values, results, self.watcher.locals)
            found, wrong = diagnosis.causes, diagnosis.wrong
            if wrong and not found and not self.does_more:
                hint = diagnosis.first_stray_value()
        causes = self._borrowed(sure_only=bool(found)) + causes + found
        return self._show(failed, wrong, causes, hint)

    def _show(
        self, failed: list[Case], wrong: list[int], causes: list[Note], hint: list[Note]
    ) -> Finding:
        """Add the first input on which it stops, or on which an unexplained output is wrong."""
        exercise, first = self.exercise, self.exercise.arguments[0]
        for case in failed:
            done = self.attempts[case]
            given = {"argument": first, "shape": np.shape(case.values[first])}
            if done.untouched:
                return Finding([*causes, Note("untouched: part", function=done.untouched, **given)])
            if done.problem:
                where = [Note("the input", **given)] * bool(done.crash)
                return Finding([*causes, done.problem, *where], crash=done.crash)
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

    def _conduct(self, numbers_are_right: bool) -> list[Note]:
        """What is wrong besides the numbers."""
        exercise, causes = self.exercise, list[Note]()
        if exercise.forbids and any(re.search(exercise.forbids, c) for c in self.watcher.calls):
            causes.append(Cause("calls bnlab"))
        if self.is_reordered:
            kind = "arguments in another order" + ": right numbers" * numbers_are_right
            causes.append(Cause(kind, signature=exercise.signature))
        if name := next((done.changed for done in self.attempts.values() if done.changed), ""):
            causes.append(Cause("input changed", argument=name))
        return causes

    def _borrowed(self, sure_only: bool) -> list[Note]:
        """A single number from the notebook may be a harmless constant, unless its name tells."""
        telling = SIZES | set(self.exercise.arguments)
        return [
            Cause("notebook variable {variable}", variable=name)
            for name, value in self.watcher.borrowed().items()
            if np.ndim(value) or name in telling or not (sure_only or name.isupper())
        ]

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
