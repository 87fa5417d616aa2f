"""An explorer of the batch norms of a trained network."""

from collections.abc import Mapping

import numpy as np

from bnlab.explorers.engine import Explorer, Readout, moving_line, slider
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import BATCH, GREY, WINE
from bnlab.figures.text import wrap
from bnlab.nn import BatchNorm
from bnlab.words import say

LONGEST_NAME = 150  # points


@for_any_width
def through_the_layers(layers: Mapping[str, BatchNorm]) -> Explorer:
    """Walk through named batch norms. Each channel is a dot; the axes are the same for all.

    >>> from bnlab import explorers, nn
    >>> "8 channels" in explorers.through_the_layers({"first": nn.BatchNorm(8)}).svg()
    True
    """
    picture = Picture(
        say("The channels of one trained batch norm, from lowest to highest"),
        say("For one layer, a dot per channel, in order of size: gamma, beta and the divisor."),
        height=270 if is_narrow() else 370,
    )
    names = list(layers)
    arrays = [(each.gamma.value, each.beta.value, each.running_std()) for each in layers.values()]
    axes, dots = picture.panels(3, sharex=True), []
    axes[2].set_yscale("log")
    for kind, (ax, start) in enumerate(zip(axes, (1, 0, 1), strict=True)):
        every = np.concatenate([[start], *(each[kind] for each in arrays)])
        if kind < 2:  # even from −1 to 1, where most of them are, and logarithmic beyond
            ax.set_yscale("symlog", linthresh=1, linscale=0.6)
            ax.set_yticks([-10, -3, -1, 0, 1, 3, 10])
            ax.set_ylim(1.2 * min(every.min(), -1), 1.2 * max(every.max(), 1))
            ax.axhline(0, color="black", lw=0.6)
        else:
            ax.set_ylim(every.min() / 2, every.max() * 2)
        ax.yaxis.set_major_formatter(lambda value, _: f"{value:g}".replace("-", "−"))
        ax.minorticks_off()
        ax.axhline(start, color=WINE, ls=":", label=say("the usual start"))
        dots.append(moving_line(ax, "o", color=BATCH, ms=2.5, label=say("one channel")))
        ax.set(xlim=(-0.04, 1.04), xticks=[0, 0.5, 1], xticklabels=["0%", "50%", "100%"])
        ax.grid(alpha=0.25)
        name = ("γ", "β", say("divisor s"))[kind]
        label_axes(ax, say("share of the channels") * (kind == 2 or not is_narrow()), name)
    axes[2].axhline(layers[names[0]].eps ** 0.5, color=GREY, linestyle="--", label="√ε")
    legend_below(axes[2])
    name_text, count_text = Readout(axes[0]), Readout(axes[1])

    def update(layer: int) -> None:
        for line, values in zip(dots, arrays[layer - 1], strict=True):
            line.set_data((np.arange(len(values)) + 0.5) / len(values), np.sort(values))
        name_text.show(wrap(names[layer - 1], LONGEST_NAME, 10, lines=1))
        count_text.show(say("{count} channels", count=layers[names[layer - 1]].num_features))

    return Explorer(picture, update, layer=slider(say("layer"), 1, len(names), 1, 1))
