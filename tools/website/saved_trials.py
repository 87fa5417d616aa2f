"""The playground's results, saved as a lesson's outputs are, so that a light build need not train.

Only what the playground draws is saved. `make trials` runs this file, which writes them anew.
"""

import gzip
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bnlab import datasets, experiments, explorers, nn
from bnlab.experiments.trials import Sizes, Trial
from bnlab.explorers import playing

FILE = Path(__file__).with_suffix(".json.gz")
DRAWN = "steps", "val_accuracy", "diverged_at"


def name_of(data: datasets.Dataset, norm: str | None, **settings: Any) -> str:
    parts = [playing.digest(data).hex()[:12], norm, *(settings[key] for key in sorted(settings))]
    return " ".join(map(str, parts))


def saved(name: str) -> Trial | None:
    if (record := _records().get(name)) is None:
        return None
    runs, before, after = record
    histories = [nn.History(**dict(zip(DRAWN, run, strict=True))) for run in runs]
    return Trial(histories, Sizes(*np.array(before)), Sizes(*np.array(after)))


def every_setting(data: datasets.Dataset) -> Iterator[dict[str, Any]]:
    for state in explorers.playground(data).states():
        if not state.pop("moment"):  # the other moment shows the same trial
            state["activation"] = list(playing.ACTIVATIONS)[state["activation"]]
            yield from (state | {"norm": norm} for norm in playing.NORMS)


@cache
def _records() -> dict[str, Any]:
    return dict(json.loads(gzip.decompress(FILE.read_bytes())))


def _record(done: Trial) -> list[Any]:
    """Three digits of a size are more than its picture shows."""
    rounded = np.vectorize(lambda size: float(f"{size:.3g}"))
    runs = [[getattr(run, field) for field in DRAWN] for run in done.histories]
    return [runs, rounded(done.before).tolist(), rounded(done.after).tolist()]


if __name__ == "__main__":
    digits = datasets.halved(datasets.mnist())
    grid = list(every_setting(digits))
    trials = experiments.in_parallel(lambda each: experiments.trial(digits, **each), grid)
    records = {name_of(digits, **s): _record(done) for s, done in zip(grid, trials, strict=True)}
    FILE.write_bytes(gzip.compress(json.dumps(records).encode(), mtime=0))
