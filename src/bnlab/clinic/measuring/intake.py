"""What the norms receive, in one batch and over many."""

from collections import Counter
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import torch

from bnlab.clinic.measuring.tensors import as_array, floats_in
from bnlab.clinic.moments import Moments, Statistics, Tally
from bnlab.inputs import Array

Place = tuple[str, int]  # a norm's name, and how often it has run before in this pass
Values = Statistics | Array  # what a batch norm stores, or another module's running averages


@dataclass
class Pass:
    """What happened to one batch."""

    batch: Any
    samples: int
    output: Any = None
    inputs: set[int] = field(default_factory=set)  # the IDs of the tensors that the model got
    tallies: dict[Place, Tally] = field(default_factory=dict)
    averages: dict[Place, Array] = field(default_factory=dict)
    not_finite: str | None = None  # the first norm that received NaN or infinity
    calls: Counter[str] = field(default_factory=Counter)
    met_dropout: bool = False


class Intake:
    """With `halves`, it can tell how much of what it measures is chance."""

    def __init__(self, halves: bool = False) -> None:
        self.halves = halves
        self.tallies: dict[Place, Tally] = {}
        self.averages: dict[str, list[Moments]] = {}  # the batches go to two halves in turn
        self.batches = 0

    def tally(self, done: Pass, place: Place, x: torch.Tensor) -> Tally:
        """Note in `done` what a norm receives. The channels are along axis 1."""
        # The halves take turns even if each batch has just one row.
        turn = self.tallies[place].sample_means.size % 2 if place in self.tallies else 0
        with np.errstate(all="ignore"):
            tally = Tally.of(*_by_row(x), turn if self.halves else None)
        tally.rows_are_samples = len(x) == done.samples
        with_row_0 = tally.halves[turn if self.halves else 0]
        is_finite = np.isfinite(with_row_0.squares + tally.sample_means.mean).all()
        if not is_finite and done.not_finite is None:
            done.not_finite = place[0]
        earlier = done.tallies.get(place)  # a subclass may cut its batch into pieces
        done.tallies[place] = earlier.pooled(tally) if earlier else tally
        return tally

    def add(self, done: Pass) -> None:
        rows = [len(tensor) for tensor in floats_in(done.output).values() if tensor.ndim > 1]
        for place, tally in done.tallies.items():
            tally.rows_are_samples &= max(rows, default=np.inf) >= done.samples  # or they are nodes
            earlier = self.tallies.get(place)
            self.tallies[place] = earlier.pooled(tally) if earlier else tally
        for (name, _), values in done.averages.items():
            halves, turn = self.averages.setdefault(name, [Moments()] * 2), self.batches % 2
            halves[turn] = halves[turn].pooled(Moments.of(values[None], each=done.samples or 1))
        self.batches += 1

    def places(self, name: str) -> list[Tally]:
        return [tally for (own, _), tally in self.tallies.items() if own == name]

    def whole(self, name: str) -> Tally | None:
        places = self.places(name)
        return reduce(Tally.pooled, places) if places else None

    def values(self, half: int | None = None) -> dict[str, Values]:
        """What each norm should store, judged by all the samples or by half of them."""
        halves: dict[str, list[Moments]] = {}
        for (name, _), tally in self.tallies.items():
            earlier = halves.get(name, [Moments()] * 2)
            halves[name] = list(map(Moments.pooled, earlier, tally.halves))
        found: dict[str, Values] = {}
        for name, both in (halves | self.averages).items():
            part = both[half] if half is not None and both[half].size else Moments.pooled(*both)
            found[name] = part.mean if name in self.averages else part.statistics()
        return found


def _by_row(x: torch.Tensor) -> tuple[Array, Array | None, int]:
    """Each row's mean and variance in each channel, and the number of values behind them."""
    if x.ndim == 2:
        return as_array(x), None, 1
    values = x.flatten(2).to(torch.promote_types(x.dtype, torch.float32))
    means = values.mean(2, keepdim=True)
    variances = (values - means).square_().mean(2)
    return as_array(means[:, :, 0]), as_array(variances), values.shape[2]
