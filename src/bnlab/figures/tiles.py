"""A four-axis array as a grid of tiles: a row per sample, a tile per channel or position."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bnlab.experiments.methods import method_name
from bnlab.figures.labels import label_alike, listed
from bnlab.figures.picture import Picture, for_any_width, is_narrow, make_room
from bnlab.figures.style import styles
from bnlab.inputs import Array
from bnlab.words import say


@for_any_width
def shared_cells(masks: Mapping[Any, Array], *, title: str, across: str) -> Picture:
    """A panel per mask, with its true cells filled. `across` says what axis 1 counts.

    >>> import numpy as np; from bnlab import figures
    >>> figures.shared_cells({"batch": np.ones((2, 3, 4), bool)}, title="A", across="channel").alt
    'A. Grids with the cells that share a mean filled: batch norm.'
    """
    alt = say("Grids with the cells that share a mean filled: {names}.", names=listed(masks))
    columns, rows = (2, 2) if len(masks) == 4 else (len(masks), 1)
    picture = Picture(title, alt, 230)
    make_room(picture, (rows - 1) * (270 if is_narrow() else 190))
    axes = picture.panels(columns, rows, sharey=True)
    for ax, (name, mask) in zip(axes, masks.items(), strict=True):
        cells = mask.reshape(*mask.shape[:2], -1, mask.shape[-1])
        size = (150 if is_narrow() else 330 / columns) / (cells.shape[1] * (cells.shape[3] + 1))
        x, y = draw_tiles(ax, cells.shape, size)
        ax.plot(x[cells], y[cells], "s", color=styles([name])[0].color, markersize=size)
    label_alike(axes, across, say("sample"), map(method_name, masks))
    return picture


def draw_tiles(ax: Axes, shape: tuple[int, ...], size: float) -> tuple[Array, Array]:
    """Draw every cell as a grey square of `size` points. Return the cells' x and y, in `shape`."""
    samples, tiles, height, width = shape
    sample, tile, row, column = np.indices(shape)
    x = tile + (column - (width - 1) / 2) / (width + 1)
    y = sample + (row - (height - 1) / 2) / (height + 1)
    ax.plot(x.ravel(), y.ravel(), "s", color="#DDDDDD", markersize=size)
    ax.set(xticks=range(tiles), yticks=range(samples))
    ax.set(xlim=(-0.5, tiles - 0.5), ylim=(samples - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return x, y
