"""What an exercise is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bnlab.exercises.formulas import Formulas
from bnlab.exercises.records import Cause
from bnlab.words import Note

Function = Callable[..., Any]


class Mistake:
    """A wrong answer that only one exercise has: its ID, its words, and ways to commit it.

    Those are functions, or for a Question the wrong answers themselves.
    """

    def __init__(self, name: str, explanation: str, *forms: Any) -> None:
        self.name, self.explanation, self.forms = name, explanation, forms


@dataclass(frozen=True)
class Task:
    """`signature` reads like "standardize(x, eps) -> x_hat".

    `part` says where it is taught: an equation's number, or the name in a <!--part:name-->.
    """

    signature: str
    part: str = field(default="", kw_only=True)

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def arguments(self) -> list[str]:
        return self.signature.partition("(")[2].partition(")")[0].replace(",", " ").split()

    @property
    def outputs(self) -> list[str]:
        return self.signature.partition(" -> ")[2].split(", ")


@dataclass(frozen=True)
class Exercise(Task):
    """Write a function. Each argument's name picks its test values from `cases.py`."""

    equations: str
    right: Function
    mistakes: Sequence[Mistake] = ()
    least_rows: int = 1
    formulas: Formulas | None = None  # its steps, in which `check` can look for slips
    forbids: str = ""  # a pattern for the functions of bnlab that an answer may not call
    given: Function | None = None  # the faulty function to mend, line for line as in the lesson
    skips: str = ""  # the quirk of a case that has no right answer here

    @property
    def reference(self) -> Note:
        return Note("equations", self.equations)


@dataclass(frozen=True)
class Challenge(Task):
    """Build an input. `judge` is given it, and returns a Cause, or else praise."""

    judge: Callable[..., Cause | Note | str]


@dataclass(frozen=True)
class LayerExercise(Task):
    """Write a class. Each of its `parts` is marked alone; then it is run beside `right`."""

    right: type
    parts: Sequence[Exercise]


@dataclass(frozen=True)
class Question(Task):
    """Give a letter or a number. Its signature is only its name."""

    right: str | float
    mistakes: Sequence[Mistake]
