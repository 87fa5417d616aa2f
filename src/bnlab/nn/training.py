"""The training loop, and the record that it keeps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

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

EVALUATION_ROWS = 1000  # validation runs in pieces of this size, to bound the memory it needs


@dataclass
class History:
    """What happened in one run. `val_loss[k]` was measured after `steps[k]` training steps."""

    train_loss: list[float] = field(default_factory=list)  # one per step, on that step's batch
    steps: list[int] = field(default_factory=list)
    val_loss: list[float] = field(default_factory=list)
    val_accuracy: list[float] = field(default_factory=list)
    diverged_at: int | None = None  # the step at which NaN or infinity appeared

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
        require_number(accuracy, "The accuracy to reach", high=1)
        measured = zip(self.steps, self.val_accuracy, strict=True)
        return next((step for step, reached in measured if reached >= accuracy), math.inf)

    def __repr__(self) -> str:
        if self.diverged:
            return f"History(diverged at step {self.diverged_at})"
        ending = f", validation accuracy {self.final_accuracy:.1%}" if self.steps else ""
        return f"History({len(self.train_loss)} steps{ending})"


def minibatches(rows: int, batch_size: int, rng: np.random.Generator | None) -> list[Array]:
    """Deal the row numbers into one epoch's batches: shuffled by `rng`, or in order if None.

    A leftover of half a batch or less joins the batch before it. On its own it would give batch
    norm poor statistics, or none at all if it were a single row.
    """
    require_count(batch_size, "batch_size")
    order = np.arange(rows) if rng is None else rng.permutation(rows)
    cuts = [0, *range(batch_size, rows - batch_size // 2, batch_size), rows]
    return [order[start:end] for start, end in pairwise(cuts)]


def endless_batches(rows: int, batch_size: int, seed: int) -> Iterator[Array]:
    """The batches of one epoch after another, shuffled afresh for each."""
    rng = np.random.default_rng(seed)
    while True:
        yield from minibatches(rows, batch_size, rng)


def train_step(net: Layer, x: Array, labels: Array, optimizer: Optimizer) -> float:
    """Take one step and return the loss before it. A batch that is refused changes nothing."""
    _require_optimizer(optimizer)
    require_same_labels(labels_of(labels)[:1], labels_of(x), "labels", "x")
    with all_or_nothing(net):
        check_columns(net, column_names(x), training=True)
        return _step(net, net.parameters(), x, labels, optimizer)


def _step(
    net: Layer, parameters: list[Parameter], x: Array, labels: Array, optimizer: Optimizer
) -> float:
    """Forward, error, backward, update: the four lines of all training."""
    logits = net.forward(x, training=True)
    loss, dlogits = softmax_cross_entropy(logits, labels)
    net.backward_parameters(dlogits)
    optimizer.step(parameters)
    return loss


def _require_optimizer(given: object) -> None:
    if isinstance(given, type) or not hasattr(given, "step"):
        raise TypeError(f"optimizer must be like nn.SGD(0.1) or nn.Adam(0.001), not {given!r}.")


def evaluate(net: Layer, x: Array, labels: Array) -> tuple[float, float]:
    """Return the loss and the accuracy (from 0 to 1) in evaluation mode."""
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
    """
    require_count(epochs, "epochs")
    _require_optimizer(optimizer)
    if not hasattr(data, "x_train"):
        raise TypeError("data must be a datasets.Dataset(x_train, y_train, x_val, y_val).")
    check_columns(net, column_names(data), training=True)
    data = Dataset(data.x_train, data.y_train, data.x_val, data.y_val)  # bad data is no divergence
    per_epoch = len(minibatches(len(data.x_train), batch_size, None))
    steps = epochs * per_epoch if steps is None else steps
    require_count(steps, "steps")
    batches = islice(endless_batches(len(data.x_train), batch_size, seed), steps)
    validate_every = per_epoch if validate_every is None else validate_every
    require_count(validate_every, "validate_every")
    history, parameters, step = History(), net.parameters(), 0

    def validate() -> None:
        loss, accuracy = evaluate(net, data.x_val, data.y_val)
        history.steps.append(step)
        history.val_loss.append(loss)
        history.val_accuracy.append(accuracy)

    # NumPy's overflow warnings are off because the outcome is recorded in `diverged_at`.
    with (
        running(net),
        np.errstate(all="ignore"),
        progress_bar(steps, "steps", show=progress) as bar,
    ):
        try:
            outputs = net.forward(data.x_val[:1], training=False).shape[-1]
            as_classes(data.y_train, "y_train", len(data.x_train), outputs)
            validate()
            for step, rows in enumerate(batches, start=1):
                loss = _step(net, parameters, data.x_train[rows], data.y_train[rows], optimizer)
                history.train_loss.append(loss)
                if step % validate_every == 0 or step == steps:
                    validate()
                bar.update()
        except NotFiniteError:
            history.diverged_at = step
            bar.set_description_str("diverged")
    return history
