"""The playground: the one explorer that trains networks while the reader waits."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from bnlab.datasets.dataset import Dataset
from bnlab.experiments import SEEDS, Trial, trial
from bnlab.experiments.methods import method_name
from bnlab.experiments.trials import STEPS
from bnlab.explorers.engine import Explorer, Readout, choice, moving_line, steps
from bnlab.figures.labels import label_axes
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import METHODS
from bnlab.inputs import Array
from bnlab.words import Phrases, say

NORMS = (None, "batch", "layer")
ACTIVATIONS: Phrases = {"relu": "ReLU", "sigmoid": "sigmoid"}
MOMENTS: Phrases = {"before": "before training", "after": "after training"}
WORDS: Phrases = {
    "working": "Training with {name} ({number} of {count}) …",
    "settings": "depth {depth}, batch size {batch_size}, rate {lr:g}, weights {weights:g} × He's, "
    "{activation}",
    "one layer": "one layer, {moment}",
    "layers": "layer, {moment}",
}
SMALLEST, LARGEST = 1e-6, 1e4  # sizes beyond these are drawn at the edge


@for_any_width
def playground(data: Dataset, free: Sequence[str] | None = None, **start: Any) -> Explorer:
    """Train a network with no norm, batch norm and layer norm, at the settings of the controls.

    `free` names the controls to show, by default all. `start` says where any of them stand.

    >>> from bnlab import datasets, explorers
    >>> data = datasets.halved(datasets.mnist())
    >>> explorers.playground(data, free=["depth"], lr=0.3).controls["depth"].values
    (1, 2, 6, 12, 20)
    """
    trials = _trials_on(digest(data))
    picture = Picture(
        say("Three networks, each trained on {count} seeds", count=len(SEEDS)),
        say(
            "Validation accuracy against training steps, and the size of the activations and of "
            "the gradients in each hidden layer, with no norm, batch norm and layer norm."
        ),
        height=480 if is_narrow() else 400,
    )
    key, curves, *sizes = _panels(picture)
    heading = Readout(key, lines=2)
    drawings = [_Drawing(norm, key, curves, sizes) for norm in NORMS]
    layers = [Readout(ax, ax.xaxis.label, lines=2, across=100) for ax in sizes]

    def prepare(moment: int, activation: int, **settings: Any) -> Iterator[str]:
        for number, norm in enumerate(NORMS, start=1):
            if (place := _place(norm, activation, **settings)) not in trials:
                yield say(WORDS["working"], name=method_name(norm), number=number, count=len(NORMS))
                trials[place] = trial(data, norm, activation=[*ACTIVATIONS][activation], **settings)

    def update(moment: int, activation: int, **settings: Any) -> None:
        list(prepare(moment, activation, **settings))
        heading.show(say(WORDS["settings"], activation=functions.names[activation], **settings))
        for label in layers:
            which = "one layer" if settings["depth"] == 1 else "layers"
            label.show(say(WORDS[which], moment=moments.names[moment]))
        for norm, drawing in zip(NORMS, drawings, strict=True):
            drawing.show(trials[_place(norm, activation, **settings)], after=bool(moment))

    functions = choice(say("activation"), map(say, ACTIVATIONS.values()))
    moments = choice(say("look inside"), map(say, MOMENTS.values()))
    controls = {
        "depth": steps(say("hidden layers"), [1, 2, 6, 12, 20], 6),
        "batch_size": steps(say("batch size"), [2, 8, 32], 32),
        "lr": steps(say("learning rate"), [0.01, 0.03, 0.1, 0.3, 1, 3], 0.1),
        "weights": steps(say("size of the weights"), [0.25, 1, 4], 1),
        "activation": functions,
        "moment": moments,
    }
    free = list(controls if free is None else free)
    if unknown := {*free, *start} - set(controls):
        raise ValueError(
            say(
                "There is no control {name!r}. They are: {known}.",
                name=unknown.pop(),
                known=list(controls),
            )
        )
    controls |= {name: replace(controls[name], start=value) for name, value in start.items()}
    fixed = {name: control.start for name, control in controls.items() if name not in free}
    shown = {name: controls[name] for name in free}
    return Explorer(picture, partial(update, **fixed), partial(prepare, **fixed), **shown)


def digest(data: Dataset) -> bytes:
    """What tells one set of numbers from another."""
    if not isinstance(data, Dataset):
        raise TypeError(
            say("data must be a Dataset with one flat row per sample, as mnist() gives.")
        )
    arrays = data.x_train, data.y_train, data.x_val, data.y_val
    return hashlib.sha256(b"".join(str(a.shape).encode() + a.tobytes() for a in arrays)).digest()


@lru_cache(maxsize=2)
def _trials_on(numbers: bytes) -> dict[tuple[Any, ...], Trial]:
    """Where all the playgrounds on the same numbers keep their results."""
    return {}


def _place(norm: str | None, activation: int, **settings: Any) -> tuple[Any, ...]:
    return norm, activation, *sorted(settings.items())


def _panels(picture: Picture) -> list[Axes]:
    """A strip for the results, over the three plots. On a phone, the first has a row to itself."""
    if is_narrow():
        grid = picture.add_gridspec(3, 2, height_ratios=[1, 2, 2])
        places = grid[1, :], grid[2, 0], grid[2, 1]
    else:
        grid = picture.add_gridspec(2, 3, height_ratios=[1, 6.5], width_ratios=[1.25, 1, 1])
        places = grid[1, 0], grid[1, 1], grid[1, 2]
    key = picture.add_subplot(grid[0, :], xlim=(0, 3), ylim=(0, 1))
    key.set_axis_off()
    curves, *sizes = map(picture.add_subplot, places)
    curves.set(xlim=(-4, STEPS + 4), ylim=(0, 1))
    curves.yaxis.set_major_formatter(PercentFormatter(1))
    label_axes(curves, say("training step"), heading=say("validation accuracy"))
    names = say("size of the activations"), say("size of the gradients")
    for ax, name in zip(sizes, names, strict=True):
        ax.set(yscale="log", xlim=(-0.07, 1.07), ylim=(SMALLEST / 2, LARGEST * 2))
        ax.set_xticks([0, 1], [say("first"), say("last")])
        ticks = ["≤ 10⁻⁶", "10⁻⁴", "0.01", "1", "100", "≥ 10⁴"]
        ax.set_yticks(np.geomspace(SMALLEST, LARGEST, len(ticks)), ticks)
        ax.minorticks_off()
        label_axes(ax, heading=name)
    for ax in (curves, *sizes):
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=9)
        ax.grid(alpha=0.25, axis="y")
    return [key, curves, *sizes]


class _Drawing:
    """Everything that is drawn for one method. Each seed has its own line."""

    def __init__(self, norm: str | None, key: Axes, curves: Axes, sizes: list[Axes]) -> None:
        style, self.name, place = METHODS[norm], method_name(norm), NORMS.index(norm)
        # In the strip, a phone has a line for each method. A wide picture has a column.
        x, y = (0.0, 0.85 - 0.35 * place) if is_narrow() else (place, 0.75)
        key.plot(x + np.array([0, 0.07, 0.14]), [y] * 3, markevery=[1], **style._asdict())
        key.text(x + 0.18, y, self.name, color=style.color, va="center")
        x, y = (1.15, y) if is_narrow() else (x + 0.18, 0.25)
        self.result = key.text(x, y, "", va="center", fontsize=9, animated=True)
        self.curves = moving_line(curves, color=style.color, ls=style.linestyle, lw=1.3)
        self.crosses = moving_line(curves, "x", color=style.color, ms=9, mew=2)
        self.sizes = [moving_line(ax, lw=1, ms=3, **style._asdict()) for ax in sizes]
        y = 0.92 - 0.12 * place if is_narrow() else 0.94 - 0.07 * place
        self.gone = [ax.text(0.04, y, "", transform=ax.transAxes, animated=True) for ax in sizes]
        for text in self.gone:
            text.set(color=style.color, fontsize=8)

    def show(self, done: Trial, after: bool) -> None:
        gone = say("{name}: {count} diverged", name=self.name, count=done.diverged)
        for text in self.gone:
            text.set_text(gone if after and done.diverged else "")
        self.result.set_text(_result(done))
        curves, crosses = [], []
        for run in done.histories:
            points = list(zip(run.steps, run.val_accuracy, strict=True))
            if run.diverged_at is not None:
                crosses.append((run.diverged_at, points[-1][1] if points else 0))
                points.append(crosses[-1])
            curves.append(np.array(points))
        self.curves.set_data(*_apart(curves))
        self.crosses.set_data(*np.array(crosses).reshape(-1, 2).T)
        for line, rows in zip(self.sizes, done.after if after else done.before, strict=True):
            layers = np.linspace(0, 1, max(rows.shape[1], 2))  # one layer is both first and last
            rows = np.broadcast_to(rows, (len(rows), len(layers)))
            seeds = [np.column_stack([layers, row.clip(SMALLEST, LARGEST)]) for row in rows]
            line.set_data(*_apart(seeds))


def _apart(lines: list[Array]) -> Array:
    """Join several lines of points into one, with a gap between them. Return its x and y."""
    return np.vstack([part for line in lines for part in (line, [[np.nan, np.nan]])]).T


def _result(done: Trial) -> str:
    scores = np.sort(done.accuracy[~np.isnan(done.accuracy)])
    parts = [", ".join(f"{score:.0%}" for score in scores)] if len(scores) else []
    if done.diverged:
        parts.append(say("× {count} of {seeds} diverged", count=done.diverged, seeds=len(SEEDS)))
    return "; ".join(parts)
