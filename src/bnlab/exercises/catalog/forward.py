"""Exercises on the forward pass of each norm."""

from typing import Any

import numpy as np

from bnlab.exercises.catalog import steps
from bnlab.exercises.catalog.steps import ANY_NORM, BY_COLUMN, BY_ROW, COLUMNS, ROWS
from bnlab.exercises.exercise import Exercise, Function, Mistake
from bnlab.exercises.formulas import Formulas, Geometry, WrongForm
from bnlab.inputs import Array
from bnlab.norms.family import batch_norm, group_norm, layer_norm, rms_norm

IMAGES = Geometry(
    (0, 2, 3),
    {(0, 2, 3): "channel", (0,): "pixel", (2, 3): "image", (0, 1, 2, 3): "whole"}
    | dict.fromkeys([(0, 2), (0, 3)], "one side")
    | dict.fromkeys([(1,), (1, 2, 3), (0, 1, 2), (0, 1)], "across channels"),
)
GROUPS = Geometry(  # of the shape (samples, groups, channels in a group, pixels)
    (2, 3),
    {(2, 3): "group"}
    | dict.fromkeys([(0, 2, 3), (0, 3), (0,)], "across samples")
    | {(3,): "channel of a group", (2,): "pixel of a group"}
    | dict.fromkeys([(1, 2, 3), (1, 3), (1,)], "across groups")
    | {(0, 1, 2, 3): "whole"},
)
IN_A_SET = steps.standardized("(9.1)", "(9.1)", "(9.1)", "images")
WORDS = Geometry(
    (0, 1),
    {(0, 1): "feature", (0,): "position", (1,): "sequence", (2,): "features", (0, 1, 2): "whole"},
    features=2,
)
MASKED = """
    zeroed = mask * sequences  # the sequences with zeros for padding
    n = sum(mask)  # the count of words (8.1)
    mu = sum(zeroed) / n  # the mean (8.1)
    var = sum(mask * (sequences - mu)**2) / n  # the variance (8.1)
"""
PADDING_COUNTED = WrongForm(
    "padding counted",
    "The padding adds nothing to your sums, but it still counts as words.",
    "zeroed = mask * sequences  # the zeroed sequences"
    + steps.statistics("(8.1)", "(8.1)", "zeroed"),
)
UNDOING = """
    gamma = sqrt(var + eps)  # `gamma` (2.2)
    beta = mu  # `beta` (2.2)
"""
RECOVERING = f"""{steps.root("(1.3)").replace("the divisor s", "the spread s")}
    x_hat = (y - beta) / gamma  # x̂ (2.1)
    x = x_hat * s + mu  # `x` (1.3)
"""


def _grouped(values: dict[str, Any]) -> dict[str, Any]:
    samples, _, height, width = values["images"].shape
    shape = samples, values["groups"], -1, height * width
    return {"images": values["images"].reshape(shape), "eps": values["eps"]}


def _dealt_in_turn(images: Array, groups: int, eps: float) -> Array:
    order = np.argsort(np.arange(images.shape[1]) % groups, kind="stable")
    return group_norm(images[:, order], groups, eps=eps).y[:, np.argsort(order)]


def _per_sequence(statistic: Function, sequences: Array, mask: Array) -> Array:
    each = [statistic(words[real], axis=0) for words, real in zip(sequences, mask, strict=True)]
    return np.asarray(np.mean(each, axis=0))


def _channels_mixed(images: Array, gamma: Array, beta: Array, eps: float) -> Array:
    return batch_norm(images.reshape(-1, len(gamma)), gamma, beta, eps=eps).y.reshape(images.shape)


def _wrongly_recovered(y: Array, gamma: Array, beta: Array, mu: Any, var: Any, eps: float) -> Any:
    x_hat = y / gamma - beta
    return x_hat * np.sqrt(var + eps) + mu


def _scaled_first(hat: str) -> WrongForm:
    return WrongForm(
        "scaled before standardizing",
        "You apply gamma and beta first, so the standardizing takes them out again.",
        f"""z = gamma * x + beta  # the scaled input{steps.standardized("", "", hat, "z")}
        y = x_hat  # the output""",
        about="gamma",
    )


def _scaled(equation: str) -> str:
    return f"y = gamma * x_hat + beta  # the output {equation}"


