"""`check` passes what is right, fails what is wrong, and copes with whatever it is given."""

import ast
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bench.feedback import ANSWERS, FRESH, function_of
from course import LESSONS, lesson, read
from solutions import solution

import bnlab
from bnlab import textbook
from bnlab.exercises import EXERCISES, check
from bnlab.exercises.exercise import Exercise
from bnlab.gradcheck import numerical_gradient

FORWARD, BACKWARD = "batch_norm_forward", "batch_norm_backward"


def place_of(name):
    """The exercise's statement and its cell, from the lesson that sets it."""
    cells = [cell for path in LESSONS for cell in read(path).cells]
    ending = f'check("{name}", {name})'
    (index,) = [i for i, cell in enumerate(cells) if cell.source.endswith(ending)]
    return cells[index - 1].source.rpartition("### ")[2], cells[index]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_lesson_sets_it_and_its_solution_passes(name):
    task, (statement, cell) = EXERCISES[name], place_of(name)
    stub = next(node for node in ast.walk(ast.parse(cell.source)) if type(node) is ast.FunctionDef)
    assert [each.arg for each in stub.args.args if each.arg != "self"] == task.arguments
    assert "not attempted yet" in cell.outputs[0].data["text/plain"]
    for argument in task.arguments:
        assert re.search(rf"`{argument}`[^.;]*(array|float|integer|one of shape)", statement)
    verdict = check(name, solution(name))
    assert verdict.passed, str(verdict)


@pytest.mark.parametrize(
    "path",
    [p for p in LESSONS if p.name[:3] not in ("00_", "06a", "15_")],
    ids=lambda path: path.stem,
)
def test_a_lesson_ends_with_three_exercises_with_hints_and_solutions(path):
    ending = "\n".join(cell.source for cell in read(path).cells).partition("## Exercises")[2]
    exercises = re.split(r"^### \d+\.", ending, flags=re.M)[1:]
    assert len(exercises) >= 3
    assert all("<summary>Hint<" in text and "<summary>Solution<" in text for text in exercises)


@pytest.mark.parametrize(
    "answer", ANSWERS["right"] + FRESH["right"], ids=lambda answer: answer["exercise"]
)
def test_a_right_answer_in_another_style_passes(answer):
    assert check(answer["exercise"], function_of(answer)).passed


@pytest.mark.parametrize(
    ("name", "function"),
    [
        (FORWARD, lambda x, gamma, beta, eps: bnlab.batch_norm(x, gamma, beta, eps=eps).y),
        (FORWARD, lambda x, gamma, beta, eps: gamma * bnlab.batch_norm(x, eps=eps).x_hat + beta),
        (FORWARD, lambda *given: textbook.batch_norm_forward(*given).y),
        (BACKWARD, lambda dy, x, gamma, eps: bnlab.batch_norm(x, gamma, eps=eps).backward(dy)),
    ],
)
def test_calling_bnlab_for_the_answer_is_told_so(name, function):
    assert check(name, function).mistakes == ("calls bnlab",)


def test_only_what_a_task_forbids_is_forbidden():
    for name, task in EXERCISES.items():
        if getattr(task, "forbids", "") and "`bnlab`" not in place_of(name)[0]:
            assert name in lesson("03").read_text("utf-8")  # which says so once, for all of its own
        if isinstance(task, Exercise) and re.search(
            r"(?i)(not|without)[^.]* `bnlab`", place_of(name)[0]
        ):
            assert task.forbids, name

    def undoing_pair(x, eps):
        out = bnlab.batch_norm(x)
        return np.sqrt(out.var + eps), out.mean

    assert check("undoing_pair", undoing_pair).passed


@pytest.mark.parametrize(
    ("name", "built", "cause"),
    [
        ("telling_batch", [1, 3, 3, 9], "spread too large"),
        ("telling_batch", [0, 1e-9], "spread too small"),
        ("telling_batch", [5, 5], "spread too small"),
        ("telling_batch", [0, 1e200], "overflow"),
        ("telling_batch", [0, np.nan], "not a list of numbers"),
        ("telling_batch", [100, 100.0001, 100], None),
        ("breaking_logits", ([5, 0], 0), "nothing overflows"),
        ("breaking_logits", ([1005, 1000], 1), "error too large"),
        ("breaking_logits", ([1005, 1000], 2), "no such class"),
        ("breaking_logits", ([np.inf, 0], 0), "not a list of numbers"),
        ("breaking_logits", ([-1000, -990], 1), None),
    ],
)
def test_a_built_input_is_judged_by_what_it_shows(name, built, cause):
    verdict = check(name, lambda: built)
    assert (verdict.passed, verdict.mistakes) == (not cause, (cause,) if cause else ())


