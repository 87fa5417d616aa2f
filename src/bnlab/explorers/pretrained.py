"""An explorer of the batch norms of a trained network."""

from collections.abc import Mapping

import numpy as np

from bnlab.explorers.engine import Explorer, Readout, moving_line, slider
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import BATCH, GREY, WINE
from bnlab.figures.text import wrap
from bnlab.nn import BatchNorm
from bnlab.words import say

LONGEST_NAME = 225  # points


@for_any_width
def through_the_layers(layers: Mapping[str, BatchNorm]) -> Explorer:
    """Walk through named batch norms. Each channel is a dot; the axes are the same for all.

    >>> from bnlab import explorers, nn
    >>> "8 channels" in explorers.through_the_layers({"first": nn.BatchNorm(8)}).svg()
    True
    """
    picture = Picture(
        say("The four arrays of one trained batch norm"),
        say(
            "For one layer, a dot per channel: gamma against beta, and running mean against spread."
        ),
        height=340,
    )
    learned, measured = picture.panels(2)
    names = list(layers)
    clouds = [
        [(layer.gamma.value, layer.beta.value), (layer.running_mean, layer.running_std())]
        for layer in layers.values()
    ]
    measured.set_yscale("log")
    measured.yaxis.set_major_formatter("{x:g}")
    dots = []
    for side, (ax, (x, y)) in enumerate([(learned, (1, 0)), (measured, (0, 1))]):
        for cloud in clouds:
            ax.update_datalim(np.column_stack(cloud[side]))
        dots.append(moving_line(ax, ".", color=BATCH, alpha=0.6, label=say("one channel")))
        moving_line(ax, "+", color=WINE, ms=14, mew=2, label=say("the usual start")).set_data(
            [x], [y]
        )
        ax.update_datalim([(x, y)])
        ax.grid(alpha=0.25)
    measured.axhline(layers[names[0]].eps ** 0.5, color=GREY, linestyle="--", label="√ε")
    for ax in (learned, measured):
        ax.autoscale_view()
        ax.set_autoscale_on(False)
    label_axes(learned, "γ", "β")
    label_axes(measured, say("running mean"), say("√(running variance + ε)"))
    legend_below(measured)
    name, count = Readout(learned), Readout(measured)

    def update(layer: int) -> None:
        for line, cloud in zip(dots, clouds[layer - 1], strict=True):
            line.set_data(*cloud)
        name.show(wrap(names[layer - 1], LONGEST_NAME, 10, lines=1))
        count.show(say("{count} channels", count=layers[names[layer - 1]].num_features))

    return Explorer(picture, update, layer=slider(say("layer"), 1, len(names), 1, 1))
