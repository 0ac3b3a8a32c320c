from itertools import combinations

import numpy as np
import pytest

from otdsl.learn.ranking import hitting_sets
from otdsl.logic.erc.rcd import consistent
from otdsl.tableaux import Observations
from tests.brute_force import from_pairs, generates, heard, learned, orders, random_data, random_tableaux, tableaux_of

LEARNERS = ["rcd", "bcd", "lfcd", "edcd", "idl"]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("learner", LEARNERS)
def test_every_order_of_the_strata_gives_the_data_and_failure_means_no_ranking_does(learner, hidden):
    rng, outcomes = np.random.default_rng(hidden), []
    for seed in range(120):
        tableaux = random_tableaux(rng, hidden=hidden)
        data = random_data(rng, tableaux)
        run = learned(learner, tableaux, data, *["errors=40"] * (learner == "edcd"), seed=seed)
        possible = any(generates(tableaux, data, order) for order in orders(tableaux))
        assert (run.conflict is None) == possible
        if run.model:
            level = {c: level for level, stratum in enumerate(run.model.strata) for c in stratum}
            assert sorted(level) == list(range(len(tableaux.constraints)))
            assert all(level[higher] < level[lower] for higher, lower in tableaux.always)
            assert all(generates(tableaux, data, order) for order in orders(tableaux, run.model.strata))
        else:
            # Only guessing at parses can miss a ranking, and then the learner says so.
            assert not possible or (learner == "edcd" and hidden and run.notes[0].code == "not-converged")
        outcomes.append(run.correct)
    assert 30 < sum(outcomes) < 110


def test_a_conflict_among_words_with_hidden_structure_has_no_word_to_spare():
    rng, seen = np.random.default_rng(3), 0
    for _ in range(250):
        tables = [rng.integers(0, 3, (6, 4)) for _ in range(6)]
        tableaux = tableaux_of(tables, overts=[[0, 0, 0, 1, 2, 3]] * 6)
        conflict = learned("idl", tableaux, heard(tableaux, *tableaux.offsets[:-1])).conflict
        if conflict and conflict.words:
            seen += 1
            words = [parses[0] for parses in conflict.words]
            for some in [words, *combinations(words, len(words) - 1)]:
                possible = not some or any(generates(tableaux, heard(tableaux, *some), o) for o in orders(tableaux))
                assert possible == (some is not words)
    assert seen > 5


@pytest.mark.parametrize("learner", [*LEARNERS, "cloning"])
def test_the_first_parse_is_not_taken(learner):
    tables = [[[0, 1, 1], [1, 0, 1], [1, 1, 0]], [[1, 0, 0], [0, 0, 1]]]
    tableaux = tableaux_of(tables, overts=[[0, 0, 1], [0, 1]])
    data = heard(tableaux, 0, 3)
    run = learned(learner, tableaux, data)
    assert run.model.strata == ((1,), (2,), (0,))
    assert bool(run.notes) == (learner not in ("idl", "edcd"))


@pytest.mark.parametrize("learner", ["rcd", "bcd", "lfcd", "idl", "cloning"])
def test_the_chosen_parse_is_one_that_wins(learner):
    # Parse 0 beats every wrong form that could win, but under C0 >> C1 it loses to parse 1 and to candidate 2.
    tables = [[[1, 0], [0, 1], [0, 2]], [[0, 1], [1, 0]]]
    tableaux = tableaux_of(tables, overts=[[0, 0, 1], [0, 1]])
    run = learned(learner, tableaux, heard(tableaux, 0, 3))
    assert (run.model.strata, run.parses) == (((0,), (1,)), (1,))


@pytest.mark.parametrize("learner", LEARNERS)
def test_structure_that_the_data_spell_out_must_win(learner):
    tableaux = tableaux_of([[[0, 1], [1, 0], [1, 0]]], overts=[[0, 0, 0]])
    data = Observations(np.array([0]), np.ones(1), np.array([0, 1]), np.array([2]))
    assert learned(learner, tableaux, data).model.strata == ((1,), (0,))


def test_unrelated_choices_do_not_multiply_before_a_dead_end():
    free = [np.eye(63, dtype=int)[[2 * i, 2 * i + 1, 60]] for i in range(30)]
    three = np.eye(63, dtype=int)[60:]
    tables = [1 - table for table in [*free, three, three[[1, 2, 0]], three[[2, 0, 1]]]]
    tables = [table * (table.min(0) == 0) for table in tables]
    tableaux = tableaux_of(tables, overts=[[0, 0, 1]] * 33)
    assert len(learned("idl", tableaux, heard(tableaux, *tableaux.offsets[:-1])).conflict.words) == 3


