"""What `clinic.diagnose` costs, and how often it is right. The patients are the tests' own."""

import contextlib
import io
import os
import subprocess
import sys
import time
from collections import defaultdict
from statistics import median

import torch

from bench import ROOT, header, ratio_row, row
from bnlab import clinic

sys.path.append(str(ROOT / "tests" / "frameworks"))

SEEDS = (10, 11, 12)  # the tests and the choice of limits used others
PEAK = """
import sys, torch
from bnlab import clinic
model = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3, 2), torch.nn.BatchNorm2d(4)).eval()
getattr(clinic, sys.argv[1])(model, (torch.randn(32, 3, 224, 224) for _ in range(int(sys.argv[2]))))
# getrusage would give the parent's peak, if that is higher.
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def quietly(*given: object) -> clinic.Report:
    with contextlib.redirect_stdout(io.StringIO()):
        return clinic.diagnose(*given)


def costs() -> None:
    """Seconds for `diagnose` and for one plain pass, on 20 training and 10 validation batches."""
    from patients import convolutional
    from published import timm

    dense = [torch.nn.Linear(784, 200)]
    for outputs in (200, 200, 10):
        dense += [torch.nn.BatchNorm1d(200), torch.nn.ReLU(), torch.nn.Linear(200, outputs)]
    header("`diagnose`", "Measured", "One plain pass", "Ratio", "Target", "")
    for name, model, shape in [
        (
            "timm's ResNet-18, 16 images of 64 × 64",
            timm().create_model("resnet18"),
            (16, 3, 64, 64),
        ),
        ("784-200-200-200-10, batches of 200", torch.nn.Sequential(*dense), (200, 784)),
        ("the tests' convolutional network, batches of 64", convolutional(), (64, 1, 14, 14)),
    ]:
        batches, ours, plain = [2 + torch.randn(shape) for _ in range(30)], [], []
        model.eval()
        for _ in range(5):
            start = time.perf_counter()
            quietly(model, batches[:20], batches[20:])
            middle = time.perf_counter()
            with torch.no_grad():
                for batch in batches:
                    model(batch)
            ours.append(middle - start)
            plain.append(time.perf_counter() - middle)
        ratio_row(name, 1e3 * median(ours), 1e3 * median(plain), "ms", 10)
    header("Peak memory", "Many batches", "10 batches", "Ratio", "Target", "")
    for function, many in (("diagnose", 50), ("recomputed", 200)):
        sizes = [peak_bytes(function, count) / 1e6 for count in (many, 10)]
        ratio_row(f"`{function}`, {many} batches", *sizes, "MB", 1.1)


def peak_bytes(function: str, batches: int) -> int:
    """The largest resident size of a process that reads that many batches of 19 MB. Linux only."""
    exact = os.environ | {"MALLOC_MMAP_THRESHOLD_": "131072"}  # or glibc keeps some freed blocks
    printed = subprocess.check_output(
        [sys.executable, "-c", PEAK, function, str(batches)], text=True, env=exact
    )
    return 1024 * int(printed.split()[-1])


def verdicts() -> None:
    """For each kind of case: whether the verdict was right, false alarms, and the change."""
    from patients import ARCHITECTURES, cases
    from published import PUBLISHED

    found = defaultdict(list)
    for make in (ARCHITECTURES | PUBLISHED).values():
        for seed in SEEDS:
            for name, case in cases(make, seed).items():
                report = quietly(case.model, case.train, case.val)
                codes = [fault.code for fault in report.faults]
                right = codes[:1] == ([case.fault] if case.fault else [])
                false = len(set(codes) - {case.fault, *case.also})
                found[name].append((right, false, report.findings.stale.change))
    header("Case", "Models", "Right verdict", "False alarms", "Change by recomputing")
    for name, results in found.items():
        right, false, changes = zip(*results, strict=True)
        span = f"{min(changes):.0%} to {max(changes):.0%}" if any(changes) else "not measured"
        row(name, len(results), sum(right), sum(false), span)
