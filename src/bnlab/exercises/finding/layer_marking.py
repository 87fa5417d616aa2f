"""Mark a learner's class: how it is built, then each of its parts alone, then several steps."""

import inspect
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from bnlab import nn
from bnlab.exercises.exercise import Exercise, Function, LayerExercise, Task
from bnlab.exercises.finding import crashes
from bnlab.exercises.finding.layer_steps import (
    STEPS,
    Fault,
    check_backward,
    check_evaluation,
    check_new,
    several_steps,
)
from bnlab.exercises.finding.marking import Marking
from bnlab.exercises.finding.mending.trials import Test
from bnlab.exercises.finding.stubs import unfinished
from bnlab.exercises.records import Cause, Finding
from bnlab.exercises.running.attempts import attempt
from bnlab.exercises.running.cases import cases
from bnlab.exercises.running.source import Source
from bnlab.nn.normalization import NormLayer
from bnlab.words import Note

CONDUCT = {"evaluate": check_evaluation, "backward": check_backward}  # tried before the numbers
IN_THE_LAYER = {"new_mean": "self.running_mean", "new_var": "self.running_var"}


def mark_layer(task: LayerExercise, made: Any, source: Source | None) -> Finding:
    """The finding names the parts that are right, and explains the first that is not."""
    if cause := _outline(task, made):
        return Finding([cause])
    if found := _try(check_new, made):
        return found

    right: list[Note] = []
    printed = ""
    tests = [Test(part, cases()[1].values, partial(_as_function, part=part)) for part in task.parts]
    for part, _, adapt in tests:
        looked_at = Note(f"part: {part.name}")
        first = attempt(part, adapt(made), cases()[0].values)
        printed = first.printed or printed
        if first.untouched:
            found = unfinished(first.untouched, source)
            if not right:
                return found
            found.status = "not right yet"
        else:
            found = _try(CONDUCT[part.name], made) if part.name in CONDUCT else None
            if not found or found.crash:  # `Marking` can say more about a crash
                others = tuple(test for test in tests if test.exercise is not part)
                found = Marking(part, made, source, adapt, others).find()
        if found.status != "correct":
            break
        right.append(looked_at)
    else:
        found, looked_at = _try(several_steps, made, task.right), Note("part: several steps")

    if found is None:
        found = Finding([Note("right layer", steps=STEPS)], "correct")
    else:
        so_far = [Note("right so far", parts=reduce(_listed, right))] if right else []
        for note in found.notes:  # its methods return one thing, and store the rest
            if note.kind.startswith("results in another order"):
                note.kind = "results in another order: stored"
        found.notes[:0] = [*so_far, Note("look at", part=looked_at)]
    return replace(found, printed={"printed by the function": printed}, renamed=IN_THE_LAYER)


def _listed(first: Note, second: Note) -> Note:
    return Note("{first}, {second}", first=first, second=second)


def _outline(task: LayerExercise, made: Any) -> Cause | None:
    """Is it a layer of the learner's own, with methods that can be called as ours are?"""
    if not (isinstance(made, type) and issubclass(made, nn.Layer)):
        return Cause("not a layer", layer=task.name)
    if issubclass(made, NormLayer):
        return Cause("calls bnlab: class")
    methods = {"__init__": task.arguments, "forward": ["x", "training"], "backward": ["dy"]}
    for name, arguments in methods.items():
        facts = {"method": name, "arguments": ", ".join(arguments)}
        if getattr(made, name) is getattr(nn.Layer, name):
            return Cause("no {method}", **facts)
        try:
            inspect.signature(getattr(made, name)).bind("self", 0, **dict.fromkeys(arguments[1:]))
        except TypeError:
            return Cause("wrong arguments: method", **facts)
    return None


def _as_function(made: Any, part: Exercise) -> Function:
    """A function that makes a layer, gives it the test's values, and runs one part of it."""

    def function(*arguments: Any) -> Any:
        given = dict(zip(part.arguments, arguments, strict=True))
        layer = made(given["x"].shape[1], eps=given["eps"], momentum=given.get("momentum", 0.1))
        for name in given.keys() & {"gamma", "beta"}:
            getattr(layer, name).value = given[name].copy()
        for name in given.keys() & {"running_mean", "running_var"}:
            setattr(layer, name, given[name].copy())
        y = layer.forward(given["x"], training=part.name != "evaluate")
        if part.name == "update":
            return layer.running_mean, layer.running_var
        if part.name == "backward":
            return layer.backward(given["dy"]), layer.gamma.grad, layer.beta.grad
        return y

    function.__wrapped__ = made.forward  # type: ignore[attr-defined]
    return function


def _try(examine: Function, made: Any, *more: Any) -> Finding | None:
    """Run one of the examinations of `layer_steps.py`, and report its Fault or its crash."""
    faults = []

    def function() -> Any:
        try:
            examine(made, *more)
        except Fault as fault:
            faults.append(fault.args[0])
        return np.zeros(1)

    function.__wrapped__ = made.forward  # type: ignore[attr-defined]
    done = attempt(Task("examine() -> nothing"), function, {})
    if done.untouched:
        faults.append(Cause("not finished", function=done.untouched))
    if done.crash:
        found, values = crashes.explain(done.crash, None, None)
        faults.append(found.then(*values))
    return Finding(faults[:1], crash=done.crash) if faults else None
