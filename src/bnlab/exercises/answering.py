"""Judge an answer that comes as text. The website and the marker both run this, in Pyodide.

Requests and results are JSON, as web/src/messages.ts describes them.
"""

import io
import json
import linecache
import traceback
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from typing import Any

from bnlab.exercises.catalog import EXERCISES, QUESTIONS
from bnlab.exercises.checking import examine
from bnlab.exercises.records import Cause, Crash, Finding, Place
from bnlab.exercises.wording import worded
from bnlab.words import ENGLISH, Note, Phrases, in_language

WORDS: Phrases = {
    "unreadable": "Python cannot read line {number}.",
    "unreadable: no line": "Python cannot read your code.",
    "raised": "Your code raised the error below, before it could be checked.",
    "undefined": "Your code must define `{name}`. Keep that name in the first line.",
    "other": "Your answer to `{name}` has an error of its own. Check that one first.",
    "helper": "Your code for `{name}`, which this answer uses, has an error of its own.",
    "surroundings": "Your code uses something that is only in the notebook. Here you have NumPy, "
    "your other answers and the lesson's functions, but no pandas, matplotlib or PyTorch.",
}
LONGEST_TEXT, MOST_PRINTED = 10_000, 1_000_000  # letters
INCIDENTS = {SystemExit: "exit", KeyboardInterrupt: "exit", MemoryError: "memory"}


def judge(request: str, starting: Callable[[str], None]) -> str:
    """`starting` is told whose code runs next."""
    given = json.loads(request)
    with in_language(given.get("language", ENGLISH)):
        return json.dumps(_result(given["answer"]["name"], _finding(given, starting)))


def _finding(given: dict[str, Any], starting: Callable[[str], None]) -> Finding:
    home, absent = surroundings(given["setup"])
    broken = []
    for other in given["others"]:
        starting(other["name"])
        if failure := _run(other, home, io.StringIO()):
            broken.append(other["name"])
            if failure.crash and isinstance(failure.crash.error, ImportError):
                absent.add(other["name"])

    answer, printed = given["answer"], io.StringIO()
    starting(name := answer["name"])
    home.pop(name, None)
    found = _run(answer, home, printed) or _examine(name, home)
    error = found.crash.error if found.crash else None
    missing = error.name if type(error) is NameError else None
    if missing in broken and missing in EXERCISES:
        found.notes.append(_note("other", name=missing))
    elif type(error) is ModuleNotFoundError or missing in absent:
        found.notes = [_note("surroundings")]  # and no cause, since the answer may well be right
    elif missing in broken:
        found.notes = [_note("helper", name=missing)]
    found.printed["printed by the cell"] = printed.getvalue()
    return found


def surroundings(setup: list[str]) -> tuple[dict[str, Any], set[str]]:
    """The names that the lesson's statements define, and those that cannot be had here."""
    home: dict[str, Any] = {"__name__": "__main__"}
    absent = set()
    for statement in setup:
        try:
            exec(statement, home)
        except (ImportError, NameError):  # Pyodide has neither matplotlib nor PyTorch
            absent.add(statement.split()[-1])
    return home, absent


def _run(answer: dict[str, str], home: dict[str, Any], printed: io.StringIO) -> Finding | None:
    """Run it as a cell. Return what went wrong, if anything."""
    code, file = answer["code"], f"{answer['name']}.answer"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    try:
        compiled = compile(code, file, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        number = getattr(error, "lineno", None)
        kind = "unreadable" if number else "unreadable: no line"
        return Finding([_note(kind, number=number)], crash=Crash(error))
    try:
        with redirect_stdout(printed):
            exec(compiled, home)
    except BaseException as error:
        frame = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file][-1]
        place = Place(frame.lineno or 0, frame.line or "", "")
        return Finding([_note("raised")], crash=Crash(error, place))
    return None


def _examine(name: str, home: dict[str, Any]) -> Finding:
    if name not in home or not (name in QUESTIONS or callable(home[name])):
        return Finding([_note("undefined", name=name)])
    return examine(name, home[name])


def _result(name: str, found: Finding) -> dict[str, Any]:
    """The verdict. For the marker, also each cause with its words, and anything out of the way."""
    verdict = worded(name, found)
    error = found.crash and found.crash.error
    incident = next((name for kind, name in INCIDENTS.items() if isinstance(error, kind)), "")
    if any(note.kind == "surroundings" for note in found.notes):
        incident = "library"
    if max(map(len, found.printed.values())) > MOST_PRINTED:
        incident = "output"
    causes = [
        {
            "id": cause.mistake,
            "words": worded(name, Finding([cause.at()])).message[:LONGEST_TEXT],
            "equation": next(_equations(cause), ""),
        }
        for cause in found.notes
        if isinstance(cause, Cause)
    ]
    texts = {part: getattr(verdict, part)[:LONGEST_TEXT] for part in ("message", "details")}
    outcome = {"passed": verdict.passed, "status": verdict.status, "heading": verdict.heading}
    return outcome | texts | {"causes": causes, "incident": incident}


def _equations(note: Note) -> Iterator[str]:
    """The numbers, such as "1.3", of the equations that this note points to."""
    if note.kind == "equation {number}":
        yield note.facts["number"].strip("()")
    for inner in (*note.facts.values(), *note.more):
        if isinstance(inner, Note):
            yield from _equations(inner)


def _note(kind: str, **facts: Any) -> Note:
    return Note(kind, WORDS[kind], **facts)
