"""Telling a grammar with clones one more word."""

from dataclasses import replace

import numpy as np

from otdsl.api.inputs import select_input
from otdsl.api.learned import Learned
from otdsl.api.outputs import select_output
from otdsl.compiler.data.queries import read_output
from otdsl.diagnostics import error
from otdsl.grammar.data import Data, Datum
from otdsl.grammar.models import Ranking
from otdsl.learn.cloning.lexical_lists import list_words
from otdsl.models.ranking import ranking_winners
from otdsl.run.analysis import Analysis
from otdsl.run.tabulate import tabulate
from otdsl.tableaux import Observations, Tableaux, observe


def hear(learned: Learned, input: str, output: str) -> Learned:
    """Return the result with this word listed under the clones that give it. `learned` stays as it was.

    The word is written as in a data line: hear(learned, "/ʃalon/ [gender=masc] + PL", "[ʃalon-ót]").
    The ranking does not change, so a word that no list can give raises an `OtdslError`.
    """
    before, analysis = learned.model, learned.analysis
    if not isinstance(before, Ranking) or learned.learner != "cloning":
        raise error("usage", f"{learned.learner} keeps no lists of words", hint="learn with cloning")
    after, fit = list_words(before, *_word(analysis, input, output)), learned.fits[0]
    tableaux = analysis.tableaux
    data = np.isin(tableaux.owner, analysis.observations.tableau)
    same = np.array_equal(ranking_winners(before, tableaux)[data], ranking_winners(after, tableaux)[data])
    run = replace(fit.runs[0], model=after, correct=fit.runs[0].correct and same)
    return Learned(analysis, [fit._replace(runs=[run])], learned.reason)


def _word(analysis: Analysis, input: str, output: str) -> tuple[Tableaux, Observations]:
    analysis, (tableau, *_) = select_input(analysis, input)
    run = analysis.run
    if run is None or run.grammar.typed:
        heard = np.array(select_output(analysis, tableau, output)[:1])
        return analysis.tableaux, observe(analysis.tableaux, heard, np.ones(1))
    datum = Datum(read_output(run.grammar, 0, output), 1.0)
    alone = tabulate(run.grammar.only([run.grammar.inputs[tableau]], [Data((datum,))]), run.budget)
    return alone.tableaux, alone.observations
