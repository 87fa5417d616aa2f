"""How often, and how fast, `check` finds the true cause of stored, model-written answers."""

import linecache
import math
import time
import tomllib
import warnings
from collections.abc import Callable
from itertools import compress
from statistics import median

import numpy as np

from bench import ROOT, header, row, target_row
from bnlab import nn
from bnlab.exercises import check
from bnlab.exercises.checking import examine
from bnlab.exercises.finding.families import families
from bnlab.exercises.records import Cause, Finding

ANSWERS, FRESH = (
    tomllib.loads((ROOT / "tests" / f"{name}.toml").read_text("utf-8"))
    for name in ("model_written_answers", "fresh_answers")
)
GROUPS = "crash", "loop", "class", "formula"

VAGUE = {"{output} scaled", "{output} shifted", "{output} always 0", "{output} in another order"}
# The kinds of slip that a writer may fairly call each cause, besides the checker's own families.
MORE_KINDS = {
    "result": "no return | print for return | wrong number of results | not numbers | "
    "input changed | input returned unchanged | backward does not return dx | wrong arguments | "
    "saved x_hat overwritten | shape of {output} | inside the if",
    "state": "running statistics in training mode | running statistics not stored | "
    "self. missing | running statistics replaced | batch statistics in evaluation mode | "
    "gradients add up | evaluation updates the statistics | gradient of {array} not stored | "
    "not saved in self | wrong start of {array} | running variance in backward | "
    "parameters changed | undefined name | saved x_hat overwritten | layers share their state | "
    "backward does not return dx | corrected variance in training mode | "
    "running statistics start afresh | input changed | two names for one array | "
    "counter stands still | running mean in backward | running mean in training mode",
    "name": "{argument} ignored | not saved in self | running statistics not stored | gradient of "
    "{array} not stored | running variance in backward | no such attribute | np. missing | dvar "
    "and dmu ignored | no {method} | corrected variance in training mode | error for its slope | "
    "gradient at s | wrong keyword | two names for one array | running mean in backward | "
    "running mean in training mode | variance around the running mean | "
    "x for its deviation in the second term",
    "function": "no axis in {step} | count off by one | {used} for {term} in {step} | "
    "list for a tuple | result thrown away | not numbers | layer norm for RMS norm | "
    "RMS norm for layer norm | wrong arguments | logarithm after the average | "
    "wrong start of {array} | counts ignored | wrong divisor of the logits | "
    "standard deviations blended",
    "brackets": "gamma outside the sums | scaled before standardizing | norm after the product | "
    "logarithm after the average | no brackets around 1 + scale | mean of means | "
    "old variance corrected | not a function",
    "term": "count off by one | m-1 in {step} | {used} for {term} in {step} | mean path kept | "
    "layer norm's pass | centred | padding counted | scale without its 1 | "
    "only one of the two normalized | counts ignored | gaps between the means left out | "
    "wrong divisor of the logits | wrong batch size | running statistics replaced | "
    "layer norm for RMS norm | RMS norm for layer norm | statistics as constants | "
    "own output only | correction kept | correction twice | error for its slope | gradient at s | "
    "divisor of another equation | old variance corrected | variance and mean path kept | "
    "own output left out of the mean path | x for its deviation in the second term",
    "number": "variance squared | extra square in {step} | eps squared | mean not squared | "
    "padding counted | wrong divisor of the logits | root of the number of tokens | "
    "variance divided by the count | wrong batch size | size for number of groups | "
    "wrong start of {array}",
    "axis": "list for a tuple | extra sum in {step} | root of the number of tokens | wrong batch "
    "size | one ratio for all channels | means across the batches | variance within the batches",
    "shape": "reshape mixes the channels | groups dealt in turn | size for number of groups | "
    "one row many times | features paired with others",
    "index": "shape for a size | counter stands still | left from another loop | not a function",
    "loop": "padding counted | wrong count in {step} | wrong name | one row many times | "
    "two names for one array | no such place in the list | one update for each sample | "
    "each query meets one key | own output left out of the mean path",
    "operator": "extra {term} in {step} | normalizes again | gradients add up | not a function "
    "| last term only in {step} | total overwritten | input changed | whole numbers only",
}


def table() -> None:
    header("Fresh answers", "Count", "True cause", "No cause", "False cause", "Misjudged")
    outcomes, seconds = [], []
    for answer in FRESH["wrong"]:
        function, start = function_of(answer), time.perf_counter()
        found = examine(answer["exercise"], function)
        seconds.append(time.perf_counter() - start)
        outcomes.append(judged(answer, found))
    groups = {name: [a["group"] == name for a in FRESH["wrong"]] for name in GROUPS}
    groups |= {"two slips": [len(a["slips"]) > 1 for a in FRESH["wrong"]]}
    for name, members in (groups | {"all wrong": [True] * len(outcomes)}).items():
        own = list(compress(outcomes, members))
        true = f"{own.count('true')} ({own.count('true') / len(own):.0%})"
        row(name, len(own), true, *map(own.count, ("none", "false", "misjudged")))
    passed = [check(answer["exercise"], function_of(answer)).passed for answer in FRESH["right"]]
    row("right", len(passed), "", "", "", passed.count(False))
    header("A verdict, in seconds", "Measured", "Target", "")
    target_row("the median", median(seconds), 0)
    target_row("the slowest", max(seconds), 1)


def function_of(answer: dict) -> Callable:
    """Run the answer as a notebook's cell, whose source `check` can read."""
    names = {"np": np, "nn": nn, "math": math}
    for cell in (answer.get("notebook", ""), answer["source"]):
        file = f"cell {hash(cell)}"
        linecache.cache[file] = 0, None, cell.splitlines(keepends=True), file
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            exec(compile(cell, file, "exec"), names)
    return names[answer["exercise"]]


def judged(answer: dict, found: Finding) -> str:
    """Hold each cause against the writer's own account of the slips."""
    if found.status != "not right yet":
        return "misjudged"
    causes = [note for note in found.notes if isinstance(note, Cause)]
    specific = [cause for cause in causes if cause.pattern not in VAGUE]
    doubtful = [cause for cause in specific if cause.mistake not in answer.get("also_true", [])]
    if not all(any(_fits(cause, slip) for slip in answer["slips"]) for cause in doubtful):
        return "false"
    return "true" if specific else "none"


def _fits(cause: Cause, slip: dict) -> bool:
    """It must be of the slip's kind. If it says where it is, that must be at the slip."""
    kinds = families(cause) | {
        k for k, ids in MORE_KINDS.items() if cause.pattern in ids.split(" | ")
    }
    lines = {place.number for place in cause.places}
    is_there = not lines or cause.place_is != "the slip" or bool(lines & set(slip["lines"]))
    return is_there and bool(kinds & set(slip["kinds"]))
