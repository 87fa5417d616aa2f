"""With every message and label replaced by nonsense, or by Korean, the project does the same."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nonsense
import pytest
from course import ROOT
from translations.faults import english_in

pytestmark = pytest.mark.xdist_group("nonsense")

ENGLISH = re.compile(r"\b(the|an?|of|to|in|and|is|for|with|you|your|no|not|norm|equations?) ", re.I)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """What the project does as it is, what its copy in nonsense does, and the same in Korean."""
    nonsense.write(copy := tmp_path_factory.mktemp("nonsense"))
    started = {}
    for tree, code in [(ROOT, "en"), (copy, "en"), (ROOT, "ko")]:
        folder = tmp_path_factory.mktemp("behaviour")
        paths = os.pathsep.join(
            map(str, [tree / "src", tree / "tools", ROOT / "tools", ROOT / "tests"])
        )
        command = [sys.executable, Path(__file__).with_name("behaviour.py"), folder, code]
        started[folder] = subprocess.Popen(command, env=os.environ | {"PYTHONPATH": paths})
    assert [process.wait() for process in started.values()] == [0, 0, 0]
    english, garbled, korean = (
        json.loads((folder / "done.json").read_bytes()) for folder in started
    )
    assert Path(garbled["package"]).is_relative_to(copy)
    return english, garbled, korean


@pytest.mark.parametrize(
    "part", ["verdicts", "verdicts_on_the_site", "faults", "colours", "handouts", "pages"]
)
def test_behaviour_does_not_depend_on_the_wording(runs, part):
    assert len(runs[0][part]) > 5
    for english, garbled, korean in zip(*(run[part] for run in runs), strict=True):
        assert english == garbled
        assert english == korean


def test_no_handout_has_a_solution(runs):
    for _, folds, leaked in runs[1]["handouts"]:
        assert ('<details class="solution">' in folds, leaked) == (False, [])


def test_no_words_are_made_anywhere_but_in_phrases(runs):
    english, garbled = ({t for t in run["said"] if ENGLISH.search(t)} for run in runs[:2])
    assert len(english) > 300
    assert garbled == set()
    assert set(filter(english_in, runs[2]["said"])) == set()
