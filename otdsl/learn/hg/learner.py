"""Harmonic Grammar by linear programming (Potts et al.): the least weights that put each winner ahead by 1."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from otdsl.arrays import Floats, Indices, offsets_of, owners_of
from otdsl.diagnostics import error
from otdsl.grammar.models import Values
from otdsl.learn.base import Control, Family, Learner, Run
from otdsl.learn.settings import Settings
from otdsl.logic.arguments.conflicts import pair_records
from otdsl.logic.arguments.parse_search import Attempt, search_parses
from otdsl.logic.bounding import distinct_unbounded
from otdsl.logic.erc.pairs import Pairs, fixed_pairs, pairs_of
from otdsl.logic.erc.rcd import minimal_set
from otdsl.models.weighted import hg_probabilities
from otdsl.tableaux import Coverage, Observations, Tableaux


@dataclass(frozen=True, kw_only=True)
class HgRun(Run):
    """The least weights, or why there are none."""

    conflict: Pairs | None = None  # no weights satisfy them all, though some do if any one is left out
    unparsable: tuple[int, ...] = ()  # or else a form of each word in such a set, where structure is hidden
    parses: tuple[int, ...] = ()  # the winner for each word that had a choice

    def content(self, tableaux: Tableaux) -> dict[str, Any]:
        def words(candidates: tuple[int, ...]) -> list[dict[str, str]]:
            return [
                {"input": tableaux.inputs[tableaux.owner[c]], "overt": tableaux.labels.overt(c)} for c in candidates
            ]

        parses = [
            word | {"form": tableaux.labels.form(c)} for word, c in zip(words(self.parses), self.parses, strict=True)
        ]
        pairs = pair_records(self.conflict, tableaux) if self.conflict else []
        return {"parses": parses, "conflict": None if self.model else {"pairs": pairs, "words": words(self.unparsable)}}


def differences(pairs: Pairs, tableaux: Tableaux) -> Floats:
    """Return each loser's marks less its winner's. `always A >> B` asks that A outweigh B by 1."""
    rows = tableaux.marks[pairs.loser].astype(np.float64) - tableaux.marks[pairs.winner]
    rows[pairs.winner < 0] = pairs.signs[pairs.winner < 0]
    return rows


class _Choice(NamedTuple):
    rows: Floats  # of the parses that were chosen earlier
    binding: Indices  # those of the rows that the linear program needed
    words: Indices  # the words that have been parsed
    places: Indices  # the parse that is chosen now


class _Search:
    """Fit the words that have one parse, and then branch on the parses of a word that the weights get wrong."""

    def __init__(self, tableaux: Tableaux, data: Observations, control: Control) -> None:
        self.tableaux, self.data, self.control = tableaux, data, control
        datum = owners_of(data.offsets)
        viable = distinct_unbounded(tableaux.marks[data.matches], datum)
        self.datum, self.parse = datum[viable], data.matches[viable]
        self.choices = np.bincount(self.datum)
        self.heard = data.overt_counts(tableaux) > 0
        self.matched = np.zeros(len(self.heard), bool)
        self.matched[data.matches] = True
        plain = np.flatnonzero(self.choices[self.datum] == 1)
        self.certain = self.pairs(plain[np.unique(self.parse[plain], return_index=True)[1]]).join(fixed_pairs(tableaux))

    def pairs(self, places: Indices) -> Pairs:
        pairs = pairs_of(self.tableaux, self.data, self.datum[places], self.parse[places])
        return pairs.without_observed_ties(self.heard)

    def leads(self, weights: Floats) -> Floats:
        """How far each parse is ahead of the best candidate that is no parse of any datum."""
        sums = self.tableaux.marks @ weights
        rivals = np.minimum.reduceat(np.where(self.matched, np.inf, sums), self.tableaux.offsets[:-1])
        return np.asarray(rivals[self.tableaux.owner[self.parse]] - sums[self.parse])

    def success(self, weights: Floats) -> HgRun:
        won = (hg_probabilities(weights, self.tableaux)[self.parse] > 0) & (self.choices > 1)[self.datum]
        parses = tuple(np.unique(self.parse[won]).tolist())
        return HgRun(model=Values("hg", tuple(weights.tolist())), correct=True, parses=parses)

    def solve(self, hidden: Indices) -> Floats | None:
        from otdsl.learn.hg.linear_program import SLACK, least_weights

        starts = offsets_of(self.choices)[:-1]
        matched = np.add.reduceat(self.matched, self.tableaux.offsets[:-1], dtype=np.intp)
        alone = np.diff(self.data.offsets) == matched[self.data.tableau]  # no other form was heard for its input

        def attempt(choice: _Choice) -> Attempt[_Choice, Floats] | None:
            self.control.tick(0)
            rows = np.vstack((choice.rows, differences(self.pairs(choice.places), self.tableaux)))
            weights, binding = least_weights(rows, choice.binding)
            if weights is None:
                return None
            leads = self.leads(weights)
            right = (np.maximum.reduceat(leads, starts) > 1 - SLACK) & alone
            right[choice.words] = True

            def ways_to_parse(word: int) -> list[_Choice]:
                places = np.arange(starts[word], starts[word] + self.choices[word])
                best_first = places[np.argsort(leads[places])][::-1]
                return [
                    _Choice(rows, binding, np.append(choice.words, word), np.array([place])) for place in best_first
                ]

            return Attempt(weights, right, ways_to_parse)

        nothing = hidden[:0]
        return search_parses(
            hidden, _Choice(differences(self.certain, self.tableaux), nothing, nothing, nothing), attempt
        )


def successful_run(weights: Floats, tableaux: Tableaux, data: Observations) -> HgRun:
    """Return the run for weights that are known to fit."""
    return _Search(tableaux, data, Control()).success(weights)


class HarmonicGrammar(Learner):
    """The learner `hg`."""

    summary = "Harmonic Grammar by linear programming"
    family = Family.HG

    @classmethod
    def coverage(cls, settings: Settings) -> Coverage:
        """Where candidates are left out, a run holds for those that are listed. `api.learning.rivals` adds more."""
        return Coverage.TYPED

    def run(self, observations: Observations, control: Control) -> HgRun:
        from otdsl.learn.hg.linear_program import irreducible, least_weights

        tableaux = self.tableaux
        search = _Search(tableaux, observations, control)
        hidden = np.argsort(search.choices, kind="stable")[np.count_nonzero(search.choices == 1) :]
        if (weights := search.solve(hidden)) is not None:
            return search.success(np.round(weights, 9))
        rows = differences(search.certain, tableaux)
        weights, used = least_weights(rows, hidden[:0])
        if weights is not None:
            words = minimal_set(hidden, lambda some: search.solve(some) is not None)
            forms = observations.matches[observations.offsets[words]]
            return HgRun(model=None, correct=False, unparsable=tuple(forms.tolist()))
        if (few := irreducible(rows[used])) is None:
            raise error("limit", "these data call for weights too large to compute exactly", hint="try rcd")
        core = minimal_set(used[few], lambda some: irreducible(rows[some]) is None)
        return HgRun(model=None, correct=False, conflict=search.certain.select(core))
