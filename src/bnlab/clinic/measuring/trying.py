"""Score the repairs that do more than recompute. Each is tried only if a rule could advise it."""

from typing import Any

from bnlab.clinic.effects import Trial
from bnlab.clinic.measuring.probe import Setting
from bnlab.clinic.measuring.statistics import StatisticsExperiments


def cleaned(statistics: StatisticsExperiments) -> Trial | None:
    """Statistics that are not finite are recomputed."""
    if not statistics.found.spoilt:
        return None
    before = statistics.scored.results(Setting(statistics.probe.layers.calm))
    return statistics.on(statistics.scored, statistics.recomputed).trial_from(before)


def calmed(statistics: StatisticsExperiments) -> Trial | None:
    """Every module is put in evaluation mode, and a norm with no statistics gets some."""
    found, stored = statistics.found, statistics.stored
    if not any(each and each.start for each in (found.twice, found.alone)):
        return None
    bare = [norm.name for norm in found.measured if not norm.stores]
    choices = statistics.train.refitted(bare, stored) if bare else stored
    before = statistics.scored.results(Setting(statistics.probe.layers.handed, dropout=True))
    return statistics.on(statistics.scored, choices).trial_from(before)


def as_instances(statistics: StatisticsExperiments) -> Trial | None:
    """Instance norms stop using what they store. So do batch norms that were trained as those."""
    found, stored = statistics.found, statistics.stored
    has_gap = any(each and each.start for each in (found.own_statistics, found.other_modes))
    names = found.build.tracking_instance_norms * has_gap
    choices: dict[str, Any] = {name: each for name, each in stored.items() if name not in names}
    trained = [norm for norm in found.measured if not norm.held]
    if found.train.usual_size == 1 and all(norm.could_be_an_instance_norm for norm in trained):
        names += [norm.name for norm in trained]
        choices |= {norm.name: "each sample" for norm in trained}
    if not names:
        return None
    setting = Setting(statistics.probe.layers.calm | dict.fromkeys(names, True), choices)
    return statistics.scored.results(setting).trial_from(statistics.on(statistics.scored, stored))
