"""From findings to outcomes: records of what each rule found. `report.py` words them."""

from bnlab.clinic.findings import Findings, listed
from bnlab.clinic.rules import batches, behaviour, settings, statistics
from bnlab.clinic.rules.outcome import Outcome, names_of
from bnlab.words import Note

# A rule's name is its fault's code. Causes stand before what they lead to: sorted batches, say,
# also make the statistics stale.
RULES = (
    settings.not_finite,
    statistics.shared_layer,
    batches.sorted_batches,
    batches.small_batches,
    settings.frozen_but_updating,
    settings.copied_momentum,
    statistics.stale_statistics,
    statistics.shifted_data,
    behaviour.batch_dependent,
    behaviour.random_in_evaluation,
    behaviour.unexplained_gap,
)
# Untried, and after another fault, these steps could do harm.
NEED_A_SOUND_MODEL = {"recompute", "evaluate", "stop tracking"}


def judge(found: Findings) -> dict[str, Outcome]:
    """Apply every rule that has something to go on. Harmless faults go last."""
    outcomes = {rule.__name__: outcome for rule in RULES if (outcome := rule(found))}
    harmful = [
        code for code, each in outcomes.items() if each.status == "fault" and not each.harmless
    ]
    for code in harmful[1:]:
        outcome = outcomes[code]
        if not outcome.trial and any(step.kind in NEED_A_SOUND_MODEL for step in outcome.cure):
            outcomes[code] = outcome._replace(cure=[Note("first things first")])
    return dict(sorted(outcomes.items(), key=lambda item: item[1].harmless))


def limits(found: Findings) -> list[Note]:
    """What no rule could look at."""
    notes = []
    if not found.norms:
        notes.append(Note("no batch norm"))
    if not found.train.usable:
        notes.append(Note("no usable batch"))
    elif idle := names_of(norm for norm in found.norms if not norm.ran):
        notes.append(Note("idle", names=listed(idle)))
    if held := names_of(norm for norm in found.measured if norm.held):
        notes.append(Note("held", names=listed(held)))
    cut_short = [reading for reading in found.readings if reading.only_the_start]
    return notes + [Note("only the start", count=r.batches, loader=r.name) for r in cut_short]
