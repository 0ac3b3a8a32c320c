from itertools import permutations

import numpy as np
import pytest

from otdsl.logic.erc.fred import entails, ercs_of, essential, fred, proof, satisfiable


def fuse(rows):
    return "".join("L" if "L" in column else "W" if "W" in column else "e" for column in zip(*rows, strict=True))


def recursive_fred(rows, found):
    """FRed as Brasoveanu and Prince state it. Maps each retained fusion to its skeletal row."""
    fusion = fuse(rows)
    residues = [[row for row in rows if row[c] == "e"] for c, sign in enumerate(fusion) if sign == "W"]
    total = fuse([row for residue in residues for row in residue]) or "e" * len(fusion)
    skeletal = "".join("e" if a == b == "L" else a for a, b in zip(fusion, total, strict=True))
    if "L" in skeletal:
        found[fusion] = skeletal
    for residue in filter(None, residues):
        recursive_fred(residue, found)
    return found


def satisfies(order, erc):
    return next((bool(erc[0] >> c & 1) for c in order if (erc[0] | erc[1]) >> c & 1), False)


def random_signs(rng, size, consistent=True):
    signs = rng.choice([-1, 0, 1], (rng.integers(1, 9), size), p=[0.25, 0.5, 0.25]).astype(np.int8)
    if consistent:
        signs = signs[signs.any(1)]
        signs *= signs[np.arange(len(signs)), np.abs(signs).argmax(1)][:, None]
    return signs[:, rng.permutation(size)]


def test_both_bases_are_those_of_the_recursive_algorithm():
    rng = np.random.default_rng(1)
    for _ in range(600):
        signs = random_signs(rng, size := int(rng.integers(2, 8)))
        rows = ["".join("eWL"[sign] for sign in row) for row in signs if -1 in row]

        def written(winners, losers, size=size):
            return "".join("W" if winners >> c & 1 else "L" if losers >> c & 1 else "e" for c in range(size))

        ours = {written(f.winners, f.informative): written(f.winners, f.skeletal) for f in fred(ercs_of(signs))}
        assert ours == (recursive_fred(rows, {}) if rows else {})


def test_entailment_and_consistency_agree_with_all_rankings():
    rng = np.random.default_rng(2)
    for _ in range(300):
        ercs = ercs_of(random_signs(rng, 4, consistent=False)[:4])
        fitting = [order for order in permutations(range(4)) if all(satisfies(order, erc) for erc in ercs)]
        assert satisfiable(ercs) == satisfiable(essential(ercs)) == bool(fitting)
        for claim in ercs_of(random_signs(rng, 4)) if fitting else ():
            if claim[1]:
                assert entails(ercs, claim) == all(satisfies(order, claim) for order in fitting)


def test_a_proof_entails_its_claim_with_no_row_to_spare():
    rng = np.random.default_rng(3)
    for _ in range(300):
        ercs = ercs_of(random_signs(rng, 6))
        for row in fred(ercs):
            for claim in ((row.winners, row.skeletal), (row.winners, row.informative)):
                rows = proof(claim, ercs, essential(ercs))
                assert set(rows) <= set(ercs) and entails(rows, claim)
                assert not any(entails(rows[:k] + rows[k + 1 :], claim) for k in range(len(rows)))


@pytest.mark.parametrize("size", [70, 200])
def test_many_unrelated_rankings_do_not_multiply(size):
    ercs = [(1 << c, 1 << c + 1) for c in range(0, size, 2)]
    assert [(row.winners, row.skeletal) for row in fred(ercs)] == ercs
