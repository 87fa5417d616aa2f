"""Choose the batches to read."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, IterableDataset

from bnlab.progress import progress_bar
from bnlab.words import say


def require_batches(given: Any, name: str) -> None:
    """Each of these could be iterated, but would give single samples or keys."""
    if isinstance(given, torch.Tensor | np.ndarray | Mapping):
        advice = say(
            "Put one batch in a list, as [x], or cut a tensor into batches with x.split(64)."
        )
    elif isinstance(given, Dataset) and not isinstance(given, IterableDataset):
        advice = say("Put it in the DataLoader that you train with.")
    elif isinstance(given, str) or not isinstance(given, Iterable):
        advice = ""
    else:
        return
    kind = type(given).__name__
    raise TypeError(
        say(
            "{name} must be a DataLoader or a list of batches, not a {kind}. {advice}",
            name=name,
            kind=kind,
            advice=advice,
        )
    )


def sample_of(batches: Iterable[Any], most: int) -> tuple[Iterable[Any], int | None]:
    """No more than `most` of them, and their number if they stand for the whole loader.

    The start of sorted data is one class, so where possible they are spread from end to end.
    """
    length = length_of(batches)
    if length is not None and length <= most:
        return islice(batches, most), length
    places = set(np.linspace(0, (length or 1) - 1, most).astype(int).tolist())
    if isinstance(batches, list | tuple):
        return (batches[place] for place in sorted(places)), most
    can_skip = type(batches) is DataLoader and not isinstance(batches.dataset, IterableDataset)
    if length and can_skip and isinstance(batches, DataLoader) and batches.batch_sampler:
        rows = islice(batches.batch_sampler, length)
        chosen = [list(each) for place, each in enumerate(rows) if place in places]
        same = ("collate_fn", "num_workers", "worker_init_fn", "multiprocessing_context")
        options = {name: getattr(batches, name) for name in same}
        return DataLoader(batches.dataset, batch_sampler=chosen, **options), most
    return islice(batches, most), None


def length_of(batches: Iterable[Any]) -> int | None:
    try:
        return len(batches) if isinstance(batches, Sized) else None
    except TypeError:  # a DataLoader has a length only if its dataset has one
        return None


def with_progress(batches: Iterable[Any], length: int | None, name: str) -> Iterator[Any]:
    """Yield the batches. If there are none, that is an error."""
    count = 0
    with progress_bar(length, say("batches"), name, stay=False) as bar:
        for batch in batches:
            yield batch
            count += 1
            bar.update()
    if not count:
        raise ValueError(
            say(
                "{name} gave no batch. A generator can be read only once, and a DataLoader with "
                "drop_last=True is empty if its data is smaller than one batch.",
                name=name,
            )
        )
