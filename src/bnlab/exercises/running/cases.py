"""The inputs that a learner's function is tried on, chosen so that errors cannot hide."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from bnlab.inputs import Array, Shape


@dataclass(frozen=True, eq=False)
class Case:
    """A value for every argument name that an exercise may use.

    A case with a `quirk`, which is an ID, can fail a function but plays no part in finding its
    slips, since wrong code often crashes there for a second reason.
    """

    values: dict[str, Any]
    quirk: str = ""
    small: bool = False  # the one on which slips are searched for


@cache
def cases() -> list[Case]:
    """Every case. The first has small round numbers, fit to be worked by hand."""
    rng = np.random.default_rng(0)

    def draw(m: int, D: int, scale: float = 1.0) -> Array:
        """Columns with their own centres and spreads."""
        return scale * rng.normal(rng.uniform(-2, 2, D), rng.uniform(0.5, 2, D), (m, D))

    tiny = _values(np.array([[1.0, 2], [2, 8], [6, 5]]), 0.5, rng)
    upstream = np.array([[1.0, -1], [0, 2], [3, 1]])
    tiny |= {"dy": upstream, "dx_hat": upstream, "momentum": 0.25}
    tiny |= {"gamma": np.array([2.0, 3]), "beta": np.array([1.0, -1])}
    tiny |= {name: v.round(1) for name, v in tiny.items() if getattr(v, "dtype", None) == "float64"}

    outlier, constant, zero_gamma = draw(150, 70), draw(5, 4), _values(draw(4, 5), 0.01, rng)
    outlier[0, 0] = 500
    constant[:, 1] = constant[2] = 2.0
    zero_gamma["gamma"][1] = 0
    scattered = _values(draw(5, 3), 0.1, rng)
    scattered["mask"] = rng.permuted(scattered["mask"], axis=1)
    return [
        Case(tiny),
        Case(_values(draw(3, 4), 0.3, rng, (2, 2)), small=True),
        Case(_values(draw(5, 3), 1e-5, rng, (3, 3))),
        Case(_values(draw(4, 4), 0.02, rng)),
        Case(_values(draw(4, 9), 0.1, rng)),
        Case(_values(draw(9, 6, scale=30), 1e-3, rng, (4, 2))),
        Case(scattered, "padding at the start or in the middle"),
        Case(_values(draw(8, 8), 0.1, rng, (8, 8)), "all axes of one length"),
        Case(_values(draw(6, 5, scale=0.02), 1e-7, rng), "small numbers and a smaller eps"),
        Case(_values(draw(7, 4), 0.0, rng), "eps = 0"),
        Case(zero_gamma, "a gamma of 0"),
        Case(_values(constant, 1e-3, rng), "a constant column and a constant row"),
        Case(_values(draw(2, 3), 0.2, rng), "only two samples"),
        Case(_values(draw(1, 4), 0.1, rng), "only one sample"),
        Case(_values(draw(6, 1), 0.1, rng), "only one feature"),
        Case(_values(outlier, 1e-5, rng), "a large batch with one outlier"),
    ]


def _values(
    x: Array, eps: float, rng: np.random.Generator, pixels: Shape = (2, 3)
) -> dict[str, Any]:
    (m, D), T = x.shape, sum(pixels) + 2
    signs = np.where(np.arange(D) % 3 == 1, -1, 1)
    values: dict[str, Any] = {
        "x": x,
        "z": x,
        "y": x,
        "b": rng.normal(size=D),
        "mu": rng.normal(size=D),
        "var": rng.uniform(0.3, 3, D),
        "eps": eps,
        "gamma": signs * rng.uniform(0.4, 2.5, D),
        "beta": rng.normal(size=D),
        "x_hat": rng.normal(size=(m, D)),  # real ones sum to 0, which would hide some slips
        "dy": rng.normal(size=(m, D)),
        "dx_hat": rng.normal(size=(m, D)),
        "dvar": rng.normal(size=D),
        "dmu": rng.normal(size=D),
        "running_mean": rng.normal(size=D),
        "running_var": rng.uniform(0.3, 3, D),
        "momentum": round(rng.uniform(0.05, 0.95), 2),
        "W": rng.normal(size=(m, D)),
        "logits": rng.normal(0, 3, (m, D)),
        "labels": rng.integers(D, size=m),
        "lr": round(rng.uniform(0.1, 0.9), 2),
        "a": round(rng.uniform(0.3, 1.5), 2),
        "sequences": x[:, None, :] + rng.normal(size=(m, T, D)) * np.abs(x).mean(),
        "mask": np.arange(T) < (2 * np.arange(m)[:, None] + 1) % T + 1,
        "images": x[:, :, None, None] + rng.normal(size=(m, D, *pixels)) * np.abs(x).mean(),
        "groups": next((n for n in (2, 3) if D % n == 0), 1),
        "filters": rng.normal(size=(D, 3, *pixels)),
        "inputs": x[:, 0],
        "targets": np.cos(np.arange(m)) + x[:, -1] / 2,
        "w": round(0.7 + D / 5 - m / 20, 2),
    }
    return values | {
        "batches": values["sequences"],
        "q": x,
        "k": values["sequences"][0],
        "scale": values["W"],
        "shift": values["dy"],
        "counts": 2 + np.arange(m) ** 2 % 7,
        "means": x,
        "variances": values["W"] ** 2 + 0.2,
    }
