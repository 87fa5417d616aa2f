"""Exercises on backward passes."""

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
    wrong_forms: tuple[WrongForm, ...] = (),
) -> Exercise:
    formulas = Formulas(axes, forms, wrong_forms=wrong_forms)
    return Exercise(signature, equations, right, mistakes, formulas=formulas, forbids=ANY_BACKWARD)


BATCH_NORM = (
    BY_COLUMN + G + _parameters("(3.2)", "(3.1)") + _one_line("(3.7)"),
    BY_COLUMN + G + _parameters("(3.2)", "(3.1)") + DVAR + DMU + THREE_PATHS,
)
RMS_ONE_LINE = RMS + G + _one_line("", mean_path="").replace("variance path", "path through q")
RMS_STAGED = f"""{RMS}{G}
    dq = -sum(dx_hat * x) / (2 * s**3)  # the gradient at q (3.4)
    direct = dx_hat / s  # the direct path (3.6)
    through_q = dq * 2 * x / m  # the path through q (3.6)
    dx = direct + through_q  # `dx` (3.6)
"""

TASKS = [
    _backward(
        "parameter_gradients(dy, x_hat) -> dgamma, dbeta",
        "equations (3.1) and (3.2)",
        lambda dy, x_hat: ((dy * x_hat).sum(0), dy.sum(0)),
        _parameters("(3.2)", "(3.1)"),
    ),
    _backward(
        "x_hat_gradient(dy, gamma) -> dx_hat", "equation (3.3)", lambda dy, gamma: dy * gamma, G
    ),
    _backward(
        "variance_gradient(dx_hat, x, eps) -> dvar",
        "equation (3.4)",
        lambda *given: _staged(*given).dvar,
        BY_COLUMN + DVAR,
    ),
    _backward(
        "mean_gradient(dx_hat, x, eps) -> dmu",
        "equation (3.5)",
        lambda *given: _staged(*given).dmu,
        BY_COLUMN + DMU,
        BY_COLUMN + DVAR + DMU.replace("/ s", "/ s - 2 * dvar * mean(d)"),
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
        *BATCH_NORM,
    ),
    _backward(
        "centring_backward(dy, gamma) -> dx",
        "equations (3.3), (3.5) and (3.6)",
        lambda dy, gamma: gamma * (dy - dy.mean(0)),
        """
        g = dy * gamma  # the gradient after gamma
        through_mu = mean(g)  # the mean path
        dx = g - through_mu  # `dx`
        """,
    ),
    _backward(
        "layer_norm_backward(dy, x, gamma, eps) -> dx, dgamma, dbeta",
        "equations (4.5) and (4.6)",
        lambda dy, x, gamma, eps: layer_norm(x, gamma, eps=eps).backward(dy),
        BY_ROW + G + _parameters("(4.5)", "(4.5)") + _one_line("(4.6)"),
        BY_ROW + G + _parameters("(4.5)", "(4.5)") + DVAR + DMU + THREE_PATHS,
        axes=ROWS,
        wrong_forms=(_gamma_last(BY_ROW + G + _parameters("(4.5)", "(4.5)") + _one_line("(4.6)")),),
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
            WrongForm(
                "mean path kept",
                "You have a mean path, but RMS norm has no mean.",
                RMS + G + _one_line(""),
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
