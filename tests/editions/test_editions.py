"""Choosing a language, copying the course in it, and what happens when the English moves on."""

import ast
import os
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from course import LESSONS, each_lesson, lesson, read
from explorer_samples import NAMES, make
from matplotlib.figure import Figure
from solutions import SOLUTIONS
from translations import __main__ as updating
from translations import catalogues

import bnlab
from bnlab import datasets, experiments, figures, words
from bnlab.cli import main
from bnlab.course import lab, notebooks
from bnlab.course.editions import edition, notice
from bnlab.course.handouts import HandoutError, require_safe, solutions_in
from bnlab.course.passages import Passage, in_code
from bnlab.exercises import check
from bnlab.figures import text
from bnlab.words import in_language, language

FIRST = "01_mean_and_variance.ipynb"


def has_hangul(words):
    return bool(re.search("[가-힣]", words))


def language_of(path):
    return notebooks.stamp(notebooks.read(path))["language"]


def copy(folder, *options):
    main(["copy", str(folder), *options])


def test_english_is_the_default_whatever_the_locale_and_loads_no_catalogue():
    code = (
        "import sys, bnlab; assert not {'gettext', 'babel', 'dataclasses'} & set(sys.modules)\n"
        "from bnlab.exercises import check; print(check('dead_unit', 'b'))"
    )
    env = os.environ | dict.fromkeys(["LANG", "LANGUAGE", "LC_ALL"], "ko_KR.UTF-8")
    assert b"That is right." in subprocess.check_output([sys.executable, "-c", code], env=env)


def test_an_unknown_language_is_refused_and_changes_nothing():
    with pytest.raises(ValueError, match="They are: en, ko"):
        bnlab.set_language("kr")
    assert language() == "en"


def test_errors_and_workers_speak_the_language():
    with in_language("ko"):
        with pytest.raises(ValueError, match=r"[가-힣]"):
            bnlab.batch_norm([])
        assert experiments.in_parallel(lambda _: datasets.coffee().index[0], [0]) == ["브라질"]
    assert experiments.in_parallel(lambda _: datasets.coffee().index[0], [0]) == ["Brazil"]


def test_hangul_is_drawn_with_no_font_on_the_machine(monkeypatch):
    manager = text.font_manager.fontManager
    ours = [f for f in manager.ttflist if "mpl-data" in f.fname or str(text.FONTS) in f.fname]
    monkeypatch.setattr(manager, "ttflist", ours)
    monkeypatch.setattr(text.font_manager, "findSystemFonts", list)
    for cached in (text._family_with, text._our_families):
        cached.cache_clear()
    monkeypatch.setattr(figures.Picture, "draw", Figure.draw)  # which warns of a missing letter
    with in_language("ko"), warnings.catch_warnings(action="error"):
        assert figures.network([2, 3, 1])._repr_mimebundle_()
        assert all(has_hangul(make(name).still()[0]["text/plain"]) for name in NAMES)


@each_lesson
def test_an_edition_has_the_same_code_and_equations(path):
    def skeleton(cell):
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            return re.findall(r"(?s)\$\$.*?\$\$|<details.*?>", re.sub(r"\\text\{.*?\}", "", source))
        tree = ast.parse(re.sub(r"from bnlab import set_language\n\nset_language.*", "", source))
        for node in ast.walk(tree):
            if isinstance(node, ast.JoinedStr):
                node.values = []
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = ""
        return ast.dump(tree)

    with in_language("ko"):
        own = edition(path)
        assert notice() in "".join(own["cells"][-1]["source"])
    for english, cell in zip(read(path).cells, own["cells"], strict=True):
        assert english.metadata == cell["metadata"]
        assert skeleton(english) == skeleton(cell)


def test_only_words_are_translated_and_they_stay_text():
    code = 'x = f("batch", title="layer")  # é mean\nprint(f"is {x[0]:.2f}", w["a.b"])'
    made = in_code(code, lambda passage: f'"\\{passage.text}')
    assert made == (
        'x = f("batch", title="\\"\\\\layer")  # "\\é mean\n'
        'print(f"\\"\\\\is {x[0]:.2f}", w["a.b"])'
    )


