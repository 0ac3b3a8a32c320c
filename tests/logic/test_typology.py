from collections import Counter
from itertools import product
from math import factorial

import numpy as np
import pytest
from scipy.optimize import linprog

from otdsl.diagnostics import OtdslError
from otdsl.logic.orders import dominance
from otdsl.logic.typology import ranking_counts
from otdsl.logic.typology.factorial import distinct_among, factorial_typology
from otdsl.logic.typology.hg_lower_bound import lower_bounds
from otdsl.logic.typology.languages import Typology
from tests.brute_force import generates, orders, random_data, random_tableaux, tableaux_of, winners


def survey_of(tableaux, weighted=False, collapse=False, limit=10**6):
    return Typology(tableaux, weighted=weighted, collapse=collapse, limit=limit, tick=lambda found: None)


def language(tableaux, order):
    return tuple(winners(tableaux, t, order)[0] for t in range(len(tableaux)))


def counts_of(typology):
    return dict(zip(map(tuple, typology.outputs.tolist()), typology.rankings.tolist(), strict=True))


def sparse_tableaux(rng):
    """Six constraints that seldom meet, under fixed rankings that join them."""
    tables = [rng.integers(0, 3, (3, 6)) * (rng.random(6) < 0.35) for _ in range(4)]
    order = rng.permutation(6).tolist()
    return tableaux_of(
        tables, always=[(a, b) for k, a in enumerate(order) for b in order[k + 1 :] if rng.random() < 0.15]
    )


def test_languages_counts_and_conditions_agree_with_all_rankings():
    rng = np.random.default_rng(1)
    for trial in range(120):
        tableaux = sparse_tableaux(rng) if trial % 4 == 0 else random_tableaux(rng)
        typology, given = factorial_typology(tableaux), {order: language(tableaux, order) for order in orders(tableaux)}
        assert counts_of(typology) == Counter(given.values()) and typology.total == len(given)
        k = int(rng.integers(len(typology.outputs)))
        conditions = typology.conditions(k)
        for order in orders(tableaux_of([tableaux.marks])):
            met = all(next(w >> c & 1 for c in order if (w | x) >> c & 1) for w, x in conditions)
            assert met == (given.get(order) == tuple(typology.outputs[k]))


def has_weights(tableaux, outputs):
    unit, marks = np.eye(len(tableaux.constraints)), tableaux.marks
    rows = [row for t, c in enumerate(outputs) for row in marks[tableaux.rows(t)] - marks[c] if row.any()]
    rows += [unit[a] - unit[b] for a, b in tableaux.always]
    return linprog(unit.sum(0), -np.array([*rows, *unit]), -np.ones(len(rows) + len(unit))).success


def test_weighted_languages_agree_with_a_linear_program_for_each_and_include_the_ranked_ones():
    rng, extra = np.random.default_rng(2), 0
    for trial in range(12):
        tableaux = tableaux_of(rng.integers(-1, 4, (3, 3, 3)), always=[(0, 2)] * (trial % 3 == 0))
        survey = survey_of(tableaux, weighted=True)
        choices = product(*(set(survey.twin[tableaux.rows(t)].tolist()) for t in range(3)))
        assert sorted(map(tuple, survey.outputs.tolist())) == sorted(c for c in choices if has_weights(tableaux, c))
        assert set(map(tuple, survey.outputs[survey.rankable].tolist())) == {
            language(tableaux, o) for o in orders(tableaux)
        }
        extra += (~survey.rankable).sum()
    assert extra > 3


def test_the_example_weights_give_their_language_outright():
    rng = np.random.default_rng(3)
    for _ in range(100):
        tableaux = random_tableaux(rng, inputs=5, candidates=9)
        survey = survey_of(tableaux, weighted=True)
        for outputs, weights in zip(survey.grammars, survey.weights, strict=True):
            sums = tableaux.marks @ weights
            assert ((sums > sums[outputs][tableaux.owner]) | (survey.twin == outputs[tableaux.owner])).all()
            assert weights.min() > 0 and all(weights[a] > weights[b] for a, b in tableaux.always)


