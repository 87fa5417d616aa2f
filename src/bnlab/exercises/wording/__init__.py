"""Put a finding into words. This is the only step of `check` that has any."""

import re
import unicodedata
from collections.abc import Iterator
from copy import copy

from bnlab.exercises.records import Cause, Finding, Place
from bnlab.exercises.verdict import Verdict
from bnlab.exercises.wording import details
from bnlab.exercises.wording.conduct import CONDUCT
from bnlab.exercises.wording.layers import LAYERS
from bnlab.exercises.wording.mends import MENDS
from bnlab.exercises.wording.slips import SLIPS
from bnlab.exercises.wording.terms import TERMS
from bnlab.words import Note, both

PHRASES = CONDUCT | LAYERS | MENDS | SLIPS | TERMS


def worded(exercise: str, found: Finding) -> Verdict:
    quoted: set[Place] = set()
    lines = []
    for note in _merged(found.notes):
        gap = "\n" * (isinstance(note, Cause) and bool(quoted))  # after a cause with its lines
        parts = (_renamed(each, found.renamed) for each in (note, *_places(note, exercise, quoted)))
        lines.append(gap + "\n".join(map(_line, parts)))
    mistakes = [note.mistake for note in found.notes if isinstance(note, Cause)]
    message, shown = "\n".join(dict.fromkeys(lines)), details.of(found)
    return Verdict(exercise, found.status, message, shown, tuple(dict.fromkeys(mistakes)))


def _merged(notes: list[Note]) -> list[Note]:
    """One slip in several steps is told once, unless the step is the subject of its sentence."""
    merged: list[Note] = []
    for note in notes:
        may_merge = "step" in note.facts and not PHRASES.get(note.kind, "").startswith("{step}")
        twins = [
            each
            for each in merged
            if may_merge and _apart_from_step(each) == _apart_from_step(note)
        ]
        for twin in twins:
            if twin.facts["step"] != note.facts["step"]:
                twin.facts = twin.facts | {"step": both(twin.facts["step"], note.facts["step"])}
            twin.more += tuple(
                each for each in note.more if each.kind not in {n.kind for n in twin.more}
            )
        merged += [] if twins else [copy(note)]
    return merged


def _places(note: Note, exercise: str, quoted: set[Place]) -> Iterator[Note]:
    """The learner's own lines, and the mended one where that is shown."""
    if not isinstance(note, Cause):
        return
    for k, place in enumerate(note.places):
        kind = "line" if place.function == exercise else "line: of a function"
        kind = kind if note.place_is == "the slip" else f"line: {note.place_is}"
        kind = "line: too" if k else kind
        if not (len(note.places) > 1 and place in quoted):
            is_again = place in quoted and note.place_is == "the slip"
            yield Note("line: again" if is_again else kind, **place._asdict())
        quoted.add(place)
        if note.mended and not k:
            yield Note("mended", line=note.mended)


def _apart_from_step(note: Note) -> tuple[str, object]:
    return note.kind, note.facts | {"step": None}


def _renamed(note: Note, names: dict[str, str]) -> Note:
    twin = copy(note)
    twin.facts = {
        k: _renamed(v, names) if isinstance(v, Note) else v for k, v in note.facts.items()
    }
    twin.facts |= {k: names.get(v, v) for k, v in note.facts.items() if k in ("name", "output")}
    return twin


def _line(note: Note) -> str:
    """One of our sentences may begin with a step. A symbol, such as x̂, keeps its case.

    So does a name at the start of a sentence in a script with no capitals, such as Hangul.
    """
    line = note.told(PHRASES)
    has_capitals = all(unicodedata.category(letter) != "Lo" for letter in line)
    begins_with_a_word = has_capitals and not note.phrase and re.match("[a-z]{2,} ", line)
    return line[0].upper() + line[1:] if begins_with_a_word else line
