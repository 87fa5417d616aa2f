"""The error that training reduces."""

import numpy as np

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_classes, as_floats, require_finite
from bnlab.inputs.tables import labels_of, require_same_labels
from bnlab.words import say


def softmax_cross_entropy(logits: Array, labels: Array) -> tuple[float, Array]:
    """Return E, the mean of -log(probability of the right class), and dE/dlogits: (6.1).

    >>> from bnlab import nn
    >>> E, dlogits = nn.softmax_cross_entropy([[0, 0]], labels=[1])
    >>> round(E, 3), dlogits
    (0.693, array([[ 0.5, -0.5]]))
    """
    require_same_labels(labels_of(labels)[:1], labels_of(logits), "labels", "logits")
    logits = as_floats(logits, "logits")
    if logits.ndim != 2 or logits.size == 0:
        raise ValueError(
            say("logits must have shape (m, classes), not {shape}.", shape=logits.shape)
        )
    require_finite(logits, "logits")
    loss, dlogits = cross_entropy(logits, as_classes(labels, "labels", *logits.shape))
    return float(loss), dlogits


def cross_entropy(logits: Array, labels: Array) -> tuple[Array, Array]:
    """The formula alone. Given several batches along a first axis, it returns an E for each."""
    m, right = labels.shape[-1], (*np.indices(labels.shape, sparse=True), labels)
    shifted = logits - logits.max(axis=-1, keepdims=True)  # the same softmax, with no overflow
    log_probability = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    dlogits = np.exp(log_probability)
    dlogits[right] -= 1
    return -log_probability[right].sum(axis=-1, dtype=np.float64) / m, dlogits / m
