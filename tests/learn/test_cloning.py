from collections import Counter

import numpy as np
import pytest

from otdsl.diagnostics import OtdslError
from otdsl.learn.cloning.lexical_lists import list_words
from otdsl.models.ranking import order_matters, ranking_probabilities
from tests.brute_force import from_pairs, generates, heard, learned, orders, tableaux_of, winners


def lists(run):
    return [(clone.name, *clone.items) for clone in getattr(run, "model", run).clones]


def random_lexicon(rng, shared_roots):
    """Each word follows one of a few rankings, and some are heard twice."""
    size, words = int(rng.integers(2, 6)), int(rng.integers(2, 12))
    tables = [rng.integers(0, 3, (rng.integers(2, 6), size)) for _ in range(words)]
    items = [tuple(rng.choice(list("abcdef"), rng.integers(1, 3)).tolist()) for _ in tables] if shared_roots else None
    always = [(0, 1)] * (rng.random() < 0.3)
    tableaux = tableaux_of(tables, faithful=np.flatnonzero(rng.random(size) < 0.4), items=items, always=always)
    rankings = [rng.permutation(size) for _ in range(3)]
    said = [*range(words), *rng.integers(0, words, 2)]
    return tableaux, sorted({winners(tableaux, t, rankings[rng.integers(3)])[0] for t in said})


@pytest.mark.parametrize("shared_roots", [False, True])
def test_each_explained_word_comes_out_as_it_was_heard(shared_roots):
    rng, seen = np.random.default_rng(0), Counter()
    for _ in range(200):
        tableaux, forms = random_lexicon(rng, shared_roots)
        run = learned("cloning", tableaux, heard(tableaux, *forms))
        chances, failures = ranking_probabilities(run.model, tableaux), dict(run.failures)
        ways = Counter(tableaux.owner[forms])
        for form in forms:
            possible = any(generates(tableaux, heard(tableaux, form), order) for order in orders(tableaux))
            assert possible == (failures.get(form) not in ("bounded", "unrankable"))
            if form not in failures:
                assert chances[form] == pytest.approx(1) if ways[tableaux.owner[form]] == 1 else chances[form] > 0
            elif not shared_roots and not tableaux.always:
                assert not possible
        if len(forms) == len(tableaux) and not failures:
            assert run.correct
            assert not order_matters(run.model, tableaux)
        sources = [*range(len(tableaux.constraints)), *(clone.constraint for clone in run.model.clones)]
        levels = [(sources[c], level) for level, stratum in enumerate(run.model.strata) for c in stratum]
        for higher, lower in tableaux.always:
            assert max(n for c, n in levels if c == higher) < min(n for c, n in levels if c == lower)
        seen.update(stalls=len(run.stalls), failures=len(failures), explained=len(forms) - len(failures))
    assert seen["stalls"] > 100
    assert seen["explained"] > 2 * seen["failures"] > 0


def test_consistent_data_get_the_strata_of_bcd():
    rng = np.random.default_rng(1)
    for _ in range(60):
        tableaux, _ = random_lexicon(rng, False)
        order = orders(tableaux)[-1]
        data = heard(tableaux, *(winners(tableaux, t, order)[0] for t in range(len(tableaux))))
        if expected := learned("bcd", tableaux, data).model:
            assert learned("cloning", tableaux, data).model == expected


def test_a_constraint_can_be_cloned_twice():
    tableaux = tableaux_of([[[0, 1, 1], [1, 0, 1], [2, 0, 0]]] * 3, always=[(1, 2)])
    run = learned("cloning", tableaux, heard(tableaux, 0, 4, 8), "clone=C0")
    assert lists(run) == [("C0₁", "w0"), ("C0₂", "w1"), ("C0₃", "w2")]
    assert run.correct


def test_a_word_that_a_higher_constraint_explains_is_not_listed():
    run = learned("cloning", *from_pairs(["WLe", "LWe", "WLW", "LWW"]))
    assert lists(run) == [("C0₁", "w0"), ("C0₂", "w1")]
    assert [(stall.after, stall.reason) for stall in run.stalls] == [(1, "declared")]


def test_idle_faithfulness_stays_at_the_bottom():
    run = learned("cloning", *from_pairs(["WLe", "LWe"], faithful=(2,)), "clone=C1")
    assert run.model.strata == ((3,), (0,), (4,), (2,))


def test_masking_keeps_a_word_from_counting_twice():
    tableaux, data = from_pairs(["LWW", "WLL", "WLL", "LeW", "WeL", "WeL", "WeL", "LWW", "LeW"])
    run = learned("cloning", tableaux, data.select(np.arange(7)))
    assert lists(run) == [("C1₁", "w0"), ("C2₁", "w3"), ("C1₂", "w1", "w2"), ("C2₂", "w4", "w5", "w6")]
    assert [stall.reason for stall in run.stalls] == ["fewest", "masked"]
    assert ranking_probabilities(run.model, tableaux)[[14, 16]] == pytest.approx([1 / 3, 1 / 4])


def test_compounds_list_only_their_new_roots():
    items = [("a",), ("b",), ("a", "b"), ("b", "c"), ("b", "d"), ("a", "e")]
    run = learned("cloning", *from_pairs(["WL", "LW", "WL", "WL", "LW", "LW"], items=items))
    assert lists(run) == [("C0₁", "a", "c"), ("C0₂", "b", "d", "e")]
    assert run.failures == ((10, "root"),)


def test_a_clone_takes_no_name_that_is_in_use():
    run = learned("cloning", *from_pairs(["WL", "LW"], names=["C", "C1"]))
    assert [clone.name for clone in run.model.clones] == ["C′₁", "C₂"]


def test_cloning_refuses_to_guess_between_parses():
    tableaux = tableaux_of([[[0, 1, 1], [1, 0, 1], [1, 1, 0]]] * 2, overts=[[0, 0, 1]] * 2)
    with pytest.raises(OtdslError, match=r"w0 may be c0 or c1.*idl"):
        learned("cloning", tableaux, heard(tableaux, 0, 5))


def test_a_word_heard_later_joins_the_list_that_gives_it():
    tableaux, data = from_pairs(["WL", "LW", "WL", "LW", "We", "Le"])
    grammar = learned("cloning", tableaux, data.select(np.arange(2))).model
    later = list_words(grammar, tableaux, heard(tableaux, 4, 6, 8, 0))
    assert lists(later) == [("C0₁", "w0", "w2"), ("C0₂", "w1", "w3")]
    assert lists(list_words(grammar, tableaux, heard(tableaux, 1))) == [("C0₁", "w0"), ("C0₂", "w1", "w0")]
    with pytest.raises(OtdslError, match="no list of this grammar gives w5"):
        list_words(grammar, tableaux, heard(tableaux, 10))


def test_hearing_a_word_makes_it_certain_and_leaves_the_others_alone():
    rng, listed = np.random.default_rng(2), 0
    for _ in range(150):
        tableaux, forms = random_lexicon(rng, False)
        known = [form for form in forms if tableaux.owner[form]]
        grammar = learned("cloning", tableaux, heard(tableaux, *known)).model
        before = ranking_probabilities(grammar, tableaux)
        try:
            later = list_words(grammar, tableaux, heard(tableaux, forms[0]))
        except OtdslError:
            assert before[forms[0]] < 1 - 1e-9
            continue
        after = ranking_probabilities(later, tableaux)
        certain = np.flatnonzero(before > 1 - 1e-9)
        assert after[[forms[0], *np.intersect1d(certain, known)]] == pytest.approx(1)
        listed += later != grammar
    assert listed > 20
