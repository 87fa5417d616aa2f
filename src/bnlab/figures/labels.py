"""The words around a panel. On a phone they are smaller and wrap, and the picture grows."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes

from bnlab import words
from bnlab.experiments.methods import method_name
from bnlab.figures.picture import LINE, SMALL, is_narrow, make_room, room
from bnlab.figures.text import literal, width, wrap

SHOWN = "shown:"
WIDEST_ROW_NAME = 90  # points, on a phone


def label_axes(ax: Axes, xlabel: str = "", ylabel: str = "", heading: str = "") -> None:
    """Label the two axes, and put a heading over the panel."""
    if is_narrow():
        xlabel, heading = (wrap(text, room_in(ax), SMALL, lines=4) for text in (xlabel, heading))
        tall = 72 * ax.get_position().height * ax.figure.get_figheight()  # type: ignore[union-attr]
        ylabel = wrap(ylabel, 0.85 * tall, SMALL, lines=3)
        make_room(ax.figure, LINE * (xlabel + heading).count("\n"))
    size = SMALL if is_narrow() else 10
    ax.set_xlabel(xlabel, fontsize=size, **literal(xlabel))
    ax.set_ylabel(ylabel, fontsize=size, **literal(ylabel))
    ax.set_title(heading, fontsize=size, **literal(heading))


def label_alike(axes: list[Axes], xlabel: str, ylabel: str, headings: Iterable[str]) -> None:
    """The same labels for several panels. Side by side, only the first needs its `ylabel`."""
    for ax, heading in zip(axes, headings, strict=True):
        label_axes(ax, xlabel, ylabel if ax is axes[0] or is_narrow() else "", heading)


def name_rows(ax: Axes, places: Iterable[float], names: list[str], size: float = 9) -> None:
    """Put names along the vertical axis, in place of numbers."""
    if is_narrow():
        names, size = [wrap(name, WIDEST_ROW_NAME, SMALL, lines=3) for name in names], SMALL
    ax.set_yticks(list(places), names, fontsize=size, **literal("".join(names)))


def room_in(ax: Axes) -> float:
    """The points that a phone has for a text that is centred on this panel."""
    beside = max((width(name.get_text(), SMALL) for name in ax.get_yticklabels()), default=0)
    return room() - 30 - beside * ax.axison


def in_legend(name: str) -> str:
    """The `label=` for a user's name. Given as it is, matplotlib would hide one such as "_a"."""
    return f"{SHOWN}{name}"


def legend_below(ax: Axes) -> None:
    """List the labelled artists of `ax` under the whole picture, where they hide no data."""
    handles, labels = ax.get_legend_handles_labels()
    labels = [label.removeprefix(SHOWN) for label in labels]
    widths, across = (
        [words.columns(label) + 8 for label in labels],
        52 if is_narrow() else 100,
    )  # in letters
    columns = len(labels) if sum(widths) <= across else max(1, across // max(widths))
    options: dict[str, Any] = {"ncols": columns, "frameon": False, "handlelength": 2.6}
    if is_narrow():
        options |= {"fontsize": SMALL, "columnspacing": 0.8}
        make_room(ax.figure, 19 * ((len(labels) - 1) // columns))
    legend = ax.figure.legend(handles, labels, loc="outside lower center", **options)
    for text in legend.get_texts():
        text.set(**literal(text.get_text()))
    for handle in filter(None, legend.legend_handles):
        handle.set_animated(False)  # a sample of a moving line does not move itself


def listed(labels: Iterable[object]) -> str:
    """The labels as a phrase, for a text alternative."""
    return "; ".join(map(method_name, labels))
