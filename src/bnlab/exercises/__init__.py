"""Check a learner's function, and find the cause if it is wrong.

`running/` calls the answer, `finding/` works out the cause, and `wording/` puts that into words.
The exercises themselves are in `catalog/`.
"""

from bnlab.exercises.catalog import EXERCISES, QUESTIONS
from bnlab.exercises.checking import check
from bnlab.exercises.verdict import Verdict

__all__ = ["EXERCISES", "QUESTIONS", "Verdict", "check"]
