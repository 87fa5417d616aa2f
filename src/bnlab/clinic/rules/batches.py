"""Faults in the batches that the norms were trained on."""

from bnlab.clinic.effects import LARGE_CHANGE
from bnlab.clinic.findings import Findings, Norm
from bnlab.clinic.rules.outcome import Outcome, names_of, passed, scores, share, unchecked
from bnlab.words import Note

FEWEST_VALUES = 8  # per channel in a batch
CLEAR_LOSS = 0.1  # of a score; more than the noise of a few small batches costs


def _were_held(found: Findings) -> bool:
    """Whether the model does far worse with recomputed statistics, and worse with each batch's."""
    stale, own = (each and each.trial for each in (found.stale, found.own_statistics))
    return bool(stale and own and stale.hurts and own.hurts and stale.gain < -CLEAR_LOSS)


def trained_on_batches(found: Findings) -> list[Norm]:
    own = found.own_statistics
    return [
        norm
        for norm in found.measured
        if norm.places
        and not norm.held
        and not (norm.frozen and norm.stores and norm.uses_batch)  # it should not train at all
        and not (norm.foreign and own and not own.is_large)  # its averages may have another use
    ]


def sorted_batches(found: Findings) -> Outcome | None:
    if not any(norm.places for norm in found.measured):
        return None
    if not (trained := trained_on_batches(found)):
        return unchecked("order unknown: all held")
    telling = [norm for norm in trained if norm.places[0].could_show_sorting()]
    ratios = {norm.name: norm.places[0].sorting_ratio() for norm in telling}
    labels = found.labels if found.labels and found.labels.could_show_sorting() else None
    if high := names_of(norm for norm in telling if norm.gets_sorted_batches):
        worst = max(high, key=ratios.__getitem__)
        evidence = [Note("sorted", name=worst, ratio=ratios[worst])]
    elif labels and labels.looks_sorted():
        high, evidence = names_of(trained), [Note("sorted labels", ratio=labels.sorting_ratio())]
    elif ratios:
        return passed("shuffled", ratio=max(ratios.values()))
    elif any(norm.places[0].rows_are_samples for norm in trained):
        return unchecked("order unknown: too few")
    else:
        return unchecked("order unknown: rows")
    own = found.own_statistics
    if own and own.change < LARGE_CHANGE / 2:
        return Outcome("passed", [*evidence, Note("but little change", change=share(own))])
    if labels and not labels.looks_sorted() and own and own.trial and not own.trial.helps:
        return Outcome("passed", [*evidence, Note("but classes mixed")])
    return Outcome("fault", evidence, high, [Note("shuffle")])


def small_batches(found: Findings) -> Outcome | None:
    if not any(norm.places for norm in found.measured):
        return None
    if not (norms := trained_on_batches(found)) or _were_held(found):
        return passed("size cannot matter")
    sizes = {norm.name: min(place.usual_size for place in norm.places) for norm in norms}
    if small := tuple(name for name, size in sizes.items() if size < FEWEST_VALUES):
        kind = "small" if min(sizes.values()) > 1 else "small: one"
        evidence = [Note(kind, count=min(sizes.values()), least=FEWEST_VALUES)]
        evidence += [Note("unless held")] * (not found.build.in_training)
        return Outcome("fault", evidence, small, [Note("larger")])
    if outcome := _few_samples(found, names_of(norms)):
        return outcome
    if found.train.sizes[-1] == 1 < found.train.usual_size:
        return Outcome("fault", [Note("last batch of one")], names_of(norms), [Note("drop last")])
    return passed("large enough", count=min(sizes.values()))


def _few_samples(found: Findings, names: tuple[str, ...]) -> Outcome | None:
    """An image gives many values, but they are alike. So a few images can be too few."""
    own, count = found.own_statistics, found.train.usual_size
    if not (own and own.is_large and 0 < count < FEWEST_VALUES):
        return None
    if count > 2 and own.change < 2 * LARGE_CHANGE and not (own.trial and own.trial.helps):
        return None
    kind = "few samples" if count > 1 else "few samples: one"
    evidence = [Note(kind, count=count, change=share(own)), *scores("modes score", own.trial)]
    if count == 1 and (trial := found.as_instances) and trial.helps:
        evidence += scores("as instances", trial)
        return Outcome("fault", evidence, names, [Note("instance norms", names=names)], trial)
    return Outcome("fault", evidence, names, [Note("larger")])
