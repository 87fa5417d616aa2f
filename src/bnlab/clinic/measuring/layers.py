"""A model's modules, the modes that they can be in, and the settings of its batch norms."""

from typing import Any

from torch import nn
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.modules.instancenorm import _InstanceNorm

from bnlab.clinic.findings import Build, Norm, Unregistered
from bnlab.clinic.measuring.tensors import as_array
from bnlab.clinic.moments import Statistics

Modes = dict[str, bool]  # whether each module is in training mode

OTHER_NORMS = (nn.LayerNorm, nn.GroupNorm, nn.RMSNorm, _InstanceNorm)
PYTORCHS_OWN = set(vars(nn.Module()))


def modules_of(model: nn.Module) -> tuple[dict[str, nn.Module], list[Unregistered]]:
    """Also those in plain lists and dicts, under the names that they would have if registered."""
    modules, unregistered = dict(model.named_modules()), []
    waiting, known = list(modules.items()), set(modules.values())
    for owner, module in waiting:
        for attribute in (name for name in vars(module) if name not in PYTORCHS_OWN):
            value = vars(module)[attribute]
            items = _modules_in(value)
            if all(item in known for item in items.values()):
                continue
            unregistered.append(Unregistered(owner, attribute, isinstance(value, dict)))
            for key, item in items.items():
                found = list(item.named_modules(known, f"{owner}.{attribute}.{key}".lstrip(".")))
                modules.update(found)
                waiting += found
    return modules, unregistered


def _modules_in(value: Any) -> dict[str, nn.Module]:
    if isinstance(value, list | tuple):
        value = {str(k): item for k, item in enumerate(value)} if _all_modules(value) else {}
    is_fit = isinstance(value, dict) and _all_modules(value.values())
    return value if is_fit and all(isinstance(key, str) for key in value) else {}


def _all_modules(items: Any) -> bool:
    return all(isinstance(item, nn.Module) for item in items)


def unwrapped(module: nn.Module) -> nn.Module:
    """Without the wrappers that spread it over devices or compile it. They have their own mode."""
    while isinstance(module, nn.DataParallel) or "_orig_mod" in module._modules:
        (module,) = module.children()
    return module


class Layers:
    """It switches the modes of the model, so that must be a copy."""

    def __init__(self, model: nn.Module) -> None:
        self.modules, unregistered = modules_of(model)
        in_training = unwrapped(model).training
        self.handed = self._modes()
        if not in_training:
            model.train()  # which may be overridden, to hold some norms
        self.training = self._modes()
        model.eval()
        self.evaluation = self._modes() if in_training else self.handed
        self.calm = {  # as after model.eval(), if it reached every module
            name: mode and not any(each.holds(name) for each in unregistered)
            for name, mode in self._modes().items()
        }
        self._learns = any(each.requires_grad for each in model.parameters())
        modules = self.modules.items()
        self.norms = {n: self._describe(n, m) for n, m in modules if isinstance(m, _BatchNorm)}
        self.build = Build(
            in_training,
            sum(isinstance(module, OTHER_NORMS) for _, module in modules),
            [name for name, each in model.named_parameters() if not each.isfinite().all()],
            unregistered,
            {name for name in self.modules if self.evaluation[name] and not self.calm[name]},
            [n for n, m in modules if isinstance(m, _InstanceNorm) and m.track_running_stats],
            {name for name, module in modules if _is_untouched(module)},
            any(getattr(module, "batch_first", True) is False for _, module in modules),
        )

    def switch(self, modes: Modes) -> None:
        for name, module in self.modules.items():
            vars(module)["training"] = modes[name]

    def _modes(self) -> Modes:
        return {name: module.training for name, module in self.modules.items()}

    def _describe(self, name: str, layer: Any) -> Norm:
        stores = layer.running_mean is not None and layer.running_var is not None
        buffers = layer.running_mean, layer.running_var
        stored = Statistics(*map(as_array, buffers)) if stores else None
        # A norm without gamma and beta counts as frozen if all the layers beside it are.
        beside = self.modules.get(name.rpartition(".")[0], layer)
        parameters = list(layer.parameters()) or list(beside.parameters())
        frozen = bool(parameters) and not any(each.requires_grad for each in parameters)
        rests = frozen and self._learns and not self.handed[name]
        return Norm(
            name,
            layer.eps,
            layer.momentum if stores and layer.track_running_stats else None,
            stored,
            spoilt=stored is not None and not stored.is_usable(),
            tracks=layer.track_running_stats,
            uses_batch=self.handed[name] or not stores,
            trains=self.training[name] or not stores,
            frozen=frozen,
            held=stores and (rests or not self.training[name]),
            is_plain=type(layer) in (nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d),
        )


def _is_untouched(module: nn.Module) -> bool:
    """Whether it stores a mean of 0 and a variance of 1, as a norm does before it is trained."""
    buffers = [each for each in module.buffers(recurse=False) if each.is_floating_point()]
    return len(buffers) == 2 and not buffers[0].any() and bool((buffers[1] == 1).all())
