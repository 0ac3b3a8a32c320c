"""Whether a result depends on the bounds of GEN."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from otdsl.diagnostics import Diagnostic, OtdslError, warning
from otdsl.engines.protocol import Budget
from otdsl.grammar.data import Generalization
from otdsl.grammar.grammar import Grammar
from otdsl.grammar.models import Values
from otdsl.grammar.steps import BoundedStep, Either, Step, flattened
from otdsl.logic.bounding import contenders
from otdsl.models.probabilities import winners
from otdsl.run.analysis import Analysis
from otdsl.run.richness import Limits, generalization_verdicts
from otdsl.run.tabulate import covering, tabulate
from otdsl.tableaux import Coverage
from otdsl.wording import bracketed_forms, counted

BOUND_MATTERS = "bound-matters"
MAX_LISTED = 1_000_000  # candidates, for a check that nobody asked for
UNASKED = Limits(cells=500_000_000, inputs=500)  # the same, for a test of every input
HINT = f"take `up to` out of the gen block; or, if the bounds are meant, add `allow {BOUND_MATTERS}`"


class Shift(NamedTuple):
    """An input whose winners change with the bounds."""

    input: str
    before: list[str]  # overt forms
    after: list[str]


def has_bounds(grammar: Grammar) -> bool:
    """Whether a bound can be raised. In a serial GEN every step edits one site."""
    return not grammar.gen.serial and _raised(grammar.gen.steps) != grammar.gen.steps


def _raised(steps: Iterable[Step], by: int | None = 1) -> tuple[Step, ...]:
    """With None, take the bounds away."""
    raised = []
    for step in steps:
        if isinstance(step, Either):
            step = replace(step, branches=tuple(_raised(branch, by) for branch in step.branches))
        elif isinstance(step, BoundedStep) and step.bound is not None:
            step = replace(step, bound=None if by is None else step.bound + by)
        raised.append(step)
    return tuple(raised)


def _widened(grammar: Grammar, by: int | None) -> Grammar:
    return replace(grammar, gen=replace(grammar.gen, steps=_raised(grammar.gen.steps, by)))


def _outcomes(analysis: Analysis, among: Sequence[int]) -> list[list[str]]:
    tableaux = analysis.tableaux
    best = winners(analysis.model, tableaux) if analysis.model else contenders(tableaux)
    forms: dict[int, list[str]] = {tableau: [] for tableau in among}
    for candidate in np.unique(tableaux.overt[best & np.isin(tableaux.owner, among)]).tolist():
        forms[int(tableaux.owner[candidate])].append(tableaux.labels.overt(candidate))
    return [forms[tableau] for tableau in among]


def widen(analysis: Analysis) -> list[Shift]:
    """Raise all bounds at once, since a new winner may need two of them, and return the inputs that change."""
    run = analysis.run
    if run is None or not has_bounds(run.grammar):
        return []
    if analysis.model is None:
        analysis = covering(analysis, Coverage.RANKINGS)
        assert analysis.run
        run = analysis.run
    return _shifts(analysis, run.grammar, run.budget, range(len(analysis.tableaux)), 1)


def _shifts(analysis: Analysis, grammar: Grammar, budget: Budget, among: Sequence[int], by: int | None) -> list[Shift]:
    before = _outcomes(analysis, among)
    wider = tabulate(_widened(grammar, by).only([grammar.inputs[n] for n in among]), budget)
    compared = map(Shift, (analysis.tableaux.inputs[n] for n in among), before, _outcomes(wider, range(len(among))))
    return [shift for shift in compared if set(shift.before) != set(shift.after)]


def _has_doubtful_bounds(grammar: Grammar) -> bool:
    return has_bounds(grammar) and (BOUND_MATTERS, "") not in grammar.allowed


def bound_warnings(analysis: Analysis, among: Sequence[int] | None = None) -> tuple[Diagnostic, ...]:
    """Warn where the analysis's model has another winner with no bounds, if that can be found out."""
    run, model = analysis.run, analysis.model
    if run is None or model is None or not _has_doubtful_bounds(run.grammar):
        return ()
    if isinstance(model, Values) and model.framework == "maxent":  # the same winners, with no need of the sums
        model = model._replace(framework="hg")
    budget = Budget(min(run.budget.candidates, MAX_LISTED), run.budget.poll, Coverage.WINNERS, prefer_all=False)
    try:
        shifts = _shifts(
            analysis, replace(run.grammar, model=model), budget, among or range(len(analysis.tableaux)), None
        )
    except OtdslError:  # without its bounds, GEN has endless winners or cannot be searched
        return ()
    if not shifts:
        return ()
    given, before, after = shifts[0]
    after.sort(key=before.__contains__)
    message = f"with no bounds, {given} gives {bracketed_forms(after)}, and with them {bracketed_forms(before)}"
    if len(shifts) > 1:
        message += f"; the winners of {counted(len(shifts) - 1, 'more input')} differ too"
    step = next(
        step for step in flattened(run.grammar.gen.steps) if isinstance(step, BoundedStep) and step.bound is not None
    )
    return (warning(BOUND_MATTERS, message, step.span, HINT),)


def generalization_warnings(analysis: Analysis, held: Sequence[Generalization]) -> list[Diagnostic]:
    """Warn of each of these `expect every input` lines that fails with no bounds, if that can be found out."""
    run = analysis.run
    if run is None or not _has_doubtful_bounds(run.grammar):
        return []
    unbounded, found = _widened(run.grammar, None), []
    for line in held:
        alone = replace(analysis, run=run._replace(grammar=unbounded.only((), [line])))
        try:
            (verdict,) = generalization_verdicts(alone, UNASKED)
        except OtdslError:  # without its bounds, GEN has endless winners
            continue
        if verdict.input and verdict.outputs:
            message = f"with no bounds, {verdict.input} gives {bracketed_forms(verdict.outputs)}, and this line fails"
            found.append(warning(BOUND_MATTERS, message, line.span, HINT))
    return found
