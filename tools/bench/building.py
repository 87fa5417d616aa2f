"""How long an instructor waits for the site, from a fresh copy of the project with empty caches."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from bench import ROOT, header, ratio_row

CACHES = "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "PIP_CACHE_DIR", "npm_config_cache"


def table() -> None:
    light, full = _seconds("site-light"), _seconds("site")
    header("Building the site", "`make site-light`", "`make site`", "Ratio", "Target", "")
    ratio_row("from a fresh copy, with installs and downloads", light[0], full[0], "s", 0.5)
    ratio_row("the same, with Korean in the light site too", light[0] + light[3], full[0], "s")
    ratio_row("the build alone", light[1], full[1], "s")
    ratio_row("again, with no code changed", light[2], full[2], "s")


def _seconds(target: str) -> tuple[float, float, float, float]:
    """The first time, that less what it installs, the next time, and what Korean then adds."""
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "bnlab"
        for name in filter(None, listed.split("\0")):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
        ours = "PYTHONPATH", "VENV", "MAKEFLAGS"
        env = {name: value for name, value in os.environ.items() if name not in ours}
        env |= {name: f"{scratch}/{name}" for name in CACHES}

        def make(*targets: str) -> float:
            start = time.perf_counter()
            subprocess.run(["make", *targets], cwd=copy, env=env, check=True, capture_output=True)
            return time.perf_counter() - start

        stamp = ".venv/installed-site" if target == "site-light" else ".venv/installed-pinned"
        installing, building = make(stamp, "web/node_modules/.package-lock.json"), make(target)
        again = make(target)
        korean = make(target, "SITE_OPTIONS=--language ko") - again if target != "site" else 0
        return installing + building, building, again, korean
