"""Circles joined by arrows: what the pictures of networks and of formulas are made of."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from bnlab.figures.picture import SMALL, Picture, is_narrow, make_room
from bnlab.figures.style import GREY

Node = tuple[str, float, float]  # its text, and where it stands


class Diagram:
    """Draws `nodes` as circles, `size` points across. Arrows join them by name."""

    def __init__(
        self, picture: Picture, nodes: Mapping[str, Node], size: float = 38, font: float = 15
    ) -> None:
        self.scale = 0.65 if is_narrow() else 1  # for whatever is sized in points
        self.nodes, self.size, font = nodes, self.scale * size, max(SMALL, self.scale * font)
        make_room(picture, -25 * is_narrow() * picture.get_figheight())
        self.ax: Axes = picture.panels()[0]
        self.ax.set_axis_off()
        for text, x, y in nodes.values():
            self.ax.plot(x, y, "o", markersize=self.size, mfc="#F2F2F2", mec=GREY, clip_on=False)
            self.ax.text(x, y, text, fontsize=font, ha="center", va="center")

    def arrow(
        self, start: str, end: str, color: str = GREY, linestyle: str = "-", width: float = 1.8
    ) -> None:
        width *= self.scale
        ends, gap = (self.nodes[start][1:], self.nodes[end][1:]), self.size / 2 + 1
        shaft = FancyArrowPatch(*ends, arrowstyle="-", shrinkA=gap, shrinkB=gap + 4 * width)
        head = FancyArrowPatch(*ends, arrowstyle="-|>", shrinkB=gap, mutation_scale=12 * width)
        self.ax.add_patch(shaft).set(color=color, linewidth=width, linestyle=linestyle)
        self.ax.add_patch(head).set(color=color, linewidth=0)  # apart, or it would be dashed too

    def note(self, text: str, x: float, y: float, color: str = "black") -> None:
        self.ax.text(
            x, y, text, color=color, fontsize=SMALL if is_narrow() else 11, ha="center", va="center"
        )
