"""Find the few slips that, made in an exercise's steps, give exactly the learner's numbers.

All combinations are tried on one small input. The few that match there must then match on all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from bnlab.exercises.finding.combinations import Combinations, Inputs, same
from bnlab.exercises.finding.families import LEFT_OUT
from bnlab.exercises.finding.slips import AXIS_SLIPS, RARE, SUBSTITUTION, Slip, Slipper, axis_slip
from bnlab.exercises.finding.witness import Sign, signs
from bnlab.exercises.formulas import Formulas, Program, evaluate, needed_for, parse, run, shape_of
from bnlab.exercises.records import Cause, code
from bnlab.exercises.running.worked import Worked
from bnlab.inputs import Array
from bnlab.words import Note

ONE_SLIP, THREE_SLIPS = 1.92, 3.03  # budgets
MOST_WEIGHED = 8  # of the explanations that give the right numbers
PAIRS = [("gamma", "beta"), ("running_mean", "running_var"), ("mu", "var"), ("dvar", "dmu")]
UNPLACED = "factor of {factor} in {step}", "eps as a floor"  # these can come in before they show
# Beside another slip, one of these may be just what the learner's own route needs.
MAKE_UP = "factor repeated", "factor of", "extra square", "extra root", "extra sum", "extra mean"
BRACKET_SLIPS = "brackets in {step}", "wrong order in {step}"


class Found(NamedTuple):
    """A slip, and where it was made. `feeds` names all that is worked out from there."""

    slip: Slip
    step: Note
    equation: str = ""
    feeds: frozenset[str] = frozenset()
    is_rival: bool = False  # it gives the same numbers as the slip before it
    node: str = ""
    is_doubtful: bool = False  # as in Cause
    line: int = 0  # of the twin, where its numbers first appear

    def cause(self, equations: Note) -> Cause:
        """`equations` are those of the exercise, for a step that has none of its own."""
        see = Note("equation {number}", number=self.equation) if self.equation else equations
        facts: dict[str, Any] = self.slip.facts | {"step": self.step}
        cause = Cause(self.slip.kind, facts.pop("phrase", ""), **facts)
        return cause.then(Note("see", equations=see))


class Explanation(NamedTuple):
    """The slips behind one output. The lowest `rank` is the likeliest."""

    rank: tuple[float, ...]
    slips: list[Found]
    variant: "Variant"

    @property
    def length(self) -> int:
        return sum(bool(each.slip.kind) for each in self.slips)


@dataclass(frozen=True)
class Variant:
    """A form of the answer, perhaps with one slip that runs through all of it."""

    program: Program
    throughout: Slip | None = None
    swapped: tuple[str, ...] = ()
    about: str = ""  # as in WrongForm

    def given(self, inputs: Inputs) -> Inputs:
        names = [f"given {name}" for name in self.swapped]
        return inputs | {a: inputs[b] for a, b in zip(names, reversed(names), strict=True)}


class Search:
    """`cases` holds arguments by name. The first is small, and no two of its axes are as long."""

    def __init__(
        self,
        formulas: Formulas,
        cases: list[dict[str, Any]],
        seen: list[Array],
        worked: Worked | None = None,
    ) -> None:
        self.worked = worked
        self.geometry, self.cases = formulas.geometry, [formulas.inputs(case) for case in cases]
        self.shape = shape_of(self.cases[0])
        # The learner's local values. Zeros are no evidence, as so many slips give them.
        self.seen = [value for value in seen if not np.allclose(value, 0, atol=1e-12)]
        self._tables: dict[Any, Combinations] = {}
        names, right = [name.removeprefix("given ") for name in self.cases[0]], self.geometry.axes
        self.variants = [Variant(parse(form, names, right)) for form in formulas.forms]
        for form, axes in product(formulas.forms, set(self.geometry.ways) - {right}):
            slip = axis_slip(None, axes, self.geometry, len(self.shape), cost=1.05)
            slip.kind += ": throughout"
            self.variants.append(Variant(parse(form, names, axes), slip))
        for a, b in (pair for pair in PAIRS if set(pair) <= set(names)):
            slip = Slip(None, "{first} and {second} swapped", 1, first=a, second=b)
            self.variants.append(Variant(self.variants[0].program, slip, (a, b)))
        for wrong in formulas.wrong_forms:
            slip = Slip(None, wrong.name, 0.98, phrase=wrong.explanation)
            self.variants.append(Variant(parse(wrong.steps, names, right), slip, about=wrong.about))

    @np.errstate(all="ignore")
    def explain(self, output: str, yours: list[Array], budget: float) -> Explanation | None:
        """The likeliest slips that make `output` equal to `yours` in every case."""
        targets = self._lined_up(yours)
        if targets is None or not any((np.abs(t[np.isfinite(t)]) > 1e-9).any() for t in targets):
            return None  # far too many slips give 0, or NaN
        found = [
            e for variant in self.variants for e in self._try(variant, output, targets, budget)
        ]
        found.sort(key=lambda explanation: explanation.rank)
        # If the learner's numbers speak against the likeliest, more slips are no better a story.
        likely = [each for each in found[:MOST_WEIGHED] if each.length <= found[0].length]
        weighed = [e for each in likely if (e := self._weighed(each, output))]
        return _with_its_rival(*weighed) if weighed else None

    def _weighed(self, found: Explanation, output: str) -> Explanation | None:
        """Hold it against the numbers that the learner has worked out."""
        if _moves_a_term(found.slips):
            return None
        if self.worked is None:
            return found
        changes = {each.node: each.slip.expression for each in found.slips if each.node}
        case = found.variant.given(self.cases[0])
        left_out = {each.node for each in found.slips if _is_unused(each.slip)}
        said = signs(found.variant.program, case, changes, left_out, output, self.worked)
        slips, unseen, are_several = [], 0, found.length > 1
        for each in found.slips:
            sign, line = said.get(each.node, (Sign.FOR, 0))
            is_of_brackets = sign is Sign.MISSED and each.slip.kind.startswith(BRACKET_SLIPS[0])
            if is_of_brackets or (sign is Sign.AGAINST and each.slip.kind):
                return None
            if sign is not Sign.HARMLESS:
                is_seen = sign is Sign.FOR and not each.slip.kind.startswith(MAKE_UP)
                is_doubtful = are_several and not (is_seen or _is_unused(each.slip))
                is_doubtful |= sign is Sign.MISSED and each.slip.cost >= RARE
                line = 0 if each.slip.kind.startswith(UNPLACED) else line
                slips.append(each._replace(line=line, is_doubtful=is_doubtful))
            unseen += sign is Sign.MISSED and bool(each.slip.kind)
        return found._replace(slips=slips) if unseen < 2 else None

    @np.errstate(all="ignore")
    def right_values(self, outputs: list[str]) -> list[Array]:
        """Every value that a right answer might work out on the way, in the first case."""
        values = []
        for program in (variant.program for variant in self.variants if not variant.throughout):
            needed = set().union(*(needed_for(output, program) for output in outputs))
            known = run(program, self.cases[0])
            values += [value for name, value in known.items() if name in needed]
            means = [
                e for k in program if k in needed and (e := program[k].expression)[0] == "mean"
            ]
            values += [evaluate(("sum", *of[1:]), known.__getitem__, self.shape) for of in means]
        return values

    def is_among(self, local: Array, values: list[Array]) -> bool:
        """Whether a value of the learner's is one of `values`."""
        lined_up = self._lined_up([local])
        return lined_up is not None and any(same(value, lined_up[0]).all() for value in values)

    def _try(
        self, variant: Variant, output: str, targets: list[Array], budget: float
    ) -> Iterator[Explanation]:
        program, whole = variant.program, variant.throughout
        cases, needed = [variant.given(case) for case in self.cases], needed_for(output, program)
        if not needed >= set(variant.swapped):
            return
        for chosen in self._table(variant, output, budget).matching(targets[0]):
            changes = {name: slip.expression for name, slip in chosen.items()}
            results = (run(program, case, changes)[output] for case in cases)
            if not all(same(*pair).all() for pair in zip(results, targets, strict=True)):
                continue
            if variant.about and _ignores(variant.about, program, cases[0], changes, output):
                continue  # the slips have taken out the very thing that the form is about
            found = [Found(whole, code(output))] if whole else []
            found += [_placed(slip, name, program, output) for name, slip in chosen.items()]
            # Different slips can give equal numbers. Prefer those that are cheap and give the
            # learner's own local values; then the first form; then late steps, which claim least.
            values = run(program, cases[0], changes)
            shared = sum(self.is_among(v, [values[name] for name in needed]) for v in self.seen)
            cost = sum(each.slip.cost for each in found)
            late = sum(list(program).index(name) for name in chosen) / len(program)
            rank = round(cost - 0.3 * shared, 3), self.variants.index(variant), -late
            yield Explanation(rank, found, variant)

    def _table(self, variant: Variant, output: str, budget: float) -> Combinations:
        program, whole = variant.program, variant.throughout
        needed = needed_for(output, program)
        key = frozenset((name, program[name]) for name in needed), variant.swapped, budget
        if key not in self._tables:  # forms often share the steps of an output
            inputs, slips = variant.given(self.cases[0]), {}
            left = min(budget - whole.cost, ONE_SLIP) if whole else budget
            if left > 0.8:
                shapes = {name: value.shape for name, value in run(program, inputs).items()}
                slipper = Slipper(program, self.geometry, shapes, output)
                turned = whole and whole.kind.startswith(
                    AXIS_SLIPS
                )  # then no one step can turn back
                slips = {
                    n: [s for s in slipper.of(n) if not (turned and s.kind in AXIS_SLIPS)]
                    for n in needed
                }
            self._tables[key] = Combinations(program, inputs, slips, left, output)
        return self._tables[key]

    def _lined_up(self, yours: list[Array]) -> list[Array] | None:
        """Work out, from the first case, which of the problem's axes an output runs along."""
        everything = range(len(self.shape))
        choices = [c for n in range(len(self.shape), -1, -1) for c in combinations(everything, n)]
        for kept in choices:
            shapes = [
                [n if axis in kept else 1 for axis, n in enumerate(shape_of(case))]
                for case in self.cases
            ]
            if all(y.size == np.prod(shape) for y, shape in zip(yours, shapes, strict=False)):
                return [y.reshape(*shape, 1) for y, shape in zip(yours, shapes, strict=False)]
        return None


