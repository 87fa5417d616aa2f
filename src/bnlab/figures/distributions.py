"""Pictures of where numbers lie and how widely they spread."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bnlab.experiments.methods import method_name
from bnlab.figures.labels import in_legend, label_alike, legend_below, listed
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import styles
from bnlab.inputs import Array
from bnlab.words import say


@for_any_width
def histograms(panels: Mapping[Any, Mapping[Any, Array]], *, title: str, xlabel: str) -> Picture:
    """Overlaid histograms. `panels[heading][label]` holds the values of one of them.

    >>> from bnlab import figures
    >>> figures.histograms({"before": {"coffee": [1, 3, 3, 9]}}, title="A", xlabel="x").alt
    'A. Histograms of x: before.'
    """
    picture = Picture(
        title, say("Histograms of {x}: {names}.", x=xlabel, names=listed(panels)), 300
    )
    axes = picture.panels(len(panels))
    for ax, series in zip(axes, panels.values(), strict=True):
        edges = np.histogram_bin_edges(np.concatenate([np.ravel(v) for v in series.values()]), 40)
        for (label, values), style in zip(series.items(), styles(series), strict=True):
            share = np.histogram(values, edges)[0] / np.size(values)
            ax.stairs(share, edges, color=style.color, fill=True, alpha=0.2)
            name = in_legend(method_name(label))
            ax.stairs(share, edges, color=style.color, ls=style.linestyle, lw=1.5, label=name)
    label_alike(axes, xlabel, say("share of the values"), map(method_name, panels))
    legend_below(axes[0])
    return picture


@for_any_width
def unit_ranges(panels: Mapping[Any, Array], *, title: str, units: int = 25) -> Picture:
    """For the first few columns of each (samples, units) array: mean ± standard deviation.

    >>> import numpy as np; from bnlab import figures
    >>> figures.unit_ranges({("batch", "layer 1"): np.eye(3)}, title="A").axes[0].get_title()
    'batch norm, layer 1'
    """
    alt = say(
        "For each unit, a dot at its mean and a bar for its spread: {names}.", names=listed(panels)
    )
    picture = Picture(title, alt, height=300)
    axes = picture.panels(len(panels), sharey=True)
    for ax, (heading, values) in zip(axes, panels.items(), strict=True):
        shown, color = values[:, :units], styles([heading])[0].color
        ax.axhline(0, color="black", linewidth=0.6)
        ax.errorbar(
            range(shown.shape[1]), shown.mean(0), shown.std(0), fmt="o", ms=3.5, color=color
        )
    label_alike(axes, say("unit"), say("mean ± standard deviation"), map(method_name, panels))
    return picture
