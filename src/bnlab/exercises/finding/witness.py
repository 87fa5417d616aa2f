"""Slips can give a learner's result by chance. The numbers on the way show which were made."""

from enum import Enum, auto
from typing import Any

from bnlab.exercises.finding.combinations import Inputs, same
from bnlab.exercises.formulas import Program, needed_for, run
from bnlab.exercises.running.worked import Numbers, Worked, numbers
from bnlab.inputs import Array


class Sign(Enum):
    """What the learner's numbers say of one slip."""

    FOR = auto()  # they have a value that only this slip gives
    NONE = auto()  # it gives no value of its own on the way
    MISSED = auto()  # it gives some, and they have none of those
    AGAINST = auto()  # they have its step as it would be without it
    HARMLESS = auto()  # alone, it would leave the result right


def signs(
    program: Program,
    case: Inputs,
    changes: dict[str, Any],
    left_out: set[str],
    output: str,
    worked: Worked,
) -> dict[str, tuple[Sign, int]]:
    """For each slip in `changes`, by its node: its sign, and the line where it shows, or 0.

    A right result can be spoilt afterwards, but not by one of the slips that are `left_out`.
    """
    seen = set().union(*worked.parts.values())
    slipped, right = run(program, case, changes), run(program, case)
    needed = [name for name in program if name in needed_for(output, program)]

    def own(value: Array, others: Inputs) -> list[Numbers]:
        """The forms in which they might have it, unless it is one of `others`, or their result."""
        known = numbers(slipped[output]).union(*(numbers(others[name]) for name in needed))
        forms = [numbers(form) - known for form in (value, -value, 1 / value)]
        return forms if forms[0] else []

    def is_worked(forms: list[Numbers]) -> bool:
        return any(2 * len(form & seen) > len(form) for form in forms)

    def sign(node: str) -> Sign:
        if same(run(program, case, {node: changes[node]})[output], right[output]).all():
            return Sign.HARMLESS
        without = run(program, case, {k: new for k, new in changes.items() if k != node})
        later = [name for name in needed if node in needed_for(name, program)]
        step = next(name for name in later if program[name].called)
        spoilt = later[: later.index(step) + 1]
        traces = [form for name in spoilt for form in own(slipped[name], without)]
        if is_worked(traces):
            return Sign.FOR
        if (step != output or node in left_out) and is_worked(own(without[step], slipped)):
            return Sign.AGAINST
        return Sign.MISSED if traces else Sign.NONE

    def line(node: str) -> int:
        earlier = (slipped[name] for name in needed_for(node, program) - {node})
        old = set().union(*map(numbers, [*earlier, *right.values()]))
        return worked.first_line(numbers(slipped[node]) - old) if program[node].step else 0

    return {node: (sign(node), line(node)) for node in changes}
