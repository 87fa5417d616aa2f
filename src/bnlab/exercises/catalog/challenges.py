"""Exercises that ask for an input on which some wrong code shows its fault."""

import numpy as np

from bnlab import nn
from bnlab.exercises.exercise import Challenge
from bnlab.exercises.records import Cause
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm
from bnlab.words import Note

EPS = 1e-5


def _unusable(values: Array) -> Cause | None:
    if values.ndim != 1 or len(values) < 2 or not np.isfinite(values).all():
        return Cause("not a list of numbers", "Give one flat list of two or more finite numbers.")
    return None


def _telling_batch(x: Array) -> Note:
    if problem := _unusable(x):
        return problem
    spread, right = x.std(), batch_norm(x, eps=EPS).x_hat
    if not np.isfinite(spread):
        return Cause("overflow", "Your numbers are too large to square. The fault is about ε.")
    gap = np.abs(right - (x - x.mean()) / (spread + EPS)).max()
    facts = {"gap": gap, "sigma": spread}
    if gap > 0.5:
        return Note(
            "praise",
            "The two formulas differ by {gap:.2f} on your batch, whose σ is {sigma:.4g}.",
            **facts,
        )
    close = Note("close", "The two formulas differ by only {gap:.2g}.", **facts)
    if spread > 3e-4:
        return Cause(
            "spread too large",
            "Your batch has σ = {sigma:.4g}, and beside that, ε counts for too little in (1.3).",
            **facts,
        ).then(close)
    return Cause(
        "spread too small",
        "Your batch has σ = {sigma:.2g}, so small that both formulas give nearly 0. See (1.3).",
        **facts,
    ).then(close)


def _breaking_logits(logits: Array, label: Array) -> Note:
    if logits.ndim == 0 and label.ndim == 1:
        return Cause("results in another order", "End with `return logits, label`: logits first.")
    if problem := _unusable(logits):
        return problem
    if label.size != 1 or label.item() not in range(len(logits)):
        return Cause("no such class", "`label` must be one of 0 to {last}.", last=len(logits) - 1)
    error = abs(nn.softmax_cross_entropy(logits[None], label.reshape(1))[0])
    if not error < 0.1:
        return Cause(
            "error too large",
            "The true error is {error:.4g}. By (6.1), it is small only if the right class leads.",
            error=error,
        )
    if not np.isnan(np.exp(logits) / np.exp(logits).sum()).any():
        return Cause(
            "nothing overflows",
            "The line still works: its largest power of e is {largest:.3g}. What can you change "
            "without changing the probabilities in (6.1)?",
            largest=np.exp(logits).max(),
        )
    return Note("praise", "The true error is {error:.2g}, and the line gives NaN.", error=error)


TASKS = [
    Challenge("telling_batch() -> x", _telling_batch, part="1.3"),
    Challenge("breaking_logits() -> logits, label", _breaking_logits, part="6.1"),
]
