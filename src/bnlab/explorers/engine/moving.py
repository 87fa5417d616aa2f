"""Moving parts that several explorers use."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text

from bnlab.figures.labels import room_in
from bnlab.figures.picture import LINE, SMALL, is_narrow, make_room
from bnlab.figures.text import wrap
from bnlab.inputs import Array


def moving_line(ax: Axes, *style: str, **options: Any) -> Line2D:
    """An empty line, or set of markers, to be filled in with `set_data`."""
    (line,) = ax.plot([], [], *style, animated=True, **options)
    return line


class Readout:
    """Words that change: a panel's heading, or the given `text` of that panel.

    On a phone they wrap, within the `lines` that the layout keeps free for them.
    """

    def __init__(
        self, ax: Axes, text: Text | None = None, lines: int = 1, across: float = 0
    ) -> None:
        self.text, self.lines, self.is_heading = (
            text or ax.set_title(" ", fontsize=10),
            lines,
            not text,
        )
        self.text.set(text=" ", animated=True, parse_math=False)
        self.room = is_narrow() and (across or room_in(ax))
        if self.room:
            self.text.set_fontsize(min(SMALL, self.text.get_fontsize()))
            make_room(ax.figure, LINE * (lines - 1))

    def show(self, words: str) -> None:
        if self.room:
            lines = wrap(words, self.room, float(self.text.get_fontsize()), self.lines).split("\n")
            blank = [" "] * (self.lines - len(lines))
            words = "\n".join(blank + lines if self.is_heading else lines + blank)
        self.text.set_text(words)


class MovingBars:
    """A bar at each of the `places`, `width` points wide: a thick stroke from 0 to its height."""

    def __init__(self, ax: Axes, places: Array, color: str, width: float, **options: Any) -> None:
        self.line = moving_line(ax, color=color, lw=width, solid_capstyle="butt", **options)
        self.x = np.repeat(places, 3)

    def show(self, heights: Array) -> None:
        self.line.set_data(self.x, np.outer(heights, [0, 1, np.nan]).ravel())  # NaN lifts the pen


class MovingHistogram:
    """A histogram with fixed bins, scaled so that its tallest bar has height 1."""

    def __init__(self, ax: Axes, edges: Array, color: str, label: str = "") -> None:
        self.edges = edges
        ax.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.05), yticks=[])
        self.patch = ax.stairs(0 * edges[1:], edges, fill=True, color=color, alpha=0.6, label=label)
        self.patch.set_animated(True)

    def show(self, values: Array) -> None:
        counts, _ = np.histogram(values, self.edges)
        self.patch.set_data(counts / max(counts.max(), 1))
