"""Gather the edits of one twin, and weigh each by what its run has shown."""

import ast
from collections.abc import Iterator
from typing import Any

from numpy.linalg import LinAlgError

from bnlab.exercises.finding.families import MISSING, families, is_mechanical
from bnlab.exercises.finding.mending import (
    brackets,
    formula,
    habits,
    indices,
    lines,
    loops,
    python,
    terms,
    totals,
)
from bnlab.exercises.finding.mending.code import SURE, Code, Edit, Span, called
from bnlab.exercises.finding.mending.trials import Steps, Test, Trial
from bnlab.exercises.records import Cause
from bnlab.exercises.running.source import Source, frames_of_twin
from bnlab.exercises.running.worked import Worked, position

REFUSALS = TypeError, AttributeError, NameError, LinAlgError  # of the code, whatever its shapes
# To take out the code that crashes says nothing of why it does.
REMOVALS = {"extra term", "extra function", "extra line"}
# Nor does it to write the very call anew that Python has refused.
REWRITES = {"wrong axis", "wrong shape", "wrong size", "wrong condition"}
OF_COUNTS = {"wrong size", "wrong name", "fixed number", "count off by one"}
# These are about a size or an index only if Python has refused one.
OF_SIZES = {"fraction for a size", "floats for indices"}


def every_edit(code: Code) -> list[Edit]:
    nodes = [n for n in code.nodes[1:] if not isinstance(n, ast.expr_context | ast.operator)]
    shown = {n for node in nodes if called(node) == "print" for n in ast.walk(node)}
    nodes = [node for node in nodes if node not in shown]
    makers = python, habits, lines, totals, loops, indices, brackets, formula, terms
    edits = [edit for node in nodes for each in makers for edit in each.of(code, node)]
    return edits + list(_groups(code, edits))


def offered(trial: Trial, test: Test, start: Source) -> list[Edit]:
    """Those on lines that ran, outside sound helpers. Later ones claim less, and lead."""
    code, unfit = Code(trial.source.text, trial.trace.values), _unfit(trial)
    statements = [set(_own_lines(node)) for node in code.nodes if isinstance(node, ast.stmt)]
    ran = {number for each in statements if each & trial.trace.lines for number in each}
    ran -= {k for k, place in enumerate(trial.source.places, 1) if place.function in start.sound}
    refused = _refused(trial, code)
    kept, written, wanted = [], "".join(start.text.split()), ", ".join(test.exercise.outputs)
    for edit in (edit for edit in every_edit(code) if edit.kind not in unfit):
        # An edit of what an earlier one wrote would blame the learner for our code.
        quoted = edit.facts.get("group") or edit.facts.get("first") or edit.facts.get("old", "")
        has_run = any(code.text.count("\n", 0, at) + 1 in ran for at, _, _ in edit.changes)
        is_in_order = edit.kind == "results in another order: line" and quoted == wanted
        if (
            has_run
            and "".join(quoted.split()) in written
            and not (is_in_order or _hides(edit, refused))
        ):
            kept.append(edit)
    _rename(kept, code, trial.source)
    _spare_right_math(kept, code, test.worked(trial.source), trial.steps)
    return sorted(kept, key=lambda edit: -edit.changes[0][0])


def _unfit(trial: Trial) -> set[str]:
    """The kinds of edit that could only work around what is wrong with this run."""
    # After other edits of shapes, a last reshape would make almost any of them pass.
    kinds = {"wrong shape: not put back"} if trial.causes else set()
    error = trial.done.crash and trial.done.crash.error
    kinds |= {"+= for ="} if error else {"undefined name: no attribute"}
    if isinstance(error, REFUSALS):
        return kinds | REMOVALS
    return kinds if isinstance(error, IndexError) else kinds | OF_SIZES


