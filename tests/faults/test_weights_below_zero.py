"""No learner of weights goes below 0 unless `negative: yes` lets it."""

import pytest

from otdsl.api.learning.learn import learn
from otdsl.api.load import load_analysis

GRADUAL = [("noisy-hg", {}), ("gla", {"model": "maxent"})]


@pytest.fixture
def ilokano(grammars):
    return load_analysis(grammars / "ilokano_hiatus.ot")


@pytest.mark.parametrize(("learner", "model"), GRADUAL)
@pytest.mark.parametrize("update", ["symmetric", "weighted", "demotion only", "magri"])
@pytest.mark.parametrize("start", [0, -3])
def test_no_weight_is_below_zero_at_any_time(ilokano, learner, model, update, start):
    settings = model | {"start": start, "update": update, "trials": 20_000, "samples": 10}
    run = learn(ilokano, learner, settings=settings).runs[0]
    assert run.history.min() == 0
    assert min(run.model.values) >= 0


@pytest.mark.parametrize(("learner", "model"), GRADUAL)
def test_weights_go_below_zero_when_they_may(ilokano, learner, model):
    settings = model | {"start": 0, "negative": True, "trials": 20_000, "samples": 10}
    assert min(learn(ilokano, learner, settings=settings).model.values) < 0


def test_a_prior_below_zero_leaves_maxent_weights_at_zero(ilokano):
    assert min(learn(ilokano, "maxent", settings={"mu": -5, "sigma": 1}).model.values) == 0
