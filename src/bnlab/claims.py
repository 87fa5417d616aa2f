"""State what a cell has found, in words, and check it."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

import os
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from bnlab.words import say

STRICT = "BNLAB_STRICT_CLAIMS"
RED, PLAIN = "\x1b[1;31m", "\x1b[0m"

show: Callable[[str], object] = print  # the website sets claims apart from other output


def claim(words: str, holds: ArrayLike) -> None:
    """Print `words`, and whether they hold. Given an array, every entry must be true.

    A reader may change a lesson until a claim fails, so the lesson goes on. With the environment
    variable BNLAB_STRICT_CLAIMS set to 1, as in the tests, a claim that fails raises an error.

    >>> import numpy as np; from bnlab.claims import claim
    >>> claim("the squares are positive", np.array([-1, 2]) ** 2 > 0)
    ✓ the squares are positive
    """
    answers = np.asarray(holds)
    if not isinstance(words, str) or answers.dtype != bool or answers.size == 0:
        raise TypeError(
            say(
                'A claim takes words and then a comparison, as in claim("x is positive", x > 0). '
                "It was given {words!r} and {holds!r}.",
                words=words,
                holds=holds,
            )
        )
    if answers.all():
        show(f"✓ {words}")
    elif os.environ.get(STRICT) == "1":
        raise AssertionError(f"This claim does not hold: {words}")
    else:
        print(f"{RED}✗ {say('Not true in this run:')}{PLAIN} {words}")
        print(" ", say("The text describes the lesson as it came. You can go on."))
