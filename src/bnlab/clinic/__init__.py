"""Find what is wrong with a PyTorch model's norms and its two modes, and repair its statistics.

`measuring/` runs the model, and is the only part of bnlab that imports PyTorch. It hands plain
`findings` to the `rules`. The `report` puts their outcomes into words, and adds the `cures`.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from bnlab.clinic.report import Fault, Report

if TYPE_CHECKING:
    import torch

__all__ = ["Fault", "Report", "diagnose", "recomputed"]

Model = TypeVar("Model", bound="torch.nn.Module")


def diagnose(
    model: "torch.nn.Module",
    train_batches: Iterable[Any],
    val_batches: Iterable[Any] | None = None,
    score: Callable[[Any, Any], Any] | None = None,
    max_batches: int = 50,
    *,
    call: Callable[[Any, Any], Any] | None = None,
) -> Report:
    """Examine a copy of `model` on at most `max_batches` of each kind, as you train with them.

    Repairs are tried on the copy, if the batches have class labels or there is a
    `score(outputs, batch)`, which is higher for better outputs.

    If the model is not called as `model(x)` or
    `model(**batch)`, say how: `call=lambda model, batch: model(batch["left"], batch["right"])`.

    >>> import torch; from bnlab import clinic
    >>> batches = (5 + torch.randn(640, 4)).split(64)
    >>> [fault.code for fault in clinic.diagnose(torch.nn.BatchNorm1d(4).eval(), batches).faults]
    ['stale_statistics']
    """
    from bnlab.clinic.measuring.examining import examine

    return Report.of(examine(model, train_batches, val_batches, score, max_batches, call))


def recomputed(
    model: Model,
    batches: Iterable[Any],
    layers: Iterable[str] | None = None,
    *,
    call: Callable[[Any, Any], Any] | None = None,
) -> Model:
    """A copy of `model` whose running statistics are those of all the `batches`, pooled exactly.

    The batches are read once, to their end, and should be shuffled. Only the norms named in
    `layers` change: by default, all that are not held on purpose. `call` is as in `diagnose`.

    >>> import torch; from bnlab import clinic
    >>> clinic.recomputed(torch.nn.BatchNorm1d(1), [torch.tensor([[1.0], [3.0]])]).running_var
    tensor([2.])
    """
    from bnlab.clinic.measuring.repairing import with_new_statistics

    return with_new_statistics(model, batches, layers, call)
