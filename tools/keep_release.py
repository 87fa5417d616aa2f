"""Store a release's lessons and manual for the tests: python tools/keep_release.py COMMIT

They are kept in the repository, so that the tests also run where there is no git history.
"""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

from bnlab.course.notebooks import as_bytes

ROOT = Path(__file__).parent.parent


def git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def with_empty_pictures(lesson: bytes) -> bytes:
    """The tests only count them, and they are nine tenths of the file."""
    notebook = json.loads(lesson)
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output["data"]["image/png"] = ""
    return as_bytes(notebook)


def keep(commit: str) -> None:
    with zipfile.ZipFile(ROOT / "tests" / "released" / f"{commit}.zip", "w") as archive:
        for name in git("ls-tree", "-r", "--name-only", commit).decode().splitlines():
            if name.endswith((".ipynb", ".md")):
                content = git("show", f"{commit}:{name}")
                if name.endswith(".ipynb"):
                    content = with_empty_pictures(content)
                elif b">>>" not in content:
                    continue
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    keep(sys.argv[1])
