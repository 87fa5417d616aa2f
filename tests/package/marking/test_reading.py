"""Finding the students and their answers, the sheet, and keeping edits. No answer runs here."""

import csv
import io
import json
import sys
import unicodedata

import pytest
from course import ROOT
from handing_in import RIGHT, notebook_file, site_file

from bnlab.cli import main
from bnlab.exercises import EXERCISES, QUESTIONS
from bnlab.marking import folders, keeping, runtime, sheet
from bnlab.marking.cells import Cells
from bnlab.marking.records import MarkingError


def found(folder):
    students, strays = folders.students_in(folder)
    return {s.name: len(s.files) for s in students}, sorted(note.kind for note in strays)


@pytest.mark.parametrize("wrapper", ["", "Homework 1", "export/Homework 1"])
def test_an_export(tmp_path, wrapper):
    top = tmp_path / wrapper
    notebook_file(top / unicodedata.normalize("NFD", "김 민수_123") / "a b" / "01.IPYNB")
    notebook_file(top / unicodedata.normalize("NFD", "김 민수_123") / "02.ipynb", "02")
    notebook_file(top / "Ann" / ".ipynb_checkpoints" / "old.ipynb")
    site_file(top / "Ann" / "bnlab-answers.json", "s-17", standardize=RIGHT)
    notebook_file(top / "Ann" / "02.ipynb", "02")
    site_file(top / "late.json", " S-17 ", standardize=RIGHT)
    site_file(top / "old style.json", standardize=RIGHT)
    notebook_file(top / "flat_1.ipynb", "01", 'student = "Lee"  # me')
    notebook_file(top / "flat_2.ipynb", "02", "student = 'Lee'")
    (top / "cut short.json").write_text('{"format": 1, "ans')
    (top / "Only a PDF").mkdir()
    (top / "Only a PDF" / "homework.pdf").touch()
    (top / "__MACOSX").mkdir()
    for name in ("README.txt", ".DS_Store", "__MACOSX/._late.json", "more.zip"):
        (top / name).touch()
    (top / "grades.json").write_text('{"course": 7}')
    (top / "link.json").symlink_to(top / "late.json")
    assert found(tmp_path) == (
        {"김 민수_123": 2, "s-17": 3, "old style": 1, "Lee": 2, "cut short": 1, "Only a PDF": 0},
        ["clutter", "clutter", "link", "stray", "stray", "zip"],
    )


def test_one_folder_is_one_student_unless_it_holds_a_class(tmp_path):
    notebook_file(tmp_path / "only" / "a.ipynb")
    notebook_file(tmp_path / "only" / "b.ipynb", "02")
    assert found(tmp_path)[0] == {"only": 2}
    notebook_file(tmp_path / "only" / "c.ipynb")
    notebook_file(tmp_path / "only" / "d.ipynb")
    assert found(tmp_path)[0] == dict.fromkeys("abcd", 1)


def versions(*sources):
    found = Cells(list(sources)).versions("standardize", ["standardize", "batch_statistics"])
    return [(own.code, [each.code.strip() for each in others]) for own, others in found]


def test_an_answer_comes_with_what_it_uses_and_with_nothing_else():
    answer = "def standardize(x, eps):\n    return square(x) / root(TWO) + later()"
    assert versions(
        "%matplotlib inline\nimport pandas as pd; from math import sqrt as root\nx = train()",
        "%%time\nONE = 1\nTWO = ONE + 1\nsquare = lambda v: v**2\nfor x in run(): pass",
        f"\nprint(1)\n{answer}\nplot(standardize(x, 0))\ncheck('standardize', standardize)",
        "TWO = 3\ndef later(): return 0\n!rm notes",
    ) == [
        (
            f"\n\n{answer}",
            [
                "from math import sqrt as root",
                "ONE = 1",
                "TWO = ONE + 1",
                "square = lambda v: v**2",
                "def later(): return 0",
            ],
        )
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ["total = 0\nfor v in [1, 2]: total += v\ntotal /= 2\nstandardize = total", "total = 9"],
        [
            "import numpy as np\nnp.seterr(nonsense)\nb = np.zeros(2)\nb[1] = 1.5",
            "standardize = b[1]",
        ],
        ["b = []\nb.append(3)\n%time standardize = b[0]\nstandardize = standardize / 2"],
        ["standardize = 1.5", "standardize = None\ncheck('standardize', standardize)"],
        ["standardize = None\ncheck('standardize', 3 / 2)"],
        ["class A: pass", "A.value = 1.5", "standardize = A.value"],
    ],
)
def test_what_changes_a_value_runs_too(cells):
    own, others = versions(*cells)[0]
    exec("\n".join([*others, own]), home := {})
    assert home["standardize"] == 1.5


