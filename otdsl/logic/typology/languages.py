"""A typology as a reader wants it: rankings and weights side by side, and languages that sound alike as one."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from otdsl.arrays import Array, Bools, offsets_of, pair_keys
from otdsl.logic.bounding import contending_rows, same_rows, simply_bounded
from otdsl.logic.typology.factorial import factorial_typology, row_keys
from otdsl.logic.typology.hg_search import weighted_typology
from otdsl.logic.typology.t_order import TOrder, t_order
from otdsl.tableaux import Coverage, Observations, Tableaux

Status = Literal["contender", "only with weights", "excluded by always", "collectively bounded", "simply bounded"]


class Typology:
    """A grammar is a choice of winning marks for each input. A language is one grammar, or all that sound alike.

    Grammars that some ranking gives come first, numbered as in `ranked`, and then those that only weights give.
    """

    def __init__(
        self, tableaux: Tableaux, *, weighted: bool, collapse: bool, limit: int, tick: Callable[[int], None]
    ) -> None:
        tableaux.require(Coverage.WEIGHTS if weighted else Coverage.RANKINGS)
        self.tableaux, self.collapsed = tableaux, collapse
        # Weights come first: they give more languages, and tell sooner if there are too many.
        found = weighted_typology(tableaux, limit, tick) if weighted else None
        self.ranked = factorial_typology(tableaux, limit)
        self.grammars = self.ranked.outputs
        self.weights: Array | None = None
        if found:
            self._add_weights(*found)
        self.twin = same_rows(tableaux.marks, tableaux.owner)
        self.wins = np.zeros(len(self.twin), bool)
        self.wins[self.grammars] = True
        self.tied: dict[int, list[int]] = {}  # for each output, the candidates with its marks
        for candidate in np.flatnonzero(self.wins[self.twin]).tolist():
            self.tied.setdefault(int(self.twin[candidate]), []).append(candidate)
        self.outputs, self._members = self.grammars, np.arange(len(self.grammars))
        self._offsets = np.arange(len(self.grammars) + 1)
        if collapse:
            self._collapse()

    def __len__(self) -> int:
        return len(self.outputs)

    def _add_weights(self, outputs: Array, weights: Array) -> None:
        keys = row_keys(outputs)
        order = np.argsort(keys)
        shared = np.searchsorted(keys[order], row_keys(self.grammars))
        order = np.concatenate((order[shared], np.delete(order, shared)))
        assert np.array_equal(outputs[order[: len(shared)]], self.grammars), "weights can mimic any ranking"
        self.grammars, self.weights = outputs[order], weights[order]

    def _collapse(self) -> None:
        sounds, first = np.zeros(len(self.twin), np.int32), dict[frozenset[int], int]()
        for output, tied in self.tied.items():
            sounds[output] = first.setdefault(frozenset(self.tableaux.overt[tied].tolist()), output)
        heard = sounds[self.grammars]
        _, leaders, language = np.unique(row_keys(heard), return_index=True, return_inverse=True)
        totals = np.zeros(len(leaders), object)
        if (rankings := self.ranked.rankings) is not None:
            np.add.at(totals, language[: len(rankings)], rankings)
        order = np.argsort(leaders)
        order = order[np.argsort(-totals[order], kind="stable")]
        language = np.argsort(order)[language]
        self.outputs, self._members = heard[leaders[order]], np.argsort(language, kind="stable")
        self._offsets = offsets_of(np.bincount(language))

    def members(self, language: int) -> list[int]:
        """The grammars of a language."""
        return list(self._members[self._offsets[language] : self._offsets[language + 1]].tolist())

    @cached_property
    def rankable(self) -> Bools:
        """Whether some ranking gives each language."""
        return np.asarray(self._members[self._offsets[:-1]] < len(self.ranked.outputs))

    def rankings(self, grammars: list[int]) -> int | None:
        counts = self.ranked.rankings
        return None if counts is None else sum(int(counts[g]) for g in grammars if g < len(counts))

    def forms(self, output: int, heard: bool = False) -> list[str]:
        """The candidates that win together as this output, or what is heard of them."""
        write = self.tableaux.labels.overt if heard else self.tableaux.labels.form
        return list(dict.fromkeys(map(write, self.tied[output])))

    def matching(self, observations: Observations | None) -> Bools:
        """Which languages give every datum, and no other form for its input."""
        if not observations:
            return np.zeros(len(self), bool)
        size = len(self.twin)
        datum = np.repeat(np.arange(len(observations)), np.diff(observations.offsets))
        pairs = np.unique(pair_keys(datum, self.twin[observations.matches], size))
        covered = np.bincount((pairs % size).astype(np.intp), minlength=size)
        wanted = np.bincount(observations.tableau, minlength=len(self.tableaux))[self.tableaux.owner]
        right = covered == wanted
        right[self.twin[(wanted > 0) & (observations.overt_counts(self.tableaux) == 0)]] = False
        return np.logical_or.reduceat(right[self.grammars].all(1)[self._members], self._offsets[:-1])

    @cached_property
    def _statuses(self) -> list[Status]:
        tableaux, names = self.tableaux, np.full(len(self.twin), "collectively bounded", object)
        if tableaux.always:
            free = np.zeros((len(tableaux.constraints),) * 2, bool)
            names[contending_rows(tableaux.marks, tableaux.owner, free)] = "excluded by always"
        names[simply_bounded(tableaux)] = "simply bounded"
        names[self.wins[self.twin]] = "only with weights"
        names[np.isin(self.twin, self.ranked.contenders)] = "contender"
        return list(names)

    def by_status(self, tableau: int) -> dict[Status, list[int]]:
        """Sort an input's candidates by whether they can win, and if not, why."""
        rows, found = self.tableaux.rows(tableau), {status: list[int]() for status in get_args(Status)}
        for candidate, status in enumerate(self._statuses[rows], rows.start):
            found[status].append(candidate)
        return found

    @cached_property
    def universals(self) -> TOrder | None:
        return t_order(self.outputs)

    @cached_property
    def varying(self) -> Array:
        """The inputs on which languages differ."""
        return np.flatnonzero((self.outputs != self.outputs[0]).any(0))
