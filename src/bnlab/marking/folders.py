"""Who handed in what: from a folder as a course system exports it, to a list of students."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bnlab.marking import submissions
from bnlab.marking.records import MarkingError, Student
from bnlab.words import Note, say

LONGEST_NAME = 200
# As in leeann_1001_55001_a.ipynb, and Homework_alee_attempt_2025-03-04-10-11-12_a.ipynb
OWNER = re.compile(r"[^\W\d_]+_(LATE_)?\d{3,}(?=_\d{3,}_)|.+(?=_attempt_\d{4}(-\d\d){5})")


def students_in(folder: Path) -> tuple[list[Student], list[Note]]:
    """The students by name, and a note on each file that belongs to none of them.

    A student is one file or one folder in `folder`. An ID in a file overrules those names.
    """
    if not folder.is_dir():
        raise MarkingError(
            say("{folder} is not a folder. If it is a zip file, unpack it first.", folder=folder)
        )
    students: dict[str, Student] = {}
    strays: list[Note] = []
    folders_of: dict[str, str] = {}  # by ID
    for own, entries in _grouped(sorted(_unwrapped(folder).iterdir())).items():
        ids, notes = _ids_in(entries, folder)
        is_a_folder = any(entry.is_dir() and not entry.is_symlink() for entry in entries)
        if not ids and (not is_a_folder or _is_clutter(entries[0].name)):
            strays += notes
            continue
        for path, name in ids.items() if is_a_folder else []:
            # Each student has one folder, so the same ID in two is a copy or a slip.
            if name and folders_of.setdefault(name.casefold(), own) != own:
                notes.append(
                    Note("same ID", file=called(path, folder), other=folders_of[name.casefold()])
                )
                ids[path] = f"{name} ({own})"
        given = {name.casefold(): name for name in ids.values() if name}
        usual = given.popitem()[1] if len(given) == 1 else own  # for the files with no ID
        for name in [name or usual for name in ids.values()] or [own]:
            students.setdefault(name.casefold(), Student(name)).notes += notes
            notes = []
        for path, name in ids.items():
            students[(name or usual).casefold()].files.append(path)
    if not any(student.files for student in students.values()):
        raise MarkingError(say("{folder} holds no notebook and no file of answers.", folder=folder))
    return [students[key] for key in sorted(students)], strays


def called(path: Path, folder: Path) -> str:
    """What the reports call a file."""
    return _clean(path.relative_to(folder).as_posix(), longest=1000)


def _grouped(entries: list[Path]) -> dict[str, list[Path]]:
    """By name. Canvas and Blackboard export loose files, with the student at the start of each."""
    owners = {
        entry: OWNER.match(entry.name)
        for entry in entries
        if entry.suffix.lower() in submissions.SUFFIXES
    }
    counts = Counter(found[0] for found in owners.values() if found)
    groups: dict[str, list[Path]] = {}
    for entry in entries:
        found, is_loose = owners.get(entry), entry in owners and not entry.is_dir()
        name = (
            found[0] if found and counts[found[0]] > 1 else entry.stem if is_loose else entry.name
        )
        groups.setdefault(_clean(name) or "?", []).append(entry)
    return groups


def _ids_in(entries: list[Path], folder: Path) -> tuple[dict[Path, str], list[Note]]:
    """Each submission with the ID in it, if any, and a note on each other file."""
    ids, notes = {}, []
    for path in (path for entry in entries for path in _files(entry)):
        file = called(path, folder)
        if note := _why_not_read(path, folder, file):
            notes.append(note)
            continue
        try:
            if submission := submissions.read(path, file):
                ids[path] = _clean(submission.student)
        except submissions.UnreadableError:
            if path.suffix.lower() in submissions.SUFFIXES:
                ids[path] = ""  # it is a student's, and marking will say what is wrong
        notes += [Note("stray", file=file)] * (path not in ids)
    return ids, notes


def _unwrapped(folder: Path) -> Path:
    """Unpacking an export often gives one folder, with the whole class inside that."""
    inner = _visible(folder)
    if len(inner) != 1 or inner[0].is_symlink() or not inner[0].is_dir():
        return folder
    parts, deeper = _visible(inner[0]), _unwrapped(inner[0])
    answered = Counter(name for part in parts for name in _exercises_in(part))
    is_a_class = sum(map(Path.is_dir, parts)) > 1 or max(answered.values(), default=0) > 2
    return deeper if is_a_class or deeper != inner[0] else folder


def _visible(folder: Path) -> list[Path]:
    return [each for each in folder.iterdir() if not _is_clutter(each.name)]


def _exercises_in(path: Path) -> set[str]:
    with suppress(submissions.UnreadableError):
        if not _why_not_read(path, path.parent, "") and (found := submissions.read(path, "")):
            return (
                {name for name, _ in found.cells.checks} if found.cells else set(found.saved or ())
            )
    return set()


def _files(entry: Path) -> Iterator[Path]:
    """A link counts as a file, so that it is named and not followed."""
    if entry.is_symlink() or not entry.is_dir() or not os.access(entry, os.R_OK | os.X_OK):
        yield entry
    else:
        for inner in sorted(entry.iterdir()):
            yield from _files(inner)


def _why_not_read(path: Path, folder: Path, file: str) -> Note | None:
    if path.is_symlink():
        return Note("link", file=file)
    if any(map(_is_clutter, path.relative_to(folder).parts)):
        return Note("clutter", file=file)
    if path.suffix.lower() == ".zip":
        return Note("zip", file=file)
    return None if path.is_file() else Note("stray", file=file)


def _is_clutter(name: str) -> bool:
    """Such as Jupyter's .ipynb_checkpoints, which holds older versions."""
    return name.startswith(".") or name == "__MACOSX"


def _clean(name: str, longest: int = LONGEST_NAME) -> str:
    """On one line. macOS writes Hangul letter by letter, and others syllable by syllable."""
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", name))
    return re.sub(" +", " ", printable).strip()[:longest]
