"""The one mechanism behind every slider in the course.

A picture is drawn once, without the artists that were made with `animated=True`: that is the
background. For each state of the controls, `update` changes those artists, and they alone are
drawn: that is a frame, to be laid over the background.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import product
from typing import Any

from matplotlib.artist import Artist

from bnlab.explorers.engine import svg
from bnlab.explorers.engine.controls import Control
from bnlab.figures.picture import Picture
from bnlab.words import say

State = dict[str, Any]


class Frames:
    """A picture with controls. `update` is called with one keyword argument per control.

    If `update` can be slow, `prepare` takes the same arguments and does that work in pieces, so
    that a new move can interrupt it. Before each piece, it yields the words to show meanwhile.
    """

    def __init__(
        self,
        picture: Picture,
        update: Callable[..., None],
        prepare: Callable[..., Iterator[str]] | None = None,
        **controls: Control,
    ) -> None:
        self.picture, self.update, self.prepare, self.controls = picture, update, prepare, controls

    @property
    def start(self) -> State:
        """Where each control stands at first."""
        return {name: control.start for name, control in self.controls.items()}

    def states(self) -> Iterator[State]:
        """Every way in which the controls can stand."""
        for values in product(*(control.values for control in self.controls.values())):
            yield dict(zip(self.controls, values, strict=True))

    def background(self) -> str:
        """What never moves, as SVG."""
        return svg.document(self.picture, self._fixed, self.picture.alt)

    def frame(self, /, **state: Any) -> str:
        """What moves, as SVG. Controls that are not named stand at their start."""
        return svg.document(self.picture, self._draw_moving(state), say("What the controls change"))

    def svg(self, /, **state: Any) -> str:
        """The background and a frame, as one picture."""
        elements = svg.with_own_ids(self._fixed, "fixed") + self._draw_moving(state)
        return svg.document(self.picture, elements, self.picture.alt)

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The start as a PNG, in the form in which a notebook stores it."""
        with self._at_start(self._moving, "animated"):
            return self.picture._repr_mimebundle_()

    @cached_property
    def _moving(self) -> list[Artist]:
        """First use lays the picture out, always at the start. From then on nothing may shift."""
        self.update(**self.start)
        self.picture.draw_without_rendering()
        self.picture.set_layout_engine("none")
        return sorted(self.picture.findobj(Artist.get_animated), key=Artist.get_zorder)

    @cached_property
    def _fixed(self) -> str:
        # matplotlib skips most animated artists, but not all: an axis always draws its label.
        labels = [axis.label for ax in self.picture.axes for axis in (ax.xaxis, ax.yaxis)]
        with self._at_start([each for each in self._moving if each in labels], "visible"):
            return svg.draw(self.picture, [self.picture])

    def _draw_moving(self, state: State) -> str:
        for name, value in state.items():
            if name not in self.controls:
                raise ValueError(
                    say(
                        "There is no control {name!r}. They are: {known}.",
                        name=name,
                        known=list(self.controls),
                    )
                )
            if value not in (values := self.controls[name].values):
                raise ValueError(
                    say(
                        "{name} cannot be {value!r}. It can be: {known}.",
                        name=name,
                        value=value,
                        known=list(values),
                    )
                )
        _ = self._fixed  # drawing that puts the headings and labels in their places
        self.update(**self.start | state)
        return svg.draw(self.picture, self._moving)

    @contextmanager
    def _at_start(self, artists: list[Artist], without: str) -> Iterator[None]:
        """Inside this block, the controls stand at their start and that property is off."""
        self.update(**self.start)
        for artist in artists:
            artist.set(**{without: False})
        try:
            yield
        finally:
            for artist in artists:
                artist.set(**{without: True})
