"""Causes that are proven by an edit of the learner's code, and what a crash is told."""

import ast
import gc
import random
import re
import tracemalloc

import numpy as np
import pytest
from bench.feedback import function_of
from solutions import SOLUTIONS

from bnlab.exercises import EXERCISES, check
from bnlab.exercises.finding.families import FAMILIES, IN_PYTHON, families
from bnlab.exercises.finding.mending.code import Code
from bnlab.exercises.finding.mending.offers import every_edit
from bnlab.exercises.finding.mending.search import Mending
from bnlab.exercises.records import Cause
from bnlab.exercises.running.source import source_of
from bnlab.exercises.wording import PHRASES

RIGHT = {
    "plain": """def standardize(x, eps):
    mu = x.mean(axis=0)
    var = np.mean((x - mu) ** 2, axis=0)
    return (x - mu) / np.sqrt(var + eps)""",
    "loops": """def batch_norm_forward(x, gamma, beta, eps):
    m, D = x.shape
    y = np.zeros((m, D))
    for j in range(D):
        total = 0
        for i in range(m):
            total += x[i, j]
        mu = total / m
        s = math.sqrt(np.var(x[:, j]) + eps)
        y[:, j] = gamma[j] * (x[:, j] - mu) / s + beta[j]
    return y""",
    "rows": """def recover_input(y, gamma, beta, mu, var, eps):
    rows = []
    k = 0
    while k < len(y):
        x_hat = (y[k] - beta) / gamma
        rows.append(x_hat * (var + eps) ** (1 / 2) + mu)
        k += 1
    return np.array(rows)""",
    "enumerate": """def layer_norm_forward(x, gamma, beta, eps):
    y = np.zeros(x.shape)
    for i, row in enumerate(x):
        x_hat = (row - row.mean()) / np.sqrt(row.var() + eps)
        y[i] = gamma * x_hat + beta
    return y""",
    "slope": """def variance_gradient(dx_hat, x, eps):
    total = np.sum(dx_hat * (x - x.mean(axis=0)), axis=0)
    return -0.5 * total * (x.var(axis=0) + eps) ** (-3 / 2)""",
    "cube": """def variance_gradient(dx_hat, x, eps):
    s = np.sqrt(x.var(axis=0) + eps)
    return -np.sum(dx_hat * (x - x.mean(axis=0)), axis=0) / (2 * s**3)""",
    "running": """def running_update(running_mean, running_var, z, momentum):
    m = z.shape[0]
    var = z.var(axis=0) * (m / (m - 1))
    keep = 1 - momentum
    return keep * running_mean + momentum * z.mean(axis=0), keep * running_var + momentum * var""",
    "groups": """def group_standardize(images, groups, eps):
    n, c, h, w = images.shape
    x = images.reshape(n, groups, c // groups * h * w)
    x = (x - x.mean(axis=2, keepdims=True)) / np.sqrt(x.var(axis=2, keepdims=True) + eps)
    return x.reshape(images.shape)""",
    "ratios": """def sorting_ratios(batches):
    seen = batches.mean(axis=1).var(axis=0, ddof=1)
    return seen / (batches.var(axis=(0, 1), ddof=1) / batches.shape[1])""",
    "helper": """def statistics(x):
    mu, var = x.mean(axis=0), x.var(axis=0)
    return mu, var

def standardize(x, eps):
    mu, var = statistics(x)
    return (x - mu) / np.sqrt(var + eps)""",
    "class": SOLUTIONS["BatchNorm"],
}


def answer(text, notebook=""):
    name = ast.parse(text).body[-1].name
    return name, function_of({"exercise": name, "source": text, "notebook": notebook})


def spoilt(which, old, new):
    assert old in RIGHT[which]
    return RIGHT[which].replace(old, new, 1)


@pytest.mark.parametrize("which", RIGHT)
def test_the_answers_are_right_before_they_are_spoilt(which):
    assert check(*answer(RIGHT[which])).passed


