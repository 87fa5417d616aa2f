"""Find the faults that only a class can have: in what it keeps from one call to the next."""

from typing import Any

import numpy as np

from bnlab.exercises.records import Cause
from bnlab.exercises.running.comparing import agree
from bnlab.inputs import Array
from bnlab.nn import SGD, Parameter
from bnlab.norms.family import batch_norm

D, STEPS = 3, 4


class Fault(Exception):
    """Raised with a Cause."""


def check_new(made: type) -> None:
    """A new layer must have the four arrays, at their starting values."""
    layer = made(D, eps=0.1, momentum=0.3)
    for name, start in {"gamma": 1, "beta": 0, "running_mean": 0, "running_var": 1}.items():
        wanted, value = f"np.{'ones' if start else 'zeros'}(D)", getattr(layer, name, None)
        if name in ("gamma", "beta"):
            wanted = f"nn.Parameter({wanted})"
            value = value.value if isinstance(value, Parameter) else None
        elif isinstance(value, Parameter):
            value = None
        if not np.array_equal(value, np.full(D, start)):  # type: ignore[arg-type]
            raise Fault(Cause("wrong start of {array}", array=name, wanted=wanted))


def check_evaluation(made: Any) -> None:
    """Evaluation must leave the running statistics as they are."""
    layer = made(D, eps=0.1, momentum=0.3)
    layer.forward(np.random.default_rng(0).normal(size=(5, D)), training=False)
    if not (agree(layer.running_mean, np.zeros(D)) and agree(layer.running_var, np.ones(D))):
        raise Fault(Cause("evaluation updates the statistics"))


def check_backward(made: Any) -> None:
    """`backward` must return dx alone, store the other two gradients, and take no step."""
    layer, (x, dy) = made(D, eps=0.1, momentum=0.3), np.random.default_rng(0).normal(size=(2, 5, D))
    gamma, beta = layer.gamma, layer.beta
    layer.forward(x, training=True)
    try:
        dx = layer.backward(dy.copy())
    except NameError as error:
        if error.name not in made.forward.__code__.co_varnames:
            raise
        raise Fault(Cause("not saved in self", variable=error.name)) from None
    if dx is None or isinstance(dx, tuple):
        raise Fault(Cause("backward does not return dx"))
    same = layer.gamma is gamma and layer.beta is beta
    if not (same and np.all(gamma.value == 1) and np.all(beta.value == 0)):
        raise Fault(Cause("parameters changed"))
    for name in ("gamma", "beta"):
        if getattr(layer, name).grad is None or not np.any(getattr(layer, name).grad):
            raise Fault(Cause("gradient of {array} not stored", array=name))
    _check_what_is_saved(made, x, dy)


def _check_what_is_saved(made: type, x: Array, dy: Array) -> None:
    """Two faults in which the formulas of `backward` are right, and what they are given is not."""
    layer, y = _after_forward(made, x, gamma := np.full(D, 2.0))
    dx = np.asarray(layer.backward(dy.copy()))
    if agree(np.asarray(layer.gamma.grad), (dy * y).sum(axis=0)):
        raise Fault(Cause("saved x_hat overwritten"))
    if agree(dx, batch_norm(x, gamma, eps=0.1).backward(dy)[0]):
        return
    for name, word in (("running_var", "variance"), ("running_mean", "mean")):
        layer = _after_forward(made, x, gamma)[0]
        setattr(layer, name, getattr(layer, name) + 1)
        if not np.array_equal(layer.backward(dy.copy()), dx, equal_nan=True):
            raise Fault(Cause(f"running {word} in backward"))


def _after_forward(made: type, x: Array, gamma: Array) -> tuple[Any, Array]:
    layer = made(D, eps=0.1, momentum=0.3)
    layer.gamma.value, layer.beta.value = gamma.copy(), np.ones(D)
    return layer, np.array(layer.forward(x.copy(), training=True))


def several_steps(made: type, right: type) -> None:
    """Train the learner's layer beside ours. Then again, with a second layer of theirs at work."""
    _train_beside(made, right, neighbour=None)
    try:
        _train_beside(made, right, neighbour=made(D, eps=0.2, momentum=0.6))
    except Fault:
        raise Fault(Cause("layers share their state")) from None


def _train_beside(made: type, right: type, neighbour: Any) -> None:
    rng = np.random.default_rng(0)
    _, ours = pair = [kind(D, eps=0.1, momentum=0.3).astype(float) for kind in (made, right)]
    for step in range(1, STEPS + 1):
        x, dy = rng.normal(step, step, size=(2, 4 + step // 3, D))
        y = [layer.forward(x.copy(), training=True) for layer in pair]
        if neighbour:
            neighbour.forward(rng.normal(size=x.shape), training=True)
        _same(y, Cause("output wrong in a later step", number=step))
        for name in ("running_mean", "running_var"):
            cause = Cause("{array} wrong in a later step", array=name, number=step)
            _same([getattr(layer, name) for layer in pair], cause)

        earlier = [np.copy(ours.gamma.grad), np.copy(ours.beta.grad)]
        dx = [layer.backward(dy.copy()) for layer in pair]
        _same(dx, Cause("dx wrong in a later step", number=step))
        _same([layer.running_mean for layer in pair], Cause("backward updates the statistics"))
        for name, before in zip(("gamma", "beta"), earlier, strict=True):
            grads = [np.asarray(getattr(layer, name).grad) for layer in pair]
            if step > 1 and agree(grads[0], grads[1] + before):
                raise Fault(Cause("gradients add up", array=name))
            _same(
                grads, Cause("gradient of {array} wrong in a later step", array=name, number=step)
            )
        for layer in pair:
            SGD(0.1).step([layer.gamma, layer.beta])

        unseen = rng.normal(size=(4, D))
        y = [layer.forward(unseen.copy(), training=False) for layer in pair]
        kept = [np.array([layer.running_mean, layer.running_var]) for layer in pair]
        _same(kept, Cause("evaluation updates the statistics"))
        _same(y, Cause("output in evaluation mode wrong in a later step", number=step))


def _same(pair: list[Array], cause: Cause) -> None:
    if not agree(np.asarray(pair[0], dtype=float), pair[1]):
        raise Fault(cause)
