"""Explorers of a labelled table under batch norm and layer norm."""

import math
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from bnlab.experiments.methods import method_name
from bnlab.explorers.engine import Control, Explorer, Readout, choice, slider
from bnlab.figures.digits import MOST_DIGITS, decimals_for, number, read, significant
from bnlab.figures.picture import for_any_width
from bnlab.figures.style import BATCH, LAYER
from bnlab.figures.tables import EPS, Table, table_picture
from bnlab.figures.text import wrap, wrap_apart
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm, layer_norm
from bnlab.words import say

MOST_STEPS = 6
MENU = 100, 9, 1  # the room in a closed menu, the size of its letters, and its lines
NOISE = 1e-11  # what rounding leaves of a number that should be 0, as a share of its neighbours


@for_any_width
def pick_a_cell(frame: Any) -> Explorer:
    """Light up the cells that share their mean and variance with the chosen one.

    >>> from bnlab import datasets, explorers
    >>> "(7 − 5) / √(10 + ε) = 0.63" in explorers.pick_a_cell(datasets.coffee()).svg(row=1)
    True
    """
    table = Table.of(frame)
    down, along = batch_norm(table.values), layer_norm(table.values)
    shown, sums = table.shown(table.values), {}
    for i, j in product(range(len(table.rows)), range(len(table.columns))):
        x, decimals = shown[i, j], decimals_for(shown[:, j])
        sums[i, j] = (
            _calculation(x, down.mean[j], down.var[j], down.x_hat[i, j], decimals),
            _calculation(x, along.mean[i], along.var[i], along.x_hat[i, j], decimals),
        )
    picture, axes = table_picture(
        table,
        [(method_name(norm), table.cells(table.values)) for norm in ("batch", "layer")],
        say("The two norms compare a cell with different neighbours"),
        say("The table twice: the chosen cell's column is shaded in one, its row in the other."),
        table.notes(down.var[: len(table.columns)], along.var[: len(table.rows)]),
        captions=[text for pair in sums.values() for text in pair],
    )
    highlights = _Highlights(table, axes)
    captions = [Readout(ax, ax.xaxis.label) for ax in axes]

    def update(row: int, column: int) -> None:
        highlights.move(row, column)
        for caption, text in zip(captions, sums[row, column], strict=True):
            caption.show(text)

    return Explorer(
        picture,
        update,
        row=_menu(say("row"), table.rows),
        column=_menu(say("column"), table.columns),
    )


@for_any_width
def change_a_cell(frame: Any) -> Explorer:
    """Change one entry of the table and see which results move under each norm.

    >>> from bnlab import datasets, explorers
    >>> "3 + 2 × 1 = 5" in explorers.change_a_cell(datasets.coffee()).svg(change=2)
    True
    """
    table = Table.of(frame)
    down, along = batch_norm(table.values), layer_norm(table.values)
    before = table.shown(down.x_hat), table.shown(along.x_hat)
    shown = table.shown(table.values)
    steps = [_step(column) for column in table.values.T[: len(table.columns)]]

    def describe(row: int, column: int, change: int) -> str:
        old, step = shown[row, column], steps[column]
        decimals = max(decimals_for(shown[:, column]), -round(math.log10(step)), 2 * (step < 1e3))
        a, b, c = (significant(v, 3, decimals) for v in (old, step, _sum(old, change * step)))
        worked = f"{a} {'−' if change < 0 else '+'} {abs(change)} × {b} = {c}"
        return say("framed score: {calculation}", calculation=worked)

    picture, axes = table_picture(
        table,
        [
            (say("x̂ under batch norm"), _x_hats(before[0])),
            (say("x̂ under layer norm"), _x_hats(before[1])),
        ],
        say("The results under both norms, as one score changes"),
        say("The two tables of results. The numbers that have moved are bold."),
        table.notes(down.var[: len(table.columns)], along.var[: len(table.rows)]),
        captions=[
            describe(i, j, change)
            for i, j in np.ndindex(shown.shape)
            for change in (-MOST_STEPS, MOST_STEPS)
        ],
    )
    highlights = _Highlights(table, axes)
    for ax in axes:
        for text in ax.texts:
            text.set_animated(True)
    caption = Readout(axes[0], axes[0].xaxis.label)
    axes[1].set_xlabel(say("bold: it has moved, however little"))

    def update(row: int, column: int, change: int) -> None:
        highlights.move(row, column, shaded=change != 0)
        caption.show(describe(row, column, change))
        # Only the cell's own column can move under batch norm, and its own row under layer norm.
        its_column, its_row = table.values[:, column].copy(), table.values[row].copy()
        its_column[row] = its_row[column] = shown[row, column] + change * steps[column]
        after = before[0].copy(), before[1].copy()
        after[0][:, column] = batch_norm(its_column).x_hat[: len(table.rows)]
        after[1][row] = layer_norm(its_row).x_hat[: len(table.columns)]
        i, j = np.indices(shown.shape)
        moves = (j == column) & (len(its_column) > 1), (i == row) & (len(its_row) > 1)
        for ax, new, moved in zip(axes, after, moves, strict=True):
            for text, value, bold in zip(ax.texts, _x_hats(new).flat, moved.flat, strict=True):
                text.set_text(value)
                text.set_fontweight("bold" if bold and change else "normal")

    return Explorer(
        picture,
        update,
        row=_menu(say("row"), table.rows),
        column=_menu(say("column"), table.columns),
        change=slider(say("steps to add"), -MOST_STEPS, MOST_STEPS, 1, 0),
    )


