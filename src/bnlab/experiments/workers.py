"""A second Python that makes calls for this one.

The pools of joblib and of `multiprocessing` start a process that ignores the request to end, and
Jupyter then waits for it at every restart of the kernel. A worker ends when its pipe closes.
"""

import gc
import io
import os
import pickle
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from threading import Timer
from typing import Any, NamedTuple

from bnlab.words import language, say, set_language

LONGEST_REST = 10  # seconds. The next cell finds the workers ready, and an idle lesson has none.
THREADS = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"

_resting: list["Worker"] = []


class Answer(NamedTuple):
    result: Any = None
    printed: str = ""
    warned: str = ""
    error: str = ""


class Worker:
    """A process that runs `serve`, with one thread, and with our folder, imports and language."""

    def __init__(self) -> None:
        self.surroundings = folder, variables, code = _surroundings()
        self.function = b""
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import serve; serve({code!r})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=variables,
            start_new_session=True,  # an interrupt is for the notebook, which then dismisses us
        )

    @classmethod
    def hire(cls) -> "Worker":
        """One that is resting, or else a new one."""
        for worker in list(_resting):
            if worker.surroundings == _surroundings() and worker._wake():
                return worker
        return cls()

    def call(self, function: bytes, item: bytes) -> Answer:
        """Both are pickled. The function holds the data, so it is sent only once."""
        try:
            pickle.dump((b"" if function is self.function else function, item), self.process.stdin)
            self.process.stdin.flush()
            self.function = function
            return Answer(*pickle.load(self.process.stdout))
        except (OSError, EOFError):
            raise RuntimeError(
                say("A process that ran in parallel has ended, perhaps for lack of memory.")
            ) from None

    def rest(self) -> None:
        self.function = b""
        self.timer = Timer(LONGEST_REST, self._leave)
        self.timer.daemon = True
        self.timer.start()
        _resting.append(self)

    def dismiss(self) -> None:
        with suppress(OSError), self.process:  # which closes its pipes, and waits for its end
            self.process.kill()

    def _leave(self) -> None:
        if self._wake():
            self.dismiss()

    def _wake(self) -> bool:
        """`hire` and the timer may come at the same moment. Only one of them gets True."""
        with suppress(ValueError):
            _resting.remove(self)
            self.timer.cancel()
            return True
        return False


def _surroundings() -> tuple[str, dict[str, str], str]:
    ours = dict.fromkeys(THREADS, "1") | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return os.getcwd(), os.environ | ours, language()


def serve(code: str) -> None:
    """The worker's side. Only answers may go down its pipe, so other output is turned aside."""
    answers, function = os.fdopen(os.dup(sys.stdout.fileno()), "wb"), b""
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    set_language(code)
    gc.freeze()  # so that collecting need not look through the modules
    with suppress(EOFError, BrokenPipeError), answers:  # the notebook has gone
        while True:
            new_function, item = pickle.load(sys.stdin.buffer)
            function = new_function or function
            answers.write(_answer(function, item))
            answers.flush()
            gc.collect()  # a function and its variables refer to each other, and hold the data


def _answer(function: bytes, item: bytes) -> bytes:
    try:
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as warned:
            result = pickle.loads(function)(pickle.loads(item))
        return pickle.dumps(Answer(result, printed.getvalue(), warned.getvalue()))
    except Exception as error:
        return pickle.dumps(Answer(error=f"{type(error).__name__}: {error}"))
