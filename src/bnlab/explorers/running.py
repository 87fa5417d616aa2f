"""An explorer of the running statistics."""

import numpy as np

from bnlab.explorers.engine import Explorer, Readout, moving_line, steps
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import BATCH, GREY, TEAL, WINE
from bnlab.inputs import Array
from bnlab.words import say


@for_any_width
def momentum() -> Explorer:
    """A running mean follows noisy batch means whose true value jumps halfway.

    >>> from bnlab import explorers
    >>> explorers.momentum().start
    {'alpha': 0.1}
    """
    picture = Picture(
        say("A running mean, following the means of the batches"),
        say("Noisy batch means around a true mean that jumps from 2 to 5, and the running mean."),
    )
    (ax,) = picture.panels()
    step = np.arange(1, 301)
    truth = np.where(step <= 150, 2.0, 5.0)
    batch_means = truth + np.random.default_rng(0).normal(0, 0.5, len(step))
    ax.plot(step, batch_means, ".", color="#BBBBBB", markersize=4, label=say("batch means"))
    ax.plot(step, truth, "--", color=GREY, label=say("true mean"))
    line = moving_line(ax, color=BATCH, linewidth=1.8, label=say("running mean"))
    ax.set(xlim=(0, 300), ylim=(-0.3, 7))
    label_axes(ax, say("training step"), say("mean of one feature"))
    legend_below(ax)
    text = Readout(ax, lines=2)

    def update(alpha: float) -> None:
        running = _running_means(batch_means, alpha)
        line.set_data(np.arange(len(running)), running)
        found = {"alpha": alpha, "gap": np.abs(running[1:] - truth).mean()}
        text.show(say("α = {alpha:g}: on average it is {gap:.2f} from the true mean", **found))

    values = [0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0]
    return Explorer(picture, update, alpha=steps(say("momentum α"), values, 0.1))


@for_any_width
def copied_momentum() -> Explorer:
    """One number, given as `momentum` to a library of each convention.

    >>> from bnlab import explorers
    >>> "0.9 in PyTorch and 0.1 in Keras" in explorers.copied_momentum().svg(number=0.9)
    True
    """
    picture = Picture(
        say("One number, given as momentum to PyTorch and to Keras"),
        say("Noisy batch means around 2, and the running mean under each library's convention."),
    )
    (ax,) = picture.panels()
    batch_means = np.random.default_rng(0).normal(2, 0.5, 200)
    ax.plot(np.arange(1, 201), batch_means, ".", color="#BBBBBB", ms=4, label=say("batch means"))
    pytorch = moving_line(ax, "-", color=WINE, linewidth=1.2, label=say("PyTorch and bnlab"))
    keras = moving_line(ax, "--", color=TEAL, linewidth=2, label=say("Keras"))
    ax.set(xlim=(0, 200), ylim=(-0.2, 3.8))
    label_axes(ax, say("training step"), say("running mean"))
    legend_below(ax)
    text = Readout(ax)

    def update(number: float) -> None:
        for line, alpha in ((pytorch, number), (keras, 1 - number)):
            line.set_data(np.arange(201), _running_means(batch_means, alpha))
        text.show(
            say("α is {one:g} in PyTorch and {other:g} in Keras", one=number, other=1 - number)
        )

    values = [0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.99]
    return Explorer(picture, update, number=steps(say("momentum="), values, 0.3))


def _running_means(batch_means: Array, alpha: float) -> Array:
    """The running mean before the first batch and after each one."""
    running = [0.0]
    for batch_mean in batch_means:
        running.append((1 - alpha) * running[-1] + alpha * batch_mean)  # equation (5.2)
    return np.array(running)
