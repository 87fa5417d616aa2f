"""An explorer of running statistics on data that has changed since training."""

from collections.abc import Mapping

import numpy as np

from bnlab.experiments import Reading
from bnlab.explorers.engine import Explorer, Readout, moving_line, steps, switch
from bnlab.figures.labels import label_axes, legend_below
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import BATCH, WINE
from bnlab.words import Phrases, say

HEADINGS: Phrases = {  # by whether the statistics are recomputed
    False: "noise {noise:g}, stored statistics: accuracy {accuracy:.1%}",
    True: "noise {noise:g}, recomputed statistics: accuracy {accuracy:.1%}",
}


@for_any_width
def noisy_inputs(readings: Mapping[float, tuple[Reading, Reading]]) -> Explorer:
    """`readings[noise]` is a pair: with the stored statistics, and with recomputed ones.

    >>> import numpy as np; from bnlab import experiments, explorers, nn
    >>> reading = experiments.take_reading(nn.BatchNorm(4), np.eye(4), labels=range(4))
    >>> "accuracy 100.0%" in explorers.noisy_inputs({0.5: (reading, reading)}).svg()
    True
    """
    picture = Picture(
        say("Stored statistics fit only the data that they were measured on"),
        say(
            "A noisy digit, and a dot for each unit at the mean and standard deviation of its "
            "x-hat."
        ),
    )
    left, right = picture.panels(2, width_ratios=[1, 2.6])
    every = [reading for pair in readings.values() for reading in pair]
    side = round(every[0].example.size ** 0.5)
    image = left.imshow(np.zeros((side, side)), "gray_r", vmin=0, vmax=1, interpolation="none")
    image.set_animated(True)
    left.set_axis_off()
    label_axes(left, heading=say("one input"))
    units = moving_line(right, "o", color=BATCH, markersize=4, alpha=0.6, label=say("one unit"))
    moving_line(right, "+", color=WINE, ms=16, mew=2, label=say("as in training")).set_data(
        [0], [1]
    )
    reach = 1.1 * max(1, *(np.abs(reading.means).max() for reading in every))
    right.set(xlim=(-reach, reach), ylim=(0, 1.1 * max(reading.stds.max() for reading in every)))
    label_axes(right, say("mean of x̂ in the first batch norm"), say("standard deviation of x̂"))
    legend_below(right)
    text = Readout(right, lines=2)

    def update(noise: float, recomputed: bool) -> None:
        reading = readings[noise][recomputed]
        image.set_array(reading.example.reshape(side, side))
        units.set_data(reading.means, reading.stds)
        text.show(say(HEADINGS[recomputed], noise=noise, accuracy=reading.accuracy))

    levels = list(readings)
    return Explorer(
        picture,
        update,
        noise=steps(say("noise"), levels, levels[len(levels) // 2]),
        recomputed=switch(say("recompute statistics"), start=False),
    )
