"""A `forbid` that looks beyond one constituent must not go inside the parse, where it would see that one alone."""

import pytest

from tests.oracle.checks import Pair

FILTERS = [
    "Ft not just before a Ft and not last in a PrWd",
    "σ not in a Ft and not before a Ft",
    "Ft without a (σ after a Ft) and not first in a PrWd",
    "unstressed σ just before an unstressed σ",
    "head σ not just after an unstressed σ",
    "Ft in a (PrWd with fewer than 2 Ft)",
    "V in a (root without exactly 2 head σ)",
    "Ft just before a final segment on unstressed V",
    "Ft x not differing in stress from a (Ft after x) and not last in a PrWd",
    "coda not just before an onset and not last in a PrWd",
    "σ not after a σ and not first in a PrWd",
    "σ in a (Ft without a coda)",
]


@pytest.mark.parametrize("description", FILTERS)
def test_pruning_keeps_the_set(description, monkeypatch):
    monkeypatch.setattr("otdsl.engines.enumeration.gen.parsing.FEW_PARSES", 0)
    steps = f"parse σ as (C) V (C); parse Ft of 1..2 σ headed; forbid {description}"
    pair = Pair(f"alphabet ipa {{ p t a }}\ngen {{ {steps} }}\npredict /atapta/\npredict /pataat/")
    candidates = pair.generate()
    assert candidates.size
    pair.check_sets(candidates)
