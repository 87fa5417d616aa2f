"""`bnlab copy`, and the options. `tests/install` runs the installed command and `bnlab lab`."""

import os
import subprocess
import sys

import pytest
from course import LESSONS

from bnlab import cli
from bnlab.cli import main


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_copy_writes_the_whole_course(tmp_path):
    folder = tmp_path / "my class" / "배치 정규화"
    main(["copy", str(folder)])
    assert contents(folder) == {lesson.name: lesson.read_text("utf-8") for lesson in LESSONS}


def test_what_is_there_is_kept_and_named(tmp_path, capsys):
    (tmp_path / LESSONS[1].name).write_text("my work")
    (tmp_path / LESSONS[2].name).mkdir()
    main(["copy", str(tmp_path)])
    said = capsys.readouterr().out
    assert (tmp_path / LESSONS[1].name).read_text() == "my work"
    assert (tmp_path / LESSONS[2].name).is_dir()
    assert f"kept {LESSONS[1].name}" in said
    assert f"wrote {len(LESSONS) - 2} of" in said


@pytest.mark.parametrize("accident", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_interrupted_copy_leaves_only_whole_lessons(tmp_path, monkeypatch, accident):
    def fail_on_the_third(descriptor):
        if len(list(tmp_path.glob("*.ipynb"))) == 2:
            os.ftruncate(descriptor, 10)
            raise accident

    monkeypatch.setattr(os, "fsync", fail_on_the_third)
    with pytest.raises(SystemExit, match=r"interrupted|No space"):
        main(["copy", str(tmp_path)])
    assert contents(tmp_path) == {lesson.name: lesson.read_text("utf-8") for lesson in LESSONS[:2]}


@pytest.mark.parametrize("command", ["copy", "lab"])
@pytest.mark.parametrize("inside", ["", "below"])
def test_a_folder_that_cannot_be_written_gets_one_line(tmp_path, command, inside):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=r"\Abnlab: cannot write to [^\n]+\Z"):
        main([command, str(tmp_path / "file" / inside)])


@pytest.mark.parametrize(("option", "expected"), [("--help", "copy"), ("--version", "bnlab 0.")])
def test_help_and_version(option, expected, capsys):
    with pytest.raises(SystemExit) as caught:
        main([option])
    assert caught.value.code == 0
    assert expected in capsys.readouterr().out


def test_a_tilde_that_names_no_user_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["copy", "~no-such-user"])
    assert len(contents(tmp_path / "~no-such-user")) == len(LESSONS)


@pytest.mark.parametrize("where", [".", "bnlab-course", "bnlab-course/my data"])
def test_lab_finds_the_course_from_beside_it_or_inside_it(where, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(cli.lab, "start", lambda lesson, *_: opened.append(lesson.resolve().parent))
    main(["copy", str(tmp_path / "bnlab-course")])
    (tmp_path / where).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / where)
    main(["lab"])
    assert opened == [tmp_path / "bnlab-course"]
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(LESSONS)


def test_a_tilde_alone_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    main(["copy", "~/course"])
    assert len(contents(tmp_path / "course")) == len(LESSONS)


def test_a_hangul_name_is_printed_in_any_encoding(tmp_path):
    """Windows writes to a pipe or a log in its old code page."""
    command = [sys.executable, "-m", "bnlab", "copy", tmp_path / "내 수업"]
    said = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert f"wrote {len(LESSONS)} of".encode() in said


@pytest.mark.parametrize(
    ("given", "folder", "passed"),
    [
        ("--ip 127.0.0.1", "bnlab-course", ["--ip=127.0.0.1"]),
        ("--ip=127.0.0.1 mine --port 9000", "mine", ["--ip=127.0.0.1", "--port=9000"]),
        ("--no-browser mine --debug", "mine", ["--no-browser", "--debug"]),
        ("--ServerApp.port_retries 0", "bnlab-course", ["--ServerApp.port_retries=0"]),
        ("mine --Other.name=a=b --no-solutions", "mine", ["--Other.name=a=b"]),
    ],
)
def test_options_reach_jupyterlab(given, folder, passed, tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    monkeypatch.chdir(tmp_path)
    main(["lab", *given.split()])
    assert [path.name for path in tmp_path.iterdir()] == [folder]
    assert [option for option in launches[0][:-1] if option != "--allow-root"] == passed
    assert launches[0][-1].endswith(f"/lab/tree/{LESSONS[0].name}")


@pytest.mark.parametrize(
    "given",
    ["--ip", "--no-such", "--no-such value", "--port 99999", "--port x", "--port-retries=x", "a b"],
)
def test_a_wrong_option_stops_lab_before_it_writes(given, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", print)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as caught:
        main(["lab", *given.split()])
    assert caught.value.code == 2
    assert "error: " in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_folder_keeps_to_its_lessons_and_lab_opens_the_first(tmp_path, monkeypatch):
    def numbers():
        return [path.name.split("_")[0] for path in sorted(tmp_path.glob("*.ipynb"))]

    opened = []
    monkeypatch.setattr(cli.lab, "start", lambda lesson, *_: opened.append(lesson.name[:2]))
    main(["copy", str(tmp_path), "--no-solutions", "--lessons", "2", "01"])
    monkeypatch.chdir(tmp_path)
    main(["lab"])
    assert numbers() == ["01", "02"]
    main(["lab", "--lessons", "06a"])
    assert (numbers(), opened) == (["01", "02", "06a"], ["01", "06"])
    main(["copy", ".", "--lessons", "all"])
    assert len(numbers()) == len(LESSONS)
    assert not any('class=\\"solution' in text for text in contents(tmp_path).values())


def test_an_unknown_lesson_is_named_before_anything_is_written(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["copy", str(tmp_path / "a"), "--lessons", "01", "99"])
    assert "no lesson '99'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
