"""The inputs of a grammar and the forms typed for them: `data`, `expect` and `predict`."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from otdsl.compiler.cells import NO_CELLS, Cells
from otdsl.compiler.descriptions import Describer
from otdsl.compiler.lexicon import Allomorph, Input, inside
from otdsl.compiler.scope import Context, Scope
from otdsl.compiler.steps import size_range
from otdsl.diagnostics import Span, error
from otdsl.forms.candidates import MAX_TERMINALS
from otdsl.forms.reading import Written
from otdsl.syntax import tree
from otdsl.syntax.names import real_number, unbracketed
from otdsl.syntax.parser import whole

MAX_INPUTS = 200_000  # from one `predict every input`


class Output(NamedTuple):
    tableau: int
    text: str
    written: Written | None  # None for `faithful`, and for the label of a typed candidate
    span: Span
    transcribed: Written | None = None  # for `faithful`: the input as a word list has it, with syllables or feet


class Datum(NamedTuple):
    output: Output
    frequency: float
    cells: Mapping[str, str] = {}  # its row of a data table


class Expectation(NamedTuple):
    derivations: tuple[tuple[Output, ...], ...]
    span: Span

    @property
    def tableau(self) -> int:
        return self.derivations[0][0].tableau


def frequency(word: tree.Word | None) -> float:
    count = real_number(word.text) if word else 1.0
    if word and (count is None or count < 0):
        raise error(
            "bad-number", f"{word.text} is not a count", word.span, "write a number from 0 up, such as 12 or 0.5"
        )
    return count or 0.0


class Items:
    def __init__(self, scope: Scope, typed: bool) -> None:
        self.scope, self.lexicon = scope, scope.lexicon
        self.typed = typed  # there is no GEN: inputs and outputs are the labels of typed tableaux
        self.inputs: list[Input] = []
        self.numbers: dict[str, int] = {}
        self.data: list[Datum] = []
        self.expectations: list[Expectation] = []
        self.predicted: dict[int, None] = {}

    def enter(self, each: Input) -> int:
        if each.label not in self.numbers or self.typed:  # typed tableaux may share a title
            self.numbers[each.label] = -1 if each.label in self.numbers else len(self.inputs)
            self.inputs.append(each)
            return len(self.inputs) - 1
        return self.numbers[each.label]

    def tableau(self, source: tree.Input, cells: Cells = NO_CELLS) -> int:
        if not self.typed:
            return self.enter(self.lexicon.input(source, cells))
        label = cells.in_name(source.parts[0].word.text if source.parts[0].word.kind == "quoted" else source.span.text)
        if label not in self.numbers:
            raise self.scope.problems.unknown("tableau", label, self.numbers, source.span)
        if self.numbers[label] < 0:
            raise error("duplicate", f"several tableaux are called {label}", source.span)
        return self.numbers[label]

    def output(self, tableau: int, word: tree.Word, cells: Cells = NO_CELLS) -> Output:
        if self.typed or word.kind == "plain":
            return Output(tableau, cells.in_name(word.text), None, word.span)
        text = cells.in_form(word.text)
        return Output(tableau, text, self.lexicon.notation.read(text, inside(word)), inside(word))

    def given(self, tableau: int, text: str) -> Output:
        """Read a form from the command line or from Python, where its brackets may be left out."""
        text = unbracketed(text.strip())
        return self.output(
            tableau, tree.Word(text, whole("OUTPUT", text), "plain" if text == "faithful" else "bracketed")
        )

    def add(self, statement: tree.Statement) -> None:
        match statement:
            case tree.Data():
                for line in statement.items:
                    with self.scope.problems.noting():
                        tableau = self.tableau(line.input)
                        self.data += [Datum(self.output(tableau, o.form), frequency(o.frequency)) for o in line.outputs]
            case tree.Expect():
                tableau = self.tableau(statement.input)
                chains = tuple(tuple(self.output(tableau, word) for word in chain) for chain in statement.derivations)
                if not self.scope.serial and (chain := max(chains, key=len))[1:]:
                    message = "only a serial grammar has steps between the input and the output"
                    raise error("not-serial", message, chain[1].span, "write `gen serial { … }`")
                self.expectations.append(Expectation(chains, statement.span))
            case tree.Predict():
                self.predicted[self.tableau(statement.input)] = None
            case tree.PredictEvery():
                for symbols in self._every(statement):
                    written = Written({"symbol": list(symbols), "stress": []}, {})
                    root = self.lexicon.inline(Allomorph(written, {}), statement.span)
                    self.predicted[self.enter(Input(root.item, (root,), None, statement.span))] = None

    def _every(self, statement: tree.PredictEvery) -> Iterator[tuple[int, ...]]:
        def members(description: tree.Description) -> list[int]:
            found = Describer(self.scope).symbols(description, Context())
            # Plain σ is L by another name, so all syllables are L and H.
            return np.flatnonzero(found).tolist()[self.scope.alphabet.bare and bool(found[1:].all()) :]

        shapes = [[members(slot) + [0] * optional for slot, optional in each.slots] for each in statement.templates]
        if statement.sizes and statement.members:
            shortest, longest = size_range(statement.sizes, least=0)
            shapes = [[members(statement.members)] * size for size in range(shortest, longest + 1)]
        total = sum(prod(map(len, shape)) for shape in shapes)
        if total > MAX_INPUTS or max(map(len, shapes)) > MAX_TERMINALS:
            message = f"this makes {total:,} inputs; the limit is {MAX_INPUTS:,}, of up to {MAX_TERMINALS} terminals"
            raise error("limit", message, statement.span)
        return (tuple(filter(None, symbols)) for shape in shapes for symbols in product(*shape))
