"""Choose the batches to read, and copy them so that a model cannot write into the user's."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sized
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, IterableDataset

from bnlab.progress import progress_bar
from bnlab.words import say

MOST_BATCHES = 50


def require_batches(given: Any, name: str) -> None:
    """Each of these could be iterated, but would give single samples or keys."""
    if isinstance(given, torch.Tensor | np.ndarray | Mapping):
        advice = "Put one batch in a list, as [x], or cut a tensor into batches with x.split(64)."
    elif isinstance(given, Dataset) and not isinstance(given, IterableDataset):
        advice = "Put it in the DataLoader that you train with."
    elif isinstance(given, str) or not isinstance(given, Iterable):
        advice = ""
    else:
        return
    kind = type(given).__name__
    raise TypeError(f"{name} must be a DataLoader or a list of batches, not a {kind}. {advice}")


def sample_of(batches: Iterable[Any]) -> tuple[Iterable[Any], int | None]:
    """At most MOST_BATCHES of them, and their number if they stand for the whole loader.

    The start of sorted data is one class, so where possible they are spread from end to end.
    """
    length = length_of(batches)
    if length is not None and length <= MOST_BATCHES:
        return islice(batches, MOST_BATCHES), length
    places = set(np.linspace(0, (length or 1) - 1, MOST_BATCHES).astype(int).tolist())
    if isinstance(batches, list | tuple):
        return (batches[place] for place in sorted(places)), MOST_BATCHES
    can_skip = type(batches) is DataLoader and not isinstance(batches.dataset, IterableDataset)
    if length and can_skip and isinstance(batches, DataLoader) and batches.batch_sampler:
        rows = islice(batches.batch_sampler, length)
        chosen = [list(each) for place, each in enumerate(rows) if place in places]
        same = ("collate_fn", "num_workers", "worker_init_fn", "multiprocessing_context")
        options = {name: getattr(batches, name) for name in same}
        return DataLoader(batches.dataset, batch_sampler=chosen, **options), MOST_BATCHES
    return islice(batches, MOST_BATCHES), None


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
            f"{name} gave no batch. A generator can be read only once, and a DataLoader with "
            "drop_last=True is empty if its data is smaller than one batch."
        )


def each_tensor(change: Callable[[torch.Tensor], torch.Tensor], batch: Any) -> Any:
    """A batch of the same form, with `change` applied to every tensor in it."""
    if isinstance(batch, torch.Tensor):
        return change(batch)
    if isinstance(batch, MutableMapping):
        twin = copy.copy(batch)
        twin.update({key: each_tensor(change, item) for key, item in batch.items()})
        return twin
    if isinstance(batch, list | tuple):
        items = [each_tensor(change, item) for item in batch]
        return getattr(batch, "_make", type(batch))(items)  # `_make` builds a named tuple
    return batch


def tensors_in(value: Any) -> list[torch.Tensor]:
    """The tensors in a batch or an output, however they are nested."""
    if isinstance(value, torch.Tensor):
        return [value]
    if isinstance(value, Mapping):
        value = list(value.values())
    elif hasattr(value, "__dataclass_fields__"):
        value = [getattr(value, name) for name in value.__dataclass_fields__]
    items = value if isinstance(value, list | tuple) else []
    return [tensor for item in items for tensor in tensors_in(item)]
