"""The clinic's page of the manual, whose example needs PyTorch."""

import doctest
from functools import partial

import pytest
import torch
from course import ROOT
from docstrings import run_example

from bnlab import clinic
from bnlab.clinic.measuring import batches
from bnlab.clinic.report import TITLES

PAGE = ROOT / "docs" / "clinic.md"


def test_example(monkeypatch):
    monkeypatch.setattr(batches, "progress_bar", partial(batches.progress_bar, show=False))
    result = doctest.testfile(str(PAGE), False, encoding="utf-8")
    assert (result.attempted > 0, result.failed) == (True, 0)


@pytest.mark.parametrize("function", [clinic.diagnose, clinic.recomputed])
def test_the_docstrings_example(function, monkeypatch):
    monkeypatch.setattr(batches, "progress_bar", partial(batches.progress_bar, show=False))
    torch.manual_seed(0)
    run_example(function)


def test_every_fault_is_listed():
    assert [code for code in TITLES if f"| `{code}` |" not in PAGE.read_text("utf-8")] == []
