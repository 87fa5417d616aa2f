"""Read one file that was handed in: the site's answers, or a notebook. Nothing in it is run."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bnlab.course.homework import Assignment
from bnlab.exercises.catalog import EXERCISES, QUESTIONS
from bnlab.marking.cells import Cells
from bnlab.marking.records import Answer, Code
from bnlab.words import Note

SUFFIXES = ".json", ".ipynb"
FORMAT = 1  # of the site's files
LARGEST_FILE, LONGEST_CODE = 100_000_000, 100_000  # in bytes, and in letters
# What a notebook has, even if its first cell is gone:
ALWAYS = "import numpy as np", "import bnlab", "from bnlab import nn", "display = print"
MOST_STATEMENTS = 2000  # ten times what the longest lesson has
MOST_VERSIONS = 20  # of one answer in a notebook


class UnreadableError(Exception):
    """Its argument is the Note that says why."""


@dataclass
class Submission:
    """It has either `saved` answers from the site, or a notebook's `cells`."""

    student: str
    saved: dict[str, Any] | None = None
    cells: Cells | None = None
    prose: str = ""  # of a notebook's text cells

    def answers(self, lesson: list[Assignment], wanted: Assignment, file: str) -> Iterator[Answer]:
        """Each version of the answer to `wanted`, the latest first. A question has only one."""
        if self.cells:
            versions = self.cells.versions(wanted.name, [each.name for each in lesson])
            found = [
                Answer(own, others, ALWAYS, file) for own, others in islice(versions, MOST_VERSIONS)
            ]
        else:
            # As on the page: the answers below run first, so that a name means what it did above.
            place = lesson.index(wanted)
            others = [
                each for each in lesson[place + 1 :] + lesson[:place] if each.name not in QUESTIONS
            ]
            around = tuple(Code(e.name, (*self._saved(e.name), e.stub)[0]) for e in others)
            codes = self._saved(wanted.name)
            found = [Answer(Code(wanted.name, code), around, wanted.setup, file) for code in codes]
        yield from found[:1] if wanted.name in QUESTIONS else found

    def _saved(self, name: str) -> list[str]:
        """The code in the editor, and the last that passed. That is code too, and is run again."""
        match (self.saved or {}).get(name):
            case {"code": str(code), **rest}:
                passed = rest.get("passed")
                return [code, passed] if isinstance(passed, str) and passed != code else [code]
        return []

    def damage(self, file: str) -> Iterator[Note]:
        """What is wrong with parts of it, or is left out."""
        for name in self.saved or {}:
            if not self._saved(name):
                yield Note("damaged answer", file=file, name=name[:80])
        for number in self.cells.damaged if self.cells else []:
            yield Note("damaged cell", file=file, number=number)
        defined = Counter(
            name for s in (self.cells.statements if self.cells else []) for name in s.sets
        )
        for name in EXERCISES:
            if defined[name] > MOST_VERSIONS:
                yield Note("many versions", file=file, name=name, limit=MOST_VERSIONS)
            if re.search(rf"\b(def|class) {name}\b", self.prose):
                yield Note("in prose", file=file, name=name)


def read(path: Path, file: str) -> Submission | None:
    """None if it is sound JSON of another kind. `file` is what the reports call it."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UnreadableError(Note("too large", file=file, limit=LARGEST_FILE // 10**6))
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise UnreadableError(Note("cannot open", file=file, reason=error.strerror)) from None
    except (ValueError, RecursionError):
        raise UnreadableError(Note("garbled", file=file)) from None
    match content:
        case {"cells": list(cells)}:
            parsed = Cells([_source(cell) for cell in cells])
            if len(parsed.statements) > MOST_STATEMENTS:
                raise UnreadableError(Note("too long", file=file, limit=MOST_STATEMENTS))
            texts = (json.dumps(cell) for cell in cells if _source(cell) == "")
            prose = " ".join(text for text in texts if "<details" not in text)  # no solutions
            return Submission(parsed.student(), cells=parsed, prose=prose)
        case {"format": int(number), "answers": dict(answers)} if number == FORMAT:
            student = content.get("student")
            return Submission(str(student) if type(student) in (str, int) else "", saved=answers)
        case {"format": int(number), "answers": _} if number > FORMAT:
            raise UnreadableError(Note("newer format", file=file))
        case {"answers": _} | {"cells": _}:
            raise UnreadableError(Note("garbled", file=file))
    if path.suffix.lower() == ".ipynb":
        raise UnreadableError(Note("garbled", file=file))
    return None


def _source(cell: Any) -> str | None:
    """A code cell's text. It is empty for any other cell, and None for a damaged one."""
    match cell:
        case {"cell_type": "code", "source": str() | list() as lines}:
            is_sound = all(isinstance(line, str) for line in lines)
            text = re.sub(r"\r\n?", "\n", "".join(lines)) if is_sound else None
            return text if text is not None and len(text) <= LONGEST_CODE else None
        case {"cell_type": "markdown" | "raw"}:
            return ""
    return None
