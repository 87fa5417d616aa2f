"""Build the website from the notebooks and the manual. `make site` runs `__main__.py`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEB = ROOT / "web"
WORK = ROOT / "build" / "site"
RUNS = WORK / "runs"  # the lessons, as the last build ran them; other languages in folders
KEPT = ROOT / "build" / "kept-runs"  # for later builds, as long as their code stays the same
