"""Runs in a lesson's kernel: keep what is trained, so that the next language need not train it.

Only numbers are kept: the histories of a parallel comparison, and the playground's trials.
"""

import os
import pickle
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from bnlab import experiments
from bnlab.experiments import comparing
from bnlab.explorers import playing
from website.saved_trials import name_of, saved


def keep_in(folder: Path, light: bool) -> None:
    """The folder is for one lesson's code, so each language makes the same calls in turn.

    A light build trains only those trials that are not saved with the project.
    """
    folder.mkdir(parents=True, exist_ok=True)
    calls = count()

    def compared(*arguments: Any) -> Any:
        return _kept(folder / f"{next(calls)}", partial(experiments.in_parallel, *arguments))

    def tried(data: Any, norm: str | None, **settings: Any) -> Any:
        name = name_of(data, norm, **settings)
        work = partial(experiments.trial, data, norm, **settings)
        return (light and saved(name)) or _kept(folder / name, work)

    comparing.in_parallel, playing.trial = compared, tried


def _kept(file: Path, work: Callable[[], Any]) -> Any:
    if not file.is_file():
        draft = file.with_name(f"draft {os.getpid()}")
        draft.write_bytes(pickle.dumps(work()))
        draft.replace(file)
    return pickle.loads(file.read_bytes())
