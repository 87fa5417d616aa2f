"""An explorer of the three paths of the backward pass."""

from itertools import product

import numpy as np

from bnlab import textbook
from bnlab.explorers.engine import Explorer, MovingBars, Readout, switch
from bnlab.figures.graph import PATH_NAMES, PATHS
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import BATCH
from bnlab.gradcheck import numerical_gradient
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm
from bnlab.words import say


@for_any_width
def three_paths(x: Array, gamma: float, dy: Array, eps: float = 1e-5) -> Explorer:
    """Switch the paths of equation (3.6) on and off. `x` and `dy` hold one feature's values.

    >>> from bnlab import explorers
    >>> "largest gap: 0.0000" in explorers.three_paths([1, 3, 9], gamma=2, dy=[1, 0, 0]).svg()
    True
    """
    picture = Picture(
        say("Only the sum of all three paths matches the numerical gradient"),
        say(
            "Left: each path's contribution, sample by sample. Right: bars for the sum of the "
            "paths that are on, and crosses for the numerical gradient."
        ),
    )
    left, right = picture.panels(2, sharex=True, sharey=True)
    measured = numerical_gradient(lambda v: (batch_norm(v, gamma, eps=eps).y * dy).sum(), x)
    back = textbook.batch_norm_backward(np.asarray(dy), np.asarray(x), np.asarray(gamma), eps)
    paths = np.array([back.direct_path, back.variance_path, back.mean_path])
    samples = np.arange(1, len(x) + 1)
    width, parts = 44 / len(x), []
    for (path, (color, _)), offset in zip(PATHS.items(), (-0.22, 0, 0.22), strict=True):
        parts.append(MovingBars(left, samples + offset, color, width))
        right.plot([], [], "s", color=color, label=say(PATH_NAMES[path]))
    total = MovingBars(right, samples, BATCH, 2.5 * width, alpha=0.5)
    right.plot([], [], "s", color=BATCH, alpha=0.5, label=say("their sum"))
    right.plot(samples, measured, "kx", markersize=9, markeredgewidth=2, label=say("numerical"))
    reach = 1.1 * max(np.abs(np.dot(on, paths)).max() for on in product([0, 1], repeat=3))
    left.set(xlim=(0.4, len(x) + 0.6), ylim=(-reach, reach), xticks=samples)
    for ax in (left, right):
        ax.axhline(0, color="black", linewidth=0.6)
    label_axes(left, say("sample i"), "∂E/∂xᵢ", say("left to right: direct, variance, mean"))
    label_axes(right, say("sample i"), "∂E/∂xᵢ" * is_narrow())
    legend_below(right)
    text = Readout(right)

    def update(direct: bool, variance: bool, mean: bool) -> None:
        kept = paths * np.array([[direct], [variance], [mean]])
        for part, heights in zip(parts, kept, strict=True):
            part.show(heights)
        total.show(kept.sum(axis=0))
        text.show(say("largest gap: {gap:.4f}", gap=np.abs(kept.sum(axis=0) - measured).max()))

    return Explorer(
        picture, update, None, **{path: switch(say(PATH_NAMES[path])) for path in PATHS}
    )
