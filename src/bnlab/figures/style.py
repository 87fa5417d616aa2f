"""One colour per method throughout the course, with line style and marker as second cues."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from matplotlib.axes import Axes

from bnlab.experiments.methods import method_name
from bnlab.figures.text import literal


class Style(NamedTuple):
    color: str
    linestyle: str
    marker: str


# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
METHODS = {
    "no norm": Style("#555555", ":", "s"),
    "batch norm": Style("#0072B2", "-", "o"),
    "layer norm": Style("#D55E00", "--", "^"),
    "group norm": Style("#009E73", "-.", "D"),
    "instance norm": Style("#E69F00", ":", "v"),
    "RMS norm": Style("#CC79A7", "-.", "P"),
    "dynamic tanh": Style("#56B4E9", "-", "X"),
}
GREY, BATCH, LAYER = (METHODS[name].color for name in ("no norm", "batch norm", "layer norm"))

# For whatever is not a method. From Paul Tol's muted palette.
INDIGO, TEAL, WINE, OLIVE = "#332288", "#44AA99", "#882255", "#999933"

SHOWN = "shown:"
LINES = "-", "--", ":", "-."


def styles(labels: Iterable[object]) -> list[Style]:
    """A style per label. "batch norm, frozen" keeps batch norm's colour and marker.

    If a method is there more than once, the line style tells the variants apart instead. It then
    means the same for every method: all the "frozen" lines are dashed, say.
    """
    names = [method_name(label) for label in labels]
    methods = [next((key for key in METHODS if name.startswith(key)), "") for name in names]
    chosen = {n: METHODS[method] for n, method in zip(names, methods, strict=True) if method}
    if len(set(chosen.values())) < len(chosen):
        variants = {n: n.removeprefix(m) for n, m in zip(names, methods, strict=True) if m}
        lines = dict(zip(dict.fromkeys(variants.values()), cycle(LINES)))
        chosen = {n: style._replace(linestyle=lines[variants[n]]) for n, style in chosen.items()}

    # Other labels take the line styles that are still free. Indigo is too like batch norm's blue.
    taken = {style.linestyle for style in chosen.values()}
    colors = (WINE, OLIVE, TEAL, INDIGO) if chosen else (INDIGO, TEAL, WINE, OLIVE)
    others = cycle(map(Style, colors, sorted(LINES, key=taken.__contains__), "o^sD"))
    return [chosen.get(name) or next(others) for name in names]


def in_legend(name: object) -> str:
    """The `label=` for a user's name. Given as it is, matplotlib would hide one such as "_a"."""
    return f"{SHOWN}{name}"


def label_axes(ax: Axes, xlabel: str = "", ylabel: str = "", heading: str = "") -> None:
    """Label the two axes, and put a heading over the panel."""
    ax.set_xlabel(xlabel, **literal(xlabel))
    ax.set_ylabel(ylabel, **literal(ylabel))
    ax.set_title(heading, fontsize=10, **literal(heading))


def legend_below(ax: Axes) -> None:
    """List the labelled artists of `ax` under the whole picture, where they hide no data."""
    handles, labels = ax.get_legend_handles_labels()
    labels = [label.removeprefix(SHOWN) for label in labels]
    widths = [len(label) + 8 for label in labels]  # in letters; about 100 fit across
    columns = len(labels) if sum(widths) <= 100 else max(1, 100 // max(widths))
    legend = ax.figure.legend(
        handles, labels, loc="outside lower center", ncols=columns, frameon=False, handlelength=2.6
    )
    for text in legend.get_texts():
        text.set(**literal(text.get_text()))
    for handle in legend.legend_handles:
        if handle is not None:
            handle.set_animated(False)  # a sample of a moving line does not move itself
