"""What was measured on a model, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from bnlab.clinic.effects import Effect, Start, Trial
from bnlab.clinic.moments import Statistics, Tally
from bnlab.words import Note


@dataclass
class Norm:
    """One layer that stores statistics, or a batch norm that could: its settings and its input.

    One that is not PyTorch's batch norm is `foreign`. What its stored numbers mean is not known.
    """

    name: str
    eps: float = 1e-5
    momentum: float | None = None  # None if it keeps a plain average, or updates nothing
    stored: Statistics | None = None
    foreign: bool = False
    spoilt: bool = False  # what it stores is not finite, or is a negative variance
    tracks: bool = True  # it updates its statistics in training mode
    uses_batch: bool = False  # as handed over, it normalizes with the batch's own statistics
    trains: bool = True  # it does so in training
    frozen: bool = False
    held: bool = False  # its statistics seem to be kept on purpose
    is_plain: bool = True  # it is not of a subclass
    after_dropout: bool = False
    ran: bool = False
    places: list[Tally] = field(default_factory=list)  # in training, at each place where it runs
    # At its first place, with every norm's statistics fixed, so that no sample affects another:
    on_train: Tally | None = None
    on_val: Tally | None = None

    @property
    def stores(self) -> bool:
        return self.foreign or self.stored is not None

    @property
    def has_usable_statistics(self) -> bool:
        return self.stored is not None and not self.spoilt

    @property
    def measured(self) -> Statistics:
        return reduce(Tally.pooled, self.places).whole.statistics()

    @property
    def gets_sorted_batches(self) -> bool:
        """In both modes, since a norm before it can make a channel jump from batch to batch."""
        tallies = [*self.places[:1], self.on_train]
        return all(tally and tally.looks_sorted() for tally in tallies)

    @property
    def could_be_an_instance_norm(self) -> bool:
        return self.is_plain and all(t.rows_are_samples and t.usual_size > 1 for t in self.places)

    def stale_gap(self) -> float:
        """How far the stored statistics are from those of the training data."""
        if self.stored is None or self.spoilt or not self.places:
            return np.inf if self.foreign else 0
        return self.stored.gap(self.measured, self.eps)

    def size_ratio(self) -> float:
        """The spread of its input, over the stored one, in the middle channel."""
        if self.stored is None or self.spoilt:
            return 1
        return float(np.median(self.measured.offsets(self.stored, self.eps)[1]))

    def on_both(self) -> tuple[Statistics, Statistics] | None:
        """The statistics of the validation data and of the training data."""
        if self.on_val is None or self.on_train is None:
            return None
        return self.on_val.whole.statistics(), self.on_train.whole.statistics()

    def shift_gap(self) -> float:
        both = self.on_both()
        return both[0].gap(both[1], self.eps) if both else 0

    def is_beyond_any_mix(self) -> bool:
        """Whether the validation data differs more than another mix of the same classes would."""
        train, val = self.on_train, self.on_val
        if not (train and val and val.sample_means.size >= 16):
            return False
        for new, old in ((val.whole, train.whole), (val.sample_means, train.sample_means)):
            # The samples of any class lie about as far from the mean of all as any others do.
            shift, ratio = new.statistics().offsets(old.statistics(), self.eps)
            if not 1 / 4 < np.mean(shift**2 + ratio**2) < 4:
                return True
        return False


class Unregistered(NamedTuple):
    """A plain list or dict of modules, which `model.eval()` does not reach."""

    owner: str
    attribute: str
    is_dict: bool

    def holds(self, name: str) -> bool:
        return name.startswith(f"{self.owner}.{self.attribute}.".lstrip("."))


@dataclass
class Build:
    """What can be read off the model without running it."""

    in_training: bool = False  # it was handed over so
    others: int = 0  # layer, group, instance and RMS norms
    bad_weights: list[str] = field(default_factory=list)  # that hold NaN or infinity
    unregistered: list[Unregistered] = field(default_factory=list)
    awake: set[str] = field(default_factory=set)  # modules that evaluation leaves in training mode
    tracking_instance_norms: list[str] = field(default_factory=list)
    untouched: set[str] = field(default_factory=set)  # modules whose buffers are all 0 or all 1
    has_time_first: bool = False  # some module has batch_first=False


@dataclass
class Reading:
    """What was read from one loader."""

    name: str
    batches: int = 0
    only_the_start: bool = False  # there may have been more, and it could not be sampled
    is_used_up: bool = False  # it can be read only once
    not_finite: dict[int, Start] = field(default_factory=dict)  # by batch
    sizes: list[int] = field(default_factory=list)  # of the batches, in samples

    @property
    def usable(self) -> int:
        return self.batches - len(self.not_finite)

    @property
    def usual_size(self) -> int:
        return sorted(self.sizes)[len(self.sizes) // 2] if self.sizes else 0


class UndecidedError(Exception):
    """An experiment cannot be carried out. Its argument is the Note that says why."""


@dataclass
class Findings:
    """An effect is None if it was not measured. If it could not be, `failures` says why."""

    norms: list[Norm]  # in the order in which they run, and then those that did not
    build: Build
    called_as: str
    train: Reading
    val: Reading | None = None
    has_call: bool = False  # the user said how to call the model
    # The three experiments. The first has two parts: the norms, and everything else.
    own_statistics: Effect | None = None
    other_modes: Effect | None = None
    twice: Effect | None = None
    alone: Effect | None = None
    failures: dict[str, Note] = field(default_factory=dict)  # by the name of the effect
    has_labels: bool = False  # or a score
    labels: Tally | None = None  # of the training batches, with a channel for each class
    may_be_time_first: bool = False
    random_in_training: bool = False
    # Other statistics
    stale: Effect | None = None
    unheld: Effect | None = None  # of recomputing the held norms too
    shifted: Effect | None = None
    refitted: list[str] = field(default_factory=list)  # the norms that `shifted` is about
    shared: Effect | None = None
    # Further repairs
    cleaned: Trial | None = None  # spoilt statistics are recomputed
    calmed: Trial | None = None  # every module is put in evaluation mode
    as_instances: Trial | None = None  # each sample is normalized by itself

    @property
    def measured(self) -> list[Norm]:
        return [norm for norm in self.norms if norm.ran]

    @property
    def spoilt(self) -> list[Norm]:
        return [norm for norm in self.norms if norm.spoilt]

    @property
    def readings(self) -> list[Reading]:
        return [self.train, self.val] if self.val else [self.train]


def listed(names: Sequence[str]) -> Note:
    """The first few names, and how many more there are."""
    shown, more = ", ".join(map(repr, names[:4])), len(names) - 4
    phrase = Note("more", "{names} and {more} more", names=shown, more=more)
    return phrase if more > 0 else Note("{names}", names=shown)
