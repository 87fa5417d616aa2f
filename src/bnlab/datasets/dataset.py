"""Samples and their classes, checked against each other."""

from dataclasses import dataclass, field
from typing import Any

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_classes, as_floats, require_finite
from bnlab.inputs.tables import column_names, labels_of, require_same_labels
from bnlab.words import say


@dataclass(frozen=True)
class Dataset:
    """Inputs `x` (one sample per row) and class numbers `y`, for training and for validation.

    >>> from bnlab import datasets
    >>> datasets.Dataset([[1, 2], [3, 4]], [0, 1], x_val=[[5, 6]], y_val=[1])
    Dataset(x_train: (2, 2), x_val: (1, 2))
    """

    x_train: Array
    y_train: Array
    x_val: Array
    y_val: Array
    columns: list[Any] = field(init=False)  # their names, if the samples came as a table

    def __post_init__(self) -> None:
        columns = labels_of(self.x_val)[1:], labels_of(self.x_train)[1:]
        require_same_labels(*columns, "x_val", "x_train")
        object.__setattr__(self, "columns", column_names(self.x_train))
        for x, y in (("x_train", "y_train"), ("x_val", "y_val")):
            samples, classes = as_samples(getattr(self, x), getattr(self, y), x, y)
            object.__setattr__(self, x, samples)
            object.__setattr__(self, y, classes)
        if self.x_train.shape[1:] != self.x_val.shape[1:]:
            raise ValueError(
                say(
                    "A sample of x_train has shape {shape}, but one of x_val has shape "
                    "{other_shape}.",
                    shape=self.x_train.shape[1:],
                    other_shape=self.x_val.shape[1:],
                )
            )

    def __repr__(self) -> str:
        return f"Dataset(x_train: {self.x_train.shape}, x_val: {self.x_val.shape})"


def as_samples(x: Any, y: Any, x_name: str, y_name: str) -> tuple[Array, Array]:
    """Return `x` as finite floats with a row per sample, and `y` as each row's class number."""
    samples = as_floats(x, x_name)
    require_finite(samples, x_name)
    if samples.size == 0:
        raise ValueError(
            say("{x_name} is empty: its shape is {shape}.", x_name=x_name, shape=samples.shape)
        )
    if samples.ndim < 2:
        raise ValueError(
            say(
                "{x_name} needs one row per sample; its shape is {shape}.",
                x_name=x_name,
                shape=samples.shape,
            )
        )
    require_same_labels(labels_of(y)[:1], labels_of(x), y_name, x_name)
    return samples, as_classes(y, y_name, len(samples))
