"""The gradual learners on small invented problems, whose answers can be worked out by hand or by brute force."""

import numpy as np
import pytest

from otdsl.api.learning.learn import learn
from otdsl.learn.gradual import training
from otdsl.models.probabilities import winners
from otdsl.run.analysis import Analysis
from otdsl.tableaux import observe
from tests.brute_force import random_tableaux, tableaux_of


def problem(tables, heard=None, counts=None, **options):
    """Unless others are named, the first candidate of each tableau is heard."""
    tableaux = tableaux_of(tables, **options)
    heard = tableaux.offsets[:-1] if heard is None else np.array(heard)
    return Analysis("invented", (), tableaux, observe(tableaux, heard, np.array(counts or [1] * len(heard), float)))


def one(analysis, learner="gla", **settings):
    return learn(analysis, learner, settings={"samples": 2000} | settings).runs[0]


def codes(run):
    return [note.code for note in run.notes]


def chain(size):
    """Pater's problem: each pair has W L W in three neighbouring columns, and only one ranking fits."""
    marks = np.eye(size + 1, dtype=int)
    return problem([[marks[c + 1, :size], (marks[c] + marks[c + 2])[:size]] for c in range(size - 1)])


# The learner says the second candidate. From the top: L L W L W, and then a constraint that is indifferent.
ONE_ERROR = problem([[[3, 1, 0, 1, 0, 1], [0, 0, 2, 0, 1, 1]]])
STEEP = {f"C{c}": value for c, value in enumerate((600, 500, 400, 300, 200, 100))}


@pytest.mark.parametrize(
    ("learner", "settings", "moves"),
    [
        ("gla", {"update": "symmetric"}, [-6, -6, 6, -6, 6, 0]),
        ("gla", {"update": "weighted"}, [-2, -2, 3, -2, 3, 0]),
        ("gla", {"update": "demotion only"}, [-6, 0, 0, 0, 0, 0]),
        ("gla", {"update": "magri"}, [-6, -6, 4, 0, 4, 0]),
        ("noisy-hg", {}, [-18, -6, 12, -6, 6, 0]),
        ("noisy-hg", {"update": "weighted"}, [-6, -2, 6, -2, 3, 0]),
        ("gla", {"model": "maxent"}, [-18, -6, 12, -6, 6, 0]),
    ],
)
def test_one_error_moves_the_values_by_its_rule(learner, settings, moves):
    run = one(ONE_ERROR, learner, start=STEEP, plasticity=6, trials=1, **settings)
    assert np.subtract(run.model.values, list(STEEP.values())) == pytest.approx(moves)


def test_plasticity_falls_in_equal_stages_and_by_class_or_name():
    analysis = problem([[[1, 1, 0, 0], [0, 0, 1, 1]]], faithful=[2, 3])
    start, plasticity = (
        "markedness 9000, faithfulness 0",
        "8 to 1 in 4 steps, faithfulness 0.5, C1 0, C3 1 to 4 in 2 steps",
    )
    run = one(analysis, start=start, plasticity=plasticity, trials="8 of 5 words", snapshots=[0, 2, 3, 4])
    assert (9000 - run.grammars[:, 0]).tolist() == [0, 80, 100, 120, 150]
    assert run.model.values[1:] == (9000, 20, 100)


@pytest.mark.parametrize("learner", ["gla", "noisy-hg"])
def test_recording_and_slicing_do_not_alter_a_run(learner, monkeypatch):
    analysis = problem([[[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1]]], [0, 2], [3, 1], overts=[[0, 0, 1, 2]])
    plain = one(analysis, learner, trials=5000)
    assert one(analysis, learner, trials=5000, snapshots=[1, 77, 4999]).model == plain.model
    monkeypatch.setattr(training, "WORK", 1)
    assert one(analysis, learner, trials=5000).model == plain.model
    assert one(analysis, learner, trials=5000, seed=2).model != plain.model


@pytest.mark.parametrize("settings", [{}, {"learner": "noisy-hg"}, {"model": "maxent"}])
def test_frequencies_are_matched(settings):
    analysis = problem([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [0, 1, 0]]], [0, 1, 2, 3], [7, 3, 1, 9])
    run = one(analysis, samples=20_000, **settings)
    assert run.probabilities(analysis.tableaux) == pytest.approx([0.7, 0.3, 0.1, 0.9], abs=0.02)
    assert (run.converged, run.correct, run.notes) == (True, False, ())
    assert run.log_likelihood == pytest.approx(np.log([0.7, 0.3, 0.1, 0.9]) @ [7, 3, 1, 9], abs=0.02)


def test_online_maxent_finds_the_batch_fit_with_hidden_structure():
    rng = np.random.default_rng(3)
    tables, overts = rng.integers(0, 3, (6, 4, 3)), [[0, 0, 1, 2]] * 6
    heard = [4 * t + m for t in range(6) for m in (0, 2, 3)]
    analysis = problem(tables, heard, rng.integers(1, 30, 18).tolist(), overts=overts)
    online = one(analysis, model="maxent", plasticity="0.1 to 0.0001 in 4 steps")
    assert online.model.values == pytest.approx(learn(analysis, "maxent").model.values, abs=0.05)
    assert min(one(analysis, model="maxent", negative=True).model.values) < 0 <= min(online.model.values)


