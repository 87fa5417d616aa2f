"""A reader comes back: to their own edits, to newer lessons, and to damaged ones."""

import json
import os
import re
import shutil

import nbformat
import pytest
from course import LESSONS, RELEASES, ROOT, read, released

from bnlab import cli
from bnlab.cli import main
from bnlab.course import copying, notebooks, saving

NAME = LESSONS[1].name


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    (tmp_path / "src" / "bnlab").mkdir(parents=True)
    monkeypatch.setattr(notebooks, "ORIGINALS", tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def opened(monkeypatch):
    """The lessons that `bnlab lab` has opened."""
    lessons = []
    monkeypatch.setattr(cli.lab, "start", lambda lesson, *_: lessons.append(lesson))
    return lessons


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_in(path, words, revision=None):
    """Add a cell, as a reader does. With a `revision`, do it as an author does."""
    notebook = read(path)
    live = nbformat.v4.new_output("display_data", {saving.WIDGET_VIEW: {}, "text/plain": "still"})
    notebook.cells.append(nbformat.v4.new_code_cell(words, outputs=[live]))
    if revision:
        cells = notebooks.fingerprint(notebook)
        notebook.metadata.bnlab = {"revision": revision, "fingerprint": cells}
    nbformat.write(notebook, path)


def extras(folder):
    return sorted({path.name for path in folder.glob("[!.]*")} - {path.name for path in LESSONS})


def test_an_edited_lesson_is_not_called_outdated(clone, capsys):
    main(["copy", "mine"])
    write_in(clone / "mine" / NAME, "my answer")
    main(["copy", "mine"])
    assert "newer" not in capsys.readouterr().out
    assert extras(clone / "mine") == []


@pytest.mark.parametrize("stamped", [True, False])
def test_a_newer_revision_is_offered_beside_the_readers_own(clone, capsys, stamped):
    main(["copy", "mine"])
    mine, newer = clone / "mine" / NAME, (clone / "mine" / NAME).with_suffix(".revision-99.ipynb")
    write_in(mine, "my answer")
    if not stamped:  # as in 0.1.0
        nbformat.write(nbformat.v4.new_notebook(cells=read(mine).cells), mine)
    before = mine.read_bytes()
    write_in(clone / "notebooks" / NAME, "a better explanation", revision=99)

    main(["copy", "mine"])
    assert f"newer revision: see {newer.name}" in capsys.readouterr().out
    assert read(newer).cells[-1].source == "a better explanation"
    write_in(newer, "my second answer")
    main(["copy", "mine"])
    assert extras(clone / "mine") == [newer.name]
    assert (mine.read_bytes(), read(newer).cells[-1].source) == (before, "my second answer")


def test_an_older_package_offers_nothing(clone):
    main(["copy", "mine"])
    write_in(clone / "mine" / NAME, "from a later release", revision=99)
    main(["copy", "mine"])
    assert extras(clone / "mine") == []


def as_in(release, folder, solutions=True):
    """The folder that this release wrote, after the reader has run every lesson."""
    folder.mkdir()
    for name, text in released(release, ".ipynb").items():
        notebook = json.loads(text)
        for cell in notebook["cells"]:
            if not solutions and cell["cell_type"] == "markdown":
                solution = r"(?s)\s*<details>\s*<summary>Solution</summary>.*?</details>"
                cell["source"] = re.sub(solution, "", "".join(cell["source"]))
                notebook["metadata"]["bnlab"]["solutions"] = False
            if cell["cell_type"] == "code":
                cell["outputs"].append({"output_type": "stream", "name": "stdout", "text": "mine"})
        notebook["cells"].append(nbformat.v4.new_code_cell(""))  # Shift+Enter in the last cell
        (folder / name).write_text(json.dumps(notebook), "utf-8")


def sources(path):
    return [cell.source for cell in read(path).cells if cell.source]


@pytest.mark.parametrize(
    ("release", "solutions"),
    [(release, True) for release in RELEASES] + [(RELEASES[0].with_stem("c1849ed"), False)],
    ids=lambda value: getattr(value, "stem", None),
)
def test_after_an_upgrade_the_lessons_are_current_and_nothing_is_lost(
    release, solutions, tmp_path, opened
):
    mine, edited = tmp_path / "mine", "06_training_curves.ipynb"
    as_in(release, mine, solutions)
    write_in(mine / edited, "my answer")
    before = files(mine)
    main(["lab", str(mine)])
    main(["copy", str(tmp_path / "new"), *["--no-solutions"] * (not solutions)])

    (beside,) = mine.glob("*.revision-*")
    assert opened == [mine / LESSONS[0].name]
    assert (mine / edited).read_bytes() == before[mine / edited]
    assert set(before.values()) <= set(files(mine).values())
    for lesson in LESSONS:
        current = beside if lesson.name == edited else mine / lesson.name
        assert sources(current) == sources(tmp_path / "new" / lesson.name)
    after = files(mine)
    main(["lab", str(mine)])
    assert files(mine) == after


def test_an_earlier_lesson_never_replaces_another(clone):
    main(["copy", "mine"])
    old, kept = (clone / "mine" / NAME).read_bytes(), set()
    write_in(clone / "notebooks" / NAME, "a better explanation", revision=99)
    for ending in (b" ", b"  "):
        (clone / "mine" / NAME).write_bytes(old + ending)
        kept.add(old + ending)
        main(["copy", "mine"])
    assert set(files(clone / "mine" / "earlier").values()) == kept


def test_lab_opens_the_newer_revision_of_an_edited_first_lesson(clone, opened):
    main(["copy", "mine"])
    write_in(clone / "mine" / LESSONS[0].name, "my notes")
    write_in(clone / "notebooks" / LESSONS[0].name, "a better explanation", revision=99)
    main(["lab", "mine"])
    assert sources(opened[0])[-1] == "a better explanation"


def without(key):
    def damage(content):
        notebook = json.loads(content)
        del notebook["cells"][1][key]
        return json.dumps(notebook).encode()

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[:5000], "cut short or garbled"),
        (lambda content: b"", "cut short or garbled"),
        (lambda content: b"[]", "no cells"),
        (without("source"), "cell 2 is incomplete"),
        (without("cell_type"), "cell 2 is incomplete"),
        (lambda content: content.replace(b'"revision": ', b'"revision": "x", "_": '), "metadata"),
    ],
)
def test_a_damaged_lesson_is_named_and_kept_and_gets_a_sound_copy(
    damage, cause, clone, opened, capsys
):
    main(["copy", "mine"])
    for _ in range(2):  # the second time, the sound copy is damaged too
        first = opened[-1] if opened else clone / "mine" / LESSONS[0].name
        first.write_bytes(damaged := damage(first.read_bytes()))
        main(["lab", "mine"])
        assert re.search(f"{LESSONS[0].name}.* damaged.*{cause}", capsys.readouterr().out)
        assert first.read_bytes() == damaged
        assert sources(opened[-1]) == sources(LESSONS[0])


