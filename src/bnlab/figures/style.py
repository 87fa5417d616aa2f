"""One colour per method throughout the course, with line style and marker as second cues."""

from collections.abc import Iterable
from itertools import count, cycle
from typing import NamedTuple

from bnlab.experiments.methods import method_of


class Style(NamedTuple):
    color: str
    linestyle: str
    marker: str


# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
METHODS: dict[object, Style] = {
    None: Style("#555555", ":", "s"),
    "batch": Style("#0072B2", "-", "o"),
    "layer": Style("#D55E00", "--", "^"),
    "group": Style("#009E73", "-.", "D"),
    "instance": Style("#E69F00", ":", "v"),
    "rms": Style("#CC79A7", "-.", "P"),
    "dynamic_tanh": Style("#56B4E9", "-", "X"),
}
GREY, BATCH, LAYER, RMS = (METHODS[method].color for method in (None, "batch", "layer", "rms"))

# For whatever is not a method. From Paul Tol's muted palette.
INDIGO, TEAL, WINE, OLIVE = "#332288", "#44AA99", "#882255", "#999933"

LINES = "-", "--", ":", "-."


def styles(labels: Iterable[object]) -> list[Style]:
    """A style per label. The variant ("batch", "frozen") keeps batch norm's colour and marker.

    If a method is there more than once, the line style tells the variants apart instead. It then
    means the same for every method: all the "frozen" lines are dashed, say.
    """
    given = [method_of(label) for label in labels]
    chosen = {parts: METHODS[parts[0]] for parts in given if parts}
    if len(set(chosen.values())) < len(chosen):
        lines = dict(zip(dict.fromkeys(parts[1:] for parts in chosen), cycle(LINES)))
        chosen = {p: style._replace(linestyle=lines[p[1:]]) for p, style in chosen.items()}

    # Other labels take the line styles that are still free. Indigo is too like batch norm's blue.
    taken = {style.linestyle for style in chosen.values()}
    colors = (WINE, OLIVE, TEAL, INDIGO) if chosen else (INDIGO, TEAL, WINE, OLIVE)
    cues = list(zip(sorted(LINES, key=taken.__contains__), "o^sD", strict=True))
    others = (Style(colors[i % 4], *cues[(i + i // 4) % 4]) for i in count())
    return [chosen.get(parts) or next(others) for parts in given]
