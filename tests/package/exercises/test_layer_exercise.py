"""`check` on a learner's class: each part alone, and what it keeps from step to step."""

import numpy as np
import pytest
from solutions import SOLUTIONS, solution

from bnlab import nn
from bnlab.exercises import check

NAME = "BatchNorm"
SAVE, RETURN = "self.x_hat = (x - mu) / self.s", "return (g - g.mean(axis=0) - self.x_hat * slope)"
OUTPUT = "return self.gamma.value * self.x_hat + self.beta.value"
BATCHS_OWN = "batch statistics in evaluation mode"
RUNNING, LOST = "running variance in backward", "saved x_hat overwritten"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("np.ones(D))", "np.zeros(D))", "wrong start of gamma"),
        ("self.running_var = np.ones(D)", "pass", "wrong start of running_var"),
        ("x, training)", "x)", "wrong arguments"),
        ("def backward", "def backwards", "no backward"),
        ("(nn.Layer)", "", "not a layer"),
        ("(nn.Layer)", "(nn.BatchNorm)", "calls bnlab"),
        ("self.gamma.value * self.x_hat", "self.gamma * self.x_hat", "parameter without .value"),
        ("if training:", "if not training:", "running statistics in training mode"),
        ("np.sqrt(var + self.eps)", "np.sqrt(var) + self.eps", "eps outside the root"),
        ("+ self.eps)", "+ 1e-5)", "eps ignored"),
        ("var * m / (m - 1)", "var", "biased running variance"),
        (
            "self.momentum, 1 - self.momentum",
            "1 - self.momentum, self.momentum",
            "momentum reversed",
        ),
        ("self.running_mean = old", "running_mean = old", "running statistics not stored"),
        ("if training:", "if True:", "evaluation updates the statistics"),
        ("= self.running_mean, self.running_var", "= x.mean(0), x.var(0)", BATCHS_OWN),
        (" - g.mean(axis=0)", "", "mean path left out of dx"),
        ("self.gamma.grad =", "self.dgamma =", "gradient of gamma not stored"),
        (f"{RETURN} / self.s", f"{RETURN} / self.s, 0, 0", "backward does not return dx"),
        ("g = dy *", "self.beta.value -= self.beta.grad; g = dy *", "parameters changed"),
        ("self.x_hat", "x_hat", "not saved in self"),
        (f"{RETURN} / self.s", f"{RETURN} / np.sqrt(self.running_var + self.eps)", RUNNING),
        (OUTPUT, "y = self.x_hat; y *= self.gamma.value; y += self.beta.value; return y", LOST),
        ("self.beta.grad =", "self.beta.grad +=", "gradients add up"),
        (SAVE, f"{SAVE}; vars(self).setdefault('first', self.s)", None),
        ("self.x_hat", "BatchNorm.x_hat", "layers share their state"),
        (
            "mu, var = self.running_mean, self.running_var",
            "mu, var = self.running_mean, self.running_var; self.running_mean = mu * 0.9",
            "evaluation updates the statistics",
        ),
    ],
)
def test_a_fault_is_named(old, new, cause):
    verdict = check(NAME, solution(NAME, old, new))
    assert verdict.mistakes == ((cause,) if cause else ()), verdict
    assert verdict.passed == (not cause)


def test_a_backward_pass_that_uses_an_earlier_batch_fails_in_step_two():
    class Stale(solution(NAME)):
        def backward(self, dy):
            self.s = vars(self).setdefault("first", self.s)
            return super().backward(dy)

    verdict = check(NAME, Stale)
    assert verdict.mistakes == ("dx wrong in a later step",)
    assert "In step 2" in verdict.message


def test_a_half_written_class_is_told_what_is_right():
    verdict = check(NAME, solution(NAME, "self.beta.grad =", "raise NotImplementedError; _ ="))
    assert (verdict.status, verdict.mistakes) == ("not right yet", ())
    assert verdict.message.startswith("Right so far: the output in training mode, the update")
    assert "In `backward`, replace" in verdict.message


def test_a_forgotten_self_names_the_notebooks_variable():
    notebook = {"np": np, "nn": nn, "gamma": np.ones(50)}
    exec(SOLUTIONS[NAME].replace("dy * self.gamma.value", "dy * gamma"), notebook)
    assert "notebook variable gamma" in check(NAME, notebook[NAME]).mistakes


def test_a_layer_in_place_of_its_class_gets_advice():
    with pytest.raises(TypeError, match="class itself"):
        check(NAME, solution(NAME)(3))


def test_a_layer_that_keeps_the_size_of_its_first_batch_fails():
    kept = solution(NAME, "len(x)", "vars(self).setdefault('m', len(x))")
    assert check(NAME, kept).mistakes == ("running_var wrong in a later step",)


def test_what_one_mode_prints_is_shown():
    loud = solution(
        NAME, "mu, var = self.running_mean", "print('hello'); mu, var = self.running_mean"
    )
    assert check(NAME, loud).details.endswith("hello")
