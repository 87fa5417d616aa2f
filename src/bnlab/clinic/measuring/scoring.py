"""Score a model's outputs: by the user's function, or by class labels that the batch holds."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import torch

from bnlab.clinic.effects import LARGE_GAIN, Trial
from bnlab.clinic.measuring.calling import LABELS
from bnlab.clinic.measuring.intake import Pass
from bnlab.clinic.measuring.tensors import floats_in, tensors_in
from bnlab.clinic.moments import Tally
from bnlab.inputs import Array
from bnlab.words import say

Score = Callable[[Any, Any], Any]

IGNORED = 255  # the usual label of a pixel that does not count; negative ones do not count either


class Marks(NamedTuple):
    """A mark for each sample of a batch, or one for all of them, and the weight of each."""

    values: Array
    weights: Array
    classes: Array | None = None  # how often each was said, and how often it was true
    output: Hashable = None  # which one was marked
    accuracy: "Marks | None" = None  # beside the user's score


def marks_of(done: Pass, score: Score | None, loader: str) -> Marks | None:
    outputs = floats_in(done.output).items()
    found = (_accuracy(*output, labels) for labels in _labels_in(done) for output in outputs)
    accuracy = next((marks for marks in found if marks), None)
    if score is None:
        return accuracy
    try:
        with torch.no_grad():
            value = float(score(done.output, done.batch))
    except Exception as error:
        raise ValueError(
            say(
                "score(outputs, batch) must give one number. On {loader} it raised {kind}: {error}",
                loader=loader,
                kind=type(error).__name__,
                error=error,
            )
        ) from error
    return Marks(np.array([value]), np.array([done.samples or 1.0]), accuracy=accuracy)


def trial_of(
    before: list[Marks | None], after: list[Marks | None], loader: str, is_trusted: bool = False
) -> Trial | None:
    """None if there is no score, or if the supposed labels have nothing to do with the outputs.

    Labels are trusted if they have proved themselves on the other loader.
    """
    pairs = [(a, b) for a, b in zip(before, after, strict=True) if a and b]
    pairs = [(a, b) for a, b in pairs if a.output == b.output and len(a.values) == len(b.values)]
    if not pairs:
        return None
    sides = [list(side) for side in zip(*pairs, strict=True)]
    old, new = (np.concatenate([marks.values for marks in side]) for side in sides)
    weights = np.concatenate([marks.weights for marks in sides[0]])
    has_labels = sides[0][0].classes is not None
    if has_labels and not (is_trusted or any(map(beats_guessing, sides))):
        return None
    known = np.isfinite(old) & np.isfinite(new)
    if known.any():
        old, new, weights = old[known], new[known], weights[known]
    scores = np.nan_to_num([np.average(each, weights=weights) for each in (old, new)], nan=-np.inf)
    error = (new - old).std(ddof=1) / np.sqrt(len(old)) if known.sum() > 1 else 0
    trial = Trial(float(scores[0]), float(scores[1]), float(error), loader, has_labels)
    other = trial_of([a.accuracy for a, _ in pairs], [b.accuracy for _, b in pairs], loader)
    is_disputed = other and trial.hurts and other.helps and other.gain > LARGE_GAIN
    return trial._replace(is_disputed=bool(is_disputed))


def labels_of(marks: list[Marks | None]) -> Tally | None:
    """The true classes, if each sample has one. They show best whether batches are sorted."""
    counts = [m.classes[1] for m in marks if m and m.classes is not None and m.weights.max() == 1]
    if len(counts) < len(marks) or len({len(each) for each in counts}) != 1:
        return None
    present = np.flatnonzero(np.sum(counts, axis=0))
    rows = (np.repeat(present, each[present])[:, None] == present for each in counts)
    return reduce(Tally.pooled, (Tally.of(each.astype(float), None, 1, 0) for each in rows))


def beats_guessing(marked: Sequence[Marks | None]) -> bool:
    """Guessing, here, gives the same answers to the samples in another order."""
    if not (side := [marks for marks in marked if marks and marks.classes is not None]):
        return False
    values, weights = (np.concatenate([marks[k] for marks in side]) for k in (0, 1))
    counts = [marks.classes for marks in side if marks.classes is not None]
    said, true = sum(each for each in counts if each.shape == counts[0].shape) / weights.sum()
    chance = said @ true
    lead = np.average(values, weights=weights) - chance
    return bool(lead > 0.1 * (1 - chance) + 2 * np.sqrt(chance * abs(1 - chance) / weights.sum()))


def _labels_in(done: Pass) -> list[torch.Tensor]:
    """The tensors that could be labels, the likeliest first."""
    batch = done.batch
    named = [batch[key] for key in batch if key in LABELS] if isinstance(batch, Mapping) else []
    return tensors_in(named) or [t for t in tensors_in(batch)[:0:-1] if id(t) not in done.inputs]


def _accuracy(path: Hashable, output: torch.Tensor, labels: torch.Tensor) -> Marks | None:
    if not (output.ndim and labels.numel() and labels.ndim):
        return None
    if (found := _classes(output, labels)) is None:
        return None
    said, true = (each.cpu().numpy().reshape(len(labels), -1) for each in found[:2])
    count = found[2]
    counts = (true >= 0) & (true < count)
    if not counts.all() and not (counts.any() and (counts | (true < 0) | (true == IGNORED)).all()):
        return None
    weights = counts.sum(axis=1)
    classes = np.array([np.bincount(each[counts], minlength=count) for each in (said, true)])
    return Marks((said == true).sum(axis=1) / np.maximum(weights, 1), weights, classes, path)


def _classes(
    output: torch.Tensor, labels: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor, int] | None:
    """The classes that were said, the true ones, and how many there are, if the two fit."""
    if _axes(output) == _axes(labels):
        if labels.ndim == 2 and labels.shape[1] > 1 and _are_shares(labels):
            return output.reshape(labels.shape).argmax(1), labels.float().argmax(1), labels.shape[1]
        if ((labels == 0) | (labels == 1)).all():
            middle = 0.5 if output.min() >= 0 and output.max() <= 1 else 0
            return (output > middle).long().reshape(labels.shape), labels.long(), 2
        return None
    if labels.is_floating_point() or output.ndim < 2:
        return None
    for axis in (-1, 1) if output.ndim == 3 else (1, -1):
        if _axes(said := output.argmax(axis)) == _axes(labels):
            return said.reshape(labels.shape), labels.long(), output.shape[axis]
    return None


def _axes(tensor: torch.Tensor) -> list[int]:
    return [size for size in tensor.shape if size > 1]


def _are_shares(labels: torch.Tensor) -> bool:
    return bool((labels >= 0).all() and ((labels.sum(1).float() - 1).abs() < 1e-2).all())
