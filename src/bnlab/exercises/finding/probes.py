"""Experiments on a wrong function. They need no formulas, so they serve any exercise."""

from functools import partial
from typing import Any

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.exercises.records import Cause
from bnlab.exercises.running.attempts import attempt
from bnlab.exercises.running.comparing import agree, all_agree, answer
from bnlab.inputs import Array
from bnlab.words import Note, say

Values = dict[str, Any]
NEUTRAL = {"eps": 0, "gamma": 1, "beta": 0, "a": 1, "b": 0, "running_mean": 0, "mu": 0}


def straighten(
    name: str, yours: list[Array], rights: list[Array]
) -> tuple[list[Array], Cause | None]:
    """Undo a transpose or a reshape, so that the values can be judged apart from their shape."""
    pairs = list(zip(yours, rights, strict=True))
    if all(y.shape == r.shape for y, r in pairs) or any(y.size != r.size for y, r in pairs):
        return yours, None
    flipped = all(r.ndim > 1 and y.shape == r.shape[::-1] for y, r in pairs)
    straight = [y.T if flipped else y.reshape(r.shape) for y, r in pairs]
    y, r = next((y, r) for y, r in pairs if y.shape != r.shape)
    kind = "shape of {output}: " + ("transposed" if flipped else "other")
    kind += ", right numbers" * all_agree(straight, rights)
    cause = Cause(kind, output=name, yours=y.shape, right=r.shape)
    return straight, cause


@np.errstate(all="ignore")
def distortion(name: str, yours: list[Array], rights: list[Array]) -> Cause | None:
    """Is it the right answer, but scaled, shifted, rounded or shuffled?"""
    pairs = list(zip(yours, rights, strict=True))
    if all(y.size == r.size**2 and agree(y.ravel()[:: r.size + 1], r.ravel()) for y, r in pairs):
        return Cause("crossed axes in {output}", output=name, yours=yours[0].shape)
    if any(y.shape != r.shape for y, r in pairs):
        return None
    if all_agree(yours, [0 * right for right in rights]):
        return Cause("{output} always 0", output=name)
    scale = np.vdot(yours[0], rights[0]) / np.vdot(rights[0], rights[0])
    shift = np.mean(yours[0] - rights[0])
    if abs(scale) > 1e-9 and all_agree(yours, [scale * right for right in rights]):
        return Cause("{output} scaled", output=name, by=scale)
    if all_agree(yours, [right + shift for right in rights]):
        return Cause("{output} shifted", output=name, by=shift)
    cuts: list[Function] = [np.trunc, np.floor, *(partial(np.round, decimals=n) for n in range(6))]
    if any(all_agree(yours, list(map(cut, rights))) for cut in cuts):
        return Cause("{output} rounded", output=name)
    if all_agree(*([np.sort(a, axis=None) for a in arrays] for arrays in (yours, rights))):
        return Cause("{output} in another order", output=name)
    return None


def dependence(
    exercise: Exercise, function: Function, index: int, cases: list[Values]
) -> list[Cause]:
    """Does this output ignore an argument?"""
    name = exercise.outputs[index]

    def both(values: Values) -> tuple[Array | None, Array]:
        outputs = attempt(exercise, function, values).outputs
        return outputs[index] if outputs else None, answer(exercise, exercise.right, values)[index]

    def ignores(argument: str, values: Values) -> bool:
        old = np.asarray(values[argument])
        new = 1.7 * old + 0.1 * np.arange(1, old.size + 1).reshape(old.shape) ** 0.5
        new = new if old.dtype.kind == "f" else np.roll(old, 1)
        (a, right_a), (b, right_b) = both(values), both(values | {argument: new[()]})
        return (
            a is not None and b is not None and np.array_equal(a, b) and not agree(right_a, right_b)
        )

    ignored = [a for a in exercise.arguments if all(ignores(a, values) for values in cases)]
    return [Cause("{argument} ignored", output=name, argument=a) for a in ignored]


def condition(exercise: Exercise, function: Function, cases: list[Values]) -> list[Note]:
    """Is it right where one argument has no effect? That says where to look, and is no cause."""

    def is_right(values: Values) -> bool:
        rights = answer(exercise, exercise.right, values)
        are_telling = all(np.abs(right).max() > 1e-9 for right in rights)
        return are_telling and all_agree(attempt(exercise, function, values).outputs, rights)

    return [
        Note("right only when", argument=name, value=value)
        for name, value in NEUTRAL.items()
        if name in exercise.arguments
        and all(is_right(case | {name: 0 * case[name] + value}) for case in cases)
    ][:1]


def fixed_size(exercise: Exercise, passed: list[Values], failed: list[Values]) -> Cause | None:
    """Do the inputs on which it is right share a size that none of the others has?"""
    name = max(exercise.arguments, key=lambda argument: np.ndim(failed[0][argument]))
    good, bad = ([np.shape(values[name]) for values in cases] for cases in (passed, failed))
    if len(good) < 2:
        return None
    for part in (slice(0, 1), slice(1, 2), slice(2, None)):
        sizes = {shape[part] for shape in good}
        if len(sizes) == 1 and not sizes & {shape[part] for shape in bad}:
            pattern = [say("any")] * len(good[0])
            pattern[part] = map(str, good[0][part])
            return Cause("fixed size", argument=name, shape=", ".join(pattern))
    return None