def test_collapsing_universals_and_the_language_of_the_data_agree_with_all_rankings():
    rng = np.random.default_rng(4)
    for _ in range(150):
        tableaux = random_tableaux(rng, hidden=True)
        survey, data = survey_of(tableaux, collapse=True), random_data(rng, tableaux)

        def sounds(order, tableaux=tableaux):
            return tuple(
                frozenset(map(tableaux.labels.overt, winners(tableaux, t, order))) for t in range(len(tableaux))
            )

        expected = Counter(map(sounds, orders(tableaux)))
        ours = [tuple(frozenset(survey.forms(c, True)) for c in row) for row in survey.outputs.tolist()]
        assert [(heard, survey.rankings(survey.members(k))) for k, heard in enumerate(ours)] == [
            (h, expected[h]) for h in ours
        ]
        assert len(ours) == len(expected)
        if len(set(data.tableau)) == len(data):
            fitting = {sounds(order) for order in orders(tableaux) if generates(tableaux, data, order)}
            assert {ours[k] for k in np.flatnonzero(survey.matching(data))} == fitting
        having = {
            c: {k for k, row in enumerate(survey.outputs) if c in row} for c in np.unique(survey.outputs).tolist()
        }
        implied = {(a, b) for a in having for b in having if a != b and having[a] <= having[b] != set(range(len(ours)))}
        classes, implies = survey.universals
        found = {
            (a, b)
            for i, j in np.argwhere(implies | np.eye(len(classes), dtype=bool))
            for a in classes[i]
            for b in classes[j]
            if a != b
        }
        assert found == implied and survey.universals.total() == len(implied)


def test_each_candidate_is_told_why_it_cannot_win():
    tableaux = tableaux_of([[[0, 4], [4, 0], [1, 1], [3, 3], [0, 4]], [[0, 4], [4, 0], [3, 3]]], always=[(0, 1)])
    survey = survey_of(tableaux, weighted=True)
    assert [{status: found for status, found in survey.by_status(t).items() if found} for t in (0, 1)] == [
        {"contender": [0, 4], "only with weights": [2], "excluded by always": [1], "simply bounded": [3]},
        {"contender": [5], "excluded by always": [6], "collectively bounded": [7]},
    ]


def test_more_than_64_contenders_and_constraints_are_counted_exactly():
    typology = factorial_typology(tableaux_of([1 - np.eye(70)]))
    assert counts_of(typology) == {(c,): factorial(69) for c in range(70)}


def independent(size):
    return tableaux_of(np.eye(2 * size).reshape(size, 2, -1))


def test_independent_inputs_cost_no_more_than_their_languages():
    assert set(factorial_typology(independent(17)).rankings) == {factorial(34) // 2**17}


def test_many_idle_constraints_in_fixed_rankings_are_counted():
    tableaux = tableaux_of([np.eye(30)[:2]], always=[(c, 0) for c in range(2, 30)])
    # C1 is above C0 unless it is last of all.
    assert counts_of(factorial_typology(tableaux)) == {(0,): 29 * factorial(28), (1,): factorial(28)}


def test_a_count_that_is_too_hard_is_left_out(monkeypatch):
    monkeypatch.setattr(ranking_counts, "MAX_STEPS", 100)
    typology = factorial_typology(tableaux_of([np.eye(4)], always=[(0, 1)]))
    assert typology.rankings is None and len(typology.outputs) == 3


def test_the_limit_is_exact():
    assert len(survey_of(independent(4), weighted=True, limit=16)) == 16
    with pytest.raises(OtdslError, match="more than 15 languages"):
        survey_of(independent(4), limit=15)
    with pytest.raises(OtdslError, match="more than 2 languages"):
        survey_of(tableaux_of([[[0, 3], [1, 1], [3, 0]]]), weighted=True, limit=2)


def test_weights_that_would_overflow_are_refused():
    chain = [[np.eye(6)[c + 1] * 1000, np.eye(6)[c]] for c in range(5)]
    with pytest.raises(OtdslError, match="weights beyond the limit"):
        survey_of(tableaux_of(chain), weighted=True)


def test_random_lines_never_count_more_languages_than_there_are():
    rng, exact = np.random.default_rng(5), 0
    for _ in range(40):
        tableaux = random_tableaux(rng)
        above = dominance(tableaux.always, len(tableaux.constraints))
        rows = distinct_among(tableaux, np.ones(len(tableaux.marks), bool))
        *_, least = lower_bounds(tableaux.marks[rows], tableaux.owner[rows], above)
        total = len(survey_of(tableaux, weighted=True))
        assert least <= total
        exact += least == total
    assert exact > 35


def test_a_vast_typology_of_weights_is_refused_long_before_the_search_gets_there():
    counts = []
    with pytest.raises(OtdslError, match="more than 200,000 languages"):
        Typology(independent(24), weighted=True, collapse=False, limit=200_000, tick=counts.append)
    assert counts[-1] < 2000
