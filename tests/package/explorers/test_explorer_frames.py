"""The mechanism: after any moves the picture is right, and all of its text can be read."""

import asyncio
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
import pytest
from explorer_samples import NAMES, WITH_TABLES, corners, each_explorer, make, text_boxes, texts
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from bnlab import explorers
from bnlab.explorers.engine import svg, theme
from bnlab.explorers.engine.controls import choice, slider, steps
from bnlab.explorers.engine.view import View
from bnlab.figures import Picture, style
from bnlab.figures.picture import NARROW, WIDE, redrawn
from bnlab.words import in_language, languages


def marks(*layers):
    """Everything that these SVGs draw, in any order. Ids differ from one view to the next."""
    drawn = Counter()
    for layer in layers:
        layer = re.sub(
            r'( id="|href="#|="url\(#)(\w+)[\w-]*', r"\1\2", layer[layer.index("<svg") :]
        )
        root = ElementTree.fromstring(layer)
        defined = {id(e) for defs in root.findall(".//{*}defs") for e in defs.iter()}
        for element in root.iter():
            if id(element) not in defined and not element.tag.endswith(("}g", "}svg")):
                drawn[element.tag, element.text, *sorted(element.attrib.items())] += 1
    return drawn


def drawn_afresh(name, state):
    """A new figure, set straight to `state` and drawn whole, the ordinary way."""
    fresh = make(name)
    fresh.update(**state)
    for artist in fresh.picture.findobj(Artist.get_animated):
        artist.set_animated(False)
    fresh.picture.draw_without_rendering()
    fresh.picture.set_layout_engine("none")
    return svg.document(fresh.picture, svg.draw(fresh.picture, [fresh.picture]), "")


NUMBER = re.compile(r"-?\d+\.?\d*")


def assert_same_marks(these, those):
    """Layout is solved anew for each figure, so a place may differ, by less than a point."""

    def split(drawn):
        parts = [(mark[:2], str(mark[2:])) for mark in drawn.elements()]
        rows = [
            (str(kind), re.sub(r"#[mp]\w+|image\w+|" + NUMBER.pattern, "", rest), rest)
            for kind, rest in parts
        ]
        return sorted(
            (a, b, [float(n) for n in NUMBER.findall(re.sub(r"#[mp]\w+|'image\w+", "", c))])
            for a, b, c in rows
        )

    these, those = split(these), split(those)
    assert [row[:2] for row in these] == [row[:2] for row in those]
    for kind in {row[:2] for row in these}:
        a, b = (np.array([row[2] for row in rows if row[:2] == kind]) for rows in (these, those))
        assert np.abs(np.sort(a, axis=0) - np.sort(b, axis=0)).max(initial=0) < 1, kind


@each_explorer
def test_after_any_moves_the_picture_is_the_one_drawn_afresh(name, rng):
    view = View(make(name))

    async def move():
        for _ in range(4):
            for key, control in view.explorer.controls.items():
                view.controls[key].value = control.values[rng.integers(len(control.values))]
        if view.work:
            await view.work

    for _ in range(2):
        asyncio.run(move())
        shown = marks(view.background.value, view.frame.value)
        assert_same_marks(shown, marks(drawn_afresh(name, view.state)))


@pytest.mark.parametrize(
    ("name", "width"), [*product(NAMES + WITH_TABLES, [WIDE]), *product(NAMES, [NARROW])]
)
def test_no_text_overlaps_or_leaves_the_figure(name, width):
    assert_that_it_fits(name, width)


@pytest.mark.parametrize("code", languages()[1:])
@pytest.mark.parametrize(("name", "width"), [*product(NAMES, [WIDE, NARROW])])
def test_it_fits_in_every_language(name, width, code):
    with in_language(code):
        assert_that_it_fits(name, width)


def assert_that_it_fits(name, width):
    explorer = redrawn(wide := make(name), width)
    across, down = explorer.picture.get_size_inches() * 72
    assert across == pytest.approx(0.72 * width)
    assert down < 0.72 * {WIDE: 520, NARROW: 640}[width]  # with its controls, it fits the window
    is_stepped = any(control.kind == "stepper" for control in explorer.controls.values())
    for state in explorer.states() if is_stepped else [explorer.start, *corners(explorer)]:
        said = ["".join(texts(each.frame(**state))).replace(" ", "") for each in (explorer, wide)]
        assert said[0] == said[1]
        boxes = list(text_boxes(explorer.svg(**state)))
        inside = [t for t, b in boxes if min(b.x0, b.y0, across - b.x1, down - b.y1) >= 0]
        assert inside == [text for text, _ in boxes], state
        assert [(s, t) for (s, a), (t, b) in combinations(boxes, 2) if a.overlaps(b)] == [], state
        for line in explorer.picture.findobj(Line2D):
            if line.get_animated():
                points = line.get_xydata()[~np.isnan(line.get_xydata()).any(axis=1)]
                points = (line.get_transform() - line.axes.transAxes).transform(points)
                assert ((points > -1e-6) & (points < 1 + 1e-6)).all(), (line.get_label(), state)