def test_a_korean_copy_stays_korean_and_keeps_the_readers_work(tmp_path, capsys):
    copy(tmp_path, "--language", "ko")
    assert has_hangul(capsys.readouterr().out)
    assert [language_of(path) for path in tmp_path.glob("*.ipynb")] == ["ko"] * len(LESSONS)
    outputs = [o for cell in read(tmp_path / FIRST).cells for o in cell.get("outputs", [])]
    assert all(
        has_hangul(o.data["text/plain"]) for o in outputs if "image/png" in o.get("data", {})
    )

    edited = (tmp_path / FIRST).read_bytes().replace(b"raise NotImplementedError", b"return 1")
    (tmp_path / FIRST).write_bytes(edited)
    (tmp_path / LESSONS[0].name).unlink()
    copy(tmp_path)
    assert (tmp_path / FIRST).read_bytes() == edited
    assert language_of(tmp_path / LESSONS[0].name) == "ko"
    assert language() == "en"


def test_a_second_language_gets_a_folder_and_stays_a_handout(tmp_path, monkeypatch):
    copy(tmp_path, "--no-solutions", "--lessons", "01")
    before, opened = (tmp_path / FIRST).read_bytes(), []
    monkeypatch.setattr(lab, "start", lambda lesson, options: opened.append(lesson))
    main(["lab", str(tmp_path), "--language", "ko"])
    assert opened == list(tmp_path.glob("ko/*.ipynb")) == [tmp_path / "ko" / FIRST]
    assert (tmp_path / FIRST).read_bytes() == before
    assert (language_of(opened[0]), solutions_in(notebooks.read(opened[0]))) == ("ko", [])


def test_a_korean_handout_has_no_solution(tmp_path):
    copy(tmp_path, "--language", "ko", "--no-solutions")
    handout = "\n".join(c.source for path in tmp_path.glob("*.ipynb") for c in read(path).cells)
    with in_language("ko"):
        solutions = [text for path in LESSONS for text in solutions_in(edition(path))]
    assert len(solutions) > 50
    assert [text for text in solutions if text.split("</summary>")[1].strip() in handout] == []
    assert [name for name, code in SOLUTIONS.items() if code in handout] == []
    assert '<details class="hint">' in handout


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of lesson 02 and of the catalogues, which the test may change."""
    shutil.copytree(words.locale(), tmp_path / "locale")
    shutil.copytree(notebooks.ORIGINALS / "ko", tmp_path / "notebooks" / "ko")
    monkeypatch.setattr(words, "locale", lambda: tmp_path / "locale")
    monkeypatch.setattr(notebooks, "ORIGINALS", tmp_path / "notebooks")
    return Path(shutil.copy(lesson("02"), tmp_path / "notebooks"))


def test_changed_english_is_named_shown_and_read_in_place_of_the_old_korean(project, capsys):
    with in_language("ko"):
        before = edition(project)
        project.write_bytes(project.read_bytes().replace(b"About 15 minutes", b"About 75 minutes"))
        after = edition(project)
        assert set(catalogues.of_lesson(project).missing().values()) == {"cell 1"}
    opening = "".join(after["cells"][0]["source"])
    assert "About 75 minutes" in opening
    assert "15분" in "".join(before["cells"][0]["source"])
    assert "15분" not in opening
    assert has_hangul(opening)
    assert after["cells"][1:] == before["cells"][1:]
    assert notebooks.stamp(after)["revision"] == notebooks.stamp(before)["revision"] + 1
    with pytest.raises(HandoutError):
        require_safe(after, project)

    for _ in range(2):  # the old translation is kept until there is a new one
        updating.main([])
        told = capsys.readouterr().out
        assert "02_scale_and_shift.po, cell 1: changed" in told
        assert "About [-15-] {+75+} minutes" in told
        assert "15분" in told


def test_changed_code_never_shows_the_old_outputs(project):
    project.write_bytes(project.read_bytes().replace(b"import bnlab\\n", b"import bnlab, os\\n"))
    with in_language("ko"):
        outputs = [cell.get("outputs") for cell in edition(project)["cells"]]
    assert outputs == [cell.get("outputs") for cell in notebooks.read(project)["cells"]]


def test_a_third_language_needs_only_translations(project, tmp_path):
    updating.main(["eo"])
    with in_language("eo"):
        catalogues.messages().update({Passage(None, "That is right."): "Ĝuste."})
        catalogues.of_lesson(project).update({Passage("prose", "Exercises"): "Ekzercoj"})
    updating.main([])
    copy(tmp_path / "course", "--language", "eo")
    source = "\n".join(cell.source for cell in read(tmp_path / "course" / project.name).cells)
    assert "## Ekzercoj" in source
    assert 'set_language("eo")' in source
    with in_language("eo"):
        assert check("dead_unit", "b").message == "Ĝuste."
