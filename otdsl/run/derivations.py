"""Derivations: from an input, pass after pass along every tied branch, until a winner is final.

A parallel grammar has one pass. In Harmonic Serialism a winner is final when it is the unchanged form.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Indices, first_alike
from otdsl.diagnostics import error
from otdsl.engines.choice import engine_for
from otdsl.engines.protocol import CandidateSet
from otdsl.grammar.lexicon import Input
from otdsl.grammar.models import Model
from otdsl.models.probabilities import winners
from otdsl.run.analysis import Analysis, GrammarRun
from otdsl.run.tabulate import check_not_empty
from otdsl.tableaux import Tableaux

MANY_BRANCHES = 500  # of one input; with more, a derivation that has a cycle is not followed to its end


class Pass(NamedTuple):
    """One tableau of a derivation."""

    number: int  # from 1
    candidates: CandidateSet | None  # None where they are typed
    tableaux: Tableaux
    tableau: int
    winners: tuple[int, ...]
    onward: tuple[int, ...]  # for each winner, the pass that it is the input of; this very pass if it is final
    silent: bool = False  # its winners only add syllables to the input

    @property
    def input(self) -> str:
        return self.tableaux.inputs[self.tableau]


class Derivation:
    """The passes of one input. The first is number 0, and branches that meet again share their passes."""

    def __init__(self, origin: int, passes: list[Pass]) -> None:
        self.origin = origin  # the input's tableau in the analysis
        self.passes = passes

    def converged(self, index: int) -> bool:
        """Whether every winner of a pass is final."""
        return set(self.passes[index].onward) == {index}

    @cached_property
    def endings(self) -> dict[int, int]:
        """Each pass at which a branch ends, with a final winner."""
        found = {}
        for index, each in enumerate(self.passes):
            if index in each.onward:
                found[index] = each.winners[each.onward.index(index)]
        return found

    def output(self, ending: int) -> str:
        return self.passes[ending].tableaux.labels.overt(self.endings[ending])

    @property
    def outputs(self) -> tuple[str, ...]:
        """What is heard at the endings."""
        return tuple(dict.fromkeys(map(self.output, self.endings)))

    def later_first(self) -> list[int]:
        """Return the passes so that each stands after all that it leads to. Raises CycleError if none can."""
        graph = {index: set(each.onward) - {index} for index, each in enumerate(self.passes)}
        return list(TopologicalSorter(graph).static_order())

    def cycle(self) -> list[str]:
        """Return the forms of a loop, if there is one."""
        if all(min(each.onward) >= index for index, each in enumerate(self.passes)):
            return []
        try:
            self.later_first()
        except CycleError as loop:
            return [self.passes[index].input for index in reversed(loop.args[1])]
        return []

    def refuse_cycle(self, given: Input) -> None:
        if loop := self.cycle():
            message = f"the derivation of {given.label} goes round in a circle: {' -> '.join(loop)}"
            raise error("cycle", message, given.span, "a faithfulness constraint against that edit would stop it")


def derive(analysis: Analysis, origins: Sequence[int]) -> list[Derivation]:
    """Return the derivation of each of these distinct inputs. One may have a cycle."""
    if analysis.model is None:
        raise error("no-model", "a derivation needs a grammar to pick each winner", hint="add a `rank` line")
    if analysis.run and analysis.serial:
        return _SerialRun(analysis.run, analysis.model, origins).derive()
    tableaux = analysis.tableaux
    best = np.flatnonzero(winners(analysis.model, tableaux))
    bounds = np.searchsorted(best, tableaux.offsets).tolist()
    everyone = best.tolist()
    derivations = []
    for origin in origins:
        won = tuple(everyone[bounds[origin] : bounds[origin + 1]])
        derivations.append(Derivation(origin, [Pass(1, analysis.candidates, tableaux, origin, won, (0,) * len(won))]))
    return derivations


def derive_to_the_end(analysis: Analysis, origins: Sequence[int]) -> list[Derivation]:
    """The same, but a cycle is an error."""
    derivations = derive(analysis, origins)
    if analysis.run:
        for derivation in derivations:
            derivation.refuse_cycle(analysis.run.grammar.inputs[derivation.origin])
    return derivations


class _Round(NamedTuple):
    """The same pass of every branch, with a tableau for each."""

    candidates: CandidateSet
    best: Indices  # the winners of all the tableaux

    @property
    def owners(self) -> Indices:
        return self.candidates.tableaux.owner[self.best]


class _SerialRun:
    """Follows all the branches of several inputs together, a round at a time."""

    def __init__(self, run: GrammarRun, model: Model, origins: Sequence[int]) -> None:
        self.grammar, self.budget, self.model = run.grammar, run.budget, model
        if any(constraint.body is None for constraint in self.grammar.constraints):
            raise error("not-serial", "marks that are typed by hand cannot follow a derivation past its first pass")
        self.engine = engine_for(self.grammar, self.budget)
        self.inputs = [self.grammar.inputs[origin] for origin in origins]
        self.derivations = [Derivation(origin, []) for origin in origins]
        self.known: list[dict[Hashable, int]] = [{} for _ in origins]  # the pass of each form that has been reached
        self.sizes = [1] * len(origins)  # how many passes each derivation has, with those that are still to run

    def derive(self) -> list[Derivation]:
        if not self.inputs:
            return []
        candidates = self.engine.candidates(self.inputs)
        for tableau, key in candidates.input_keys():
            self.known[tableau][key] = 0
        # For each tableau of a round: its derivation, and which pass of it this is.
        sources, places = np.arange(len(self.inputs)), np.zeros(len(self.inputs), np.intp)
        spent = 0
        for number in count(1):
            spent += int(candidates.sizes.sum())
            self._check_budget(number, spent)
            now = self._evaluate(candidates)
            onward, fresh = self._onward(now, sources[now.owners])
            self._record(now, number, sources, onward)
            self._check_endless(now, sources, places, onward, fresh)
            if not len(fresh):
                break
            sources, places = sources[now.owners[fresh]], onward[fresh]
            candidates = candidates.next_pass(now.best[fresh])
        return self.derivations

    def _check_budget(self, number: int, spent: int) -> None:
        if spent > self.budget.candidates:
            limit = self.budget.candidates
            message = f"by pass {number} the derivations have {spent:,} candidates, and the limit is {limit:,}"
            raise error(
                "too-many-candidates", message, hint="ties multiply the branches; rank a constraint to break them"
            )

    def _evaluate(self, candidates: CandidateSet) -> _Round:
        tableaux = check_not_empty(self.grammar, self.budget, candidates).tableaux
        return _Round(candidates, np.flatnonzero(winners(self.model, tableaux)))

    def _onward(self, now: _Round, sources: Indices) -> tuple[Indices, Indices]:
        """Return the pass that each winner leads to, and the places in `now.best` of those that begin new ones."""
        forms, keys = now.candidates.keys_as_inputs(now.best)
        twins = first_alike([sources, forms], len(forms))
        firsts = np.flatnonzero(twins == np.arange(len(twins)))
        onward, fresh = np.zeros(len(twins), np.intp), []
        for place, source, form in zip(firsts.tolist(), sources[firsts].tolist(), forms[firsts].tolist(), strict=True):
            known = self.known[source]
            if keys[form] not in known:
                known[keys[form]] = self.sizes[source]
                self.sizes[source] += 1
                fresh.append(place)
            onward[place] = known[keys[form]]
        return onward[twins], np.array(fresh, np.intp)

    def _record(self, now: _Round, number: int, sources: Indices, onward: Indices) -> None:
        candidates, tableaux = now.candidates, now.candidates.tableaux
        bounds = np.searchsorted(now.best, tableaux.offsets)
        unaltered = candidates.only_syllabified(now.best[bounds[:-1]]) if number == 1 else None
        best, targets = now.best.tolist(), onward.tolist()
        for tableau, (source, (start, end)) in enumerate(zip(sources.tolist(), pairwise(bounds.tolist()), strict=True)):
            leads = tuple(targets[start:end])
            silent = unaltered is not None and bool(unaltered[tableau]) and set(leads) != {0}
            self.derivations[source].passes.append(
                Pass(number, candidates, tableaux, tableau, tuple(best[start:end]), leads, silent)
            )

    def _check_endless(self, now: _Round, sources: Indices, places: Indices, onward: Indices, fresh: Indices) -> None:
        owners = now.owners
        for source in np.unique(sources[owners[onward < places[owners]]]).tolist():
            if np.count_nonzero(sources == source) > MANY_BRANCHES:
                self.derivations[source].refuse_cycle(self.inputs[source])
        # A longer form that ties with the unchanged one may be the first of ever longer ones.
        tied = fresh[np.isin(owners[fresh], owners[onward == places[owners]])]
        before, after = now.candidates.lengths(now.best[tied])
        if len(longer := tied[after > before]):
            self._refuse_growth(self.inputs[sources[owners[longer[0]]]], now, now.best[longer[:1]])

    def _refuse_growth(self, given: Input, now: _Round, grown: Indices) -> None:
        """Follow one branch while it lengthens. If it outgrows the limit, so must the derivation, at more cost."""
        tableaux, limit = now.candidates.tableaux, self.engine.max_terminals
        example = f"{tableaux.inputs[tableaux.owner[grown[0]]]} -> [{tableaux.labels.form(grown[0])}]"
        while now.candidates.lengths(grown)[1][0] < limit:
            now = self._evaluate(now.candidates.next_pass(grown))
            before, after = now.candidates.lengths(now.best)
            grown = now.best[after > before][:1]
            if not len(grown):
                return
        message = (
            f"the derivation of {given.label} keeps growing, up to the limit of {limit} terminals: "
            f"no constraint stops an insertion such as {example}"
        )
        hint = "add a faithfulness constraint against insertion, such as DEP(segment), and rank it"
        raise error("endless", message, given.span, hint)
