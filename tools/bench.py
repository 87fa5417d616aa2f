"""Print the tables of docs/performance.md.

Usage: python tools/bench.py [math] [sliders] [playground] [feedback] [clinic]
       [verdict_counts] [website] [waiting] [lessons] [fashion]
"""

import os
import sys
from pathlib import Path

import bench_clinic
import bench_math
import bench_site
import bench_waiting
import numpy as np
import psutil
import torch
from bench_feedback import verdicts
from bench_lessons import FASHION, fashion_cost, lesson_cost
from bench_playground import every_setting, waits
from bench_sliders import slider_times
from threadpoolctl import threadpool_info, threadpool_limits

from bnlab.experiments.methods import method_name

THREADS = min(2, os.cpu_count() or 1)
LESSONS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ratio_row(
    label: str, ours: float, other: float, unit: str, target: float = 0, decimals: int = 0
) -> None:
    ratio = ours / other
    verdict = (target, "met" if ratio <= target else "**missed**") if target else ("none", "")
    row(label, *(f"{x:,.{decimals}f} {unit}" for x in (ours, other)), f"{ratio:.2f}", *verdict)


def math() -> None:
    header("Against PyTorch", "bnlab", "PyTorch", "Ratio", "Target", "")
    ours, theirs = bench_math.fit_times()
    ratio_row(f"`nn.fit`, {bench_math.EPOCHS} epochs", ours * 1e3, theirs * 1e3, "ms", 0.85)
    for name in bench_math.NORMS:
        ours, theirs = bench_math.norm_times(name)
        ratio_row(f"{name} norm, 200 × 200", ours * 1e6, theirs * 1e6, "µs")

    header("At 40,960 × 1,024", "Measured", "Compared with", "Ratio", "Target", "")
    for name in bench_math.NORMS:
        (slow, fast), (large, small), size = bench_math.growth(name)
        ratio_row(f"{name} norm: time, against a tenth", slow * 1e3, fast * 1e3, "ms", 12)
        ratio_row(f"{name} norm: memory, against a tenth", large / 1e6, small / 1e6, "MB", 12)
        ratio_row(f"{name} norm: memory, against the input", large / 1e6, size / 1e6, "MB", 6)

    header("float32 input", "bnlab's error", "PyTorch's error")
    for label, ours, theirs in bench_math.accuracy():
        row(label, f"{ours:.1g}", f"{theirs:.2g}")


def fashion() -> None:
    if not FASHION.is_dir():
        print("\nFashion-MNIST is left out. It needs Debian's package dataset-fashion-mnist.")
        return
    header("Fashion-MNIST, 10 epochs", "Accuracy of 3 seeds", "Time per run", "Peak memory")
    for norm in (None, "batch", "layer"):
        accuracies, seconds, peak = fashion_cost(norm)
        spread = f"{np.mean(accuracies):.1%} ({min(accuracies):.1%} to {max(accuracies):.1%})"
        row(method_name(norm), spread, f"{seconds:.0f} s", f"{peak / 1e6:,.0f} MB")


def sliders() -> None:
    header("Explorer", "Slowest frame in the kernel", "bnlab", "`interact`", "Ratio")
    ratios, frames = [], []
    for name, ours, plain, kernel in slider_times(LESSONS):
        row(
            f"`{name}`",
            f"{kernel:.1f} ms",
            f"{ours:.0f} ms",
            f"{plain:.0f} ms",
            f"{ours / plain:.2f}",
        )
        ratios.append(ours / plain)
        frames.append(kernel)
    header("Over all explorers", "Measured", "Target", "")
    for label, value, target in [
        ("median ratio", np.median(ratios), 0.2),
        ("slowest frame in the kernel, ms", max(frames), 10),
    ]:
        row(label, f"{value:.2f}", target, "met" if value <= target else "**missed**")


def playground() -> None:
    header("Playground", "Measured", "Target", "")
    count, seconds = every_setting()
    measured = waits() | {f"all {count} settings, on one core": (seconds, 300)}
    for label, (value, target) in measured.items():
        row(label, f"{value:.2f} s", f"{target} s", "met" if value <= target else "**missed**")


def feedback() -> None:
    _, found, seconds = zip(*verdicts(), strict=True)
    header("Wrong answers", "With a cause", "Median verdict", "Slowest", "Target", "")
    times = f"{np.median(seconds):.2f} s", f"{max(seconds):.2f} s", "1 s"
    named = sum(bool(verdict.mistakes) for verdict in found)
    row(len(found), named, *times, "met" if max(seconds) < 1 else "**missed**")


def clinic() -> None:
    header("`diagnose`", "Measured", "One plain pass", "Ratio", "Target", "")
    for name, ours, plain in bench_clinic.costs():
        ratio_row(name, ours * 1e3, plain * 1e3, "ms", 10)
    header("Peak memory", "Many batches", "10 batches", "Ratio", "Target", "")
    for function, many in (("diagnose", 50), ("recomputed", 200)):
        sizes = [bench_clinic.peak_bytes(function, count) / 1e6 for count in (many, 10)]
        ratio_row(f"`{function}`, {many} batches", *sizes, "MB", 1.1)


def verdict_counts() -> None:
    header("Case", "Models", "Right verdict", "False alarms", "Change by recomputing")
    for name, results in bench_clinic.outcomes().items():
        right, false, changes = zip(*results, strict=True)
        span = f"{min(changes):.0%} to {max(changes):.0%}" if any(changes) else "not measured"
        row(name, len(results), sum(right), sum(false), span)


def website() -> None:
    measured = bench_site.costs()
    header("Website", "Measured", "Target", "")
    for label, (value, target) in measured.items():
        row(label, f"{value:.2g}", target, "met" if value <= target else "**missed**")


def waiting() -> None:
    with bench_waiting.release() as old:
        header("Run All", "Today", f"At {bench_waiting.RELEASE}", "Ratio", "Target", "")
        times = []
        for name, *pair in bench_waiting.run_all_times(old):
            times.append(pair)
            ratio_row(name, *pair, "s", decimals=1)
        ratio_row("all offline lessons", *np.sum(times, axis=0), "s", 0.6)
        header(
            "Settings of no lesson", "Today", f"At {bench_waiting.RELEASE}", "Ratio", "Target", ""
        )
        for name, today, before in bench_waiting.experiment_times(old):
            ratio_row(name, today * 1e3, before * 1e3, "ms")
    header("Two at once", "Both", "One alone", "Ratio", "Target", "")
    for name, both, one in bench_waiting.two_at_once():
        ratio_row(name, both, one, "s", 2.2, decimals=1)


def lessons() -> None:
    header("Lesson", "Time", "Peak memory")
    for path in LESSONS:
        seconds, peak = lesson_cost(path)
        row(path.stem, f"{seconds:.0f} s", f"{peak / 1e6:,.0f} MB")


if __name__ == "__main__":
    parts = (math, sliders, playground, feedback, clinic, verdict_counts, website)
    parts += (waiting, lessons, fashion)
    sections = {part.__name__: part for part in parts}
    if not set(sys.argv[1:]) <= set(sections):
        sys.exit(__doc__)
    torch.set_num_threads(THREADS)
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"{psutil.cpu_count()} cores, {THREADS} threads, OpenBLAS kernel: {', '.join(kernels)}")
    print(f"Python {sys.version.split()[0]}, NumPy {np.__version__}, PyTorch {torch.__version__}")
    with threadpool_limits(THREADS):
        for name in sys.argv[1:] or sections:
            sections[name]()
