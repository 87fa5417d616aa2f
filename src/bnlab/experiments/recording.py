"""Record what goes on inside a network while it trains, to be looked at afterwards."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from bnlab import nn
from bnlab.datasets import Dataset
from bnlab.inputs import Array
from bnlab.inputs.arrays import require_finite
from bnlab.inputs.settings import require_count
from bnlab.nn.training import train
from bnlab.nn.watching import received_by
from bnlab.words import say

WATCHED_ROWS = 1000
ACTIVATIONS = nn.ReLU, nn.LeakyReLU, nn.Sigmoid


@dataclass(frozen=True)
class Recording:
    """`values[k]` holds the watched numbers, (samples, units), after `steps[k]` steps."""

    steps: Array
    values: Array
    diverged_at: int | None = None

    def percentiles(self, unit: int) -> Array:
        """The 15th, 50th and 85th percentile of one unit at each step: shape (3, steps)."""
        return np.percentile(self.values[:, :, unit], [15, 50, 85], axis=1)

    def jitter(self) -> float:
        """How far a typical unit's mean moves between recordings, in standard deviations."""
        moves = np.abs(np.diff(self.values.mean(axis=1), axis=0))
        return float(np.median(moves / self.values.std(axis=1)[1:]))

    def drift(self) -> Array:
        """For each unit, the distance between the highest and lowest that its median has been."""
        return np.asarray(np.ptp(np.median(self.values, axis=1), axis=0))


def record_unit_inputs(
    net: nn.Layer,
    data: Dataset,
    optimizer: nn.Optimizer,
    *,
    batch_size: int,
    steps: int,
    every: int,
    seed: int,
) -> Recording:
    """Train `net`, and every so often record what its last activation function receives.

    The inputs are up to 1,000 validation samples. They pass through a copy of the network in
    training mode: that shows what training sees, and leaves the running statistics alone.

    >>> from bnlab import datasets, experiments, nn
    >>> net, schedule = nn.mlp([784, 5, 10]), dict(batch_size=50, steps=4, every=2, seed=0)
    >>> experiments.record_unit_inputs(net, datasets.mnist(), nn.SGD(0.1), **schedule).values.shape
    (3, 1000, 5)
    """
    require_count(steps, "steps")
    require_count(every, "every")
    activations = [layer for layer in net.walk() if isinstance(layer, ACTIVATIONS)]
    if not activations:
        raise ValueError(
            say("This network has no activation to watch: ReLU, LeakyReLU or Sigmoid.")
        )
    batches = islice(nn.endless_batches(len(data.x_train), batch_size, seed), steps)
    recorded: dict[int, Array] = {}

    def look(step: int) -> None:
        if step % every == 0:
            values = received_by(activations[-1], net, data.x_val[:WATCHED_ROWS], training=True)
            require_finite(values, "activations")
            recorded[step] = values

    _, diverged_at = train(net, data, optimizer, batches, look)
    return Recording(np.array(list(recorded)), np.array(list(recorded.values())), diverged_at)
