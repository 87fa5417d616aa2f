"""The site's scripts and style sheet, and Python for the browser, from their makers' packages."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from bnlab.figures.text import FONTS
from bnlab.marking import runtime
from bnlab.words import ENGLISH, compiled_catalogue, language, languages
from website import ROOT, WEB
from website.drawing import short_hash

MODULES = WEB / "node_modules"
BUNDLED = ["katex", "@codemirror/*", "@lezer/*", "@marijn/*", "crelt", "style-mod", "w3c-keyname"]


def write(common: Path, codes: list[str]) -> None:
    """Make what the sites in those languages share."""
    static, python = common / "static", common / "python"
    for folder in (static, python):
        folder.mkdir(parents=True)
    _bundle("src/main.ts", "src/site.css", "--splitting", f"--outdir={static}")
    _bundle("src/typeset.ts", f"--outfile={common / 'typeset.mjs'}")
    _bundle("src/worker.ts", f"--outfile={python / 'worker.js'}")

    for name in runtime.FILES:  # not every host knows that .mjs is JavaScript
        shutil.copy(MODULES / "pyodide" / name, python / name.replace(".mjs", ".js"))
    runtime.download_numpy(python / "numpy.zip")
    racing = Path(__file__).with_name("racing.py")
    runtime.zip_files(python / "bnlab.zip", [*runtime.package_code(), racing])
    shutil.copy(ROOT / "src/bnlab/datasets/digits.npz", python)
    for code in codes[1:]:
        runtime.zip_files(python / f"{code}.zip", [compiled_catalogue(code)])


def copy(common: Path, source: Path) -> dict[str, Any]:
    """Fill `static/` and `extra/` for Sphinx. Return what a page needs in order to load Python.

    That is only in the English site. A page loads no other language's messages, and the digits
    only for training.
    """
    python, extra = common / "python", source / "extra"
    shutil.copytree(common, source, ignore=shutil.ignore_patterns(python.name))
    extra.mkdir()
    _licences(extra / "licences.txt")
    folder = name_for(python)
    if language() == ENGLISH:
        shutil.copytree(python, extra / folder)
    else:
        shutil.copytree(FONTS, source / "static" / "fonts")
        shutil.copy(WEB / "src" / "translated.css", source / "static")
        folder = f"../{folder}"
    unused = {"digits.npz", *(f"{code}.zip" for code in languages() if code != language())}
    files = sorted(file for file in python.iterdir() if file.name not in unused)
    return {"folder": folder, "files": {file.name: file.stat().st_size for file in files}}


def name_for(python: Path) -> str:
    """A new name whenever a file changes, or a browser would go on with the one in its cache."""
    return f"python-{short_hash(b''.join(file.read_bytes() for file in sorted(python.iterdir())))}"


def _bundle(*arguments: str) -> None:
    command = [shutil.which("npm") or "npm", "run", "--silent", "bundle", "--", *arguments]
    subprocess.run(command, cwd=WEB, check=True)


def _licences(target: Path) -> None:
    parts = [
        f"bnlab\n\n{(ROOT / 'LICENSE').read_text('utf-8')}",
        "Pyodide is under the Mozilla Public License 2.0, and the Python in it under the Python\n"
        "Software Foundation's licence. The source is at https://github.com/pyodide/pyodide.\n"
        "NumPy's licences are inside numpy.zip.\n",
        (FONTS / "LICENSE").read_text("utf-8"),
        f"Pagefind\n\n{(MODULES / 'pagefind/LICENSE/LICENSE').read_text('utf-8')}",
    ]
    for pattern in BUNDLED:
        for path in sorted(MODULES.glob(f"{pattern}/LICENSE")):
            name = path.parent.relative_to(MODULES).as_posix()
            parts.append(f"{name}\n\n{path.read_text('utf-8')}")
    target.write_text(f"\n{'-' * 72}\n".join(parts), "utf-8")
