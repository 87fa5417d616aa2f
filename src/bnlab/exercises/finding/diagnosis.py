"""Find the causes of wrong numbers: known mistakes first, then slips in the steps, then probes."""

from functools import cache
from itertools import permutations, product
from typing import Any

import numpy as np

from bnlab.exercises.exercise import Exercise, Function
from bnlab.exercises.finding import probes
from bnlab.exercises.finding.families import LEFT_OUT
from bnlab.exercises.finding.search import ONE_SLIP, THREE_SLIPS, Found, Search
from bnlab.exercises.finding.slips import SUBSTITUTION
from bnlab.exercises.records import Cause
from bnlab.exercises.running.comparing import agree, all_agree, answer
from bnlab.exercises.running.source import Source
from bnlab.exercises.running.worked import Worked
from bnlab.inputs import Array
from bnlab.words import Note

Outputs = list[list[Array]]  # for each output, its value in each case


class Diagnosis:
    """`causes` holds what was found, and `wrong` the positions of the outputs left unexplained.

    `local` holds the learner's variables in the first of the `cases`. If the `source` is known,
    `worked` holds every number that they work out there.
    """

    def __init__(
        self,
        exercise: Exercise,
        function: Function,
        cases: list[dict[str, Any]],
        results: Outputs,
        local: dict[str, Array],
        worked: Worked | None,
        source: Source | None,
    ) -> None:
        self.exercise, self.cases, self.source, self.worked = exercise, cases, source, worked
        self.yours, self.rights = _by_output(results), self._outputs_of(exercise.right)
        self.wrong = [i for i, y in enumerate(self.yours) if not all_agree(y, self.rights[i])]
        self.causes: list[Note] = []
        self.see = Note("see", equations=exercise.reference)
        given = [cases[0][name] for name in exercise.arguments]
        # An input's own numbers, in whatever shape, are no step of the math.
        inputs = [np.sort(each, axis=None) for each in given]
        self.seen = {
            name: value
            for name, value in local.items()
            if not any(np.array_equal(np.sort(value, axis=None), each) for each in inputs)
        }
        self.search = exercise.formulas and Search(
            exercise.formulas,
            [{name: case[name] for name in exercise.arguments} for case in cases],
            list(self.seen.values()),
            worked,
        )

        self._known_mistakes()
        self._swapped_results()
        self._shapes()
        self._handed_back()
        self._slips()
        for i in list(self.wrong):
            distortion = probes.distortion(exercise.outputs[i], self.yours[i], self.rights[i])
            found = (
                [distortion] if distortion else probes.dependence(exercise, function, i, cases[:2])
            )
            found = found or self._passed_by(i)
            self._settle([i] * bool(found), *(cause.then(self.see) for cause in found))

    def right_so_far(self) -> list[Note]:
        """The learner's variables that a right answer has too. The others may be right as well."""
        if not self.search:
            return []
        rights = self.search.right_values(self.exercise.outputs)
        wrong = [self.exercise.outputs[i] for i in self.wrong]
        seen = {name: value for name, value in self.seen.items() if name not in wrong}
        fine = [f"`{name}`" for name, value in seen.items() if self.search.is_among(value, rights)]
        return [Note("right values", right=", ".join(fine))] * bool(fine)

    def _settle(self, outputs: list[int], *found: Note) -> None:
        self.wrong = [i for i in self.wrong if i not in outputs]
        self.causes += [cause for cause in found if cause not in self.causes]

    def _outputs_of(self, function: Function) -> Outputs:
        return _by_output([answer(self.exercise, function, case) for case in self.cases])

    def _known_mistakes(self) -> None:
        """A mistake is judged only on the outputs that it spoils, so two can be found at once."""
        for mistake in self.exercise.mistakes:
            for theirs in map(self._outputs_of, mistake.forms):
                spoilt = [i for i, t in enumerate(theirs) if not all_agree(t, self.rights[i])]
                if spoilt and all(
                    i in self.wrong and all_agree(self.yours[i], theirs[i]) for i in spoilt
                ):
                    self._settle(spoilt, Cause(mistake.name, mistake.explanation))

    def _swapped_results(self) -> None:
        """Put the results in the order in which they are nearest to right, if that is another."""
        names = self.exercise.outputs

        @cache
        def distance(i: int, j: int) -> int:
            straight, _ = probes.straighten("", self.yours[i], self.rights[j])
            if all_agree(straight, self.rights[j]):
                return 0
            return 2 if self.search and self.search.explain(names[j], straight, ONE_SLIP) else 4

        def total(order: tuple[int, ...]) -> int:
            return sum(map(distance, order, self.wrong)) + (list(order) != self.wrong)

        order = (
            list(min(permutations(self.wrong), key=total)) if len(self.wrong) > 1 else self.wrong
        )
        if order != self.wrong:
            for place, values in zip(self.wrong, [self.yours[i] for i in order], strict=True):
                self.yours[place] = values
            right = [i for i in self.wrong if all_agree(self.yours[i], self.rights[i])]
            kind = "results in another order" + ": right numbers" * (right == self.wrong)
            self._settle(right, Cause(kind, wanted=", ".join(names)))

    def _shapes(self) -> None:
        for i in self.wrong:
            self.yours[i], cause = probes.straighten(
                self.exercise.outputs[i], self.yours[i], self.rights[i]
            )
            if cause:
                self._settle([i] * all_agree(self.yours[i], self.rights[i]), cause)

    def _handed_back(self) -> None:
        """Two or three slips can cancel all the steps. Nobody arrives at an input that way."""
        for i, name in product(self.wrong, self.exercise.arguments):
            output, given = self.exercise.outputs[i], [np.asarray(c[name]) for c in self.cases]
            if not all_agree(self.yours[i], given):
                continue
            slip = self.search and self.search.explain(output, self.yours[i], ONE_SLIP)
            if not (slip and any(each.slip.kind.startswith(LEFT_OUT) for each in slip.slips)):
                cause = Cause("input returned unchanged", output=output, argument=name)
                self._settle([i], cause.then(self.see))

    def _passed_by(self, i: int) -> list[Cause]:
        """Whether a variable holds the right result, and something else is returned."""
        right, output = self.rights[i][0], self.exercise.outputs[i]
        if right.size == 1 or agree(self.yours[i][0], right):
            return []
        names = [name for name, value in self.seen.items() if agree(value, right)]
        return [Cause("result passed by", variable=name, output=output) for name in names[:1]]

    def _slips(self) -> None:
        names, found = self.exercise.outputs, {}
        for i, budget in product(self.wrong, (ONE_SLIP, THREE_SLIPS)):
            if not self.search or i not in self.wrong:
                continue
            if best := self.search.explain(names[i], self.yours[i], budget):
                found[names[i]] = best.slips
                shapes = {"yours": self.yours[i][0].shape, "right": self.rights[i][0].shape}
                repeats = Cause("shape of {output}: repeats", output=names[i], **shapes)
                self._settle([i], *[repeats] * (not best.slips))
        unexplained = {names[i] for i in self.wrong}
        for name, slips in found.items():
            are_several = sum(not each.is_rival for each in slips) > 1
            may_reach = (s.feeds & unexplained or s.slip.kind == SUBSTITUTION for s in slips)
            if unexplained and (are_several or any(may_reach)):
                continue  # they may only mimic another slip, which has spoilt those outputs too
            told = [each.cause(self.exercise.reference) for each in slips if each.slip.kind]
            is_another_form = any(c.phrase or c.kind.endswith(": throughout") for c in told)
            if is_another_form and any(c.pattern == LEFT_OUT for c in told):
                self.wrong.append(names.index(name))
                continue  # what is left out may be just what the other formula has added
            for each in slips:  # a slip in a shared step may have been made for one output only
                others = [found.get(other, []) for other in each.feeds & set(names)]
                if not all(any(o.step == each.step for o in theirs) for theirs in others):
                    each = each._replace(
                        step=Note("{step} for `{output}`", step=each.step, output=name)
                    )
                if each.slip.kind:
                    rival = [Note("rival")] * each.is_rival
                    self._settle([], *rival, self._shown(each))

    def _shown(self, found: Found) -> Cause:
        cause = found.cause(self.exercise.reference)
        if not (self.source and self.worked):
            return cause
        cause.place_is, cause.is_doubtful = "where it shows", found.is_doubtful
        zero = self.worked.first_zero(self.source.text)
        if zero and cause.kind == f"{LEFT_OUT}: or 0":
            place, last = (self.source.places[at[0] - 1] for at in (zero, [*self.worked.parts][-1]))
            if place.function == last.function:  # and not in a method that ran before
                cause.more = Note("comes to 0", number=place.number, part=zero[1]), *cause.more
        return cause.at(self.source.places[found.line - 1]) if found.line else cause


def _by_output(by_case: Outputs) -> Outputs:
    return [list(values) for values in zip(*by_case, strict=True)]
