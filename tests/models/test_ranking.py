from collections import defaultdict
from itertools import permutations, product

import numpy as np
import pytest

from otdsl.diagnostics import OtdslError
from otdsl.grammar.models import Clone, Ranking
from otdsl.models import order_shares as counting
from otdsl.models.ranking import order_matters, ranking_probabilities, ranking_winners
from tests.brute_force import orders, random_tableaux, shares, tableaux_of, winners


def cut(rng, order, chance):
    parts = np.split(np.array(order), 1 + np.flatnonzero(rng.random(len(order) - 1) < chance))
    return tuple(tuple(part.tolist()) for part in parts)


def random_strata(rng, tableaux):
    allowed = orders(tableaux)
    return cut(rng, allowed[rng.integers(len(allowed))], 0.3)


def test_probabilities_are_the_shares_of_the_orders():
    rng = np.random.default_rng(0)
    for _ in range(250):
        tableaux = random_tableaux(rng, candidates=9)
        ranking = Ranking(random_strata(rng, tableaux))
        expected = sum(shares(tableaux, t, orders(tableaux, ranking.strata)) for t in range(len(tableaux)))
        assert ranking_probabilities(ranking, tableaux) == pytest.approx(expected)
        assert ranking_winners(ranking, tableaux).tolist() == (expected > 0).tolist()


@pytest.mark.parametrize("hidden", [False, True])
def test_a_comma_is_reported_just_where_its_order_changes_what_is_heard(hidden):
    rng, reported = np.random.default_rng(1), 0
    for _ in range(300):
        tableaux = random_tableaux(rng, hidden=hidden)
        strata = random_strata(rng, tableaux)
        parts = [part for stratum in strata for part in cut(rng, stratum, 1 if hidden or tableaux.always else 0.5)]
        heard = defaultdict(set)
        for order, t in product(orders(tableaux, strata), range(len(tableaux))):
            within_parts = tuple(tuple(c for c in order if c in part) for part in parts)
            heard[t, within_parts].add(frozenset(tableaux.overt[winners(tableaux, t, order)]))
        found = order_matters(Ranking(strata, tuple(part for part in parts if len(part) > 1)), tableaux)
        assert {t for t, _, _ in found} == {t for (t, _), forms in heard.items() if len(forms) > 1}
        for _, one, other in found:
            assert any({one, other} <= set(stratum) for stratum in strata)
            assert not any({one, other} <= set(part) for part in parts)
        reported += len(found)
    assert reported > 50


def test_a_stratum_of_thirty_is_not_enumerated():
    tableaux = tableaux_of([np.eye(30), [[0] * 29 + [1], [1] * 29 + [0]]])
    expected = [1 / 30] * 30 + [29 / 30, 1 / 30]
    assert ranking_probabilities(Ranking((tuple(range(30)),)), tableaux) == pytest.approx(expected)


def test_a_stratum_too_tangled_to_count_is_refused_but_has_winners(monkeypatch):
    monkeypatch.setattr(counting, "MAX_STATES", 5)
    tableaux, ranking = tableaux_of([np.random.default_rng(0).integers(0, 2, (40, 12))]), Ranking((tuple(range(12)),))
    with pytest.raises(OtdslError, match="within one stratum"):
        ranking_probabilities(ranking, tableaux)
    assert ranking_winners(ranking, tableaux).any()


def test_clones_are_drawn_by_their_lists():
    rng = np.random.default_rng(2)
    for _ in range(80):
        tables = [rng.integers(0, 3, (5, 3)) for _ in range(4)]
        tableaux = tableaux_of(tables)
        lists = [tuple(f"w{w}" for w in range(7) if w == 6 or rng.random() < 0.25) for _ in range(5)]
        clones = tuple(Clone(f"K{i}", int(i > 2), items) for i, items in enumerate(lists))
        strata = cut(rng, rng.permutation([2, 3, 4, 5, 6, 7]), 0.6)
        expected = 0
        for t, word in enumerate(tableaux.inputs):
            draws = []
            for family in ([0, 1, 2], [3, 4]):
                weights = np.array([word in lists[c] for c in family])
                weights = weights if weights.any() else np.array([len(lists[c]) for c in family])
                draws.append(zip(family, weights / weights.sum(), strict=True))
            for (first, p), (second, q) in product(*draws):
                base = {3 + first: 0, 3 + second: 1, 2: 2}
                kept = [[base[c] for c in stratum if c in base] for stratum in strata]
                expected += p * q * shares(tableaux, t, [sum(o, ()) for o in product(*map(permutations, kept))])
        assert ranking_probabilities(Ranking(strata, clones=clones), tableaux) == pytest.approx(expected)


def test_of_several_listed_roots_the_highest_clone_counts():
    items = [("a", "b"), ("b", "c"), ("b", "new"), ("both", "b"), ("both", "both"), ("new", "newer"), ()]
    tableaux = tableaux_of([[[0, 1], [1, 0]]] * 7, items=items)
    ranking = Ranking(((2,), (1,), (3,)), clones=(Clone("H", 0, ("a", "both")), Clone("L", 0, ("b", "c", "both"))))
    assert ranking_probabilities(ranking, tableaux)[::2] == pytest.approx([1, 0, 0, 0.5, 0.5, 0.4, 0.4])


def test_a_masked_family_leaves_alone_what_the_specific_one_decides():
    both, general_only = [[0, 0, 1], [1, 1, 0]], [[0, 0, 1], [0, 1, 0]]
    tableaux = tableaux_of([both, general_only, both], items=[("new",), ("new",), ("b",)])
    lists = [(0, "a"), (1, "e"), (0, "bcd"), (1, "fghijklmn")]
    ranking = Ranking(((3,), (4,), (2,), (5, 6)), clones=tuple(Clone(i, c, tuple(i)) for c, i in lists))
    assert ranking_probabilities(ranking, tableaux)[::2] == pytest.approx([0.25 + 0.75 * 0.1, 0.1, 0.1])
    assert ranking_probabilities(ranking._replace(masks=((0, 1),)), tableaux)[::2] == pytest.approx([0.25, 0.1, 0])


def test_more_than_64_contenders_share_one_stratum():
    table = [
        [bit for site in sites for bit in (site, 1 - site)] + [1 - sites[0]] for sites in product((0, 1), repeat=7)
    ]
    expected = [1 / 3 / 64] * 64 + [2 / 3 / 64] * 64
    assert ranking_probabilities(Ranking((tuple(range(15)),)), tableaux_of([table])) == pytest.approx(expected)


def test_too_many_choices_of_clones_are_refused(monkeypatch):
    size = 6  # each of these constraints has two clones, and a new word may take either
    table = [[bit for site in sites for bit in (site, 1 - site)] for sites in product((0, 1), repeat=size)]
    tableaux = tableaux_of([table] * 10)
    clones = tuple(Clone(f"C{c}{item}", 2 * c, (item,)) for item in "ab" for c in range(size))
    order = [*range(2 * size, 3 * size), *range(1, 2 * size, 2), *range(3 * size, 4 * size)]
    ranking = Ranking(tuple((c,) for c in order), clones=clones)
    assert ranking_probabilities(ranking, tableaux) == pytest.approx(1 / 2**size)
    monkeypatch.setattr("otdsl.models.strata.MAX_EXTRA", 1000)
    with pytest.raises(OtdslError, match="more than 1,000 extra candidates"):
        ranking_probabilities(ranking, tableaux)
