"""An explorer that walks through batch norm's graph, forwards and then backwards."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.text import Text

from bnlab.explorers.engine import Explorer, stepper
from bnlab.explorers.walk import CAPTIONS, FORMULAS, SHARED, TITLES, Node, Step, edges, shown, walk
from bnlab.figures.picture import Picture, for_any_width, is_narrow
from bnlab.figures.style import INDIGO, WINE
from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats
from bnlab.words import say

SYMBOLS = {"x": "x", "mu": "μ", "var": "σ²", "x_hat": "x̂", "gamma": "γ", "beta": "β", "y": "y"}
TIPS = {"x": ["mu", "var", "x_hat"], "mu": ["var", "x_hat"], "var": ["x_hat"]}
TIPS |= {"x_hat": ["y"], "gamma": ["y"], "beta": ["y"], "y": ["E"]}
# Places are in hundredths of the graph's width and height.
ROWS = {"x": 94, "mu": 70, "var": 70, "x_hat": 46, "gamma": 33, "beta": 33, "y": 14, "E": -2}
COLUMNS = {"mu": 25, "var": 75, "gamma": 25, "beta": 75, "E": 50}
BOX = 17, 8.4
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@for_any_width
def step_by_step(x: Array, gamma: float, beta: float, dy: Array, eps: float = 1e-5) -> Explorer:
    """Step through both passes. `x` and `dy` hold one feature's values; four of them fit best.

    >>> from bnlab import explorers
    >>> "total: 3" in explorers.step_by_step([1, 3, 3, 9], 2, 0, dy=[1, 0, 0, 2]).svg(step=7)
    True
    """
    x, dy = (as_floats(v, name).astype(float) for v, name in ((x, "x"), (dy, "dy")))
    if x.ndim != 1 or x.shape != dy.shape:
        raise ValueError(
            say(
                "x and dy must be flat and equally long, not {shape} and {dy_shape}.",
                shape=x.shape,
                dy_shape=dy.shape,
            )
        )
    picture = Picture(
        say("Each node's value, and under it its gradient"),
        say(
            "The graph of batch norm, with each node's value and gradient. The arrows of the "
            "current step carry their numbers. Beside it are that step's formula and arithmetic."
        ),
        height=635 if is_narrow() else 490,
    )
    if is_narrow():
        grid = picture.add_gridspec(2, height_ratios=[1, 2.35])
        graph, board = picture.add_subplot(grid[1]), picture.add_subplot(grid[0])
    else:
        graph, board = picture.subplots(1, 2, width_ratios=[1.4, 1])
    steps = walk(x, gamma, beta, dy, eps)
    parts = _Graph(graph, len(x)), _Board(board)

    def update(step: int) -> None:
        for part in parts:
            part.show(steps[:step])

    return Explorer(picture, update, step=stepper(say("stage"), len(steps)))


def _words(ax: Axes, place: Any, size: float, **options: Any) -> Text:
    options |= {"fontsize": size, "ha": "center", "va": "center", "animated": True, "zorder": 5}
    return ax.text(place[0], place[1], " ", **options)


class _Graph:
    """The nodes, with what is known of them so far, and the arrows of the latest step."""

    def __init__(self, ax: Axes, m: int) -> None:
        ax.set(xlim=(0, 100), ylim=(-5, 100))
        ax.set_axis_off()
        self.ax, self.m, size = ax, m, 9 if is_narrow() else 10
        every = [
            edge for tail, tips in TIPS.items() for tip in tips for edge in edges(tail, tip, m)
        ]
        nodes = dict.fromkeys(node for edge in every for node in edge)
        self.boxes = {node: self._box(node) for node in nodes}
        self.values, self.gradients = {}, {}
        for node in nodes:
            x, y = self._place(node)
            self.values[node] = _words(ax, (x, y + 1.9 * (node[0] != "E")), size)
            self.gradients[node] = _words(ax, (x, y - 2.1), size, color=WINE, fontweight="bold")
        self.arrows = {edge: self._arrow(*edge) for edge in every}
        self.labels = {edge: _words(ax, self._label_place(*edge), 9) for edge in every}
        for label in self.labels.values():
            label.set_bbox({"facecolor": "white", "lw": 0, "pad": 1})

    def show(self, done: list[Step]) -> None:
        now = done[-1]
        values = {node: value for step in done for node, value in step.values.items()}
        gradients = {node: value for step in done for node, value in step.gradients.items()}
        color = WINE if now.gradients else INDIGO
        for node, box in self.boxes.items():
            name = SYMBOLS.get(node[0], "E") + str(node[1] + 1 or "").translate(SUBSCRIPTS)
            self.values[node].set_text(
                f"{name} = {shown(values[node])}" if node in values else name
            )
            self.gradients[node].set_text(shown(gradients[node]) if node in gradients else " ")
            is_new = node in now.values | now.gradients
            box.set(edgecolor=color if is_new else "#999999", linewidth=2 if is_new else 0.8)
        for edge, arrow in self.arrows.items():
            head = "<|-" if now.gradients else "-|>"
            arrow.set(color=color, linewidth=1.4, arrowstyle=head, visible=edge in now.edges)
            carried = now.edges.get(edge, "")
            self.labels[edge].set(text=carried, color=color, visible=bool(carried))

    def _place(self, node: Node) -> Array:
        name, sample = node
        across = COLUMNS[name] if sample == SHARED else (sample + 0.5) * 100 / self.m
        return np.array([across, ROWS[name]])

    def _box(self, node: Node) -> FancyBboxPatch:
        size = np.array((8, 4.5) if node[0] == "E" else BOX) + np.array(
            [5.5 * (node[1] != SHARED), 0]
        )
        x, y = self._place(node) - size / 2
        box = FancyBboxPatch(
            (x, y), size[0], size[1], boxstyle="round,pad=0,rounding_size=1.2", zorder=3
        )
        self.ax.add_patch(box).set(facecolor="#F7F7F7", animated=True)
        return box

    def _ends(self, tail: Node, tip: Node) -> tuple[Array, Array]:
        """An arrow leaves the bottom of a box and meets the top of the next, near its own side."""
        a, b = self._place(tail), self._place(tip)
        if a[1] == b[1]:
            return a + np.array([BOX[0] / 2, 0]), b - np.array([BOX[0] / 2, 0])
        lean = (b[0] - a[0]) * (0.05 if tip[0] == "E" else 0.12)
        top = 2.25 if tip[0] == "E" else BOX[1] / 2
        return a + np.array([lean, -BOX[1] / 2]), b + np.array([-lean, top])

    def _arrow(self, tail: Node, tip: Node) -> FancyArrowPatch:
        start, end = map(tuple, self._ends(tail, tip))
        arrow = FancyArrowPatch(start, end, shrinkA=0, shrinkB=0, mutation_scale=10, animated=True)
        self.ax.add_patch(arrow)
        self.ax.plot(*zip(start, end, strict=True), color="#C4C4C4", lw=0.8, zorder=0)
        return arrow

    def _label_place(self, tail: Node, tip: Node) -> Array:
        """Near the sample's own end, where the arrows are furthest apart."""
        start, end = self._ends(tail, tip)
        if tail[1] == SHARED != tip[1]:
            is_inner = (tip[1] + (COLUMNS[tail[0]] < 50)) % 2  # a phone has them on two levels
            share = 0.78 - 0.3 * is_inner * is_narrow()
        elif tail[1] != SHARED == tip[1]:
            share = 0.32
        else:
            share = 0.22 if tail[0] == "x" else 0.5
        return np.asarray(start + share * (end - start))


class _Board:
    """The latest step's name, its formula, and its arithmetic."""

    def __init__(self, ax: Axes) -> None:
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.set_axis_off()
        if is_narrow():
            places = [(0.5, 0.95, 10), (0.5, 0.73, 10), (0.5, 0.52, 9), (0.5, 0.45, 9)]
        else:
            places = [(0.5, 0.93, 11), (0.5, 0.78, 14), (0.5, 0.62, 10), (0.5, 0.56, 11)]
        self.title, self.formula, self.caption, self.lines = (_words(ax, p, p[2]) for p in places)
        self.title.set_fontweight("bold")
        self.caption.set_color("#555555")
        self.lines.set(va="top", linespacing=1.15 if is_narrow() else 1.7, in_layout=False)

    def show(self, done: list[Step]) -> None:
        now = done[-1]
        self.title.set(text=say(TITLES[now.name]), color=WINE if now.gradients else INDIGO)
        self.formula.set_text(f"${FORMULAS[now.name]}$")
        self.caption.set_text(say(CAPTIONS.get(now.name, CAPTIONS["backward"])))
        self.lines.set_text("\n".join([*now.lines, now.result]).rstrip())
