"""Let Run All show a lesson's saved results when this machine cannot run it.

Run All first clears every output, and stops at the first error. A reader without PyTorch would be
left with an empty lesson, which JupyterLab then saves.
"""

import os
from typing import Any

import numpy as np

from bnlab.claims import STRICT
from bnlab.course.editions import edition
from bnlab.course.notebooks import lessons
from bnlab.errors import ShortError
from bnlab.words import Phrases, say

WORDS: Phrases = {
    "meanwhile": "Until then, the other cells show the results that came with the lesson. "
    "An exercise that you write still runs.",
    "label": "[Saved result. This cell did not run here: the red message above says why.]",
}

_stand_in: "StandIn | None" = None


class UnavailableError(ShortError):
    """The lesson needs a library or a model that is not here."""


def stand_in(lesson: str) -> bool:
    """From now on, show the saved results of the lesson with this number. Say whether it will."""
    global _stand_in
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    if shell is None or os.environ.get(STRICT) == "1":
        return False
    _stand_in = _stand_in or StandIn(shell, lesson)
    return True


def show(number: int) -> None:
    """What runs in place of the lesson's cell with this number."""
    from IPython.display import display

    assert _stand_in
    outputs = _stand_in.cells[number].get("outputs", [])
    if outputs:
        print(say(WORDS["label"]))
    for output in outputs:
        if "text" in output:
            print("".join(output["text"]), end="")
        else:
            data = {kind: "".join(lines) for kind, lines in output["data"].items()}
            display(data, metadata=output["metadata"], raw=True)


class StandIn:
    """It stays until the cell that lacked something has run without an error."""

    def __init__(self, shell: Any, lesson: str) -> None:
        from bnlab.exercises import check

        (path,) = [path for path in lessons() if path.name.startswith(f"{lesson}_")]
        self.shell, self.cells, self.blocked = shell, edition(path)["cells"], ""
        # A saved result belongs to its exact code. A cell that the reader has changed runs.
        self.numbers = {"".join(cell["source"]).strip(): i for i, cell in enumerate(self.cells)}
        shell.push({"np": np, "check": check})
        shell.input_transformers_cleanup.insert(0, self.before_cell)
        shell.events.register("post_run_cell", self.after_cell)

    def before_cell(self, lines: list[str]) -> list[str]:
        code = "".join(lines).strip()
        if code == self.blocked or code not in self.numbers:
            return lines
        return [f"__import__('sys').modules[{__name__!r}].show({self.numbers[code]})\n"]

    def after_cell(self, result: Any) -> None:
        """An error has been shown by now. If the kernel heard of it, it would end Run All."""
        global _stand_in
        code = result.info.raw_cell.strip()
        if isinstance(result.error_in_exec, UnavailableError):
            self.blocked = code
        elif result.success and code == self.blocked:
            self.shell.input_transformers_cleanup.remove(self.before_cell)
            self.shell.events.unregister("post_run_cell", self.after_cell)
            _stand_in = None
        if not isinstance(result.error_in_exec, KeyboardInterrupt):
            result.error_before_exec = result.error_in_exec = None
