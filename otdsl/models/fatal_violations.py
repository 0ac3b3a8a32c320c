"""Where candidates lose, over all the orders that a ranking allows, without going through the orders.

A candidate that is still in the running when a stratum begins has the same rivals in every order: those with exactly
its marks on all higher strata. Within a stratum, applying a constraint that it survives can only help it with the rest.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, Bools, Indices

Above = Mapping[int, frozenset[int]]  # for a column, all that a fixed ranking puts above it


class FatalViolations(NamedTuple):
    """Where each of some candidates wins or loses. There is one row for each."""

    wins: Bools  # in some order
    matters: Bools  # by column: in some order, the candidate gets there with a rival left
    fatal: Bools  # by column: in some order, it loses there
    allowed: Array  # by column, where it is fatal: the most marks that any order lets pass
    fewest: Array  # and the fewest

    def merge(self, other: "FatalViolations") -> "FatalViolations":
        """Return the violations under the orders of both."""

        def either(choose: np.ufunc, ours: Array, theirs: Array) -> Array:
            return np.where(self.fatal & other.fatal, choose(ours, theirs), np.where(self.fatal, ours, theirs))

        allowed, fewest = either(np.maximum, self.allowed, other.allowed), either(np.minimum, self.fewest, other.fewest)
        return FatalViolations(
            self.wins | other.wins, self.matters | other.matters, self.fatal | other.fatal, allowed, fewest
        )


class _Running:
    """The candidates that are still in the running. Many are followed through the same sets, so each is made once."""

    def __init__(self, marks: Array, rows: Indices) -> None:
        self.marks, self.rows = marks, rows
        self.least: list[int] = marks[rows].min(axis=0).tolist()
        self._after: dict[tuple[int, ...], _Running] = {}
        self._tied: dict[tuple[int, ...], list[int]] = {}

    def survive(self, kept: Sequence[list[int]], columns: Above) -> tuple["_Running", set[int]]:
        """Apply as many of these columns as leave all of `kept` in the running. Return who is left, and the columns."""
        running, applied = self, set[int]()
        while ready := tuple(
            k
            for k, higher in columns.items()
            if k not in applied and higher <= applied and all(marks[k] == running.least[k] for marks in kept)
        ):
            applied.update(ready)
            if ready not in running._after:
                running._after[ready] = _Running(self.marks, running._matching(ready, running.least))
            running = running._after[ready]
        return running, applied

    def _matching(self, columns: Sequence[int], marks: list[int]) -> Indices:
        same = self.marks[self.rows[:, None], list(columns)] == [marks[k] for k in columns]
        return np.compress(same.all(axis=1), self.rows)

    def tied(self, own: list[int], columns: frozenset[int], k: int) -> list[int]:
        """Return those with the same marks as `own` in these columns, with the best in column k first."""
        key = (k, *(own[j] for j in sorted(columns)))
        if key not in self._tied:
            rows = self._matching(sorted(columns), own)
            self._tied[key] = rows[np.argsort(self.marks[rows, k], kind="stable")].tolist()
        return self._tied[key]


def fatal_violations(marks: Array, shown: Indices, strata: Sequence[Sequence[int]], above: Above) -> FatalViolations:
    """Return what becomes of the `shown` rows of one tableau's marks."""
    shape = (len(shown), marks.shape[1])
    found = FatalViolations(
        wins=np.zeros(len(shown), bool),
        matters=np.zeros(shape, bool),
        fatal=np.zeros(shape, bool),
        allowed=np.zeros(shape, np.int64),
        fewest=np.zeros(shape, np.int64),
    )
    owns = marks[shown].tolist()
    still_in = dict.fromkeys(range(len(shown)), _Running(marks, np.arange(len(marks))))
    for stratum in strata:
        within = {k: above[k].intersection(stratum) for k in stratum}
        for k in stratum:
            earlier = {j: higher for j, higher in within.items() if j != k and k not in higher}
            for i, running in still_in.items():
                if (rival := _best_rival(running, int(shown[i]), owns[i], k, within[k], earlier)) is None:
                    continue
                found.matters[i, k] = True
                if rival < owns[i][k]:
                    found.fatal[i, k], found.fewest[i, k] = True, rival
                    found.allowed[i, k] = min(running.survive([owns[i]], earlier)[0].least[k], owns[i][k] - 1)
        ends = ((i, *running.survive([owns[i]], within)) for i, running in still_in.items())
        still_in = {i: running for i, running, applied in ends if len(applied) == len(stratum)}
    found.wins[list(still_in)] = True
    return found


def _best_rival(
    running: _Running, row: int, own: list[int], k: int, higher: frozenset[int], earlier: Above
) -> int | None:
    """Return the fewest marks in column k among those who can get there together, or None if a row has no company."""
    if len(running.rows) == 1 or (higher and not higher <= running.survive([own], earlier)[1]):
        return None
    if not higher:
        return running.least[k]
    rivals = (running.marks[other].tolist() for other in running.tied(own, higher, k) if other != row)
    return next((rival[k] for rival in rivals if higher <= running.survive([own, rival], earlier)[1]), None)