@pytest.mark.parametrize(
    ("rows", "always", "cause", "size"),
    [
        (["WLe", "eee"], [], "tie", 1),
        (["WLe", "eLe"], [], "bounded", 1),
        (["WLe", "WeL", "eWL", "LeW"], [], "words", 2),
        (["WLe", "eWL", "LeW"], [], "words", 3),
        (["WLe", "eWL"], [(2, 0)], "always", 3),
    ],
)
def test_a_conflict_names_its_cause(rows, always, cause, size):
    conflict = learned("rcd", *from_pairs(rows, always=always)).conflict
    assert (conflict.cause, len(conflict.pairs.signs)) == (cause, size)
    assert not consistent(conflict.pairs.signs)


@pytest.mark.parametrize("learner", LEARNERS)
def test_variation_and_collective_bounding_have_no_ranking(learner):
    tableaux = tableaux_of([[[0, 2], [2, 0], [1, 1], [0, 2]]])
    for forms, cause in [((0, 1), "variation"), ((0, 3), "variation"), ((2,), "collective")]:
        assert learned(learner, tableaux, heard(tableaux, *forms)).conflict.cause == cause


def test_bcd_ranks_the_fewest_faithfulness_constraints_that_free_the_most_markedness():
    # C0 with C1 frees C4; C2 alone frees C5; C3 alone frees C6, which frees C5.
    run = learned("bcd", *from_pairs(["WeeeLee", "eWeeLee", "eeWeeLW", "eeeWeeL"], faithful=range(4)))
    assert run.model.strata == ((3,), (6,), (5,), (0, 1), (4,), (2,))
    assert not run.remarks


def test_bcd_says_where_it_broke_a_tie():
    run = learned("bcd", *from_pairs(["WWL"], faithful=(0, 1)))
    assert run.model.strata == ((0,), (2,), (1,))
    assert "C1 would free as much" in run.remarks[0]


def test_smallest_hitting_sets_agree_with_trying_every_set():
    rng = np.random.default_rng(0)
    for _ in range(100):
        problems = [rng.integers(1, 256, rng.integers(1, 12)).tolist() for _ in range(rng.integers(1, 3))]
        meet = [bits for bits in range(256) if any(all(row & bits for row in rows) for rows in problems)]
        least = min(map(int.bit_count, meet))
        assert hitting_sets.smallest_hitting_sets(problems) == (
            {bits for bits in meet if bits.bit_count() == least},
            True,
        )


def test_bcd_with_75_constraints_and_billions_of_smallest_sets():
    rows = ["ee" * i + "WW" + "ee" * (36 - i) + "L" for i in range(37)]
    run = learned("bcd", *from_pairs(rows, faithful=range(74)))
    assert run.model.strata == (tuple(range(0, 74, 2)), (74,), tuple(range(1, 74, 2)))
    assert "too many sets" in run.remarks[0]


def test_lfcd_prefers_the_specific_and_then_the_autonomous():
    assert learned("lfcd", *from_pairs(["WWL", "WeW"], faithful=(0, 1))).model.strata == ((1,), (2,), (0,))
    run = learned("lfcd", *from_pairs(["WeeL", "WWeL", "eWWe"], faithful=(0, 1, 2)))
    assert run.model.strata == ((0,), (3,), (1, 2))


def test_edcd_records_each_demotion_and_waits_for_a_rare_word():
    tableaux, data = from_pairs(["WLe", "eWL"], faithful=(0,))
    data.counts[0] = 1e9
    run = learned("edcd", tableaux, data, "start=markedness 2, faithfulness 1")
    content = run.content(tableaux)
    assert content["start"] == [["C1", "C2"], ["C0"]]
    assert [(error["input"], error["demoted"], error["below"]) for error in content["history"]] == [
        ("w0", ["C1"], "C0"),
        ("w1", ["C2"], "C1"),
    ]
    assert content["history"][-1]["strata"] == [["C0"], ["C1"], ["C2"]]
    assert run.words > 1e6


def test_edcd_stops_where_every_order_is_right_by_a_different_parse():
    tableaux = tableaux_of([[[0, 2, 0], [2, 0, 0], [1, 1, 0], [3, 1, -1]]], overts=[[0, 0, 1, 2]])
    run = learned("edcd", tableaux, heard(tableaux, 0), "start=C2 0")
    assert (run.model.strata, run.history) == (((0, 1), (2,)), ())
