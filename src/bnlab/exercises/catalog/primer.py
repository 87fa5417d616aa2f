"""The primer's exercise."""

from typing import Any

from bnlab.exercises.exercise import Exercise, Mistake
from bnlab.exercises.formulas import Formulas, Geometry
from bnlab.inputs import Array


def _step(inputs: Array, targets: Array, w: float, lr: float) -> Any:
    return w - lr * (2 * (w * inputs - targets) * inputs).mean()


def _by_sample(inputs: Array, targets: Array, w: float, lr: float) -> Any:
    for x, t in zip(inputs, targets, strict=True):
        w = w - lr * 2 * (w * x - t) * x
    return w


TASKS = [
    Exercise(
        "one_step(inputs, targets, w, lr) -> new_w",
        "equations (P.2) and (P.3)",
        _step,
        [
            Mistake(
                "error for its slope",
                "You step by the error E itself. A step follows the slope of E. See equations "
                "(P.2) and (P.3).",
                lambda inputs, targets, w, lr: w - lr * ((w * inputs - targets) ** 2).mean(),
            ),
            Mistake(
                "one update for each sample",
                "You move w once for each sample. Here it moves once, by the slope of the average "
                "error over all the samples. See equations (P.2) and (P.3).",
                _by_sample,
            ),
        ],
        formulas=Formulas(
            Geometry((0,), {(0,): "samples"}, features=0),
            (
                """
                y = w * inputs  # the answer y
                miss = y - targets  # the miss y − t (P.2)
                slope = mean(2 * miss * inputs)  # the slope (P.2)
                new_w = w - lr * slope  # the step (P.3)
                """,
            ),
        ),
    )
]
