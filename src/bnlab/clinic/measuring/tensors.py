"""The tensors in a batch or an output, however they are nested."""

import copy
from collections.abc import Callable, Hashable, Iterator, Mapping, MutableMapping
from dataclasses import fields, is_dataclass
from typing import Any

import torch

from bnlab.inputs import Array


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
    if is_dataclass(batch):
        other = copy.copy(batch)
        for field in fields(batch):
            object.__setattr__(other, field.name, each_tensor(change, getattr(batch, field.name)))
        return other
    return batch


def _walk(value: Any, path: tuple[Hashable, ...] = ()) -> Iterator[tuple[Hashable, torch.Tensor]]:
    if isinstance(value, torch.Tensor):
        if value.layout == torch.strided and not value.is_nested:
            yield path or (0,), value  # in training, it may be the first of several
    elif isinstance(value, list | tuple | Mapping):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _walk(item, (*path, key))
    elif is_dataclass(value):
        yield from _walk({each.name: getattr(value, each.name) for each in fields(value)}, path)


def tensors_in(value: Any) -> list[torch.Tensor]:
    return [tensor for _, tensor in _walk(value)]


def floats_in(value: Any) -> dict[Hashable, torch.Tensor]:
    """By the indices and keys that lead to each."""
    return {path: t for path, t in _walk(value) if t.is_floating_point() and t.numel()}


def samples_in(batch: Any) -> int:
    """The length of the last flat tensor, such as the labels, if the first has such an axis."""
    shapes = [tensor.shape for tensor in tensors_in(batch) if tensor.ndim]
    flat = [shape[0] for shape in shapes if len(shape) == 1 and shape[0] in shapes[0][:2]]
    return flat[-1] if flat else shapes[0][0] if shapes else 0


def last_samples(batch: Any, count: int) -> Any:
    """A batch of the same form, with only its last samples."""
    size = samples_in(batch)

    def cut(tensor: torch.Tensor) -> torch.Tensor:
        axes = [axis for axis, length in enumerate(tensor.shape[:2]) if length == size]
        return tensor.narrow(axes[0], size - count, count) if axes else tensor

    return each_tensor(cut, batch)


def joined(batches: list[Any]) -> Any:
    """One batch with the samples of all, or None if their shapes differ."""
    shapes = [[tensor.shape for tensor in tensors_in(batch)] for batch in batches]
    if any(each != shapes[0] for each in shapes) or any(shape[:1] != (1,) for shape in shapes[0]):
        return None
    parts = zip(*map(tensors_in, batches), strict=True)
    return each_tensor(lambda _: torch.cat(next(parts)), batches[0])


def is_sound(tensor: torch.Tensor) -> bool:
    """Minus infinity is allowed, since a masked logit may be that. NaN fails any comparison."""
    return bool(tensor.max() < torch.inf)


def as_array(tensor: torch.Tensor) -> Array:
    return tensor.detach().cpu().to(torch.float64, copy=True).numpy()


def thinned(tensor: torch.Tensor, most: int) -> Array:
    """No more than about `most` of its numbers. An odd step lands in every channel in turn."""
    return as_array(tensor.flatten()[:: tensor.numel() // most | 1])
