"""Whether a result depends on the bounds of GEN."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otdsl.analysis import Analysis
from otdsl.compiler.grammar import Compiled
from otdsl.compiler.steps import GenCompiler, all_steps
from otdsl.compiler.tabulate import tabulate
from otdsl.logic.bounding import contenders
from otdsl.models.probabilities import winners
from otdsl.syntax import tree


class Shift(NamedTuple):
    input: str
    before: list[str]  # overt forms
    after: list[str]


def bounds(compiled: Compiled) -> list[tree.Step]:
    """Return the steps whose bound can be raised. In a serial GEN every step edits one site."""
    gens = compiled.grammar.program.of(tree.Gen)
    return [step for step in all_steps(gens[-1].items) if step.bound] if gens and not gens[-1].serial else []


def _raised(steps: Sequence[tree.Step]) -> tuple[tree.Step, ...]:
    return tuple(
        step._replace(
            bound=step.bound and step.bound._replace(text=str(int(step.bound.text) + 1)),
            branches=tuple(map(_raised, step.branches)),
        )
        for step in steps
    )


def _outcomes(analysis: Analysis) -> list[list[str]]:
    tableaux = analysis.tableaux
    best = winners(analysis.model, tableaux) if analysis.model else contenders(tableaux)
    forms: list[list[str]] = [[] for _ in tableaux.inputs]
    for candidate in np.unique(tableaux.overt[best]).tolist():
        forms[tableaux.owner[candidate]].append(tableaux.labels.overt(candidate))
    return forms


def widen(analysis: Analysis) -> list[Shift]:
    """Raise all bounds at once, since a new winner may need two of them, and return the inputs that change."""
    compiled = analysis.compiled
    if compiled is None or not bounds(compiled):
        return []
    grammar, gen = compiled.grammar, compiled.grammar.program.of(tree.Gen)[-1]
    steps = GenCompiler(grammar.scope, gen._replace(items=_raised(gen.items))).compile()
    wider = tabulate(grammar.only(grammar.inputs)._replace(steps=steps), compiled.budget)
    compared = map(Shift, analysis.tableaux.inputs, _outcomes(analysis), _outcomes(wider))
    return [shift for shift in compared if set(shift.before) != set(shift.after)]
