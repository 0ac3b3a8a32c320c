"""The rivals that learned weights bring out, where the learner had only some of the candidates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from otdsl.diagnostics import OtdslError, error
from otdsl.grammar.data import Output
from otdsl.grammar.models import Values
from otdsl.learn.base import Control, Fit
from otdsl.learn.hg.learner import HarmonicGrammar, HgRun, successful_run
from otdsl.learn.jobs.running import split_groups
from otdsl.learn.maxent.estimates import agreement, is_correct
from otdsl.learn.maxent.run import MaxEntRun
from otdsl.learn.shared_options import GROUP
from otdsl.logic.bounding import same_rows
from otdsl.models.weighted import penalties
from otdsl.run.analysis import Analysis, GrammarRun
from otdsl.tableaux import Coverage

LEAD = 1 - 1e-5  # by which `hg` puts each observed form ahead, but for rounding


def with_rivals(analysis: Analysis, fit: Fit) -> Fit:
    """Return a fit of `maxent` or `hg` with tableaux of its own, in which its weights have their best candidates."""
    if analysis.run is None or fit.tableaux.complete:
        return fit
    if isinstance(fit.runs[0], MaxEntRun):
        return _with_likeliest(analysis.run, fit, fit.runs[0])
    if isinstance(fit.runs[0], HgRun):
        return _against_all(analysis.run, fit)
    return fit


def _under(run: GrammarRun, fit: Fit, coverage: Coverage, margin: float = 0.0, also: Sequence[Output] = ()) -> Fit:
    from otdsl.run.tabulate import tabulate

    budget = run.budget._replace(coverage=coverage, prefer_all=False, margin=margin)
    try:
        own = tabulate(replace(run.grammar, model=fit.runs[0].model), budget, also=also)
    except OtdslError as problem:
        found = problem.diagnostics[0]._replace(message=f"under the learned weights, {problem.diagnostics[0].message}")
        if found.code == "divergent-sum":
            found = found._replace(hint="no datum stops it there: add one for this input, or bound it with `up to`")
        raise OtdslError(found) from None
    data = dict(split_groups(own.observations, fit.settings.get(GROUP)))[fit.group]
    return fit._replace(tableaux=own.tableaux, observations=data)


def _with_likeliest(run: GrammarRun, fit: Fit, learned: MaxEntRun) -> Fit:
    fit = _under(run, fit, Coverage.RIVALS)
    table = agreement(fit.tableaux, fit.observations, learned.probabilities(fit.tableaux))
    return fit._replace(runs=[replace(learned, agreement=table, correct=is_correct(fit.tableaux, table))])


def _against_all(run: GrammarRun, fit: Fit) -> Fit:
    """Learn again with each rival that the weights leave too close, until there is none or no weights fit.

    The weights then satisfy all rivals and are the least for some of them, so they are the least for all.
    """
    from otdsl.compiler.data.queries import read_output

    rivals: dict[tuple[int, str], Output] = {}
    stalled = False
    while isinstance(model := fit.runs[0].model, Values):
        fit = _under(run, fit, Coverage.WINNERS, LEAD, list(rivals.values()))
        if not (close := _too_close(fit, model)):
            return fit._replace(runs=[successful_run(model.weights, fit.tableaux, fit.observations)])
        # A form's other parses are listed only in the next round, so one round may bring no new form.
        new = [rival for rival in close if rival not in rivals]
        if stalled and not new:
            raise error("limit", "these data call for weights too large to compute exactly", hint="try rcd")
        stalled = not new
        rivals |= {(tableau, form): read_output(run.grammar, tableau, form) for tableau, form in new}
        fit = fit._replace(runs=[HarmonicGrammar(fit.tableaux, fit.settings).run(fit.observations, Control())])
    return fit


def _too_close(fit: Fit, model: Values) -> list[tuple[int, str]]:
    """Return the tableau and overt form of each input's best rival, if some observed form is not clear of it."""
    tableaux, data = fit.tableaux, fit.observations
    costs, needed = penalties(model.weights, tableaux), np.full(len(tableaux), -np.inf)
    np.maximum.at(needed, data.tableau, np.minimum.reduceat(costs[data.matches], data.offsets[:-1]) + LEAD)
    twins = same_rows(tableaux.marks, tableaux.owner)
    may_tie = np.isin(twins, twins[data.matches]) & (data.overt_counts(tableaux) > 0)
    costs[may_tie] = np.inf
    close = np.flatnonzero(costs < needed[tableaux.owner])
    close = close[np.argsort(costs[close], kind="stable")]
    best = close[np.unique(tableaux.owner[close], return_index=True)[1]]
    return [(int(tableaux.owner[rival]), tableaux.labels.overt(rival)) for rival in best.tolist()]
