"""Predictions and hand calculations."""

import re

import numpy as np
import pytest
from course import LESSONS, read

import bnlab
from bnlab.course.homework import assignments
from bnlab.exercises import QUESTIONS, check

SET = {each.name: each for path in LESSONS for each in assignments(read(path))}


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_lesson_sets_it_and_each_wrong_answer_has_its_own_mistake(name):
    question = QUESTIONS[name]
    exec(SET[name].stub, home := {})
    assert check(name, home[name]).status == "not attempted yet"
    assert check(name, question.right).passed
    for mistake in question.mistakes:
        assert check(name, mistake.forms[0]).mistakes == (mistake.name,)
    if isinstance(question.right, str):
        letters = [question.right, *(mistake.forms[0] for mistake in question.mistakes)]
        assert re.findall(r"^# (\w): ", SET[name].stub, re.M) == sorted(letters)


def test_the_numbers_are_what_the_formulas_give():
    w = 3 - 0.1 * 2 * (3 * 2 - 4) * 2
    worked_out = {
        "error_after_a_step": (w * 2 - 4) ** 2,
        "standardized_eight": bnlab.batch_norm([2, 4, 5, 6, 8]).y[-1],
        "shift_for_all_five": -(2 * np.array([-1.5, -0.5, 0, 0.5, 1.5])).min(),
        "first_input_gradient": bnlab.batch_norm([1, 3, 3, 9]).backward([36, 0, 0, 0])[0][0],
        "two_beans": bnlab.layer_norm([2, 5, 8]).y[-1],
        "folded_bias": 1 - 2 / np.sqrt(16) * 6,
        "loss_of_guessing": np.log(10),
        "rate_factor": 25 / ((np.array([3, 4]) - 0.5 * np.array([-8, 6])) ** 2).sum(),
        "variance_of_both": np.var([1, 3, 7, 9]),
        "values_per_group": np.zeros((8, 32, 10, 10)).reshape(8, 2, -1).shape[-1],
        "pre_norm_block": -1 + 4,
        "variance_ratio": np.var(range(5), ddof=1) / np.var(range(5)),
        "numbers_after_folding": 64 * 3 * 7 * 7 + 64,
        "merged_variance": np.var([2 - 1.5**0.5, 2, 2 + 1.5**0.5, 6]),
        "output_change": 1 / np.std([0, 4]),
    }
    numbers = {name: q.right for name, q in QUESTIONS.items() if not isinstance(q.right, str)}
    assert numbers == pytest.approx(worked_out, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "given", "passes"),
    [
        *[
            ("output_change", given, True)
            for given in (" .5", "0,5", "1/2", "50 %", np.float32(0.5))
        ],
        *[
            ("output_change", given, False)
            for given in (0.51, True, [0.5], "1/0", "x", np.nan, 9**999)
        ],
        *[("folded_bias", given, True) for given in ("−2", "-2.00")],
        ("numbers_after_folding", "9,472", True),
        ("two_beans", 1.22, True),
        *[("dead_unit", given, True) for given in ("B", " b) ")],
        *[("dead_unit", given, False) for given in ("ab", "a, b", 1, ["b"])],
    ],
)
def test_answers_as_people_write_them(name, given, passes):
    assert check(name, given).passed == passes


def test_wide_letters_and_digits_count_as_plain_ones():
    assert check("standardized_eight", "１．５").passed
    assert check("shift_and_flip", "ｃ").passed