def with_loops(x, gamma, beta, eps):
    columns = []
    for column, g, b in zip(x.T.tolist(), gamma, beta, strict=True):
        mean = sum(column) / len(column)
        var = sum(v * v for v in column) / len(column) - mean**2
        columns.append([g * (v - mean) * (var + eps) ** -0.5 + b for v in column])
    return list(zip(*columns, strict=True))


def with_pandas(x, gamma, beta, eps):
    table = pd.DataFrame(x)
    return (table - table.mean()) / (table.var(ddof=0) + eps) ** 0.5 * gamma + beta


def by_nudging(dy, x, gamma, eps):
    def column_gradient(j):
        def error(v):
            return (textbook.batch_norm_forward(v, gamma[j], 0, eps).y * dy[:, j]).sum()

        return numerical_gradient(error, x[:, j], step=1e-6)

    dx = np.column_stack([column_gradient(j) for j in range(x.shape[1])])
    return [dx, *solution(BACKWARD)(dy, x, gamma, eps)[1:]]


@pytest.mark.parametrize(
    ("name", "function"), [(FORWARD, with_loops), (FORWARD, with_pandas), (BACKWARD, by_nudging)]
)
def test_any_style_passes(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("name", [FORWARD, BACKWARD, "layer_norm_forward", "layer_norm_backward"])
def test_float32_passes(name):
    assert check(name, lambda *given: solution(name)(*map(np.float32, given))).passed


def untouched(x, gamma, beta, eps):
    raise NotImplementedError


def in_place(x, gamma, beta, eps):
    x -= x.mean(0)
    return gamma * x / np.sqrt(x.var(0) + eps) + beta


def crashes(x, gamma, beta, eps):
    return np.stack([x, gamma])  # <script>


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (untouched, "not attempted yet"),
        (in_place, "writes into its input `x`"),
        (crashes, "return np.stack([x, gamma])"),
        (lambda x, gamma, beta, eps: None, "returned None"),
        (lambda x, gamma, beta, eps: x * np.nan, "NaN"),
        (lambda x, gamma, beta, eps: x.T, "is transposed"),
        (lambda x, gamma, beta, eps: (x, {"cache": (x, gamma)}), "Return only y"),
        (lambda x, gamma, beta, eps: (x, (x, gamma)), "Return only y"),
        (lambda x, gamma, beta, eps: "y", "real numbers"),
        (lambda x: x, "could not be called as batch_norm_forward(x, gamma, beta, eps)"),
    ],
)
def test_each_other_outcome_has_its_own_message(function, expected):
    verdict = check(FORWARD, function)
    assert not verdict.passed
    assert expected in str(verdict)


def test_the_learners_text_is_escaped():
    page = check(FORWARD, crashes)._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_misspelt_name_lists_the_right_ones():
    with pytest.raises(ValueError, match=r"Did you mean 'batch_norm_forward'.*layer_norm_backward"):
        check("batchnorm_forward", untouched)


def test_printing_gives_one_verdict_and_no_flood(capsys):
    verdict = check(FORWARD, lambda x, gamma, beta, eps: print(*range(500), sep="\n"))
    assert verdict.mistakes == ("print for return",)
    assert capsys.readouterr().out == ""
    assert str(verdict).count("\n") < 20

    verdict = check(FORWARD, solution(FORWARD, "    return", "    print(mu)\n    return"))
    assert verdict.passed
    assert verdict.details.endswith("[3. 5.]")


def test_the_checker_needs_only_numpy():
    script = (
        "import sys; from bnlab.exercises import check; check('standardize', lambda x, eps: x);"
        "print(*{name.split('.')[0] for name in sys.modules} - sys.stdlib_module_names)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name for name in loaded if name[0] != "_" and "cython" not in name} == {
        "bnlab",
        "numpy",
    }


@pytest.mark.parametrize(
    ("first", "root", "status"),
    [
        ("x_hat = y / gamma - beta  # hm", "np.sqrt", "not attempted yet"),
        ("x_hat = -beta + y / gamma", "np.sqrt", "not right yet"),
        ("x_hat = y / gamma - beta", "np.square", "not right yet"),
    ],
)
def test_a_given_bug_counts_as_attempted_only_once_its_code_has_changed(first, root, status):
    source = f"""def recover_input(y, gamma, beta, mu, var, eps):
    {first}
    return x_hat * {root}(var + eps) + mu"""
    answer = function_of({"exercise": "recover_input", "source": source})
    assert check("recover_input", answer).status == status
