"""Give the reader a copy of the course to work in. Nothing of theirs is ever lost."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bnlab.course import handouts, notebooks
from bnlab.course.editions import edition
from bnlab.course.notebooks import Notebook, as_bytes, lessons, read, sound, stamp
from bnlab.course.saving import drop_dead_widgets
from bnlab.words import Phrases, language, say

DEFAULT_FOLDER = Path("bnlab-course")
EARLIER = "earlier"  # the folder for lessons that a newer revision has replaced
HANDOUT_MARK = ".no-solutions"
SELECTION = ".lessons"  # the numbers of the lessons in a folder that has only some

TOLD: Phrases = {
    "added": "added {name}",
    "damaged": "kept {name}, but it is damaged: {damage}\n  a sound copy is beside it: {beside}",
    "has solutions": "kept {name}: it is already there, WITH its solutions. Use a new folder.",
    "skipped": "skipped {name}, which is damaged: {damage}",
    "edited": "kept {name}: it is already there, with your edits",
    "other language": "kept {name}: it is already there, in another language",
    "newer": "kept {name}, but there is a newer revision: see {beside}, beside it",
    "updated": "updated {name}: your unedited copy, with its outputs, is now in {earlier}/",
}
TOTALS: Phrases = {  # by whether it is a handout, and whether any lesson was kept
    (False, False): "wrote {written} of {count} lessons to {folder}",
    (False, True): "wrote {written} of {count} lessons to {folder}, and kept the other {kept}",
    (True, False): "wrote {written} of {count} lessons to {folder}, without solutions",
    (True, True): "wrote {written} of {count} lessons to {folder}, without solutions, and kept the "
    "other {kept}",
}


def default_folder() -> Path:
    """The course that the reader is in, if any. A second one inside it would hide their work."""
    if not DEFAULT_FOLDER.exists():
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / SELECTION).is_file():
                return folder
            if sum((folder / lesson.name).exists() for lesson in lessons()) > len(lessons()) / 2:
                in_a_clone = folder.name == "notebooks" and (folder.parent / "src/bnlab").is_dir()
                return folder.parent / DEFAULT_FOLDER if in_a_clone else folder
    return DEFAULT_FOLDER


def first_lesson(folder: Path, among: list[Path] | None = None) -> Path | None:
    """The newest sound copy of the first lesson that has one."""
    for lesson in among or lessons():
        copies = [folder / lesson.name, *sorted(folder.glob(f"{lesson.stem}.revision-*.ipynb"))]
        revisions = {path: stamp(found)["revision"] for path in copies if (found := sound(path))}
        if revisions:
            return max(revisions, key=revisions.__getitem__)
    return None


def language_in(folder: Path) -> str | None:
    """That of its first lesson, if it has any."""
    lesson = first_lesson(folder)
    return None if lesson is None else stamp(read(lesson))["language"]


def own_folder(folder: Path) -> Path:
    """If `folder` has lessons in another language, those in the reader's get one inside it."""
    return folder if language_in(folder) in (None, language()) else folder / language()


