"""Share calls that do not depend on each other among the processor's cores."""

import os
import pickle
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from bnlab.experiments.workers import Answer, Worker
from bnlab.words import say

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8


def in_parallel(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    after_each: Callable[[], object] = lambda: None,
) -> list[Result]:
    """Give `[function(item) for item in items]`, worked out on all cores.

    Each call gets fresh copies of the variables that it uses. What it returns or prints comes
    back. Any change that it makes to a variable does not.

    >>> from bnlab import experiments
    >>> experiments.in_parallel(lambda n: n**2, [1, 2, 3])
    [1, 4, 9]
    """
    items = list(items)
    packed_function, packed_items = _packed(function), list(map(_packed, items))
    workers = [Worker.hire() for _ in range(min(len(items), _cores(), MOST_WORKERS))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def call(packed_item: bytes) -> Answer:
        worker = idle.get()
        try:
            return worker.call(packed_function, packed_item)
        finally:
            idle.put(worker)

    results = []
    with ThreadPoolExecutor(MOST_WORKERS) as threads:  # these only wait for the workers
        try:
            for item, answer in zip(items, threads.map(call, packed_items), strict=True):
                if answer.error:
                    function(item)  # to fail here, where Python can show the notebook's line
                    raise RuntimeError(
                        say("This works only on one core. In parallel: {error}", error=answer.error)
                    )
                sys.stdout.write(answer.printed)
                sys.stderr.write(answer.warned)
                results.append(answer.result)
                after_each()
        except BaseException:
            for worker in workers:
                worker.dismiss()
            raise
    for worker in workers:
        worker.rest()
    return results


def _packed(thing: object) -> bytes:
    import cloudpickle  # unlike pickle, it can pack a function that was written in a notebook

    try:
        return bytes(cloudpickle.dumps(thing))
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(
            say(
                "This cannot run in parallel, as it uses something that cannot be copied: {error}.",
                error=error,
            )
        ) from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
