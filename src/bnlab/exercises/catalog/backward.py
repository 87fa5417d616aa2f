"""Exercises on backward passes."""

import re
from collections.abc import Sequence

import numpy as np

from bnlab import textbook
from bnlab.exercises.catalog.steps import ANY_BACKWARD, BY_COLUMN, BY_ROW, COLUMNS, RMS, ROWS
from bnlab.exercises.exercise import Exercise, Function, Mistake
from bnlab.exercises.formulas import Formulas, Geometry, WrongForm
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm, layer_norm, rms_norm

G = "dx_hat = dy * gamma  # the gradient at x̂ (3.3)\n"
DVAR = "dvar = -sum(dx_hat * d) / (2 * s**3)  # the gradient at the variance (3.4)\n"
DMU = "dmu = -sum(dx_hat) / s  # the gradient at the mean (3.5)\n"
THREE_PATHS = """
    direct = dx_hat / s  # the direct path (3.6)
    through_var = dvar * 2 * d / m  # the variance path (3.6)
    through_mu = dmu / m  # the mean path (3.6)
    dx = direct + through_var + through_mu  # `dx` (3.6)
"""


def _one_line(equation: str, mean_path: str = " - through_mu") -> str:
    return f"""
    direct = dx_hat  # the direct path {equation}
    through_mu = mean(dx_hat)  # the mean path {equation}
    through_var = x_hat * mean(dx_hat * x_hat)  # the variance path {equation}
    dx = (direct{mean_path} - through_var) / s  # `dx` {equation}
    """


def _gamma_last(form: str) -> WrongForm:
    return WrongForm(
        "gamma outside the sums",
        "You multiply by gamma last, as batch norm may. Along a row, gamma changes from term to "
        "term, so it cannot be pulled out of the sums.",
        form.replace("dy * gamma", "dy").replace("dx = ", "dx = gamma * "),
        about="gamma",
    )


def _own_output_only(form: str) -> WrongForm:
    return WrongForm(
        "own output only",
        "You follow each input only to its own output. Through the statistics, it also moves "
        "every other output that shares them, and those terms add up.",
        re.sub(r"mean\((dx_hat.*|g)\)  #", r"(\1) / m  #", form),
    )


def _short_cuts(start: str, equation: str, mean_path: str = " - through_mu") -> list[WrongForm]:
    """The two ways to forget that the statistics depend on x. The steps begin with `start`."""
    return [
        WrongForm(
            "statistics as constants",
            "You follow only the direct path, as if the statistics were constants. They are worked "
            "out from x, so the gradient also flows through them.",
            f"{start}dx = dx_hat / s  # `dx` {equation}",
        ),
        _own_output_only(start + _one_line(equation, mean_path)),
    ]


def _parameters(gamma: str, beta: str) -> str:
    return (
        f"dgamma = sum(dy * x_hat, 0)  # `dgamma` {gamma}\ndbeta = sum(dy, 0)  # `dbeta` {beta}\n"
    )


def _staged(dx_hat: Array, x: Array, eps: float) -> textbook.Backward:
    """Every intermediate gradient. With gamma = 1, dy is dx_hat."""
    return textbook.batch_norm_backward(dx_hat, x, np.ones(x.shape[1]), eps)


def _three_paths(dx_hat: Array, dvar: Array, dmu: Array, x: Array, eps: float) -> Array:
    through_statistics = (dvar * 2 * (x - x.mean(0)) + dmu) / len(x)
    return np.asarray(dx_hat / np.sqrt(x.var(0) + eps) + through_statistics)


def _backward(
    signature: str,
    equations: str,
    right: Function,
    *forms: str,
    axes: Geometry = COLUMNS,
    mistakes: tuple[Mistake, ...] = (),
    wrong_forms: Sequence[WrongForm] = (),
) -> Exercise:
    formulas = Formulas(axes, forms, wrong_forms=tuple(wrong_forms))
    return Exercise(signature, equations, right, mistakes, formulas=formulas, forbids=ANY_BACKWARD)


COLUMN_START = BY_COLUMN + G + _parameters("(3.2)", "(3.1)")
ROW_START = BY_ROW + G + _parameters("(4.5)", "(4.5)")
BATCH_NORM = Formulas(
    COLUMNS,
    (COLUMN_START + _one_line("(3.7)"), COLUMN_START + DVAR + DMU + THREE_PATHS),
    wrong_forms=tuple(_short_cuts(COLUMN_START, "(3.7)")),
)
RMS_ONE_LINE = RMS + G + _one_line("", mean_path="").replace("variance path", "path through q")
RMS_STAGED = f"""{RMS}{G}
    dq = -sum(dx_hat * x) / (2 * s**3)  # the gradient at q (3.4)
    direct = dx_hat / s  # the direct path (3.6)
    through_q = dq * 2 * x / m  # the path through q (3.6)
    dx = direct + through_q  # `dx` (3.6)
"""
CENTRING = """
    g = dy * gamma  # the gradient after gamma
    through_mu = mean(g)  # the mean path
    dx = g - through_mu  # `dx`
"""

