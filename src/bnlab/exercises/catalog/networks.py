"""Exercises on batch norm at work in a network."""

from functools import partial
from typing import Any

import numpy as np

from bnlab import nn
from bnlab.exercises.catalog import steps
from bnlab.exercises.catalog.steps import ANY_NORM, COLUMNS
from bnlab.exercises.exercise import Exercise, Mistake
from bnlab.exercises.formulas import Formulas, Geometry, WrongForm
from bnlab.inputs import Array

CLASSES = Geometry(
    (1,), {(0,): "down: samples", (1,): "along", (0, 1): "whole"}, count="the number of classes"
)
UNITS = Geometry((0,), {(0,): "down", (1,): "along: units", (0, 1): "whole"})
FILTERS = Geometry((1, 2, 3), {}, features=0)
SOFTMAX = """
    a = _top  # the class with the highest logit
    b = _first  # class 0
    c = _before  # the class before the right one
    d = _every  # every label for every row
    powers = exp(logits)  # the powers of e
    total = sum(powers)  # the softmax's total
    p = powers / total  # the probabilities
"""
STABLE = SOFTMAX.replace(
    "powers = exp(logits)",
    """largest = max(logits)  # the largest logit
    shifted = logits - largest  # the shifted logits
    powers = exp(shifted)""",
)
ERRORS = """
    errors = sum(labels * log(p))  # each sample's error
    E = -mean(errors, 0)  # the average error
"""
LOG_OF_TOTAL = """
    picked = sum(labels * {})  # the right class's logit
    errors = log(total) - picked  # each sample's error
    E = mean(errors, 0)  # the average error
"""
LOGARITHM_LAST = WrongForm(
    "logarithm after the average",
    "You average the probabilities first. Each sample has its own logarithm.",
    SOFTMAX + "E = -log(mean(sum(labels * p), 0))  # the average error",
)
RUNNING = "gamma, beta, running_mean, running_var, eps"


def _fold(W: Array, b: Any, gamma: Array, beta: Array, mean: Array, var: Array, eps: float) -> Any:
    a = gamma / np.sqrt(var + eps)
    return W * a, beta + a * (b - mean)


def _wrongly_folded(W: Any, b: Any, gamma: Any, beta: Any, mean: Any, var: Any, eps: float) -> Any:
    a = gamma / np.sqrt(var + eps)
    return W * a, b + beta - a * mean


def _folding(geometry: Geometry, W: str, *biases: str) -> Formulas:
    start = f"""{steps.root("(5.5)", "running_var")}
    a = gamma / s  # the multiplier a (5.5)
    new_{W} = {W} * a  # `new_{W}` (5.5)
    """
    return Formulas(geometry, tuple(f"{start}new_b = {bias}  # `new_b`" for bias in biases))


def _picks(values: dict[str, Any]) -> dict[str, Any]:
    """Ways to choose from each row, as weights."""
    logits, labels = values["logits"], values["labels"]
    one_hot = np.eye(logits.shape[1])
    chosen = {
        "labels": labels,
        "_top": logits.argmax(1),
        "_first": 0 * labels,
        "_before": labels - 1,
    }
    picks = {name: one_hot[classes] for name, classes in chosen.items()}
    return {"logits": logits, "_every": 0 * logits + one_hot[labels].mean(0), **picks}


def _sorting(batches: Array, of_means: int = 1, of_samples: int = 1) -> Any:
    """The last two say by how much less than its count each variance divides."""
    expected = batches.var((0, 1), ddof=of_samples) / batches.shape[1]
    return batches.mean(1).var(0, ddof=of_means) / expected


