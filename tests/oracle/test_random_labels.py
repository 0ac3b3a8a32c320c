"""What is printed of random candidates can be typed back in, and tells them apart."""

import random

import numpy as np

from otdsl.diagnostics import Source, Span
from otdsl.engines.enumeration.forms.labels import CandidateLabels
from otdsl.engines.enumeration.forms.overt import first_heard, narrowed
from tests.oracle.checks import Pair, for_seeds
from tests.oracle.records import outputs_of, show
from tests.oracle.sampling import Sampler


def labels(seed):
    sampler = Sampler(seed, serial=seed % 5 == 0)
    hidden = sampler.random.sample(["Ft", "σ", "μ", "links", "stress"], sampler.pick([0, 0, 1, 2]))
    pair = Pair(sampler.grammar(constraints=0) + "option acute = stress\n" * sampler.chance(0.2))
    candidates, notation = pair.generate(), pair.grammar.notation
    if not candidates or not candidates.size:
        return False
    spelling, tableau, rows = (
        CandidateLabels(candidates, notation, hidden),
        candidates.tableau.tolist(),
        range(candidates.size),
    )
    outputs, (overt, _) = outputs_of(candidates), first_heard(candidates, hidden)
    forms, overts = {}, {}
    for row in rows:
        twin = forms.setdefault((tableau[row], spelling.form(row)), row)
        assert twin == row, f"{pair.text}\n{spelling.form(row)} is both\n{show(outputs[row])}\n{show(outputs[twin])}"
        assert overt[row] == overts.setdefault((tableau[row], spelling.overt(row)), row), (
            f"{pair.text}\n{hidden} {spelling.overt(row)}"
        )
    sample = random.Random(0).sample(rows, min(20, len(rows)))
    for name in (spelling.form, spelling.overt):
        typed = [notation.read(name(row), Span(Source("label", name(row)), 0, len(name(row)))) for row in sample]
        _, heard = first_heard(candidates, hidden, typed, [tableau[row] for row in sample])
        for row, written, first in zip(sample, typed, heard, strict=True):
            where = f"{pair.text}\n{hidden} {name(row)} for {show(outputs[row])}"
            assert first == overt[row], where
            assert row in narrowed(candidates, np.flatnonzero(overt == first), written, hidden), where
    return True


def test_labels_are_distinct_and_read_back():
    for_seeds(100, labels)
