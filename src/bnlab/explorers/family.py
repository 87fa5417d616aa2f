"""An explorer of which cells share their statistics under each norm."""

from collections.abc import Callable

import numpy as np

from bnlab.experiments.methods import method_name
from bnlab.explorers.engine import Explorer, Readout, choice, moving_line, slider, steps
from bnlab.figures.labels import label_axes
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import METHODS
from bnlab.figures.tiles import draw_tiles
from bnlab.inputs import Array
from bnlab.norms.core import Normalized
from bnlab.norms.family import batch_norm, group_norm, instance_norm, layer_norm, rms_norm
from bnlab.words import say

SHAPE = (3, 6, 2, 3)
NORMS: dict[str, Callable[[Array, int], Normalized]] = {
    "batch": lambda images, groups: batch_norm(images),
    "layer": lambda images, groups: layer_norm(images, axis=(1, 2, 3)),
    "instance": lambda images, groups: instance_norm(images),
    "group": group_norm,
    "rms": lambda images, groups: rms_norm(images, axis=(1, 2, 3)),
}


@for_any_width
def who_shares() -> Explorer:
    """Light the cells of an (N, C, H, W) batch whose result moves when the framed cell does.

    >>> from bnlab import explorers
    >>> "group norm: 18 cells" in explorers.who_shares().svg(groups=2)
    True
    """
    picture = Picture(
        say("A norm is a choice of which cells share their statistics"),
        say(
            "Three images of six channels, with the cells that share the chosen cell's mean filled."
        ),
        height=220 if is_narrow() else 290,
    )
    (ax,) = picture.panels()
    size = 6 if is_narrow() else 13
    x, y = draw_tiles(ax, SHAPE, size)
    lit = moving_line(ax, "s", markersize=size)
    frame = moving_line(ax, "s", markersize=size + 4, markerfacecolor="none", mec="black", mew=2)
    label_axes(ax, say("channel (each tile is 2 × 3 pixels)"), say("sample"))
    text = Readout(ax, lines=2)
    images = np.random.default_rng(0).normal(size=SHAPE)

    def update(norm: int, groups: int, sample: int, channel: int) -> None:
        method, apply = list(NORMS.items())[norm]
        cell, nudged = (sample, channel, 0, 0), images.copy()
        nudged[cell] += 10
        moved = np.abs(apply(nudged, groups).y - apply(images, groups).y) > 1e-9
        lit.set(data=(x[moved], y[moved]), color=METHODS[method].color)
        frame.set_data([x[cell]], [y[cell]])
        found = {"name": method_name(method), "count": moved.sum()}
        if method == "group":
            text.show(say("{name}: {count} cells", **found))
        else:
            text.show(say("{name}: {count} cells (groups has no effect)", **found))

    return Explorer(
        picture,
        update,
        groups=steps(say("groups"), [1, 2, 3, 6], 3),
        norm=choice(say("norm"), [method_name(method) for method in NORMS], start=3),
        sample=slider(say("sample"), 0, SHAPE[0] - 1, 1, 1),
        channel=slider(say("channel"), 0, SHAPE[1] - 1, 1, 2),
    )
