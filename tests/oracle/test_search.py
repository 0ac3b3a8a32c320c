"""The search engine beside enumeration, on random grammars that are small enough to list."""

import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import logsumexp

from otdsl.diagnostics import OtdslError, Source, Span
from otdsl.engines.enumeration.engine import Enumeration
from otdsl.engines.protocol import Budget
from otdsl.engines.search.engine import Search
from otdsl.engines.search.obstacles import UnsearchableError
from otdsl.grammar.data import Output
from otdsl.grammar.models import Ranking, Values
from otdsl.logic.bounding import contenders
from otdsl.models.probabilities import winners
from otdsl.tableaux import Coverage
from tests.oracle.checks import Pair, for_seeds
from tests.oracle.records import outputs_of
from tests.oracle.sampling import Sampler


def contents(made, flags=None):
    """Each candidate's structure and marks."""
    listed, marks = made.candidates, made.tableaux.marks.tolist()
    rows = zip(listed.variant.tolist(), outputs_of(listed), map(tuple, marks), strict=True)
    return Counter(row for n, row in enumerate(rows) if flags is None or flags[n])


def typed_sample(grammar, listed, rng):
    outputs = []
    for row in rng.sample(range(listed.candidates.size), min(3, listed.candidates.size)):
        text = listed.tableaux.labels.overt(row)
        span = Span(Source("label", text), 0, len(text))
        outputs.append(Output(int(listed.tableaux.owner[row]), text, grammar.notation.read(text, span), span))
    return outputs


def models(size, rng):
    order = rng.sample(range(size), size)
    cuts = sorted({0, size, *rng.choices(range(size), k=3)})
    strata = tuple(tuple(order[start:end]) for start, end in pairwise(cuts))
    weights = tuple(rng.choice([0, 0.1, 0.2, 0.3, 1, 2.5]) for _ in order)
    return Ranking(strata), Values("maxent", weights)


def agree(seed, kind=Sampler):
    sampler, rng = kind(seed), random.Random(seed)
    hidden = rng.sample(["Ft", "σ", "μ", "links", "stress"], rng.choice([0, 0, 1, 2]))
    pair = Pair(sampler.grammar(), limit=3000)
    grammar, text = replace(pair.grammar, hidden=frozenset(hidden)), pair.text
    try:
        listed = Enumeration(grammar, pair.budget).candidates(grammar.inputs)
        if not listed.sizes.all():
            return False
        ranking, maxent = models(len(grammar.constraints), rng)
        outputs = typed_sample(grammar, listed, rng)
        every, ranked, weighted = (
            Search(replace(grammar, model=model), Budget(coverage=coverage)).candidates(grammar.inputs, outputs)
            for model, coverage in ((None, Coverage.RANKINGS), (ranking, Coverage.RIVALS), (maxent, Coverage.RIVALS))
        )
    except UnsearchableError:
        return False
    except OtdslError as problem:
        assert problem.diagnostics[0].code in ("too-many-candidates", "no-counterpart"), text
        return False
    whole = listed.tableaux
    assert list(map(every.tableaux.size, range(len(whole)))) == listed.sizes.tolist(), text
    for made in (every, ranked, weighted):
        assert contents(made) <= contents(listed), text
    assert contents(every, contenders(every.tableaux)) == contents(listed, contenders(whole)), text
    for made, model in ((ranked, ranking), (weighted, maxent)):
        assert contents(made, winners(model, made.tableaux)) == contents(listed, winners(model, whole)), text
    sums = [logsumexp(-whole.marks[whole.rows(t)] @ maxent.weights) for t in range(len(whole))]
    assert weighted.tableaux.sums.logs == pytest.approx(sums, abs=1e-9), text
    for ours, theirs in zip(ranked.parses(outputs), listed.parses(outputs), strict=True):
        flags = (np.isin(np.arange(made.candidates.size), rows) for made, rows in ((ranked, ours), (listed, theirs)))
        assert contents(ranked, next(flags)) == contents(listed, next(flags)), text
    return True


def test_the_engines_agree():
    for_seeds(60, agree)


@pytest.mark.parametrize("seed", [2692, 2828])
def test_only_gen_speaks_of_the_base(seed):
    assert "OO correspondent" in Sampler(seed).grammar().partition("constraint K0")[0]
    assert agree(seed)
