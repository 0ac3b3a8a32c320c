"""What learned MaxEnt weights predict, where the learner had only some of the candidates."""

from dataclasses import replace

from otdsl.diagnostics import OtdslError
from otdsl.learn.base import Fit
from otdsl.learn.jobs.running import split_groups
from otdsl.learn.maxent.estimates import agreement, is_correct
from otdsl.learn.maxent.run import MaxEntRun
from otdsl.learn.shared_options import GROUP
from otdsl.run.analysis import Analysis
from otdsl.tableaux import Coverage


def with_likeliest(analysis: Analysis, fit: Fit) -> Fit:
    """Return the fit with tableaux of its own, which hold the forms that its weights make likeliest."""
    learned, run = fit.runs[0], analysis.run
    if run is None or fit.tableaux.coverage is Coverage.ALL or not isinstance(learned, MaxEntRun):
        return fit
    from otdsl.run.tabulate import tabulate

    budget = run.budget._replace(coverage=Coverage.RIVALS, prefer_all=False)
    try:
        own = tabulate(replace(run.grammar, model=learned.model), budget)
    except OtdslError as problem:
        found = problem.diagnostics[0]._replace(message=f"under the learned weights, {problem.diagnostics[0].message}")
        if found.code == "divergent-sum":
            found = found._replace(hint="no datum stops it there: add one for this input, or bound it with `up to`")
        raise OtdslError(found) from None
    data = dict(split_groups(own.observations, fit.settings.get(GROUP)))[fit.group]
    table = agreement(own.tableaux, data, learned.probabilities(own.tableaux))
    learned = replace(learned, agreement=table, correct=is_correct(own.tableaux, table))
    return fit._replace(tableaux=own.tableaux, observations=data, runs=[learned])