@pytest.mark.parametrize(
    ("which", "old", "new", "mistake"),
    [
        ("plain", "** 2", "^ 2", "^ for **"),
        ("plain", "np.sqrt", "math.sqrt", "math for np"),
        ("groups", "keepdims=True", "keepdims=true", "undefined name"),
        ("running", "z.shape[0]", "z.size(0)", "not a function"),
        ("loops", "range(m)", "range(len(m))", "length of a number"),
        ("plain", "np.sqrt", "sqrt", "np. missing"),
        ("plain", "np.sqrt(var + eps)", "np.sqrt[var + eps]", "square brackets for a call"),
        ("plain", "mean(axis=0)", "mean(dim=0)", "wrong keyword"),
        ("groups", "c // groups", "c / groups", "fraction for a size"),
        ("groups", "mean(axis=2, keepdims=True)", "mean(axis=2)", "keepdims missing"),
        ("ratios", "(0, 1)", "[0, 1]", "list for a tuple"),
        ("enumerate", "y[i] =", "y =", "index missing"),
        ("loops", "x[i, j]", "x(i, j)", "round brackets for an index"),
        ("loops", "x[i, j]", "x[j, i]", "indices swapped"),
        ("loops", "x.shape", "x.shape()", "not a function"),
        ("loops", "zeros((m, D))", "zeros(m, D)", "shape not in brackets"),
        ("loops", "range(m)", "range(1, m)", "loop skips the first"),
        ("loops", "range(m)", "range(m - 1)", "loop skips the last"),
        ("loops", "range(m)", "range(m + 1)", "loop runs too far"),
        ("loops", "total = 0", "total = 1", "total not started at 0"),
        ("rows", "k = 0", "k = 1", "loop skips the first"),
        ("loops", "range(D)", "D", "loop over a number"),
        ("rows", "k < len", "k <= len", "loop runs too far"),
        ("rows", "rows.append", "rows = rows.append", "result of append kept"),
        ("class", "dy * self.gamma.value", "dy * self.gamma", "parameter without .value"),
    ],
)
def test_a_slip_in_python_gets_its_line_and_the_mended_one(which, old, new, mistake):
    text = spoilt(which, old, new)
    pairs = enumerate(zip(text.split("\n"), RIGHT[which].split("\n"), strict=True), start=1)
    ((number, (wrong, right)),) = [(k, pair) for k, pair in pairs if pair[0] != pair[1]]
    verdict = check(*answer(text))
    assert verdict.mistakes == (mistake,)
    assert f"line {number}" in verdict.message
    assert f"`{wrong.strip()}`\nWrite it as: `{right.strip()}`" in verdict.message


@pytest.mark.parametrize(
    ("which", "old", "new", "mistake", "line"),
    [
        ("slope", "(-3 / 2)", "-3 / 2", "brackets", 3),
        ("rows", "(1 / 2)", "1 / 2", "brackets", 6),
        ("plain", "np.sqrt(var + eps)", "(var + eps) ** 1 / 2", "brackets", 4),
        ("cube", "(2 * s**3)", "(2 * s) ** 3", "brackets", 3),
        ("running", "(m / (m - 1))", "(m / m - 1)", "brackets", 3),
        (
            "ratios",
            "(batches.var(axis=(0, 1), ddof=1) / batches.shape[1])",
            "batches.var(axis=(0, 1), ddof=1) / batches.shape[1]",
            "brackets",
            3,
        ),
        ("plain", "(x - mu) ** 2, axis=0)", "x - mu, axis=0) ** 2", "brackets", 3),
        ("plain", "x.mean(axis=0)", "x.mean()", "no axis in the mean", 2),
        ("plain", "var + eps", "var, eps", "comma for an operator", 4),
        ("rows", "- beta", "+ beta", "flipped sign in x̂", 5),
    ],
)
def test_a_slip_in_the_math_gets_its_line_and_equation_and_is_not_solved(
    which, old, new, mistake, line
):
    verdict = check(*answer(spoilt(which, old, new)))
    assert verdict.mistakes == (mistake,)
    assert f"It is in line {line}: " in verdict.message
    assert "See equation" in verdict.message
    assert RIGHT[which].split("\n")[line - 1].strip() not in str(verdict)
    assert "Write it as" not in verdict.message


@pytest.mark.parametrize(
    ("which", "old", "new", "mistake", "line"),
    [
        ("loops", "    return y", "        return y", "return inside the loop", 11),
        ("loops", "        y[:, j]", "    y[:, j]", "outside the loop", 10),
        (
            "loops",
            "for j in range(D):\n        total = 0",
            "total = 0\n    for j in range(D):",
            "total never reset in the mean",
            4,
        ),
        ("rows", "        k += 1\n", "", "endless loop", 4),
        ("loops", "gamma[j]", "gamma[i]", "wrong index", 10),
        ("enumerate", "gamma * x_hat + beta", "gamma[i] * x_hat + beta[i]", "extra index", 5),
        (
            "rows",
            "rows.append(x_hat * (var + eps) ** (1 / 2) + mu)",
            "rows[k] = x_hat",
            "no such place in the list",
            6,
        ),
        ("helper", "return mu, var", "return mu", "value not returned", 3),
        ("helper", "= statistics(x)", "= statistics(x, eps)", "wrong arguments", 6),
        ("plain", "var + eps", "var + epsilon", "undefined name", 4),
    ],
)
def test_other_slips_get_their_line(which, old, new, mistake, line):
    verdict = check(*answer(spoilt(which, old, new)))
    assert verdict.mistakes == (mistake,)
    assert re.search(f"It is in .*line {line}\\b", verdict.message)


