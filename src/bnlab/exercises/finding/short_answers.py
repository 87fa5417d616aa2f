"""Mark a prediction or a hand calculation: a letter, or a number as people write it."""

import math
import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from numbers import Real

from bnlab.exercises.exercise import Question
from bnlab.exercises.records import Cause, Finding
from bnlab.words import Note

ROUNDING = 0.0051  # two decimals are enough


def mark_short_answer(question: Question, given: object) -> Finding:
    if given is None or given is ... or (isinstance(given, str) and not given.strip()):
        return Finding([Note("no answer", name=question.name)], "not attempted yet")
    if isinstance(given, str):  # a Korean keyboard can type wide letters and digits
        given = unicodedata.normalize("NFKC", given)
    answer = _letter(given) if isinstance(question.right, str) else _number(given)
    if answer is None:
        return Finding(
            [Note("not a letter" if isinstance(question.right, str) else "not a number")]
        )
    if _is_same(answer, question.right):
        return Finding([Note("right answer")], "correct")
    for mistake in question.mistakes:
        if any(_is_same(answer, form) for form in mistake.forms):
            return Finding([Cause(mistake.name, mistake.explanation)])
    return Finding([Note("another answer")])


def _letter(given: object) -> str | None:
    found = (
        re.fullmatch(r"\W*([a-d])(\W*|[:)] .*)", given.lower()) if isinstance(given, str) else None
    )
    return found[1] if found else None


def _number(given: object) -> float | None:
    """Such as 0.25, "0,25", "1/4", "25%", "−3" or "9,472"."""
    if isinstance(given, Real) and not isinstance(given, bool):
        with suppress(OverflowError):
            return float(given)
    text = re.sub(r"\s", "", given).replace("−", "-") if isinstance(given, str) else ""
    has_thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", text)
    text = text.replace(",", "" if has_thousands else ".")
    if not re.fullmatch(r"[-+]?(\d{1,20}/[1-9]\d{0,20}|\d{0,20}\.?\d{1,20})%?", text):
        return None
    return float(Fraction(text.rstrip("%"))) / (100 if text.endswith("%") else 1)


def _is_same(answer: str | float, other: object) -> bool:
    if isinstance(answer, float) and isinstance(other, int | float):
        return math.isclose(answer, other, abs_tol=ROUNDING)
    return answer == other
