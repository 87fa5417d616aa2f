"""What holds for the unit tests and for the lessons alike. Kernels inherit the environment."""

import os
from pathlib import Path

import matplotlib.font_manager  # noqa: F401  # its first import may print, and nbval would object
import pytest

import bnlab
from bnlab.claims import STRICT

ROOT = Path(__file__).parent

os.environ[STRICT] = "1"  # a lesson's claim that fails is an error
os.environ["PYTHONPATH"] = str(Path(bnlab.__file__).parents[1])  # src/, not the installed copy
if "PYTEST_XDIST_WORKER" in os.environ:  # each has one core
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A notebook's cells share a kernel, so they stay with one worker."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return never_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return never_skipped((yield))


def never_skipped(report):
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter, config):
    """A run of `tests` as a whole says what it has left out."""
    if ROOT / "tests" in [Path(argument).resolve() for argument in config.args]:
        reports = [r for kind in ("passed", "failed") for r in terminalreporter.getreports(kind)]
        parts = [f"tests/{folder}/" for folder in config.getini("norecursedirs")]
        parts += [f"notebooks/{path.name}" for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
        if left := [p for p in parts if not any(r.nodeid.startswith(p) for r in reports)]:
            terminalreporter.write_line(f"Left out, for `make test-all`: {', '.join(left)}")
