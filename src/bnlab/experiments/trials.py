"""One of the playground's experiments: train a small network on three seeds, and look inside."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from bnlab import nn
from bnlab.datasets.dataset import Dataset
from bnlab.experiments.comparing import SEEDS, Runs
from bnlab.experiments.side_by_side import BATCH, SideBySide
from bnlab.inputs import Array, NotFiniteError
from bnlab.inputs.arrays import as_dtype
from bnlab.inputs.settings import require_count, require_number
from bnlab.nn.threads import one_thread
from bnlab.nn.training import endless_batches

WIDTH, STEPS, VALIDATE_EVERY = 24, 160, 20
VALIDATION_ROWS = 500
PROBES = 8  # the sizes are averaged over this many batches


class Sizes(NamedTuple):
    """A row per seed and a column per hidden layer. A seed that has diverged has NaN.

    `activations` is a unit's standard deviation across the batch. `gradients` is the typical
    dE/dweight. Both are averaged over the layer as a root mean square.
    """

    activations: Array
    gradients: Array


@dataclass(frozen=True)
class Trial(Runs):
    """The runs, with the sizes inside the networks `before` and `after` training."""

    before: Sizes
    after: Sizes


@one_thread()
@np.errstate(all="ignore")  # an overflow is recorded as a diverged run
def trial(
    data: Dataset,
    norm: str | None,
    *,
    depth: int,
    batch_size: int,
    lr: float,
    weights: float = 1,
    activation: str = "relu",
    seeds: tuple[int, ...] = SEEDS,
) -> Trial:
    """Train `depth` hidden layers by SGD. Their starting weights are `weights` times He's."""
    _require_settings(data, norm, depth, batch_size, lr, weights)
    if not seeds:
        raise ValueError("seeds is empty, so there is nothing to train.")
    net = SideBySide(_start(data, depth, weights, activation, seeds), norm, activation)
    each_seed = [islice(_full_batches(data, batch_size, seed), STEPS) for seed in seeds]
    batches = np.array(list(zip(*each_seed, strict=True)))  # (steps, seeds, m)
    chosen = np.random.default_rng(0).permutation(len(data.x_val))[:VALIDATION_ROWS]
    x_train, x_val = (as_dtype(x, np.dtype(np.float32)) for x in (data.x_train, data.x_val[chosen]))
    y_val = data.y_val[chosen]
    histories = [nn.History() for _ in seeds]

    def learn_from(rows: Array) -> list[float]:
        logits = net.forward(x_train[rows], training=True)
        losses, dlogits = zip(*map(_error, logits, data.y_train[rows]), strict=True)
        net.backward(np.array(dlogits))
        return list(losses)

    def validate(step: int) -> None:
        for history, logits in zip(histories, net.forward(x_val, training=False), strict=True):
            if _goes_on(history, loss := _error(logits, y_val)[0], step):
                history.steps.append(step)
                history.val_loss.append(loss)
                history.val_accuracy.append(float(np.mean(logits.argmax(axis=1) == y_val)))

    def sizes() -> Sizes:
        squares = []
        for rows in batches[:PROBES]:
            learn_from(rows)
            spreads = [block.x.var(BATCH, np.float64).mean(-1) for block in net.blocks[1:]]
            slopes = [np.square(b.dweight, dtype=np.float64).mean((1, 2)) for b in net.blocks[:-1]]
            squares.append([spreads, slopes])
        found = np.sqrt(np.mean(squares, axis=0)).mT
        found[:, [history.diverged for history in histories]] = np.nan
        return Sizes(*found)

    before = sizes()
    validate(0)
    for step, rows in enumerate(batches, start=1):
        for history, loss in zip(histories, learn_from(rows), strict=True):
            if _goes_on(history, loss, step):
                history.train_loss.append(loss)
        if all(history.diverged for history in histories):
            break
        net.step(lr)
        if step % VALIDATE_EVERY == 0:
            validate(step)
    return Trial(histories, before, sizes())


def _start(
    data: Dataset, depth: int, factor: float, activation: str, seeds: tuple[int, ...]
) -> list[Array]:
    """The weights with which `nn.mlp` starts, those of the hidden layers times `factor`."""
    sizes = [data.x_train.shape[1], *[WIDTH] * depth, data.y_train.max() + 1]
    nets = [nn.mlp(sizes, activation=activation, seed=seed) for seed in seeds]
    drawn = [[a.weight.value for a in net.layers if isinstance(a, nn.Linear)] for net in nets]
    *hidden, last = map(np.array, zip(*drawn, strict=True))
    return [*(np.float32(factor) * weight for weight in hidden), last]


def _full_batches(data: Dataset, batch_size: int, seed: int) -> Iterator[Array]:
    """An epoch's last batch may have another size. It is left out."""
    batches = endless_batches(len(data.x_train), batch_size, seed)
    return (rows for rows in batches if len(rows) == batch_size)


def _error(logits: Array, labels: Array) -> tuple[float, Array]:
    """The loss and its gradient. They are NaN for a seed that has diverged."""
    try:
        return nn.softmax_cross_entropy(logits, labels)
    except NotFiniteError:
        return np.nan, logits * np.nan


def _goes_on(history: nn.History, loss: float, step: int) -> bool:
    if not history.diverged and not np.isfinite(loss):
        history.diverged_at = step
    return not history.diverged


def _require_settings(
    data: Dataset, norm: str | None, depth: int, batch_size: int, lr: float, weights: float
) -> None:
    if not isinstance(data, Dataset) or data.x_train.ndim != 2:
        raise TypeError("data must be a Dataset with one flat row per sample, as mnist() gives.")
    if norm not in (None, "batch", "layer"):
        raise ValueError(f'norm must be None, "batch" or "layer", not {norm!r}.')
    require_count(depth, "depth")
    require_count(batch_size, "batch_size")
    if not 2 <= batch_size <= len(data.x_train) / 2:
        raise ValueError(
            f"batch_size must be from 2 to half of the {len(data.x_train)} training samples, "
            f"not {batch_size}."
        )
    require_number(lr, "The learning rate")
    require_number(weights, "weights")
