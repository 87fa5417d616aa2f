"""Comparisons over several seeds, and measurements of networks. They return plain results."""

from bnlab.experiments.comparing import (
    SEEDS,
    Runs,
    best,
    best_settings,
    compare,
    inside_grid,
    summary,
    sweep,
    tuned,
)
from bnlab.experiments.cores import in_parallel
from bnlab.experiments.readings import Reading, take_reading
from bnlab.experiments.recording import Recording, record_unit_inputs
from bnlab.experiments.trials import Trial, trial

__all__ = [
    "SEEDS",
    "Reading",
    "Recording",
    "Runs",
    "Trial",
    "best",
    "best_settings",
    "compare",
    "in_parallel",
    "inside_grid",
    "record_unit_inputs",
    "summary",
    "sweep",
    "take_reading",
    "trial",
    "tuned",
]
