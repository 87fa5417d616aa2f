"""marks.csv, written so that a spreadsheet shows each name as it is."""

import calendar
import csv
import io
import re
from collections.abc import Iterable

# What a spreadsheet would take for a formula, a date, a truth value or a number to reformat.
MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:]])
MISREAD = re.compile(
    r"[=+\-@＝＋－＠#'].*|true|false|[\d\s.,:/%$€£()+\-e]*\d[\d\s.,:/%$€£()+\-]*([ap]m?)?"
    rf"|(?=.*\d)[\d\s/-]*({MONTH})[\d\s,/-]*",
    re.IGNORECASE,
)
SAFE_NUMBER = re.compile(r"[1-9][0-9]{0,10}")  # a longer one is shown as 1.2E+11


def sheet(exercises: list[str], rows: Iterable[tuple[str, list[bool]]]) -> bytes:
    """The mark at the start of the file tells Excel that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerow(["student", *exercises, "total"])
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([as_text(name), *map(int, passes), sum(passes)] for name, passes in rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(name: str) -> str:
    """After an apostrophe, a spreadsheet leaves it alone."""
    return f"'{name}" if MISREAD.fullmatch(name) and not SAFE_NUMBER.fullmatch(name) else name
