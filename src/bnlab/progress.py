"""The progress bar."""

import sys
from typing import Any


def progress_bar(
    total: int | None, unit: str, doing: str, show: bool = True, stay: bool = True
) -> Any:
    """A tqdm bar in plain text with no clock, so a saved notebook reads the same on every run."""
    from tqdm import tqdm

    if not show:  # otherwise tqdm decides, by the environment variable TQDM_DISABLE
        return tqdm(disable=True)
    count = "{percentage:3.0f}% |{bar:30}| {n}/{total}" if total else "{n}"
    layout = f"{{desc}} {count} {unit}"
    return tqdm(total=total, desc=doing, bar_format=layout, ascii=" =", file=sys.stdout, leave=stay)
