"""Run a twin of an answer, and measure how near to right it comes."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.exercises.finding.families import families
from bnlab.exercises.finding.mending.code import SURE, is_idle
from bnlab.exercises.finding.search import ONE_SLIP, Search
from bnlab.exercises.records import Cause
from bnlab.exercises.running.attempts import Attempt, attempt
from bnlab.exercises.running.cases import cases
from bnlab.exercises.running.comparing import agree, all_agree, answer
from bnlab.exercises.running.source import EndlessError, Source, Trace, frames_of_twin
from bnlab.exercises.running.worked import Numbers, Worked, numbers
from bnlab.inputs import Array

FEW_LINES, MANY_LINES = 1500, 60_000  # that a twin may run on the first test, and on any other


class Test(NamedTuple):
    """One input. `adapt` makes the function to call from the answer, which may be a class."""

    exercise: Exercise
    values: dict[str, Any]
    adapt: Callable[[Any], Function]

    def run(self, source: Source, trace: Trace, worked: Worked | None = None) -> Attempt:
        def twin(*given: Any) -> Any:
            return self.adapt(source.twin(worked))(*given)

        return attempt(self.exercise, twin, self.values, trace)

    def is_passed_by(self, source: Source) -> bool:
        right = answer(self.exercise, self.exercise.right, self.values)
        return all_agree(self.run(source, Trace(MANY_LINES)).outputs, right)

    def worked(self, source: Source) -> Worked:
        self.run(source, Trace(MANY_LINES), worked := Worked())
        return worked


class Steps:
    """What the exercise's steps give on one test: right, and with one slip."""

    def __init__(self, test: Test) -> None:
        self.exercise, self.values = exercise, _ = test.exercise, test.values
        given = {name: test.values[name] for name in exercise.arguments}
        self.search = exercise.formulas and Search(exercise.formulas, [given], [])
        values = self.search.right_values(exercise.outputs) if self.search else []
        plain = set().union(*map(numbers, test.values.values()))
        self.all = list({frozenset(numbers(value) - plain) for value in values})

    @cached_property
    def _known(self) -> list[list[Array]]:
        forms = [form for mistake in self.exercise.mistakes for form in mistake.forms]
        return [answer(self.exercise, form, self.values) for form in [self.exercise.right, *forms]]

    def are_known(self, outputs: list[Array]) -> bool:
        """Whether they are those of one of the exercise's own mistakes."""
        return any(all_agree(outputs, known) for known in self._known[1:])

    def are_one_slip_from(self, outputs: list[Array]) -> bool:
        """Whether each of these is right, or is what one slip or one known mistake gives."""
        return all(output.size > 1 for output in outputs) and all(  # one number proves too little
            any(agree(output, known[k]) for known in self._known)
            or (self.search and self.search.explain(self.exercise.outputs[k], [output], ONE_SLIP))
            for k, output in enumerate(outputs)
        )

    def holding(self, some: Numbers) -> set[int]:
        """Those that hold all these numbers. In a loop, a value is only a part of its step."""
        return {k for k, step in enumerate(self.all) if some and some <= step}


@dataclass
class Trial:
    """A twin after some edits, and how it fared on the first test."""

    source: Source
    causes: list[Cause]
    cost: float
    done: Attempt
    trace: Trace
    right: list[bool]
    has_shapes: bool  # the right ones
    steps: Steps

    @cached_property
    def right_names(self) -> dict[str, set[int]]:
        """The variables that end with a value that a right answer has, with those steps."""
        found = {name: self.steps.holding(numbers(v)) for name, v in self.trace.values.items()}
        return {name: steps for name, steps in found.items() if steps}

    @cached_property
    def steps_held(self) -> int:
        return len({min(each) for each in self.right_names.values()})

    @cached_property
    def idle_loops(self) -> int:
        text = self.source.text
        return sum(map(is_idle, ast.walk(ast.parse(text)))) if "for " in text else 0

    @cached_property
    def is_a_known_mistake(self) -> bool:
        return self.has_shapes and self.steps.are_known(self.done.outputs)

    @property
    def is_suspect(self) -> bool:
        """Whether the edit is of a loop that a right answer would hardly have."""
        return 0 < self.cost <= SURE and "loop" in families(self.causes[0])

    @cached_property
    def nearness(self) -> float:
        """It counts the results that are right, and the steps that its variables hold."""
        ran = 2 * bool(self.done.outputs) + 0.1 * len(self.trace.lines)
        ran += self.has_shapes + 2 * (self.is_suspect and self.has_shapes)
        ran += self.is_a_known_mistake
        return ran + 2 * sum(self.right) + self.steps_held - 1.5 * self.cost

    def spoils(self, start: "Trial") -> bool:
        """Whether a variable that was right at the start is right no longer."""
        return any(
            name not in self.right_names and numbers(self.trace.values.get(name))
            for name in start.right_names
        )


def with_sound_helpers(source: Source, exercises: Mapping[str, object]) -> Source:
    """Note which of its helpers are right answers to other exercises."""
    sound, values = set(), cases()[0].values
    for name in {place.function for place in source.places} - {source.name}:
        if isinstance(exercise := exercises.get(name), Exercise):
            test = Test(exercise, values, lambda function: function)
            if test.is_passed_by(replace(source, name=name)):
                sound.add(name)
    return replace(source, sound=frozenset(sound))


def endless_loop(exercise: Exercise, source: Source) -> Cause | None:
    """Try a twin first, as nothing could stop the answer itself in a notebook."""
    loops = [n.lineno for n in ast.walk(ast.parse(source.text)) if isinstance(n, ast.While)]
    for case in cases()[:2] if loops else []:
        test = Test(exercise, case.values, lambda function: function)
        crash = test.run(source, Trace(MANY_LINES, largest=np.inf)).crash
        if crash and isinstance(crash.error, EndlessError):
            stopped = frames_of_twin(crash.error)[-1][1][0]
            line = max((number for number in loops if number <= stopped), default=loops[0])
            return Cause("endless loop").at(source.places[line - 1])
    return None
