"""Tables of numbers, drawn with the names of their rows and columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bnlab.figures.digits import FEWEST_DECIMALS, decimals_for, read, significant, written
from bnlab.figures.labels import label_axes, listed
from bnlab.figures.picture import Picture, for_any_width, is_narrow, room
from bnlab.figures.style import GREY
from bnlab.figures.text import literal, undrawable, width, wrap, wrap_apart
from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats
from bnlab.inputs.tables import labels_of, require_same_labels
from bnlab.words import Phrases, say

MOST_ROWS, MOST_COLUMNS = 6, 6  # a larger table is computed whole and shown in part
EPS = 1e-5  # the norms' default

# In points:
NAME_SIZE, NUMBER_SIZE = 9, 10
WIDEST_ROW_NAME, GAP, PADDING = 130, 16, 5

NOTES: Phrases = {
    "eps": "Where a variance is not far above ε = {eps:.5f}, x̂ ends up with a variance below 1.",
    "part": "Computed on all {rows:,} rows and {columns:,} columns; "
    "showing the first {shown_rows} rows and {shown_columns} columns.",
    "font": "A box stands for a letter that no installed font has.",
}


@dataclass(frozen=True)
class Table:
    """A whole table's numbers, with the names of the rows and columns that are shown."""

    values: Array
    rows: list[str]
    columns: list[str]

    @classmethod
    def of(cls, table: Any) -> "Table":
        """Read a DataFrame, or anything else that pandas can make one from."""
        import pandas as pd

        frame = pd.DataFrame(table)
        rows, columns = frame.index[:MOST_ROWS], frame.columns[:MOST_COLUMNS]
        values = as_floats(frame, say("The table")).astype(np.float64)
        return cls(values, [str(row) for row in rows], [str(column) for column in columns])

    def shown(self, values: Array) -> Array:
        """The visible corner of an array shaped like this table."""
        return values[: len(self.rows), : len(self.columns)]

    def cells(self, values: Array) -> Array:
        """That corner as text. Each column gets the digits that its spread calls for.

        A number that those would misstate, such as 0.3 beside a billion, gets digits of its own.
        """
        shown, own = self.shown(values), self.shown(self.values)
        columns = []
        for column, own_column in zip(shown.T, own.T, strict=True):
            decimals = min(decimals_for(column), max(decimals_for(own_column), 2))
            is_small = np.abs(column).max() < 1000
            columns.append(written(column, max(decimals, 2) if is_small else decimals))
        cells, is_given = np.array(columns, object).T, np.array_equal(shown, own)
        for (i, j), value in np.ndenumerate(shown):
            error = abs(read(str(cells[i, j])) - value)
            if is_given:  # the reader's own numbers must also differ along a row as they should
                along = decimals_for(own[i]) if own[i].min() < own[i].max() else FEWEST_DECIMALS
                if error > min(abs(value) / 200, 10.0**-along / 2):
                    cells[i, j] = significant(value, 3, along)
            elif error > abs(value) / 20 and not self._is_noise(value, i, j):
                cells[i, j] = significant(value, 3)
        return cells

    def _is_noise(self, result: float, i: int, j: int) -> bool:
        """A cell that equals its row's or its column's mean leaves only a rounding error."""
        x, groups = self.values[i, j], (self.values[i], self.values[:, j])
        is_mean = any(abs(x - g.mean()) <= 1e-15 * np.abs(g).max() for g in groups)
        return bool(is_mean and abs(result) < 1e-9 * max(1, abs(x)))

    def notes(self, *variances: Array) -> list[str]:
        """What to say under the table, given the variances of the groups that are shown."""
        notes = []
        if any((np.asarray(var) < 100 * EPS).any() for var in variances):
            notes.append(say(NOTES["eps"], eps=EPS))
        rows, columns = self.values.shape
        if self.shown(self.values).shape != (rows, columns):
            shown = {"shown_rows": len(self.rows), "shown_columns": len(self.columns)}
            notes.append(say(NOTES["part"], rows=rows, columns=columns, **shown))
        return notes


