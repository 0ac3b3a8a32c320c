"""The search engine, behind the engines' protocol."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from otdsl.arrays import Array, Indices, Marks, first_alike
from otdsl.diagnostics import Diagnostic
from otdsl.engines.enumeration.candidate_set import ListedCandidates
from otdsl.engines.enumeration.forms.candidates import MAX_TERMINALS, Candidates
from otdsl.engines.enumeration.plan import Plan
from otdsl.engines.protocol import Budget, CandidateSet, Locus
from otdsl.engines.search.decoding import decode
from otdsl.engines.search.lattice import PADDING
from otdsl.engines.search.machines import Machines
from otdsl.engines.search.obstacles import MAX_LENGTH, UnsearchableError, check_searchable
from otdsl.engines.search.selection import Selector
from otdsl.engines.search.weighted.summation import SearchedSummation
from otdsl.grammar.data import Output
from otdsl.grammar.grammar import Grammar
from otdsl.grammar.lexicon import Input
from otdsl.grammar.models import Values
from otdsl.models.probabilities import SAFE_DEVIATIONS, coverage_for
from otdsl.tableaux import Coverage, Tableaux

BATCH = 20_000  # paths that are marked and decoded together


class Search:
    """An `Engine` for any parallel GEN whose correspondence is local. `candidates` may raise an `UnsearchableError`."""

    max_terminals = MAX_LENGTH

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self.grammar, self.budget = grammar, budget

    def unsupported(self, inputs: Sequence[Input], outputs: Sequence[Output]) -> list[Diagnostic]:
        try:
            self._check(inputs, outputs)
        except UnsearchableError as problem:
            return [problem.diagnostic]
        return []

    def _check(self, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        check_searchable(self.grammar, inputs, outputs)
        model, coverage = self.grammar.model, self.budget.coverage
        if coverage is Coverage.ALL and coverage_for(model) is Coverage.ALL:
            cause = f"a weight is within {SAFE_DEVIATIONS} times the noise of 0, where any candidate might tie"
            raise UnsearchableError(cause, self.grammar.model_span)
        if coverage is Coverage.ALL:
            raise UnsearchableError("this job needs every candidate")
        if coverage > Coverage.TYPED and isinstance(model, Values) and model.weighted and model.weights.min() < 0:
            raise UnsearchableError("a weight is below 0", self.grammar.model_span)

    def candidates(self, inputs: Sequence[Input], outputs: Sequence[Output] = ()) -> CandidateSet:
        self._check(inputs, outputs)
        machines, plan = Machines(self.grammar, inputs, self.budget.poll), Plan(self.grammar, self.budget)
        selector, laid_out = Selector(machines, self.budget), plan.laid_out(inputs)
        parts, marks = [], []
        for paths, tableaux in _batches(self._blocks(selector, inputs, outputs), machines.end):
            for start in range(0, max(1, len(tableaux)), BATCH):
                some = slice(start, start + BATCH)
                parts.append(decode(paths[:, some], tableaux[some], laid_out, machines))
                marks.append(machines.marks(paths[:, some]))
        return SearchedCandidates(plan, inputs, Candidates.joined(parts), np.concatenate(marks), selector, outputs)

    def _blocks(self, selector: Selector, inputs: Sequence[Input], outputs: Sequence[Output]) -> Iterator[list[Array]]:
        typed = defaultdict(list)
        for output in outputs:
            typed[output.tableau].append(output)
        for tableau, given in enumerate(inputs):
            self.budget.poll()
            yield list(selector.paths(given, typed[tableau]))


def _batches(by_input: Iterable[list[Array]], end: int) -> Iterator[tuple[Array, Indices]]:
    """Yield distinct paths, one in each column, with their tableaux. The last batch may be empty."""
    blocks: list[tuple[int, Array]] = []
    waiting = 0
    for tableau, own in enumerate(by_input):
        blocks += [(tableau, block) for block in own]
        waiting += sum(map(len, own))
        if waiting >= BATCH:
            yield _distinct(blocks, end)
            blocks, waiting = [], 0
    yield _distinct(blocks, end)


def _distinct(blocks: Sequence[tuple[int, Array]], end: int) -> tuple[Array, Indices]:
    sizes = [len(block) for _, block in blocks]
    paths = np.full((max((block.shape[1] for _, block in blocks), default=1), sum(sizes)), PADDING, np.int32)
    for (_, block), stop in zip(blocks, np.cumsum(sizes).tolist(), strict=True):
        paths[: block.shape[1], stop - len(block) : stop] = block.T
    paths = paths[: max(1, np.count_nonzero((paths != PADDING).any(axis=1)))]
    paths[paths == PADDING] = end + 1  # skipped like any choice of allomorphs, and small
    tableaux = np.repeat(np.array([tableau for tableau, _ in blocks], np.intp), sizes)
    kept = np.flatnonzero(first_alike([tableaux, *paths], len(tableaux)) == np.arange(len(tableaux)))
    kept = kept[np.lexsort((paths[0, kept], tableaux[kept]))]
    return paths[:, kept], tableaux[kept]


class SearchedCandidates(ListedCandidates):
    """A `CandidateSet` that holds what a search has picked, and can ask the lattices about the rest."""

    complete = False

    def __init__(
        self,
        plan: Plan,
        inputs: Sequence[Input],
        candidates: Candidates,
        marks: Marks,
        selector: Selector,
        outputs: Sequence[Output],
    ) -> None:
        super().__init__(plan, inputs, candidates, marks)
        self.machines, self.products = selector.machines, selector.products
        self.sums = selector.sums(inputs) if self.sizes.all() else None
        self.asked = {(output.tableau, output.written) for output in outputs}

    @cached_property
    def tableaux(self) -> Tableaux:
        return replace(
            super().tableaux,
            coverage=self.plan.budget.coverage,
            total=partial(_size, self.machines, self.inputs),
            sums=self.sums,
            summation=partial(SearchedSummation, self.products, self.inputs),
        )

    def parses(self, outputs: Sequence[Output]) -> list[Indices]:
        if not self.asked.issuperset((output.tableau, output.written) for output in outputs):
            raise ValueError("the search was not asked for these forms")
        return super().parses(outputs)

    def loci(self, constraint: int, candidate: int) -> list[Locus]:
        given = self.candidates.inputs
        if max(self.candidates.forms.width, given.forms.width, given.base.width) > MAX_TERMINALS:
            return []
        return super().loci(constraint, candidate)

    def unlisted_marks(self, constraint: int) -> tuple[bool, bool]:
        machine, violated = self.machines.constraints[constraint], False
        for given in self.inputs:
            self.plan.budget.poll()
            lattice, cells, _ = machine.weigh(self.machines.lattice(given))
            _, kept, least = lattice.cheapest(machine.transducer.marks[cells])
            if len(kept) < len(cells) or machine.transducer.understated[cells].any():
                return True, True
            violated |= least > 0
        return violated, False

    def unlisted_tie(self, candidate: int, constraints: Sequence[int]) -> bool:
        tableaux, waiting = self.tableaux, list(constraints)
        tableau, marks = int(tableaux.owner[candidate]), tableaux.marks[candidate]
        lattice = self.machines.lattice(self.inputs[tableau])
        while waiting:
            passed_over = []
            for constraint in waiting:
                best, least = self.machines.constraints[constraint].best(lattice)
                if least == marks[constraint]:
                    lattice = best
                else:
                    passed_over.append(constraint)
            if passed_over == waiting:
                return False
            waiting = passed_over
        alike = (tableaux.marks[tableaux.rows(tableau)] == marks)[:, list(constraints)].all(axis=1)
        return bool(lattice.size() > alike.sum())


def _size(machines: Machines, inputs: Sequence[Input], tableau: int) -> float:
    return machines.lattice(inputs[tableau]).size()
