"""An explorer of attention as its weights grow, with and without QK-norm."""

import numpy as np

from bnlab.experiments.methods import method_name
from bnlab.explorers.engine import Explorer, MovingBars, Readout, steps
from bnlab.figures.digits import number
from bnlab.figures.labels import label_alike
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import GREY, RMS
from bnlab.norms.family import rms_norm
from bnlab.words import say

QUERY = np.array([1.0, 1, 1, 1])
KEYS = np.array([[1.0, 1, 1, 1], [1, 1, 1, -1], [1, 1, -1, -1]])


@for_any_width
def qk_norm() -> Explorer:
    """Lesson 13's query and three keys, all multiplied by one factor.

    >>> from bnlab import explorers
    >>> "no norm: logits 8, 4, 0" in explorers.qk_norm().svg(factor=2)
    True
    """
    picture = Picture(
        say("How one query shares its attention among three keys"),
        say("Bars for the three shares, on the left without a norm and on the right with QK-norm."),
        height=310,
    )
    axes, places = picture.panels(2, sharey=True), np.arange(1, 4)
    bars, shares = [], []
    for ax, color in zip(axes, (GREY, RMS), strict=True):
        ax.set(xlim=(0.4, 3.6), ylim=(0, 1.2 if is_narrow() else 1.12))
        ax.set_xticks(places, [say("key {number}", number=place) for place in places])
        bars.append(MovingBars(ax, places, color, width=40))
        shares.append([ax.text(x, 0, "", ha="center", animated=True) for x in places.tolist()])
    label_alike(axes, "", say("share of attention"), ["", ""])
    headings, footings = [Readout(ax) for ax in axes], [Readout(ax, ax.xaxis.label) for ax in axes]
    names = method_name(None), say("QK-norm")

    def update(factor: float, gamma: float) -> None:
        plain = factor * QUERY, factor * KEYS
        for side, (q, k) in enumerate([plain, [rms_norm(each, gamma).y for each in plain]]):
            logits = k @ q / np.sqrt(len(q))  # (13.1)
            p = np.exp(logits - logits.max())
            p /= p.sum()
            bars[side].show(p)
            for text, share in zip(shares[side], p, strict=True):
                text.set(text=f"{share:.3f}", y=share + 0.025)
            written = ", ".join(map(number, logits))
            headings[side].show(say("{name}: logits {logits}", name=names[side], logits=written))
            footings[side].show(
                say("slope of the largest share: {slope:.4f}", slope=p[0] * (1 - p[0]))
            )

    return Explorer(
        picture,
        update,
        factor=steps(say("size of q and k"), [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4], 1),
        gamma=steps(say("γ of QK-norm"), [0.5, 0.75, 1, 1.25, 1.5, 2, 3], 1),
    )
