"""Running a snapshot's grammar within a budget: its tableaux, its lints and its `expect` lines. No learner runs."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from otdsl.analysis import Analysis
from otdsl.compiler.derivations import Pass, derive
from otdsl.compiler.expectations import verdicts
from otdsl.compiler.grammar import Budget, Grammar
from otdsl.compiler.items import Expectation
from otdsl.compiler.lints import lint
from otdsl.compiler.problems import Problems
from otdsl.compiler.tabulate import tabulate, unreachable_outputs
from otdsl.compiler.typed_tableaux import written_input
from otdsl.diagnostics import Diagnostic, OtdslError, Span, error
from otdsl.editor.memory import Memory, key_of
from otdsl.editor.snapshot import Snapshot, holds
from otdsl.grammar.models import Values
from otdsl.render.tableau.builder import TableauBuilder
from otdsl.syntax import tree

CANDIDATES = 500_000
FAILED = "failed-expect"
TOO_MANY = "too-many-candidates"
Line = tree.Datum | tree.Expect | tree.Predict | tree.Tableau
_ITEMS = (tree.Data, tree.DataFrom, tree.Expect, tree.Predict, tree.PredictEvery)


class Derivation(NamedTuple):
    passes: list[Pass]
    outputs: list[str]


class Evaluation:
    def __init__(self, snapshot: Snapshot, memory: Memory, budget: Budget) -> None:
        self.snapshot, self.memory, self.budget = snapshot, memory, budget
        self.analysis: Analysis | None = None
        self.derivations: dict[int, Derivation] = {}
        self.problems = Problems()
        self.problems.allowed = snapshot.problems.allowed
        self.problems.add(*snapshot.diagnostics)
        if (grammar := snapshot.grammar) and _runnable(snapshot, grammar):
            with self.problems.noting():
                self._run(grammar)
        elif grammar:
            self.problems.add(*unreachable_outputs(grammar, snapshot.problems, budget))
        self.diagnostics = [_in_editor(each, budget) for each in self.problems.diagnostics]

    def _run(self, grammar: Grammar) -> None:
        try:
            analysis = self._tabulate(grammar)
        except OtdslError as problem:
            # One line that GEN cannot satisfy, or one input too large, need not hide the verdict on the others.
            self.problems.add(*problem.diagnostics if grammar.inputs or not self.snapshot.failed else ())
            if not (rest := _without(grammar, problem.diagnostics)):
                return
            try:
                analysis = self._tabulate(rest)
            except OtdslError:
                return
        self.analysis = analysis
        if not self.problems.failed:  # a lint judges by all the inputs
            lint(analysis, self.problems)
        self.budget.poll()
        for line, fault, outputs in self._serial(analysis) if analysis.serial else _faults(analysis):
            simple = outputs and not analysis.serial and not grammar.items.typed
            fix = " ~ ".join(f"[{form}]" for form in outputs) if simple and len(outputs) < 9 else None
            self.problems.add(*[Diagnostic(FAILED, fault, self._outputs(line), fix=fix)] if fault else ())

    def _tabulate(self, grammar: Grammar) -> Analysis:
        # Laying out the inputs cannot be cancelled, and one costs as much as many candidates.
        if len(grammar.inputs) > (most := self.budget.candidates // 10):
            message = f"this has {len(grammar.inputs):,} inputs, and the limit is {most:,}"
            raise error(TOO_MANY, message, grammar.inputs[most].span)
        plain = grammar.items.typed or not grammar.inputs or not grammar.members
        return tabulate(grammar, self.budget, None if plain else self.memory.tableaux(grammar, self.budget))

    @cached_property
    def _expects(self) -> dict[int, tree.Expect]:
        return {each.span.start: each for each in self.snapshot.program.of(tree.Expect)}

    def _outputs(self, line: Expectation) -> Span:
        return self._expects[line.span.start].derivations[0][0].span.to(line.span)

    def _serial(self, analysis: Analysis) -> list[tuple[Expectation, str | None, Sequence[str]]]:
        assert analysis.compiled
        grammar, known = analysis.compiled.grammar, self.memory.serial
        keys = [(analysis.model, key_of(each)) for each in grammar.inputs]

        def key(line: Expectation) -> Hashable:
            return keys[line.tableau], tuple(tuple(form.text for form in chain) for chain in line.derivations)

        unjudged = grammar._replace(expectations=[line for line in grammar.expectations if key(line) not in known])
        found = verdicts(analysis._replace(compiled=analysis.compiled._replace(grammar=unjudged)))
        known |= {key(verdict.line): verdict.fault for verdict in found}
        if analysis.model is None:
            return []
        if fresh := [number for number, each in enumerate(keys) if each not in known]:
            made = {number: Derivation([], []) for number in fresh}
            for index, each in enumerate(derive(analysis.compiled, fresh)):
                made[each.origin].passes.append(each)
                if index in each.onward:
                    made[each.origin].outputs.append(each.tableaux.labels.overt(each.winners[each.onward.index(index)]))
            known |= {keys[number]: derivation for number, derivation in made.items()}
        self.derivations = {number: known[each] for number, each in enumerate(keys)}
        self.memory.serial = {each: known[each] for each in (*keys, *map(key, grammar.expectations))}
        return [(line, known[key(line)], ()) for line in grammar.expectations]

    @cached_property
    def builder(self) -> TableauBuilder:
        assert self.analysis
        model = self.analysis.model
        # Sampling would need the compiled kernels, which are too slow to load for a hover.
        quiet = model._replace(noise=0) if isinstance(model, Values) else model
        return TableauBuilder(
            self.analysis.tableaux, quiet, self.analysis.observations, expected=self.analysis.expected
        )

    @cached_property
    def _numbers(self) -> dict[object, int]:
        assert self.analysis and self.analysis.compiled
        inputs = self.analysis.compiled.grammar.inputs
        return {key: number for number, each in enumerate(inputs) for key in (each.label, each.span)}

    def tableau(self, line: Line) -> int | None:
        """Return the number of a line's input, if it was evaluated."""
        if not (self.analysis and (grammar := self.snapshot.grammar)):
            return None
        given = line.title if isinstance(line, tree.Tableau) else line.input
        if given.span in self._numbers:
            return self._numbers[given.span]
        with suppress(OtdslError):
            if isinstance(given, tree.Word):
                given = written_input(given.text, given.span, grammar.items)
            if grammar.items.typed:
                return self._numbers.get(grammar.inputs[grammar.items.tableau(given)].label)
            return self._numbers.get(grammar.scope.lexicon.input(given).label)
        return None


