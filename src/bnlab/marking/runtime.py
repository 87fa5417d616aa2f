"""The Python that answers run in: Pyodide, with NumPy and bnlab. The website has the same."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from bnlab.course.notebooks import PACKAGE
from bnlab.marking.records import MarkingError
from bnlab.words import compiled_catalogue, languages, say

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


def package_code() -> list[Path]:
    return sorted(PACKAGE.rglob("*.py"))


def zip_files(target: Path, paths: list[Path]) -> None:
    """The package's files keep their folders. It has no dates, so it changes only with them."""
    with zipfile.ZipFile(target, "w") as archive:
        for path in paths:
            top = PACKAGE.parent if path.is_relative_to(PACKAGE) else path.parent
            entry = zipfile.ZipInfo(path.relative_to(top).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def prepared(deno: str) -> Path:
    """The folder that the sandbox may read. It is made once for each version of the package."""
    from platformdirs import user_cache_path

    cache = user_cache_path("bnlab") / "marking"
    fetched = _once(
        cache / _short_hash(map(str.encode, [PYODIDE, *NUMPY])), lambda to: _download(deno, to)
    )
    ours = [*package_code(), *map(compiled_catalogue, languages()[1:])]
    version = _short_hash(path.read_bytes() for path in [*ours, *sorted(SCRIPTS.glob("*.js"))])
    return _once(fetched / version, lambda to: _compile(deno, fetched, ours, to))


def _download(deno: str, folder: Path) -> None:
    print(say("Fetching the sandbox's Python, about 12 MB. This is needed only once."), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        env = {"DENO_TLS_CA_STORE": "mozilla,system"} | os.environ | {"DENO_DIR": scratch}
        _run("Pyodide", [deno, "cache", *PLAIN_DENO, f"npm:pyodide@{PYODIDE}"], env, scratch)
        (package,) = Path(scratch).glob(f"npm/**/pyodide/{PYODIDE}")
        for name in FILES:
            shutil.copy(package / name, folder)
    download_numpy(folder / "numpy.zip")


def _compile(deno: str, fetched: Path, ours: list[Path], folder: Path) -> None:
    """Compile every module now, or each student's interpreter would spend seconds on that."""
    for path in [*(fetched / name for name in [*FILES, "numpy.zip"]), *SCRIPTS.glob("*.js")]:
        shutil.copy(path, folder)
    zip_files(folder / "bnlab.zip", ours)
    with tempfile.TemporaryDirectory() as scratch:
        command = [deno, "run", *PLAIN_DENO, "--allow-read=.", "--allow-write=.", "compile.js"]
        _run("Deno", command, os.environ | {"DENO_DIR": scratch}, folder)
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
        told = say(
            "Could not get {what} ready. The first run needs the network, for PyPI and npm.",
            what=what,
        )
        raise MarkingError(f"{told}\n{done.stderr.strip()[-600:]}")


def _short_hash(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]
