"""Try edits, the cheapest first. If none is enough, go on from the few that came nearest."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.exercises.finding.families import IN_PYTHON, families
from bnlab.exercises.finding.mending import brackets, formula, indices, loops, python
from bnlab.exercises.finding.mending.code import SURE, Code, Edit, names_in
from bnlab.exercises.records import Cause
from bnlab.exercises.running.attempts import Attempt, attempt
from bnlab.exercises.running.cases import cases
from bnlab.exercises.running.comparing import agree, answer
from bnlab.exercises.running.source import FILE, EndlessError, Source, Trace
from bnlab.inputs import Array

# The work that may have been done by the end of the first, second and third edit. It is counted,
# and not timed, so that a verdict is the same on every machine. A unit is about a microsecond.
BUDGETS = 160_000, 330_000, 400_000
FEW_LINES, MANY_LINES = 1500, 60_000  # that a twin may run on the first test, and on any other
FOLLOWED = 4  # of the edits that came nearest

# These move whole lines, and are told at the first of them.
WHOLE_LINES = {"inside the loop", "outside the loop", "total restarted", "total never reset"}
WHOLE_LINES |= {"counter raised too early", "counter used twice", "total overwritten: no total"}
WHOLE_LINES |= {"array changes while it is read"}
UNHOOK = {"extra index", "wrong index", "wrong name"}  # these can take a loop's variable out of use


class Test(NamedTuple):
    """One input. `adapt` makes the function to call from the answer, which may be a class."""

    exercise: Exercise
    values: dict[str, Any]
    adapt: Callable[[Any], Function]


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
    known: set[str]

    @property
    def is_suspect(self) -> bool:
        """Whether the edit is of a loop that a right answer would hardly have."""
        return 0 < self.cost <= SURE and "loop" in families(self.causes[0])

    @cached_property
    def nearness(self) -> float:
        """It counts the results that are right, and the local values that a right answer has."""
        steps = {mark for value in self.trace.values.values() if (mark := fingerprint(value))}
        ran = 2 * bool(self.done.outputs) + 0.1 * len(self.trace.lines)
        ran += self.has_shapes + 2 * (self.is_suspect and self.has_shapes)
        return ran + 2 * sum(self.right) + len(steps & self.known) - 1.5 * self.cost


def fingerprint(value: Any) -> str:
    """A short text that equal arrays of floats share, whatever their shape."""
    if not isinstance(value, np.ndarray | float) or np.asarray(value).dtype != float:
        return ""
    return f"{np.exp(np.arctan(value)).sum() / (np.size(value) or 1):.6f}"


class Mending:
    """A mend must pass all the `tests`. The answer fails the first, which is small.

    `steps` holds the values that a right answer may work out on that test. An edit is tried
    earlier if it is of the family of a cause in `hints`.
    """

    def __init__(
        self, source: Source, tests: list[Test], steps: list[Array], hints: list[Cause]
    ) -> None:
        self.tests, self.work = tests, 0.0
        self.rights = [answer(t.exercise, t.exercise.right, t.values) for t in tests]
        self.hinted = {family for hint in hints for family in families(hint)}
        self.known = {fingerprint(value) for value in steps} - {fingerprint(0.0), ""}
        self.start = self._try(source, [], 0)

    def mend(self) -> Trial | None:
        """The likeliest edits after which the answer passes."""
        followed = [] if all(self.start.right) else [self.start]  # then the twin is not like it
        for budget in BUDGETS:
            options = [
                (edit, rank, trial)
                for rank, trial in enumerate(followed)
                for edit in self._edits(trial)
            ]
            options.sort(key=lambda option: option[0].cost + 0.15 * option[1])
            tried: list[Trial] = []
            passing: list[Trial] = []
            for edit, _, before in options:
                if self.work > budget or (
                    passing and before.cost + edit.cost > passing[0].cost + 0.7
                ):
                    break
                trial = self._after(edit, before)
                if (
                    edit.kind in UNHOOK
                    and trial.done.outputs
                    and _idle_loops(trial.source) > _idle_loops(before.source)
                ):
                    continue  # it works around the loop, and does not mend it
                if all(trial.right) and self._passes_the_rest(trial.source):
                    passing.append(trial)
                elif trial.trace.count > 1 and not _same(trial.done, before.done):  # it compiled
                    tried.append(trial)
            if passing:
                return max(passing, key=lambda trial: trial.nearness - 0.1 * len(trial.trace.lines))
            followed = sorted(tried, key=lambda trial: -trial.nearness)[:FOLLOWED]
        return None

    def _edits(self, trial: Trial) -> list[Edit]:
        """Those on lines that ran. Later ones come first, as they claim the least."""
        code = Code(trial.source.text, trial.trace.values)
        nodes = [
            node for node in code.nodes[1:] if not isinstance(node, ast.expr_context | ast.operator)
        ]
        edits = [
            e
            for node in nodes
            for each in (python, loops, indices, brackets, formula)
            for e in each.of(code, node)
        ]
        self.work += 25 * len(edits)
        groups: dict[object, list[Edit]] = {}
        for edit in (edit for edit in edits if edit.alike is not None):
            groups.setdefault((edit.kind, edit.alike), []).append(edit)
        for first, *others in (group for group in groups.values() if len(group) > 1):
            changes = tuple(change for edit in (first, *others) for change in edit.changes)
            edits.append(Edit(first.kind, first.cost + 0.05, changes, first.facts))
        statements = [set(_own_lines(node)) for node in nodes if isinstance(node, ast.stmt)]
        ran = {number for lines in statements if lines & trial.trace.lines for number in lines}
        if trial.done.crash and isinstance(trial.done.crash.error, TypeError | AttributeError):
            # To take out the code that crashes says nothing of why it does.
            edits = [edit for edit in edits if edit.kind not in ("extra term", "extra function")]
        kept, written = [], "".join(self.start.source.text.split())
        for edit in edits:
            # An edit of what an earlier one wrote would blame the learner for our code.
            quoted = edit.facts.get("group") or edit.facts.get("first") or edit.facts.get("old", "")
            has_run = any(code.text.count("\n", 0, at) + 1 in ran for at, _, _ in edit.changes)
            if has_run and "".join(quoted.split()) in written:
                _rename(edit, code, trial.source)
                edit.cost -= 0.25 * bool(self.hinted & families(Cause(edit.kind)))
                kept.append(edit)
        return sorted(kept, key=lambda edit: -edit.changes[0][0])

    def _after(self, edit: Edit, before: Trial) -> Trial:
        old, new = before.source, before.source.edited(edit.changes)
        lines = [old.text.count("\n", 0, start) for start, _, _ in edit.changes]
        lines = lines[:1] if edit.kind in WHOLE_LINES else sorted(set(lines))
        cause = Cause(edit.kind, **edit.facts)
        is_in_python = {cause.kind, cause.pattern} & IN_PYTHON and cause.kind not in WHOLE_LINES
        shown = new.text.split("\n")[lines[0]].strip() if is_in_python else ""
        shown = shown if old.text.split("\n")[lines[0]].strip() == old.places[lines[0]].line else ""
        cause = cause.at(*(old.places[line] for line in lines), mended=shown)
        trial = self._try(new, [*before.causes, cause], before.cost + edit.cost)
        cause.ends_a_crash = bool(before.done.crash) and not _same(trial.done, before.done)
        return trial

    def _try(self, source: Source, causes: list[Cause], cost: float) -> Trial:
        done, trace, right = self._run(source, 0, FEW_LINES)
        has_shapes = [each.shape for each in done.outputs] == [r.shape for r in self.rights[0]]
        return Trial(source, causes, cost, done, trace, right, has_shapes, self.known)

    def _passes_the_rest(self, source: Source) -> bool:
        return all(all(self._run(source, k, MANY_LINES)[2]) for k in range(1, len(self.tests)))

    def _run(self, source: Source, number: int, most: int) -> tuple[Attempt, Trace, list[bool]]:
        done = run_twin(source, self.tests[number], trace := Trace(most))
        self.work += 100 + 0.9 * len(source.text) + 2.5 * trace.count
        right = [agree(*pair) for pair in zip(done.outputs, self.rights[number], strict=False)]
        return done, trace, right or [False]


def run_twin(source: Source, test: Test, trace: Trace) -> Attempt:
    def twin(*given: Any) -> Any:
        return test.adapt(source.twin())(*given)

    return attempt(test.exercise, twin, test.values, trace)


def endless_loop(exercise: Exercise, source: Source) -> Cause | None:
    """Try a twin first, as nothing could stop the answer itself in a notebook."""
    loops = [n.lineno for n in ast.walk(ast.parse(source.text)) if isinstance(n, ast.While)]
    for case in cases()[:2] if loops else []:
        test = Test(exercise, case.values, lambda function: function)
        crash = run_twin(source, test, Trace(MANY_LINES, largest=np.inf)).crash
        if crash and isinstance(crash.error, EndlessError):
            stopped = [
                n for f, n in walk_tb(crash.error.__traceback__) if f.f_code.co_filename == FILE
            ][-1]
            line = max((number for number in loops if number <= stopped), default=loops[0])
            return Cause("endless loop").at(source.places[line - 1])
    return None


def _idle_loops(source: Source) -> int:
    """How many loops never use their variables."""
    loops = [node for node in ast.walk(ast.parse(source.text)) if isinstance(node, ast.For)]
    return sum(
        not any(names_in(loop.target) & names_in(line) for line in loop.body) for loop in loops
    )


def _own_lines(statement: Any) -> range:
    """Those of a statement, without the lines of any body."""
    body = getattr(statement, "body", None)
    return range(
        statement.lineno,
        max(body[0].lineno, statement.lineno + 1) if body else statement.end_lineno + 1,
    )


def _rename(edit: Edit, code: Code, source: Source) -> None:
    """Some edits have a more exact name, by where they are or by what the notebook holds."""
    if edit.kind == "unknown name":
        is_left_over = edit.facts["old"] in source.variables
        edit.kind = "notebook variable {variable}" if is_left_over else "undefined name"
        edit.facts["variable"] = edit.facts["old"]
    elif edit.kind in ("wrong size", "wrong name", "fixed number", "count off by one"):
        heads = [
            code.span(n.iter) for n in code.nodes if isinstance(n, ast.For | ast.comprehension)
        ]
        heads += [code.span(n.test) for n in code.nodes if isinstance(n, ast.While)]
        if all(any(a <= start < b for a, b in heads) for start, _, _ in edit.changes):
            edit.kind = "loop of the wrong length"


def _same(one: Attempt, other: Attempt) -> bool:
    """Whether an edit has changed nothing."""
    if one.crash and other.crash:
        return str(one.crash.error) == str(other.crash.error)
    return len(one.outputs) == len(other.outputs) and all(
        map(np.array_equal, one.outputs, other.outputs)
    )