def test_other_systems_exports_and_a_copied_id(tmp_path):
    for name in ("lee_1001_551_", "HW 1_al_attempt_2025-03-04-10-11-12_"):
        notebook_file(tmp_path / f"{name}01.ipynb")
        notebook_file(tmp_path / f"{name.replace('551', '552')}02.ipynb", "02")
    notebook_file(tmp_path / "lee_1002_553_01.ipynb")
    notebook_file(tmp_path / "Ann" / "Copy of 01", "01", "student = 17")
    notebook_file(tmp_path / "Bob" / "01.ipynb.txt", "01", "student = 17")
    expected = {"lee_1001": 2, "HW 1_al": 2, "lee_1002_553_01": 1, "17": 1, "17 (Bob)": 1}
    assert found(tmp_path) == (expected, [])


def test_no_cell_can_stop_the_reading(rng):
    pieces = [
        "def standardize(x):",
        "\n",
        "    ",
        "(",
        ")",
        "%",
        "%%time",
        "!",
        "?",
        "'''",
        "\\",
        ";",
    ]
    pieces += [
        "\0",
        "\ud800",
        "\f",
        "check('standardize', ",
        "x = 1",
        "return",
        "@",
        "await x",
        ">>> ",
    ]
    for _ in range(1500):
        versions("".join(pieces[k] for k in rng.integers(len(pieces), size=rng.integers(1, 9))))
    assert len(versions("%a\n" * 600 + "def standardize(): pass")) == 1


def test_odd_ways_to_answer():
    assert versions("def standardize(x:\ncheck('standardize', standardize)")[0][0].endswith("ize)")
    assert versions("def mine(x): pass", "check('standardize', mine)")[0][0].endswith("ze = mine")
    assert len(versions("def standardize(): 1", "def standardize(): 2", "(" * 9999)) == 2
    assert versions("def standardize(x, axes): pass", "check('group_standardize', f)") == []


@pytest.mark.parametrize(
    ("name", "is_changed"),
    [
        *[
            (name, False)
            for name in ("김민수", "20231234", 'Lee, "Al"; =1', "May", "s-17", "Mark 2")
        ],
        *[(name, True) for name in ("=1+1", "+82 10", "-x", "@a", "00123", "202312345678", "1E5")],
        *[(name, True) for name in ("2023-01", "3/4", "Mar-1", "TRUE", "12:30", "#N/A", "'a")],
    ],
)
def test_a_name_stays_text_in_the_sheet(name, is_changed):
    content = sheet.sheet(["a", "b"], [(name, [True, False])])
    assert content.startswith(b'\xef\xbb\xbfstudent,a,b,total\r\n"')
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows[1] == ["'" * is_changed + name, "1", "0", "1"]


def test_no_run_replaces_an_edited_file(tmp_path):
    def deliver(**files):
        (drafts := tmp_path / "drafts").mkdir(exist_ok=True)
        for name, text in files.items():
            (drafts / name).write_text(text)
        keeping.deliver(drafts, out)
        return {path.name: path.read_text() for path in out.glob("[!.]*")}

    (out := tmp_path / "out").mkdir()
    deliver(marks="1", left="1", noted="1")
    (out / "noted").write_text("mine")
    assert deliver(marks="2") == {"marks": "2", "noted": "mine"}
    (out / "marks").write_text("mine")
    deliver(marks="3")
    assert deliver(marks="4") == {"marks": "mine", "marks (new 1)": "4", "noted": "mine"}
    (out / keeping.RECORD).unlink()
    assert deliver(marks="5")["marks (new 1)"] == "4"
    (out / keeping.RECORD).write_text('{"format": 2}')
    with pytest.raises(MarkingError, match="newer"):
        deliver(marks="6")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("in --lessons 01 --out out", r"not installed.*pip install"),
        ("in --lessons 01 --out in/marks", "inside the submissions"),
        ("nowhere --lessons 01 --out out", "not a folder"),
        ("empty --lessons 01 --out out", "holds no notebook"),
        ("in --lessons 00 --out out", "no exercises"),
    ],
)
def test_what_cannot_be_marked_gets_its_cause_and_nothing_runs(given, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "deno", None)
    site_file(tmp_path / "in" / "a.json", standardize="open('ran', 'w')")
    (tmp_path / "empty").mkdir()
    with pytest.raises(SystemExit, match=cause):
        main(["mark", *given.split()])
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.json", "empty", "in"]


def test_the_marker_has_the_sites_pyodide():
    packages = json.loads((ROOT / "web" / "package.json").read_bytes())["devDependencies"]
    assert packages["pyodide"] == runtime.PYODIDE


def test_no_question_has_the_name_of_an_exercise():
    assert EXERCISES.keys().isdisjoint(QUESTIONS)
