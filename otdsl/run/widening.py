"""Whether a result depends on the bounds of GEN."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from otdsl.grammar.grammar import Grammar
from otdsl.grammar.steps import BoundedStep, Either, Step
from otdsl.logic.bounding import contenders
from otdsl.models.probabilities import winners
from otdsl.run.analysis import Analysis
from otdsl.run.tabulate import tabulate


class Shift(NamedTuple):
    """An input whose winners change with the bounds."""

    input: str
    before: list[str]  # overt forms
    after: list[str]


def has_bounds(grammar: Grammar) -> bool:
    """Whether a bound can be raised. In a serial GEN every step edits one site."""
    return not grammar.gen.serial and _raised(grammar.gen.steps) != grammar.gen.steps


def _raised(steps: Iterable[Step]) -> tuple[Step, ...]:
    raised = []
    for step in steps:
        if isinstance(step, Either):
            step = replace(step, branches=tuple(map(_raised, step.branches)))
        elif isinstance(step, BoundedStep) and step.bound is not None:
            step = replace(step, bound=step.bound + 1)
        raised.append(step)
    return tuple(raised)


def _outcomes(analysis: Analysis) -> list[list[str]]:
    tableaux = analysis.tableaux
    best = winners(analysis.model, tableaux) if analysis.model else contenders(tableaux)
    forms: list[list[str]] = [[] for _ in tableaux.inputs]
    for candidate in np.unique(tableaux.overt[best]).tolist():
        forms[tableaux.owner[candidate]].append(tableaux.labels.overt(candidate))
    return forms


def widen(analysis: Analysis) -> list[Shift]:
    """Raise all bounds at once, since a new winner may need two of them, and return the inputs that change."""
    run = analysis.run
    if run is None or not has_bounds(run.grammar):
        return []
    grammar = replace(run.grammar, gen=replace(run.grammar.gen, steps=_raised(run.grammar.gen.steps)))
    wider = tabulate(grammar.only(grammar.inputs), run.budget)
    compared = map(Shift, analysis.tableaux.inputs, _outcomes(analysis), _outcomes(wider))
    return [shift for shift in compared if set(shift.before) != set(shift.after)]
