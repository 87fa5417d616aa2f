"""What every explorer is made with: controls as data, frames as SVG, and a view of widgets."""

from bnlab.explorers.engine.controls import Control, choice, slider, stepper, steps, switch
from bnlab.explorers.engine.explorer import Explorer
from bnlab.explorers.engine.moving import MovingBars, MovingHistogram, Readout, moving_line

__all__ = [
    "Control",
    "Explorer",
    "MovingBars",
    "MovingHistogram",
    "Readout",
    "choice",
    "moving_line",
    "slider",
    "stepper",
    "steps",
    "switch",
]
