"""Explorers of the geometry of normalization."""

import numpy as np

from bnlab.experiments.methods import method_name
from bnlab.explorers.engine import Explorer, Readout, moving_line, slider
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import BATCH, GREY, LAYER, RMS, WINE
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm, layer_norm, rms_norm
from bnlab.words import say

# Two perpendicular unit vectors in 3-D, which point right and up on the screen.
_SCREEN = np.array([[0.342, 0.940, 0], [-0.321, 0.117, 0.940]])


@for_any_width
def turning() -> Explorer:
    """One gradient step on the two weights of a batch-normalized unit.

    >>> from bnlab import explorers
    >>> "step length 0.15" in explorers.turning().svg(length=2)
    True
    """
    picture = Picture(
        say("One step of gradient descent on the two weights of a normalized unit"),
        say(
            "A weight vector, the gradient step at right angles to it, and the vector after the "
            "step."
        ),
        height=210 if is_narrow() else 360,
    )
    (ax,) = picture.panels()
    x = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    dy = -x[:, 1] / len(x)  # an error that falls as the unit comes to follow its second input
    before = moving_line(ax, "-o", color=GREY, linewidth=2, markevery=[1], label="w")
    step = moving_line(ax, "--", color=WINE, linewidth=2, label=say("the step"))
    after = moving_line(
        ax, "-o", color=BATCH, linewidth=2, markevery=[1], label=say("w after the step")
    )
    ax.set(xlim=(-0.2, 4.3), ylim=(-0.1, 1.3), aspect="equal")
    ax.grid(alpha=0.25)
    label_axes(ax, say("first weight"), say("second weight"))
    legend_below(ax)
    text = Readout(ax)

    def update(length: float, lr: float) -> None:
        w = np.array([length, 0])
        dz, _, _ = batch_norm(x @ w).backward(dy)
        new = w - lr * x.T @ dz
        before.set_data([0, w[0]], [0, w[1]])
        step.set_data([w[0], new[0]], [w[1], new[1]])
        after.set_data([0, new[0]], [0, new[1]])
        angle = np.degrees(np.arctan2(new[1], new[0]))
        found = {"step": np.linalg.norm(new - w), "angle": angle}
        text.show(say("step length {step:.2f}, w turns by {angle:.1f}°", **found))

    return Explorer(
        picture,
        update,
        length=slider(say("length of w"), 0.5, 4, 0.25, 1),
        lr=slider(say("learning rate"), 0.05, 0.6, 0.05, 0.3),
    )


@for_any_width
def circle_and_sphere() -> Explorer:
    """Where layer norm and RMS norm send samples of three features.

    >>> from bnlab import explorers
    >>> "layer norm: 1.22, −1.22, 0.00" in explorers.circle_and_sphere().svg(third=0, shift=3)
    True
    """
    picture = Picture(
        say("Layer norm puts every sample on one circle; RMS norm puts it on one sphere"),
        say(
            "Two views of the same sphere in three dimensions, with 300 normalized samples and "
            "yours."
        ),
        height=380,
    )
    axes = picture.panels(2)
    cloud = np.random.default_rng(0).normal(size=(300, 3))
    norms = layer_norm, rms_norm
    around = np.linspace(0, 2 * np.pi, 100)
    for ax, norm, color in zip(axes, norms, (LAYER, RMS), strict=True):
        ax.plot(3**0.5 * np.cos(around), 3**0.5 * np.sin(around), color="#BBBBBB", linewidth=1)
        for direction, name in zip(np.eye(3), ("x̂₁", "x̂₂", "x̂₃"), strict=True):
            tip = _SCREEN @ direction
            tip = tip * 1.9 / np.linalg.norm(tip)
            ax.plot([0, tip[0]], [0, tip[1]], color=GREY, linewidth=0.8)
            ax.text(1.1 * tip[0], 1.1 * tip[1], name, ha="center", va="center")
        ax.plot(
            *_SCREEN @ norm(cloud).y.T, ".", color=color, alpha=0.5, label=say("300 random samples")
        )
        ax.set(xlim=(-2.9, 2.9), ylim=(-1.9, 2.25), aspect="equal")
        ax.set_axis_off()
    points = [
        moving_line(ax, "k-o", markevery=[1], markersize=8, label=say("your sample")) for ax in axes
    ]
    legend_below(axes[0])
    texts = [Readout(ax) for ax in axes]

    def update(third: float, shift: float) -> None:
        x = np.array([1, -1, third]) + shift
        for name, norm, point, text in zip(("layer", "rms"), norms, points, texts, strict=True):
            y = norm(x).y
            point.set_data(*np.outer(_SCREEN @ y, [0, 1]))
            text.show(f"{method_name(name)}: {_triple(y)}")

    return Explorer(
        picture,
        update,
        third=slider(say("third feature"), -4, 4, 0.25, 1),
        shift=slider(say("add to all three"), -4, 4, 0.25, 0),
    )


def _triple(values: Array) -> str:
    return ", ".join(f"{value:z.2f}" for value in values).replace("-", "−")
