"""`check` names the true cause of a wrong answer, and names none that it has not found."""

import re

import numpy as np
import pytest
from bench.feedback import ANSWERS, FRESH, function_of, judged
from solutions import solution

from bnlab.exercises import EXERCISES, check
from bnlab.exercises.checking import examine
from bnlab.exercises.exercise import Exercise
from bnlab.exercises.formulas import parse, run
from bnlab.exercises.running.cases import cases
from bnlab.exercises.running.comparing import answer

FORWARD, BACKWARD = "batch_norm_forward", "batch_norm_backward"
FUNCTIONS = [name for name, task in EXERCISES.items() if isinstance(task, Exercise)]
ROOT, MEAN = "np.sqrt(var + eps)", "x.mean(axis=0)"

# Made as a learner would make them: by spoiling the text of the lesson's solution.
SLIPS = [
    ("standardize", ROOT, "np.sqrt(var) + eps", ["eps outside the root"]),
    ("standardize", MEAN, "x.mean()", ["no axis in the mean"]),
    ("standardize", "2).mean(axis=0)", "2).mean()", ["no axis in the variance"]),
    ("variance_gradient", "sum(axis=0)", "sum()", ["no axis in the gradient at the variance"]),
    ("variance_gradient", "(2 * s**3)", "2 * s**3", ["brackets in the gradient at the variance"]),
    ("mean_gradient", "-dx_hat", "dx_hat", ["flipped sign in the gradient at the mean"]),
    ("cross_entropy", "sum(axis=1, keepdims=True)", "sum()", ["no axis in the softmax's total"]),
    ("cross_entropy", "np.log", "np.log10", ["wrong base"]),
    (
        "layer_norm_forward",
        ROOT,
        "(x.std(1, ddof=1, keepdims=True) + eps)",
        ["m-1 in the variance", "eps outside the root"],
    ),
    ("layer_norm_forward", "axis=1", "axis=0", ["wrong axis in y"]),
    (FORWARD, "+ eps", "+ 1e-6", ["eps ignored"]),
    (FORWARD, "np.sqrt", "", ["variance for standard deviation"]),
    (FORWARD, "gamma * x_hat + beta", "beta * x_hat + gamma", ["gamma and beta swapped"]),
    (FORWARD, "gamma * x_hat + beta", "gamma * (x_hat + beta)", ["wrong order in the output"]),
    (
        FORWARD,
        f"{ROOT}\n    return gamma * x_hat + beta",
        "(x.std(0, ddof=1) + eps)\n    return gamma * x_hat",
        ["m-1 in the variance", "eps outside the root", "beta left out of the output"],
    ),
    (BACKWARD, " - g.mean(axis=0)", "", ["mean path left out of dx"]),
    (BACKWARD, "g.mean", "g.sum", ["sum for mean in the mean path"]),
    (BACKWARD, "- x_hat *", "+ x_hat *", ["flipped sign in dx"]),
    (BACKWARD, "dy * gamma", "dy", ["gamma left out of the gradient at x̂"]),
    (BACKWARD, "(dy * x_hat)", "(dy * x)", ["x for x̂ in dgamma"]),
    ("input_gradient", " + dmu / m", "", ["mean path left out of dx"]),
    ("input_gradient", "dmu / m", "dmu", ["count of terms left out of the mean path"]),
    ("running_update", "m = len(z)", "m, momentum = len(z), 1 - momentum", ["momentum reversed"]),
    ("running_update", "m / (m - 1) * ", "", ["biased running variance"]),
    ("batch_norm_evaluate", "running_var + eps", "running_var**2 + eps", ["variance squared"]),
    ("batch_statistics", "return mu, var", "return var, mu", ["results in another order"]),
    ("batch_statistics", "** 2).mean", "** 1).mean", ["var always 0"]),
    (
        "rms_norm_backward",
        "(g - x_hat",
        "(g - g.mean(1, keepdims=True) - x_hat",
        ["mean path kept"],
    ),
    ("recover_input", "(y - beta) / gamma", "y - beta / gamma", ["brackets in x̂"]),
    ("fold_with_bias", "(b - running_mean)", "-running_mean", ["b left out of new_b"]),
    # These are in no list of slips. Probes find them.
    (FORWARD, "gamma * x_hat + beta", "1.01 * (gamma * x_hat + beta)", ["y scaled"]),
    (FORWARD, "+ beta", "+ beta + 3", ["y shifted"]),
    (FORWARD, "gamma * x_hat + beta", "(gamma * x_hat + beta).round(2)", ["y rounded"]),
    (FORWARD, "gamma * x_hat + beta", "(gamma * x_hat + beta)[::-1]", ["y in another order"]),
    (FORWARD, "+ beta", "+ 7", ["beta ignored"]),
]


