"""The training loop, and the record that it keeps."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

import numpy as np

from bnlab.datasets.dataset import Dataset, as_samples
from bnlab.inputs import Array, NotFiniteError
from bnlab.inputs.arrays import as_classes
from bnlab.inputs.settings import require_count, require_number
from bnlab.inputs.tables import column_names, labels_of, require_same_labels
from bnlab.nn.base import Layer, Parameter
from bnlab.nn.columns import check_columns
from bnlab.nn.guards import all_or_nothing, running
from bnlab.nn.losses import softmax_cross_entropy
from bnlab.nn.optimizers import Optimizer
from bnlab.progress import progress_bar
from bnlab.words import say

EVALUATION_ROWS = 1000  # validation runs in pieces of this size, to bound the memory it needs

Error = Callable[[Array, Array], tuple[Any, Array]]  # logits and labels in, E and dE/dlogits out


@dataclass
class History:
    """What happened in one run. `val_loss[k]` was measured after `steps[k]` training steps.

    >>> from bnlab import nn
    >>> nn.History(steps=[0, 10, 20], val_accuracy=[0.1, 0.8, 0.9]).steps_to(0.75)
    10
    """

    train_loss: list[float] = field(default_factory=list)  # one per step, on that step's batch
    steps: list[int] = field(default_factory=list)
    val_loss: list[float] = field(default_factory=list)
    val_accuracy: list[float] = field(default_factory=list)
    diverged_at: int | None = None  # the step at which NaN or infinity appeared

    def record(self, step: int, loss: float, accuracy: float) -> None:
        """Add one validation."""
        self.steps.append(step)
        self.val_loss.append(loss)
        self.val_accuracy.append(accuracy)

    @property
    def diverged(self) -> bool:
        return self.diverged_at is not None

    @property
    def final_accuracy(self) -> float:
        """The last validation accuracy, or NaN if the run diverged."""
        return math.nan if self.diverged else self.val_accuracy[-1]

    @property
    def final_loss(self) -> float:
        """The last validation loss, or NaN if the run diverged."""
        return math.nan if self.diverged else self.val_loss[-1]

    def steps_to(self, accuracy: float) -> float:
        """The first measured step with at least this validation accuracy; infinity if none."""
        require_number(accuracy, say("The accuracy to reach"), high=1)
        measured = zip(self.steps, self.val_accuracy, strict=True)
        return next((step for step, reached in measured if reached >= accuracy), math.inf)

    def __repr__(self) -> str:
        if self.diverged:
            return say("History(diverged at step {step})", step=self.diverged_at)
        count = len(self.train_loss)
        if not self.steps:
            return say("History({count} steps)", count=count)
        facts = {"count": count, "accuracy": self.final_accuracy}
        return say("History({count} steps, validation accuracy {accuracy:.1%})", **facts)


def minibatches(rows: int, batch_size: int, rng: np.random.Generator | None) -> list[Array]:
    """Deal the row numbers into one epoch's batches: shuffled by `rng`, or in order if None.

    A leftover of half a batch or less joins the batch before it. On its own it would give batch
    norm poor statistics, or none at all if it were a single row.

    >>> from bnlab import nn
    >>> nn.minibatches(7, 3, rng=None)
    [array([0, 1, 2]), array([3, 4, 5, 6])]
    """
    require_count(batch_size, "batch_size")
    order = np.arange(rows) if rng is None else rng.permutation(rows)
    cuts = [0, *range(batch_size, rows - batch_size // 2, batch_size), rows]
    return [order[start:end] for start, end in pairwise(cuts)]


def endless_batches(rows: int, batch_size: int, seed: int) -> Iterator[Array]:
    """The batches of one epoch after another, shuffled afresh for each.

    >>> from bnlab import nn
    >>> batches = nn.endless_batches(7, 3, seed=0)
    >>> [len(next(batches)) for _ in range(5)]
    [3, 4, 3, 4, 3]
    """
    rng = np.random.default_rng(seed)
    while True:
        yield from minibatches(rows, batch_size, rng)


def train_step(net: Layer, x: Array, labels: Array, optimizer: Optimizer) -> float:
    """Take one step and return the loss before it. A batch that is refused changes nothing.

    >>> from bnlab import nn
    >>> net, sgd = nn.Linear(1, 2, std=0, seed=0), nn.SGD(1)
    >>> [round(nn.train_step(net, [[-1], [1]], [0, 1], sgd), 2) for _ in range(3)]
    [0.69, 0.31, 0.19]
    """
    _require_optimizer(optimizer)
    require_same_labels(labels_of(labels)[:1], labels_of(x), "labels", "x")
    with all_or_nothing(net):
        check_columns(net, column_names(x), training=True)
        return _step(net, net.parameters(), x, labels, optimizer)


def _step(
    net: Layer,
    parameters: list[Parameter],
    x: Array,
    labels: Array,
    optimizer: Optimizer,
    error: Error = softmax_cross_entropy,
) -> Any:
    """Forward, error, backward, update: the four lines of all training."""
    logits = net.forward(x, training=True)
    loss, dlogits = error(logits, labels)
    net.backward_parameters(dlogits)
    optimizer.step(parameters)
    return loss


def _require_optimizer(given: object) -> None:
    if isinstance(given, type) or not hasattr(given, "step"):
        raise TypeError(
            say("optimizer must be like nn.SGD(0.1) or nn.Adam(0.001), not {given!r}.", given=given)
        )


def evaluate(net: Layer, x: Array, labels: Array) -> tuple[float, float]:
    """Return the loss and the accuracy (from 0 to 1) in evaluation mode.

    >>> from bnlab import nn
    >>> loss, accuracy = nn.evaluate(nn.ReLU(), [[3, 0], [3, 0]], labels=[0, 1])
    >>> round(loss, 2), accuracy
    (1.55, 0.5)
    """
    check_columns(net, column_names(x), training=False)
    x, labels = as_samples(x, labels, "x", "labels")
    pieces = np.split(x, range(EVALUATION_ROWS, len(x), EVALUATION_ROWS))
    with all_or_nothing(net):
        logits = np.concatenate([net.forward(piece, training=False) for piece in pieces])
    loss, _ = softmax_cross_entropy(logits, labels)
    return loss, float(np.mean(logits.argmax(axis=1) == labels))


def fit(
    net: Layer,
    data: Dataset,
    optimizer: Optimizer,
    batch_size: int = 200,
    epochs: int = 10,
    seed: int = 0,
    *,
    steps: int | None = None,
    validate_every: int | None = None,
    progress: bool = True,
) -> History:
    """Train `net` in place. `seed` decides the order of the batches.

    If `steps` is given, training takes that many and `epochs` is not used.
    Validation runs before the first step, after the last, and every `validate_every` steps (once
    per epoch by default). A run that reaches NaN or infinity stops and is marked as diverged.

    >>> from bnlab import datasets, nn
    >>> net = nn.mlp([784, 20, 10], "batch")
    >>> nn.fit(net, datasets.mnist(), nn.SGD(1), epochs=2, progress=False).final_accuracy > 0.8
    True
    """
    require_count(epochs, "epochs")
    if not hasattr(data, "x_train"):
        raise TypeError(say("data must be a datasets.Dataset(x_train, y_train, x_val, y_val)."))
    check_columns(net, column_names(data), training=True)
    data = Dataset(data.x_train, data.y_train, data.x_val, data.y_val)  # bad data is no divergence
    per_epoch = len(minibatches(len(data.x_train), batch_size, None))
    steps = epochs * per_epoch if steps is None else steps
    require_count(steps, "steps")
    batches = islice(endless_batches(len(data.x_train), batch_size, seed), steps)
    validate_every = per_epoch if validate_every is None else validate_every
    require_count(validate_every, "validate_every")
    history = History()

    def look(step: int) -> None:
        if step == 0:
            outputs = net.forward(data.x_val[:1], training=False).shape[-1]
            as_classes(data.y_train, "y_train", len(data.x_train), outputs)
        if step % validate_every == 0 or step == steps:
            history.record(step, *evaluate(net, data.x_val, data.y_val))
        bar.update(step - bar.n)

    with progress_bar(steps, say("steps"), say("training"), show=progress) as bar:
        history.train_loss, history.diverged_at = train(net, data, optimizer, batches, look)
        if history.diverged:
            bar.set_description_str(say("diverged"))
    return history


def train(
    net: Layer,
    data: Dataset,
    optimizer: Optimizer,
    batches: Iterable[Array],
    look: Callable[[int], None],
    error: Error = softmax_cross_entropy,
) -> tuple[list[Any], int | None]:
    """The loop behind `fit` and every experiment: a step on each batch of row numbers.

    `look(step)` is called before the first step and after each. Returns the loss of each step,
    and the step at which NaN or infinity ended the run, if any did.
    """
    _require_optimizer(optimizer)
    losses, parameters, step = [], net.parameters(), 0
    with running(net), np.errstate(all="ignore"):  # an overflow is reported as a divergence
        try:
            look(step)
            for step, rows in enumerate(batches, start=1):
                x, labels = data.x_train[rows], data.y_train[rows]
                losses.append(_step(net, parameters, x, labels, optimizer, error))
                look(step)
        except NotFiniteError:
            return losses, step
    return losses, None
