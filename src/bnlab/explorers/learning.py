"""The primer's explorers: what an activation function adds, and how one weight learns."""

import numpy as np
from matplotlib.axes import Axes

from bnlab.explorers.engine import Explorer, Readout, moving_line, slider, steps, switch
from bnlab.figures.digits import number
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import GREY, INDIGO, OLIVE, TEAL, WINE
from bnlab.inputs import Array
from bnlab.words import say

INPUTS, TARGETS = np.array([1.0, 3.0]), np.array([2.0, 6.0])
STEPS = 5


@for_any_width
def two_units() -> Explorer:
    """A network of two hidden units, with or without ReLU, beside a V that it should match.

    >>> from bnlab import explorers
    >>> "y = 1 h₁ + 1 h₂" in explorers.two_units().svg(first=1, second=1, relu=True)
    True
    """
    picture = Picture(
        say("A network with one input, two hidden units and one output"),
        say(
            "Left: what each hidden unit gives. Right: the network's answer, and a V-shaped target."
        ),
    )
    left, right = picture.panels(2, sharex=True)
    x = np.array([-2.0, 0, 2])
    units = [
        moving_line(left, style, color=color, linewidth=2)
        for style, color in (("-", TEAL), ("--", OLIVE))
    ]
    right.plot([], [], "-", color=TEAL, label=say("unit 1: z = x"))
    right.plot([], [], "--", color=OLIVE, label=say("unit 2: z = −x"))
    right.plot(x, np.abs(x), ":", color=GREY, linewidth=3, label=say("target"))
    answer = moving_line(right, color=INDIGO, linewidth=2, label=say("answer"))
    left.set(xlim=(-2, 2), ylim=(-2.2, 2.2), xticks=range(-2, 3))
    right.set(ylim=(-6.2, 6.2))
    for ax in (left, right):
        ax.grid(alpha=0.25)
    label_axes(left, say("input x"), say("the unit's output h"))
    label_axes(right, say("input x"), say("answer y"))
    legend_below(right)
    activation, formula = Readout(left), Readout(right)

    def update(first: float, second: float, relu: bool) -> None:
        sums = np.array([x, -x])
        h = np.maximum(sums, 0) if relu else sums
        for line, output in zip(units, h, strict=True):
            line.set_data(x, output)
        answer.set_data(x, first * h[0] + second * h[1])
        activation.show(say("h = ReLU(z)") if relu else "h = z")
        sign = "−" if second < 0 else "+"
        formula.show(f"y = {number(first)} h₁ {sign} {number(abs(second))} h₂")

    return Explorer(
        picture,
        update,
        first=slider(say("weight of unit 1"), -1.5, 1.5, 0.25, 1.5),
        second=slider(say("weight of unit 2"), -1.5, 1.5, 0.25, 0.25),
        relu=switch(say("use ReLU"), start=False),
    )


@for_any_width
def error_hill() -> Explorer:
    """Move the one weight of y = w x, and see its misses, its error and the error's slope.

    >>> from bnlab import explorers
    >>> "error 5, slope 10" in explorers.error_hill().svg(w=3)
    True
    """
    picture = Picture(
        say("Each value of the weight has an error"),
        say(
            "Left: two samples, the line y = w x, and its misses. Right: the error against the "
            "weight."
        ),
    )
    left, right = picture.panels(2)
    line = moving_line(left, color=INDIGO, linewidth=2, label=say("answers y = w x"))
    misses = moving_line(left, ":", color=WINE, linewidth=2.5, label=say("misses"))
    left.plot(INPUTS, TARGETS, "ko", label=say("targets"))
    left.plot([], [], "--", color=TEAL, label=say("slope"))
    left.set(xlim=(0, 3.3), ylim=(-0.3, 13.5), xticks=range(4))
    label_axes(left, say("input x"), say("answer y"))
    legend_below(left)
    _draw_hill(right, reach=2.6, floor=-3)
    tangent = moving_line(right, "--", color=TEAL, linewidth=2.5)
    here = moving_line(right, "o", color=INDIGO, markersize=9)
    miss_text, error_text = Readout(left), Readout(right)

    def update(w: float) -> None:
        line.set_data([0, 3.3], [0, 3.3 * w])
        ends = np.column_stack([w * INPUTS, TARGETS, [np.nan] * 2])  # NaN lifts the pen
        misses.set_data(np.repeat(INPUTS, 3), ends.ravel())
        near = np.array([-0.5, 0.5])
        tangent.set_data(w + near, _error(w) + _slope(w) * near)
        here.set_data([w], [_error(w)])
        first, second = map(number, w * INPUTS - TARGETS)
        miss_text.show(say("misses: {first} and {second}", first=first, second=second))
        found = {"error": number(_error(w)), "slope": number(_slope(w))}
        error_text.show(say("error {error}, slope {slope}", **found))

    return Explorer(picture, update, w=slider(say("weight w"), 0, 4, 0.1, 0))


@for_any_width
def descent() -> Explorer:
    """The first steps of gradient descent on that hill, at a chosen learning rate.

    >>> from bnlab import explorers
    >>> "w = 0,  4,  0,  4" in explorers.descent().svg(lr=0.2)
    True
    """
    picture = Picture(
        say("The first {count} steps of gradient descent", count=STEPS),
        say("The error against the weight, with a dot for each step from w = 0."),
    )
    (ax,) = picture.panels()
    _draw_hill(ax, reach=5.2, floor=-5)
    path = moving_line(ax, "o-", color=INDIGO, linewidth=1, markersize=5, label=say("the steps"))
    last = moving_line(
        ax, "D", color=WINE, markersize=8, label=say("after step {step}", step=STEPS)
    )
    ax.plot(0, _error(0), "ko", markersize=12, markerfacecolor="none", label=say("start"))
    legend_below(ax)
    text = Readout(ax)

    def update(lr: float) -> None:
        weights = [0.0]
        for _ in range(STEPS):
            weights.append(weights[-1] - lr * _slope(weights[-1]))  # (P.3)
        path.set_data(weights, [_error(w) for w in weights])
        last.set_data(weights[-1:], [_error(weights[-1])])
        text.show("w = " + ",  ".join(map(number, weights)))

    rates = [0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.18, 0.2, 0.21, 0.22]
    return Explorer(picture, update, lr=steps(say("learning rate"), rates, 0.05))


def _error(w: float) -> float:
    return float(((w * INPUTS - TARGETS) ** 2).mean())  # (P.1)


def _slope(w: float) -> float:
    return float((2 * (w * INPUTS - TARGETS) * INPUTS).mean())  # (P.2)


def _draw_hill(ax: Axes, reach: float, floor: float) -> None:
    weights: Array = np.linspace(2 - reach, 2 + reach, 81)
    ax.plot(weights, [_error(w) for w in weights], color=GREY)
    ax.set(xlim=(2 - reach, 2 + reach), ylim=(floor, _error(2 + reach)))
    ax.grid(alpha=0.25)
    label_axes(ax, say("weight w"), say("error E"))
