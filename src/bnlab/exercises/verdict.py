"""The answer that `check` gives."""

import html
import re
from dataclasses import dataclass

from bnlab.exercises.records import Status
from bnlab.words import Phrases, say

HEADINGS: Phrases = {
    "correct": "{exercise}: correct.",
    "not attempted yet": "{exercise}: not attempted yet.",
    "not right yet": "{exercise}: not right yet.",
}
COLORS = {"correct": "#009E73", "not attempted yet": "#888888", "not right yet": "#D55E00"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """`str(verdict)` is the feedback. `status` and the `mistakes` that were found are IDs."""

    exercise: str
    status: Status
    message: str
    details: str = ""  # code or numbers, shown in a fixed-width font
    mistakes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.status == "correct"

    @property
    def heading(self) -> str:
        return say(HEADINGS[self.status], exercise=self.exercise)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self.heading}\n{self.message}\n\n{self.details}".strip()

    def _repr_html_(self) -> str:
        # The two class names keep MathJax from reading a learner's dollar signs as math.
        details = f"<pre>{html.escape(self.details)}</pre>" if self.details else ""
        return (
            '<div class="mathjax_ignore tex2jax_ignore" '
            f'style="border-left:4px solid {COLORS[self.status]};padding:4px 12px">'
            f"<b>{html.escape(self.heading)}</b><br>{as_html(self.message)}{details}</div>"
        )


def as_html(message: str) -> str:
    """It stays text, apart from its line ends and its `code`."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(message).replace("\n", "<br>"))
