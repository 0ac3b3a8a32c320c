from itertools import permutations

import numpy as np

from otdsl.logic.erc.rcd import consistent, minimal_conflict, unsatisfiable
from otdsl.logic.orders import dominance
from tests.brute_force import respects


def satisfiable(signs, always=()):
    return any(
        all(next((row[c] for c in order if row[c]), 0) == 1 for row in signs.tolist())
        for order in permutations(range(signs.shape[1]))
        if respects(order, always)
    )


def random_signs(rng):
    return rng.choice([1, 0, -1], (rng.integers(1, 9), 5), p=[0.4, 0.35, 0.25]).astype(np.int8)


def test_a_conflict_has_no_ranking_and_no_row_to_spare():
    rng, sizes = np.random.default_rng(0), set()
    for _ in range(300):
        signs = random_signs(rng)
        core = signs[minimal_conflict(signs)]
        sizes.add(len(core))
        assert consistent(signs) == satisfiable(signs) == (not len(core)) == satisfiable(core)
        assert all(satisfiable(np.delete(core, row, 0)) for row in range(len(core)))
    assert sizes >= {0, 1, 2, 3}


def test_many_groups_are_judged_at_once_under_fixed_rankings():
    rng, always = np.random.default_rng(1), [(0, 1), (1, 2)]
    groups = [random_signs(rng) for _ in range(150)]
    numbers = np.repeat(np.arange(150), [len(signs) for signs in groups])
    failed = unsatisfiable(np.vstack(groups), numbers, dominance(always, 5))
    assert failed.tolist() == [number for number, signs in enumerate(groups) if not satisfiable(signs, always)]
