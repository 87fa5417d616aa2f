"""Speed, memory and accuracy of the norms and the trainer, beside PyTorch."""

import time
import tracemalloc
from collections.abc import Callable
from itertools import pairwise
from statistics import median

import numpy as np
import torch
import torch.nn.functional as F

import bnlab
from bench import header, ratio_row, row
from bnlab import datasets, nn

SIZES = [784, 200, 200, 200, 10]
EPOCHS = 10

NORMS = {
    "batch": (bnlab.batch_norm, lambda x, g, b: F.batch_norm(x, None, None, g, b, training=True)),
    "layer": (bnlab.layer_norm, lambda x, g, b: F.layer_norm(x, x.shape[1:], g, b)),
}


def tables() -> None:
    header("Against PyTorch", "bnlab", "PyTorch", "Ratio", "Target", "")
    ratio_row(f"`nn.fit`, {EPOCHS} epochs", *1e3 * np.array(fit_times()), "ms", 0.85)
    for name in NORMS:
        ratio_row(f"{name} norm, 200 × 200", *1e6 * np.array(norm_times(name)), "µs")
    header("At 40,960 × 1,024", "Measured", "Compared with", "Ratio", "Target", "")
    for name in NORMS:
        growth(name)
    header("float32 input", "bnlab's error", "PyTorch's error")
    accuracy()


def in_turns(*jobs: Callable[[], object], rounds: int, calls: int = 1) -> list[float]:
    """Median seconds per call of each job. Taking turns spreads any slow spell over all jobs."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, measured in zip(jobs, times, strict=True):
            time.sleep(0.2)  # the other library's threads spin for a while before they rest
            job()
            start = time.perf_counter()
            for _ in range(calls):
                job()
            measured.append((time.perf_counter() - start) / calls)
    return [median(measured) for measured in times]


def fit_times() -> list[float]:
    """Ours and PyTorch's: the same network, batches, optimizer and validation each epoch."""
    data = datasets.mnist()
    x, y, x_val, y_val = map(torch.from_numpy, (data.x_train, data.y_train, data.x_val, data.y_val))

    def ours() -> None:
        nn.fit(nn.mlp(SIZES, "batch"), data, nn.Adam(1e-3), 200, EPOCHS, progress=False)

    def theirs() -> None:
        net = torch.nn.Sequential()
        for inputs, outputs in pairwise(SIZES[:-1]):
            net.append(torch.nn.Linear(inputs, outputs, bias=False))
            net.extend([torch.nn.BatchNorm1d(outputs), torch.nn.ReLU()])
        net.append(torch.nn.Linear(*SIZES[-2:]))
        adam = torch.optim.Adam(net.parameters(), 1e-3)
        for epoch in range(EPOCHS + 1):  # as in `fit`, the first validation precedes training
            net.train()
            for rows in torch.randperm(len(x)).split(200) if epoch else []:
                adam.zero_grad()
                loss = F.cross_entropy(net(x[rows]), y[rows])
                loss.backward()
                adam.step()
                loss.item()
            with torch.no_grad():
                logits = net.eval()(x_val)
                F.cross_entropy(logits, y_val).item()
                (logits.argmax(1) == y_val).float().mean().item()

    return in_turns(ours, theirs, rounds=25)


def norm_times(name: str) -> list[float]:
    """Ours and PyTorch's, forward and backward on (200, 200)."""
    ours, theirs = NORMS[name]
    x, dy, gamma, beta = _arrays(200, 200)
    leaves = [torch.tensor(a, requires_grad=True) for a in (x, gamma, beta)]
    upstream = torch.tensor(dy)
    return in_turns(
        lambda: ours(x, gamma, beta).backward(dy),
        lambda: torch.autograd.grad(theirs(*leaves), leaves, upstream),
        rounds=15,
        calls=1000,
    )


def growth(name: str) -> None:
    """Seconds and peak bytes at 40,960 and 4,096 rows of 1,024."""
    x, dy, gamma, beta = _arrays(40_960, 1024)
    jobs = [
        lambda rows=rows: NORMS[name][0](x[:rows], gamma, beta).backward(dy[:rows])
        for rows in (40_960, 4096)
    ]
    peaks = []
    for job in jobs:
        tracemalloc.start()
        job()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    (large, small), times = np.array(peaks) / 1e6, 1e3 * np.array(in_turns(*jobs, rounds=9))
    ratio_row(f"{name} norm: time, against 4,096 rows", *times, "ms", 12)
    ratio_row(f"{name} norm: memory, against 4,096 rows", large, small, "MB", 12)
    ratio_row(f"{name} norm: memory, against the input", large, x.nbytes / 1e6, "MB", 6)


def accuracy() -> None:
    """The largest error of float32 batch norm, ours and PyTorch's, against float64."""
    z = np.random.default_rng(0).normal(size=(1_000_000, 4))
    inputs = {
        "z, 256 rows": z[:256],
        "10001, 10002, 10003, 10004": np.arange(10001, 10005)[:, None].repeat(4, axis=1),
        "1e6 + z, 256 rows": 1e6 + z[:256],
        "1e4 + z, a million rows": 1e4 + z,
        "constant 1000.1, 1,000 rows": np.full((1000, 4), 1000.1),
        "1e20 z, 256 rows": 1e20 * z[:256],
    }
    for label, values in inputs.items():
        x = values.astype(np.float32)
        exact = x.astype(np.float64)
        exact = (exact - exact.mean(0)) / np.sqrt(exact.var(0) + 1e-5)
        theirs = NORMS["batch"][1](torch.from_numpy(x), None, None).numpy()
        errors = [np.abs(y - exact).max() for y in (bnlab.batch_norm(x).y, theirs)]
        row(label, f"{errors[0]:.1g}", f"{errors[1]:.2g}")


def _arrays(rows: int, columns: int) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    shapes = [(rows, columns), (rows, columns), columns, columns]
    return [rng.standard_normal(shape, dtype=np.float32) for shape in shapes]
