"""What was measured on a model, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from bnlab.clinic.moments import Statistics, Tally
from bnlab.inputs import Array
from bnlab.words import Note

LARGE_CHANGE = 0.25  # of the outputs; the manual gives the figures of healthy and sick models
ABOVE_NOISE = 2.5


class Effect(NamedTuple):
    """How much other statistics `change` the outputs, and how much of that chance could give."""

    change: float
    noise: float = 0

    @property
    def is_large(self) -> bool:
        return self.change > LARGE_CHANGE

    @property
    def is_real(self) -> bool:
        return self.is_large and self.change > ABOVE_NOISE * self.noise


def output_change(outputs: list[Array], reference: list[Array]) -> float:
    """Equation (14.1). A model may give several arrays, and the one that changes most counts."""
    changes = [0.0]
    for new, old in zip(outputs, reference, strict=True):
        known = np.isfinite(old)  # a masked logit may be minus infinity
        if new.shape != old.shape or not np.isfinite(new[known]).all():
            return np.inf
        if known.any() and (spread := old[known].std()):
            changes.append(float(np.sqrt(np.mean((new[known] - old[known]) ** 2)) / spread))
    return max(changes)


@dataclass
class Norm:
    """One batch norm: how it was handed over, and what it received."""

    name: str
    eps: float
    momentum: float | None  # None if it keeps a plain average, or updates nothing
    stored: Statistics | None
    uses_batch: bool  # it normalizes with the batch's own statistics
    updating: bool
    frozen: bool
    held: bool  # it is in evaluation mode, inside a model that is in training mode
    after_dropout: bool = False
    places: list[Tally] = field(default_factory=list)  # in training, at each place where it runs
    # With every norm's statistics fixed, so that the order of the samples cannot matter:
    on_train: Tally | None = None
    on_val: Tally | None = None

    @property
    def tally(self) -> Tally:
        return reduce(Tally.pooled, self.places)

    @property
    def measured(self) -> Statistics:
        return self.tally.whole.statistics()

    @property
    def has_usable_statistics(self) -> bool:
        return self.stored is not None and self.stored.is_usable()

    @property
    def right(self) -> Statistics:
        """The statistics that the rest of the model has learned to work with."""
        return (
            self.stored if self.stored and self.held and self.stored.is_usable() else self.measured
        )

    def stale_gap(self) -> float:
        """How far the stored statistics are from those of the training data."""
        if self.held or self.stored is None or not self.has_usable_statistics:
            return 0
        return self.stored.gap(self.measured, self.eps)

    def for_validation(self, start: Statistics, half: int | None = None) -> Statistics:
        """`start`, moved as the training data differs from the validation data, or half of it."""
        if self.on_train is None or self.on_val is None:
            return start
        train, val = (
            (tally.whole if half is None else tally.halves[half]).statistics()
            for tally in (self.on_train, self.on_val)
        )
        moved = self.measured.moved(train, val, self.eps)
        # A held norm does not centre its input. It must leave the new data just as far off.
        _, ratio = moved.offsets(self.measured, self.eps)
        mean = moved.mean + (start.mean - self.measured.mean) * ratio
        return Statistics(mean, np.maximum((start.var + self.eps) * ratio**2 - self.eps, 0))

    def shift_gap(self) -> float:
        """How far the validation data's statistics are from those of the training data."""
        return self.for_validation(self.measured).gap(self.measured, self.eps)


@dataclass
class Reading:
    """What was read from one loader."""

    name: str
    batches: int = 0
    only_the_start: bool = False  # there may have been more, and it could not be sampled
    not_finite: dict[int, str] = field(default_factory=dict)  # batch, and first norm to get it

    @property
    def usable(self) -> int:
        return self.batches - len(self.not_finite)


@dataclass
class Findings:
    """An effect is None if it could not be measured."""

    norms: list[Norm]  # in the order in which they run, and then those that did not
    others: int  # layer, group, instance and RMS norms
    called_as: str
    train: Reading
    val: Reading | None
    has_call: bool  # the user said how to call the model
    bad_weights: list[str]  # the parameters that hold NaN or infinity
    stale: Effect | None = None
    shifted: Effect | None = None
    shifted_layer: str = ""
    shared: Effect | None = None
    batch_mates: Effect | None = None

    @property
    def measured(self) -> list[Norm]:
        return [norm for norm in self.norms if norm.places]

    @property
    def spoilt(self) -> list[Norm]:
        return [norm for norm in self.norms if norm.stored and not norm.has_usable_statistics]

    @property
    def readings(self) -> list[Reading]:
        return [self.train, self.val] if self.val else [self.train]


def listed(names: Sequence[str]) -> Note:
    """The first few names, and how many more there are."""
    shown, more = ", ".join(map(repr, names[:4])), len(names) - 4
    phrase = Note("more", "{names} and {more} more", names=shown, more=more)
    return phrase if more > 0 else Note("{names}", names=shown)