def test_two_slips_are_both_found():
    text = spoilt("plain", "** 2", "^ 2").replace("x.mean(axis=0)", "x.sum(axis=0)")
    verdict = check(*answer(text))
    assert verdict.mistakes[0] == "^ for **"
    assert len(verdict.mistakes) == 2
    assert "line 3" in verdict.message and "line 2" in verdict.message


def test_an_edit_that_only_works_around_the_slip_is_not_told():
    text = "def one_step(inputs, targets, w, lr):\n    for i in range(len(inputs)):\n"
    text += (
        "        slope = 2 * (w * inputs[i] - targets[i]) * inputs[i]\n    return w - lr * slope"
    )
    assert "Each turn of the loop replaces `slope`" in check(*answer(text)).message
    text = spoilt("loops", "m, D = x.shape", "m, D = x.shape\n    last = len(gamma) - 1")
    assert check(*answer(text.replace("range(D)", "range(last)"))).mistakes == ("count off by one",)
    text = "def one_step(inputs, targets, w, lr):\n    return new_w"
    assert check(*answer(text)).mistakes == ("undefined name",)


def test_an_edit_that_may_only_make_up_for_the_slip_gives_a_line_and_no_cause():
    text = """def mean_gradient(dx_hat, x, eps):
    distance = np.abs(x - x.mean(0))
    return -dx_hat.sum(0) / np.sqrt(x.var(0) + eps) - 2 * x.var(0) * distance.mean(0)"""
    verdict = check(*answer(text))
    assert verdict.mistakes == ()
    assert "The slip is in line 2, or in a value that it uses" in verdict.message


def test_feedback_quotes_only_what_the_learner_wrote():
    text = "def standardize(x, eps):\n    return x - x.mean(0) / math.sqrt(x.var(0)) + eps"
    message = check(*answer(text)).message
    assert "np.sqrt" not in re.sub("Write it as.*", "", message)
    assert message.count("math.sqrt(x.var(0))") == 1


def test_a_leftover_name_is_the_cause_whatever_its_numbers_do():
    text = "def one_step(inputs, targets, w, lr):\n    y = w * x\n"
    text += "    return w - lr * np.mean(2 * (y - targets) * inputs)"
    for left in ("x = 2.0", "x = np.array([1.0, 2.0, 3.0])"):
        verdict = check(*answer(text, left))
        assert verdict.mistakes == ("notebook variable x",)
        assert "line 2" in verdict.message


def test_a_crash_without_a_cause_gets_its_line_values_and_advice_and_no_mistake():
    text = "def x_hat_gradient(dy, gamma):\n    g = np.tile(gamma, 2)[1:]\n"
    text += "    return np.cos(dy + 7) * g"
    verdict = check(*answer(text))
    assert verdict.mistakes == ()
    assert "`g` was an array of shape (3,)" in verdict.message
    assert "do not line up" in verdict.message and "sum" not in verdict.message
    assert "line 3" in verdict.details


def test_without_its_source_an_answer_is_judged_by_its_steps():
    exec(spoilt("plain", "x.mean(axis=0)", "x.mean()"), names := {"np": np})
    verdict = check("standardize", names["standardize"])
    assert verdict.mistakes == ("no axis in the mean",)
    assert "line" not in verdict.message


def test_the_checkers_own_function_is_no_answer():
    right = EXERCISES["standardize"].right
    assert check("standardize", lambda x, eps: right(x, eps)).mistakes == ("calls bnlab",)


def test_trials_leave_the_learners_variables_as_the_answer_alone_would():
    text = spoilt("plain", "** 2", "^ 2").replace(
        ":\n", ":\n    calls.append(1)\n    count[0] += 1\n", 1
    )
    notebook = "calls, count = [], np.zeros(1)"
    name, function = answer(text, notebook)
    exec(notebook + "\n" + text, plain := {"np": np})
    assert "Write it as" in check(name, function).message
    check(name, plain[name])
    assert function.__globals__["calls"] == plain["calls"]
    assert function.__globals__["count"] == plain["count"]


@pytest.mark.parametrize(
    "line",
    [
        "open('notes.txt', 'a')",
        "np.save('x.npy', x)",
        "x.tofile('x')",
        "np.random.rand()",
        "import os",
        "np.pi = 3",
        "log.write('x')",
        "try: pass\n    except Exception: pass",
    ],
)
def test_code_that_could_reach_outside_is_not_edited(line):
    notebook = "import io; log = io.StringIO()"
    assert source_of(answer(spoilt("plain", ":\n", ":\n    pass\n"), notebook)[1])
    assert not source_of(answer(spoilt("plain", ":\n", f":\n    {line}\n"), notebook)[1])


