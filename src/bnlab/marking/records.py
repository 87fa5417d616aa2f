"""What the parts of the marker hand to each other."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bnlab.exercises import Verdict
from bnlab.words import Note


class MarkingError(Exception):
    """Marking cannot start or go on. Nothing of the instructor's has been changed."""


class Code(NamedTuple):
    """Some of a student's code, under the name that it defines."""

    name: str
    code: str


class Answer(NamedTuple):
    """One version of an answer, with all that must run before it."""

    own: Code
    others: tuple[Code, ...]  # the student's helpers and other answers
    setup: tuple[str, ...]  # the lesson's statements
    file: str


class Mistake(NamedTuple):
    id: str
    words: str
    equation: str  # that it points to, if any


@dataclass(frozen=True)
class Result:
    """`incident` is the ID of a mishap that the interpreter survived, such as "exit"."""

    verdict: Verdict
    answer: Answer | None = None
    mistakes: tuple[Mistake, ...] = ()
    incident: str = ""


@dataclass
class Student:
    """`notes` says what was odd about their files."""

    name: str
    files: list[Path] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
