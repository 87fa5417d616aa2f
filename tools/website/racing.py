"""Runs in the browser's Python: lesson 05's race between the learner's layer and no norm.

The network and its steps are the lesson's own functions, which arrive with the request.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from bnlab import datasets
from bnlab.exercises.answering import surroundings

STEPS, SECONDS_PER_PIECE = 150, 0.15

_race: Iterator[dict[str, Any]] = iter(())


def begin(request: str, starting: Callable[[str], None]) -> str:
    """JSON in and out, as in web/src/messages.ts."""
    global _race
    given = json.loads(request)
    home, _ = surroundings(given["setup"])
    starting(given["answer"]["name"])
    with redirect_stdout(None):
        exec(given["answer"]["code"], home)
    home["digits"] = datasets.mnist()
    _race = _pieces(home, given["seed"])
    return json.dumps({"steps": STEPS, "errors": []})


def go_on(request: str, starting: Callable[[str], None]) -> str:
    starting(json.loads(request)["answer"]["name"])
    with redirect_stdout(None):
        return json.dumps({"steps": STEPS} | next(_race))


def _pieces(home: dict[str, Any], seed: int) -> Iterator[dict[str, Any]]:
    """Each piece has the errors so far. The last has the validation accuracies too."""
    entries = [(home["no_norm"], home["PLAIN_RATE"]), (home["BatchNorm"], home["NORM_RATE"])]
    runs = [(home["build"](Norm, seed), np.random.default_rng(seed), lr) for Norm, lr in entries]
    errors, since = [], time.monotonic()
    for _ in range(STEPS):
        errors.append([float(home["step"](*run)) for run in runs])
        if time.monotonic() - since > SECONDS_PER_PIECE:
            yield {"errors": errors}
            since = time.monotonic()
    digits = home["digits"]
    right = [home["answers"](net, digits.x_val, False) == digits.y_val for net, _, _ in runs]
    yield {"errors": errors, "accuracy": [float(each.mean()) for each in right]}
