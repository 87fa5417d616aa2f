"""Take the numbers out of a pandas table, or name the row or column that is in the way."""

import math
import re
from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from bnlab.inputs import Array, NotFiniteError
from bnlab.words import say

NUMBER = Real | Decimal | np.bool_
TOTAL = re.compile(r"\s*((grand |sub-?)?totals?|sum|합계|총계|소계)\s*:?\s*", re.IGNORECASE)


def is_table(values: object) -> bool:
    """Whether this is a pandas DataFrame or Series. Asking this way does not load pandas."""
    return hasattr(values, "iloc")


def labels_of(values: Any) -> list[Any]:
    """The row labels and then the column labels. A plain array has none."""
    return list(values.axes) if is_table(values) else []


def column_names(values: Any) -> list[Any]:
    """Those of a DataFrame, or of a Dataset that was made from one. Anything else has none."""
    return list(getattr(values, "columns", ()))


def require_same_labels(given: list[Any], wanted: list[Any], name: str, other: str) -> None:
    """NumPy pairs values by position. Raise an error if their labels would pair them otherwise."""
    for mine, theirs in zip(given, wanted, strict=False):
        if len(mine) != len(theirs) or mine.equals(theirs):
            continue  # a difference in length is reported with the shapes
        mine, theirs = mine.tolist(), theirs.tolist()
        if list(range(len(mine))) in (mine, theirs) and Counter(mine) != Counter(theirs):
            continue  # one side has only the numbering that pandas gives by itself
        a, b = next((a, b) for a, b in zip(mine, theirs, strict=True) if a != b)
        raise ValueError(
            say(
                "The labels of {name} and {other} differ: {name} has {a!r} where {other} has "
                "{b!r}. Put them in the same order with .loc, or use .to_numpy() to pair them by "
                "position.",
                name=name,
                other=other,
                a=a,
                b=b,
            )
        )


def table_columns(table: Any, name: str) -> list[Array]:
    """The columns of a DataFrame, or a Series as one column. Each holds only finite numbers."""
    if table.ndim == 1:
        table = table.to_frame(name if table.name is None else table.name)
    try:
        _refuse_empty(table, name)
        _refuse_totals(table.index)
        return [_numbers(column, label) for label, column in table.items()]
    except NotFiniteError:
        raise
    except ValueError:
        _blame_the_separator(table)
        raise


def _refuse_empty(table: Any, name: str) -> None:
    if table.empty:
        fault = say("{name} is empty: its shape is {shape}.", name=name, shape=table.shape)
        advice = say("If dropna() removed every row, drop the column with the most gaps first.")
        raise ValueError(fault if len(table) else f"{fault} {advice}")


def _refuse_totals(rows: Any) -> None:
    for row in rows:
        parts = row if isinstance(row, tuple) else [row]
        if any(isinstance(part, str) and TOTAL.fullmatch(part) for part in parts):
            raise ValueError(
                say(
                    "Row {row!r} is labelled as a total, and a total is not a sample. Leave it "
                    "out with table = table.drop(index=[{row!r}]), or rename it if it is a sample.",
                    row=row,
                )
            )


def _numbers(column: Any, label: object) -> Array:
    if column.dtype.kind not in "fbiu":
        _refuse_text(column.dropna(), label)
    gaps = column.index[column.isna()].tolist()
    if len(gaps) == len(column):
        raise NotFiniteError(
            say(
                "Column {label!r} has only gaps (NaN). If a file's lines end in a comma, pandas "
                "moves every column under the wrong heading. Read it with "
                "datasets.read_table(file).",
                label=label,
            )
        )
    if gaps:
        raise NotFiniteError(
            say(
                "Column {label!r} has a gap (NaN) in {count} of {rows} rows, first in row "
                "{row!r}. Drop those rows with table = table.dropna(), or fill them with table = "
                "table.fillna(...).",
                label=label,
                count=len(gaps),
                rows=len(column),
                row=gaps[0],
            )
        )
    values: Array = column.to_numpy()
    infinite = column.index[np.abs(values) == math.inf].tolist()
    if infinite:
        raise NotFiniteError(
            say(
                "Column {label!r} is infinite in row {row!r}. Correct that value or drop the row.",
                label=label,
                row=infinite[0],
            )
        )
    return values


def _refuse_text(column: Any, label: object) -> None:
    """Raise an error that shows the entry most likely to have made this a text column."""
    import pandas as pd

    text = column[[not isinstance(value, NUMBER) for value in column]].astype(str)
    if text.empty:
        return
    unreadable = text[pd.to_numeric(text, errors="coerce").isna()]
    row, value = next(iter((text if unreadable.empty else unreadable).items()))
    fault = say(
        "Column {label!r} holds text, not numbers: {value!r} in row {row!r}.",
        label=label,
        value=value,
        row=row,
    )
    as_names = say(
        "If it names the rows, use table = table.set_index({label!r}); to leave it out, use "
        "table = table.drop(columns={label!r}).",
        label=label,
    )
    as_numbers = say(
        "If it should be numbers, correct it, or tell pd.read_csv how the file writes numbers, as "
        "with decimal=',' for 7,2 or with thousands=',' for 1,200. It also takes sep=, na_values= "
        "and, for a title, skiprows=."
    )
    may_be_names = not re.fullmatch(r"[-\d.,; ]+", value)
    raise ValueError(" ".join([fault, *[as_names] * may_be_names, as_numbers]))


def _blame_the_separator(table: Any) -> None:
    """Read with the wrong separator, each line of a file becomes one piece of text."""
    if len(table.columns) > 1 or not len(table):
        return
    label, first = (
        (table.index.name, table.index[0]) if table.empty else (table.columns[0], table.iat[0, 0])
    )
    for separator in ";\t|,":
        if separator in str(label) and separator in str(first):
            raise ValueError(
                say(
                    "The table has the single column {label!r}, so its file was read with the "
                    "wrong separator. Read it again with pd.read_csv(..., sep={separator!r}).",
                    label=label,
                    separator=separator,
                )
            ) from None
