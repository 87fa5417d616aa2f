"""The Python that judges an answer on the site, run here without a browser."""

import json

import pytest
from solutions import SOLUTIONS

from bnlab.exercises.answering import judge

RIGHT = SOLUTIONS["standardize"]
USES = """def standardize(x, eps):
    mu, var = batch_statistics(x)
    return (x - mu) / (var + eps) ** 0.5"""


def judged(code, other=SOLUTIONS["batch_statistics"]):
    request = {
        "setup": ["import numpy as np", "import no_such_library", "standardize = 1"],
        "others": [
            {"name": "broken", "code": "1 / 0"},
            {"name": "batch_statistics", "code": other},
        ],
        "answer": {"name": "standardize", "code": code},
    }
    started = []
    verdict = json.loads(judge(json.dumps(request), started.append))
    assert started == ["broken", "batch_statistics", "standardize"]
    return verdict["passed"], "\n".join(verdict[k] for k in ("heading", "message", "details"))


@pytest.mark.parametrize(
    ("code", "passed", "words"),
    [
        (RIGHT, True, "standardize: correct."),
        (USES, True, "right answer"),
        (f"print('hello')\n{RIGHT}", True, "Your code printed:\nhello"),
        ("def standardize(x, eps):\n    return x +\n", False, "line 2.\n    return x +\n"),
        (
            "def standardize(x, eps):\n\n    return x / s",
            False,
            "line 3, in standardize:\n    return x / s",
        ),
        ("\n1 / 0", False, "line 2:\n    1 / 0\nZeroDivisionError"),
        ("import no_such_library", False, "only in the notebook"),
        ("raise SystemExit", False, "SystemExit"),
        ("def standardise(x, eps): ...", False, "must define `standardize`"),
    ],
)
def test_each_outcome(code, passed, words):
    assert judged(code)[0] == passed
    assert words in judged(code)[1]


def test_a_missing_name_is_named_and_the_site_is_blamed_only_for_what_it_lacks():
    typo = judged(RIGHT.replace("+ eps", "+ epsilon"))[1]
    assert "Nothing is called `epsilon`" in typo
    assert "only in the notebook" not in typo
    assert (
        "only in the notebook" in judged("def standardize(x, eps): return no_such_library.f()")[1]
    )


def test_another_answer_is_blamed_only_for_its_own_error():
    assert "`batch_statistics` has an error of its own" in judged(USES, "def batch_statistics(")[1]
    for code in (
        "def standardize(x, eps): return y",
        "raise KeyError(\"name 'batch_statistics' is not defined\")",
    ):
        assert "error of its own" not in judged(code, "def batch_statistics(")[1]
    assert not judged("pass", other=RIGHT)[0]  # the answer must come from its own editor
