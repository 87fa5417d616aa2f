"""Work out how a model takes a batch, and leave the labels out."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch

from bnlab.words import say

Call = Callable[[Any, Any], Any]

LABELS = {"label", "labels", "target", "targets"}


class RunError(ValueError):
    """The model raised an error in each way that it was called."""

    def __init__(self, where: str, errors: list[tuple[str, Exception]], has_call: bool) -> None:
        said = [f"{type(error).__name__}: {error}" for _, error in errors]
        self.first = said[0].partition("\n")[0]
        lines = [
            "  " + say("{call} raised {error}", call=words, error=text)
            for (words, _), text in zip(errors, said, strict=True)
        ]
        advice = say(
            "If it is called in another way, or needs its input prepared, pass "
            "call=lambda model, batch: ..."
        )
        heading = say("The model could not run on {where}:", where=where)
        super().__init__("\n".join([heading, *lines, *[advice] * (not has_call)]))


class Way(NamedTuple):
    """One way to call a model: as the user would write it, and as a function."""

    words: str
    call: Call


def ways_to_call(model: torch.nn.Module, batch: Any, name: str = "batch") -> list[Way]:
    """The ways that suit this batch and the arguments of `forward`, the likeliest first."""
    arguments = inspect.signature(model.forward).parameters.values()
    named = [a for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD)]
    needed = [a.name for a in named if a.default is a.empty]
    whole = Way(f"model({name})", lambda model, batch: model(batch))

    if isinstance(batch, list | tuple) and batch:
        if (count := len(needed)) > 1 and not isinstance(batch[0], Mapping):
            return [Way(f"model(*{name}[:{count}])", lambda model, batch: model(*batch[:count]))]
        inner = ways_to_call(model, batch[0], f"{name}[0]")
        ways = [*(Way(way.words, _on_first(way.call)) for way in inner), whole]
        masks = [a.name for a in named[1:] if "mask" in a.name or "length" in a.name]
        if masks and len(batch) > 1 and _is_a_mask(batch[1], batch[0], len(batch), masks[0]):
            words = f"model({name}[0], {masks[0]}={name}[1])"
            ways.insert(0, Way(words, lambda model, b: model(b[0], **{masks[0]: b[1]})))
        return ways
    if not isinstance(batch, Mapping):
        return [whole]

    ways, keys = [whole], [key for key in batch if key not in LABELS or key in needed]
    takes_any = any(a.kind is a.VAR_KEYWORD for a in arguments)
    if fits := [a.name for a in named if a.name in keys] or (keys if takes_any else []):
        words = ", ".join(f"{key}={name}[{key!r}]" for key in fits)
        by_name = Way(f"model({words})", lambda model, b: model(**{key: b[key] for key in fits}))
        ways.insert(0, by_name)
    tables = [key for key in keys if getattr(batch[key], "ndim", 0) > 1]
    if len(tables) == 1:
        ways.append(Way(f"model({name}[{tables[0]!r}])", lambda model, b: model(b[tables[0]])))
    return ways


def _is_a_mask(second: Any, first: Any, items: int, argument: str) -> bool:
    """Whether the second of a batch's items is for this optional argument, and not the labels."""
    if not (isinstance(first, torch.Tensor) and isinstance(second, torch.Tensor)):
        return False
    if "length" in argument:
        return items > 2 and second.shape == first.shape[:1]
    fits = second.ndim > 1 and len(second) == len(first) and second.shape[-1] in first.shape[1:]
    return fits and bool(((second == 0) | (second == 1)).all())


def _on_first(call: Call) -> Call:
    return lambda model, batch: call(model, batch[0])