@pytest.mark.parametrize(
    "settings", [{}, {"learner": "noisy-hg"}, {"learner": "noisy-hg", "noise": 0}, {"model": "maxent"}]
)
def test_correct_means_that_only_the_observed_forms_win(settings):
    rng, verdicts = np.random.default_rng(2), []
    for _ in range(120):
        tableaux = random_tableaux(rng, hidden=True, inputs=2)
        if len(set(tableaux.overt)) == len(tableaux.inputs):  # no form has a rival
            continue
        heard = rng.integers(tableaux.offsets[:-1], tableaux.offsets[1:])
        analysis = Analysis("random", (), tableaux, observe(tableaux, heard, np.ones(len(heard))))
        more = {"trials": rng.choice([0, 3, 200]), "parsing": rng.choice(["rip", "rrip", "eip"]), "samples": 10}
        run = one(analysis, start=1, plasticity=1, stop="when correct", **more, **settings)
        right = set(np.flatnonzero(winners(run.model, tableaux))) <= set(analysis.observations.matches)
        assert run.correct == right
        verdicts.append(right)
    assert 20 < sum(verdicts) < 100


def test_a_run_stops_when_it_is_correct():
    settings = {"start": "C0 0, C1 100", "plasticity": 0.1, "trials": 10**11}
    run = one(problem([[[0, 1], [1, 0]]]), stop="when correct", snapshots=[5000], **settings)
    assert (run.correct, run.converged, run.words) == (True, True, 600)
    assert run.grammars[0].tolist() == list(run.model.values)


def test_a_tie_with_a_wrong_form_is_a_failure():
    run = one(problem([[[0, 1], [0, 1]]]), trials=1000)
    assert (run.correct, codes(run)) == (False, ["not-converged"])


def test_the_symmetric_rule_diverges_on_paters_problem():
    for run in learn(chain(5), "gla", settings={"plasticity": 1, "trials": 100_000}, runs=10).runs:
        assert run.model.values == pytest.approx([5600] * 5, rel=0.05)
        assert (run.correct, run.converged, codes(run)) == (False, False, ["diverged"])
        assert run.agreement < 0.9


@pytest.mark.parametrize("settings", [{"update": "magri"}, {"update": "demotion only"}, {"learner": "noisy-hg"}])
def test_the_other_rules_solve_paters_problem(settings):
    run = one(chain(5), plasticity=1, trials=100_000, samples=100_000, **settings)
    assert (run.correct, run.converged, run.notes) == (True, True, ())
    assert run.agreement > 0.999


def test_a_run_that_is_cut_short_says_so():
    run = one(problem([[[0, 1], [1, 0]]], [0, 1]), start="C0 0, C1 100", plasticity=0.01, trials=1000)
    assert (run.converged, run.diverged) == (False, False)
    assert "still rising: C0; still falling: C1" in run.notes[0].message


def test_a_bounded_form_is_reported_and_the_rest_is_learned():
    analysis = problem([[[0, 1, 0], [1, 0, 0]], [[0, 0, 1], [0, 0, 0]]])
    run = one(analysis, trials=2000)
    assert run.unexplained == (1,)
    assert "harmonically bounded: w1 → [o0]" in run.notes[0].message
    assert run.probabilities(analysis.tableaux)[0] > 0.99


@pytest.mark.parametrize(
    ("settings", "gap"), [({}, 20), ({"gap": 3}, 3), ({"learner": "noisy-hg"}, 20), ({"model": "maxent"}, 0)]
)
def test_fixed_rankings_hold_against_the_data(settings, gap):
    analysis = problem([[[1, 0, 0, 0], [0, 0, 1, 0]], [[0, 0, 0, 1], [0, 0, 1, 0]]], always=[(1, 2), (0, 1)])
    run = one(analysis, trials=2000, snapshots=[0, 1, 50], **settings)
    assert (np.diff(run.grammars[:, :3]) <= 1e-9 - gap).all()
    assert not run.correct
    assert winners(run.model, analysis.tableaux)[2:].tolist() == [True, False]


@pytest.mark.parametrize("learner", ["gla", "noisy-hg"])
@pytest.mark.parametrize("parsing", ["rip", "rrip", "eip"])
def test_more_than_64_constraints_contenders_and_parses(learner, parsing):
    """Each candidate satisfies one constraint alone, and 70 of the 140 sound like the observed form."""
    analysis = problem([1 - np.eye(140)], [139], overts=[[0] * 70 + [1] * 70])
    run = one(analysis, learner, parsing=parsing, trials=3000, plasticity=1)
    assert run.correct
    assert np.argmax(run.model.values) >= 70
    assert run.agreement > 0.98


@pytest.mark.parametrize(("parsing", "share"), [("rip", 1), ("rrip", 0.5), ("eip", 0.0)])
def test_only_eip_keeps_to_the_parses_that_can_win(parsing, share):
    """The third candidate bounds the second, which is as good a parse as the first."""
    analysis = problem([[[1, 0, 0], [0, 1, 1], [0, 1, 0]]], overts=[[0, 0, 1]])
    settings = {"parsing": parsing, "trials": 1, "plasticity": 1, "samples": 1, "start": "100, C2 0"}
    ends = [run.model.values for run in learn(analysis, "gla", settings=settings, runs=600).runs]
    moved = [values[2] < 0 for values in ends if values != (100, 100, 0)]
    # RIP parses under the very order that made the error, where C0 is on top, so it always takes the second.
    assert np.mean(moved) == pytest.approx(share, abs=0.1)


@pytest.mark.parametrize(("counts", "ceiling", "tied"), [([4, 5, 1], 0.9, []), ([8, 1, 1], 0.5 + 0.1, [0])])
def test_ties_and_bounded_forms_limit_the_agreement(counts, ceiling, tied):
    """Candidates 0 and 1 have the same marks, and 3 is bounded."""
    rows = [[0, 1], [0, 1], [1, 0], [1, 1]]
    run = one(problem([rows], heard=[0, 2, 3], counts=counts), trials=20000)
    assert (run.obstacles.bounded.tolist(), run.obstacles.tied.tolist()) == ([3], tied)
    assert run.obstacles.ceiling == pytest.approx(ceiling)
    assert run.agreement <= ceiling + 0.03
