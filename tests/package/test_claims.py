"""A claim tells a reader what holds and lets the lesson go on. Under the tests it fails."""

import os
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from course import ROOT, lesson, read
from nbclient import NotebookClient

from bnlab.claims import STRICT, claim


def test_a_claim_that_holds_shows_its_words(capsys):
    claim("all are positive", np.array([1, 2]) > 0)
    assert capsys.readouterr().out == "✓ all are positive\n"


@pytest.mark.parametrize("holds", [False, [True, False], np.array([1, np.nan]) > 0])
def test_one_that_fails_raises_here_and_not_for_a_reader(holds, monkeypatch, capsys):
    with pytest.raises(AssertionError, match="all are positive"):
        claim("all are positive", holds)
    monkeypatch.delenv(STRICT)
    claim("all are positive", holds)
    assert "✗ Not true in this run:\x1b[0m all are positive" in capsys.readouterr().out


@pytest.mark.parametrize("holds", [0.3, "no", None, np.array([]) > 0, (x > 0 for x in [-1])])
def test_what_could_never_fail_is_refused(holds):
    with pytest.raises(TypeError, match="words and then a comparison"):
        claim("words", holds)


def diverging():
    """Lesson 02, changed as it invites the reader to."""
    notebook = read(lesson("02"))
    (cell,) = [cell for cell in notebook.cells if "lr = 1.0, 0.0, 0.1" in cell.source]
    cell.source = cell.source.replace("0.0, 0.1", "0.0, 1.1")
    return notebook, cell


def test_a_readers_change_is_reported_and_the_lesson_goes_on(monkeypatch):
    monkeypatch.delenv(STRICT)
    notebook, cell = diverging()
    NotebookClient(notebook, coalesce_streams=True).execute()
    assert "Not true in this run" in cell.outputs[0].text
    assert cell.outputs[1].data["text/plain"].startswith("γ and β during gradient descent")
    assert "recover_input" in notebook.cells[-2].outputs[0].data["text/plain"]


def test_the_same_change_fails_under_nbval_even_if_outputs_are_ignored(tmp_path):
    nbformat.write(diverging()[0], tmp_path / "changed.ipynb")
    (tmp_path / "conftest.py").write_bytes((ROOT / "conftest.py").read_bytes())
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env"]
    environment = {name: value for name, value in os.environ.items() if name != STRICT}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "This claim does not hold: the hidden pair is found" in done.stdout
    assert "1 failed" in done.stdout
