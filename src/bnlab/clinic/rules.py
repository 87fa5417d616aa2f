"""From findings to outcomes: records of what each rule found. `report.py` words them."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from bnlab.clinic.findings import LARGE_CHANGE, Effect, Findings, Norm, listed
from bnlab.clinic.moments import Tally
from bnlab.words import Note

FEWEST_VALUES = 8  # per channel in a batch
LOW_MOMENTUM, HIGHEST_MOMENTUM = 0.01, 0.5
LARGE_GAP = 0.25  # between two sets of statistics, in standard deviations


class Outcome(NamedTuple):
    """A fault has `layers`. It is `harmless` if it has done no harm that could be measured."""

    status: Literal["fault", "passed", "unchecked"]
    evidence: list[Note]
    layers: tuple[str, ...] = ()
    harmless: bool = False


def passed(kind: str, **facts: object) -> Outcome:
    return Outcome("passed", [Note(kind, **facts)])


def unchecked(kind: str, **facts: object) -> Outcome:
    return Outcome("unchecked", [Note(kind, **facts)])


def not_finite(found: Findings) -> Outcome:
    layers = list(_names(found.spoilt))
    evidence = [Note("stored not finite", names=listed(layers))] if layers else []
    for reading in found.readings:
        if first := list(dict.fromkeys(reading.not_finite.values())):
            layers += first
            facts = {"bad": len(reading.not_finite), "all": reading.batches, "loader": reading.name}
            evidence.append(Note("input not finite", names=listed(first), **facts))
    if not evidence:
        return passed("all finite")
    if found.bad_weights:
        evidence.insert(0, Note("weights not finite", names=listed(found.bad_weights)))
    return Outcome("fault", evidence, tuple(dict.fromkeys(layers)))


def shared_layer(found: Findings) -> Outcome:
    shared = [norm for norm in found.measured if len(norm.places) > 1]
    if not shared:
        return passed("not shared")
    evidence = [Note("shared", name=shared[0].name, count=len(shared[0].places))]
    harmless = found.shared is not None and not found.shared.is_large
    if found.shared:
        evidence.append(Note("shared: change", change=_share(found.shared)))
    return Outcome("fault", evidence + [Note("little harm")] * harmless, _names(shared), harmless)


def sorted_batches(found: Findings) -> Outcome:
    trained = {norm.name: norm.places[0] for norm in found.measured if not norm.held}
    ratios = {name: t.sorting_ratio() for name, t in trained.items() if _could_show_sorting(t)}
    if not trained:
        return unchecked("order unknown: all held")
    if not any(tally.rows_are_samples for tally in trained.values()):
        return unchecked("order unknown: rows")
    if not ratios:
        return unchecked("order unknown: too few")
    high = tuple(
        name for name in ratios if ratios[name] > _highest_by_chance(trained[name].batches)
    )
    worst = max(high or ratios, key=ratios.__getitem__)
    if not high:
        return passed("shuffled", ratio=ratios[worst])
    return Outcome("fault", [Note("sorted", name=worst, ratio=ratios[worst])], high)


def _highest_by_chance(batches: int) -> float:
    """Shuffled batches pass this less than once in 8,000 tries, if their means are normal."""
    t = 9 / (batches - 1)  # Laurent and Massart's bound on chi-squared, for a chance of exp(-9)
    return max(3, 1 + 2 * math.sqrt(t) + 2 * t)


def _could_show_sorting(tally: Tally) -> bool:
    if not tally.rows_are_samples or tally.batches < 2:
        return False
    fully_sorted = (tally.sample_means.size - 1) / (tally.batches - 1)
    return fully_sorted > _highest_by_chance(tally.batches)


def small_batches(found: Findings) -> Outcome:
    sizes = {n.name: min(p.usual_size for p in n.places) for n in found.measured if not n.held}
    if not sizes:
        return passed("size cannot matter")
    small = tuple(name for name, size in sizes.items() if size < FEWEST_VALUES)
    if not small:
        return passed("large enough", count=min(sizes.values()))
    kind = "small" if min(sizes.values()) > 1 else "small: one"
    return Outcome("fault", [Note(kind, count=min(sizes.values()), least=FEWEST_VALUES)], small)


def frozen_but_updating(found: Findings) -> Outcome:
    frozen = [norm for norm in found.norms if norm.frozen and norm.stored]
    if moving := _names(norm for norm in frozen if norm.updating):
        return Outcome("fault", [Note("frozen but updating")], moving)
    if unknown := _names(norm for norm in frozen if not (norm.held or norm.uses_batch)):
        return unchecked("frozen unknown", names=listed(unknown))
    return passed("frozen and still")


def copied_momentum(found: Findings) -> Outcome:
    high = {n.name: n.momentum for n in found.norms if n.momentum and n.momentum > HIGHEST_MOMENTUM}
    if not high:
        return passed("usual momentum", limit=HIGHEST_MOMENTUM)
    evidence = Note("high momentum", momentum=max(high.values()), percent=100 * max(high.values()))
    return Outcome("fault", [evidence], tuple(high), not (found.stale and found.stale.is_real))


def stale_statistics(found: Findings) -> Outcome:
    if not any(norm.has_usable_statistics and not norm.held for norm in found.measured):
        return unchecked("stale unknown: no statistics")
    if found.stale is None:
        return unchecked("stale unknown: no outputs")
    if found.stale.is_large and not found.stale.is_real:
        return unchecked("stale unknown: chance")
    evidence = [Note("recomputing changes", change=_share(found.stale), limit=LARGE_CHANGE)]
    if not found.stale.is_real:
        return Outcome("passed", evidence)
    norms = _furthest(found.measured, Norm.stale_gap)
    worst = max(norms, key=Norm.stale_gap)
    evidence.append(Note("worst fit", name=worst.name))
    if worst.momentum is not None and worst.momentum < LOW_MOMENTUM:
        evidence.append(Note("low momentum", momentum=worst.momentum))
    elif worst.after_dropout:
        evidence.append(Note("after dropout"))
    return Outcome("fault", evidence, _names(norms))


def shifted_data(found: Findings) -> Outcome:
    if found.val is None:
        return unchecked("shift unknown: no data")
    if found.shifted is None:
        return unchecked("shift unknown: no outputs")
    if found.shifted.is_large and not found.shifted.is_real:
        return unchecked("shift unknown: chance")
    facts = {"name": found.shifted_layer, "change": _share(found.shifted), "limit": LARGE_CHANGE}
    evidence = [Note("refitting changes", **facts)]
    if not found.shifted.is_real:
        return Outcome("passed", evidence)
    layers = {found.shifted_layer, *_names(_furthest(found.measured, Norm.shift_gap))}
    return Outcome("fault", evidence, _names(n for n in found.measured if n.name in layers))


def batch_dependent(found: Findings) -> Outcome:
    norms = [norm for norm in found.measured if norm.uses_batch]
    if not norms:
        return passed("independent")
    training, bare = (_names(n for n in norms if bool(n.stored) == has) for has in (True, False))
    evidence = [Note("in training mode", names=listed(training))] * bool(training)
    evidence += [Note("no running statistics", names=listed(bare))] * bool(bare)
    if found.batch_mates:
        evidence.append(Note("batch-mates change", change=_share(found.batch_mates)))
    return Outcome("fault", evidence + [Note("only for training")] * bool(training), _names(norms))


# A rule's name is its fault's code. Causes stand before what they lead to: sorted batches, say,
# also make the statistics stale.
FROM_SETTINGS = (not_finite, frozen_but_updating, copied_momentum)
RULES = (
    not_finite,
    shared_layer,
    sorted_batches,
    small_batches,
    frozen_but_updating,
    copied_momentum,
    stale_statistics,
    shifted_data,
    batch_dependent,
)


def judge(found: Findings) -> dict[str, Outcome]:
    """Apply every rule that has something to go on. Harmless faults go last."""
    rules = RULES if found.measured else FROM_SETTINGS if found.norms else (not_finite,)
    outcomes = {rule.__name__: rule(found) for rule in rules if found.norms or found.others}
    return dict(sorted(outcomes.items(), key=lambda item: item[1].harmless))


def limits(found: Findings) -> list[Note]:
    """What no rule could look at."""
    notes = []
    if not found.norms:
        notes.append(Note("no batch norm"))
    elif not found.train.usable:
        notes.append(Note("no usable batch"))
    elif idle := _names(norm for norm in found.norms if not norm.places):
        notes.append(Note("idle", names=listed(idle)))
    if held := _names(norm for norm in found.measured if norm.held):
        notes.append(Note("held", names=listed(held)))
    cut_short = [reading for reading in found.readings if reading.only_the_start]
    return notes + [Note("only the start", count=r.batches, loader=r.name) for r in cut_short]


def _furthest(norms: list[Norm], gap: Callable[[Norm], float]) -> list[Norm]:
    least = min(LARGE_GAP, max(map(gap, norms)) / 2)
    return [norm for norm in norms if gap(norm) >= least]


def _share(effect: Effect) -> Note:
    return Note("{share:.0%}", share=effect.change) if effect.change < 10 else Note("over 1,000%")


def _names(norms: Iterable[Norm]) -> tuple[str, ...]:
    return tuple(norm.name for norm in norms)
