"""The reader's wait, beside that of an earlier release, and with two lessons running at once."""

import io
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import nbformat

from bench import LESSONS, ROOT, header, ratio_row, row
from bench.lessons import environment, seconds

RELEASE = "c1849ed"
NEED_EXTRAS = "11", "12", "14"
TRAINING = "06", "07", "08", "09", "10", "11", "12", "14"
ROUNDS = 3  # the fastest counts: now and then a kernel takes three seconds to end

SET_UP = """
import time
from bnlab import datasets, experiments, nn
full = datasets.mnist()
data = datasets.halved(full)
x_train, x_val = (x.reshape(-1, 1, 28, 28) for x in (full.x_train, full.x_val))
images = datasets.Dataset(x_train, full.y_train, x_val, full.y_val)
parallel = {"parallel": True} if hasattr(experiments, "in_parallel") else {}
grid = ["rms", "group"], [1e-3, 4e-3, 2e-2]

def fit(net, data, batch_size, steps, lr=0.002, seed=7):
    return nn.fit(net, data, nn.Adam(lr), batch_size, seed=seed, steps=steps, progress=False)

def train(norm, lr, seed):
    return fit(nn.mlp([196, 48, 48, 10], norm, seed=seed), data, 64, 300, lr, seed)

def block(seed):
    branch = nn.Sequential(nn.Linear(48, 96, seed=seed), nn.ReLU(), nn.Linear(96, 48, seed=seed))
    return nn.Residual(branch, nn.RMSNorm(48), where="pre")
"""
# No lesson has these settings.
EXPERIMENTS = {
    "`sweep`, 18 runs": "experiments.sweep(train, *grid)",
    "`sweep` in parallel": "experiments.sweep(train, *grid, **parallel)",
    "`compare` in parallel, 8 runs": (
        'experiments.compare(lambda n, s: train(n, 5e-3, s), ["batch", None], range(4), **parallel)'
    ),
    "`fit`, batches of 6": 'fit(nn.mlp([196, 40, 40, 10], "batch"), data, 6, 3000)',
    "`fit`, 10 residual blocks": (
        "fit(nn.Sequential(nn.Linear(196, 48, seed=0), *map(block, range(10)), nn.RMSNorm(48), "
        "nn.Linear(48, 10, seed=0)), data, 80, 300)"
    ),
    "`fit`, convolutions on 28 × 28": (
        "fit(nn.Sequential(nn.Conv2d(1, 6, 5, seed=0), nn.BatchNorm(6), nn.MaxPool2d(), nn.ReLU(), "
        "nn.Conv2d(6, 12, 5, seed=0), nn.GroupNorm(3, 12), nn.MaxPool2d(), nn.ReLU(), "
        "nn.Flatten(), nn.Linear(192, 10, seed=0)), images, 32, 250)"
    ),
    "`fit`, 784-120-120-10": 'fit(nn.mlp([784, 120, 120, 10], "layer"), full, 128, 500)',
    "`fit`, 784-600-600-10": 'fit(nn.mlp([784, 600, 600, 10], "layer"), full, 256, 100)',
    "`trial`, depth 30": 'experiments.trial(data, "layer", depth=30, batch_size=16, lr=0.02)',
    "`record_unit_inputs`": (
        'experiments.record_unit_inputs(nn.mlp([196, 48, 48, 10], "layer"), data, nn.SGD(0.2), '
        "batch_size=40, steps=1500, every=15, seed=7)"
    ),
    "`take_reading`, 100 times": (
        'net = nn.mlp([196, 48, 48, 10], "batch"); '
        "[experiments.take_reading(net, data.x_train, data.y_train) for _ in range(100)]"
    ),
}


@contextmanager
def release() -> Iterator[Path]:
    """A folder with the source and the lessons of RELEASE. It comes from the git history."""
    done = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if done.returncode:
        sys.exit(f"This compares with commit {RELEASE}, so it needs a clone with its history.")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extractall(folder, filter="data")
        for tree in (folder, ROOT):
            subprocess.run([sys.executable, "-m", "compileall", "-q", f"{tree}/src"], check=True)
        yield Path(folder)


def tables() -> None:
    with release() as old:
        header("Run All", "This version", "Baseline", "Ratio", "Target", "")
        times = []
        for name in (path.name for path in LESSONS if not path.name.startswith(NEED_EXTRAS)):
            times.append(_in_turns(_lesson_seconds, name, old))
            if times[-1][1]:
                ratio_row(name.removesuffix(".ipynb"), *times[-1], "s", decimals=1)
            else:
                row(name.removesuffix(".ipynb"), f"{times[-1][0]:.1f} s", "none", "", "none", "")
        ratio_row("all offline lessons", *map(sum, zip(*times, strict=True)), "s", 0.6)

        header("Other experiments", "This version", "Baseline", "Ratio", "Target", "")
        for name, code in EXPERIMENTS.items():
            ratio_row(name, *_in_turns(_milliseconds, code, old), "ms")

    header("Two at once", "Both", "One alone", "Ratio", "Target", "")
    for path in (path for path in LESSONS if path.name.startswith(TRAINING)):
        with ThreadPoolExecutor(2) as pool:
            both = min(
                max(pool.map(_lesson_seconds, [ROOT] * 2, [path.name] * 2)) for _ in range(2)
            )
        alone = min(_lesson_seconds(ROOT, path.name) for _ in range(2))
        ratio_row(path.stem, both, alone, "s", 2.2, decimals=1)


def _in_turns(measure: Callable[[Path, str], float], what: str, old: Path) -> list[float]:
    """Today's time and the release's."""
    pairs = [[measure(tree, what) for tree in (ROOT, old)] for _ in range(ROUNDS)]
    return list(map(min, zip(*pairs, strict=True)))


def _milliseconds(tree: Path, code: str) -> float:
    """In a new Python, so that workers must start."""
    timed = f"{SET_UP}start = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    printed = subprocess.check_output([sys.executable, "-c", timed], env=environment(tree))
    return 1e3 * float(printed.split()[-1])


def _lesson_seconds(tree: Path, name: str) -> float:
    """A lesson that this version lacks takes none."""
    path = tree / "notebooks" / name
    return seconds(nbformat.read(path, 4), tree) if path.exists() else 0
