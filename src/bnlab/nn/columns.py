"""A network pairs its inputs with its weights by position. A table's columns must not move."""

from typing import Any

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats
from bnlab.inputs.tables import column_names
from bnlab.nn.base import Layer
from bnlab.words import say


def as_input(net: Layer, x: Any, training: bool) -> Array:
    """Return x as floats, once `check_columns` has seen their names."""
    check_columns(net, column_names(x), training)
    return as_floats(x, "x")


def check_columns(net: Layer, names: list[Any], training: bool) -> None:
    """Raise an error if a column stood elsewhere in training. In training, note the names."""
    if not names:
        return
    known = vars(net).get("_columns", [])
    for place, name in enumerate(names):
        if known[place : place + 1] != [name] and name in known:
            raise ValueError(
                say(
                    "In this table {name!r} is column {place}, but in training it was column "
                    "{before}. Put the columns in the order of the training table, as in "
                    "x[x_train.columns].",
                    name=name,
                    place=place + 1,
                    before=known.index(name) + 1,
                )
            )
    if training:
        vars(net)["_columns"] = names
