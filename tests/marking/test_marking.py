"""`bnlab mark` with its real sandbox, on one invented class that has every kind of student."""

import csv
import json
import os
import socket
import subprocess
import sys
from urllib.parse import unquote

import pytest
from bench.feedback import function_of
from bs4 import BeautifulSoup
from course import LESSONS, lesson, read
from handing_in import EPS_OUTSIDE, RIGHT, notebook_file, site_file
from solutions import SOLUTIONS
from translations.faults import english_in

from bnlab.cli import main
from bnlab.course.editions import edition
from bnlab.course.homework import assignments
from bnlab.exercises import EXERCISES, QUESTIONS, check
from bnlab.marking import parts, sandbox
from bnlab.words import in_language

pytestmark = pytest.mark.xdist_group("marking")

STATISTICS = SOLUTIONS["batch_statistics"]
USES_BOTH = """def standardize(x, eps):
    mu, var = batch_statistics(x)
    return (x - mu) / root(var + eps)"""
HOSTILE = "<img src=x onerror=alert(1)>"


def answer(*lines):
    return "def standardize(x, eps):\n" + "".join(f"    {line}\n" for line in lines)


MISHAPS = {  # the answer, and what the class's page says of it
    "loop": (answer("for _ in iter(int, 1): pass"), "time limit"),
    "loop in the cell": (f"{RIGHT}\nwhile True: pass", "time limit"),
    "plot": (f"{RIGHT}\nimport matplotlib", "library that the sandbox lacks"),
    "exit": (answer("raise SystemExit"), "tried to end Python"),
    "hard exit": (answer("import os; os._exit(0)"), "ended Python"),
    "memory": (answer("return np.ones(10**8)"), "out of memory"),
    "files": (
        answer("f = open('a', 'wb')", "for _ in iter(int, 1): f.write(bytes(10**8))"),
        "standardize",
    ),
    "flood": (answer("print('a' * 10**7)"), "flood of output"),
    "raw flood": (
        answer("import js", "for _ in iter(int, 1): js.console.log('a' * 10**5)"),
        "flood",
    ),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """The submissions, the reports, and what the students tried to reach."""
    home = tmp_path_factory.mktemp("내 수업")
    given, out, secret = home / "hand in", home / "marks", home / "secret.txt"
    secret.write_text("private words")
    helpers = "from numpy import sqrt as root\nimport pandas\nraise SystemExit"
    notebook_file(
        given / "김 민수" / "a" / "01.ipynb",
        "01",
        helpers,
        batch_statistics=STATISTICS,
        standardize=USES_BOTH,
        shift_and_flip='shift_and_flip = "c"',
    )
    notebook_file(given / "김 민수" / "02.ipynb", "02", undoing_pair=SOLUTIONS["undoing_pair"])
    notebook_file(
        given / "old.ipynb", release="c1849ed", standardize=EPS_OUTSIDE, batch_statistics=STATISTICS
    )
    notebook_file(given / "deleted.ipynb", standardize=None, batch_statistics=STATISTICS)
    site_file(given / "old site.json", standardize=EPS_OUTSIDE)
    site_file(given / "forged.json", "=1+1", passed=EPS_OUTSIDE, standardize=EPS_OUTSIDE)
    site_file(given / "broke it.json", passed=RIGHT, standardize=EPS_OUTSIDE)
    site_file(given / "one.json", HOSTILE, standardize=answer(f"raise KeyError('{HOSTILE}')"))
    site_file(given / "two.json", HOSTILE, standardized_eight='standardized_eight = "1,5"')
    site_file(given / "a spoiler.json", standardize="import numpy; numpy.sqrt = None")
    (given / "damaged.ipynb").write_text('{"cells": [')
    (given / "notes.txt").touch()
    for name, (code, _) in MISHAPS.items():
        site_file(given / f"{name}.json", standardize=code, batch_statistics=STATISTICS)

    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        tries = [
            f"open({str(secret)!r}).read()",
            f"js.Deno.readTextFileSync({str(secret)!r})",
            f"js.Deno.writeTextFileSync({str(secret)!r}, 'changed')",
            "js.Deno.readTextFileSync('judge.js')",
            "js.Deno.env.get('OUR_SECRET')",
            "__import__('os').environ['OUR_SECRET']",
            f"js.fetch({address!r}).result()",
            "js.localStorage.length",
        ]
        lines = [f"try: print('reached', {each})\nexcept Exception: print('no')" for each in tries]
        site_file(given / "curious.json", standardize="\n".join(["import js", *lines, RIGHT]))
        before = {path: path.read_bytes() for path in given.rglob("*") if path.is_file()}
        command = [
            sys.executable,
            "-m",
            "bnlab",
            "mark",
            given,
            "--lessons",
            "1",
            "02",
            "--out",
            out,
        ]
        env = os.environ | {"OUR_SECRET": "private words"}
        said = subprocess.check_output(command, env=env, encoding="utf-8")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert before == {path: path.read_bytes() for path in given.rglob("*") if path.is_file()}
    assert secret.read_text() == "private words"
    assert "100% |" in said
    return out


def passes(out):
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    found = {row.pop("student"): (int(row.pop("total")), row) for row in rows}
    assert all(total == sum(map(int, row.values())) for total, row in found.values())
    return {student: {n for n in row if row[n] == "1"} for student, (_, row) in found.items()}


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_the_marks(marked):
    assert passes(marked) == {
        "김 민수": {"shift_and_flip", "batch_statistics", "standardize", "undoing_pair"},
        "old": {"batch_statistics"},
        "deleted": {"batch_statistics"},
        "old site": set(),
        "'=1+1": set(),
        "broke it": {"standardize"},
        HOSTILE: {"standardized_eight"},
        "a spoiler": set(),
        "damaged": set(),
        "curious": {"standardize"},
    } | {name: {"batch_statistics"} for name in MISHAPS}


def test_the_class_page_ranks_mistakes_and_names_all_that_went_wrong(marked):
    report = page(marked / "class.html")
    rates, mistakes, _ = report.select("table")
    assert "16% (3)" in rates.find(string="standardize").find_parent("tr").text
    count, words, again = (cell.text for cell in mistakes.select("tr")[1].select("td"))
    assert (count, again) == ("3", "01 · Mean and variance: Step 3: subtract and divide")
    assert words.startswith("eps outside the root")
    notes = [item.text for item in report.select("li")]
    expected = {name: words for name, (_, words) in MISHAPS.items() if name != "files"}
    expected |= {"damaged": "is damaged", "deleted": "standardize", "notes.txt": "not read"}
    for name, words in expected.items():
        assert any(note.startswith(name) and words in note for note in notes), name
    assert all((marked / unquote(link["href"])).is_file() for link in report.select("a"))


def test_feedback_is_what_check_says_and_students_text_stays_text(marked):
    with_its_source = function_of({"exercise": "standardize", "source": EPS_OUTSIDE})
    sentence = check("standardize", with_its_source).message.split("\n")[0]
    assert sentence.replace("`", "") in page(marked / "feedback" / "old.html").text
    assert "It is in line 4" in page(marked / "feedback" / "old.html").text
    pages = list(map(page, marked.rglob("*.html")))
    assert sum(HOSTILE in each.text for each in pages) == 2
    assert not any(each.select("img, script") for each in pages)
    assert max(path.stat().st_size for path in marked.rglob("*.html")) < 100_000


def test_nothing_of_the_instructors_can_be_reached(marked):
    (printed,) = [p.text for p in page(marked / "feedback" / "curious.html").select("div pre")]
    assert printed.split("\n")[1:] == ["no"] * 8


def test_every_worked_solution_passes_from_either_kind_of_file(tmp_path):
    right = {name: SOLUTIONS[name] for name in EXERCISES}
    right |= {name: f"{name} = {question.right!r}" for name, question in QUESTIONS.items()}
    site_file(tmp_path / "in" / "site.json", **right)
    for path in LESSONS:
        own = {each.name: right[each.name] for each in assignments(read(path))}
        notebook_file(tmp_path / "in" / "lab" / path.name, path.name.split("_")[0], **own)
    arguments = ["mark", str(tmp_path / "in"), "--lessons", "all", "--out", str(tmp_path / "out")]
    main(arguments)
    assert passes(tmp_path / "out") == {"lab": set(right), "site": set(right)}

    (tmp_path / "out" / "marks.csv").write_text("my own marks")
    main([*arguments[:3], "01", *arguments[4:]])
    assert (tmp_path / "out" / "marks.csv").read_text() == "my own marks"
    assert "standardize" in (tmp_path / "out" / "marks (new 1).csv").read_text()


def test_korean_work_and_korean_pages_give_the_same_marks(tmp_path):
    with in_language("ko"):
        korean = json.dumps(edition(lesson("01")))
    stub = 'def standardize(x, eps):\\n", "    raise NotImplementedError'
    assert stub in korean
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "lab.ipynb").write_text(korean.replace(stub, json.dumps(EPS_OUTSIDE)[1:-1]))
    site_file(tmp_path / "in" / "site.json", standardize=RIGHT, batch_statistics="raise SystemExit")
    for code in ("en", "ko"):
        folders = [str(tmp_path / "in"), "--out", str(tmp_path / code)]
        main(["mark", *folders, "--lessons", "01", "--language", code])
    assert passes(tmp_path / "en") == {"lab": set(), "site": {"standardize"}}
    assert (tmp_path / "ko/marks.csv").read_bytes() == (tmp_path / "en/marks.csv").read_bytes()
    report = page(tmp_path / "ko" / "class.html")
    assert report.find("code", string="eps outside the root")
    assert "01 · 평균과 분산" in report.text
    for each in map(page, (tmp_path / "ko").rglob("*.html")):
        for tag in each.select("code, pre, style"):
            tag.decompose()
        assert (each.html["lang"], english_in(each.text)) == ("ko", None)


def test_a_helper_that_never_ends_costs_only_the_answer_that_needs_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 3)
    helper = "root = max(iter(int, 1))"
    notebook_file(
        tmp_path / "in" / "a.ipynb",
        "01",
        helper,
        standardize=USES_BOTH,
        batch_statistics=STATISTICS,
    )
    main(["mark", str(tmp_path / "in"), "--lessons", "01", "--out", str(tmp_path / "out")])
    assert passes(tmp_path / "out") == {"a": {"batch_statistics"}}
    assert "root was stopped at the time limit" in page(tmp_path / "out" / "class.html").text


def test_every_exercise_has_a_part_to_teach_again():
    index = parts.index()
    assert [name for name in EXERCISES | QUESTIONS if parts.part_of(name) not in index] == []
    assert index["sorted"].section.startswith("Patient 4")
