"""One of the playground's experiments: train a small network on three seeds, and look inside."""

from copy import deepcopy
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any, NamedTuple

import numpy as np

from bnlab import nn
from bnlab.datasets.dataset import Dataset
from bnlab.experiments.comparing import SEEDS, Runs
from bnlab.experiments.side_by_side import BATCH, Block
from bnlab.inputs import Array
from bnlab.inputs.arrays import as_dtype, require_finite
from bnlab.inputs.settings import require_count, require_number
from bnlab.nn.losses import cross_entropy
from bnlab.nn.training import train
from bnlab.words import say

WIDTH, STEPS, VALIDATE_EVERY = 24, 160, 20
VALIDATION_ROWS = 500
PROBES = 8  # the sizes are averaged over this many batches

Seeds = tuple[int, ...]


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
    seeds: Seeds = SEEDS,
) -> Trial:
    """Train `depth` hidden layers by SGD. Their starting weights are `weights` times He's.

    >>> from bnlab import datasets, experiments
    >>> experiments.trial(datasets.mnist(), "batch", depth=2, batch_size=8, lr=0.1).accuracy > 0.7
    array([ True,  True,  True])
    """
    _require_settings(data, norm, depth, batch_size, lr, weights)
    if not seeds:
        raise ValueError(say("seeds is empty, so there is nothing to train."))
    net = _network(data, norm, depth, weights, activation, seeds)
    chosen = np.random.default_rng(0).permutation(len(data.x_val))[:VALIDATION_ROWS]
    x_train, x_val = (as_dtype(x, np.dtype(np.float32)) for x in (data.x_train, data.x_val[chosen]))
    data = Dataset(x_train, data.y_train, x_val, data.y_val[chosen])
    each_seed = [_full_batches(len(x_train), batch_size, seed) for seed in seeds]
    batches, validations = np.stack(each_seed, axis=1), {}  # (steps, seeds, m)

    def look(step: int) -> None:
        if step % VALIDATE_EVERY == 0:
            logits = net.forward(data.x_val, training=False)
            losses, _ = cross_entropy(logits, np.tile(data.y_val, (len(seeds), 1)))
            validations[step] = np.array([losses, (logits.argmax(-1) == data.y_val).mean(-1)])
            require_finite(
                np.fmin.reduce(losses), say("The best loss")
            )  # stop if all have diverged

    before = _sizes(deepcopy(net), data, batches)
    losses, _ = train(net, data, nn.SGD(lr), batches, look, cross_entropy)
    runs = [_history(seed, losses, validations) for seed in range(len(seeds))]
    after = _sizes(net, data, batches)
    after[:, [run.diverged for run in runs]] = np.nan
    return Trial(runs, Sizes(*before), Sizes(*after))


def _network(
    data: Dataset, norm: str | None, depth: int, factor: float, activation: str, seeds: Seeds
) -> nn.Sequential:
    """It starts with the weights of `nn.mlp`, those of the hidden layers times `factor`."""
    sizes = [data.x_train.shape[1], *[WIDTH] * depth, data.y_train.max() + 1]
    nets = [nn.mlp(sizes, activation=activation, seed=seed) for seed in seeds]
    drawn = [[a.weight.value for a in net.layers if isinstance(a, nn.Linear)] for net in nets]
    *hidden, last = map(np.array, zip(*drawn, strict=True))
    layers = list(nets[0].layers)  # its activations serve as they are
    layers[::2] = [*(Block(np.float32(factor) * w, norm) for w in hidden), Block(last, None)]
    return nn.Sequential(*layers)


def _full_batches(rows: int, batch_size: int, seed: int) -> Array:
    """An epoch's last batch may have another size. It is left out."""
    batches = (
        each for each in nn.endless_batches(rows, batch_size, seed) if len(each) == batch_size
    )
    return np.array(list(islice(batches, STEPS)))


def _history(seed: int, losses: list[Array], validations: dict[int, Array]) -> nn.History:
    """One seed's part, up to its first loss that is not finite."""
    run = nn.History([float(each[seed]) for each in losses])
    measured = [
        *enumerate(run.train_loss, start=1),
        *((s, v[0, seed]) for s, v in validations.items()),
    ]
    run.diverged_at = min((step for step, loss in measured if not np.isfinite(loss)), default=None)
    for step, scores in validations.items():
        if run.diverged_at is None or step < run.diverged_at:
            run.record(step, *scores[:, seed].tolist())
    run.train_loss = list(takewhile(np.isfinite, run.train_loss[: run.diverged_at]))
    return run


def _sizes(net: nn.Sequential, data: Dataset, batches: Array) -> Array:
    """The two arrays of `Sizes`, from steps that change no parameter."""
    blocks: list[Any] = net.layers[::2]
    squares = []

    def look(step: int) -> None:
        if step:
            spreads = [block.saved[0].var(BATCH, np.float64).mean(-1) for block in blocks[1:]]
            slopes = [np.square(b.weight.grad, dtype=np.float64).mean((1, 2)) for b in blocks[:-1]]
            squares.append([spreads, slopes])

    net.frozen = True
    train(net, data, nn.SGD(0), batches[:PROBES], look, cross_entropy)
    return np.asarray(np.sqrt(np.mean(squares, axis=0)).mT)


def _require_settings(
    data: Dataset, norm: str | None, depth: int, batch_size: int, lr: float, weights: float
) -> None:
    if not isinstance(data, Dataset) or data.x_train.ndim != 2:
        raise TypeError(
            say("data must be a Dataset with one flat row per sample, as mnist() gives.")
        )
    if norm not in (None, "batch", "layer"):
        raise ValueError(say('norm must be None, "batch" or "layer", not {norm!r}.', norm=norm))
    require_count(depth, "depth")
    require_count(batch_size, "batch_size")
    if not 2 <= batch_size <= len(data.x_train) / 2:
        raise ValueError(
            say(
                "batch_size must be from 2 to half of the {count} training samples, not "
                "{batch_size}.",
                count=len(data.x_train),
                batch_size=batch_size,
            )
        )
    require_number(lr, say("The learning rate"))
    require_number(weights, "weights")
