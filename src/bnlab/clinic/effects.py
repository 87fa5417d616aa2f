"""How much an experiment changes a model's outputs and its score, and what follows from that."""

from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from bnlab.inputs import Array

LARGE_CHANGE = 0.25  # of the outputs
ABOVE_NOISE = 2.5
LARGE_GAIN, SMALL_LOSS = 0.03, 0.01  # of a score from 0 to 1, such as accuracy

Outputs = Mapping[Hashable, Array]  # each of a model's outputs, by its place in what is returned


def change(new: Array, old: Array, again: Array | None = None, spread: float = 0) -> float:
    """Equation (14.1). If `new` is random, `again` is a second draw, and chance does not count."""
    known = np.isfinite(old)  # a masked logit may be minus infinity
    first, second = (each[known] - old[known] for each in (new, new if again is None else again))
    if not np.isfinite(first + second).all():
        return np.inf
    # The random parts of two draws have nothing in common, so they drop out of the product.
    if not known.any() or (square := np.mean(first * second)) <= 0:
        return 0
    return float(np.sqrt(square) / (spread or old[known].std() or np.sqrt(square)))


def changes(new: Outputs, old: Outputs, again: Outputs | None = None) -> dict[Hashable, float]:
    """The change of each output that the runs have in common."""
    again = again or new
    return {
        key: change(new[key], old[key], again[key])
        for key in old
        if key in new and key in again and new[key].shape == old[key].shape == again[key].shape
    }


class Trial(NamedTuple):
    """A score before and after a repair. `error` is the standard error of their difference."""

    before: float
    after: float
    error: float = 0
    loader: str = "val_batches"
    is_accuracy: bool = True
    is_disputed: bool = False  # the user's score falls, but the accuracy rises

    @property
    def gain(self) -> float:
        return self.after - self.before

    @property
    def helps(self) -> bool:
        return self.gain > 2 * self.error

    @property
    def hurts(self) -> bool:
        return self.gain < -2 * self.error and not self.is_disputed

    @property
    def loses(self) -> bool:
        """Whether it falls by more than the two modes of a healthy model differ."""
        return -self.gain > SMALL_LOSS * (1 if self.is_accuracy else abs(self.before))

    def would_matter(self, gain: float, outputs_change: bool) -> bool:
        """A score of unknown scale, or a small gain, needs a large change to bear it out."""
        if 0 <= self.before <= 1 and 0 <= self.after <= 1:
            return gain >= LARGE_GAIN or (outputs_change and gain > (1 - self.before) / 3)
        return outputs_change and gain >= 0.05 * abs(self.before)


class Start(NamedTuple):
    """The module in whose own code a difference first appears. "" is the model itself."""

    layer: str
    before: str = ""  # the module that it calls next, if it is not done by then


class Effect(NamedTuple):
    """How much the outputs `change`, how much of that chance could give, and what the score did."""

    change: float
    noise: float = 0
    trial: Trial | None = None
    start: Start | None = None

    @property
    def is_large(self) -> bool:
        return self.change > LARGE_CHANGE

    @property
    def is_real(self) -> bool:
        return self.change - self.noise > LARGE_CHANGE and self.change > ABOVE_NOISE * self.noise

    @property
    def verdict(self) -> Literal["fault", "unsure", "fine"]:
        """The score decides, if there is one. It is unsure if other samples could turn it."""
        if (trial := self.trial) is None:
            could_be_large = self.change + self.noise > LARGE_CHANGE
            return "fault" if self.is_real else "unsure" if could_be_large else "fine"
        if trial.helps and trial.would_matter(trial.gain, self.is_large):
            return "fault"
        could_matter = self.is_large and trial.would_matter(trial.gain + trial.error, True)
        return "unsure" if could_matter or trial.is_disputed else "fine"
