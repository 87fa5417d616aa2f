"""Pictures of where numbers lie and how widely they spread."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bnlab.experiments.methods import method_name
from bnlab.figures.labels import in_legend, label_alike, label_axes, legend_below, listed
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import styles
from bnlab.figures.text import wrap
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
def layer_histograms(
    networks: Mapping[Any, Sequence[Array]], layers: Sequence[int], *, title: str, reach: float = 8
) -> Picture:
    """A column per network, with a histogram of each of the `layers`, which count from 1.

    All have the axis from −`reach` to `reach`. Each is as high as its own tallest bar needs.

    >>> from bnlab import figures
    >>> figures.layer_histograms({"batch": [[1, 3, 3]]}, layers=[1], title="A").alt
    'A. Histograms of the values in each layer, for batch norm.'
    """
    alt = say("Histograms of the values in each layer, for {names}.", names=listed(networks))
    picture = Picture(title, alt, height=130 + 48 * len(layers))
    axes = picture.panels(len(networks), stack=False, sharey=True)
    edges = np.linspace(-reach, reach, 82)
    for ax, (name, values), style in zip(axes, networks.items(), styles(networks), strict=True):
        for row, layer in enumerate(layers):
            counts = np.histogram(values[layer - 1], edges)[0]
            tops = 0.85 * counts / max(counts.max(), 1) - row
            ax.stairs(tops, edges, baseline=-row, fill=True, color=style.color, alpha=0.75)
        ax.set(xlim=(-reach, reach), xticks=[-0.75 * reach, 0, 0.75 * reach])
        ax.set_yticks(-np.arange(len(layers)), list(map(str, layers)))
        ax.grid(alpha=0.25)
        label_axes(ax, say("value"), say("layer") * (ax is axes[0]), method_name(name))
        if is_narrow():
            ax.title.set_text(wrap(method_name(name), 240 / len(axes), 9, lines=3))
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
