"""Runs inside a lesson's kernel, for `test_any_order.py`."""

import hashlib

import numpy as np

from bnlab import experiments, nn


def shorten_training():
    """Whether a cell repeats itself does not depend on how long it trains."""
    fit = nn.fit

    def short_fit(*arguments, **options):
        return fit(*arguments, **options | {"steps": 5})

    def here(function, items, after_each=lambda: None):  # a worker would have the long `fit`
        return experiments.comparing._in_turn(function, items, after_each)

    nn.fit = short_fit
    experiments.in_parallel = experiments.comparing.in_parallel = here


def digest(value):
    """Everything about a value that a later cell could notice."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, dict):
        return [(repr(key), digest(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [digest(item) for item in value]
    if isinstance(value, type) or type(value).__name__ == "function":
        return value.__name__
    if hasattr(value, "state_dict"):  # PyTorch
        return value.training, digest(dict(value.state_dict()))
    if hasattr(value, "batch_sampler"):  # a DataLoader, whose repr is only its address
        return value.batch_size, type(value.sampler).__name__, digest(value.dataset.tensors)
    if hasattr(value, "get_weights"):  # Keras
        return digest(value.get_weights())
    if hasattr(value, "__array__") and not isinstance(value, np.ndarray):
        return digest(np.asarray(value))
    if type(value).__module__.startswith(("bnlab", "__main__")):
        return digest(value.__getstate__())
    return repr(value)


def report(namespace, names):
    for name in names:
        print(name, hashlib.sha256(repr(digest(namespace[name])).encode()).hexdigest())
