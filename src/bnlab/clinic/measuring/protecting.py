"""Keep the user's model and the global random state as they were."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from types import CellType, FunctionType
from typing import Any, TypeVar

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from bnlab.words import say

Model = TypeVar("Model", bound=torch.nn.Module)


class _Detaching(TorchFunctionMode):
    """PyTorch will not copy a computed tensor, such as a pruned weight. Copy its values."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.Tensor.__deepcopy__ and not args[0].is_leaf:
            return args[0].detach().clone()
        return func(*args, **kwargs or {})


def copy_of(model: Model) -> Model:
    """A copy that can be measured, or an error that says why there is none."""
    if not isinstance(model, torch.nn.Module):
        raise TypeError(
            say("model must be a torch.nn.Module, not a {kind}.", kind=type(model).__name__)
        )
    for module in model.modules():
        if isinstance(module, torch.jit.ScriptModule):
            raise TypeError(
                say("A TorchScript model hides its norms. Pass it before it is scripted.")
            )
        if isinstance(module, torch.nn.parallel.DistributedDataParallel):
            raise TypeError(
                say("A distributed model waits for other processes. Pass model.module.")
            )
    if any(map(torch.nn.parameter.is_lazy, [*model.parameters(), *model.buffers()])):
        raise ValueError(say("The model has lazy layers that have never run. Train it first."))
    copies: dict[int, Any] = {}
    try:
        with _Detaching():
            twin = deepcopy(model, copies)
    except Exception as error:
        raise ValueError(
            say(
                "The model cannot be copied, and the clinic works only on a copy. copy.deepcopy "
                "said: {error}\nRemove what cannot be copied, such as an open file or a lock. Or "
                "build a new model, and give it this one's state_dict.",
                error=error,
            )
        ) from error
    for module in twin.modules():
        tables: list[dict[Any, Any]] = [vars(module), module._forward_hooks]
        for table in (*tables, module._forward_pre_hooks):
            functions = {key: f for key, f in table.items() if isinstance(f, FunctionType)}
            table.update({key: _rebound(function, copies) for key, function in functions.items()})
    return twin


def _rebound(function: FunctionType, copies: dict[int, Any]) -> FunctionType:
    """Functions are not copied, so a hook like `lambda *a: self.keep(a)` needs the new `self`."""
    cells = list(function.__closure__ or ())
    for k, cell in enumerate(cells):
        if cell != CellType() and id(cell.cell_contents) in copies:  # a cell may be empty
            cells[k] = CellType(copies[id(cell.cell_contents)])
    code, defaults = function.__code__, function.__defaults__
    new = FunctionType(code, function.__globals__, None, defaults, tuple(cells))
    new.__kwdefaults__ = function.__kwdefaults__
    return new


@contextmanager
def same_random_state(device: torch.device, other_draw: bool = False) -> Iterator[None]:
    """Put back PyTorch's, NumPy's and Python's generators, which loaders and models draw from."""
    python, numpy = random.getstate(), np.random.get_state(legacy=False)  # noqa: NPY002
    try:
        devices = [] if device.type == "cpu" else [device]
        with torch.random.fork_rng(devices, device_type=device.type):
            if other_draw:  # one step on, each generator gives other numbers
                torch.rand(1, device=device), random.random(), np.random.rand()  # noqa: NPY002
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002
