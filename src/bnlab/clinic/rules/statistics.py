"""Faults that other statistics would repair. Where there is a score, it decides."""

from collections.abc import Callable

from bnlab.clinic.effects import LARGE_CHANGE, Effect
from bnlab.clinic.findings import Findings, Norm, listed
from bnlab.clinic.rules import batches
from bnlab.clinic.rules.outcome import (
    Outcome,
    inconclusive,
    names_of,
    passed,
    place,
    recomputing,
    scores,
    share,
    unchecked,
    unknown_harm,
)
from bnlab.words import Note

LOW_MOMENTUM = 0.01
LARGE_GAP = 0.25  # between two sets of statistics, in standard deviations


def shared_layer(found: Findings) -> Outcome | None:
    shared = [norm for norm in found.measured if len(norm.places) > 1]
    if not shared:
        return passed("not shared") if found.measured else None
    evidence = [Note("shared", name=shared[0].name, count=len(shared[0].places))]
    if not (effect := found.shared):
        return inconclusive(*evidence, Note("no outputs"))
    evidence += [Note("shared: change", change=share(effect)), *scores("own sets", effect.trial)]
    own = found.own_statistics
    if effect.verdict != "fault" and effect.is_large and own and own.verdict == "fault":
        evidence[-1:] = scores("modes score", own.trial) or evidence[-1:]
        return Outcome("fault", evidence, names_of(shared), [Note("own norms")])
    if effect.verdict == "fine":
        return Outcome("passed", [*evidence, Note("little harm")])
    if effect.verdict == "unsure":
        return inconclusive(*evidence, _what_would_settle(effect))
    evidence += unknown_harm(found, effect.trial)
    return Outcome("fault", evidence, names_of(shared), [Note("own norms")])


def has_deeper_cause(found: Findings) -> bool:
    """Whether the way of training is at fault, which would also set the two modes apart."""
    outcomes = shared_layer(found), batches.sorted_batches(found), batches.small_batches(found)
    return any(outcome and outcome.status == "fault" for outcome in outcomes)


def stale_statistics(found: Findings) -> Outcome | None:
    held, trained = _of_the_held(found), _of_the_trained(found)
    faults = (each for each in (held, trained) if each and each.status == "fault")
    return next(faults, None) or misfit(found) or held or trained


def _of_the_trained(found: Findings) -> Outcome | None:
    norms = [norm for norm in found.measured if norm.stores and not (norm.held or norm.spoilt)]
    if not norms:
        return unchecked("stale unknown") if found.measured else None
    if (effect := found.stale) is None:
        return inconclusive(Note("whether stale"), Note("no outputs"))
    evidence = [Note("recomputing changes", change=share(effect))]
    evidence += scores("recomputing scores", effect.trial) or [Note("limit", limit=LARGE_CHANGE)]
    if effect.verdict == "fine":
        is_kept = (
            effect.is_large and effect.trial and effect.trial.hurts and not has_deeper_cause(found)
        )
        return Outcome("passed", evidence + [Note("keep them")] * bool(is_kept))
    if effect.verdict == "unsure":
        return inconclusive(Note("whether stale"), *evidence, _what_would_settle(effect))
    if not found.has_call and not 0.1 < (ratio := norms[0].size_ratio()) < 10:
        evidence.insert(0, Note("unprepared", name=norms[0].name, ratio=ratio))
    norms = _furthest(norms, Norm.stale_gap)
    worst = max(norms, key=Norm.stale_gap)
    evidence += [Note("worst fit: foreign" if worst.foreign else "worst fit", name=worst.name)]
    evidence += _why(worst) + unknown_harm(found, effect.trial, "stale: harm unknown")
    cure = [Note("prepared")] * (not found.has_call)
    if untracked := names_of(norm for norm in norms if not norm.tracks):
        cure.append(Note("track", names=untracked))
    return Outcome(
        "fault", evidence, names_of(norms), cure + recomputing(effect.trial), effect.trial
    )


def _why(norm: Norm) -> list[Note]:
    if not norm.tracks:
        return [Note("not tracking")]
    if norm.momentum is not None and norm.momentum < LOW_MOMENTUM:
        return [Note("low momentum", momentum=norm.momentum)]
    return [Note("after dropout")] * norm.after_dropout


