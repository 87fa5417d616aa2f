"""What `clinic.diagnose` costs, and how often it is right."""

import ast
import contextlib
import io
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from statistics import median
from typing import Any

import torch

from bench import ROOT, header, ratio_row, row
from bnlab import clinic
from bnlab.clinic.measuring.protecting import copy_of

sys.path.append(str(ROOT / "tests" / "frameworks"))

PEAK = """
import sys, torch
from bnlab import clinic
model = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3, 2), torch.nn.BatchNorm2d(4)).eval()
getattr(clinic, sys.argv[1])(model, (torch.randn(32, 3, 224, 224) for _ in range(int(sys.argv[2]))))
# getrusage would give the parent's peak, if that is higher.
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def quietly(*given: Any, **options: Any) -> clinic.Report:
    with contextlib.redirect_stdout(io.StringIO()):
        return clinic.diagnose(*given, **options)


def costs() -> None:
    """Seconds for `diagnose` and for one plain pass, on 20 training and 10 validation batches."""
    from patients import convolutional, dense, loader, trained
    from published import timm

    torch.manual_seed(0)
    digits = list(loader())[:30]
    images = [(2 + torch.randn(8, 3, 128, 128), torch.randint(10, (8,))) for _ in range(30)]
    rows = [(torch.randn(64, 4), torch.randint(8, (64,))) for _ in range(30)]
    smallest = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.BatchNorm1d(8))
    header("`diagnose`", "Measured", "One plain pass", "Ratio", "Target", "")
    for name, model, batches in [
        ("timm's ResNet-50, 8 images of 128 × 128", timm().create_model("resnet50"), images),
        ("three convolutions, 64 digits", trained(convolutional(), digits), digits),
        ("196-64-64-64-10, 64 digits", trained(dense(), digits), digits),
        ("one layer of 4 × 8 and its norm, 64 rows", smallest, rows),
    ]:
        ours, plain = [], []
        model.eval()
        for _ in range(3 if batches is images else 15):
            start = time.perf_counter()
            quietly(model, batches[:20], batches[20:])
            middle = time.perf_counter()
            with torch.no_grad():
                for x, _ in batches:
                    model(x)
            ours.append(middle - start)
            plain.append(time.perf_counter() - middle)
        ratio_row(name, 1e3 * median(ours), 1e3 * median(plain), "ms", 12)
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
    """On the models of `ward/`, whose author had not seen the clinic. Every fix is run."""
    from bench.ward.cases import CASES

    torch.set_num_threads(1)  # as they were written with
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for make in CASES:
        case = make()
        torch.manual_seed(0)
        outcome = _outcome(case)
        for group in (f"`{case.fault}`", "all sick") if case.fault else ("healthy",):
            counts[group].update(outcome)
    columns = "Models", "Right", "Wrong", "Inconclusive", "Refused", "Repairs", "That lower it"
    header("Fault", *columns)
    for group in sorted(counts):
        row(group, *(counts[group][column] for column in columns))


def _outcome(case: Any) -> list[str]:
    from patients import names_for_a_fix

    try:
        report = quietly(case.model, case.train, case.val, case.score, call=case.call)
    except (TypeError, ValueError):
        return ["Models", "Refused"]
    first = report.faults[0].code if report.faults else None
    is_open = first is None and report.inconclusive
    outcome = ["Models", "Inconclusive" if is_open else "Right" if first == case.fault else "Wrong"]
    for fault in (fault for fault in report.faults if ast.parse(fault.fix).body):
        names = names_for_a_fix(case.model, case.train, case.val, case.call)
        with contextlib.redirect_stdout(io.StringIO()):
            exec(fault.fix, names)
        models = copy_of(case.model), names.get("repaired", names["model"])
        if case.model.training and fault.code not in ("batch_dependent", "random_in_evaluation"):
            models = models[0].eval(), models[1].eval()  # the fix is not about its mode
        before, after = map(case.metric, models)
        outcome += ["Repairs", *["That lower it"] * (after < before)]
    return outcome
