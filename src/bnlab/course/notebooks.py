"""The lessons that came with this install, and what can be told from a lesson's file.

`make notebooks` stamps each lesson's metadata with a revision number and a fingerprint of its
cells. A reader's edits change neither. A lesson with no stamp is revision 1.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from bnlab.words import ENGLISH, say

Notebook = dict[str, Any]

PACKAGE = Path(__file__).parent.parent
# An installed package carries the lessons. In a clone, they are beside the source.
CARRIED = PACKAGE / "lessons"
ORIGINALS = CARRIED if CARRIED.is_dir() else PACKAGE.parents[1] / "notebooks"


class DamagedError(Exception):
    """A file cannot be read as a notebook."""


def lessons() -> list[Path]:
    """The lessons' files, in order."""
    return sorted(ORIGINALS.glob("[0-9][0-9]*_*.ipynb"))


def number_of(lesson: Path) -> str:
    """Such as "01" or "06a"."""
    return lesson.name.partition("_")[0]


def chosen(numbers: list[str]) -> list[Path]:
    """The lessons with these numbers, in order. "1" is "01", and "all" is every lesson."""
    known = {number_of(lesson): lesson for lesson in lessons()}
    wanted = set()
    for given in (part for number in numbers for part in number.lower().split(",") if part):
        number = re.sub(r"^(?=\d(\D|$))", "0", given).partition("_")[0]
        if number not in [*known, "all"]:
            raise ValueError(
                say(
                    "there is no lesson {given!r}. They are: {known}",
                    given=given,
                    known=" ".join(known),
                )
            )
        wanted |= set(known) if number == "all" else {number}
    if not wanted:
        raise ValueError(say("no lesson is named"))
    return [lesson for number, lesson in known.items() if number in wanted]


def read(path: Path) -> Notebook:
    """The notebook in this file. A DamagedError says what is wrong with it."""
    try:
        notebook = json.loads(path.read_bytes())
    except OSError as error:
        raise DamagedError(say("it cannot be opened ({reason})", reason=error.strerror)) from None
    except ValueError:
        raise DamagedError(say("it is cut short or garbled")) from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise DamagedError(say("it has no cells"))
    for number, cell in enumerate(notebook["cells"], start=1):
        match cell:
            case {"cell_type": str(), "source": str() | list() as source} if all(
                isinstance(line, str) for line in source
            ):
                continue
        raise DamagedError(say("cell {number} is incomplete", number=number))
    match notebook.get("metadata"):
        case {"bnlab": dict() as ours} if isinstance(ours.get("revision", 1), int):
            return notebook
        case dict() as metadata if "bnlab" not in metadata:
            return notebook
    raise DamagedError(say("its metadata is missing or garbled"))


def sound(path: Path) -> Notebook | None:
    """The notebook in this file, or None if it is missing or damaged."""
    try:
        return read(path)
    except DamagedError:
        return None


def as_bytes(notebook: Notebook) -> bytes:
    """The notebook's file, laid out as Jupyter writes it."""
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def stamp(notebook: Notebook) -> dict[str, Any]:
    """Our part of the notebook's metadata."""
    return {
        "revision": 1,
        "solutions": True,
        "language": ENGLISH,
        **notebook.get("metadata", {}).get("bnlab", {}),
    }


def fingerprint(notebook: Notebook) -> str:
    """A short code that changes with the text of the cells, and not with their outputs."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    written = [source for source in sources if source.strip()]  # Shift+Enter adds empty cells
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()[:12]


def is_edited(notebook: Notebook) -> bool:
    """Whether the cells have changed since the lesson was stamped."""
    return bool(stamp(notebook).get("fingerprint") != fingerprint(notebook))


def is_as_published(notebook: Notebook) -> bool:
    """The opposite, which also knows the released lessons that have no fingerprint of their own."""
    unstamped = Path(__file__).with_name("unstamped.txt").read_text("utf-8").split()
    return not is_edited(notebook) or fingerprint(notebook) in unstamped
