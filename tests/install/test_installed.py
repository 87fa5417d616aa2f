"""Install into a new environment, in each of the README's ways, and use it outside the clone."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from browser import chromium
from course import LESSONS, ROOT

pytestmark = pytest.mark.xdist_group("installed")


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory, without_the_working_tree):
    """A new environment, in a folder with a space and Hangul in its name."""
    folder = tmp_path_factory.mktemp("install") / "내 문서"
    run(sys.executable, "-m", "venv", folder / "venv")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module", params=["requirements", "wheel", "git"])
def programs(request, home):
    """Its bin folder, with bnlab newly installed. What that came from has been deleted."""
    source, pip = home / "source", [home / "venv" / "bin" / "python", "-m", "pip"]
    for name in ("src", "notebooks", "etc", "web/lab"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)

    if request.param == "requirements":
        run(*pip, "install", "-r", "requirements.txt", cwd=source)
    elif request.param == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
        run(*pip, "install", *(source / "dist").glob("*.whl"))
    else:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Snapshot"]):
            run(*git, *step, cwd=source)
        run(*pip, "install", f"git+{source.as_uri()}")
    shutil.rmtree(source)
    yield home / "venv" / "bin"
    run(*pip, "uninstall", "--yes", "bnlab")


def test_a_copied_lesson_runs(programs, tmp_path):
    folder = tmp_path / "내 수업 1"
    run(programs / "bnlab", "copy", folder, cwd=tmp_path)
    assert sorted(path.name for path in folder.iterdir()) == [path.name for path in LESSONS]
    nbval = ["-m", "pytest", "--nbval", "--nbval-current-env"]
    assert " passed" in run(programs / "python", *nbval, "05_inside_a_network.ipynb", cwd=folder)


def test_an_instructor_goes_from_handout_to_marks(programs, tmp_path):
    if not (programs / "deno").exists():
        run(programs / "python", "-m", "pip", "install", "bnlab[mark]")  # its extra, as it is there
    run(programs / "bnlab", "copy", "in/Kim", "--no-solutions", "--lessons", "01", cwd=tmp_path)
    (path,) = tmp_path.glob("in/Kim/*.ipynb")
    path.write_text(path.read_text("utf-8").replace("eight = None", "eight = 1.5"), "utf-8")
    run(programs / "bnlab", "mark", "in", "--lessons", "01", "--out", "out", cwd=tmp_path)
    assert (tmp_path / "out" / "marks.csv").read_text("utf-8").split()[-1] == '"Kim",0,1,0,0,0,1'


def test_lab_opens_lesson_00_behind_a_login(programs, tmp_path):
    private = {
        name: str(tmp_path / name)
        for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    }
    server = subprocess.Popen(
        [programs / "bnlab", "lab", "--no-browser"], cwd=tmp_path, env=os.environ | private
    )
    try:
        deadline = time.monotonic() + 60
        while not (files := list(tmp_path.glob("*/jpserver-*-open.html"))):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        about = json.loads(next(tmp_path.glob("*/jpserver-*.json")).read_text())
        assert about["hostname"] == "localhost" and about["token"]
        with chromium() as browser:
            page = browser.new_page()
            assert page.request.get(about["url"] + "api/contents").status == 403
            page.goto(files[0].as_uri())  # the file that JupyterLab hands to the user's browser
            page.locator(".jp-Notebook h1", has_text="Start here").wait_for()
    finally:
        server.terminate()
        server.wait(60)
    assert (tmp_path / "bnlab-course" / LESSONS[-1].name).exists()
