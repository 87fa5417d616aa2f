"""Read a table of numbers as a spreadsheet saves it, or say which line is in the way."""

import csv
import io
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from bnlab.datasets.written_numbers import as_number, is_number, styles_that_fit
from bnlab.errors import ShortError
from bnlab.inputs.tables import TOTAL
from bnlab.words import Phrases, say

if TYPE_CHECKING:
    import pandas as pd

Lines = dict[int, list[str]]  # the cells of each line that has any, by its number in the file

AMOUNT = re.compile(r"\W*\d[\d ,]*\.?[\d,]* ?\D{0,3}")  # such as $5 or 3.5 kg, but no date
FAULTS: Phrases = {
    "empty": "Line {line}, column {heading!r}, is empty. Fill it in, or delete that line or that "
    "column.",
    "text": "Line {line}, column {heading!r}, holds {cell!r}, which is not a plain number such as "
    "-1200.5. Correct it, or delete that line or that column.",
    "mixed": "Line {line}, column {heading!r}, holds {cell}. Write all the numbers with a decimal "
    "point, or all with a comma.",
    "unclear": "Line {line}, column {heading!r}, holds {cell}. If that means {one}, give "
    'read_table decimal=".". If it means {other}, give it decimal=",".',
}


class TableError(ShortError, ValueError):
    """The file cannot be read as a table of numbers, or it can be read in two ways."""


def read_table(
    file: str | Path,
    *,
    header: bool | None = None,
    names: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> "pd.DataFrame":
    """The numbers in a CSV file, under their headings and beside the names of their rows.

    `header` and `names` say whether the first line holds headings and the first column names.
    `decimal` is "." or ",". Each is needed only where the file leaves it open.

    >>> from bnlab import datasets
    >>> with open("beans.csv", "x") as file:
    ...     print("bean;acidity", "Brazil;3,5", sep="\\n", file=file)
    >>> datasets.read_table("beans.csv").to_dict()
    {'acidity': {'Brazil': 3.5}}
    """
    import pandas as pd

    if decimal not in (None, ".", ","):
        raise TableError(say('decimal must be "." or ",", not {decimal!r}.', decimal=decimal))
    text = _text(Path(os.path.expanduser(file)), encoding)
    separator = _separator(text)
    headings, lines = _under_headings(_lines(text, separator), header)
    if names is None:
        words = [cells[0] for cells in lines.values() if not _is_amount(cells[0])]
        names = not headings[0] or len(words) > len(lines) / 2
    rows = {line: cells.pop(0) for line, cells in lines.items()} if names else {}
    title = headings.pop(0) if names else ""
    if not headings:
        raise TableError(
            say(
                "The file has no numbers: its only column holds text, such as {text!r}. Commas, "
                "semicolons or tabs must stand between its columns.",
                text=rows[min(rows)],
            )
        )
    for line, name in rows.items():
        if TOTAL.fullmatch(name):
            raise TableError(
                say(
                    "Line {line}, {name!r}, is a total and not a sample. Delete it.",
                    line=line,
                    name=name,
                )
            )
    numbers = _numbers(lines, headings, decimal, separator, may_name=not names)
    return pd.DataFrame(numbers, [*rows.values()] or None, headings).rename_axis(title or None)


def _text(path: Path, encoding: str) -> str:
    try:
        text = path.read_text(encoding)
    except FileNotFoundError:
        raise TableError(
            say(
                "There is no file {name!r} in {folder}.",
                name=path.name,
                folder=path.absolute().parent,
            )
        ) from None
    except OSError as error:
        raise TableError(
            say("{path} cannot be read: {strerror}.", path=path, strerror=error.strerror)
        ) from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise TableError(
            say(
                "{name} is not text in the encoding {encoding}. In your spreadsheet, choose "
                "Save As and then CSV UTF-8. Or give read_table its encoding, such as "
                'encoding="utf-16", "cp949" (Korean) or "cp1252" (western European).',
                name=path.name,
                encoding=encoding.removesuffix("-sig"),
            )
        )
    return text


def _separator(text: str) -> str:
    """A comma comes last, as it also stands inside numbers and headings."""
    lines = [line for line in re.sub(r'"[^"]*"', "0", text).split("\n") if line.strip()]
    for separator in "\t;|":
        if sum(separator in line.rstrip(" ") for line in lines) > len(lines) / 2:
            return separator
    is_one_column = lines and "," not in lines[0] and all(is_number(x.strip()) for x in lines[1:])
    return ";" if is_one_column else ","


def _lines(text: str, separator: str) -> Lines:
    """Without the lines and the columns that are empty throughout."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines = {}
    try:
        for cells in reader:
            lines[reader.line_num] = [cell.strip() for cell in cells]
    except csv.Error:
        raise TableError(
            say(
                "A quotation mark before line {line_num} is never closed.", line_num=reader.line_num
            )
        ) from None
    used = sorted({place for cells in lines.values() for place, cell in enumerate(cells) if cell})
    return {
        line: [cells[place] if place < len(cells) else "" for place in used]
        for line, cells in lines.items()
        if any(cells)
    }


def _under_headings(lines: Lines, header: bool | None) -> tuple[list[str], Lines]:
    if len(lines) < (1 if header is False else 2):
        raise TableError(say("The file needs a line of headings, and then a line for each sample."))
    (line, first), *rest = lines.items()
    if header is False:
        return [say("column {number}", number=place + 1) for place in range(len(first))], lines
    if not all(first[1:]):
        column = first.index("", 1)
        longer = [number for number, cells in rest if cells[column]]
        if 0 < len(longer) <= len(rest) / 2:
            raise TableError(
                say("Line {line} has more values than there are headings.", line=longer[0])
            )
        raise TableError(
            say(
                "Line {line} has no heading for column {column}. If that line is a title, delete "
                "it. Otherwise give every column a heading.",
                line=line,
                column=column + 1,
            )
        )
    if header is None and all(map(is_number, first[1:] or first)):
        raise TableError(
            say(
                "Line {line} holds numbers, such as {first}. If they are headings, give "
                "read_table header=True. If they are your first sample, give it header=False.",
                line=line,
                first=first[-1],
            )
        )
    return first, dict(rest)


def _is_amount(cell: str) -> bool:
    return not cell or is_number(cell) or bool(AMOUNT.fullmatch(cell))


def _numbers(
    lines: Lines, headings: list[str], decimal: str | None, separator: str, may_name: bool
) -> list[list[float]]:
    styles = [decimal] if decimal else styles_that_fit(c for row in lines.values() for c in row)
    for line, cells in lines.items():
        for heading, cell in zip(headings, cells, strict=True):
            if fault := _fault(cell, styles, separator):
                one, other = (as_number(cell, style) for style in (styles[0], styles[-1]))
                facts = {"line": line, "heading": heading, "cell": cell[:40]}
                told = say(FAULTS[fault], one=one, other=other, **facts)
                if may_name and heading == headings[0] and not is_number(cell):
                    told += " " + say("If this column names the rows, give read_table names=True.")
                raise TableError(told)
    return [[as_number(cell, styles[0]) or 0 for cell in cells] for cells in lines.values()]


def _fault(cell: str, styles: list[str], separator: str) -> str:
    """Its ID, if the cell has one."""
    readings = [as_number(cell, style) for style in styles]
    if not is_number(cell):
        return "text" if cell else "empty"
    if None in readings:
        return "mixed"
    # Where commas stand between the cells, a point is a decimal point.
    return "unclear" if readings[0] != readings[-1] and (separator != "," or "," in cell) else ""