TASKS = [
    Exercise(
        "running_update(running_mean, running_var, z, momentum) -> new_mean, new_var",
        "equations (5.2) and (5.3)",
        steps.updated,
        steps.wrong_updates(lambda *given: given),
        least_rows=2,
        formulas=steps.update("z", "momentum", "rest", "unbiased(var)", "(5.2)", "(5.3)"),
        forbids=ANY_NORM,
    ),
    Exercise(
        "keras_running_update(running_mean, running_var, z, momentum) -> new_mean, new_var",
        "equation (11.1)",
        lambda mean, var, z, momentum: steps.updated(mean, var, z, 1 - momentum, ddof=0),
        [
            Mistake(
                "correction kept",
                "Your batch's variance divides by m − 1, as PyTorch's running variance does. "
                "Keras makes no such correction. See equation (11.1).",
                lambda mean, var, z, momentum: steps.updated(mean, var, z, 1 - momentum),
            ),
            steps.by_sample(lambda mean, var, z, momentum: (mean, var, z, 1 - momentum), ddof=0),
        ],
        least_rows=2,
        formulas=steps.update("z", "rest", "momentum", "var", "(11.1)"),
    ),
    Exercise(
        f"batch_norm_evaluate(z, {RUNNING}) -> y",
        "equation (5.4)",
        steps.evaluated,
        formulas=steps.evaluation("z"),
        forbids=ANY_NORM,
    ),
    Exercise(
        f"fold(W, {RUNNING}) -> new_W, new_b",
        "equation (5.5)",
        lambda W, *rest: _fold(W, 0, *rest),
        formulas=_folding(COLUMNS, "W", "beta - a * running_mean"),
        forbids=ANY_NORM,
    ),
    Exercise(
        f"fold_with_bias(W, b, {RUNNING}) -> new_W, new_b",
        "equations (5.4) and (5.5)",
        _fold,
        formulas=_folding(COLUMNS, "W", "beta + a * (b - running_mean)"),
        forbids=ANY_NORM,
        given=_wrongly_folded,
    ),
    Exercise(
        f"fold_convolution(filters, {RUNNING}) -> new_filters, new_b",
        "equation (5.5)",
        lambda filters, *rest: tuple(part.T for part in _fold(filters.T, 0, *rest)),
        formulas=_folding(FILTERS, "filters", "beta - a * running_mean"),
    ),
    Exercise(
        "cross_entropy(logits, labels) -> E",
        "equation (6.1)",
        lambda logits, labels: nn.softmax_cross_entropy(logits, labels)[0],
        formulas=Formulas(
            CLASSES,
            (
                SOFTMAX + ERRORS,
                STABLE + ERRORS,
                SOFTMAX + LOG_OF_TOTAL.format("logits"),
                STABLE + LOG_OF_TOTAL.format("shifted"),
            ),
            _picks,
            (LOGARITHM_LAST,),
        ),
        forbids=ANY_NORM,
    ),
    Exercise(
        "effective_rates(W, lr) -> rates",
        "equation (7.3)",
        lambda W, lr: lr / (W**2).sum(0),
        formulas=Formulas(
            UNITS, ("square = sum(W**2)  # the squared length\nrates = lr / square  # the rate",)
        ),
    ),
    Exercise(
        "sorting_ratios(batches) -> ratios",
        "equation (14.2)",
        _sorting,
        [
            Mistake(
                "variance divided by the count",
                "A variance of yours divides by its count. In (14.2), both divide by one less.",
                *(partial(_sorting, of_means=a, of_samples=b) for a, b in [(0, 0), (0, 1), (1, 0)]),
            ),
            Mistake(
                "wrong batch size",
                "Your ratios are off by a count. In (14.2), the variance of the samples is divided "
                "by m, the size of one batch.",
                lambda b: _sorting(b) / b.shape[1],
                lambda b: _sorting(b) / b.shape[1] ** 2,
                lambda b: _sorting(b) / b.shape[1] * len(b),
                lambda b: _sorting(b) * len(b),
            ),
            Mistake(
                "one ratio for all channels",
                "You give one ratio for all the channels together. Each variance needs an `axis`, "
                "so that the channels stay apart.",
                lambda b: b.mean(1).var(ddof=1) / (b.var(ddof=1) / b.shape[1]),
            ),
            Mistake(
                "means across the batches",
                "You average over axis 0, across the batches. A batch mean in (14.2) averages "
                "the samples of one batch, which lie along axis 1.",
                lambda b: _sorting(b.swapaxes(0, 1)),
                lambda b: _sorting(b.swapaxes(0, 1)) / len(b) * b.shape[1],
            ),
            Mistake(
                "variance within the batches",
                "You measure the samples' variance inside each batch. Equation (14.2) takes it "
                "over all the samples at once.",
                lambda b: b.mean(1).var(0, ddof=1) / b.var(1, ddof=1).mean(0) * b.shape[1],
            ),
        ],
        least_rows=2,
    ),
]
