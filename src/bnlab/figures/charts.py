"""General charts: lines, dots, scatter plots and small images."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bnlab.experiments.methods import method_name
from bnlab.figures.labels import in_legend, label_alike, label_axes, legend_below, listed, name_rows
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import WINE, Style, styles
from bnlab.inputs import Array
from bnlab.words import say


@for_any_width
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

    >>> from bnlab import figures
    >>> figures.lines([1, 2], {"batch": [3, 4]}, title="A", xlabel="step", ylabel="loss").alt
    'A. Lines of loss against step, for batch norm.'
    """
    alt = say("Lines of {y} against {x}, for {names}.", y=ylabel, x=xlabel, names=listed(series))
    picture = Picture(title, alt, 340)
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
        ax.xaxis.set_major_locator(
            MaxNLocator(6 if is_narrow() else 10, integer=True, steps=[1, 2, 5, 10])
        )
    label_axes(ax, xlabel, ylabel)
    ax.grid(alpha=0.25)
    legend_below(ax)
    return picture


@for_any_width
def dots(
    groups: Mapping[Any, ArrayLike], *, title: str, xlabel: str, percent: bool = False
) -> Picture:
    """A row per group and a dot per seed. NaN is written as diverged, infinity as never.

    >>> from bnlab import figures
    >>> figures.dots({None: [0.7, 0.8], "batch": [0.9, 0.9]}, title="A", xlabel="accuracy").alt
    'A. One dot per seed showing accuracy, for no norm; batch norm.'
    """
    alt = say("One dot per seed showing {x}, for {names}.", x=xlabel, names=listed(groups))
    picture = Picture(title, alt, height=100 + (42 if is_narrow() else 34) * len(groups))
    (ax,) = picture.panels()
    names = []
    for row, ((label, given), style) in enumerate(zip(groups.items(), styles(groups), strict=True)):
        values = np.atleast_1d(np.asarray(given, dtype=float))
        heights = row + 0.4 * ((np.arange(len(values)) + 0.5) / len(values) - 0.5)
        ax.plot(values, heights, style.marker, color=style.color, alpha=0.85)
        names.append(method_name(label))
        if count := np.isnan(values).sum():
            names[-1] = say("{name} ({count} diverged)", name=names[-1], count=count)
        if count := np.isinf(values).sum():
            names[-1] = say("{name} ({count} never)", name=names[-1], count=count)
    name_rows(ax, range(len(names)), names, size=10)
    ax.set_ylim(len(names) - 0.5, -0.5)
    if percent:
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    if is_narrow():
        ax.locator_params("x", nbins=5)
    label_axes(ax, xlabel)
    ax.grid(alpha=0.25)
    return picture


@for_any_width
def scatter(
    panels: Mapping[Any, tuple[Array, Array]],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    diagonal: bool = False,
) -> Picture:
    """A scatter plot per panel, each with its least-squares line, or with the `diagonal` y = x.

    >>> import numpy as np; from bnlab import figures
    >>> figures.scatter({"ours": np.eye(2)}, title="A", xlabel="x", ylabel="y").alt
    'A. Scatter plots of y against x: ours.'
    """
    alt = say(
        "Scatter plots of {y} against {x}: {names}.", y=ylabel, x=xlabel, names=listed(panels)
    )
    picture = Picture(title, alt)
    axes = picture.panels(len(panels), sharex=True, sharey=True)
    for ax, (heading, (x, y)) in zip(axes, panels.items(), strict=True):
        ax.plot(x, y, "o", color=styles([heading])[0].color, markersize=4, alpha=0.7)
        ends = np.array([x.min(), x.max()])
        line = ends if diagonal else np.polyval(np.polyfit(x, y, 1), ends)
        ax.plot(
            ends,
            line,
            "--",
            color=WINE,
            label=say("equal") if diagonal else say("best straight line"),
        )
        ax.grid(alpha=0.25)
    label_alike(axes, xlabel, ylabel, map(method_name, panels))
    legend_below(axes[0])
    return picture


@for_any_width
def images(
    pixels: Array, captions: Sequence[object] | Array, *, title: str, right: ArrayLike | None = None
) -> Picture:
    """A row of square grey images, each given as one flat row of pixels.

    If the captions are answers, give the `right` ones, and each is marked.

    >>> from bnlab import datasets, figures
    >>> figures.images(datasets.mnist().x_val[:3], ["a", "b", "c"], title="A").alt
    'A. 3 small grey images with captions.'
    """
    columns = min(6, len(pixels)) if is_narrow() else len(pixels)
    rows = -(-len(pixels) // columns)
    alt = say("{count} small grey images with captions.", count=len(pixels))
    picture = Picture(title, alt, height=70 + 80 * rows)
    axes = picture.panels(columns, rows, stack=False)
    for ax in axes:
        ax.set_axis_off()
    side = round(pixels[0].size ** 0.5)
    for ax, image, caption in zip(axes[: len(pixels)], pixels, captions, strict=True):
        ax.imshow(image.reshape(side, side), cmap="gray_r", interpolation="nearest")
        label_axes(ax, heading=str(caption))
    if right is not None:
        for ax, caption, is_right in zip(axes, captions, np.equal(captions, right), strict=False):  # type: ignore[arg-type]
            ax.title.set(text=f"{caption} {'✓' if is_right else '✗'}", fontsize=13)
            if not is_right:
                ax.title.set(color="white", fontweight="bold", backgroundcolor=WINE)
    return picture


def draw_band(ax: Axes, x: Array, rows: Array, label: str, style: Style) -> None:
    """Draw the mean of `rows` as a line, in a band from the lowest row to the highest."""
    every = 1 if len(x) <= 12 else len(x) // 5
    markers: dict[str, Any] = {"markevery": slice(every // 2, None, every), "markersize": 5}
    ax.plot(x, rows.mean(0), label=in_legend(label), **style._asdict(), **markers)
    if len(rows) > 1:
        ax.fill_between(x, rows.min(0), rows.max(0), color=style.color, alpha=0.18, linewidth=0)
