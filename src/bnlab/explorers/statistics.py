"""Explorers of the mean, the variance and epsilon."""

import numpy as np

from bnlab.explorers.engine import Explorer, MovingHistogram, Readout, moving_line, slider, steps
from bnlab.figures.digits import number, significant
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import BATCH, GREY, WINE
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm
from bnlab.words import say

FOUR_NUMBERS = np.array([1.0, 3.0, 3.0, 9.0])


@for_any_width
def stretch() -> Explorer:
    """Multiply a batch by a factor: the input moves and its normalized form does not.

    >>> from bnlab import explorers
    >>> "centre 0.0, spread 1.0" in explorers.stretch().svg(factor=5)
    True
    """
    picture = Picture(
        say("The same numbers, before and after normalization"),
        say("Two histograms: a batch of numbers, and the same batch after normalization."),
        height=270,
    )
    before, after = picture.panels(2)
    x = np.random.default_rng(0).normal(10, 2.5, 2000)
    raw = MovingHistogram(before, np.linspace(0, 100, 81), GREY)
    normalized = MovingHistogram(after, np.linspace(-4.5, 4.5, 37), BATCH)
    label_axes(before, say("input"), say("how common"))
    label_axes(after, say("after normalization"))
    texts = Readout(before), Readout(after)

    def update(factor: float) -> None:
        both = factor * x, batch_norm(factor * x).x_hat
        for histogram, text, values in zip((raw, normalized), texts, both, strict=True):
            histogram.show(values)
            text.show(
                say("centre {mu:z.1f}, spread {sigma:.1f}", mu=values.mean(), sigma=values.std())
            )

    return Explorer(picture, update, factor=slider(say("multiply the input by"), 1, 5, 0.1, 1))


@for_any_width
def move_one_sample() -> Explorer:
    """Move the last of the four numbers 1, 3, 3, 9 and watch all four x-hats.

    >>> from bnlab import explorers
    >>> "mean 4, variance 9" in explorers.move_one_sample().svg(last=9)
    True
    """
    picture = Picture(
        say("Four samples, before and after standardizing"),
        say("Four samples as dots, before and after normalization. Only one input changes."),
        height=290,
    )
    before, after = picture.panels(2, sharey=True)
    rows = np.arange(4)
    before.set_yticks(rows, [say("sample {number}", number=i + 1) for i in rows])
    before.set(xlim=(-11, 21), ylim=(3.5, -0.5))
    after.set(xlim=(-2, 2))
    after.axvline(0, color=GREY, linestyle="--", linewidth=1, label=say("mean"))
    after.plot(
        batch_norm(FOUR_NUMBERS).x_hat, rows, "o", ms=11, mfc="none", mec=GREY, label=say("start")
    )
    mean = moving_line(before, "--", color=GREY, linewidth=1)
    mates = [moving_line(ax, "o", color=BATCH, label=say("batch-mates")) for ax in (before, after)]
    mover = [
        moving_line(ax, "D", color=WINE, label=say("the one you move")) for ax in (before, after)
    ]
    label_axes(before, say("input x"))
    label_axes(after, say("normalized x̂"))
    legend_below(after)
    statistics, results = Readout(before), Readout(after)

    def update(last: float) -> None:
        x = np.append(FOUR_NUMBERS[:3], last)
        out = batch_norm(x)
        for panel, values in enumerate((x, out.x_hat)):
            mates[panel].set_data(values[:3], rows[:3])
            mover[panel].set_data(values[3:], rows[3:])
        mean.set_data([out.mean[0]] * 2, [-0.5, 3.5])
        statistics.show(
            say("mean {mu}, variance {var}", mu=number(out.mean[0]), var=number(out.var[0]))
        )
        results.show("x̂ = " + ", ".join(number(v) for v in out.x_hat))

    return Explorer(picture, update, last=slider(say("sample 4"), -10, 20, 0.5, 9))


@for_any_width
def batch_size_noise() -> Explorer:
    """The means of 2,000 batches drawn from data with mean 0 and standard deviation 1.

    >>> from bnlab import explorers
    >>> explorers.batch_size_noise().controls["m"].values
    (1, 2, 4, 8, 16, 32, 64, 128, 256)
    """
    picture = Picture(
        say("The means of 2,000 batches from the same data"),
        say("A histogram of the batches' means, around the true mean of 0."),
        height=290,
    )
    (ax,) = picture.panels()
    sizes = [1, 2, 4, 8, 16, 32, 64, 128, 256]
    samples = np.random.default_rng(0).standard_normal((2000, sizes[-1]), dtype=np.float32)
    histogram = MovingHistogram(ax, np.linspace(-4.05, 4.05, 82), BATCH, say("2,000 batch means"))
    ax.axvline(0, color=GREY, linestyle="--", linewidth=1, label=say("true mean"))
    label_axes(ax, say("mean of one batch"), say("how common"))
    legend_below(ax)
    text = Readout(ax, lines=2)

    def update(m: int) -> None:
        means = samples[:, :m].mean(axis=1)
        histogram.show(means)
        text.show(
            say("m = {m}: the standard deviation of the means is {std:.2f}", m=m, std=means.std())
        )

    return Explorer(picture, update, m=steps(say("batch size m"), sizes, 4))


@for_any_width
def epsilon() -> Explorer:
    """How wide x-hat comes out, for features of every width, at a chosen epsilon.

    >>> from bnlab import explorers
    >>> "at σ = 0.01" in explorers.epsilon().svg(eps=1e-4)
    True
    """
    picture = Picture(
        say("How wide x̂ comes out, for features of every width"),
        say("A curve of the spread of x-hat against the spread of the input, rising from 0 to 1."),
        height=290,
    )
    (ax,) = picture.panels()
    sigmas = np.logspace(-6, 2, 161)
    features: Array = np.outer([-1, 1], sigmas)  # column j has standard deviation sigmas[j]
    curve = moving_line(ax, color=BATCH, linewidth=2, label="σ / √(σ² + ε)")
    knee = moving_line(ax, "--", color=WINE, label=say("where the curve passes 0.71"))
    ax.set(xscale="log", xlim=(1e-6, 100), ylim=(0, 1.05))
    ax.set_xticks([1e-6, 1e-4, 1e-2, 1, 100], ["0.000001", "0.0001", "0.01", "1", "100"])
    ax.minorticks_off()
    label_axes(
        ax,
        say("σ, the standard deviation of the feature (log scale)"),
        say("standard deviation of x̂"),
    )
    legend_below(ax)
    text = Readout(ax, lines=2)

    def update(eps: float) -> None:
        curve.set_data(sigmas, batch_norm(features, eps=eps).x_hat.std(axis=0))
        knee.set_data([eps**0.5] * 2, [0, 1.05])
        found = {"eps": significant(eps, 1), "sigma": significant(eps**0.5, 1)}
        text.show(say("With ε = {eps}, the curve passes 0.71 at σ = {sigma}", **found))

    return Explorer(picture, update, eps=steps("ε", [float(f"1e{k}") for k in range(-9, 1)], 1.0))
