"""Diagrams of one unit and of a network."""

from collections.abc import Sequence
from itertools import pairwise, product

from bnlab.figures.diagram import Diagram, Node
from bnlab.figures.digits import number
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import INDIGO, WINE
from bnlab.inputs import Array
from bnlab.words import say

MOST_DRAWN = 6


@for_any_width
def unit(inputs: Array, weights: Array, bias: float) -> Picture:
    """One unit with ReLU, with its numbers filled in.

    >>> from bnlab import figures
    >>> figures.unit([1, 2], weights=[3, -1], bias=0.5).alt[-20:]
    'ReLU then gives 1.5.'
    """
    if not 0 < len(inputs) == len(weights) <= MOST_DRAWN:
        raise ValueError(
            say(
                "A unit is drawn with 1 to {most} inputs, and a weight for each.",
                most=MOST_DRAWN,
            )
        )
    total = float(sum(x * w for x, w in zip(inputs, weights, strict=True)) + bias)
    picture = Picture(
        say("One unit: multiply, add, and apply the activation function"),
        say(
            "Each input is multiplied by its weight. With the bias, they add up to {total}. "
            "ReLU then gives {output}.",
            total=number(total),
            output=number(max(total, 0)),
        ),
        height=130 + 55 * max(len(inputs), 2),
    )
    heights = _heights(len(inputs))
    nodes: dict[str, Node] = {f"{i}": (number(x), 0, heights[i]) for i, x in enumerate(inputs)}
    nodes |= {"sum": (number(total), 4, 0), "output": (number(max(total, 0)), 7.5, 0)}
    diagram, top = Diagram(picture, nodes, font=12), max(heights[0], 0.5)
    for i, weight in enumerate(weights):
        diagram.arrow(f"{i}", "sum", INDIGO)
        side = 0.2 if heights[i] >= 0 else -0.2
        diagram.note(say("× weight {w}", w=number(weight)), 1.6, 0.6 * heights[i] + side, INDIGO)
    diagram.note(say("+ bias {b}", b=number(bias)), 4, -0.45, INDIGO)
    diagram.arrow("sum", "output", WINE)
    diagram.note(say("ReLU"), 5.75, 0.17, WINE)
    for heading, x in [(say("inputs x"), 0), (say("sum z"), 4), (say("output h"), 7.5)]:
        diagram.note(heading, x, top + 0.5)
    diagram.ax.set(xlim=(-0.8, 8.3), ylim=(-top - 0.35, top + 0.7))
    return picture


@for_any_width
def network(sizes: Sequence[int]) -> Picture:
    """A circle per input and per unit, and an arrow per weight. `sizes` counts each column.

    >>> from bnlab import figures
    >>> figures.network([2, 3, 1]).alt[:35]
    'A network: each arrow is one weight'
    """
    if len(sizes) < 2 or not all(0 < size <= MOST_DRAWN for size in sizes):
        raise ValueError(
            say(
                "A network is drawn with two or more sizes, from 1 to {most} each.",
                most=MOST_DRAWN,
            )
        )
    picture = Picture(
        say("A network: each arrow is one weight"),
        say(
            "Columns of {sizes} circles, each joined to all of the next column.",
            sizes=", ".join(map(str, sizes)),
        ),
        height=100 + 52 * max(sizes),
    )
    nodes: dict[str, Node] = {
        f"{column} {row}": ("", column, height)
        for column, size in enumerate(sizes)
        for row, height in enumerate(_heights(size))
    }
    diagram, top = Diagram(picture, nodes, size=26), (max(sizes) - 1) / 2
    for column, (size, following) in enumerate(pairwise(sizes)):
        for start, end in product(range(size), range(following)):
            diagram.arrow(f"{column} {start}", f"{column + 1} {end}", INDIGO, width=1)
    headings = [say("inputs"), *[say("hidden layer")] * (len(sizes) - 2), say("output")]
    for column, heading in enumerate(headings):
        diagram.note(heading, column, top + 0.7)
    diagram.ax.set(xlim=(-0.5, len(sizes) - 0.5), ylim=(-top - 0.45, top + 0.95))
    return picture


def _heights(count: int) -> list[float]:
    return [(count - 1) / 2 - row for row in range(count)]