def lines_of(file: tree.File) -> Iterator[Line]:
    """Yield the lines that have an input."""
    for statement in file.statements:
        if isinstance(statement, tree.Data):
            yield from statement.items
        elif isinstance(statement, tree.Expect | tree.Predict | tree.Tableau):
            yield statement


def _faults(analysis: Analysis) -> list[tuple[Expectation, str | None, Sequence[str]]]:
    return [(verdict.line, verdict.fault, verdict.outputs) for verdict in verdicts(analysis)]


def _runnable(snapshot: Snapshot, grammar: Grammar) -> bool:
    """A mistake in a line of data leaves GEN, CON and the ranking sound, and the compiler has left that line out."""
    if not snapshot.failed:
        return True
    sound = [each.span for each in grammar.program.statements if isinstance(each, _ITEMS)]
    sound += [span for span in snapshot.problems.broken if span.text.split()[0] in ("data", "expect", "predict")]
    errors = [each.span for each in snapshot.diagnostics if each.severity == "error"]
    return not grammar.rows and all(
        place and any(span.source is place.source and holds(span, place.start) for span in sound) for place in errors
    )


def _without(grammar: Grammar, problems: Sequence[Diagnostic]) -> Grammar | None:
    """Return the grammar less the lines at fault; or with only the inputs of `expect` lines, if it is too large."""
    places = [each.span for each in problems if each.span]

    def sound(span: Span) -> bool:
        return not any(place.source is span.source and holds(span, place.start) for place in places)

    lines = [line for line in grammar.expectations if sound(line.span)]
    if problems and problems[0].code == "no-candidate":
        return grammar._replace(expectations=lines, data=[each for each in grammar.data if sound(each.output.span)])
    numbers = {old: new for new, old in enumerate(dict.fromkeys(line.tableau for line in lines))}
    if grammar.rows or not problems or problems[0].code != TOO_MANY or not 0 < len(numbers) < len(grammar.inputs):
        return None
    renumbered = [
        line._replace(derivations=tuple(tuple(f._replace(tableau=numbers[f.tableau]) for f in c) for c in line[0]))
        for line in lines
    ]
    return grammar.only([grammar.inputs[old] for old in numbers])._replace(expectations=renumbered)


def _in_editor(found: Diagnostic, budget: Budget) -> Diagnostic:
    if found.code != TOO_MANY:
        return found
    advice = f"the editor stops at {budget.candidates:,} candidates (maxCandidates); `otdsl test` goes further"
    hint = "\n".join([*(found.hint or "").split("\n")[:-1], advice])
    return found._replace(hint=hint, severity="warning")