def test_a_folder_that_cannot_be_written_still_opens(clone, opened, monkeypatch, capsys):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    main(["copy", "mine"])
    (clone / "mine" / LESSONS[0].name).unlink()
    monkeypatch.setattr(os, "fsync", refuse)
    main(["lab", "mine"])
    assert [lesson.name for lesson in opened] == [LESSONS[1].name]
    assert "cannot write to mine: Permission denied" in capsys.readouterr().err


def test_nothing_is_said_of_work_in_the_clone_and_it_stays_there(clone, capsys):
    main(["copy", "bnlab-course"])
    (clone / "bnlab-course" / NAME).write_text("{")
    write_in(clone / "notebooks" / NAME, "my answer")
    (clone / "notebooks" / "my_data.csv").write_text("a,b")
    before = files(clone / "notebooks")
    main(["copy", "bnlab-course"])
    assert "git restore" not in capsys.readouterr().out
    assert files(clone / "notebooks") == before
    assert not (clone / "bnlab-course" / "my_data.csv").exists()


def test_the_originals_are_never_taken_for_the_working_copy(clone, monkeypatch):
    monkeypatch.chdir(clone / "notebooks")
    assert copying.default_folder() == clone / "bnlab-course"


def test_git_ignores_the_working_copy():
    assert f"{copying.DEFAULT_FOLDER}/" in (ROOT / ".gitignore").read_text().splitlines()
    assert f"bnlab lab {copying.DEFAULT_FOLDER} " in (ROOT / "Makefile").read_text()


