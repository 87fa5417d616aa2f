"""An explorer that replays recorded training. Nothing trains while the slider moves."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bnlab.experiments import Recording
from bnlab.experiments.methods import method_name
from bnlab.explorers.engine import Explorer, MovingHistogram, Readout, slider, steps
from bnlab.figures.digits import number
from bnlab.figures.labels import label_alike
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import styles
from bnlab.figures.training import lost_at
from bnlab.words import say

UNITS = 10


@for_any_width
def replay(recordings: Mapping[Any, Recording]) -> Explorer:
    """Scrub through the histogram of what one sigmoid unit receives, a panel per recording.

    >>> import numpy as np; from bnlab import experiments, explorers
    >>> recording = experiments.Recording(steps=np.arange(3), values=np.ones((3, 50, 2)))
    >>> "batch norm: mean 1, std 0" in explorers.replay({"batch": recording}).svg(step=1)
    True
    """
    picture = Picture(
        say("What one sigmoid receives as training goes on (grey: where it is saturated)"),
        say("For each method, a histogram of one unit's input at the chosen training step."),
        height=300,
    )
    axes = picture.panels(len(recordings), sharex=True, sharey=True)
    runs = list(recordings.values())
    units = min(UNITS, *(run.values.shape[2] for run in runs))
    reach = max(6.0, *(1.02 * float(np.abs(run.values[:, :, :units]).max()) for run in runs))
    edges = np.linspace(-reach, reach, 61)
    histograms = []
    for ax, style in zip(axes, styles(recordings), strict=True):
        histograms.append(MovingHistogram(ax, edges, style.color))
        for side in (-1, 1):  # beyond ±3 the sigmoid is within 0.05 of 0 or 1
            ax.axvspan(3 * side, reach * side, color="#EEEEEE", zorder=0)
    label_alike(axes, "", say("how common"), [""] * len(axes))
    moment = Readout(axes[0], picture.supxlabel(" ", fontsize=10))
    texts = [Readout(ax) for ax in axes]

    def update(step: int, unit: int) -> None:
        moment.show(say("input of unit {unit}, after {step} training steps", unit=unit, step=step))
        for method, run, histogram, text in zip(recordings, runs, histograms, texts, strict=True):
            if step in run.steps:
                values = run.values[run.steps.tolist().index(step), :, unit]
                histogram.show(values)
                found = {"mean": number(values.mean()), "std": number(values.std())}
                text.show(say("{name}: mean {mean}, std {std}", name=method_name(method), **found))
            else:
                histogram.show(np.array([]))
                text.show(lost_at(method, run))

    recorded = max((run.steps.tolist() for run in runs), key=len)
    return Explorer(
        picture,
        update,
        step=steps(say("training step"), recorded, recorded[-1]),
        unit=slider(say("unit"), 0, units - 1, 1, 0),
    )
