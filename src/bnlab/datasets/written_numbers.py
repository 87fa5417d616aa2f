"""Numbers as people write them: 1,200.5 in some countries, and 1.200,5 in others."""

import re
from collections.abc import Iterable

STYLES = ".", ","  # what stands before the decimals
WITH_POINT = re.compile(r"[+-]?(?=\.?\d)(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][+-]?\d+)?")
SWAP = str.maketrans(".,", ",.")


def as_number(text: str, style: str) -> float | None:
    """None if `text` is no number in that style. A whole number keeps all its digits."""
    text = (text if style == "." else text.translate(SWAP)).replace("−", "-")
    if not WITH_POINT.fullmatch(text):
        return None
    text = text.replace(",", "")
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def is_number(text: str) -> bool:
    """In either style."""
    return any(as_number(text, style) is not None for style in STYLES)


def styles_that_fit(texts: Iterable[str]) -> list[str]:
    """The style in which the most of `texts` are numbers, or both if they tie."""
    distinct = set(texts)
    counts = {s: sum(as_number(text, s) is not None for text in distinct) for s in STYLES}
    return [style for style in STYLES if counts[style] == max(counts.values())]
