"""A matplotlib Figure for a notebook's width or a phone's, which shows itself without pyplot.

Heights and widths are in CSS pixels. The room for a text is in points, as font sizes are.
"""

import base64
import io
import warnings
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from bnlab.figures.text import literal, use_our_fonts, wrap
from bnlab.words import ENGLISH, language

WIDE, NARROW = 800, 400  # for JupyterLab in a 1280-pixel window, and for a phone
DPI = 200  # two image pixels per CSS pixel, so that text is sharp on high-resolution screens
SMALL, LINE = 9, 16  # on a phone: the size of the labels, and the height of a line of them

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")

_width = ContextVar("width", default=WIDE)


def for_any_width(draw: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """What `draw` returns keeps the call that made it, so that `redrawn` can repeat that."""

    @wraps(draw)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn:
        drawn = draw(*args, **kwargs)
        vars(drawn)["_again"] = partial(remembering, *args, **kwargs)
        return drawn

    return remembering


def redrawn(drawn: Drawn, width: int) -> Drawn:
    """A new picture or explorer like `drawn`, for that width. One made by hand stays as it is."""
    context = copy_context()
    context.run(_width.set, width)
    return context.run(getattr(drawn, "_again", lambda: drawn))


def is_narrow() -> bool:
    """Whether the picture that is being made is for a phone."""
    return _width.get() < WIDE


def room() -> float:
    """The points between the margins of the picture that is being made."""
    return _width.get() * 0.72 - 12


def make_room(figure: Any, pixels: float) -> None:
    """Add to a picture's height."""
    figure.set_figheight(figure.get_figheight() + pixels / 100, forward=False)


class Picture(Figure):
    """`title` states what the picture shows; `alt` says it in words for who cannot see it.

    On a phone, `height` grows as panels are stacked and as labels wrap.
    """

    canvas: FigureCanvasAgg

    def __init__(self, title: str, alt: str, height: float = 320) -> None:
        if language() != ENGLISH:
            use_our_fonts()
        size = 10.5 if is_narrow() else 11.5
        lines = wrap(title, room(), size, lines=6 if is_narrow() else 3, bold=True)
        super().__init__(
            figsize=(_width.get() / 100, (height + 20 * lines.count("\n")) / 100),
            dpi=DPI,
            layout=ConstrainedLayoutEngine(
                w_pad=0.07, h_pad=0.05, hspace=0.02 + 0.06 * is_narrow()
            ),
            facecolor="white",
        )
        FigureCanvasAgg(self)
        self.alt, self._panel_height = f"{title}. {alt}", height - 70
        self.suptitle(lines, fontsize=size, fontweight="bold", **literal(title))

    def panels(
        self, columns: int = 1, rows: int = 1, *, stack: bool = True, **options: Any
    ) -> list[Axes]:
        """Add a grid of axes, and return them row by row. On a phone, `stack` makes one column."""
        stack = stack and is_narrow() and columns > 1
        if stack:
            make_room(self, (0.8 * columns - 1) * self._panel_height)
            rows, columns, options = rows * columns, 1, options | {"width_ratios": None}
        panels: list[Axes] = list(self.subplots(rows, columns, squeeze=False, **options).flat)
        for ax in panels:
            ax.spines[["top", "right"]].set_visible(False)
            ax.tick_params(labelsize=9)
            if stack:
                ax.tick_params(labelbottom=True)
        return panels

    def draw(self, renderer: RendererBase) -> None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the box shows that already
            super().draw(renderer)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """A PNG, which GitHub shows too. 256 colours are plenty, and keep the notebooks small."""
        self.dpi = DPI
        self.canvas.draw()
        pixels, png = Image.fromarray(np.asarray(self.canvas.buffer_rgba())), io.BytesIO()
        pixels.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(png, "png")
        data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": self.alt}
        return data, {"image/png": {"width": round(100 * self.get_figwidth()), "alt": self.alt}}
