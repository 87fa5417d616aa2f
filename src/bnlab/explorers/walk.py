"""Batch norm's forward and backward pass as a list of steps, each with its arithmetic."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from bnlab import textbook
from bnlab.figures.digits import number
from bnlab.gradcheck import numerical_gradient
from bnlab.inputs import Array
from bnlab.words import Phrases, say

Node = tuple[str, int]  # its name, and its sample. A node that all samples share has SHARED.
SHARED = -1

TITLES: Phrases = {
    "x": "Forward: the batch",
    "mu": "Forward: the mean (1.1)",
    "var": "Forward: the variance (1.2)",
    "x_hat": "Forward: standardize (1.3)",
    "y": "Forward: scale and shift (2.1)",
    "dy": "Backward: the gradient arrives",
    "dbeta": "Backward: β (3.1)",
    "dgamma": "Backward: γ (3.2)",
    "dx_hat": "Backward: x̂ (3.3)",
    "dvar": "Backward: the variance (3.4)",
    "dmu": "Backward: the mean (3.5)",
    "direct": "Backward: x, by the direct path",
    "variance": "Backward: x, by the variance path",
    "mean": "Backward: x, by the mean path",
    "dx": "Backward: add the three paths (3.6)",
}
CAPTIONS: Phrases = {
    "x": "the inputs",
    "mu": "add, and divide by m",
    "var": "square each deviation, and average",
    "x_hat": "deviation / s",
    "y": "γ × x̂ + β",
    "dy": "invented here; later layers supply it",
    "backward": "arriving gradient × local slope",
    "dvar": "s is the root of σ² + ε",
    "dmu": "× 0, since the deviations add up to 0",
    "dx": "direct + variance + mean",
    "total": "total: {total}",
    "average": "{total} / {count} = {average}",
    "root": "since s = {root}",
    "so far": "each x shows its total so far",
    "nudged": "nudging x gives the same",
    "not nudged": "nudging x gives something else",
}


def _d(top: str, bottom: str) -> str:
    return rf"\dfrac{{\partial {top}}}{{\partial {bottom}}}"


_DY, _DX_HAT, _VAR = _d("E", "y_i"), _d("E", r"\hat{x}_i"), r"\sigma_B^2"
_DVAR, _DMU = _d("E", _VAR), _d("E", r"\mu_B")
FORMULAS = {
    "x": r"x_1, \ldots, x_m",
    "mu": r"\mu_B = \dfrac{1}{m}\, \Sigma_i\, x_i",
    "var": _VAR + r" = \dfrac{1}{m}\, \Sigma_i\, (x_i - \mu_B)^2",
    "x_hat": r"\hat{x}_i = \dfrac{x_i - \mu_B}{s}, \quad s = \sqrt{\sigma_B^2 + \epsilon}",
    "y": r"y_i = \gamma\, \hat{x}_i + \beta",
    "dy": _DY,
    "dbeta": _d("E", r"\beta") + rf" = \Sigma_i\, {_DY} \cdot 1",
    "dgamma": _d("E", r"\gamma") + rf" = \Sigma_i\, {_DY} \cdot \hat{{x}}_i",
    "dx_hat": rf"{_DX_HAT} = {_DY} \cdot \gamma",
    "dvar": rf"{_DVAR} = \Sigma_i\, {_DX_HAT} \cdot \dfrac{{-(x_i - \mu_B)}}{{2 s^3}}",
    "dmu": rf"{_DMU} = \Sigma_i\, {_DX_HAT} \cdot \dfrac{{-1}}{{s}} + {_DVAR} \cdot 0",
    "direct": _DX_HAT + r" \cdot \dfrac{1}{s}",
    "variance": _DVAR + r" \cdot \dfrac{2\,(x_i - \mu_B)}{m}",
    "mean": _DMU + r" \cdot \dfrac{1}{m}",
    "dx": _d("E", "x_i"),
}


@dataclass
class Step:
    """What one step does. Its `edges` run from tail to tip, each with the text that it carries."""

    name: str
    edges: dict[tuple[Node, Node], str]
    lines: list[str]  # the arithmetic
    result: str = ""
    values: dict[Node, float] = field(default_factory=dict)  # that it works out
    gradients: dict[Node, float] = field(default_factory=dict)


def shown(value: Array | float) -> str:
    return number(float(value), 3)


def walk(x: Array, gamma: float, beta: float, dy: Array, eps: float) -> list[Step]:
    """The steps of lessons 01 to 03, for one feature. Every result comes from `textbook.py`."""
    return [*_forward(x, gamma, beta, eps), *_backward(x, gamma, dy, eps)]


def _forward(x: Array, gamma: float, beta: float, eps: float) -> list[Step]:
    mu, var, x_hat, y = textbook.batch_norm_forward(x, np.asarray(gamma), np.asarray(beta), eps)
    m, s = len(x), np.sqrt(var + eps)
    deviations = [f"({shown(each)} − {_term(mu)})" for each in x]

    def average(mean: Array) -> str:
        return say(CAPTIONS["average"], total=shown(m * mean), count=m, average=shown(mean))

    def carrying(
        tail: str, tip: str, values: Iterable[Array | float]
    ) -> dict[tuple[Node, Node], str]:
        return dict(zip(edges(tail, tip, m), map(shown, values), strict=True))

    def plain(*pairs: tuple[str, str]) -> dict[tuple[Node, Node], str]:
        return {edge: "" for pair in pairs for edge in edges(*pair, m)}

    given = _nodes("x", x) | _nodes("gamma", gamma) | _nodes("beta", beta)
    return [
        Step("x", {}, [", ".join(map(shown, x))], values=given),
        Step(
            "mu",
            carrying("x", "mu", x),
            [" + ".join(map(_term, x))],
            average(mu),
            _nodes("mu", mu),
        ),
        Step(
            "var",
            carrying("x", "var", x) | carrying("mu", "var", [mu]),
            [f"{d}² = {shown(e)}" for d, e in zip(deviations, (x - mu) ** 2, strict=True)],
            average(var),
            _nodes("var", var),
        ),
        Step(
            "x_hat",
            carrying("x", "x_hat", x) | plain(("mu", "x_hat"), ("var", "x_hat")),
            [f"{d} / {shown(s)} = {shown(e)}" for d, e in zip(deviations, x_hat, strict=True)],
            say(CAPTIONS["root"], root=shown(s)),
            _nodes("x_hat", x_hat),
        ),
        Step(
            "y",
            carrying("x_hat", "y", x_hat) | plain(("gamma", "y"), ("beta", "y")),
            [
                f"{shown(gamma)} × {_term(a)} + {_term(beta)} = {shown(b)}"
                for a, b in zip(x_hat, y, strict=True)
            ],
            values=_nodes("y", y),
        ),
    ]


def _backward(x: Array, gamma: float, dy: Array, eps: float) -> list[Step]:
    def forward(x: Array) -> textbook.Forward:
        return textbook.batch_norm_forward(x, np.asarray(gamma), np.zeros(()), eps)

    mu, var, x_hat, _ = forward(x)
    back = textbook.batch_norm_backward(dy, x, np.asarray(gamma), eps)
    m, s = len(x), np.sqrt(var + eps)
    known = _nodes("y", dy) | _nodes("x_hat", back.dx_hat)
    known |= _nodes("var", back.dvar) | _nodes("mu", back.dmu)

    def step(name: str, tail: str, found: Array, **slopes: Array | float) -> Step:
        """`slopes` has the local slopes of the arrows that leave `tail`, by their tip."""
        made = Step(name, {}, [], gradients=_nodes(tail, found))
        for tip, local in slopes.items():
            arrows = edges(tail, tip, m)
            for edge, slope in zip(arrows, np.broadcast_to(local, len(arrows)), strict=True):
                made.edges[edge] = f"× {shown(slope)}"
                product = shown(known[edge[1]] * slope)
                made.lines.append(f"{shown(known[edge[1]])} × {_term(slope)} = {product}")
        if np.ndim(found) == 0:
            made.result = say(CAPTIONS["total"], total=shown(found))
        elif tail == "x":
            made.result = say(CAPTIONS["so far"])
        return made

    paths = np.array([back.direct_path, back.variance_path, back.mean_path])
    so_far = paths.cumsum(axis=0)
    is_same = np.allclose(numerical_gradient(lambda v: (forward(v).y * dy).sum(), x), back.dx)
    return [
        Step(
            "dy",
            dict(zip(edges("y", "E", m), map(shown, dy), strict=True)),
            [", ".join(map(shown, dy))],
            gradients=_nodes("y", dy),
        ),
        step("dbeta", "beta", back.dbeta, y=1),
        step("dgamma", "gamma", back.dgamma, y=x_hat),
        step("dx_hat", "x_hat", back.dx_hat, y=gamma),
        step("dvar", "var", back.dvar, x_hat=-(x - mu) / (2 * s**3)),
        step("dmu", "mu", back.dmu, x_hat=-1 / s, var=-2 * (x - mu).mean()),
        step("direct", "x", so_far[0], x_hat=1 / s),
        step("variance", "x", so_far[1], var=2 * (x - mu) / m),
        step("mean", "x", so_far[2], mu=1 / m),
        Step(
            "dx",
            {edge: "" for tip in ("x_hat", "var", "mu") for edge in edges("x", tip, m)},
            [
                f"{' + '.join(map(shown, parts))} = {shown(total)}".replace("+ −", "− ")
                for parts, total in zip(paths.T, back.dx, strict=True)
            ],
            say(CAPTIONS["nudged" if is_same else "not nudged"]),
            gradients=_nodes("x", back.dx),
        ),
    ]


def edges(tail: str, tip: str, m: int) -> list[tuple[Node, Node]]:
    """The arrows between two kinds of node: one for each sample, unless both are shared."""

    def node(name: str, sample: int) -> Node:
        return name, sample if name in ("x", "x_hat", "y") else SHARED

    return list(dict.fromkeys((node(tail, i), node(tip, i)) for i in range(m)))


def _nodes(name: str, numbers: Array | float) -> dict[Node, float]:
    samples = enumerate(np.ravel(numbers), start=0 if np.ndim(numbers) else SHARED)
    return {(name, sample): float(value) for sample, value in samples}


def _term(value: Array | float) -> str:
    """In brackets, if it is negative."""
    return f"({shown(value)})" if shown(value).startswith("−") else shown(value)
