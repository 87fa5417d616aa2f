"""What a rule finds, and the pieces of evidence that several rules give."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from bnlab.clinic.effects import Effect, Start, Trial
from bnlab.clinic.findings import Findings, Norm
from bnlab.words import Note


class Outcome(NamedTuple):
    """A fault has `layers` and a `cure`, whose steps `cures.py` prints. `trial` is that cure's.

    It is `harmless` if it has done no harm that could be measured.
    """

    status: Literal["fault", "passed", "inconclusive", "unchecked"]
    evidence: list[Note]
    layers: tuple[str, ...] = ()
    cure: Sequence[Note] = ()
    trial: Trial | None = None
    harmless: bool = False


def passed(kind: str, **facts: object) -> Outcome:
    return Outcome("passed", [Note(kind, **facts)])


def unchecked(kind: str, **facts: object) -> Outcome:
    return Outcome("unchecked", [Note(kind, **facts)])


def inconclusive(*evidence: Note) -> Outcome:
    return Outcome("inconclusive", list(evidence))


def names_of(norms: Iterable[Norm]) -> tuple[str, ...]:
    return tuple(norm.name for norm in norms)


def share(effect: Effect) -> Note:
    if effect.change >= 10:
        return Note("over 1,000%")
    return Note("{share:.1%}" if 0 < effect.change < 0.01 else "{share:.0%}", share=effect.change)


def scores(kind: str, trial: Trial | None) -> list[Note]:
    """The sentence of this kind, with both scores in it, if there are any."""
    if trial is None:
        return []
    number = "{score:.1%}" if trial.is_accuracy else "{score:.4g}"
    before, after = (Note(number, score=score) for score in (trial.before, trial.after))
    measure = Note("accuracy" if trial.is_accuracy else "score", loader=trial.loader)
    return [Note(kind, measure=measure, before=before, after=after)]


def unknown_harm(found: Findings, trial: Trial | None, kind: str = "harm unknown") -> list[Note]:
    """What is not known without a score, and why there is none."""
    why = Note("labels no help" if found.has_labels else "needs a score")
    return [] if trial else [Note(kind), why]


def place(start: Start) -> Note:
    """Where a difference starts."""
    if start.before:
        kind = "starts: before" if start.layer else "starts: in the model, before"
        return Note(kind, name=start.layer, next=start.before)
    return Note("starts" if start.layer else "starts: in the model", name=start.layer)


def recomputing(
    trial: Trial | None, loader: str = "train_loader", layers: Sequence[str] | None = None
) -> list[Note]:
    """The step that recomputes, unless it was tried and did not help."""
    if trial and trial.gain <= 0:
        return []
    return [Note("recompute", loader=loader, layers=layers), *[Note("compare")] * (not trial)]