TASKS = [
    Exercise(
        "batch_statistics(x) -> mu, var",
        "equations (1.1) and (1.2)",
        lambda x: (x.mean(0), x.var(0)),
        formulas=Formulas(COLUMNS, (steps.statistics("(1.1)", "(1.2)"),)),
        forbids=ANY_NORM,
    ),
    Exercise(
        "standardize(x, eps) -> x_hat",
        "equations (1.1) to (1.3)",
        lambda x, eps: batch_norm(x, eps=eps).x_hat,
        formulas=Formulas(COLUMNS, (BY_COLUMN,)),
        forbids=ANY_NORM,
    ),
    Exercise(
        "batch_norm_forward(x, gamma, beta, eps) -> y",
        "equations (1.1) to (1.3) and (2.1)",
        lambda x, gamma, beta, eps: batch_norm(x, gamma, beta, eps=eps).y,
        formulas=Formulas(
            COLUMNS, (BY_COLUMN + _scaled("(2.1)"),), wrong_forms=(_scaled_first("(1.3)"),)
        ),
        forbids=ANY_NORM,
    ),
    Exercise(
        "undoing_pair(x, eps) -> gamma, beta",
        "equation (2.2)",
        lambda x, eps: (np.sqrt(x.var(0) + eps), x.mean(0)),
        [
            Mistake(
                "normalizes again",
                "Your pair would standardize x a second time. To undo equation (1.3), it has to "
                "do the opposite.",
                lambda x, eps: ((x.var(0) + eps) ** -0.5, -x.mean(0) / np.sqrt(x.var(0) + eps)),
            ),
        ],
        formulas=Formulas(COLUMNS, (steps.statistics("(1.1)", "(1.2)") + UNDOING,)),
    ),
    Exercise(
        "recover_input(y, gamma, beta, mu, var, eps) -> x",
        "equations (2.1) and (1.3)",
        lambda y, gamma, beta, mu, var, eps: (y - beta) / gamma * np.sqrt(var + eps) + mu,
        formulas=Formulas(COLUMNS, (RECOVERING,)),
        given=_wrongly_recovered,
        skips="a gamma of 0",
    ),
    Exercise(
        "layer_norm_forward(x, gamma, beta, eps) -> y",
        "equations (4.1) to (4.4)",
        lambda x, gamma, beta, eps: layer_norm(x, gamma, beta, eps=eps).y,
        formulas=Formulas(
            ROWS, (BY_ROW + _scaled("(4.4)"),), wrong_forms=(_scaled_first("(4.3)"),)
        ),
        forbids=ANY_NORM,
    ),
    Exercise(
        "masked_statistics(sequences, mask) -> mu, var",
        "equation (8.1)",
        lambda sequences, mask: (sequences[mask].mean(0), sequences[mask].var(0)),
        [
            Mistake(
                "mean of means",
                "You average each sequence first, so a short one counts as much as a long one. In "
                "equation (8.1), every word counts the same.",
                lambda s, mask: (_per_sequence(np.mean, s, mask), _per_sequence(np.var, s, mask)),
                lambda s, mask: (_per_sequence(np.mean, s, mask), s[mask].var(0)),
            )
        ],
        formulas=Formulas(WORDS, (MASKED,), wrong_forms=(PADDING_COUNTED,)),
        forbids=ANY_NORM,
    ),
    Exercise(
        "batch_norm_images(images, gamma, beta, eps) -> y",
        "equation (9.1)",
        lambda images, gamma, beta, eps: batch_norm(images, gamma, beta, eps=eps).y,
        [
            Mistake(
                "reshape mixes the channels",
                "You reshape to (-1, C). A reshape moves no axis, so each column holds a mix of "
                "channels. See the set S of equation (9.1).",
                _channels_mixed,
            )
        ],
        formulas=Formulas(IMAGES, (IN_A_SET + _scaled("(2.1)"),)),
        forbids=ANY_NORM,
    ),
    Exercise(
        "group_standardize(images, groups, eps) -> x_hat",
        "equation (9.1)",
        lambda images, groups, eps: group_norm(images, groups, eps=eps).x_hat,
        [
            Mistake(
                "groups dealt in turn",
                "Your groups take channels in turn, such as 0, 2, 4. The set S of equation (9.1) "
                "is a run of neighbours, such as 0, 1, 2. Check the order of your new axes.",
                _dealt_in_turn,
            ),
            Mistake(
                "size for number of groups",
                "You take `groups` for the number of channels in a group. It is the number of "
                "groups. See the table under equation (9.1).",
                lambda images, groups, eps: (
                    group_norm(images, images.shape[1] // groups, eps=eps).y
                ),
            ),
        ],
        formulas=Formulas(GROUPS, (IN_A_SET,), _grouped),
        forbids=ANY_NORM,
    ),
    Exercise(
        "rms_norm_forward(x, gamma, eps) -> y",
        "equation (9.2)",
        lambda x, gamma, eps: rms_norm(x, gamma, eps=eps).y,
        formulas=Formulas(ROWS, (steps.RMS + "y = gamma * x_hat  # the output",)),
        forbids=ANY_NORM,
    ),
]
