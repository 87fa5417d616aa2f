"""How often, and how fast, `check` names a cause for the stored model-written wrong answers."""

import time
import tomllib
from collections.abc import Callable, Iterator
from statistics import median

import numpy as np

from bench import ROOT, against, header, row
from bnlab.exercises import Verdict, check

ANSWERS = tomllib.loads((ROOT / "tests" / "model_written_answers.toml").read_text("utf-8"))


def table() -> None:
    found, seconds = zip(*verdicts(), strict=True)
    header("Wrong answers", "With a cause", "Median verdict", "Slowest", "Target", "")
    times = f"{median(seconds):.2f} s", f"{max(seconds):.2f} s"
    row(len(found), sum(bool(each.mistakes) for each in found), *times, *against(max(seconds), 1))


def function_of(answer: dict) -> Callable:
    namespace = {"np": np}
    exec(answer["source"], namespace)
    return namespace[answer["exercise"]]


def verdicts() -> Iterator[tuple[Verdict, float]]:
    """Each wrong answer's verdict, and the seconds that it took."""
    for answer in ANSWERS["wrong"]:
        start = time.perf_counter()
        yield check(answer["exercise"], function_of(answer)), time.perf_counter() - start
