"""A lesson in the reader's language, made from the English one and a catalogue of its passages.

A translation is found by the English that it was made from. Once that changes it is found no more,
and the reader gets the new English in its place.
"""

import re
from copy import deepcopy
from pathlib import Path

from bnlab import words
from bnlab.course.notebooks import Notebook, fingerprint, is_edited, read, sound, stamp
from bnlab.course.passages import Passage, Translate, in_code, in_prose
from bnlab.words import ENGLISH, language, say


def edition(lesson: Path) -> Notebook:
    """It has the outputs that were saved in its language, as long as their code is its own."""
    english = read(lesson)
    if language() == ENGLISH:
        return english
    known = translations(catalogue_of(lesson))
    made = translated(english, lambda passage: known.get(passage, passage.text))
    _choose_language(_code_cells(made)[0])
    last = [cell for cell in made["cells"] if cell["cell_type"] == "markdown"][-1]
    ending = f"{''.join(last['source'])}\n\n---\n\n<small>{notice()}</small>"
    last["source"] = ending.splitlines(keepends=True)

    saved = sound(saved_edition(lesson)) or {"cells": []}
    if [cell["source"] for cell in _code_cells(saved)] == [c["source"] for c in _code_cells(made)]:
        for cell, same in zip(_code_cells(made), _code_cells(saved), strict=True):
            cell["outputs"] = same["outputs"]
    is_newer = bool(saved["cells"]) and fingerprint(saved) != fingerprint(made)
    made["metadata"]["bnlab"] = {
        "language": language(),
        "revision": stamp(saved)["revision"] + is_newer,
        "fingerprint": "" if is_edited(english) else fingerprint(made),
    }
    return made


def translated(lesson: Notebook, translate: Translate) -> Notebook:
    """A copy, in which each passage is what `translate` makes of it."""
    copy = deepcopy(lesson)
    for cell in copy["cells"]:
        walk = in_code if cell["cell_type"] == "code" else in_prose
        cell["source"] = walk("".join(cell["source"]), translate).splitlines(keepends=True)
    return copy


def translations(catalogue: Path) -> dict[Passage, str]:
    """Those that are there, and that no translator has marked as in doubt."""
    from babel.messages.pofile import read_po

    if not catalogue.is_file():
        return {}
    with catalogue.open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and entry.string]
    return {
        Passage(entry.context, entry.id): str(entry.string)  # type: ignore[arg-type]
        for entry in entries
        if not entry.fuzzy
    }


def catalogue_of(lesson: Path) -> Path:
    return words.locale() / language() / "lessons" / f"{lesson.stem}.po"


def saved_edition(lesson: Path) -> Path:
    """Where `make notebooks` keeps it, with its outputs."""
    return lesson.parent / language() / lesson.name


def notice() -> str:
    """What an edition says of itself, as Markdown."""
    return say(
        "This edition is model-translated from the English, and no native speaker has reviewed it. "
        "To send a correction, open an issue in the project's repository, or tell your instructor. "
        "Name the lesson, and quote the sentence."
    )


def _choose_language(cell: Notebook) -> None:
    """These lines go under any comment at the top, which is the title of a folded cell."""
    title, code = re.split(r"(?m)^(?!#)", "".join(cell["source"]), maxsplit=1)
    comment = say("Pictures and messages come in this language too.")
    choice = f'from bnlab import set_language\n\nset_language("{language()}")  # {comment}\n\n'
    cell["source"] = (title + choice + code).splitlines(keepends=True)


def _code_cells(notebook: Notebook) -> list[Notebook]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
