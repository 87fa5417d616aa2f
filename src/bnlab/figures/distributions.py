"""Pictures of where numbers lie and how widely they spread."""

from collections.abc import Mapping

import numpy as np

from bnlab.figures.charts import listed
from bnlab.figures.picture import Picture
from bnlab.figures.style import in_legend, label_axes, legend_below, styles
from bnlab.inputs import Array


def histograms(panels: Mapping[str, Mapping[str, Array]], *, title: str, xlabel: str) -> Picture:
    """Overlaid histograms. `panels[heading][label]` holds the values of one of them."""
    picture = Picture(title, f"Histograms of {xlabel}: {listed(panels)}.", height=300)
    axes = picture.panels(len(panels))
    for ax, (heading, series) in zip(axes, panels.items(), strict=True):
        edges = np.histogram_bin_edges(np.concatenate([np.ravel(v) for v in series.values()]), 40)
        for (label, values), style in zip(series.items(), styles(series), strict=True):
            share = np.histogram(values, edges)[0] / np.size(values)
            ax.stairs(share, edges, color=style.color, fill=True, alpha=0.2)
            ax.stairs(
                share, edges, color=style.color, ls=style.linestyle, lw=1.5, label=in_legend(label)
            )
        label_axes(ax, xlabel, "share of the values" if ax is axes[0] else "", heading)
    legend_below(axes[0])
    return picture


def unit_ranges(panels: Mapping[str, Array], *, title: str, units: int = 25) -> Picture:
    """For the first few columns of each (samples, units) array: mean ± standard deviation."""
    alt = f"For each unit, a dot at its mean and a bar for its spread: {listed(panels)}."
    picture = Picture(title, alt, height=300)
    axes = picture.panels(len(panels), sharey=True)
    for ax, (heading, values) in zip(axes, panels.items(), strict=True):
        shown = values[:, :units]
        ax.axhline(0, color="black", linewidth=0.6)
        ax.errorbar(
            np.arange(shown.shape[1]),
            shown.mean(axis=0),
            shown.std(axis=0),
            fmt="o",
            markersize=3.5,
            color=styles([heading])[0].color,
        )
        label_axes(ax, "unit", "mean ± standard deviation" if ax is axes[0] else "", heading)
    return picture