def _of_the_held(found: Findings) -> Outcome | None:
    """That a norm is held on purpose is only a guess, and the score can prove it wrong."""
    held, effect = names_of(norm for norm in found.measured if norm.held), found.unheld
    if not effect or effect.verdict != "fault":
        return None
    evidence = [Note("held: change", names=listed(held), change=share(effect))]
    if effect.trial and found.stale and found.stale.trial:  # it was against the others' best
        effect = effect._replace(trial=effect.trial._replace(before=found.stale.trial.before))
    evidence += scores("recomputing scores", effect.trial)
    if not any(norm.held and norm.trains for norm in found.measured):  # they are, by their mode
        return inconclusive(*evidence, Note("name them"))
    if not effect.trial:
        return inconclusive(*evidence, Note("needs a score"))
    layers = names_of(norm for norm in found.measured if norm.stores)
    return Outcome("fault", evidence, held, recomputing(effect.trial, layers=layers), effect.trial)


def misfit(found: Findings) -> Outcome | None:
    """A gap between the modes that starts in stored statistics, which recomputing cannot mend."""
    instances = tuple(found.build.tracking_instance_norms)
    for gap in (found.own_statistics, found.other_modes):
        if not (gap and gap.start and gap.verdict == "fault") or gap.start.before:
            continue
        evidence = [Note("modes differ", change=share(gap)), place(gap.start)]
        if gap.start.layer in instances:
            trial = found.as_instances
            evidence += [Note("tracking instance norm"), *scores("as instances", trial)]
            cure = [Note("stop tracking", names=instances), *[Note("untried")] * (not trial)]
            cure = [Note("train untracked")] if trial and trial.gain <= 0 else cure
            return Outcome("fault", evidence, instances, cure, trial)
        if gap.start.layer in found.build.untouched:
            evidence += [Note("never updated"), *scores("modes score", gap.trial)]
            return Outcome("fault", evidence, (gap.start.layer,), [Note("update them")])
        is_foreign = any(norm.foreign and norm.name == gap.start.layer for norm in found.norms)
        if is_foreign and gap is found.own_statistics and not has_deeper_cause(found):
            evidence += [Note("stores something else"), *scores("modes score", gap.trial)]
            return Outcome("fault", evidence, (gap.start.layer,), [Note("compare its modes")])
    return None


def shifted_data(found: Findings) -> Outcome | None:
    norms = [norm for norm in found.measured if norm.stores]
    if not norms:
        return None
    if found.val is None or not found.val.usable:
        return unchecked("shift unknown")
    if (effect := found.shifted) is None:
        return inconclusive(Note("whether shifted"), Note("no outputs"))
    if not found.refitted:
        return passed("alike")
    evidence = [Note("refitting changes", names=listed(found.refitted), change=share(effect))]
    evidence += scores("refitting scores", effect.trial)
    is_far = effect.is_large and norms[0].is_beyond_any_mix()
    if effect.verdict == "fine" and not (is_far and effect.trial and not effect.trial.hurts):
        return Outcome(
            "passed", evidence + [Note("limit", limit=LARGE_CHANGE)] * (not effect.trial)
        )
    if effect.verdict == "fine":
        return inconclusive(Note("whether shifted"), *evidence, Note("different, not repaired"))
    if effect.verdict == "unsure" or not (effect.trial or is_far):
        why = _what_would_settle(effect) if effect.trial else Note("may be the mix")
        return inconclusive(Note("whether shifted"), *evidence, why)
    are_all = len(found.refitted) == len(norms) and not any(norm.held for norm in norms)
    cure = recomputing(effect.trial, "val_loader", None if are_all else found.refitted)
    evidence += unknown_harm(found, effect.trial)
    layers = names_of(_furthest(norms, Norm.shift_gap))
    return Outcome("fault", evidence, layers, [Note("new data"), *cure], effect.trial)


def _what_would_settle(effect: Effect) -> Note:
    if effect.trial and effect.trial.is_disputed:
        return Note("score disputed")
    return Note("needs samples" if effect.trial else "needs samples or a score")


def _furthest(norms: list[Norm], gap: Callable[[Norm], float]) -> list[Norm]:
    least = min(LARGE_GAP, max(map(gap, norms)) / 2)
    return [norm for norm in norms if gap(norm) >= least]
