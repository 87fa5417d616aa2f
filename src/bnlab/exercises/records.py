"""What marking finds, as records. `wording/` has the sentence for each kind."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from bnlab.inputs import Array
from bnlab.words import Note

Status = Literal["correct", "not attempted yet", "not right yet"]  # IDs, the same in any language


class Place(NamedTuple):
    """A line of the learner's, by its number in their cell."""

    number: int
    line: str
    function: str


class Cause(Note):
    """Why an answer is wrong. Up to any colon, its kind is the pattern of the mistake's ID.

    So "flipped sign in {step}: term" is one of several ways to a "flipped sign in the mean".
    """

    places: tuple[Place, ...] = ()  # where it is, if that is known
    mended: str = ""  # the first of those lines as it should be, if the slip is in Python
    # Something missing can go in several places. With no edit, only the numbers show a place.
    place_is: Literal["the slip", "one of several", "where it shows"] = "the slip"
    is_in_right_math: bool = False  # its edit changes a value that a right answer has too
    is_doubtful: bool = False  # it is rare or one of several, and only the result speaks for it
    has_a_witness: bool = False  # more speaks for its edit than that the answer passes in the end
    mends_a_result: bool = False  # with it mended, one more of the results is right
    ends_a_crash: bool = False  # with it mended, the answer gets further

    def at(self, *places: Place, mended: str = "") -> "Cause":
        placed = copy(self)
        placed.places, placed.mended = places, mended
        return placed

    @property
    def pattern(self) -> str:
        return self.kind if self.phrase else self.kind.partition(": ")[0]

    @property
    def mistake(self) -> str:
        return _id(self)


def _id(note: Note) -> str:
    facts = {key: _id(v) if isinstance(v, Note) else v for key, v in note.facts.items()}
    facts |= {key: facts[key].removeprefix("the ") for key in facts.keys() & {"term", "used"}}
    pattern = note.kind if note.phrase else note.kind.partition(": ")[0]
    return (pattern.format(**facts) if facts else pattern).replace("`", "")


def code(name: str) -> Note:
    """The name of an argument or of a result."""
    return Note("`{name}`", name=name)


class Crash(NamedTuple):
    """An error, and the line of the learner's that it came from, if there is one."""

    error: BaseException
    place: Place | None = None


class Example(NamedTuple):
    """One input on which an output is wrong."""

    inputs: dict[str, Any]
    output: str
    yours: Array
    right: Array


@dataclass
class Finding:
    """The `notes` are told one to a line. `renamed` holds what the learner calls our outputs."""

    notes: list[Note]
    status: Status = "not right yet"
    crash: Crash | None = None
    example: Example | None = None
    printed: dict[str, str] = field(default_factory=dict)  # by the kind of its heading
    renamed: dict[str, str] = field(default_factory=dict)
