"""Pictures of training runs. A run that diverged is always marked, never left out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bnlab.experiments import Recording, Runs
from bnlab.experiments.methods import method_name
from bnlab.figures.charts import draw_band
from bnlab.figures.labels import in_legend, label_alike, label_axes, legend_below, listed
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import WINE, Style, styles
from bnlab.nn import History
from bnlab.words import say


@for_any_width
def training_curves(
    results: Mapping[Any, Runs | History],
    *,
    title: str,
    lowest: float = 0.0,
    goal: float | None = None,
) -> Picture:
    """Validation accuracy and loss: the mean over seeds, in a band from lowest to highest.

    The accuracy axis starts at `lowest`, or lower if the runs need that. `goal` is a finish line.

    >>> from bnlab import figures
    >>> tuned = experiments.tuned(results)  # after `experiments.sweep`'s example
    >>> figures.training_curves(tuned, title="A").alt
    'A. Validation accuracy and loss against training steps, for no norm; batch norm.'
    """
    alt = say(
        "Validation accuracy and loss against training steps, for {names}.", names=listed(results)
    )
    picture = Picture(title, alt, height=340)
    accuracy, loss = picture.panels(2, sharex=True)
    for (method, runs), style in zip(results.items(), styles(results), strict=True):
        histories = runs.histories if isinstance(runs, Runs) else [runs]
        _draw_runs(accuracy, histories, "val_accuracy", method_name(method), style)
        _draw_runs(loss, histories, "val_loss", method_name(method), style)
        lowest = min([lowest, *(h.val_accuracy[-1] - 0.12 for h in histories if h.steps)])
    if goal is not None:
        name = say("finish line, {goal:.0%}", goal=goal)
        accuracy.axhline(goal, color=WINE, lw=1, dashes=(9, 3), label=name)
        lowest = min(lowest, goal - 0.03)
    highest = max(accuracy.dataLim.y1, goal or 0, lowest + 0.05)
    accuracy.set_ylim(max(lowest, 0), min(highest + 0.03, 1))
    accuracy.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    accuracy.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    loss.set_yscale("log")
    low, high = loss.get_ylim()
    if high / low < 100:
        ticks = [t for t in (0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10) if low <= t <= high]
        if len(ticks) > 1:
            loss.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
            loss.minorticks_off()
    label_axes(accuracy, say("training step"), say("validation accuracy"))
    label_axes(loss, say("training step"), say("validation loss (log scale)"))
    legend_below(accuracy)
    return picture


@for_any_width
def sweep(results: Mapping[Any, Mapping[Any, Runs]], *, title: str, xlabel: str) -> Picture:
    """Final accuracy at each setting: a marker per seed and a line through their means.

    >>> from bnlab import figures
    >>> figures.sweep(results, title="A", xlabel="rate").alt  # after `experiments.sweep`'s example
    'A. Final validation accuracy against rate, for no norm; batch norm.'
    """
    alt = say(
        "Final validation accuracy against {x}, for {names}.", x=xlabel, names=listed(results)
    )
    picture = Picture(title, alt, height=350)
    (ax,) = picture.panels()
    grids = [list(by_setting) for by_setting in results.values()]
    same = all(grid == grids[0] for grid in grids)
    settings = grids[0] if same else sorted({setting for grid in grids for setting in grid})
    ticks, bottom = {level: f"{level:.0%}" for level in (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)}, -0.04
    for method, style in zip(results, styles(results), strict=True):
        places = [place for place, setting in enumerate(settings) if setting in results[method]]
        accuracy = np.array([results[method][settings[place]].accuracy for place in places])
        x, lost = np.outer(places, np.ones(accuracy.shape[1])), np.isnan(accuracy)
        ax.plot(places, accuracy.mean(axis=1), color=style.color, linestyle=style.linestyle)
        ax.plot(x[~lost], accuracy[~lost], style.marker, color=style.color, mfc="none", ms=6)
        ax.plot([], [], label=in_legend(method_name(method)), mfc="none", **style._asdict())
        if lost.any():  # the method gets a row of its own in the grey strip
            bottom -= 0.1
            ax.plot(x[lost], np.full(lost.sum(), bottom + 0.05), "x", color=style.color)
            for place, seeds in zip(places, lost, strict=True):
                count = say("  {count} of {seeds}", count=seeds.sum(), seeds=len(seeds)) * int(
                    seeds.any()
                )
                ax.text(place, bottom + 0.05, count, color=style.color, fontsize=8, va="center")
    if bottom < -0.04:
        ticks[(bottom - 0.04) / 2] = say("diverged")
        ax.axhspan(bottom, -0.04, color="#EEEEEE", zorder=0)
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.set(xlim=(-0.3, len(settings) - 0.6), ylim=(bottom, 1.04))
    ax.set_xticks(range(len(settings)), [str(setting) for setting in settings], parse_math=False)
    ax.grid(alpha=0.25)
    label_axes(ax, xlabel, say("final validation accuracy"))
    legend_below(ax)
    return picture


@for_any_width
def percentile_bands(recordings: Mapping[Any, Recording], *, unit: int, title: str) -> Picture:
    """The 15th, 50th and 85th percentiles of one unit's input as training goes on.

    >>> import numpy as np; from bnlab import experiments, figures
    >>> recording = experiments.Recording(steps=np.arange(3), values=np.ones((3, 50, 2)))
    >>> figures.percentile_bands({"batch": recording}, unit=0, title="A").alt
    "A. Percentiles of one unit's input against training steps, for batch norm."
    """
    alt = say(
        "Percentiles of one unit's input against training steps, for {names}.",
        names=listed(recordings),
    )
    picture = Picture(title, alt, height=300)
    axes = picture.panels(len(recordings), sharex=True, sharey=True)
    headings = []
    for ax, (method, run), style in zip(axes, recordings.items(), styles(recordings), strict=True):
        low, median, high = run.percentiles(unit)
        ax.fill_between(
            run.steps, low, high, color=style.color, alpha=0.2, label=say("15th to 85th percentile")
        )
        ax.plot(
            run.steps, median, color=style.color, linestyle=style.linestyle, label=say("median")
        )
        ax.grid(alpha=0.25)
        headings.append(method_name(method) if run.diverged_at is None else lost_at(method, run))
    label_alike(axes, say("training step"), say("input of unit {unit}", unit=unit), headings)
    legend_below(axes[0])
    return picture


def lost_at(method: object, run: Recording) -> str:
    """The heading for a recording that ends early."""
    return say("{name}: diverged at step {step}", name=method_name(method), step=run.diverged_at)


def _draw_runs(ax: Axes, histories: list[History], measure: str, name: str, style: Style) -> None:
    finished = [history for history in histories if not history.diverged]
    lost = [history for history in histories if history.diverged]
    counts = {"count": len(lost), "seeds": len(histories)}
    label = say("{name} (× {count} of {seeds} diverged)", name=name, **counts) if lost else name
    if finished:
        rows = np.array([getattr(history, measure) for history in finished])
        draw_band(ax, np.array(finished[0].steps), rows, label, style)
    else:
        ax.plot([], [], color=style.color, linestyle=style.linestyle, label=in_legend(label))
    for history in lost:  # each on its own, ending in a cross at the step where it was lost
        values = getattr(history, measure) or [1.0]
        steps = [*(history.steps or [0]), history.diverged_at or 0]
        ax.plot(steps, [*values, values[-1]], color=style.color, ls=style.linestyle, linewidth=1)
        ax.plot(steps[-1], values[-1], "x", color=style.color, markersize=9, markeredgewidth=2)
    ax.grid(alpha=0.25)
