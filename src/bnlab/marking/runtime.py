"""The Python that answers run in: Pyodide, with NumPy and bnlab. The website has the same."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from bnlab.course.notebooks import PACKAGE
from bnlab.marking.records import MarkingError
from bnlab.words import say

PYODIDE = "314.0.8"  # as in web/package.json. NumPy's wheel must suit it.
NUMPY = ["numpy==2.6.0", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip".split()  # noqa: SIM905
SCRIPTS = Path(__file__).parent / "scripts"
PLAIN_DENO = ["--no-config", "--no-lock", "--quiet"]


def download_numpy(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        download = [sys.executable, "-m", "pip", "download", "-q", "--only-binary=:all:"]
        _run("NumPy", [*download, "--no-deps", f"--dest={scratch}", *NUMPY])
        (wheel,) = Path(scratch).iterdir()
        shutil.copy(wheel, target)


def zip_package(target: Path, *more: Path) -> None:
    """The package's code, and `more` modules. It has no dates, so it changes only with the code."""
    files = {path.relative_to(PACKAGE.parent): path for path in PACKAGE.rglob("*.py")}
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in sorted((files | {Path(path.name): path for path in more}).items()):
            archive.writestr(
                zipfile.ZipInfo(name.as_posix()), path.read_bytes(), zipfile.ZIP_DEFLATED
            )


def prepared(deno: str) -> Path:
    """The folder that the sandbox may read. It is made once for each version of the package."""
    from platformdirs import user_cache_path

    cache = user_cache_path("bnlab") / "marking"
    fetched = _once(cache / _short_hash([PYODIDE, *NUMPY]), lambda to: _download(deno, to))
    ours = sorted([*PACKAGE.rglob("*.py"), *SCRIPTS.glob("*.js")])
    version = _short_hash([path.read_text("utf-8") for path in ours])
    return _once(fetched / version, lambda to: _compile(deno, fetched, to))


def _download(deno: str, folder: Path) -> None:
    print(say("Fetching the sandbox's Python, about 12 MB. This is needed only once."), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        env = {"DENO_TLS_CA_STORE": "mozilla,system"} | os.environ | {"DENO_DIR": scratch}
        _run("Pyodide", [deno, "cache", *PLAIN_DENO, f"npm:pyodide@{PYODIDE}"], env, scratch)
        (package,) = Path(scratch).glob(f"npm/**/pyodide/{PYODIDE}")
        for name in FILES:
            shutil.copy(package / name, folder)
    download_numpy(folder / "numpy.zip")


def _compile(deno: str, fetched: Path, folder: Path) -> None:
    """Compile every module now, or each student's interpreter would spend seconds on that."""
    for path in [*(fetched / name for name in [*FILES, "numpy.zip"]), *SCRIPTS.glob("*.js")]:
        shutil.copy(path, folder)
    zip_package(folder / "bnlab.zip")
    with tempfile.TemporaryDirectory() as scratch:
        command = [deno, "run", *PLAIN_DENO, "--allow-read=.", "--allow-write=.", "compile.js"]
        _run("the sandbox", command, os.environ | {"DENO_DIR": scratch}, folder)
    for name in ("numpy.zip", "bnlab.zip", "compile.js"):
        (folder / name).unlink()


def _once(folder: Path, fill: Callable[[Path], None]) -> Path:
    """The folder appears whole or not at all."""
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch) / "draft").mkdir()
            fill(draft)
            if not folder.is_dir():  # another run may have been quicker
                draft.rename(folder)
    return folder


def _run(
    what: str, command: list[str], env: dict[str, str] | None = None, cwd: Path | str | None = None
) -> None:
    done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, errors="replace")
    if done.returncode:
        raise MarkingError(
            f"Could not get {what} ready. The first run needs the network, for PyPI and npm.\n"
            + done.stderr.strip()[-600:]
        )


def _short_hash(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
