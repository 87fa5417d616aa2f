"""The Case, the tasks (a loss and a metric each) and the training loop."""

import copy
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional as F

from . import data


class Case(NamedTuple):
    model: nn.Module
    train: Iterable
    val: Iterable
    fault: str | None
    metric: Callable
    score: Callable | None = None
    call: Callable | None = None


def accuracy(logits, labels):
    return (logits.argmax(1) == labels).float().mean().item()


def r_squared(outputs, targets):
    return 1 - (F.mse_loss(outputs, targets) / targets.var()).item()


def mean_iou(logits, masks):
    guess = logits.argmax(1)
    pairs = [(guess == k, masks == k) for k in range(logits.shape[1])]
    return sum(((a & b).sum() / (a | b).sum().clamp(min=1)).item() for a, b in pairs) / len(pairs)


class Task(NamedTuple):
    """How to get outputs and targets from a batch, and how to compare them."""

    criterion: Callable = F.cross_entropy
    measure: Callable = accuracy
    forward: Callable = lambda model, batch: model(*batch[:-1])
    target: Callable = lambda batch: batch[-1]

    def loss(self, model, batch):
        return self.criterion(self.forward(model, batch), self.target(batch))

    def score(self, outputs, batch):
        return self.measure(outputs, self.target(batch))

    @torch.no_grad()
    def metric(self, model, batches):
        pairs = [(self.forward(model, batch), self.target(batch)) for batch in batches]
        outputs, targets = zip(*pairs, strict=True)
        return self.measure(torch.cat(outputs), torch.cat(targets))


CLASSES = Task()
MASKS = Task(measure=mean_iou)
VALUES = Task(F.mse_loss, r_squared)
RECONSTRUCTION = VALUES._replace(forward=lambda model, batch: model(batch[0]))
HUGGING_FACE = Task(
    forward=lambda model, batch: model(**batch).logits, target=lambda batch: batch["labels"]
)
IMAGE_KEYS = ("pixel_values", "labels")
TEXT_KEYS = ("input_ids", "attention_mask", "labels")


def seeded(build, *args, **options):
    torch.manual_seed(0)
    return build(*args, **options)


def fit(model, batches, loss=CLASSES.loss, epochs=2, lr=4e-3, enter=None, after_step=None):
    """Train with Adam and a rate that falls to zero; `enter` may set modes after `train()`."""
    optimizer = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], lr)
    steps = epochs * len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda i: min(1, 2 - 2 * i / steps))
    model.train()
    if enter:
        enter(model)
    for _ in range(epochs):
        for batch in batches:
            value = loss(model, batch)
            if value is None or not value.isfinite():
                continue
            value.backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            if after_step:
                after_step(model)
    return model.eval()


def hand_over(model, batches, task=CLASSES, fault=None, scored=False, call=None):
    train, val = batches
    metric = partial(task.metric, batches=val)
    return Case(model, train, val, fault, metric, task.score if scored else None, call)


def trained(model, batches, task=CLASSES, fault=None, scored=False, call=None, **options):
    fit(model, batches[0], task.loss, **options)
    return hand_over(model, batches, task, fault, scored, call)


@cache
def _pretrained(build):
    return fit(seeded(build), data.loaders(data.digits())[0])


def pretrained(build):
    """A private copy of a digit classifier that is trained only once."""
    model = copy.deepcopy(_pretrained(build))
    torch.manual_seed(0)
    return model


def batch_norms(model):
    return [m for m in model.modules() if isinstance(m, nn.modules.batchnorm._BatchNorm)]


def hold_norms(model):
    for norm in batch_norms(model):
        norm.eval()


def with_momentum(model, momentum):
    for norm in batch_norms(model):
        norm.momentum = momentum
    return model
