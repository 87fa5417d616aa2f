"""What git checks out on Windows, and what make would install on Linux."""

import shutil
import subprocess

import pytest
from course import ROOT


def test_a_checkout_on_windows_keeps_its_line_endings(tmp_path):
    for name in (".gitattributes", "Makefile", "notebooks/00_start_here.ipynb"):
        shutil.copy(ROOT / name, tmp_path)
    for step in (["init"], ["add", "."], ["checkout-index", "--all", "--prefix=out/"]):
        subprocess.run(["git", "-c", "core.autocrlf=true", *step], cwd=tmp_path, check=True)
    assert [b"\r" in path.read_bytes() for path in (tmp_path / "out").iterdir()] == [False] * 3


@pytest.mark.parametrize("target", ["torch", "frameworks"])
@pytest.mark.parametrize(
    ("system", "has_torch", "from_cpu_index"),
    [("Linux", False, True), ("Linux", True, False), ("Darwin", False, False)],
)
def test_make_takes_the_cpu_build_of_pytorch(target, system, has_torch, from_cpu_index, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "installed-course").touch()
    pip = f'echo "$*" >> {tmp_path}/asked; test "$3" != show || {str(has_torch).lower()}'
    for name, script in {"python": pip, "uname": f"echo {system}"}.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    path = f"PATH={tmp_path}/bin:/usr/bin:/bin"
    subprocess.run(["make", target, f"VENV={tmp_path}", path], cwd=ROOT, check=True)
    *before, last = [x for x in (tmp_path / "asked").read_text().splitlines() if " install " in x]
    assert ["/whl/cpu" in command for command in before] == [True] * from_cpu_index
    assert last.endswith(f".[{target}]")
