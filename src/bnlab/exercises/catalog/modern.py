"""Exercises on the norms of today's models."""

from functools import partial
from typing import Any

import numpy as np

from bnlab.exercises.catalog.steps import ANY_NORM, BY_ROW, COLUMNS, ROWS
from bnlab.exercises.exercise import Exercise, Mistake
from bnlab.exercises.formulas import Formulas, Geometry
from bnlab.inputs import Array
from bnlab.norms.family import layer_norm, rms_norm

PAIRS = Geometry(  # of a query and a key
    (2,), {(2,): "token", (0,): "queries", (1,): "keys", (0, 1, 2): "whole"}, count="d"
)


def _logits(q: Array, k: Array, eps: float, norm: Any = rms_norm) -> Any:
    return norm(q, eps=eps).y @ norm(k, eps=eps).y.T / np.sqrt(q.shape[1])


def _pooled(counts: Array, means: Array, variances: Array) -> tuple[Array, Array]:
    mean = np.average(means, 0, counts)
    return mean, np.average(variances + (means - mean) ** 2, 0, counts)


def _partly_weighted(form: int, counts: Array, means: Array, variances: Array) -> Any:
    """The right mean, with one of three variances in which a weight is missing."""
    mean, within = np.average(means, 0, counts), np.average(variances, 0, counts)
    gaps = ((means - mean) ** 2).mean(0)
    return mean, [within + means.var(0), within + gaps, variances.mean(0) + gaps][form]


TASKS = [
    Exercise(
        "qk_logits(q, k, eps) -> logits",
        "equations (13.1) and (13.2)",
        _logits,
        [
            Mistake(
                "norm after the product",
                "You normalize the logits. Equation (13.2) normalizes each query and each key, "
                "before they are multiplied.",
                lambda q, k, eps: rms_norm(q @ k.T / np.sqrt(q.shape[1]), eps=eps).y,
                lambda q, k, eps: rms_norm(q @ k.T, eps=eps).y / np.sqrt(q.shape[1]),
            ),
            Mistake(
                "each query meets one key",
                "You pair each query with the key in the same place. In (13.1), each query meets "
                "every key.",
                lambda q, k, eps: np.diag(_logits(q, k, eps)),
            ),
            Mistake(
                "layer norm for RMS norm",
                "You subtract each row's mean. The RMS norm of (13.2) only divides.",
                lambda q, k, eps: _logits(q, k, eps, layer_norm),
            ),
            Mistake(
                "wrong divisor of the logits",
                "The norms are right, and what you then divide by is not. See equation (13.1).",
                lambda q, k, eps: _logits(q, k, eps) * np.sqrt(q.shape[1]),
                lambda q, k, eps: _logits(q, k, eps) / np.sqrt(q.shape[1]),
                lambda q, k, eps: _logits(q, k, eps) * np.sqrt(q.shape[1]) / 4,
            ),
            Mistake(
                "only one of the two normalized",
                "You normalize only one of `q` and `k`. Equation (13.2) normalizes both.",
                lambda q, k, eps: rms_norm(q, eps=eps).y @ k.T / np.sqrt(q.shape[1]),
                lambda q, k, eps: q @ rms_norm(k, eps=eps).y.T / np.sqrt(q.shape[1]),
            ),
            Mistake(
                "root of the number of tokens",
                "You divide by the root of the number of tokens. In (13.1), d is the number of "
                "features.",
                lambda q, k, eps: _logits(q, k, eps) * np.sqrt(q.shape[1] / len(q)),
                lambda q, k, eps: _logits(q, k, eps) * np.sqrt(q.shape[1] / len(k)),
            ),
        ],
        formulas=Formulas(
            PAIRS,
            (
                """
                q_square = mean(q**2)  # the query's mean square (13.2)
                k_square = mean(k**2)  # the key's mean square (13.2)
                q_hat = q / sqrt(q_square + eps)  # the normalized query (13.2)
                k_hat = k / sqrt(k_square + eps)  # the normalized key (13.2)
                products = sum(q_hat * k_hat)  # the dot product (13.1)
                logits = products / m**0.5  # each logit (13.1)
                """,
            ),
            lambda given: given | {"q": given["q"][:, None], "k": given["k"][None]},
        ),
        forbids=ANY_NORM,
    ),
    Exercise(
        "adaptive_norm(x, scale, shift, eps) -> y",
        "equation (13.5)",
        lambda x, scale, shift, eps: (1 + scale) * layer_norm(x, eps=eps).y + shift,
        [
            Mistake(
                "scale without its 1",
                "You multiply x̂ by `scale` alone, so a scale of 0 wipes it out. In (13.5), a "
                "scale of 0 changes nothing.",
                lambda x, scale, shift, eps: scale * layer_norm(x, eps=eps).y + shift,
            ),
            Mistake(
                "no brackets around 1 + scale",
                "Put brackets around `1 + scale`. In (13.5), all of it multiplies x̂.",
                lambda x, scale, shift, eps: 1 + scale * layer_norm(x, eps=eps).y + shift,
            ),
            Mistake(
                "RMS norm for layer norm",
                "This is RMS norm. The x̂ of (13.5) is layer norm's: subtract each row's mean.",
                lambda x, scale, shift, eps: (1 + scale) * rms_norm(x, eps=eps).y + shift,
            ),
        ],
        formulas=Formulas(
            ROWS,
            (
                f"""{BY_ROW}
                gamma = 1 + scale  # γ (13.5)
                y = gamma * x_hat + shift  # the output (13.5)
                """,
            ),
        ),
        forbids=ANY_NORM,
    ),
    Exercise(
        "pool(counts, means, variances) -> mean, var",
        "equation (13.8)",
        _pooled,
        [
            Mistake(
                "counts ignored",
                "An average of yours gives every device the same weight. In (13.8), the means, the "
                "variances and the squared gaps are all weighted by the counts.",
                lambda counts, *rest: _pooled(np.ones_like(counts), *rest),
                *(partial(_partly_weighted, form) for form in range(3)),
            ),
            Mistake(
                "gaps between the means left out",
                "Your variance comes out as the average of the devices' variances alone. The gaps "
                "between their means are left out, or yours cancel. See equation (13.8).",
                lambda counts, *rest: tuple(np.average(each, 0, counts) for each in rest),
            ),
        ],
        least_rows=2,
        formulas=Formulas(
            COLUMNS,
            (
                """
                total = sum(counts)  # the total count (13.8)
                shares = counts / total  # each device's share (13.8)
                mean = sum(shares * means)  # the pooled mean (13.8)
                gaps = (means - mean)**2  # the squared gap between two means (13.8)
                var = sum(shares * (variances + gaps))  # the pooled variance (13.8)
                """,
            ),
            lambda given: given | {"counts": given["counts"][:, None]},
        ),
    ),
]