TASKS = [
    _backward(
        "parameter_gradients(dy, x_hat) -> dgamma, dbeta",
        "equations (3.1) and (3.2)",
        lambda dy, x_hat: ((dy * x_hat).sum(0), dy.sum(0)),
        _parameters("(3.2)", "(3.1)"),
        mistakes=(
            Mistake(
                "features paired with others",
                "Your `dgamma` pairs each feature of `dy` with every feature of `x_hat`, as a "
                "matrix product does. In (3.2), each meets only its own.",
                lambda dy, x_hat: ((dy.T @ x_hat).sum(0), dy.sum(0)),
                lambda dy, x_hat: ((dy.T @ x_hat).sum(1), dy.sum(0)),
            ),
        ),
    ),
    _backward(
        "x_hat_gradient(dy, gamma) -> dx_hat", "equation (3.3)", lambda dy, gamma: dy * gamma, G
    ),
    _backward(
        "variance_gradient(dx_hat, x, eps) -> dvar",
        "equation (3.4)",
        lambda *given: _staged(*given).dvar,
        BY_COLUMN + DVAR,
        BY_COLUMN + DVAR.replace("* d)", "* x_hat)").replace("s**3", "s**2"),
        mistakes=(
            Mistake(
                "gradient at s",
                "This is the gradient at s. One link of the chain is left: from s to the variance "
                "under its root. See equation (3.4).",
                lambda g, x, eps: _staged(g, x, eps).dvar * 2 * np.sqrt(x.var(0) + eps),
            ),
        ),
    ),
    _backward(
        "mean_gradient(dx_hat, x, eps) -> dmu",
        "equation (3.5)",
        lambda *given: _staged(*given).dmu,
        BY_COLUMN + DMU,
        BY_COLUMN + DVAR + DMU.replace("/ s", "/ s - 2 * dvar * mean(d)"),
        mistakes=(
            Mistake(
                "divisor of another equation",
                "You divide by 2s³, as the gradient at the variance does. Equation (3.5) has "
                "another divisor.",
                lambda g, x, eps: _staged(g, x, eps).dmu / (2 * (x.var(0) + eps)),
            ),
            Mistake(
                "x for its deviation in the second term",
                "The second term of (3.5) adds up the deviations from the mean. Yours adds up x.",
                lambda g, x, eps: _staged(g, x, eps).dmu - 2 * _staged(g, x, eps).dvar * x.mean(0),
            ),
        ),
    ),
    _backward(
        "input_gradient(dx_hat, dvar, dmu, x, eps) -> dx",
        "equation (3.6)",
        _three_paths,
        BY_COLUMN + THREE_PATHS,
        mistakes=(
            Mistake(
                "dvar and dmu ignored",
                "That is a right backward pass, but it works out `dvar` and `dmu` for itself. "
                "This exercise is step 6 alone: put the ones passed in into equation (3.6).",
                lambda dx_hat, dvar, dmu, x, eps: _staged(dx_hat, x, eps).dx,
            ),
        ),
    ),
    _backward(
        "batch_norm_backward(dy, x, gamma, eps) -> dx, dgamma, dbeta",
        "equations (3.1) to (3.7)",
        lambda dy, x, gamma, eps: batch_norm(x, gamma, eps=eps).backward(dy),
        *BATCH_NORM.forms,
        wrong_forms=BATCH_NORM.wrong_forms,
    ),
    _backward(
        "centring_backward(dy, gamma) -> dx",
        "equations (3.3), (3.5) and (3.6)",
        lambda dy, gamma: gamma * (dy - dy.mean(0)),
        CENTRING,
        """
        g = dy * gamma  # the gradient after gamma
        dmu = -sum(g)  # the gradient at the mean
        through_mu = dmu / m  # the mean path
        dx = g + through_mu  # `dx`
        """,
        wrong_forms=(
            _own_output_only(CENTRING),
            WrongForm(
                "own output left out of the mean path",
                "Your path through the mean reaches only the other samples' outputs. A sample "
                "moves its own output through the mean too.",
                "g = dy * gamma  # the gradient after gamma\ndx = g - (sum(g) - g) / m  # `dx`",
            ),
        ),
    ),
    _backward(
        "layer_norm_backward(dy, x, gamma, eps) -> dx, dgamma, dbeta",
        "equations (4.5) and (4.6)",
        lambda dy, x, gamma, eps: layer_norm(x, gamma, eps=eps).backward(dy),
        ROW_START + _one_line("(4.6)"),
        ROW_START + DVAR + DMU + THREE_PATHS,
        axes=ROWS,
        wrong_forms=(_gamma_last(ROW_START + _one_line("(4.6)")), *_short_cuts(ROW_START, "(4.6)")),
    ),
    _backward(
        "rms_norm_backward(dy, x, gamma, eps) -> dx",
        "the formula above, and equations (3.4) and (3.6)",
        lambda dy, x, gamma, eps: rms_norm(x, gamma, eps=eps).backward(dy)[0],
        RMS_ONE_LINE,
        RMS_STAGED,
        axes=ROWS,
        wrong_forms=(
            _gamma_last(RMS_ONE_LINE),
            *_short_cuts(RMS + G, "", mean_path=""),
            WrongForm(
                "mean path kept",
                "You have a mean path, but RMS norm has no mean.",
                RMS + G + _one_line(""),
            ),
            WrongForm(
                "variance and mean path kept",
                "You take the variance and have a mean path, but RMS norm has neither.",
                RMS.replace("sqrt(square", "sqrt(variance") + G + _one_line(""),
            ),
            WrongForm(
                "layer norm's pass",
                "You centre x and have a mean path: that is layer norm.",
                BY_ROW + G + _one_line(""),
                about="x",
            ),
            WrongForm(
                "centred",
                "You centre x, which RMS norm does not.",
                BY_ROW + G + _one_line("", mean_path=""),
                about="x",
            ),
        ),
    ),
    _backward(
        "dynamic_tanh_dx(dy, x, a, gamma) -> dx",
        "equation (10.4)",
        lambda dy, x, a, gamma: dy * gamma * a * (1 - np.tanh(a * x) ** 2),
        """
        inside = a * x  # what tanh receives
        squashed = tanh(inside)  # the tanh
        slope = 1 - squashed**2  # the slope of tanh
        dx = dy * gamma * slope * a  # `dx`
        """,
    ),
]