@pytest.mark.parametrize(("name", "old", "new", "causes"), SLIPS)
def test_a_slip_is_named_with_its_equation(name, old, new, causes):
    verdict = check(name, solution(name, old, new))
    assert not verdict.passed
    assert verdict.mistakes == tuple(causes)
    assert re.search(r"\(\d+\.\d\)|another order", verdict.message)
    assert "np." not in verdict.message + verdict.details


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        (BACKWARD, "axis=0)) / s", "axis=0)) / x.std(0)", "right only when eps is 0"),
        (
            "layer_norm_backward",
            "mean(axis=1, keepdims=True)\n",
            "mean(axis=0)\n",
            "batch norm's axis",
        ),
        ("batch_norm_evaluate", "running_var + eps", "running_var**2 + eps", "already a square"),
        ("batch_norm_evaluate", "- running_mean", "- z.mean(0)", "depends on its batch-mates"),
        ("batch_statistics", "axis=0", "axis=0, keepdims=True", "The numbers are right.*shape"),
        ("batch_statistics", "return mu, var", "return var, mu", "The numbers are right"),
        (FORWARD, "gamma, beta, eps", "eps, gamma, beta", "The numbers are right.*arguments"),
        (
            "x_hat_gradient",
            "(dy, gamma):\n    return dy * gamma",
            "(g, d):\n    return d * g[None]",
            "arguments come in another order",
        ),
        (
            "fold",
            "beta - a *",
            "beta - 1 / np.sqrt(running_var + eps) *",
            "a for `new_b` leaves out `gamma`",
        ),
        (
            "masked_statistics",
            "sequences[mask]",
            "np.vstack([s[: k.sum()] for s, k in zip(sequences, mask)])",
            "padding at the start",
        ),
        (
            "batch_norm_images",
            "images.mean(axis=(0, 2, 3), keepdims=True)",
            "images.sum((0, 2, 3), keepdims=True) / (6 * len(images))",
            r"\(any, any, 2, 3\)",
        ),
        ("rms_norm_backward", "(g - x_hat *", "(g - x *", "in place of x̂ you use `x`"),
        (BACKWARD, "(g * x_hat).mean(axis=0)", "g * x_hat.mean(0)", "or yours comes out as 0"),
        (FORWARD, "gamma * x_hat", "gamma * np.clip(x_hat, -6, 6)", "one outlier"),
        (FORWARD, "var + eps", "var + max(eps, 1e-5)", "smaller eps"),
        (FORWARD, MEAN, "x[:64].mean(axis=0)", "large batch"),
    ],
)
def test_the_feedback_says_what_matters(name, old, new, words):
    verdict = check(name, solution(name, old, new))
    assert not verdict.passed
    is_a_condition = "It is right on ordinary input" in verdict.message
    assert bool(verdict.mistakes) != is_a_condition
    assert re.search(words, verdict.message)


def test_a_condition_says_where_to_look_and_is_no_mistake():
    verdict = check(FORWARD, solution(FORWARD, "gamma * x_hat", "gamma[0] * x_hat"))
    assert verdict.mistakes == ()
    assert "right only when `gamma` is 1" in verdict.message


def test_an_unknown_cause_is_not_guessed_but_is_narrowed_down():
    stray = "s = np.sqrt(var + eps) + np.sin(var)\n    x_hat = (x - mu) / s"
    verdict = check(FORWARD, solution(FORWARD, f"x_hat = (x - mu) / {ROOT}", stray))
    assert verdict.mistakes == ()
    assert "that a right answer has too: `mu`, `var`." in verdict.message
    assert re.search(r"your y +right y", verdict.details)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_nonsense_is_blamed_on_no_slip(name):
    task = EXERCISES[name]
    # It is defined elsewhere, so that no variable of the answer holds a right result.
    spoil = eval("lambda right: np.sin(right) + 0.1 * right", {"np": np})

    def spoilt(*given):
        outputs = answer(task, task.right, dict(zip(task.arguments, given, strict=True)))
        outputs = list(map(spoil, outputs))
        return outputs if len(outputs) > 1 else outputs[0]

    verdict = check(name, spoilt)
    assert (verdict.passed, verdict.mistakes) == (False, ())


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if EXERCISES[name].mistakes])
def test_each_own_mistake_is_found(name):
    for mistake in EXERCISES[name].mistakes:
        assert all(check(name, form).mistakes == (mistake.name,) for form in mistake.forms)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if EXERCISES[name].formulas])
def test_the_steps_give_the_right_answer(name):
    task = EXERCISES[name]
    values = {argument: cases()[1].values[argument] for argument in task.arguments}
    inputs = task.formulas.inputs(values)
    names = [key.removeprefix("given ") for key in inputs]
    for form in task.formulas.forms:
        nodes = run(parse(form, names, task.formulas.geometry.axes), inputs)
        for output, right in zip(task.outputs, answer(task, task.right, values), strict=True):
            np.testing.assert_allclose(
                *np.broadcast_arrays(nodes[output].ravel(), right.ravel()), 1e-6
            )


