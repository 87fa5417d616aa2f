"""Small networks, really trained on the digits: healthy, or with one fault each."""

import copy
import statistics
from functools import cache
from typing import NamedTuple

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from bnlab import clinic, datasets
from bnlab.clinic.measuring.protecting import copy_of

DIGITS = datasets.halved(datasets.mnist())
X, X_VAL = (torch.tensor(x).reshape(-1, 1, 14, 14) for x in (DIGITS.x_train, DIGITS.x_val))
Y, Y_VAL = torch.tensor(DIGITS.y_train), torch.tensor(DIGITS.y_val)


def dense():
    layers = [nn.Flatten()]
    for inputs in (196, 64, 64):
        layers += [nn.Linear(inputs, 64), nn.BatchNorm1d(64), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.Dropout(0.3), nn.Linear(64, 10))


def convolutional():
    layers = []
    for inputs, stride in ((1, 2), (16, 1), (16, 2)):
        layers += [nn.Conv2d(inputs, 16, 3, stride, 1), nn.BatchNorm2d(16), nn.ReLU(inplace=True)]
    head = [nn.Linear(256, 32), nn.BatchNorm1d(32), nn.ReLU(), nn.Linear(32, 10)]
    return nn.Sequential(*layers, nn.Flatten(), *head)


class Residual(nn.Module):
    """Reads an image as a sequence of rows."""

    def __init__(self):
        super().__init__()
        self.first, self.last = nn.Conv1d(14, 32, 1), nn.Linear(32 * 14, 10)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.BatchNorm1d(32), nn.GELU(), nn.Conv1d(32, 32, 3, padding=1))
            for _ in range(3)
        )

    def forward(self, x):
        x = self.first(x[:, 0])
        for block in self.blocks:
            x = x + block(x)
        return self.last(x.flatten(1))


ARCHITECTURES = {"dense": dense, "convolutional": convolutional, "residual": Residual}


def norms_of(model):
    return [m for m in model.modules() if isinstance(m, nn.modules.batchnorm._BatchNorm)]


def loader(x=X, y=Y, size=64, shuffle=True):
    return DataLoader(TensorDataset(x, y), size, shuffle, drop_last=True)


def logits(output):
    return getattr(output, "logits", output)


def trained(model, batches, steps=180):
    optimizer = torch.optim.Adam(model.parameters(), 0.003)
    model.train()
    while steps > 0:
        for x, y in batches:
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits(model(x)), y).backward()
            optimizer.step()
            if (steps := steps - 1) == 0:
                break
    return model.eval()


def accuracy(model, x=X_VAL):
    with torch.no_grad():
        return (logits(model(x)).argmax(1) == Y_VAL).float().mean().item()


def codes(report):
    return [fault.code for fault in report.faults]


def names_for_a_fix(model, train, val=None, call=None):
    """What a reader of the README has."""
    names = {"model": copy_of(model), "train_loader": train, "val_loader": val}
    return names | {"clinic": clinic, "call": call}


def after_fix(model, train, val=None, call=None):
    """Run the first fault's lines, as the user would."""
    names = names_for_a_fix(model, train, val, call)
    exec(clinic.diagnose(model, train, val, call=call).faults[0].fix, names)
    return names.get("repaired", names["model"])


class Case(NamedTuple):
    """`fault` must be reported. `also` may be, since they are true of the model too."""

    model: nn.Module
    train: DataLoader
    val: DataLoader
    fault: str | None = None
    also: tuple[str, ...] = ()


@cache
def cases(make, seed):
    """Every case that can be made of the networks that `make` builds, by name."""
    torch.manual_seed(seed)
    train, val = loader(), loader(X_VAL, Y_VAL, 100, shuffle=False)
    healthy, order, val_order = trained(make(), train), Y.argsort(), Y_VAL.argsort()

    def changed(model, **settings):
        for norm in norms_of(model):
            for name, value in settings.items():
                setattr(norm, name, value)
        return model

    def retrained(batches, steps=180, **settings):
        return trained(changed(make(), **settings), batches, steps)

    by_class, pairs = loader(X[order], Y[order], shuffle=False), loader(size=2)
    poisoned, frozen = copy.deepcopy(healthy), copy.deepcopy(healthy).train()
    with torch.no_grad():
        poisoned.train()(X[:8] * torch.nan)
    norms_of(frozen)[0].requires_grad_(False)
    stale = ("stale_statistics",)
    found = {
        "healthy": Case(healthy, train, val),
        "healthy, sorted validation": Case(
            healthy, train, loader(X_VAL[val_order], Y_VAL[val_order], 5, shuffle=False)
        ),
        "healthy, 64 samples": Case(
            healthy, loader(X[:64], Y[:64], 32), loader(X_VAL[:16], Y_VAL[:16], 16)
        ),
        "healthy, batches of 16": Case(retrained(loader(size=16), 400), loader(size=16), val),
        "stale": Case(retrained(train, 80, momentum=0.001), train, val, "stale_statistics"),
        "shifted": Case(healthy, train, loader(0.5 * X_VAL + 0.4, Y_VAL), "shifted_data"),
        "training mode": Case(copy.deepcopy(healthy).train(), train, val, "batch_dependent"),
        "sorted": Case(retrained(by_class), by_class, val, "sorted_batches", stale),
        "poisoned": Case(poisoned.eval(), train, val, "not_finite"),
        "momentum": Case(retrained(train, momentum=0.99), train, val, "copied_momentum", stale),
        "frozen": Case(frozen, train, val, "frozen_but_updating", ("batch_dependent",)),
    }
    if make is not Residual:  # whose norms get 14 values from each sample
        found["pairs"] = Case(retrained(pairs), pairs, val, "small_batches", stale)
    shared = make()
    width = statistics.mode(norm.num_features for norm in norms_of(shared))
    alike = [norm for norm in norms_of(shared) if norm.num_features == width][:3]
    names = [name for name, module in shared.named_modules() if module in alike]
    for name in names[1:]:
        parent, _, child = name.rpartition(".")
        setattr(shared.get_submodule(parent), child, alike[0])
    found["shared"] = Case(trained(shared, train), train, val, "shared_layer", stale)
    return found
