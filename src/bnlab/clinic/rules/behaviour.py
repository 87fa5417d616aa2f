"""What the three experiments show: alone, twice, and the two modes."""

from bnlab.clinic.effects import Effect, Start
from bnlab.clinic.findings import Findings, listed
from bnlab.clinic.rules.outcome import (
    Outcome,
    inconclusive,
    names_of,
    passed,
    place,
    scores,
    share,
    unknown_harm,
)
from bnlab.clinic.rules.statistics import has_deeper_cause, misfit
from bnlab.words import Note


def batch_dependent(found: Findings) -> Outcome | None:
    norms, effect = [norm for norm in found.measured if norm.uses_batch], found.alone
    start = effect.start if effect else None
    evidence = [Note("alone", change=share(effect)), place(start)] if effect and start else []
    if start or any(not norm.foreign for norm in norms):
        if not norms and found.may_be_time_first:
            return inconclusive(*evidence, Note("may be time"))
        awake, bare = (names_of(n for n in norms if n.stores == has) for has in (True, False))
        evidence += [Note("in training mode", names=listed(awake))] * bool(awake)
        evidence += [Note("no running statistics", names=listed(bare))] * bool(bare)
        evidence += [Note("only for training")] * bool(awake and found.build.in_training)
        layers = names_of(norms) or (start.layer if start else "",)
        by_hand = [Note("mixes samples"), *[Note("batch first")] * found.build.has_time_first]
        return _calming(found, evidence, layers, by_hand, bare)
    if failure := found.failures.get("alone"):
        return inconclusive(Note("whether independent"), failure)
    return effect and passed("independent")


def random_in_evaluation(found: Findings) -> Outcome | None:
    if (effect := found.twice) and effect.start:
        evidence = [Note("twice", change=share(effect)), place(effect.start), Note("dropout off")]
        return _calming(found, evidence, (effect.start.layer,), [Note("follow the mode")])
    if failure := found.failures.get("twice"):
        return inconclusive(Note("whether repeatable"), failure)
    is_on_purpose = any(norm.held or norm.uses_batch for norm in found.norms)
    if found.build.in_training and found.random_in_training and not is_on_purpose:
        return inconclusive(Note("random in training"))
    return effect and passed("repeatable")


def _calming(
    found: Findings,
    evidence: list[Note],
    layers: tuple[str, ...],
    by_hand: list[Note],
    bare: tuple[str, ...] = (),
) -> Outcome:
    """Evaluation mode is the cure for modules that are not in it. For others, code must change."""
    in_training = names_of(n for n in found.norms if n.uses_batch and found.build.in_training)
    awake = [name for name in layers if name in {*found.build.awake, *in_training} - {*bare}]
    lists = [each for each in found.build.unregistered if any(map(each.holds, awake))]
    evidence += [
        Note("unregistered", name=f"{e.owner}.{e.attribute}".lstrip(".")) for e in lists[:1]
    ]
    if not (awake or bare):
        return Outcome("fault", evidence, layers, by_hand)
    trial = found.calmed
    evidence += scores("calming scores", trial)
    if trial and trial.loses:
        return Outcome("fault", evidence, layers, [Note("calming harms")], trial)
    cure = [Note("evaluate")] * bool(awake)
    if bare:
        cure += [
            Note("recompute", loader="train_loader", layers=bare),
            *[Note("compare")] * (not trial),
        ]
    return Outcome("fault", evidence, layers, cure, trial)


def unexplained_gap(found: Findings) -> Outcome | None:
    """What is left of the gap between the modes, when the statistics are the best there are."""
    if not found.train.usable or misfit(found):
        return None
    own, other = found.own_statistics, found.other_modes
    is_explained = has_deeper_cause(found) or bool(found.twice and found.twice.start)
    for gap in (other, None if is_explained else own):
        if gap and gap.start and gap.verdict == "fault":
            evidence = [*_gap(gap, gap.start), *unknown_harm(found, gap.trial)]
            return Outcome("fault", evidence, (gap.start.layer,), [Note("read its code")])
    if failure := found.failures.get("other_modes") or found.failures.get("own_statistics"):
        return inconclusive(Note("whether the modes agree"), failure)
    if other and other.start and not (other.trial and other.trial.hurts):
        why = Note("gap without harm" if other.trial else "gap or chance")
        if other.change > other.noise or not other.trial:
            return inconclusive(*_gap(other, other.start), why)
    if own and own.trial and own.verdict == "unsure" and not is_explained:
        evidence = [Note("modes differ", change=share(own)), *scores("modes score", own.trial)]
        return inconclusive(*evidence, Note("needs samples"))
    return None if is_explained else passed("modes agree")


def _gap(gap: Effect, start: Start) -> list[Note]:
    return [
        Note("modes differ", change=share(gap)),
        place(start),
        *scores("modes score", gap.trial),
    ]
