"""Runs in the browser's Python: give an answer its notebook's surroundings, and call `check`."""

import io
import json
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from bnlab.exercises.checking import examine
from bnlab.exercises.records import Crash, Finding, Place
from bnlab.exercises.wording import worded
from bnlab.words import Note, Phrases

WORDS: Phrases = {
    "unreadable": "Python cannot read line {number}.",
    "unreadable: no line": "Python cannot read your code.",
    "raised": "Your code raised the error below, before it could be checked.",
    "undefined": "Your code must define `{name}`. Keep that name in the first line.",
    "other": "Your answer to `{name}` has an error of its own. Check that one first.",
    "surroundings": "On this page you have NumPy, your other answers, and the lesson's functions "
    "and written-out numbers. What the lesson computed, and its other libraries, are only in the "
    "notebook.",
}


def judge(request: str, starting: Callable[[str], None]) -> str:
    """JSON in and out, as in web/src/messages.ts. `starting` is told whose code runs next."""
    given = json.loads(request)
    home, absent = surroundings(given["setup"])
    broken = []
    for other in given["others"]:
        starting(other["name"])
        if _run(other, home, io.StringIO()):
            broken.append(other["name"])

    answer, printed = given["answer"], io.StringIO()
    starting(name := answer["name"])
    home.pop(name, None)
    found = _run(answer, home, printed) or _examine(name, home)
    error = found.crash and found.crash.error
    if type(error) is NameError and error.name in broken:
        found.notes.append(_note("other", name=error.name))
    if type(error) is ModuleNotFoundError or (type(error) is NameError and error.name in absent):
        found.notes.append(_note("surroundings"))
    found.printed["printed by the cell"] = printed.getvalue()
    verdict = worded(name, found)
    parts = "passed", "heading", "message", "details"
    return json.dumps({part: getattr(verdict, part) for part in parts})


def surroundings(setup: list[str]) -> tuple[dict[str, Any], set[str]]:
    """The names that the lesson's statements define, and those that cannot be had here."""
    home: dict[str, Any] = {"__name__": "__main__"}
    absent = set()
    for statement in setup:
        try:
            exec(statement, home)
        except (ImportError, NameError):  # the browser has neither matplotlib nor PyTorch
            absent.add(statement.split()[-1])
    return home, absent


def _run(answer: dict[str, str], home: dict[str, Any], printed: io.StringIO) -> Finding | None:
    """Run it as a cell. Return what went wrong, if anything."""
    code, file = answer["code"], f"{answer['name']}.answer"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    try:
        compiled = compile(code, file, "exec")
    except SyntaxError as error:
        kind = "unreadable" if error.lineno else "unreadable: no line"
        return Finding([_note(kind, number=error.lineno)], crash=Crash(error))
    try:
        with redirect_stdout(printed):
            exec(compiled, home)
    except BaseException as error:
        frame = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file][-1]
        return Finding([_note("raised")], crash=Crash(error, Place(frame.lineno, frame.line, "")))
    return None


def _examine(name: str, home: dict[str, Any]) -> Finding:
    if not callable(home.get(name)):
        return Finding([_note("undefined", name=name)])
    return examine(name, home[name])


def _note(kind: str, **facts: Any) -> Note:
    return Note(kind, WORDS[kind], **facts)
