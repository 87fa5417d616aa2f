"""Turn what the user passed into an array of numbers, or say why that cannot be done."""

from decimal import Decimal
from numbers import Rational
from typing import Any

import numpy as np

from bnlab.inputs import Array, NotFiniteError, Shape
from bnlab.inputs.tables import NUMBER, is_table, table_columns
from bnlab.words import say

LARGE = 10_000  # smaller values can lie close together in a small batch by chance
LARGEST_EXACT = 2**53  # past this, float64 skips some of the whole numbers


def as_numbers(values: Any, name: str) -> Array:
    """Return floats, or exact Fractions if floats would round something, as they do 10**20 + 1.

    Floats keep their dtype. Integers and booleans become float64.
    """
    if type(values) is np.ndarray and values.dtype.kind == "f" and values.dtype.isnative:
        return values
    if is_table(values):
        columns = [as_numbers(column, name) for column in table_columns(values, name)]
        values = np.stack(columns, axis=1).reshape(values.shape)
    if np.ma.is_masked(values):
        raise ValueError(
            say("{name} has masked entries. Fill them or remove them first.", name=name)
        )
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(
            say("The rows of {name} must all have the same length.", name=name)
        ) from error

    may_be_rounded = isinstance(values, list | tuple) and array.dtype == np.float64
    if array.dtype.kind == "f" and not may_be_rounded:
        return array.astype(array.dtype.type, copy=False)  # in this machine's byte order
    if array.dtype.kind in "mM":
        raise ValueError(
            say("{name} must hold real numbers, but it holds dates or durations.", name=name)
        )
    if array.dtype.kind in "fbiu":
        floats = array.astype(np.float64)
        if not (np.abs(floats) >= LARGEST_EXACT).any():
            return floats
    return _one_by_one(np.asarray(values, dtype=object), name)


def as_floats(values: Any, name: str) -> Array:
    """Like `as_numbers`, for code that needs floats. Rounding must not blur the differences."""
    exact = as_numbers(values, name)
    if exact.dtype.kind != "O":
        return exact
    floats = exact.astype(np.float64)
    rounding = np.abs(exact - _fractions(floats))
    for axis in range(exact.ndim):
        spread = np.ptp(exact, axis)
        if np.any((spread > 0) & (np.max(rounding, axis) > spread / 10**6)):
            raise ValueError(
                say(
                    "The values of {name} differ only in more digits than float64 keeps (about "
                    "16). Subtract a common value first, such as the smallest.",
                    name=name,
                )
            )
    return floats


def as_dtype(x: Array, dtype: np.dtype) -> Array:
    """Round a batch to the weights' dtype, unless its samples could then hardly be told apart.

    A layer adds up its features. So the largest of them decides how coarsely all are rounded.
    """
    if x.dtype.itemsize > dtype.itemsize and x.size:
        largest = np.abs(x).max()
        step = largest * np.finfo(dtype).eps
        if LARGE < largest < np.inf and 0 < (spread := np.ptp(x, axis=0).max()) < 1000 * step:
            raise ValueError(
                say(
                    "x has values near {largest:.2g}, which {dtype} rounds in steps of about "
                    "{step:.1g}, and its samples differ by only {spread:.2g}. The rounding would "
                    "blur them. Subtract each column's mean first: x - x_train.mean(axis=0).",
                    largest=largest,
                    dtype=dtype,
                    step=step,
                    spread=spread,
                )
            )
    return x.astype(dtype, copy=False)


def as_upstream(dy: Any, y_shape: Shape) -> Array:
    """Return the upstream gradient as floats. It must have y's shape: no broadcasting."""
    array = as_floats(dy, "dy")
    if array.shape != y_shape:
        raise ValueError(
            say(
                "dy has shape {shape}, but y has shape {y_shape}.",
                shape=array.shape,
                y_shape=y_shape,
            )
        )
    return array


def as_classes(labels: Any, name: str, rows: int, outputs: int | None = None) -> Array:
    """Return one class number per row, for a network with that many outputs."""
    array = np.asarray(labels)
    if array.ndim == 2 and len(array) == rows:
        remedy = (
            say("Use .ravel().")
            if array.shape[1] == 1
            else say("If it is one-hot, use .argmax(axis=1).")
        )
        raise ValueError(
            say(
                "{name} has shape {shape}, but needs shape {wanted}. {remedy}",
                name=name,
                shape=array.shape,
                wanted=(rows,),
                remedy=remedy,
            )
        )
    if array.shape != (rows,):
        raise ValueError(
            say(
                "There are {rows} rows of samples, but {name} has shape {shape}.",
                rows=rows,
                name=name,
                shape=array.shape,
            )
        )
    kind = array.dtype.kind
    if kind not in "biuf" or not (array >= 0).all() or (kind == "f" and not _whole(array)):
        raise ValueError(
            say(
                "{name} must hold class numbers: the integers 0, 1, 2, ... To number other "
                "labels, use names, numbers = np.unique(labels, return_inverse=True).",
                name=name,
            )
        )
    if outputs is not None and array.max() >= outputs:
        raise ValueError(
            say(
                "The network has {outputs} outputs, so {name} must be 0 to {last}, but "
                "the values run from {low} to {high}.",
                outputs=outputs,
                name=name,
                last=outputs - 1,
                low=array.min(),
                high=array.max(),
            )
        )
    return array.astype(np.int64, copy=False)


def require_finite(array: Array, name: str) -> None:
    """Raise an error that points at the first NaN or infinity, if there is one."""
    # A Fraction is always finite. On a small array, counting is twice as quick as `all`.
    if array.dtype.kind == "O" or np.count_nonzero(np.isfinite(array)) == array.size:
        return
    bad = np.argwhere(~np.isfinite(array))
    where = f"{name}{bad[0].tolist()}" if array.ndim else name
    what = "NaN" if np.isnan(array[tuple(bad[0])]) else say("infinite")
    raise NotFiniteError(
        say(
            "{where} is {what} (not finite: {count} of {size} values).",
            where=where,
            what=what,
            count=len(bad),
            size=array.size,
        )
    )


def _whole(floats: Array) -> bool:
    return bool(np.isfinite(floats).all() and (floats == floats.round()).all())


def _one_by_one(objects: Array, name: str) -> Array:
    for value in objects.flat:
        if hasattr(value, "x_hat"):
            raise ValueError(
                say("{name} is the whole result of a norm. Its output is in `.y`.", name=name)
            )
        if not isinstance(value, NUMBER):
            raise ValueError(
                say(
                    "{name} must hold real numbers, but it holds {value!r}.", name=name, value=value
                )
            )
    try:
        floats = objects.astype(np.float64)
    except OverflowError:
        raise ValueError(say("{name} holds a number too large for float64.", name=name)) from None
    if not np.isfinite(floats).all():
        return floats
    exact = _fractions(objects)
    return floats if (exact == _fractions(floats)).all() else exact


def _fractions(numbers: Array) -> Array:
    from fractions import Fraction  # seldom needed, and slow to import

    def exactly(value: Any) -> Fraction:
        if isinstance(value, Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        return Fraction(value if isinstance(value, Decimal) else float(value))

    return np.array([exactly(value) for value in numbers.flat], object).reshape(numbers.shape)
