"""The steps and the geometries that several exercises share. `wording/terms.py` words their IDs."""

from functools import reduce
from typing import Any

import numpy as np

from bnlab.exercises.exercise import Function, Mistake
from bnlab.exercises.formulas import Formulas, Geometry
from bnlab.inputs import Array

# What an answer may not call.
ANY_NORM, ANY_BACKWARD = r"bnlab\.(norms|textbook|nn)\.", r"bnlab\.(norms|textbook|nn)\..*backward"

COLUMNS = Geometry((0,), {(0,): "down", (1,): "along: features", (0, 1): "whole"})
ROWS = Geometry((1,), {(0,): "down: batch norm", (1,): "along", (0, 1): "whole"}, count="D")


def statistics(mean: str, var: str, x: str = "x") -> str:
    """The first two arguments are equation numbers."""
    return f"""
    mu = mean({x})  # the mean {mean}
    var = mean(({x} - mu)**2)  # the variance {var}
    """


def root(equation: str, var: str = "var") -> str:
    """s, and three decoys that a second use of it may be."""
    return f"""
    s = sqrt({var} + eps)  # the divisor s {equation}
    bare = sqrt({var})  # a root without the eps passed in
    outside = sqrt({var}) + eps  # a root with eps outside it
    rootless = {var} + eps  # the variance plus eps
    """


def standardized(mean: str, var: str, hat: str, x: str = "x") -> str:
    """All the steps as far as x-hat."""
    return f"""{statistics(mean, var, x)}{root(hat)}
    d = {x} - mu  # the deviation {hat}
    x_hat = d / s  # x̂ {hat}
    """


BY_COLUMN = standardized("(1.1)", "(1.2)", "(1.3)")
BY_ROW = standardized("(4.1)", "(4.2)", "(4.3)")
RMS = f"""
    mu = mean(x)  # the mean
    centred = x - mu  # x minus its mean
    variance = mean(centred**2)  # the variance: RMS norm
    square = mean(x**2)  # the mean square
    {root("", "square")}
    x_hat = x / s  # x̂
"""


def evaluation(x: str) -> Formulas:
    """Batch norm in evaluation mode, with the batch's own statistics as decoys."""
    form = f"""
    mu = mean({x})  # the batch's own mean
    var = mean(({x} - mu)**2)  # the batch's own variance
    {root("(5.4)", "running_var")}
    x_hat = ({x} - running_mean) / s  # x̂ (5.4)
    y = gamma * x_hat + beta  # the output (5.4)
    """
    return Formulas(COLUMNS, (form,))


def update(x: str, new: str, old: str, var: str, *equations: str, decoys: str = "") -> Formulas:
    """The running statistics' update, with the weights `new` and `old`."""
    start = f"""
    mu = mean({x})  # the batch's mean (1.1)
    var = mean(({x} - mu)**2)  # the batch's variance (1.2)
    {decoys}
    rest = 1 - momentum  # the weight 1 − momentum {equations[0]}"""
    blended = f"""{start}
    new_mean = {old} * running_mean + {new} * mu  # the new mean {equations[0]}
    new_var = {old} * running_var + {new} * {var}  # the new variance {equations[-1]}
    """
    moved = f"""{start}
    new_mean = running_mean + {new} * (mu - running_mean)  # the new mean {equations[0]}
    new_var = running_var + {new} * ({var} - running_var)  # the new variance {equations[-1]}
    """
    return Formulas(COLUMNS, (blended, moved))


def updated(mean: Array, var: Array, x: Array, new: float, ddof: int = 1) -> tuple[Array, Array]:
    """That update as a function."""
    return (1 - new) * mean + new * x.mean(0), (1 - new) * var + new * x.var(0, ddof=ddof)


def by_sample(arguments: Function, ddof: int = 1) -> Mistake:
    """`arguments` turns those of an exercise into those of `updated`."""

    def stepped(mean: Array, var: Array, x: Array, new: float) -> tuple[Array, Array]:
        new_mean = reduce(lambda old, sample: (1 - new) * old + new * sample, x, mean)
        return new_mean, updated(mean, var, x, new, ddof)[1]

    return Mistake(
        "one update for each sample",
        "You move the running mean once for each sample. It moves once for the whole batch, "
        "towards the batch's mean.",
        lambda *given: stepped(*arguments(*given)),
    )


def wrong_updates(arguments: Function) -> list[Mistake]:
    """Those of lesson 05's update. `arguments` is as in `by_sample`."""

    def twice(mean: Array, var: Array, x: Array, new: float) -> tuple[Array, Array]:
        corrected = x.var(0, ddof=1) * len(x) / (len(x) - 1)
        return updated(mean, var, x, new)[0], (1 - new) * var + new * corrected

    def whole(mean: Array, var: Array, x: Array, new: float) -> tuple[Array, Array]:
        new_mean, new_var = updated(mean, var, x, new, ddof=0)
        return new_mean, new_var * len(x) / (len(x) - 1)

    def by_roots(mean: Array, var: Array, x: Array, new: float) -> tuple[Array, Array]:
        root = (1 - new) * np.sqrt(var) + new * x.std(0, ddof=1)
        return updated(mean, var, x, new)[0], root**2

    def around(centre: Array, mean: Array, var: Array, x: Array, new: float) -> tuple[Array, Array]:
        spread = ((x - centre) ** 2).sum(0) / (len(x) - 1)
        return updated(mean, var, x, new)[0], (1 - new) * var + new * spread

    return [
        Mistake(
            "variance around the running mean",
            "You measure the batch's deviations from a running mean. Its variance is measured from "
            "its own mean. See equation (1.2).",
            lambda *given: around(arguments(*given)[0], *arguments(*given)),
            lambda *given: around(updated(*arguments(*given))[0], *arguments(*given)),
        ),
        by_sample(arguments),
        Mistake(
            "correction twice",
            "The batch's variance gets its correction twice. One that divides by m − 1 already has "
            "it. See equation (5.3).",
            lambda *given: twice(*arguments(*given)),
        ),
        Mistake(
            "old variance corrected",
            "Your correction scales the old running variance too. It belongs to the batch's "
            "variance alone. See equation (5.3).",
            lambda *given: whole(*arguments(*given)),
        ),
        Mistake(
            "standard deviations blended",
            "You blend two standard deviations, and square the result. Blending the variances "
            "themselves gives another number.",
            lambda *given: by_roots(*arguments(*given)),
        ),
    ]


def evaluated(x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float) -> Any:
    """Equation (5.4) as a function."""
    return gamma * (x - mean) / np.sqrt(var + eps) + beta
