"""General charts: lines, dots, scatter plots and small images."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bnlab.experiments.methods import method_name
from bnlab.figures.picture import Picture
from bnlab.figures.style import WINE, Style, in_legend, label_axes, legend_below, styles
from bnlab.figures.text import literal
from bnlab.inputs import Array


def lines(
    x: ArrayLike,
    series: Mapping[Any, ArrayLike],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    log: str = "",
) -> Picture:
    """A line per series. One with a row per seed is drawn as its mean, in a band from min to max.

    `log` names the axes that are logarithmic: "x", "y" or "xy".
    """
    picture = Picture(title, f"Lines of {ylabel} against {xlabel}, for {listed(series)}.", 340)
    (ax,) = picture.panels()
    x = np.asarray(x)
    for (label, y), style in zip(series.items(), styles(series), strict=True):
        draw_band(ax, x, np.atleast_2d(y), method_name(label), style)
    ax.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    if "y" in log:
        ax.yaxis.set_major_formatter("{x:g}")
    if "x" in log:
        ax.xaxis.set_major_formatter("{x:g}")
    elif x.dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    label_axes(ax, xlabel, ylabel)
    ax.grid(alpha=0.25)
    legend_below(ax)
    return picture


def dots(
    groups: Mapping[Any, ArrayLike], *, title: str, xlabel: str, percent: bool = False
) -> Picture:
    """A row per group and a dot per seed. NaN is written as diverged, infinity as never."""
    alt = f"One dot per seed showing {xlabel}, for {listed(groups)}."
    picture = Picture(title, alt, height=100 + 34 * len(groups))
    (ax,) = picture.panels()
    names = []
    for row, ((label, given), style) in enumerate(zip(groups.items(), styles(groups), strict=True)):
        values = np.atleast_1d(np.asarray(given, dtype=float))
        heights = row + 0.4 * ((np.arange(len(values)) + 0.5) / len(values) - 0.5)
        ax.plot(values, heights, style.marker, color=style.color, alpha=0.85)
        fates = {"diverged": np.isnan(values).sum(), "never": np.isinf(values).sum()}
        lost = [f" ({count} {fate})" for fate, count in fates.items() if count]
        names.append(method_name(label) + "".join(lost))
    ax.set_yticks(range(len(names)), names, fontsize=10, **literal("".join(names)))
    ax.set_ylim(len(names) - 0.5, -0.5)
    if percent:
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    label_axes(ax, xlabel)
    ax.grid(alpha=0.25)
    return picture


def scatter(
    panels: Mapping[str, tuple[Array, Array]],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    diagonal: bool = False,
) -> Picture:
    """A scatter plot per panel, each with its least-squares line, or with the `diagonal` y = x."""
    picture = Picture(title, f"Scatter plots of {ylabel} against {xlabel}: {listed(panels)}.")
    axes = picture.panels(len(panels), sharex=True, sharey=True)
    for ax, (heading, (x, y)) in zip(axes, panels.items(), strict=True):
        ax.plot(x, y, "o", color=styles([heading])[0].color, markersize=4, alpha=0.7)
        ends = np.array([x.min(), x.max()])
        line = ends if diagonal else np.polyval(np.polyfit(x, y, 1), ends)
        ax.plot(ends, line, "--", color=WINE, label="equal" if diagonal else "best straight line")
        ax.grid(alpha=0.25)
        label_axes(ax, xlabel, ylabel if ax is axes[0] else "", heading)
    legend_below(axes[0])
    return picture


def images(pixels: Array, captions: Sequence[object] | Array, *, title: str) -> Picture:
    """A row of square grey images, each given as one flat row of pixels."""
    picture = Picture(title, f"{len(pixels)} small grey images with captions.", height=150)
    side = round(pixels[0].size ** 0.5)
    for ax, image, caption in zip(picture.panels(len(pixels)), pixels, captions, strict=True):
        ax.imshow(image.reshape(side, side), cmap="gray_r", interpolation="nearest")
        label_axes(ax, heading=str(caption))
        ax.set_axis_off()
    return picture


def draw_band(ax: Axes, x: Array, rows: Array, label: str, style: Style) -> None:
    """Draw the mean of `rows` as a line, in a band from the lowest row to the highest."""
    every = 1 if len(x) <= 12 else len(x) // 5
    markers: dict[str, Any] = {"markevery": slice(every // 2, None, every), "markersize": 5}
    ax.plot(x, rows.mean(0), label=in_legend(label), **style._asdict(), **markers)
    if len(rows) > 1:
        ax.fill_between(x, rows.min(0), rows.max(0), color=style.color, alpha=0.18, linewidth=0)


def listed(labels: Mapping[Any, Any]) -> str:
    """The labels as a phrase, for a text alternative."""
    return "; ".join(map(method_name, labels))
