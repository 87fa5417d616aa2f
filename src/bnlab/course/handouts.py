"""Lessons without their solutions. A fold's class says what it holds, whatever its words are."""

import re

from bnlab.course.notebooks import Notebook, fingerprint, is_edited, stamp

ROLES = "solution", "hint", "answer", "note"  # an answer is that of a prediction
FOLD = re.compile(rf'\s*<details class="({"|".join(ROLES)})">((?:(?!<details).)*?)</details>', re.S)


class HandoutError(Exception):
    """A copy without solutions might still give answers away."""


def solutions_in(lesson: Notebook) -> list[str]:
    """The text of each folded solution."""
    folds = [fold for text in _prose(lesson).values() for fold in FOLD.finditer(text)]
    return [fold[2] for fold in folds if fold[1] == "solution"]


def require_safe(lesson: Notebook, name: object) -> None:
    """Raise a HandoutError unless we can tell where all of this lesson's solutions are."""
    if is_edited(lesson):
        raise HandoutError(
            f"{name} has been edited, so it may hold answers that a folder without solutions must "
            "not get. If the edit is for the course, run: make notebooks. If it is your own work, "
            "move it elsewhere and put the original back."
        )
    for number, text in _prose(lesson).items():
        if "<details" in FOLD.sub("", text).lower():
            raise HandoutError(
                f"Cell {number + 1} of {name} has a fold that may be a solution. Begin each fold "
                f'as in <details class="solution">, with one of the classes {", ".join(ROLES)}. '
                "End it in the same cell, with no other fold inside it. Then run: make notebooks"
            )


def remove_solutions(lesson: Notebook) -> None:
    """Take out the folded solutions, and mark the lesson as a handout."""
    for number, text in _prose(lesson).items():
        kept = FOLD.sub(lambda fold: "" if fold[1] == "solution" else fold[0], text)
        lesson["cells"][number]["source"] = kept.splitlines(keepends=True)
    own = {"solutions": False, "fingerprint": fingerprint(lesson)}
    lesson["metadata"]["bnlab"] = stamp(lesson) | own


def _prose(lesson: Notebook) -> dict[int, str]:
    cells = enumerate(lesson["cells"])
    return {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "markdown"}
