"""Listing the candidates of a grammar, within the limit on the length of a form."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from otdsl.diagnostics import Diagnostic, OtdslError
from otdsl.engines.enumeration.cache import CandidateCache
from otdsl.engines.enumeration.candidate_set import ListedCandidates
from otdsl.engines.enumeration.forms.candidates import MAX_TERMINALS
from otdsl.engines.enumeration.limits import long_form, long_input, long_outputs
from otdsl.engines.enumeration.plan import Plan
from otdsl.engines.protocol import Budget, CandidateSet
from otdsl.grammar.grammar import Grammar
from otdsl.grammar.lexicon import Input


class Enumeration:
    """An `Engine` that can evaluate any grammar whose GEN is finite."""

    max_terminals = MAX_TERMINALS

    def __init__(self, grammar: Grammar, budget: Budget, cache: CandidateCache | None = None) -> None:
        self.grammar, self.budget, self.cache = grammar, budget, cache

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.grammar, self.budget)

    def unsupported(self) -> Iterator[Diagnostic]:
        grammar = self.grammar
        for morpheme in grammar.lexicon:
            for allomorph in morpheme.allomorphs:
                yield from long_form(allomorph.written, allomorph.span)
        for given in grammar.inputs:
            yield from long_input(given)
        yield from long_outputs(datum.output for datum in grammar.data)
        yield from long_outputs(row.output for row in grammar.rows)
        yield from long_outputs(each for line in grammar.expectations for chain in line.derivations for each in chain)

    def candidates(self, inputs: Sequence[Input]) -> CandidateSet:
        if problems := [found for given in inputs for found in long_input(given)]:
            raise OtdslError(*problems)
        if self.cache:
            return ListedCandidates(self.plan, inputs, *self.cache.candidates(self.plan, inputs))
        return ListedCandidates(self.plan, inputs, self.plan.generate(self.plan.laid_out(inputs)))
