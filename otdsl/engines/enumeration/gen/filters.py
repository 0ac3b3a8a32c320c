"""The steps that only drop candidates, and how early each may run."""

from collections.abc import Sequence

import numpy as np

from otdsl.arrays import Bools
from otdsl.engines.enumeration.constraints.conditions import All, Axis, Condition, Count
from otdsl.engines.enumeration.constraints.evaluators import Evaluator, TupleEvaluator, evaluate
from otdsl.engines.enumeration.constraints.relations import Positional
from otdsl.engines.enumeration.forms.candidates import Candidates
from otdsl.engines.enumeration.gen.parsing import Parse
from otdsl.engines.enumeration.gen.prosody.syllables import ParseSyllables
from otdsl.engines.enumeration.gen.step import Step
from otdsl.forms.structure import below
from otdsl.grammar.formulas import CONTAINMENT


class Forbid(Step):
    """Keeps the candidates that have no mark."""

    writes, free = frozenset(), True

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator

    def passes(self, candidates: Candidates) -> Bools:
        return np.equal(evaluate([self.evaluator], candidates)[:, 0], 0)

    def apply(self, candidates: Candidates, limit: int) -> Candidates:
        return candidates.take(np.flatnonzero(self.passes(candidates)))


class Syllabifiable(Step):
    """Drops what `parse σ` would drop, before other steps multiply it."""

    writes = frozenset()

    def __init__(self, parse: ParseSyllables) -> None:
        self.templates, self.span, self.text = parse.templates, parse.span, "keep what can be syllabified"

    def apply(self, candidates: Candidates, limit: int) -> Candidates:
        machine, classes = self.templates.machine(candidates)
        return candidates.take(np.flatnonzero(machine.accepts(classes)))


def pruning_early(steps: Sequence[Step]) -> list[Step]:
    """Move each `forbid`, and each template's filter, ahead of the steps that cannot alter its verdict.

    A `forbid` that stops at a parse, and judges each constituent by itself, also goes inside that parse.
    """
    ordered: list[Step] = []
    for step in steps:
        place = len(ordered)
        if isinstance(step, Forbid | ParseSyllables):
            conditions = list(step.evaluator.walk()) if isinstance(step, Forbid) else step.templates.conditions
            while place and ordered[place - 1].is_invisible_to(conditions):
                place -= 1
        if isinstance(step, ParseSyllables) and any(earlier.writes for earlier in ordered[place:]):
            ordered.insert(place, Syllabifiable(step))
        if isinstance(step, Forbid) and place and isinstance(parse := ordered[place - 1], Parse):
            ordered[place - 1] = parse.avoiding(step.evaluator) if _is_local(step.evaluator, parse) else parse
        ordered.insert(place if isinstance(step, Forbid) else len(ordered), step)
    return ordered


def _is_local(evaluator: Evaluator, parse: Parse) -> bool:
    """Whether, of all that the parse builds, the verdict on a locus depends only on the constituent that holds it."""
    layers = (*below(parse.sort), parse.sort)

    def local(condition: Condition, inside: frozenset[Axis]) -> bool:
        if isinstance(condition, Count):
            new = condition.variable
            pairs = [
                part.variables
                for part in condition.parts[0].parts
                if isinstance(part, Positional) and part.relation in CONTAINMENT
            ]
            # It is in the constituent if it lies in something that is, or is no larger and holds something that is.
            held = new.sort in layers and any({new} == set(pair) - inside for pair in pairs)
            return local(All(condition.parts), inside | {new} if held else inside)
        if condition.parts:
            return all(local(part, inside) for part in condition.parts)
        own, *tier = condition.walk()
        if not parse.is_invisible_to(tier):
            return False
        outside = [variable for variable in own.variables if variable not in inside]
        return not outside or parse.writes.isdisjoint([*own.reads, *(variable.sort for variable in outside)])

    if not isinstance(evaluator, TupleEvaluator) or evaluator.form != "output" or evaluator.locus.sort not in layers:
        return False
    return local(evaluator.conditions[0], frozenset([evaluator.locus]))