@each_explorer
def test_every_position_of_a_control_has_its_own_frame(name):
    explorer = make(name)
    first = explorer.frame()
    for key, control in explorer.controls.items():
        frames = {explorer.frame(**{key: value}) for value in control.values}
        assert len(frames) == len(control.values), key
    assert explorer.frame() == first


def test_states_and_frames_need_no_widgets():
    script = (
        "import sys; from bnlab import explorers; e = explorers.three_paths([1., 3], 2, [0, 1]);"
        "print(len({e.frame(**state) for state in e.states()}), 'ipywidgets' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "8",
        "False",
    ]


def test_controls_are_plain_data():
    assert slider("β", -0.2, 0.3, 0.1, 0).values == (-0.2, -0.1, 0, 0.1, 0.2, 0.3)
    assert slider("β", -0.3, 0.1, 0.1, 0).names == ("−0.3", "−0.2", "−0.1", "0", "0.1")
    assert [type(value) for value in slider("n", 0, 2, 1, 0).values] == [int] * 3
    assert choice("row", ["Java", "Java"]).values == (0, 1)
    for call, cause in [
        (lambda: steps("m", [1, 2], 3), "no stop at its start"),
        (lambda: slider("m", 1, 2, 0, 1), "step above 0"),
        (lambda: make("stretch").frame(factor=9), "factor cannot be 9"),
        (lambda: make("stretch").frame(gamma=1), "no control 'gamma'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_text_stays_text_and_nothing_spreads_over_the_page():
    hostile = '"><script>x</script> & $5'
    picture = Picture(hostile, hostile)
    picture.panels()[0].plot([0, 1], "o", animated=True)
    explorer = explorers.Explorer(picture, lambda v: None, v=slider(hostile, 0, 1, 1, 0))
    assert texts(explorer.background())[-1] == hostile
    assert ElementTree.fromstring(explorer.svg()).get("aria-label") == picture.alt
    assert "<style" not in explorer.svg()

    views = View(explorer), View(explorer)
    layers = "".join(view.background.value + view.frame.value for view in views)
    assert "<script" not in layers + views[0].controls["v"].description
    ids = re.findall(r' id="(.*?)"', layers)
    assert len(ids) == len(set(ids)) > 0
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', layers)) == set(ids)


def test_every_colour_stands_out_on_the_dark_theme():
    def luminance(color):
        rgb = np.array([int(color[i : i + 2], 16) for i in (1, 3, 5)]) / 255
        return ((rgb + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]

    inks = ["#000000", style.INDIGO, style.WINE, *(s.color for s in style.METHODS.values())]
    assert re.findall(r'<path id="m[^>]*style', make("three_paths").svg()) == []
    assert theme.on_dark("#ffffff") == "#111111"
    assert (
        min((luminance(theme.on_dark(c)) + 0.05) / (luminance("#111111") + 0.05) for c in inks)
        > 4.5
    )


def test_the_still_shows_the_start_once_whatever_has_moved():
    explorer = make("pick_a_cell")
    still = explorer._repr_mimebundle_()[0]["image/png"]
    explorer.frame(row=2)
    assert explorer._repr_mimebundle_()[0]["image/png"] == still
    assert "(3 − 5) / √(10 + ε) = −0.63" in texts(explorer.frame())


def test_an_error_in_a_callback_is_shown_and_raised():
    def update(value):
        if value == 1:
            raise ValueError("<b>bad</b>")

    view = View(explorers.Explorer(Picture("", ""), update, value=slider("v", 0, 2, 1, 0)))
    assert view.message in view.widget.children
    with pytest.raises(ValueError, match="bad"):
        view.controls["value"].value = 1
    assert "&lt;b&gt;bad" in view.message.value
    assert view.message.layout.display == "block"
    view.controls["value"].value = 2
    assert view.message.value == ""


def test_a_cloud_of_dots_stands_where_its_points_are():
    picture = Picture("", "")
    (ax,) = picture.panels()
    (line,) = ax.plot(np.arange(60), np.arange(60) ** 2, "o", ms=4, alpha=0.5, animated=True)
    root = ElementTree.fromstring(explorers.Explorer(picture, lambda: None).frame())
    dots = [
        [float(dot.get(name)) for name in ("cx", "cy", "r")] for dot in root.findall(".//{*}circle")
    ]
    x, y = ax.transData.transform(line.get_xydata()).T
    assert np.allclose(dots, np.column_stack([x, picture.bbox.height - y, 0 * x + 2]), atol=0.01)
    assert "fill-opacity: 0.5" in root.find("{*}g").get("style")


@each_explorer
def test_each_slider_shows_its_value_from_the_start(name):
    view = View(make(name))
    sliders = [
        control
        for control in view.explorer.controls.values()
        if control.kind in ("slider", "stepper")
    ]
    shown = [part.value for box in view.widget.children[0].children for part in box.children[1:2]]
    assert shown == [control.names[control.values.index(control.start)] for control in sliders]
