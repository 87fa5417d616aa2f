"""Explorers of gamma and beta."""

from statistics import NormalDist

import numpy as np

from bnlab.explorers.engine import Explorer, MovingHistogram, Readout, choice, moving_line, slider
from bnlab.figures.digits import number
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import BATCH, GREY, WINE
from bnlab.nn import ReLU, Sigmoid
from bnlab.norms.family import batch_norm
from bnlab.words import say

SATURATED = 3  # beyond this, on either side, the sigmoid is within 0.05 of 0 or 1


@for_any_width
def scale_and_shift() -> Explorer:
    """Gamma and beta on a histogram with a tail, so that a negative gamma is seen to mirror it.

    >>> from bnlab import explorers
    >>> "mean 1, standard deviation 2" in explorers.scale_and_shift().svg(gamma=-2, beta=1)
    True
    """
    picture = Picture(
        say("A batch after scale and shift"),
        say("A histogram of y, over the fixed outline of x-hat."),
    )
    (ax,) = picture.panels()
    x = np.random.default_rng(0).beta(1.5, 3, 10_000)
    edges = np.linspace(-13.125, 13.125, 106)
    start, _ = np.histogram(batch_norm(x).x_hat, edges)
    ax.stairs(start / start.max(), edges, color=GREY, linestyle=":", linewidth=1.5, label="x̂")
    histogram = MovingHistogram(ax, edges, BATCH, "y = γ x̂ + β")
    span = moving_line(ax, "|-", color=WINE, markersize=9, label=say("mean ± standard deviation"))
    ax.set(ylim=(0, 1.2), xticks=range(-12, 13, 4 if is_narrow() else 2))
    label_axes(ax, say("value"), say("how common"))
    legend_below(ax)
    text = Readout(ax, lines=2)

    def update(gamma: float, beta: float) -> None:
        y = batch_norm(x, gamma, beta).y
        histogram.show(y)
        span.set_data(y.mean() + y.std() * np.array([-1, 0, 1]), [1.1] * 3)
        given = f"γ = {number(gamma)}, β = {number(beta)}"
        found = {"mean": number(y.mean()), "std": number(y.std())}
        text.show(say("{given}: mean {mean}, standard deviation {std}", given=given, **found))

    return Explorer(
        picture, update, gamma=slider("γ", -3, 3, 0.1, 1), beta=slider("β", -3, 3, 0.1, 2)
    )


@for_any_width
def through_activation() -> Explorer:
    """Gamma and beta decide which part of ReLU or of the sigmoid a batch lands on.

    >>> from bnlab import explorers
    >>> "84% of the batch" in explorers.through_activation().svg(beta=1)
    True
    """
    picture = Picture(
        say("Where a batch lands on the activation function"),
        say(
            "Left: the activation function, with the batch as dots on it. Right: a histogram of "
            "the slope that each sample meets."
        ),
    )
    left, right = picture.panels(2, width_ratios=[3, 2])
    x = np.array([NormalDist().inv_cdf(rank) for rank in np.arange(0.5, 1000) / 1000])
    shown = slice(12, None, 25)  # 40 samples, evenly spaced in rank
    grid = np.linspace(-10, 10, 161)
    curve = moving_line(left, color=GREY, linewidth=1.2, label=say("activation function"))
    batch = moving_line(
        left, "o", color=BATCH, markersize=4, alpha=0.6, label=say("40 of the samples")
    )
    slopes = MovingHistogram(right, np.linspace(-0.0125, 1.0125, 42), BATCH)
    left.set(xlim=(-10, 10), ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], xticks=range(-10, 11, 5))
    left.set_yticklabels(["0", "      ", ""])  # room for the two labels that follow the function
    middle, top = (
        left.text(-10.45, y, "", ha="right", va="center_baseline", fontsize=9, animated=True)
        for y in (0.5, 1)
    )
    right.set(xlim=(-0.05, 1.05))
    label_axes(left, "y = γ x̂ + β", say("output"))
    label_axes(right, say("slope of the function there"), say("how common"))
    legend_below(left)
    text = Readout(left)

    def update(gamma: float, beta: float, function: int) -> None:
        layer, height = [(ReLU(), 10), (Sigmoid(), 1)][function]
        y = batch_norm(x, gamma, beta).y
        curve.set_data(grid, layer.forward(grid, training=False) / height)
        output = layer.forward(y, training=False)
        batch.set_data(y[shown], output[shown] / height)
        slopes.show(layer.backward(np.ones_like(y)))
        middle.set_text(f"{height / 2:g}")
        top.set_text(f"{height:g}")
        if isinstance(layer, ReLU):
            text.show(say("active (y above 0): {share:.0%} of the batch", share=np.mean(y > 0)))
        else:
            found = {"limit": SATURATED, "share": np.mean(np.abs(y) > SATURATED)}
            text.show(say("saturated (y beyond ±{limit}): {share:.0%} of the batch", **found))

    return Explorer(
        picture,
        update,
        gamma=slider("γ", 0.1, 3, 0.1, 1),
        beta=slider("β", -3, 3, 0.1, 0),
        function=choice(say("function"), [say("ReLU"), say("sigmoid")]),
    )
