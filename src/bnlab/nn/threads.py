"""How many threads NumPy may use for a network's matrix products.

NumPy gives each product to a thread on every core, and the threads wait for each other by keeping
their cores busy. For a small network that gains little, and two programs that do it at once take
many times as long.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from bnlab.nn.base import Layer

# Weights in one layer. Above this, more threads begin to pay. They also round differently, and an
# assertion in lesson 06 of the first release, on 784 × 100 weights, depends on that.
LARGE = 2**16


def use_one_thread() -> None:
    """From now on NumPy uses one thread, for large networks too.

    >>> from bnlab import nn
    >>> nn.use_one_thread()
    """
    _controller().limit(limits=1)


def threads_for(net: Layer) -> AbstractContextManager[Any]:
    """Inside this block NumPy uses one thread, unless `net` is large."""
    is_large = any(parameter.value.size >= LARGE for parameter in net.parameters())
    return nullcontext() if is_large else one_thread()


@contextmanager
def one_thread() -> Iterator[None]:
    """Inside this block NumPy uses one thread. In a browser it has no others."""
    with nullcontext() if sys.platform == "emscripten" else _controller().limit(limits=1):
        yield


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
