"""The report's picture."""

import numpy as np
from matplotlib.axes import Axes

from bnlab.clinic.findings import Findings, Norm
from bnlab.figures.labels import label_axes, legend_below, name_rows
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import BATCH, GREY, OLIVE, WINE
from bnlab.words import say

MOST_NAMES, LONGEST_NAME = 14, 28
FURTHEST_MEAN, FURTHEST_RATIO = 20, 100  # anything beyond is drawn at these


@for_any_width
def stored_against_measured(found: Findings) -> Picture:
    """A row for each batch norm, with a dot at its middle channel and a bar for nine in ten."""
    norms = [norm for norm in found.measured if norm.has_usable_statistics]
    if not norms:
        raise ValueError(
            say("There is nothing to draw: no batch norm with finite statistics has run.")
        )
    picture = Picture(
        say("Each norm against the training data. A bar holds 90% of its channels"),
        say(
            "For each layer, how far the stored means are from the measured ones, and the ratio "
            "of the standard deviations. Statistics that fit lie at 0 and at 1."
        ),
        height=165 + 24 * min(len(norms), MOST_NAMES),
    )
    is_sorted = any(norm.gets_sorted_batches for norm in norms)
    means, spreads, *sorting = picture.panels(2 + is_sorted, sharey=True)
    for ax in sorting:
        _draw_sorting(ax, norms)
    stored = [(norm.stored or norm.measured).offsets(norm.measured, norm.eps) for norm in norms]
    series = [(say("what the norm stores"), BATCH, "o", stored)]
    moved = [both[0].offsets(both[1], norm.eps) for norm in norms if (both := norm.on_both())]
    if len(moved) == len(norms):
        series.append((say("the validation data"), WINE, "s", moved))

    for place, (label, color, marker, offsets) in enumerate(series):
        rows = np.arange(len(norms)) + 0.3 * (place - (len(series) - 1) / 2)
        limits = (-FURTHEST_MEAN, FURTHEST_MEAN), (1 / FURTHEST_RATIO, FURTHEST_RATIO)
        for side, ax in enumerate((means, spreads)):
            ranges = np.array([np.percentile(each[side], [5, 50, 95]) for each in offsets])
            low, middle, high = ranges.clip(*limits[side]).T
            ax.hlines(rows, low, high, color=color)
            ax.plot(middle, rows, marker, color=color, ms=4, label=label)

    reach = 1.1 * max(1, *np.abs(means.dataLim.intervalx))
    factor = 1.1 * max(2, spreads.dataLim.x1, 1 / spreads.dataLim.x0)
    means.set(xlim=(-reach, reach), ylim=(len(norms) - 0.4, -0.6))
    means.locator_params("x", nbins=5)
    spreads.set(xscale="log", xlim=(1 / factor, factor))
    steps = [2, 4] if factor < 8 else [3, 10] if factor < 30 else [10, 100]
    ticks = [t for step in steps if step < factor for t in (1 / step, step)] + [1]
    spreads.set_xticks(ticks, [f"{tick:.2g}" if tick < 1 else f"{tick:g}" for tick in ticks])
    spreads.minorticks_off()
    for ax, fit in ((means, 0), (spreads, 1)):
        ax.axvline(fit, color=GREY, lw=1, ls=":", zorder=0, label=say("a perfect fit"))
    named = range(0, len(norms), -(-len(norms) // MOST_NAMES))
    name_rows(means, named, [_shortened(norms[row].name) for row in named])
    label_axes(means, say("off by, in standard deviations"), heading=say("mean"))
    label_axes(spreads, say("times the training data's"), heading=say("standard deviation"))
    legend_below(means)
    return picture


def _draw_sorting(ax: Axes, norms: list[Norm]) -> None:
    """Equation (14.2) for each norm that could show it."""
    rows = [row for row, norm in enumerate(norms) if norm.places[0].could_show_sorting()]
    ax.barh(rows, [norms[row].places[0].sorting_ratio() for row in rows], 0.5, color=OLIVE)
    ax.axvline(1, color=GREY, lw=1, ls=":")
    label_axes(ax, say("times as much as if shuffled"), heading=say("the batch means vary"))


def _shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