@for_any_width
def tables(like: Any, panels: Mapping[str, Any], *, title: str, var: Any = ()) -> Picture:
    """Draw arrays shaped like the DataFrame `like`, under its row and column names.

    An array with one value per column, or a column with one value per row, is repeated to fit.
    `var` holds the variances that were divided by. If ε matters beside one, a note says so.

    >>> from bnlab import datasets, figures
    >>> figures.tables(beans := datasets.coffee(), {"x": beans, "2 x": 2 * beans}, title="A").alt
    'A. Tables: x; 2 x.'
    """
    import pandas as pd

    table, grids = Table.of(like), []
    for heading, values in panels.items():
        given, wanted = labels_of(values), labels_of(pd.DataFrame(like))
        require_same_labels(given[::-1], wanted[::-1], heading, say("the table"))  # NumPy's order
        values = as_floats(values.to_numpy() if isinstance(values, pd.Series) else values, heading)
        grids.append((heading, table.cells(np.broadcast_to(values, table.values.shape))))
    notes = table.notes(var)
    if undrawable("".join(table.rows + table.columns)):
        notes.append(say(NOTES["font"]))
    return table_picture(table, grids, title, say("Tables: {names}.", names=listed(panels)), notes)[
        0
    ]


def table_picture(
    table: Table,
    grids: list[tuple[str, Array]],
    title: str,
    alt: str,
    notes: Sequence[str],
    captions: Sequence[str] = (),
) -> tuple[Picture, list[Axes]]:
    """A picture with each of the `grids` of texts under its heading.

    The grids stand side by side if all the text fits, and otherwise one under the other. Under
    each, the axis label is left with room for any of the `captions`.
    """
    rows, columns = len(table.rows), len(table.columns)
    row_names = wrap_apart(table.rows, WIDEST_ROW_NAME, NAME_SIZE, lines=2)
    free = room() - max(width(name, NAME_SIZE) for name in row_names) - GAP
    widest_number = max(width(text, NUMBER_SIZE) for _, grid in grids for text in grid.flat)
    words = [word for name in table.columns for word in re.split("[ _/-]", name)]
    cell = max(widest_number, *(width(word, NAME_SIZE) for word in words)) + PADDING
    panel = max(columns * cell, *(width(text, NUMBER_SIZE) for text in [*dict(grids), *captions]))
    across = len(grids) if (panel + GAP) * len(grids) - GAP <= free else 1
    down = len(grids) // across

    cell = (free - GAP * (across - 1)) / (across * columns) - PADDING
    size = NUMBER_SIZE * min(1, cell / widest_number)
    column_names = wrap_apart(table.columns, cell, NAME_SIZE, lines=3)
    name_lines = max(name.count("\n") + 1 for name in column_names)
    row_height = 32 if down == 1 else 24 if is_narrow() else 19
    if down > 1:  # one line each, or the picture would be taller than a laptop's window
        row_names = wrap_apart(table.rows, WIDEST_ROW_NAME, NAME_SIZE, lines=1)
    panel_height = 32 + 16 * name_lines * is_narrow() + row_height * rows + 26 * bool(captions)
    footing = [line for note in notes for line in wrap(note, room(), NAME_SIZE, 3).split("\n")]
    height = 50 + 16 * name_lines + down * panel_height + 18 * len(footing)

    picture = Picture(title, " ".join([alt, *notes]), height)
    axes = picture.panels(across, down, stack=False)
    for index, (ax, (heading, grid)) in enumerate(zip(axes, grids, strict=True)):
        _draw_grid(ax, grid, size)
        if index < across or is_narrow():
            ax.set_xticks(range(columns), column_names, **literal("".join(column_names)))
        if index % across == 0:
            ax.set_yticks(range(rows), row_names, **literal("".join(row_names)))
        label_axes(ax, " " if captions else "", heading=heading)
    if notes:
        picture.supxlabel("\n".join(footing), fontsize=NAME_SIZE, color=GREY)
    return picture, axes


def _draw_grid(ax: Axes, grid: Array, size: float) -> None:
    rows, columns = grid.shape
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[], yticks=[])
    ax.xaxis.tick_top()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.hlines(np.arange(rows + 1) - 0.5, -0.5, columns - 0.5, "#CCCCCC", lw=0.8, clip_on=False)
    ax.vlines(np.arange(columns + 1) - 0.5, -0.5, rows - 0.5, "#CCCCCC", lw=0.8, clip_on=False)
    for (i, j), text in np.ndenumerate(grid):
        ax.text(j, i, text, ha="center", va="center_baseline", fontsize=size)
