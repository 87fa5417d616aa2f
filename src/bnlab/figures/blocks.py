"""Block diagrams of where a residual block has its norms."""

from collections.abc import Iterable
from itertools import pairwise

from matplotlib.axes import Axes

from bnlab.figures.labels import label_axes
from bnlab.figures.picture import SMALL, Picture, for_any_width, is_narrow
from bnlab.figures.style import GREY, INDIGO, LAYER
from bnlab.words import Phrases, say

NAMES: Phrases = {"post": "post-norm", "pre": "pre-norm", "sandwich": "sandwich norm"}
PARTS: Phrases = {"norm": "norm", "F": "F"}
# What the branch passes through, and what the stream passes through after the addition.
DESIGNS = {
    "post": (["F"], ["norm"]),
    "pre": (["norm", "F"], []),
    "sandwich": (["norm", "F", "norm"], []),
}
PLACES: Phrases = {
    "post": "Post-norm has its norm on the stream, after the addition.",
    "pre": "Pre-norm has its norm on the branch, before F.",
    "sandwich": "Sandwich norm has one norm before F and one after it.",
}
STREAM, BRANCH, FORK, SUM, END = 0, 1, 0.6, 5, 7  # two columns, and three heights


@for_any_width
def residual_blocks(designs: Iterable[str]) -> Picture:
    """A diagram for each of `designs`: "post", "pre" or "sandwich".

    >>> from bnlab import figures
    >>> figures.residual_blocks(["post", "pre"]).axes[1].get_title()
    'pre-norm'
    """
    designs = list(designs)
    if not designs or set(designs) - set(DESIGNS):
        raise ValueError(
            say(
                "designs must be a list of some of {known}, not {designs}.",
                known=list(DESIGNS),
                designs=designs,
            )
        )
    picture = Picture(
        say("Where the norm stands. The thick line is the residual stream"),
        " ".join(say(PLACES[design]) for design in designs),
        height=380,
    )
    for ax, design in zip(picture.panels(len(designs), stack=False), designs, strict=True):
        margin = 0.5 if is_narrow() else 4.5 / len(designs) - 0.5
        ax.set(xlim=(STREAM - margin, BRANCH + margin), ylim=(END + 0.6, -0.7))
        ax.set_axis_off()
        label_axes(ax, heading=say(NAMES[design]))
        _draw_block(ax, *DESIGNS[design])
    return picture


def _draw_block(ax: Axes, on_branch: list[str], after_sum: list[str]) -> None:
    size = SMALL if is_narrow() else 11
    ax.plot([STREAM, STREAM], [0, END - 0.2], color=INDIGO, lw=3.5)
    ax.plot(STREAM, END - 0.2, "v", color=INDIGO, ms=10)
    ax.text(STREAM, -0.1, "x", fontsize=size, ha="center", va="bottom")
    ax.text(STREAM, END + 0.1, say("new x"), fontsize=size, ha="center", va="top")
    ax.plot([STREAM, BRANCH, BRANCH, STREAM], [FORK, FORK, SUM, SUM], color=GREY, lw=1.3)
    ax.plot((STREAM + BRANCH) / 2, FORK, ">", (STREAM + BRANCH) / 2, SUM, "<", color=GREY)
    ax.plot(STREAM, SUM, "o", ms=20, mfc="white", mec=INDIGO, mew=1.5)
    ax.text(STREAM, SUM, "+", fontsize=13, ha="center", va="center")

    borders = [FORK + (SUM - FORK) * k / len(on_branch) for k in range(len(on_branch) + 1)]
    places = [(BRANCH, (top + bottom) / 2) for top, bottom in pairwise(borders)]
    for part, (x, y) in zip(on_branch + after_sum, [*places, (STREAM, SUM + 1)], strict=False):
        box = {"boxstyle": "round,pad=0.45", "fc": "white", "ec": LAYER if part == "norm" else GREY}
        ax.text(
            x, y, say(PARTS[part]), fontsize=size, ha="center", va="center", bbox=box | {"lw": 2}
        )
