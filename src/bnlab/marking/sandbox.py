"""Run one student's answers in Pyodide, inside Deno, which denies them files, network and more.

Whatever comes back is the student's to shape, so it is checked before it is used.
"""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from bnlab.exercises import Verdict
from bnlab.exercises.verdict import HEADINGS
from bnlab.marking import runtime
from bnlab.marking.records import Answer, Code, MarkingError, Mistake, Result
from bnlab.words import Phrases, language, say

SECONDS, SECONDS_TO_START = 10, 120  # the first is as on the site
PYTHON_MB, PROCESS_MB = 512, 1024
LONGEST_LINE, MOST_LINES = 1_000_000, 10_000
V8 = [
    f"--wasm-max-mem-pages={PYTHON_MB * 16}",
    "--max-old-space-size=256",
    "--no-wasm-tier-up",  # in so short a life, optimizing costs more than it saves
    "--no-wasm-dynamic-tiering",
]
DENIED = ["--no-prompt", "--no-remote", "--no-npm", "--deny-import", "--cached-only"]

STOPPED: Phrases = {
    "time": "It was still running after {seconds} seconds. Look for a loop that never ends.",
    "memory": "It needed more memory than the marker allows. Look for a huge array or list.",
    "output": "It wrote more than the marker accepts. Look for a `print` inside a loop.",
    "crash": "It ended Python. Look for an exit, or a function that calls itself without end.",
}


class _StoppedError(Exception):
    """The interpreter is gone. The arguments are the incident, and whose code was running."""


@dataclass(frozen=True)
class Sandbox:
    deno: str
    folder: Path  # all that it may read, and only until it has started

    def judge(self, answers: list[Answer]) -> tuple[list[Result], dict[Code, str]]:
        """A result for each, and the code that stopped an interpreter, with the incident's ID.

        Such code is left out of the next interpreter.
        """
        results: list[Result] = []
        banned: dict[Code, str] = {}
        while len(results) < len(answers):
            answer = answers[len(results)]
            if answer.own in banned:
                results.append(_stopped(answer, banned[answer.own]))
                continue
            waiting = answers[len(results) :]
            waiting = waiting[: next((k for k, a in enumerate(waiting) if a.own in banned), None)]
            try:
                with closing(self._lines([_request(each, banned) for each in waiting])) as lines:
                    for answer in waiting:
                        results.append(_result(answer, lines))
            except _StoppedError as stop:
                incident, name = stop.args
                others = [
                    each for each in answer.others if each.name == name and each not in banned
                ]
                banned[others[0] if others and name != answer.own.name else answer.own] = incident
        return results, banned

    def _lines(self, requests: list[dict[str, Any]]) -> "_Interpreter":
        flags = [*runtime.PLAIN_DENO, *DENIED, "--allow-read=.", f"--v8-flags={','.join(V8)}"]
        return _Interpreter([self.deno, "run", *flags, "judge.js"], self.folder, requests)


def ready() -> Sandbox:
    """Raise a MarkingError if it cannot be had. There is no other way to run an answer."""
    try:
        import deno
        import markdown_it  # noqa: F401
    except ImportError:
        raise MarkingError(
            say(
                "Marking runs students' code in a sandbox, which is not installed. Install bnlab "
                'with its `mark` extra: pip install "bnlab[mark] @ git+REPOSITORY_URL", or in a '
                'clone, pip install ".[mark]"'
            )
        ) from None
    program = deno.find_deno_bin()
    return Sandbox(program, runtime.prepared(program))


class _Interpreter:
    """A new process, and the messages from it."""

    def __init__(self, command: list[str], folder: Path, requests: list[dict[str, Any]]) -> None:
        self.home = tempfile.TemporaryDirectory()
        given = Path(self.home.name) / "requests.json"
        given.write_text(json.dumps(requests))
        env = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        env |= {"DENO_DIR": self.home.name, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
        with given.open("rb") as stdin:
            pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            self.process = psutil.Popen(command, cwd=folder, env=env, stdin=stdin, **pipes)
        self.lines: SimpleQueue[bytes | None] = SimpleQueue()
        self.has_started, self.said = False, b""
        self.reader = threading.Thread(target=self._read, args=[self.process.stdout], daemon=True)
        self.reader.start()

    def messages(self, own: str) -> Iterator[dict[str, Any]]:
        """Those up to the next result. The answer has its time, and so has what runs before it."""
        running, is_own = "", False
        deadline = time.monotonic() + (SECONDS if self.has_started else SECONDS_TO_START)
        while True:
            if incident := self._over_a_limit(deadline):
                raise self._stop(incident, running)
            try:
                line = self.lines.get(timeout=0.05)
            except Empty:
                continue
            if not line:
                raise self._stop("output" if line is None else "crash", running)
            self.said = (self.said + line)[-600:]
            with suppress(ValueError, RecursionError):
                match json.loads(line):
                    case {"running": str(running)} if not self.has_started or (
                        running == own and not is_own
                    ):
                        self.has_started, is_own = True, running == own
                        deadline = time.monotonic() + SECONDS
                    case {"result": dict(result)}:
                        yield result

    def close(self) -> None:
        with suppress(psutil.Error):
            self.process.kill()
        self.process.wait()
        self.reader.join()
        self.process.stdout.close()
        self.home.cleanup()

    def _over_a_limit(self, deadline: float) -> str:
        with suppress(psutil.Error):
            if self.process.memory_info().rss > PROCESS_MB * 2**20:
                return "memory"
        return "time" if time.monotonic() > deadline and self.lines.empty() else ""

    def _stop(self, incident: str, running: str) -> Exception:
        if self.has_started:
            return _StoppedError(incident, running)
        return MarkingError(
            say("The sandbox did not start.\n{said}", said=self.said.decode(errors="replace"))
        )

    def _read(self, pipe: IO[bytes]) -> None:
        """An empty line is the end of the output. None means that there is too much."""
        total = 0
        for _ in range(MOST_LINES):
            line = pipe.readline(LONGEST_LINE)
            if len(line) == LONGEST_LINE or (total := total + len(line)) > 20 * LONGEST_LINE:
                break
            self.lines.put(line)
            if not line:
                return
        self.lines.put(None)


def _request(answer: Answer, banned: dict[Code, str]) -> dict[str, Any]:
    others = [each._asdict() for each in answer.others if each not in banned]
    code = {"setup": answer.setup, "others": others, "answer": answer.own._asdict()}
    return code | {"language": language()}


def _result(answer: Answer, interpreter: _Interpreter) -> Result:
    match next(interpreter.messages(answer.own.name)):
        case {
            "status": str(status),
            "message": str(message),
            "details": str(details),
            "causes": list(causes),
            "incident": "" | "exit" | "library" | "memory" | "output" as incident,
        } if status in HEADINGS and all(isinstance(cause, dict) for cause in causes):
            mistakes = tuple(
                Mistake(*(str(c.get(f)) for f in Mistake._fields)) for c in causes[:20]
            )
            ids = tuple(dict.fromkeys(mistake.id for mistake in mistakes))
            verdict = Verdict(answer.own.name, status, message, details, ids)  # type: ignore[arg-type]
            return Result(verdict, answer, mistakes, incident)
    raise _StoppedError("crash", answer.own.name)


def _stopped(answer: Answer, incident: str) -> Result:
    message = say(STOPPED[incident], seconds=SECONDS)
    return Result(Verdict(answer.own.name, "not right yet", message), answer)