def _moves_a_term(slips: list[Found]) -> bool:
    """Whether one slip puts in what another leaves out. The learner has then done neither."""
    gone = [each.slip.facts["term"] for each in slips if each.slip.kind.startswith(LEFT_OUT)]
    extra = [each.slip.facts["term"] for each in slips if each.slip.kind.startswith("extra {term}")]
    return any(term in gone for term in extra + [each.slip.facts.get("used") for each in slips])


def _is_unused(slip: Slip) -> bool:
    """Whether it only leaves something out, which leaves no numbers behind."""
    return slip.kind.startswith((LEFT_OUT, "{argument} ignored"))


def _ignores(name: str, program: Program, case: Inputs, changes: Any, output: str) -> bool:
    """Whether `output` stays as it is when the argument `name` changes."""
    other = case | {f"given {name}": -case[f"given {name}"] - 1}
    before, after = (run(program, each, changes)[output] for each in (case, other))
    return bool(same(before, after).all())


def _placed(slip: Slip, name: str, program: Program, output: str) -> Found:
    _, step, equation, _ = program[name]
    is_shared = step not in ("", program[output].step)
    feeds = [
        k for k, n in program.items() if is_shared and n.called and name in needed_for(k, program)
    ]
    return Found(slip, Note(step) if step else code(output), equation, frozenset(feeds), node=name)


def _with_its_rival(best: Explanation, *others: Explanation) -> Explanation:
    """A misplaced bracket can give the numbers of one value used for another. Tell of both."""
    for other in others:
        mine = [each for each in best.slips if each.slip.kind and each not in other.slips]
        theirs = [each for each in other.slips if each.slip.kind and each not in best.slips]
        is_close = len(mine) == len(theirs) == 1 and other.rank[0] - best.rank[0] < 0.3
        kinds = {each.slip.kind.partition(": ")[0] for each in mine + theirs}
        if is_close and SUBSTITUTION in kinds and not kinds.isdisjoint(BRACKET_SLIPS):
            rest = [each for each in best.slips if each not in mine]
            return best._replace(slips=[*rest, *mine, theirs[0]._replace(is_rival=True)])
    return best