def copy_course(folder: Path, solutions: bool = True, only: list[Path] | None = None) -> None:
    """Write each lesson that `folder` lacks, and bring the others up to date.

    A folder that began with `only` some lessons keeps to those, and to any that are named later.
    """
    if (inner := own_folder(folder)) != folder:
        return copy_course(inner, solutions and not _is_handout(folder), only or _selection(folder))
    before = _selection(folder)
    wanted = sorted({*before, *(only or [])}) or lessons()
    originals = _originals(wanted)
    is_handout = not solutions or _is_handout(folder)
    for name, original in originals.items() if is_handout else []:
        handouts.require_safe(original, notebooks.ORIGINALS / name)
    is_new = not any(folder.glob("*.ipynb"))
    folder.mkdir(parents=True, exist_ok=True)
    if is_handout and is_new:
        _write(folder / HANDOUT_MARK, b"Lessons that bnlab writes here have no solutions.\n")

    if only and (is_new or before):
        _write(folder / SELECTION, " ".join(map(notebooks.number_of, wanted)).encode())

    written = 0
    for name, original in originals.items():
        target = folder / name
        if not os.path.lexists(target):
            _write(target, _for_the_reader(original, not is_handout))
            written += 1
            if not is_new:
                _tell("added", name=name)
            continue
        try:
            theirs = read(target)
        except notebooks.DamagedError as damage:
            beside = _write_beside(target, original, not is_handout)
            _tell("damaged", name=name, damage=damage, beside=beside.name)
            continue
        if not solutions and stamp(theirs)["solutions"] and handouts.solutions_in(original):
            _tell("has solutions", name=name)
        elif stamp(theirs)["language"] != language():
            _tell("other language", name=name)
        else:
            written += _bring_up_to_date(target, theirs, original, solutions)
    kept = len(originals) - written
    facts = {"written": written, "count": len(wanted), "folder": folder, "kept": kept}
    print(say(TOTALS[is_handout, kept > 0], **facts))


def _tell(kind: str, **facts: object) -> None:
    print(say(TOLD[kind], **facts))


def _selection(folder: Path) -> list[Path]:
    mark = folder / SELECTION
    numbers = mark.read_text("utf-8", errors="replace").split() if mark.is_file() else []
    return [lesson for lesson in lessons() if notebooks.number_of(lesson) in numbers]


def _originals(wanted: list[Path]) -> dict[str, Notebook]:
    originals = {}
    for lesson in wanted:
        try:
            originals[lesson.name] = edition(lesson)
        except notebooks.DamagedError as damage:
            _tell("skipped", name=lesson, damage=damage)
    return originals


def _is_handout(folder: Path) -> bool:
    """The mark outlasts the lessons. Their stamps count too, as a hidden file is easily lost."""
    stamps = (stamp(sound(path) or {}) for path in folder.glob("*.ipynb"))
    return (folder / HANDOUT_MARK).exists() or any(not each["solutions"] for each in stamps)


def _bring_up_to_date(target: Path, theirs: Notebook, original: Notebook, solutions: bool) -> bool:
    """Return whether a newer revision has taken the place of `theirs`."""
    old, new = stamp(theirs)["revision"], stamp(original)["revision"]
    solutions = solutions and stamp(theirs)["solutions"]
    if new <= old or notebooks.fingerprint(theirs) == notebooks.fingerprint(original):
        if not notebooks.is_as_published(theirs):
            _tell("edited", name=target.name)
        return False
    if target.is_symlink() or not notebooks.is_as_published(theirs):
        beside = _write_beside(target, original, solutions)
        _tell("newer", name=target.name, beside=beside.name)
        return False
    names = _names(target.parent / EARLIER / target.name, old)
    earlier = next(name for name in names if not os.path.lexists(name))
    earlier.parent.mkdir(exist_ok=True)
    _write(earlier, target.read_bytes())
    _write(target, _for_the_reader(original, solutions))
    _tell("updated", name=target.name, earlier=EARLIER)
    return True


def _write_beside(target: Path, original: Notebook, solutions: bool) -> Path:
    """If it was put there before, the reader may be working in it, so it stays."""
    names = _names(target, stamp(original)["revision"])
    beside = next(name for name in names if not os.path.lexists(name) or sound(name))
    if not beside.exists():
        _write(beside, _for_the_reader(original, solutions))
    return beside


def _names(lesson: Path, revision: int) -> Iterator[Path]:
    yield lesson.with_suffix(f".revision-{revision}.ipynb")
    for number in count(2):
        yield lesson.with_suffix(f".revision-{revision}-{number}.ipynb")


def _for_the_reader(original: Notebook, solutions: bool) -> bytes:
    drop_dead_widgets(original)
    if not solutions:
        handouts.remove_solutions(original)
    return as_bytes(original)


def _write(target: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    # Not in a temporary folder: on Windows the file would keep that folder's private access.
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
