"""An explorer in a notebook: its controls as widgets, over its background and its frame."""

import asyncio
import html
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from bnlab.explorers.engine.controls import Control
from bnlab.explorers.engine.frames import Frames
from bnlab.explorers.engine.svg import with_own_ids
from bnlab.explorers.engine.theme import style_sheet
from bnlab.words import say

WIDTHS = {"slider": 350, "stepper": 620, "menu": 220, "switch": 180}
PAUSE = 0.03  # seconds between two pieces of slow work, in which the kernel reads any new moves


class View:
    """Setting the `value` of one of the `controls` is the same as moving it."""

    def __init__(self, explorer: Frames) -> None:
        self.explorer = explorer
        self.controls = {name: _widget(control) for name, control in explorer.controls.items()}
        background, frame = explorer.background(), explorer.frame()
        self.background, self.frame = _layer("bnlab-background"), _layer("bnlab-frame")
        style = f"<style>{style_sheet(background + frame)}</style>"
        self.background.value = style + with_own_ids(background, self.background.model_id)
        self.frame.value = with_own_ids(frame, self.frame.model_id)
        self.message = widgets.HTML(layout={"display": "none"})
        self.working = widgets.HTML(layout={"grid_area": "1 / 1"}).add_class("bnlab-notice")
        self.work: asyncio.Task[None] | None = None

        for control in self.controls.values():
            control.observe(self._on_change, "value")
        boxes = [_box(self.controls[name], control) for name, control in explorer.controls.items()]
        row = widgets.HBox(boxes, layout={"flex_flow": "row wrap"})
        layers = widgets.GridBox([self.background, self.frame, self.working])
        self.widget = widgets.VBox([row, self.message, layers]).add_class("bnlab-explorer")

    def bundle(self) -> dict[str, Any]:
        """What tells a notebook to show the widget. ipywidgets 7 has no method that gives this."""
        view = {"model_id": self.widget.model_id, "version_major": 2, "version_minor": 0}
        return {"application/vnd.jupyter.widget-view+json": view}

    @property
    def state(self) -> dict[str, Any]:
        """Where the controls stand."""
        return {name: control.value for name, control in self.controls.items()}

    def _on_change(self, _: object) -> None:
        if self.explorer.prepare is None:
            with self._showing_errors():
                self._draw()
            return
        if self.work:
            self.work.cancel()
        self.work = asyncio.create_task(self._draw_when_ready(self.explorer.prepare(**self.state)))

    async def _draw_when_ready(self, pieces: Iterator[str]) -> None:
        with self._showing_errors():
            for words in pieces:
                self.working.value = f'<p class="bnlab-working">{html.escape(words)}</p>'
                await asyncio.sleep(PAUSE)
            self._draw()

    def _draw(self) -> None:
        self.frame.value = with_own_ids(self.explorer.frame(**self.state), self.frame.model_id)
        self.working.value = self.message.value = ""
        self.message.layout.display = "none"

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """Left to itself, Jupyter would hide an error in its log and keep the old picture."""
        try:
            yield
        except Exception as error:
            words = say("The picture below is out of date, because redrawing it failed.")
            words = html.escape(f"{words} {type(error).__name__}: {error}")
            self.message.value = f'<div class="bnlab-error">{words}</div>'
            self.message.layout.display, self.working.value = "block", ""
            raise


def _layer(name: str) -> Any:
    """Both layers take the same place in their grid, so the later one lies on top."""
    return widgets.HTML(layout={"grid_area": "1 / 1"}).add_class("bnlab-layer").add_class(name)


def _widget(control: Control) -> Any:
    options = list(zip(control.names, control.values, strict=True))
    if control.kind in ("slider", "stepper"):  # its own readout invites typing, and then ignores it
        widget = widgets.SelectionSlider(options=options, value=control.start, readout=False)
    elif control.kind == "menu":
        widget = widgets.Dropdown(options=options, value=control.start)
    else:
        widget = widgets.Checkbox(value=control.start, indent=False)
    # ipywidgets 7 always reads a description as HTML. Make 8 do so too, and escape for both.
    widget.description_allow_html, widget.description = True, html.escape(control.label)
    widget.style.description_width = "initial"
    widget.layout = widgets.Layout(width="100%", margin="0")
    return widget


def _box(widget: Any, control: Control) -> Any:
    """The control at its width, and beside a slider its value as plain text."""
    parts = [widget]
    if control.kind in ("slider", "stepper"):
        parts.append(widgets.Label().add_class("bnlab-value"))
        widgets.dlink((widget, "index"), (parts[1], "value"), control.names.__getitem__)
    if control.kind == "stepper":
        parts += [_button(widget, say("Back"), -1), _button(widget, say("Next"), 1)]
    layout = {"width": f"{WIDTHS[control.kind]}px", "max_width": "95%", "margin": "2px 5% 2px 0"}
    return widgets.HBox(parts, layout=layout)


def _button(slider: Any, words: str, way: int) -> Any:
    def move(_: object) -> None:
        slider.index = min(max(slider.index + way, 0), len(slider.options) - 1)

    button = widgets.Button(description=words, layout={"width": "80px", "flex": "none"})
    button.on_click(move)
    return button
