"""The gradual learners against real Praat, and against figures that others have measured."""

from itertools import product

import numpy as np
import pytest

from benchmarks import praat_peer as praat
from otdsl.api.learning.learn import learn
from otdsl.api.load import load_analysis
from otdsl.grammar.models import Values
from otdsl.learn.jobs.summary import by_combination
from otdsl.learn.shared_options import PARSING
from otdsl.models.probabilities import probabilities
from otdsl.run.analysis import Analysis
from otdsl.tableaux import observe
from tests.brute_force import tableaux_of

LEARNERS = {"stochastic-ot": "gla", "noisy-hg": "noisy-hg"}


@pytest.fixture
def needs_praat(program):
    program("praat_nogui")


def invented(framework, negative=False):
    """Variable data from a grammar whose weights lie near 0, where clipping and ties matter."""
    rng = np.random.default_rng(5)
    tableaux = tableaux_of([np.unique(table, axis=0) for table in rng.integers(0, 3, (8, 6, 5))])
    model = Values(framework, (3.0, 2.0, 1.5, 0.5, 0.25), negative=negative)
    shares = probabilities(model, tableaux)
    heard = np.flatnonzero(shares > 0)
    return Analysis("invented", (), tableaux, observe(tableaux, heard, shares[heard])), model


@pytest.mark.parametrize(("framework", "negative"), [("stochastic-ot", False), ("noisy-hg", False), ("noisy-hg", True)])
def test_praat_gives_the_same_output_distributions(needs_praat, tmp_path, framework, negative):
    analysis, model = invented(framework, negative)
    theirs = praat.run_script(praat.opening(analysis, model, tmp_path) + praat.printing_outputs(20_000), tmp_path)
    assert probabilities(model, analysis.tableaux) == pytest.approx(praat.numbers(theirs), abs=0.015)


@pytest.mark.parametrize("framework", ["stochastic-ot", "noisy-hg"])
def test_praat_learns_the_same_output_distributions(needs_praat, tmp_path, framework):
    analysis, model = invented(framework)
    opening = praat.opening(analysis, model._replace(values=(5.0,) * 5), tmp_path)
    theirs = praat.run_script(opening + praat.learning(400_000, 0.1, 4) + praat.printing_outputs(20_000), tmp_path)
    settings = {"start": 5, "plasticity": "0.1 to 0.0001 in 4 steps", "samples": 20_000}
    run = learn(analysis, LEARNERS[framework], settings=settings).runs[0]
    assert run.probabilities(analysis.tableaux) == pytest.approx(praat.numbers(theirs), abs=0.025)


@pytest.mark.parametrize(
    ("framework", "update"),
    # Praat's "Demotion only" stops with an error under weights.
    [pair for pair in product(LEARNERS, praat.RULES) if pair != ("noisy-hg", "demotion only")],
)
def test_praat_takes_the_same_path_under_each_rule(needs_praat, tmp_path, framework, update):
    """With small steps the path is all but certain, so the values themselves must agree on the way."""
    analysis, _ = invented("stochastic-ot")
    start = Values(framework, (10.0, 12.0, 14.0, 16.0, 18.0))
    script = praat.opening(analysis, start, tmp_path) + praat.learning(30_000, 0.001, 1, update) + praat.PRINT_VALUES
    theirs = praat.numbers(praat.run_script(script, tmp_path))
    settings = {"start": dict(zip(analysis.tableaux.names, start.values, strict=True)), "plasticity": 0.001}
    ours = learn(analysis, LEARNERS[framework], settings=settings | {"trials": 30_000, "update": update}).model
    assert np.abs(theirs - start.values).max() > 1.5
    assert ours.values == pytest.approx(theirs, abs=0.3)


def test_paters_own_table(corpus):
    analysis, settings = load_analysis(corpus / "tableaux/pater.txt"), {"plasticity": 1, "trials": 100_000}
    runs = learn(analysis, "gla", settings=settings, runs=20).runs
    assert all(run.diverged for run in runs)
    assert 0.64 < np.mean([run.agreement for run in runs]) < 0.73


def test_success_on_the_124_stress_languages(corpus, grammars, tmp_path):
    table, system = (corpus / "stress/languages.tsv").as_posix(), (grammars / "metrical_stress.ot").as_posix()
    (path := tmp_path / "stress.ot").write_text(
        f'extend "{system}"\ndata from "{table}": /{{input}}/ -> [{{output}}]\n'
    )
    analysis, rates = load_analysis(path), {}
    shared = {"group": "language", "start": 10, "plasticity": 0.1, "stop": "when correct", "samples": 1}
    for parsing, trials in (("rip or rrip", 200_000), ("eip", 20_000)):
        result = learn(analysis, "gla", settings=shared | {"parsing": parsing, "trials": trials}, runs=3)
        for fits in by_combination(result.fits):
            assert len(fits) == 124
            rates[fits[0].settings.written()["parsing"]] = np.mean([run.correct for fit in fits for run in fit.runs])
    assert rates == pytest.approx({"rip": 0.61, "rrip": 0.82, "eip": 0.92}, abs=0.05)
    assert max(rates, key=rates.get) == PARSING.default
