"""The report, as text for a terminal and as HTML with a picture for a notebook."""

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from textwrap import indent
from typing import TYPE_CHECKING

from bnlab.clinic import cures, rules
from bnlab.clinic.findings import Findings, listed
from bnlab.clinic.sentences import SENTENCES
from bnlab.words import Phrases, filled, say

if TYPE_CHECKING:
    from bnlab.figures import Picture

TITLES: Phrases = {
    "stale_statistics": "The stored statistics do not fit",
    "shifted_data": "The validation data is different",
    "batch_dependent": "An output depends on the rest of its batch",
    "shared_layer": "One batch norm runs at several places",
    "small_batches": "The batches are too small",
    "sorted_batches": "The batches are not shuffled",
    "not_finite": "There is NaN or infinity",
    "copied_momentum": "The momentum reads like Keras's",
    "frozen_but_updating": "A frozen norm is still changing",
    "random_in_evaluation": "Evaluation is random",
    "unexplained_gap": "The two modes disagree",
}
PATIENTS = dict(zip(TITLES, [2, 5, 1, 11, 3, 4, 9, 2, 10], strict=False))  # of lesson 08
OPENINGS: Phrases = {
    "inconclusive": "Inconclusive.",
    0: "No fault found.",
    1: "1 fault found.",
    2: "{count} faults, the likeliest cause first.",
}
SCOPES: Phrases = {  # by whether there is validation data
    False: "Norms with statistics: {norms}. Other norms: {others}. Batches read: {train} "
    "training, as {call}.",
    True: "Norms with statistics: {norms}. Other norms: {others}. Batches read: {train} training "
    "and {val} validation, as {call}.",
}


@dataclass(frozen=True)
class Fault:
    """`layers` holds names as `model.named_modules()` gives them. `fix` is Python code.

    If the fix was tried, `scores` holds the score before it and after it.
    """

    code: str
    layers: tuple[str, ...]
    evidence: str
    fix: str
    scores: tuple[float, float] | None = None

    @property
    def title(self) -> str:
        return say(TITLES[self.code])

    @property
    def read(self) -> str:
        if self.code not in PATIENTS:
            return say("the three experiments of lesson 14")
        if self.code == "copied_momentum":
            return say("lesson 08, patient {number}, and lesson 11", number=PATIENTS[self.code])
        return say("lesson 08, patient {number}", number=PATIENTS[self.code])

    def lines(self) -> list[str]:
        """What stands between its title and its fix."""
        layers = say("Layers: {names}", names=listed(self.layers).told({}))
        lines = [self.evidence, say("Read {place}. Fix:", place=self.read)]
        return [layers, *lines] if any(self.layers) else lines


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """`faults` has the likeliest cause first. The other three hold sentences.

    What is `inconclusive` is `unchecked` too, and keeps the report from being an all-clear.
    """

    faults: tuple[Fault, ...]
    passed: tuple[str, ...]
    unchecked: tuple[str, ...]
    inconclusive: tuple[str, ...]
    findings: Findings

    @classmethod
    def of(cls, found: Findings) -> "Report":
        """Apply the rules, and put their outcomes into words."""
        faults, said = [], defaultdict[str, list[str]](list)
        for code, outcome in rules.judge(found).items():
            words = " ".join(note.told(SENTENCES) for note in outcome.evidence)
            said[outcome.status].append(words)
            if outcome.status == "fault":
                scores = outcome.trial and (outcome.trial.before, outcome.trial.after)
                faults.append(Fault(code, outcome.layers, words, cures.fix(outcome, found), scores))
        limits = [note.told(SENTENCES) for note in rules.limits(found)]
        unchecked = *said["inconclusive"], *said["unchecked"], *limits
        return cls(
            tuple(faults), tuple(said["passed"]), unchecked, tuple(said["inconclusive"]), found
        )

    def picture(self) -> "Picture":
        """The stored statistics against the measured ones, layer by layer."""
        from bnlab.clinic.picture import stored_against_measured

        return stored_against_measured(self.findings)

    def __repr__(self) -> str:
        parts = [filled(" ".join(self._opening()), 72)]
        for number, fault in enumerate(self.faults, start=1):
            body = "\n".join(
                [*(filled(line, 69) for line in fault.lines()), "", indent(fault.fix, "  ")]
            )
            parts.append(f"{number}. {fault.title} ({fault.code})\n{indent(body, '   ')}")
        for heading, items in self._lists():
            bullets = [filled(item, 72, "- ", "  ") for item in items]
            parts.append("\n".join([f"{heading}:", *bullets]))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        verdict, scope = self._opening()
        parts = [f"<p><strong>{escape(verdict)}</strong> {escape(scope)}</p>"]
        for number, fault in enumerate(self.faults, start=1):
            parts.append(
                f"<p><strong>{number}. {escape(fault.title)}</strong> (<code>{fault.code}</code>)"
                f"<br>{'<br>'.join(map(escape, fault.lines()))}</p>"
                f'<pre style="margin: 0 0 1em"><code>{escape(fault.fix)}</code></pre>'
            )
        for heading, items in self._lists():
            bullets = "".join(f"<li>{escape(item)}</li>" for item in items)
            if self.faults and items is self.passed:  # the faults matter more
                summary = f"<summary>{escape(heading)}</summary>"
                parts.append(f'<details class="note">{summary}<ul>{bullets}</ul></details>')
            else:
                parts.append(f"<p><strong>{escape(heading)}</strong></p><ul>{bullets}</ul>")
        # These classes keep a layer's name with a dollar sign from being read as math.
        return f'<div class="bnlab-report tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        if any(norm.has_usable_statistics for norm in self.findings.measured):
            display(self.picture())

    def _opening(self) -> tuple[str, str]:
        found, count = self.findings, len(self.faults)
        others = found.build.others - sum(
            n.name in found.build.tracking_instance_norms for n in found.norms
        )
        facts = {"norms": len(found.norms), "others": others, "train": found.train.batches}
        facts |= {"val": found.val.batches if found.val else 0, "count": count}
        kind = "inconclusive" if self.inconclusive and not count else min(count, 2)
        verdict = say(OPENINGS[kind], **facts)
        return verdict, say(SCOPES[bool(found.val)], call=found.called_as, **facts)

    def _lists(self) -> list[tuple[str, tuple[str, ...]]]:
        lists = [
            (say("Inconclusive"), self.inconclusive),
            (say("Checked, and fine"), self.passed),
            (say("Not checked"), self.unchecked[len(self.inconclusive) :]),
        ]
        return [(heading, items) for heading, items in lists if items]
