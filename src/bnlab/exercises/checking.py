"""The way in: find the exercise, and hand the learner's answer to its kind of marking."""

import difflib
from typing import Any

import numpy as np

from bnlab.exercises.catalog import EXERCISES, QUESTIONS
from bnlab.exercises.exercise import Challenge, Exercise, LayerExercise
from bnlab.exercises.finding import crashes
from bnlab.exercises.finding.layer_marking import mark_layer
from bnlab.exercises.finding.marking import Marking
from bnlab.exercises.finding.mending.trials import endless_loop, with_sound_helpers
from bnlab.exercises.finding.short_answers import mark_short_answer
from bnlab.exercises.finding.stubs import unfinished
from bnlab.exercises.records import Cause, Finding
from bnlab.exercises.running.attempts import Attempt, attempt
from bnlab.exercises.running.cases import cases
from bnlab.exercises.running.source import source_of
from bnlab.exercises.verdict import Verdict
from bnlab.exercises.wording import worded
from bnlab.words import Note, say


def check(name: str, function: Any) -> Verdict:
    """Try a function or class on the exercise `name`. It passes by what it does, not by its text.

    For a prediction or a hand calculation, give the letter or the number instead.

    >>> from bnlab.exercises import check
    >>> verdict = check("batch_statistics", lambda x: (x.mean(0), x.std(0)))
    >>> verdict.passed, verdict.mistakes
    (False, ('standard deviation for variance',))
    """
    return worded(name, examine(name, function))


def examine(name: str, function: Any) -> Finding:
    """The same, before it is put into words."""
    if name in QUESTIONS:
        return mark_short_answer(QUESTIONS[name], function)
    task = _find(name)
    if not callable(function):
        raise TypeError(
            say(
                "check needs the function or class itself, with no parentheses after it, as in "
                'check("{name}", {name}). It was given a value of type {kind}.',
                name=name,
                kind=type(function).__name__,
            )
        )
    if source := source_of(function):
        source = with_sound_helpers(source, EXERCISES)
    if isinstance(task, LayerExercise):
        return mark_layer(task, function, source)
    if isinstance(task, Exercise) and source and (endless := endless_loop(task, source)):
        return Finding([endless])
    first = attempt(task, function, cases()[0].values)
    if first.untouched:
        return unfinished(first.untouched, source)
    found = (
        _judge(task, first)
        if isinstance(task, Challenge)
        else Marking(task, function, source).find()
    )
    found.printed["printed by the function"] = first.printed
    return found


def _find(name: str) -> Exercise | Challenge | LayerExercise:
    if name in EXERCISES:
        return EXERCISES[name]
    near = difflib.get_close_matches(str(name), EXERCISES | QUESTIONS, n=1)
    told = [say("No exercise is called {name!r}.", name=name)]
    told += [say("Did you mean {name!r}?", name=each) for each in near]
    raise ValueError(" ".join([*told, say("They are: {known}.", known=", ".join(EXERCISES))]))


def _judge(challenge: Challenge, done: Attempt) -> Finding:
    if done.crash and not done.problem:
        found, values = crashes.explain(done.crash, None, None)
        return Finding([found.then(*values)], crash=done.crash)
    with np.errstate(all="ignore"):
        outcome = done.problem or challenge.judge(*done.outputs)
    if isinstance(outcome, Cause):
        return Finding([outcome], crash=done.crash)
    return Finding([Note("praise", outcome) if isinstance(outcome, str) else outcome], "correct")
