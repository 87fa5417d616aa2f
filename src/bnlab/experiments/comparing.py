"""Train each method on several seeds, and at several settings, so that a comparison is fair."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from bnlab.experiments.cores import in_parallel
from bnlab.experiments.methods import method_name
from bnlab.inputs import Array
from bnlab.nn import History
from bnlab.progress import progress_bar
from bnlab.words import say

if TYPE_CHECKING:
    import pandas as pd

SEEDS = (0, 1, 2)

Method = TypeVar("Method")


@dataclass(frozen=True)
class Runs:
    """One method at one setting: a History per seed. A diverged run counts as NaN.

    >>> from bnlab import experiments, nn
    >>> experiments.Runs([nn.History(val_accuracy=[0.9]), nn.History(diverged_at=7)]).accuracy
    array([0.9, nan])
    """

    histories: list[History]

    @property
    def accuracy(self) -> Array:
        """The final validation accuracy of each seed."""
        return np.array([history.final_accuracy for history in self.histories])

    @property
    def loss(self) -> Array:
        """The final validation loss of each seed."""
        return np.array([history.final_loss for history in self.histories])

    @property
    def diverged(self) -> int:
        """How many seeds diverged."""
        return sum(history.diverged for history in self.histories)

    def steps_to(self, accuracy: float) -> Array:
        """The steps that each seed took to reach `accuracy`; infinity where it never did."""
        return np.array([history.steps_to(accuracy) for history in self.histories])


def compare(
    train: Callable[[Method, int], History],
    methods: Iterable[Method],
    seeds: Iterable[int] = SEEDS,
    *,
    parallel: bool = False,
) -> dict[Method, Runs]:
    """Call `train(method, seed)` for every method and seed.

    With `parallel=True` the calls are shared among the cores. Each then works on copies of the
    variables that `train` uses, and only what it returns or prints comes back.

    >>> runs = experiments.compare(lambda norm, seed: train(norm, 1, seed), [None, "batch"])
    >>> runs["batch"].accuracy.shape  # after `sweep`'s example
    (3,)
    """
    methods, seeds = _distinct(methods, "methods"), _distinct(seeds, "seeds")
    runs = list(product(methods, seeds))
    each = in_parallel if parallel else _in_turn
    with progress_bar(len(runs), say("runs"), say("training")) as bar:
        histories = iter(each(partial(_run, train), runs, bar.update))
    return {method: Runs([next(histories) for _ in seeds]) for method in methods}


def sweep(
    train: Callable[[Method, Any, int], History],
    methods: Iterable[Method],
    settings: Iterable[Any],
    seeds: Iterable[int] = SEEDS,
    *,
    parallel: bool = False,
) -> dict[Method, dict[Any, Runs]]:
    """Call `train(method, setting, seed)` for all of them. Read it as results[method][setting].

    >>> from bnlab import datasets, experiments, nn
    >>> data = datasets.halved(datasets.mnist())
    >>> def train(norm, lr, seed):
    ...     net = nn.mlp([196, 20, 10], norm, seed=seed)
    ...     return nn.fit(net, data, nn.SGD(lr), seed=seed, steps=10, progress=False)
    >>> results = experiments.sweep(train, [None, "batch"], [0.01, 1, 100])
    >>> results["batch"][1].accuracy > 0.5
    array([ True,  True,  True])
    """
    methods, settings = _distinct(methods, "methods"), _distinct(settings, "settings")
    pairs = list(product(methods, settings))
    runs = compare(lambda pair, seed: train(*pair, seed), pairs, seeds, parallel=parallel)
    return {method: {value: runs[method, value] for value in settings} for method in methods}


def _in_turn(
    run: Callable[[Any], History], runs: Iterable[Any], after_each: Callable[[], object]
) -> list[History]:
    histories = []
    for each in runs:
        histories.append(run(each))
        after_each()
    return histories


def _run(train: Callable[[Method, int], History], run: tuple[Method, int]) -> History:
    history = train(*run)
    if not isinstance(history, History):
        raise TypeError(
            say("train gave {history!r}. It must end with: return nn.fit(...)", history=history)
        )
    return history


def best(by_setting: Mapping[Any, Runs], *, first_to: float | None = None) -> Any:
    """The setting with the highest mean final accuracy, a diverged run counting as 0.

    With `first_to`, it is the setting that reaches that accuracy in the fewest steps on average.
    A setting at which a seed diverged is then chosen last.

    >>> experiments.best(results["batch"])  # after `sweep`'s example
    1
    """
    for method, runs in by_setting.items():
        if isinstance(runs, Mapping):
            raise TypeError(
                say(
                    "best takes one method's part of a sweep: best(results[{method!r}]).",
                    method=method,
                )
            )

    def cost(setting: Any) -> tuple[float, float]:
        runs = by_setting[setting]
        error = 1 - float(np.nan_to_num(runs.accuracy).mean())
        if first_to is None:
            return error, 0
        return math.inf if runs.diverged else float(runs.steps_to(first_to).mean()), error

    return min(by_setting, key=cost)


def best_settings(
    results: Mapping[Method, Mapping[Any, Runs]], *, first_to: float | None = None
) -> dict[Method, Any]:
    """From the results of a sweep, each method's `best` setting.

    >>> experiments.best_settings(results)  # after `sweep`'s example
    {None: 1, 'batch': 1}
    """
    if not all(isinstance(runs, Mapping) for runs in results.values()):
        raise TypeError(
            say("This takes the results of a sweep, which has settings to choose from.")
        )
    return {method: best(runs, first_to=first_to) for method, runs in results.items()}


def tuned(
    results: Mapping[Method, Mapping[Any, Runs]], *, first_to: float | None = None
) -> dict[Method, Runs]:
    """From the results of a sweep, keep each method's runs at its own `best` setting.

    >>> experiments.tuned(results)["batch"] is results["batch"][1]  # after `sweep`'s example
    True
    """
    chosen = best_settings(results, first_to=first_to)
    return {method: results[method][setting] for method, setting in chosen.items()}


def inside_grid(
    results: Mapping[Method, Mapping[Any, Runs]], *, first_to: float | None = None
) -> bool:
    """Whether each method was also tried below and above its `best` setting.

    If not, a better setting may lie beyond those that were tried.

    >>> experiments.inside_grid(results)  # after `sweep`'s example
    True
    """
    chosen = best_settings(results, first_to=first_to)
    return all(min(results[m]) < setting < max(results[m]) for m, setting in chosen.items())


def summary(results: Mapping[Any, Any], *, steps_to: float | None = None) -> "pd.DataFrame":
    """A table with a row per method, or per method and setting for the results of a sweep.

    Each entry reads "mean (lowest to highest seed)".

    >>> experiments.summary(experiments.tuned(results)).index.tolist()  # after `sweep`'s example
    ['no norm', 'batch norm']
    """
    import pandas as pd

    rows: dict[str, dict[str, str]] = {}
    for method, result in results.items():
        name = method_name(method)
        if isinstance(result, Mapping):
            rows |= {f"{name}, {setting}": _row(runs, steps_to) for setting, runs in result.items()}
        else:
            rows[name] = _row(result, steps_to)
    return pd.DataFrame.from_dict(rows, "index")


def _distinct(values: Any, name: str) -> list[Any]:
    """Read `values` once, as it may be a generator, and drop any repeats."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(
            say(
                "{name} must be a list, such as [{values!r}], even if there is only one.",
                name=name,
                values=values,
            )
        )
    listed = values.tolist() if isinstance(values, np.ndarray) else list(values)
    if not listed:
        raise ValueError(say("{name} is empty, so there is nothing to compare.", name=name))
    try:
        return list(dict.fromkeys(listed))
    except TypeError:
        raise TypeError(
            say(
                "The {name} become the keys of a dict, so none can be a list or a dict. Use a "
                "tuple, such as (784, 100, 10), or a name.",
                name=name,
            )
        ) from None


def _row(runs: Runs | History, steps_to: float | None) -> dict[str, str]:
    runs = Runs([runs]) if isinstance(runs, History) else runs
    row = {say("accuracy"): _spread(runs.accuracy, ".1%"), say("loss"): _spread(runs.loss, ".3f")}
    if steps_to is not None:
        row[say("steps to {goal:.0%}", goal=steps_to)] = _spread(runs.steps_to(steps_to), ".0f")
    return row


def _spread(values: Array, style: str) -> str:
    finite, parts = values[np.isfinite(values)], []
    if len(finite):
        mean, low, high = (f"{v:{style}}" for v in (finite.mean(), finite.min(), finite.max()))
        parts.append(say("{mean} ({low} to {high})", mean=mean, low=low, high=high))
    if count := np.isnan(values).sum():
        parts.append(say("{count} of {seeds} diverged", count=count, seeds=len(values)))
    if count := np.isinf(values).sum():
        parts.append(say("{count} of {seeds} never", count=count, seeds=len(values)))
    return "; ".join(parts)