def _menu(label: str, names: list[str]) -> Control:
    """A closed menu shows only how a name begins. Shorten those that would then look alike."""
    apart = zip(names, wrap_apart(names, *MENU), strict=True)
    return choice(label, [name if cut == wrap(name, *MENU) else cut for name, cut in apart])


def _calculation(x: float, mean: float, var: float, x_hat: float, decimals: int) -> str:
    """Equation (1.3) in numbers, with as many digits as it takes to come out right by hand."""
    mean = 0 if abs(mean) < NOISE * math.sqrt(var) else mean
    places = decimals_for(np.array([0, min(math.sqrt(var), 1e300) or abs(x)]))
    for extra in range(MOST_DIGITS):
        a, b = (
            significant(x, 3, max(decimals, places + extra)),
            significant(mean, 2, places + extra),
        )
        v = significant(var, 3 + extra)
        eps = EPS if var < 1000 * EPS else 0
        by_hand = (read(a) - read(b)) / math.sqrt(read(v) + eps)
        if f"{by_hand:z.2f}" == f"{x_hat:z.2f}" or (extra >= 2 and abs(by_hand - x_hat) < 0.005):
            break
    b = f"({b})" if read(b) < 0 else b
    return f"({a} − {b}) / √({v} + {number(eps, 5) if eps else 'ε'}) = {_x_hat(x_hat)}"


def _x_hat(value: float) -> str:
    """Two decimals, or as many as it takes to show that it is not 0."""
    style = "z.2f" if not NOISE < abs(value) < 0.005 else ".3f" if abs(value) >= 0.001 else ".0e"
    return f"{value:{style}}".replace("-", "−").replace("e−0", "e−")


def _sum(a: float, b: float) -> float:
    """a + b, with 0.3 - 3 * 0.1 as 0."""
    return 0 if math.isclose(a, -b, rel_tol=NOISE) else a + b


_x_hats = np.vectorize(_x_hat)


def _step(column: Array) -> float:
    """The power of ten nearest to half a usual distance from the median. Outliers have no say."""
    median = np.median(column)
    usual = np.median(np.abs(column - median)) or abs(median) / 10 or 2
    return float(10.0 ** round(math.log10(usual / 2)))


class _Highlights:
    """A shaded column in the first panel, a shaded row in the second, and a frame in each."""

    def __init__(self, table: Table, axes: list[Axes]) -> None:
        self.column = Rectangle((0, -0.5), 1, len(table.rows), color=BATCH, alpha=0.2, lw=0)
        self.row = Rectangle((-0.5, 0), len(table.columns), 1, color=LAYER, alpha=0.2, lw=0)
        self.frames = [
            Rectangle((0, 0), 1, 1, fill=False, lw=2, clip_on=False, zorder=3) for _ in axes
        ]
        for ax, shade, frame in zip(axes, (self.column, self.row), self.frames, strict=True):
            ax.add_patch(shade).set_animated(True)
            ax.add_patch(frame).set_animated(True)

    def move(self, row: int, column: int, shaded: bool = True) -> None:
        self.column.set_visible(shaded)
        self.row.set_visible(shaded)
        self.column.set_x(column - 0.5)
        self.row.set_y(row - 0.5)
        for frame in self.frames:
            frame.set_xy((column - 0.5, row - 0.5))
