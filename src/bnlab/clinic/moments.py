"""Means and variances of each channel, pooled over batches without keeping the batches."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bnlab.inputs import Array


class Statistics(NamedTuple):
    """What a batch norm subtracts, and the variance that it divides by."""

    mean: Array
    var: Array

    def is_usable(self) -> bool:
        return bool(np.isfinite(self).all() and (self.var >= 0).all())

    def offsets(self, truth: "Statistics", eps: float) -> tuple[Array, Array]:
        """How far each mean is off, in true standard deviations, and each ratio of those."""
        own, true = (np.sqrt(var + max(eps, 1e-30)) for var in (self.var, truth.var))
        return (self.mean - truth.mean) / true, own / true

    def gap(self, truth: "Statistics", eps: float) -> float:
        """Both offsets as one number for the layer. It is 0 if the two agree."""
        shift, ratio = self.offsets(truth, eps)
        return float(np.sqrt(np.mean(shift**2 + np.log(ratio) ** 2)))


class Moments(NamedTuple):
    """A number of values, their mean, and the sum of their squared deviations."""

    size: int = 0
    mean: Array = np.zeros(())
    squares: Array = np.zeros(())

    @classmethod
    def of(cls, means: Array, variances: Array | None = None, each: int = 1) -> "Moments":
        """Pool rows that stand for `each` values apiece. With no variances, rows are values."""
        if not len(means):
            return cls()
        mean = means.sum(axis=0) / len(means)
        gaps = means - mean
        squares = np.einsum("ij,ij->j", gaps, gaps)
        if variances is not None:
            squares += variances.sum(axis=0)
        return cls(each * len(means), mean, each * squares)

    def pooled(self, other: "Moments") -> "Moments":
        """Equation (13.8), for two parts."""
        if not (self.size and other.size):
            return self if self.size else other
        size, gap = self.size + other.size, other.mean - self.mean
        between = gap**2 * (self.size * other.size / size)
        mean = self.mean + gap * (other.size / size)
        return Moments(size, mean, self.squares + other.squares + between)

    def statistics(self, unbiased: bool = True) -> Statistics:
        return Statistics(self.mean, self.squares / max(self.size - unbiased, 1))


@dataclass
class Tally:
    """What one batch norm has received at one place in the model."""

    # The samples go to the two halves in turn. How far the halves disagree shows the noise.
    halves: tuple[Moments, Moments] = field(default_factory=lambda: (Moments(), Moments()))
    sample_means: Moments = field(default_factory=Moments)
    batch_means: Moments = field(default_factory=Moments)  # each counts once for every sample
    sizes: Counter[int] = field(default_factory=Counter)  # of batches, in values per channel
    rows_are_samples: bool = True  # and not, say, the tokens of all the sentences

    @classmethod
    def of(cls, means: Array, variances: Array | None, each: int, turn: int | None) -> "Tally":
        """One batch, given each row's mean and variance.

        Row 0 goes to half number `turn`. With no `turn`, all go to the first half.
        """
        if turn is None:
            first, second = Moments.of(means, variances, each), Moments()
        else:
            first, second = (
                Moments.of(means[k::2], None if variances is None else variances[k::2], each)
                for k in (turn, 1 - turn)
            )
        samples = first.pooled(second) if variances is None else Moments.of(means)
        batch = Moments(samples.size, samples.mean)
        return cls((first, second), samples, batch, Counter([each * len(means)]))

    def pooled(self, other: "Tally") -> "Tally":
        return Tally(
            (self.halves[0].pooled(other.halves[0]), self.halves[1].pooled(other.halves[1])),
            self.sample_means.pooled(other.sample_means),
            self.batch_means.pooled(other.batch_means),
            self.sizes + other.sizes,
            self.rows_are_samples and other.rows_are_samples,
        )

    @property
    def whole(self) -> Moments:
        return self.halves[0].pooled(self.halves[1])

    @property
    def batches(self) -> int:
        return self.sizes.total()

    @property
    def usual_size(self) -> int:
        """The values per channel in a batch of middle size. A short last one does not count."""
        return sorted(self.sizes.elements())[self.batches // 2]

    def sorting_ratio(self) -> float:
        """The variance of the batch means, over what shuffling would give: equation (14.2)."""
        between = self.batch_means.squares / (self.batches - 1)
        shuffled = self.sample_means.statistics().var
        varies = shuffled > 1e-10 * (self.whole.statistics().var + self.whole.mean**2)
        return float(np.mean(between[varies] / shuffled[varies])) if varies.any() else 1.0

    def could_show_sorting(self) -> bool:
        if not self.rows_are_samples or self.batches < 2:
            return False
        fully_sorted = (self.sample_means.size - 1) / (self.batches - 1)
        return fully_sorted > self._highest_by_chance()

    def looks_sorted(self) -> bool:
        return self.could_show_sorting() and self.sorting_ratio() > self._highest_by_chance()

    def _highest_by_chance(self) -> float:
        """Shuffled batches pass this less than once in 8,000 tries, if their means are normal."""
        t = 9 / (self.batches - 1)  # Laurent and Massart's bound on chi-squared, for exp(-9)
        return max(3, 1 + 2 * t**0.5 + 2 * t)