def _refused(trial: Trial, code: Code) -> list[Span]:
    """The part of the code at which such an error stopped it."""
    crash = trial.done.crash
    stops = frames_of_twin(crash.error) if crash and isinstance(crash.error, REFUSALS) else []
    return [code.span(n) for _, where in stops[-1:] for n in code.nodes if position(n) == where]


def _hides(edit: Edit, refused: list[Span]) -> bool:
    covers = (start <= a and b <= end for start, end, _ in edit.changes for a, b in refused)
    return any(covers) and Cause(edit.kind).pattern in REWRITES


def _groups(code: Code, edits: list[Edit]) -> Iterator[Edit]:
    """A slip that is made once is often made again."""
    groups: dict[object, list[Edit]] = {}
    for edit in (edit for edit in edits if edit.alike is not None):
        groups.setdefault((edit.kind, edit.alike), []).append(edit)
        if edit.kind == "axis to add":  # earlier lines may need the array as it is
            line = code.text.count("\n", 0, edit.changes[0][0])
            groups.setdefault((edit.kind, edit.alike, line), []).append(edit)
        elif edit.kind == "wrong axis":  # the sums may be wrong, and the means right
            groups.setdefault((edit.alike, edit.facts["function"]), []).append(edit)
    distinct = {tuple(map(id, group)): group for group in groups.values() if len(group) > 1}
    return map(together, distinct.values())


def together(edits: list[Edit]) -> Edit:
    """They are told in the words of the first."""
    first, *_ = members = sorted(edits, key=lambda edit: edit.changes[0][0])
    changes = tuple(change for edit in members for change in edit.changes)
    return Edit(first.kind, first.cost + 0.05, changes, first.facts, members=tuple(members))


def _spare_right_math(edits: list[Edit], code: Code, worked: Worked, steps: Steps) -> None:
    """An edit costs more inside a part whose numbers a right answer has too."""
    nodes = [n for n in code.nodes if isinstance(n, ast.BinOp | ast.Call)]
    parts = [(code.span(n), position(n)) for n in nodes if position(n) in worked.parts]
    right = [span for span, at in parts if steps.holding(worked.parts[at])]
    # A sum can seem right because one of its terms has vanished.
    zeros = [span for span, at in parts if at not in worked.not_zero]
    for edit in edits:
        cause = Cause(edit.kind)
        itself = {edit.changes[0][:2]} if cause.pattern in MISSING else set()
        start, end, _ = edit.changes[0]
        if _around(edit, right) - itself and not any(a < end and start < b for a, b in zeros):
            edit.is_in_right_math = not is_mechanical(cause) and "shape" not in families(cause)
            edit.cost += SURE * edit.is_in_right_math


def _around(edit: Edit, parts: list[Span]) -> set[Span]:
    start, end, _ = edit.changes[0]
    return {(a, b) for a, b in parts if a <= start and end <= b}


def _own_lines(statement: Any) -> range:
    """Those of a statement, without the lines of any body."""
    body = getattr(statement, "body", None)
    return range(
        statement.lineno,
        max(body[0].lineno, statement.lineno + 1) if body else statement.end_lineno + 1,
    )


def _rename(edits: list[Edit], code: Code, source: Source) -> None:
    """Some edits have a more exact name, by where they are or by what the notebook holds."""
    heads = [code.span(n.iter) for n in code.nodes if isinstance(n, ast.For | ast.comprehension)]
    heads += [code.span(n.test) for n in code.nodes if isinstance(n, ast.While)]
    for edit in edits:
        if edit.kind == "unknown name":
            is_left_over = edit.facts["old"] in source.variables
            edit.kind = "notebook variable {variable}" if is_left_over else "undefined name"
            edit.facts["variable"] = edit.facts["old"]
        elif Cause(edit.kind).pattern in OF_COUNTS:
            inside = [[s for s in heads if s[0] <= start < s[1]] for start, _, _ in edit.changes]
            if all(inside):
                edit.kind = "loop of the wrong length"
                edit.facts = {"old": code.text[slice(*inside[0][0])]}
