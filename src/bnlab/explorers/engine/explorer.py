"""Frames that show themselves in a notebook."""

from typing import Any

from bnlab.explorers.engine.frames import Frames


class Explorer(Frames):
    """As the last line of a cell it shows itself. Saved without a kernel, it is a still picture."""

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from bnlab.explorers.engine.view import View  # the only part that needs ipywidgets

        still, metadata = self.still()
        return still | View(self).bundle(), metadata