def test_a_trial_cannot_fill_the_memory():
    """One edit puts each list in the other, and NumPy would unfold them 64 levels deep."""
    text = """def standardize(x, eps):
    table, row = [], []
    for sample in x:
        for j in range(len(sample)):
            row.append(np.sin(sample[j]))
        table.append(row)
    return np.array(table)"""
    tracemalloc.start()
    assert not check(*answer(text)).passed
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e8


def test_a_right_answer_with_a_large_array_is_no_endless_loop():
    assert check(*answer(spoilt("rows", "k = 0", "k, spare = 0, np.zeros(10**5)"))).passed


ODD = """def f(x, *more, 폭=2, **named):
    'text with ** and ( in it'
    (a), [b, *c] = x[...], (lambda v=1: (v, v))()  # a - comment (
    d = e = {k: -v for k, v in named.items() if not v}
    for (i, j) in zip(range(1, 3, 1), x[::2]): a += (폭
        # * no sign
        * b) ** -1; continue
    else: pass
    while (n := len(a)) > 0 < b: break
    y: float = np.sum(*more, **named) if a else range(*c)
    print(f"{a + b:{폭}}", x @ x.T, a % 2 << 1, ~a, sum(q for q in x), x.shape[-1], len())
    with a as g: return"""


@pytest.mark.parametrize("text", [ODD, *SOLUTIONS.values(), *RIGHT.values()], ids=lambda t: t[:20])
def test_any_code_gives_edits_that_have_words_and_a_family(text):
    names = [node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)]
    pick = random.Random(0).choice
    values = {name: pick([3, 0.5, [1], np.ones(2), np.ones((2, 2)), None, np]) for name in names}
    edits = every_edit(Code(text, values))
    assert edits
    for edit in edits:
        assert all(0 <= start <= end <= len(text) for start, end, _ in edit.changes)
        if edit.kind != "unknown name":  # it gets its kind from what the notebook holds
            assert PHRASES[edit.kind].format(**edit.facts)
            assert families(Cause(edit.kind))


def test_each_slip_in_python_has_its_family_and_its_words():
    named = {pattern for patterns in FAMILIES.values() for pattern in patterns.split(" | ")}
    known = {kind.partition(": ")[0] for kind in PHRASES}
    patterns = {Cause(kind).pattern for kind in IN_PYTHON}
    assert patterns <= named
    assert patterns <= known


SHARED_ROWS = """def batch_norm_forward(x, gamma, beta, eps):
    m, D = x.shape
    x_hat = (x - x.mean(0)) / np.sqrt(x.var(0) + eps)
    y = [[0.0] * D] * m
    for i in range(m):
        for j in range(D):
            y[i][j] = gamma[j] * x_hat[i, j] + beta[j]
    return y"""
EARLY_RETURN = """def standardize(x, eps):
    out = np.zeros(x.shape)
    for j in range(x.shape[1]):
        column = x[:, j]
        out[:, j] = (column - column.mean()) / np.sqrt(column.var() + eps)
        return out"""


@pytest.mark.parametrize(
    ("unknown", "text"),
    [("one row many times", SHARED_ROWS), ("return inside the loop", EARLY_RETURN)],
)
def test_a_slip_that_no_edit_knows_gets_no_false_cause(unknown, text, monkeypatch):
    assert check(*answer(text)).mistakes == (unknown,)
    edits = Mending._edits
    monkeypatch.setattr(
        Mending, "_edits", lambda *given: [e for e in edits(*given) if e.kind != unknown]
    )
    assert check(*answer(text)).mistakes == ()


def test_an_edit_that_only_gets_past_a_crash_is_not_its_cause():
    text = "def batch_statistics(x):\n    sum = x.sum(0)\n    mu = sum / len(x)\n"
    text += "    return mu, sum((x - mu) ** 2) / len(x)"
    assert check(*answer(text)).mistakes == ("function hidden",)
    text = "def batch_statistics(x):\n    return tidy(x.mean(0)), x.var(0)"
    assert check(*answer(text)).mistakes == ("undefined name",)


def test_a_loops_variable_is_not_taken_for_a_stray_value():
    text = """def one_step(inputs, targets, w, lr):
    slopes = []
    for x in inputs:
        for t in targets:
            slopes.append(2 * (w * x - t) * x)
    return w - lr * sum(slopes) / len(slopes)"""
    assert "`x`" not in check(*answer(text)).message


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_a_verdict_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    try:
        assert check(*answer(spoilt("plain", "** 2", "^ 2"))).mistakes == ("^ for **",)
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()
