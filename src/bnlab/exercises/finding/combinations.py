"""Work out every combination of slips at once, with an array axis that counts them."""

from typing import Any

import numpy as np

from bnlab.exercises.finding.slips import Slip
from bnlab.exercises.formulas import Program, evaluate, needed_for, run, shape_of
from bnlab.inputs import Array

ROUGHLY, CLOSELY = 5e-4, 2e-5  # tolerances: for the search, in float32, and for the proof
MOST_TRIED = 12  # of the combinations that match on the first input, per form

Inputs = dict[str, Array]


class Combinations:
    """The output under every combination of slips that the budget allows: a row for each.

    Row 0 has no slip. Every other row adds one slip to an earlier row, its parent. A node's values
    are stored only for the rows that exist by then, as later rows share their ancestors'.
    """

    def __init__(
        self,
        program: Program,
        inputs: Inputs,
        slips: dict[str, list[Slip]],
        budget: float,
        output: str,
    ) -> None:
        inputs = {name: value.astype(np.float32) for name, value in inputs.items()}
        self.values, self.shape = dict(inputs), shape_of(inputs)
        self.cost, self.parent, self.slip = np.zeros(1), np.zeros(1, int), np.zeros(1, int)
        self.made: list[tuple[str, Slip]] = []
        unslipped, needed = run(program, inputs), needed_for(output, program)
        for name, node in program.items():
            if name in needed:
                self._add(name, node.expression, slips.get(name, []), budget)
            else:
                self.values[name] = unslipped[name]
        self.results = self._at(np.arange(len(self.cost)))(output)

    def matching(self, target: Array) -> list[dict[str, Slip]]:
        """The combinations that give `target`, the cheapest first."""
        target, matches = target.astype(np.float32), []
        corner = (slice(1),) * len(self.shape)  # one entry rules out nearly all of them
        gaps = np.abs(self.results[corner] - target[corner]).ravel()
        rows = np.flatnonzero(~(gaps > 0.01 * (np.abs(target).max() + 0.01)))
        rows = rows[same(self.results[..., rows], target, ROUGHLY)] if len(rows) else rows
        for row in rows[np.argsort(self.cost[rows], kind="stable")][:MOST_TRIED]:
            chosen = []
            while row:
                chosen.append(self.made[self.slip[row]])
                row = self.parent[row]
            matches.append(dict(reversed(chosen)))
        return matches

    def _add(self, name: str, right: Any, slips: list[Slip], budget: float) -> None:
        rows = np.arange(len(self.cost))
        unchanged = _for(rows, evaluate(right, self._at(rows), self.shape))
        columns, added = [unchanged], [(self.cost, self.parent, self.slip)]
        for cost in {slip.cost for slip in slips}:
            able = np.flatnonzero(self.cost + cost <= budget)
            value_of, before = self._at(able), unchanged.take(able, axis=-1)
            least = 1e-6 * np.abs(before)
            for slip in (slip for slip in slips if slip.cost == cost and len(able)):
                after = _for(able, evaluate(slip.expression, value_of, self.shape))
                matters = ~(np.abs(after - before) <= least)
                kept = np.flatnonzero(matters.reshape(-1, len(able)).any(axis=0))
                columns.append(after if len(kept) == len(able) else after.take(kept, axis=-1))
                added.append(
                    (self.cost[able[kept]] + cost, able[kept], np.full(len(kept), len(self.made)))
                )
                self.made.append((name, slip))
        shape = np.broadcast_shapes(*(column.shape[:-1] for column in columns))
        columns = [np.broadcast_to(column, (*shape, column.shape[-1])) for column in columns]
        self.values[name] = np.concatenate(columns, axis=-1)
        self.cost, self.parent, self.slip = map(np.concatenate, zip(*added, strict=True))

    def _at(self, rows: Array) -> Any:
        """A function that gives any earlier node's values in these rows."""
        known: dict[str, Array] = {}

        def value_of(name: str) -> Array:
            if name not in known:
                stored, source = self.values[name], rows
                while stored.shape[-1] > 1 and (late := source >= stored.shape[-1]).any():
                    source = np.where(late, self.parent[source], source)
                known[name] = stored.take(source, axis=-1) if stored.shape[-1] > 1 else stored
            return known[name]

        return value_of


def _for(rows: Array, values: Array) -> Array:
    return values if values.shape[-1] == len(rows) else values.repeat(len(rows), axis=-1)


def same(values: Array, target: Array, tolerance: float = CLOSELY) -> Array:
    """For each variant, whether all of its values equal the target's."""
    size = np.abs(target[np.isfinite(target)]).max(initial=0)
    close = np.abs(values - target) <= tolerance * (size + 1e-2)
    if not np.isfinite(target).all():
        close |= ~np.isfinite(values) & ~np.isfinite(target)
    return np.asarray(close.reshape(-1, close.shape[-1]).all(axis=0))
