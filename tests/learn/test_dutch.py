"""The study of Dutch truncation, against the figures of an independent simulation. docs/dutch.md shows them."""

from collections import Counter

import numpy as np
import pytest

from otdsl.api.learning.learn import learn
from otdsl.api.load import load_analysis
from otdsl.grammar.models import Values
from otdsl.models.probabilities import probabilities


@pytest.fixture(scope="module")
def dutch(grammars):
    return load_analysis(grammars / "dutch_truncation.ot")


@pytest.fixture(scope="module")
def learners(dutch):
    return learn(dutch, runs=1000, settings={"snapshots": [7, 37, 50, 62, 71, 94], "samples": 200}).runs


def kept(form):
    """Name a form by the syllables that it keeps."""
    return "".join(filter(str.isdigit, form)) or "whole"


def said(dutch, chances, word, name=kept):
    tableaux, found = dutch.tableaux, Counter()
    for candidate in np.flatnonzero((tableaux.owner == list(tableaux.inputs).index(word)) & (chances > 0)):
        found[name(tableaux.labels.form(candidate))] += chances[candidate]
    return found


def pooled(dutch, runs, trial):
    return np.mean([run.outputs(run.snapshots.index(trial), dutch.tableaux) for run in runs], axis=0)


@pytest.mark.parametrize(
    ("trial", "word", "expected"),
    [
        (7, "/ˈσσσ/", {"₁": 0.5, "₃": 0.5}),
        (37, "/ˈσσσ/", {"₁": 0.305, "₃": 0.305, "₁₃": 0.39}),
        (50, "/ˈσσσ/", {"₁₃": 1}),
        (50, "/σσσˈσ/", {"₁₄": 1 / 3, "₂₄": 1 / 3, "₃₄": 1 / 3}),
        (62, "/ˈσσσ/", {"₁₃": 1}),
        (71, "/ˈσσσ/", {"₁₃": 0.49, "whole": 0.51}),
        (94, "/ˈσσσ/", {"whole": 0.998}),
    ],
)
def test_the_stages(dutch, learners, trial, word, expected):
    found = said(dutch, pooled(dutch, learners, trial), word)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.01 if len(expected) == 1 else 0.04)


def test_at_the_end_every_syllable_is_footed(dutch, learners):
    assert pooled(dutch, learners, 94) @ dutch.tableaux.marks[:, dutch.tableaux.names.index("PARSEσ")] < 0.001


def test_the_final_values(dutch, learners):
    means = dict(zip(dutch.tableaux.names, np.mean([run.model.values for run in learners], axis=0), strict=True))
    expected = {"FOOTMAX": 500, "PARSEσ": 403, "MAXσ": 367, "ALLFTLEFT": 350, "ALLσLEFT": 233}
    assert means == pytest.approx(expected | {"MAXPITCH": 170, "MAXFINAL": 170}, abs=1.2)


def crossings(dutch, runs, name):
    climber, other = (dutch.tableaux.names.index(each) for each in ("MAXσ", name))
    return [run.trials[np.argmax(run.history[:, climber] > run.history[:, other])] for run in runs]


def test_when_faithfulness_overtakes_markedness(dutch, learners):
    assert np.median(crossings(dutch, learners, "ALLσLEFT")) == 38
    assert np.percentile(crossings(dutch, learners, "ALLFTLEFT"), [2.5, 50, 97.5]) == pytest.approx([65, 71, 77], abs=1)
    smooth = learn(dutch, runs=20, settings={"plasticity": "0.6 to 0.006 in 420 steps", "samples": 1}).runs
    assert np.median(crossings(dutch, smooth, "ALLσLEFT")) == 48


def test_the_bounded_footings_are_reported(dutch, learners):
    assert [dutch.tableaux.inputs[t] for t in learners[0].unexplained] == ["/σˈσσ/", "/σˈσσσ/"]
    assert [note.code for note in learners[0].notes] == ["bounded-datum", "not-converged"]


@pytest.mark.parametrize("noise", [0, 2], ids=["counted", "sampled"])
def test_an_equal_start_varies_freely(dutch, noise):
    chances = probabilities(Values("stochastic-ot", (100.0,) * 7, noise), dutch.tableaux)
    for word, expected in {
        "/ˈσσ/": {"₁": 20.8, "₂": 20.8, "whole": 58.3},
        "/σˈσ/": {"₂": 50, "whole": 50},
        "/ˈσσσ/": {"₁": 20.8, "₃": 20.8, "₁₃": 13.3, "whole": 45},
        "/ˈσσσσ/": {"₁": 20.8, "₄": 20.8, "₁₄": 13.3, "whole": 45},
    }.items():
        assert dict(said(dutch, 100 * chances, word)) == pytest.approx(expected, abs=0.6 if noise else 0.05)


def started(dutch, lowered):
    settings = {"start": f"markedness 500, faithfulness 100, {lowered}", "snapshots": range(421), "samples": 20}
    return learn(dutch, runs=40, settings=settings).runs


def test_with_parse_demoted_first_whole_words_have_one_foot(dutch):
    assert said(dutch, pooled(dutch, started(dutch, "PARSEσ 300"), 50), "/ˈσσσσ/", str)["(ˈσσ)σσ"] > 0.95


def test_with_allftleft_demoted_first_no_word_is_cut_to_two_syllables(dutch):
    runs = started(dutch, "ALLFTLEFT 250")
    stages = [said(dutch, pooled(dutch, runs, trial), "/ˈσσσσ/") for trial in range(421)]
    assert set().union(*stages) == {"₁", "₄", "whole"}
    assert (stages[7]["whole"], stages[50]["whole"]) == pytest.approx((0, 1), abs=0.03)
