"""Search under weights beside enumeration, on random grammars that are small enough to list."""

import random
from dataclasses import replace

import numpy as np
import pytest

from otdsl.diagnostics import OtdslError
from otdsl.engines.enumeration.engine import Enumeration
from otdsl.engines.protocol import Budget
from otdsl.engines.search.engine import Search
from otdsl.engines.search.obstacles import UnsearchableError
from otdsl.grammar.models import Values
from otdsl.learn.maxent.likelihood import Likelihood
from otdsl.logic.bounding import simply_bounded
from otdsl.models.predictions import Predictions
from otdsl.tableaux import Coverage, observe
from tests.oracle.checks import Pair, for_seeds
from tests.oracle.sampling import Sampler
from tests.oracle.test_search import contents, typed_sample


def likelihood_of(made, outputs):
    firsts = np.array([parses[0] for parses in made.parses(outputs)])
    return Likelihood(made.tableaux, observe(made.tableaux, firsts, 1.0 + np.arange(len(outputs))))


def agree(seed):
    rng, pair = random.Random(seed), Pair(Sampler(seed).grammar(), limit=3000)
    grammar = replace(pair.grammar, hidden=frozenset(rng.sample(["Ft", "σ", "μ", "stress"], rng.choice([0, 1, 2]))))
    weights = np.array([rng.choice([0, 0.1, 1, 2.5, 8]) for _ in grammar.constraints], float)
    model, text = Values("maxent", tuple(weights.tolist())), pair.text
    try:
        listed = Enumeration(grammar, pair.budget).candidates(grammar.inputs)
        if not listed.sizes.all():
            return False
        outputs = typed_sample(grammar, listed, rng)
        unbounded, stated = (
            Search(replace(grammar, model=each), Budget(coverage=coverage)).candidates(grammar.inputs, outputs)
            for each, coverage in ((None, Coverage.WEIGHTS), (model, Coverage.RANKINGS))
        )
        ours, theirs = likelihood_of(unbounded, outputs), likelihood_of(listed, outputs)
        while ours.refine(weights):
            pass
    except UnsearchableError:
        return False
    except OtdslError as problem:
        assert problem.diagnostics[0].code in ("too-many-candidates", "no-search"), text
        return False
    found, wanted = (contents(made, ~simply_bounded(made.tableaux)) for made in (unbounded, listed))
    assert found == wanted, text
    assert ours.at(weights).log_likelihood == pytest.approx(theirs.at(weights).log_likelihood, abs=1e-8), text
    for one, other in zip(*(each.derivatives(each.at(weights)) for each in (ours, theirs)), strict=True):
        assert one == pytest.approx(other, abs=1e-6), text
    some, every = Predictions(stated.tableaux, model), Predictions(listed.tableaux, model)
    for tableau in range(len(grammar.inputs)):
        shares, whole = some.outputs(tableau), every.outputs(tableau)
        assert shares == pytest.approx({form: whole[form] for form in shares}, abs=1e-8), text
    return True


def test_the_engines_agree_on_unbounded_candidates_and_on_the_likelihood():
    for_seeds(30, agree)