def test_a_notebook_variable_is_named_even_inside_a_helper():
    notebook = {"np": np, "mu": np.array([3.0, 5]), "AXIS": 0}
    exec("def centre(x): return x - mu", notebook)
    exec("def mine(x, eps): return centre(x) / np.sqrt(x.var(AXIS) + eps)", notebook)
    assert check("standardize", notebook["mine"]).mistakes[0] == "notebook variable mu"
    assert "AXIS" not in check("standardize", notebook["mine"]).message


@pytest.mark.parametrize("stored", FRESH["wrong"], ids=lambda stored: stored["exercise"])
def test_a_fresh_wrong_answer_gets_no_false_cause(stored):
    assert judged(stored, examine(stored["exercise"], function_of(stored))) in ("true", "none")


@pytest.mark.parametrize("stored", ANSWERS["wrong"], ids=lambda stored: stored["exercise"])
def test_a_model_written_wrong_answer_keeps_its_mistakes(stored):
    verdict = check(stored["exercise"], function_of(stored))
    assert (verdict.status, list(verdict.mistakes)) == ("not right yet", stored["mistakes"])


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("mean_gradient", "-dx_hat", "-2 * dx_hat", "is too large, by a factor of 2."),
        ("mean_gradient", "-dx_hat", "-0.5 * dx_hat", "is too small, by a factor of 2."),
        (
            "mean_gradient",
            ".sum(",
            ".mean(",
            "you average where the terms should add up.*too small",
        ),
        (
            "standardize",
            MEAN,
            "x.sum(axis=0)",
            "you have a sum where an average belongs.*too large",
        ),
        ("mean_gradient", ".sum(axis=0)", "", "no sum is taken"),
        ("effective_rates", "(W**2).sum(axis=0)", "W.sum(axis=0)**2", "the sum is taken before"),
        (
            "rms_norm_forward",
            "(x**2).mean(axis=1, keepdims=True)",
            "x.mean(1)[:, None]**2",
            "the average is taken before",
        ),
        ("standardize", "2).mean(axis=0)", "2).sum(0) / (len(x) - 1)", "one less than"),
        ("standardize", "2).mean(axis=0)", "2).sum(0) / (len(x) + 1)", "one more than"),
        ("x_hat_gradient", "dy * gamma", "dy / gamma", "you divide by `gamma`"),
        ("standardize", ") / np.sqrt", ") * np.sqrt", "you multiply by the divisor s"),
        ("standardize", MEAN, "x.mean(1)[:, None]", "along each row"),
        ("layer_norm_forward", "axis=1", "axis=0", "down each column"),
        ("parameter_gradients", ".sum(", ".mean(", "^In `dgamma` and `dbeta`, you average[^\n]*$"),
    ],
)
def test_the_feedback_says_which_way_it_is_wrong(name, old, new, words):
    assert re.search(words, check(name, solution(name, old, new)).message)


@pytest.mark.parametrize("name", [FORWARD, "layer_norm_forward"])
def test_an_answer_that_ignores_gamma_is_not_told_that_it_applies_gamma_first(name):
    def unscaled(x, gamma, beta, eps):
        return EXERCISES[name].right(x, 1 + 0 * gamma, 0 * beta, eps)

    assert check(name, lambda x, gamma, beta, eps: x).mistakes == ("input returned unchanged",)
    assert "You apply" not in (feedback := str(check(name, unscaled)))
    assert "leaves out" in feedback


def test_a_local_value_of_zero_is_no_evidence_for_a_slip():
    def no_variance_path(dy, x, gamma, eps):
        dx, s = np.zeros(x.shape[1]), np.sqrt(x.var(0) + eps)
        g, x_hat = dy * gamma, (x - x.mean(0)) / s
        return dx + (g - g.mean(0)) / s, (dy * x_hat).sum(0), dy.sum(0)

    assert check(BACKWARD, no_variance_path).mistakes == ("variance path left out of dx",)


def test_a_factor_and_a_shift_are_given_as_they_are():
    for change, words in ((lambda y: 7 * y, "times 7."), (lambda y: y - 7, "plus -7.")):
        assert (
            words in check(FORWARD, lambda *given, f=change: f(solution(FORWARD)(*given))).message
        )


@pytest.mark.parametrize("error", [-5, 5])
def test_of_a_large_output_the_worst_entry_is_shown(error):
    def mine(x, eps):
        x_hat = solution("standardize")(x, eps)
        x_hat[20:21, 3:4] += error
        return x_hat

    assert "your x_hat[20, 3]" in check("standardize", mine).details


def test_an_eps_of_0_is_tried():
    assert "eps = 0" in check(FORWARD, solution(FORWARD, "+ eps", "+ (eps or 0.01)")).message
