"""Faults that show in what the norms store and how they are set."""

from bnlab.clinic.findings import Findings, listed
from bnlab.clinic.rules.outcome import (
    Outcome,
    names_of,
    passed,
    place,
    recomputing,
    scores,
    unchecked,
)
from bnlab.words import Note

HIGHEST_MOMENTUM = 0.5


def not_finite(found: Findings) -> Outcome:
    layers = list(names_of(found.spoilt))
    evidence = [Note("stored not finite", names=listed(layers))] if layers else []
    cure = [Note("clean"), *recomputing(found.cleaned)] if layers else []
    evidence += scores("recomputing scores", found.cleaned)
    for reading in (reading for reading in found.readings if reading.not_finite):
        starts = list(dict.fromkeys(reading.not_finite.values()))
        layers += [start.before or start.layer for start in starts]
        facts = {"bad": len(reading.not_finite), "all": reading.batches, "loader": reading.name}
        evidence += [Note("batches not finite", **facts), place(starts[0])]
    if found.train.not_finite and cure:  # recomputing would meet the bad batch too, and refuse it
        cure = [Note("then recompute")]
    if any(reading.not_finite for reading in found.readings):
        cure.insert(0, Note("skip"))
    if not evidence:
        return passed("all finite")
    if found.build.bad_weights:
        evidence.insert(0, Note("weights not finite", names=listed(found.build.bad_weights)))
        cure = [Note("checkpoint")]
    return Outcome("fault", evidence, tuple(dict.fromkeys(layers)), cure, found.cleaned)


def frozen_but_updating(found: Findings) -> Outcome | None:
    frozen = [n for n in found.norms if n.frozen and n.trains and n.stores and n.tracks]
    if moving := names_of(norm for norm in frozen if norm.uses_batch and norm.momentum != 0):
        evidence = [Note("frozen but updating")]
        if found.calmed and found.calmed.loses:
            evidence += scores("drifted", found.calmed)
            return Outcome("fault", evidence, moving, [Note("reload and hold")])
        return Outcome("fault", evidence, moving, [Note("hold", names=moving)])
    if unknown := names_of(norm for norm in frozen if not norm.uses_batch):
        return unchecked("frozen unknown", names=listed(unknown))
    return passed("frozen and still") if found.norms else None


def copied_momentum(found: Findings) -> Outcome | None:
    does_harm = bool(found.stale and found.stale.verdict == "fault")
    norms = [n for n in found.norms if n.trains and (does_harm or not n.foreign)]
    high = {n.name: n.momentum for n in norms if n.momentum and n.momentum > HIGHEST_MOMENTUM}
    if not high:
        return passed("usual momentum", limit=HIGHEST_MOMENTUM) if found.norms else None
    trial, most = found.stale and found.stale.trial, max(high.values())
    evidence = [Note("high momentum", momentum=most, percent=100 * most)]
    cure = [Note("own momentum")] * any(norm.foreign for norm in norms if norm.name in high)
    for value in dict.fromkeys(high.values()):
        if names := [n.name for n in norms if high.get(n.name) == value and not n.foreign]:
            cure.append(Note("momentum", names=names, value=1 - value if value < 1 else 0.1))
    if not does_harm and not (trial and trial.helps):
        return Outcome("fault", evidence, tuple(high), cure, harmless=True)
    evidence += scores("recomputing scores", trial)
    return Outcome("fault", evidence, tuple(high), cure + recomputing(trial), trial)
