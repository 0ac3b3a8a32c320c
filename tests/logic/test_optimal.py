"""The textbook's EVAL, beside sorting and beside the models' own."""

import numpy as np

from otdsl.grammar.models import Ranking
from otdsl.logic.optimal import harmonic_order, optimal
from otdsl.models.probabilities import winners
from tests.brute_force import random_tableaux


def test_filtering_sorting_and_the_model_of_a_ranking_agree():
    rng = np.random.default_rng(0)
    for _ in range(100):
        tableaux = random_tableaux(rng, inputs=1)
        ranking = rng.permutation(len(tableaux.constraints)).tolist()
        best = optimal(tableaux.marks, ranking).tolist()
        assert best == sorted(harmonic_order(tableaux.marks, ranking)[: len(best)])
        assert best == np.flatnonzero(winners(Ranking(tuple((each,) for each in ranking)), tableaux)).tolist()
