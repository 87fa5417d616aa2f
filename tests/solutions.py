"""The lessons' folded solutions, as functions that a test can spoil."""

import re

import numpy as np
from course import LESSONS, read

from bnlab import nn
from bnlab.course.handouts import solutions_in


def solutions():
    """Every folded code solution in the lessons, by function name."""
    folded = [text for path in LESSONS for text in solutions_in(read(path))]
    return {
        name: code
        for text in folded
        for code, name in re.findall(r"```python\n((?:def|class) (\w+).*?)```", text, re.S)
    }


SOLUTIONS = solutions()


def solution(name, old="", new=""):
    """The lesson's solution as a function, with one piece of its text replaced."""
    assert old in SOLUTIONS[name]
    namespace = {"np": np, "nn": nn}
    exec(SOLUTIONS[name].replace(old, new), namespace)
    return namespace[name]
