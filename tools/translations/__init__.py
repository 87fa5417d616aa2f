"""Keep the catalogues in step with the English. `make translations` runs `__main__.py`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