@pytest.mark.parametrize(
    ("source", "metadata", "kept"),
    [
        ("import bnlab", {}, False),
        ("import other", {}, True),
        ("import bnlab", {"widgets": {}}, True),
    ],
)
def test_saving_drops_only_the_dead_widgets_of_our_notebooks(source, metadata, kept):
    data = {saving.WIDGET_VIEW: {}, "image/png": ""}
    cells = [{"source": source, "outputs": [{"data": data}, {"text": ""}]}]
    saving.before_saving({"type": "notebook", "content": {"cells": cells, "metadata": metadata}})
    saving.before_saving({"type": "file", "content": "bnlab"})
    assert (saving.WIDGET_VIEW in data, "image/png" in data) == (kept, True)


def test_a_handout_has_the_hints_and_no_solutions(clone):
    main(["copy", "handout", "--no-solutions"])
    for lesson in LESSONS:
        full, handout = read(lesson), read(clone / "handout" / lesson.name)
        nbformat.validate(handout)
        before, after = ("\n".join(cell.source for cell in n.cells) for n in (full, handout))
        assert "<summary>Solution" not in after
        assert after.count("<details") == before.count("<details") - before.count(">Solution<")
        for kept in ("<summary>Hint", "<summary>Answer", "\n### ", "**Next:**", "check("):
            assert after.count(kept) == before.count(kept)
        assert "```python\ndef " not in after.partition("## Exercises")[2].partition("\n## ")[0]


@pytest.mark.parametrize("command", ["copy", "lab"])
@pytest.mark.parametrize("event", ["deleted", "all deleted", "damaged", "added", "newer", "sent"])
def test_a_handout_stays_without_solutions(command, event, clone, opened):
    main([command, "handout", "--no-solutions"])
    handout = clone / "handout"
    if event == "damaged":
        (handout / NAME).write_text("{")
    elif event == "added":
        shutil.copy(LESSONS[2], clone / "notebooks" / "15_new.ipynb")
    elif event == "newer":
        write_in(handout / NAME, "my answer")
        for lesson in LESSONS[1:3]:
            write_in(clone / "notebooks" / lesson.name, "a better explanation", revision=99)
    else:
        gone = {"deleted": [NAME], "all deleted": ["*.ipynb"], "sent": [NAME, ".*"]}[event]
        for path in [path for pattern in gone for path in handout.glob(pattern)]:
            path.unlink()
    before = files(handout)
    main(["lab", "handout"])
    assert set(files(handout)) - set(before)
    assert [path for path, content in files(handout).items() if b">Solution<" in content] == []


def test_a_handout_is_refused_if_the_originals_may_hold_answers(clone):
    write_in(clone / "notebooks" / NAME, "my answer")
    with pytest.raises(SystemExit, match=f"{NAME} has been edited"):
        main(["copy", "handout", "--no-solutions"])
    assert not (clone / "handout").exists()


@pytest.mark.parametrize(
    "fold",
    [
        "<details><summary>Solution</summary>secret</details>",
        "<DETAILS class='solution'><summary>풀이</summary>secret</DETAILS>",
        '<details class="solutions">secret</details>',
        '<details class="solution">secret',
        '<details class="solution"><details class="note">more</details>secret</details>',
    ],
)
def test_a_handout_is_refused_if_a_fold_does_not_say_what_it_holds(fold, clone):
    notebook = read(path := clone / "notebooks" / NAME)
    notebook.cells.insert(2, nbformat.v4.new_markdown_cell(fold))
    notebook.metadata.bnlab.fingerprint = notebooks.fingerprint(notebook)
    nbformat.write(notebook, path)
    with pytest.raises(SystemExit, match=f"Cell 3 of .*{NAME} has a fold that may be a solution"):
        main(["copy", "handout", "--no-solutions"])
    assert not (clone / "handout").exists()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.stem)
def test_a_handout_says_so_if_it_keeps_a_released_lesson(release, tmp_path, capsys):
    as_in(release, tmp_path / "old")
    main(["copy", str(tmp_path / "old"), "--no-solutions"])
    assert f"{LESSONS[2].name}: it is already there, WITH" in capsys.readouterr().out


def test_a_handout_says_so_if_it_keeps_a_lesson_with_solutions(clone, capsys):
    main(["copy", "handout"])
    main(["copy", "handout", "--no-solutions"])
    assert f"{NAME}: it is already there, WITH its solutions" in capsys.readouterr().out
