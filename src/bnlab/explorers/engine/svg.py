"""Draw matplotlib artists as SVG that can stand inside a web page, with text as real text."""

import html
import io
import re
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path

from bnlab.figures.text import width

# Verdana has nearly the widths of DejaVu Sans, by which the text was laid out.
STYLE = (
    "font-family: 'DejaVu Sans', Verdana, sans-serif; "
    "stroke-linejoin: round; stroke-linecap: butt; fill: #000000"
)


def draw(figure: Figure, artists: Iterable[Artist]) -> str:
    """The SVG elements for these artists, which are in `figure`."""
    figure.dpi = 72  # SVG counts in points
    file = io.StringIO()
    # Without a salt, equal pictures get different ids. `rc_context` would cost a fifth of a frame.
    salt, mpl.rcParams["svg.hashsalt"] = mpl.rcParams["svg.hashsalt"], "bnlab"
    try:
        renderer = _Renderer(figure, file)
        for artist in artists:
            artist.draw(renderer)
        renderer.finalize()
    finally:
        mpl.rcParams["svg.hashsalt"] = salt
    # What comes before is the file's heading, with a style rule that would spread over the page.
    elements = file.getvalue().split("</defs>", 1)[1].removesuffix("</svg>\n")
    elements = re.sub(r"\n\s*", "", elements)
    # Each use of a marker repeats its style. A theme can reach that, but not the definition's.
    return re.sub(r'(<path id="m\w+" d="[^"]*") style="[^"]*"', r"\1", elements)


def document(figure: Figure, elements: str, label: str) -> str:
    """An `<svg>` around `elements`, which a screen reader announces as `label`."""
    across, down = figure.get_size_inches() * 72
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 {across:g} {down:g}" role="group" aria-label="{html.escape(label)}" '
        f'style="{STYLE}">{elements}</svg>'
    )


def with_own_ids(svg: str, suffix: str) -> str:
    """An id holds for a whole page. Give each SVG on the page a different `suffix`."""
    return re.sub(r'( id="|href="#|="url\(#)\w+', rf"\g<0>-{suffix}", svg)


class _Renderer(RendererSVG):
    """Leaves the letters to the browser, so that Python needs no font for them."""

    def __init__(self, figure: Figure, file: io.StringIO) -> None:
        super().__init__(*figure.bbox.size, file, image_dpi=144, metadata={"Date": None})
        self._file = file

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        size = prop.get_size_in_points()
        return width(s, size, _is_bold(prop)), 0.97 * size, 0.21 * size

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        # The browser's font may be narrower than ours, so fix the end or middle that is aligned.
        side = mtext.get_horizontalalignment() if mtext and not angle else "center"
        anchor, share = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}[side]
        size = prop.get_size_in_points()
        style = f"font-size: {size:.3g}px; white-space: pre; fill: {to_hex(gc.get_rgb())}"
        attributes = {
            "x": f"{x + share * width(s, size, _is_bold(prop)):.2f}",
            "y": f"{y:.2f}",
            "text-anchor": anchor,
            "font-weight": "bold" if _is_bold(prop) else "",
            "transform": f"rotate({-angle:g} {x:.2f} {y:.2f})" if angle else "",
            "style": style,
        }
        self.writer.element("text", re.sub(r"[\x00-\x1f]", " ", s), attrib=attributes)

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Any,
        path: Path,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        """Write a cloud of dots in one go. matplotlib would repeat the style for each."""
        points, clip = trans.transform(path.vertices), gc.get_clip_rectangle()
        is_cloud = marker_path is Path.unit_circle() and rgbFace is not None and len(points) > 50
        if not (is_cloud and clip and clip.count_contains(points) == len(points)):
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return
        radius, edge = marker_trans.get_matrix()[0, 0], gc.get_rgb()
        style = (
            f"fill: {to_hex(rgbFace)}; fill-opacity: {rgbFace[3]:g}; stroke: {to_hex(edge)}; "
            f"stroke-opacity: {edge[3]:g}; stroke-width: {gc.get_linewidth():g}"
        )
        dots = "".join(
            f'<circle cx="{x:.2f}" cy="{self.height - y:.2f}" r="{radius:g}"/>'
            for x, y in points.tolist()
        )
        self.writer.flush()
        self._file.write(f'<g style="{style}">{dots}</g>')

    def open_group(self, s: str, gid: str | None = None) -> None:
        """matplotlib's groups are left out: their ids, such as "axes_1", would repeat."""

    def close_group(self, s: str) -> None:
        pass


def _is_bold(font: FontProperties) -> bool:
    return font.get_weight() in ("bold", 700)
