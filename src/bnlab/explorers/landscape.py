"""The loss valley: how the inputs' centres and spreads shape the error of two weights."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from bnlab.explorers.engine import Explorer, Readout, moving_line, steps, switch
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import GREY, INDIGO, TEAL, WINE
from bnlab.inputs import Array
from bnlab.words import say

MEANS, SPREADS = np.array([5, 2]), np.array([3, 1])
START = np.array([-0.6, -2.0])  # the weights, counted from the best ones
NEAR = 0.02  # this share of the way may be left when we arrive
MOST_STEPS = 1000
RATES = [0.005, 0.01, 0.02, 0.025, 0.03, 0.05, 0.08, 0.1, 0.12, 0.2, 0.3, 0.5, 0.7, 0.9, 1.1]
ERRORS = [0.2, 0.8, 1.8, 3.2, 7, 15, 30, 60]  # each has a ring
ACROSS, UP = 3.0, 2.4  # how far the valley is shown


@for_any_width
def valley() -> Explorer:
    """Gradient descent on the two weights of one unit, with its inputs centred, scaled or neither.

    >>> from bnlab import explorers
    >>> "steps: 1 (" in explorers.valley().svg(centre=True, scale=True, lr=0.5)
    True
    """
    picture = Picture(
        say("Gradient descent on two weights"),
        say(
            "A map of the error over two weights, with the path of gradient descent. Beside it, "
            "the inputs as dots, and the steps that each learning rate needs."
        ),
        height=555 if is_narrow() else 450,
    )
    land, cloud, cost = _panels(picture)
    rings = [Ellipse((0, 0), 1, 1, animated=True, lw=0.7) for _ in ERRORS]
    for ring in rings:
        land.add_artist(ring).set(facecolor=(TEAL, 0.11), edgecolor=(GREY, 0.6))
    path = moving_line(land, "o-", color=INDIGO, lw=1.1, ms=3, label=say("the steps"))
    moving_line(land, "ko", ms=10, mfc="none", label=say("start")).set_data(*START[:, None])
    moving_line(land, "*", color=WINE, ms=11, label=say("the bottom")).set_data([0], [0])
    land.plot([], [], color=GREY, lw=0.7, label=say("equal error"))
    legend_below(land)
    samples = moving_line(cloud, "o", color=INDIGO, ms=3, alpha=0.7)
    needed = moving_line(cost, ".-", color=GREY, lw=1)
    chosen = moving_line(cost, "o", color=INDIGO, ms=8)
    outcome = Readout(land)

    def update(centre: bool, scale: bool, lr: float) -> None:
        x = inputs(centre, scale)
        samples.set_data(*x.T)
        steepness, directions = np.linalg.eigh(x.T @ x / len(x))  # along the valley, and across
        angle = np.degrees(np.arctan(directions[1, 1] / directions[0, 1])) if not centre else 0
        for ring, error in zip(rings, ERRORS, strict=True):
            length, width = 2 * np.sqrt(error / steepness)
            ring.set(width=width, height=length, angle=angle)

        weights, count = descend(centre, scale, lr)
        path.set_data(*_as_far_as_shown(weights).T)
        counts = [descend(centre, scale, each)[1] for each in RATES]
        needed.set_data(RATES, np.minimum(counts, MOST_STEPS))
        chosen.set_data([lr], [min(count, MOST_STEPS)])
        if np.isfinite(count):
            outcome.show(
                say("steps: {count} (at the best rate: {least})", count=count, least=min(counts))
            )
        else:
            outcome.show(say("each step ends higher: it diverges"))

    return Explorer(
        picture,
        update,
        centre=switch(say("centre the inputs"), start=False),
        scale=switch(say("scale the inputs"), start=False),
        lr=steps(say("learning rate"), RATES, 0.025),
    )


def inputs(centre: bool, scale: bool) -> Array:
    """Forty invented samples. Their two features have just those means and spreads, and no link."""
    drawn = np.random.default_rng(1).normal(size=(40, 2))
    unrelated = np.linalg.qr(drawn - drawn.mean(axis=0)).Q * np.sqrt(40)
    x: Array = unrelated * SPREADS + MEANS * (not centre)
    return x / SPREADS if scale else x


@cache
def descend(centre: bool, scale: bool, lr: float) -> tuple[Array, float]:
    """The weights after each step, and how many steps it takes to arrive: infinity if never."""
    x, weights = inputs(centre, scale), [START]
    for step in range(1, MOST_STEPS):
        misses = x @ weights[-1]  # with the best weights, there are none
        weights.append(weights[-1] - lr * 2 * misses @ x / len(x))  # (P.2) and (P.3)
        left = np.linalg.norm(weights[-1]) / np.linalg.norm(START)
        if left < NEAR:
            return np.array(weights), step
        if left > 100:
            break
    return np.array(weights), np.inf


def _as_far_as_shown(weights: Array) -> Array:
    """The path up to where it first leaves the map."""
    outside = np.flatnonzero((np.abs(weights) > [ACROSS, UP]).any(axis=1))
    if not len(outside):
        return weights
    last, step = weights[outside[0] - 1], np.diff(weights, axis=0)[outside[0] - 1]
    share = ((np.sign(step) * [ACROSS, UP] - last) / step).min()
    return np.vstack([weights[: outside[0]], last + share * step])


def _panels(picture: Picture) -> list[Axes]:
    """The valley is the largest. On a phone, the two others go under it."""
    if is_narrow():
        grid = picture.add_gridspec(2, 2, height_ratios=[2.3, 1])
        places = grid[0, :], grid[1, 0], grid[1, 1]
    else:
        grid = picture.add_gridspec(2, 2, width_ratios=[1.7, 1])
        places = grid[:, 0], grid[0, 1], grid[1, 1]
    land, cloud, cost = map(picture.add_subplot, places)
    land.set(xlim=(-ACROSS, ACROSS), ylim=(-UP, UP), aspect="equal", xticks=range(-2, 3))
    label_axes(land, say("weight 1 − its best value"), say("weight 2 − its best value"))
    cloud.set(
        xlim=(-10, 15), ylim=(-7, 7), aspect="equal", xticks=[-5, 0, 5, 10], yticks=[-5, 0, 5]
    )
    cloud.axhline(0, color=GREY, lw=0.6)
    cloud.axvline(0, color=GREY, lw=0.6)
    label_axes(cloud, say("input 1"), say("input 2"), say("the samples"))
    cost.set(xscale="log", yscale="log", xlim=(0.004, 1.5), ylim=(0.6, 1700))
    cost.set_xticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    cost.set_yticks([1, 10, 100, 1000], ["1", "10", "100", say("never")])
    cost.minorticks_off()
    cost.grid(alpha=0.25)
    label_axes(cost, say("learning rate"), heading=say("steps needed"))
    for ax in (land, cloud, cost):
        ax.tick_params(labelsize=9)
        ax.spines[["top", "right"]].set_visible(ax is land)
    return [land, cloud, cost]
