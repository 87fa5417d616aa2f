"""The exercise in which the learner writes batch norm as a class."""

from typing import Any

from bnlab import nn
from bnlab.exercises.catalog import backward, steps
from bnlab.exercises.catalog.steps import BY_COLUMN, COLUMNS, evaluated, updated
from bnlab.exercises.exercise import Exercise, Function, LayerExercise, Mistake
from bnlab.exercises.formulas import Formulas
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm

OUR_NORMS = r"bnlab\.(norms|textbook|nn\.normalization)\."
RUNNING = "running_mean, running_var"


def _by_batch(x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float) -> Array:
    return batch_norm(x, gamma, beta, eps=eps).y


def _by_updated(x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float) -> Any:
    return evaluated(x, gamma, beta, *updated(mean, var, x, 0.1), eps)


def _part(
    signature: str, equations: str, right: Function, steps: Formulas, *own: Mistake, rows: int = 2
) -> Exercise:
    return Exercise(signature, equations, right, own, rows, steps, OUR_NORMS)


TRAINING = _part(
    f"train(x, gamma, beta, {RUNNING}, eps) -> y",
    "equations (1.1) to (1.3) and (2.1)",
    _by_batch,
    Formulas(COLUMNS, (BY_COLUMN + "y = gamma * x_hat + beta  # the output (2.1)",)),
    Mistake(
        "running statistics in training mode",
        "With `training=True` you normalize with the running statistics. Training mode only "
        "updates those. It normalizes with the batch's own mean and variance, as in (1.3).",
        evaluated,
        _by_updated,
    ),
    Mistake(
        "running mean in training mode",
        "With `training=True` you subtract the running mean. Training mode only updates that. It "
        "centres with the batch's own mean, as in (1.3).",
        lambda x, gamma, beta, mean, var, eps: evaluated(x, gamma, beta, mean, x.var(0), eps),
        lambda x, gamma, beta, mean, var, eps: evaluated(
            x, gamma, beta, updated(mean, var, x, 0.1)[0], x.var(0), eps
        ),
    ),
    Mistake(
        "corrected variance in training mode",
        "You normalize with a variance that divides by m − 1. Only the running variance gets that "
        "correction, in (5.3). The batch itself is normalized with (1.2), so you need both.",
        lambda x, gamma, beta, mean, var, eps: evaluated(
            x, gamma, beta, x.mean(0), x.var(0, ddof=1), eps
        ),
    ),
)
UPDATE = _part(
    f"update(x, {RUNNING}, momentum, eps) -> new_mean, new_var",
    "equations (5.2) and (5.3)",
    lambda x, mean, var, momentum, eps: updated(mean, var, x, momentum),
    steps.update("x", "momentum", "rest", "unbiased(var)", "(5.2)", "(5.3)", decoys=steps.root("")),
    Mistake(
        "running statistics not stored",
        "A running statistic is still as it was. In training mode, store (5.2) in "
        "`self.running_mean` and (5.3) in `self.running_var`. A result that is not stored there "
        "is lost when `forward` ends.",
        lambda x, mean, var, momentum, eps: (mean, updated(mean, var, x, momentum)[1]),
        lambda x, mean, var, momentum, eps: (updated(mean, var, x, momentum)[0], var),
    ),
    Mistake(
        "running statistics replaced",
        "You store the batch's own statistics, so all earlier batches are forgotten. Move only "
        "the fraction `self.momentum` of the way, as in (5.2) and (5.3).",
        lambda x, *_: (x.mean(0), x.var(0)),
        lambda x, *_: (x.mean(0), x.var(0, ddof=1)),
    ),
    Mistake(
        "running statistics start afresh",
        "Each update of yours starts from 0 and 1, as in a new layer. It should start from the "
        "values that the update before has left.",
        lambda x, mean, var, momentum, eps: updated(0 * mean, 0 * var + 1, x, momentum),
    ),
    *steps.wrong_updates(lambda x, mean, var, momentum, eps: (mean, var, x, momentum)),
)
EVALUATION = _part(
    f"evaluate(x, gamma, beta, {RUNNING}, eps) -> y",
    "equation (5.4)",
    evaluated,
    steps.evaluation("x"),
    Mistake(
        "batch statistics in evaluation mode",
        "With `training=False` you still use the batch's own statistics. Use the running ones, "
        "as in (5.4).",
        _by_batch,
    ),
    rows=1,
)
BACKWARD = _part(
    "backward(dy, x, gamma, eps) -> dx, dgamma, dbeta",
    "equations (3.1) to (3.7)",
    lambda dy, x, gamma, eps: batch_norm(x, gamma, eps=eps).backward(dy),
    backward.BATCH_NORM,
)

PARTS = TRAINING, UPDATE, EVALUATION, BACKWARD
TASKS = [LayerExercise("BatchNorm(D, eps, momentum)", nn.BatchNorm, PARTS, part="5.4")]
