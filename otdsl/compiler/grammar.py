"""A grammar that has passed its checks, and one whose tableaux have been made."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from otdsl.arrays import Indices
from otdsl.compiler.con import Member
from otdsl.compiler.items import Datum, Expectation, Items
from otdsl.compiler.lexicon import Input
from otdsl.compiler.scope import Scope
from otdsl.compiler.sources import Program
from otdsl.compiler.typed_tableaux import TypedRow
from otdsl.diagnostics import Span
from otdsl.forms.candidates import Candidates
from otdsl.gen.pipeline import MAX_CANDIDATES
from otdsl.gen.step import Step
from otdsl.grammar.models import Model
from otdsl.syntax import tree


class Grammar(NamedTuple):
    program: Program
    scope: Scope
    items: Items  # for reading one more input or output
    steps: Sequence[Step]
    members: Sequence[Member]
    hidden: frozenset[str]
    inputs: Sequence[Input]
    data: Sequence[Datum] = ()
    expectations: Sequence[Expectation] = ()
    predicted: Sequence[int] = ()
    rows: Sequence[TypedRow] = ()
    always: tuple[tuple[int, int], ...] = ()
    model: Model | None = None
    model_span: Span | None = None
    learning: tree.Learn | None = None

    def only(self, inputs: Sequence[Input]) -> "Grammar":
        """Return the same GEN, CON and model, with just these inputs and no data."""
        return self._replace(inputs=inputs, data=(), expectations=(), predicted=range(len(inputs)), rows=())


class Budget(NamedTuple):
    candidates: int = MAX_CANDIDATES
    poll: Callable[[], None] = bool  # type: ignore[assignment]  # called between steps; it may raise, to cancel


class Compiled(NamedTuple):
    grammar: Grammar
    budget: Budget
    candidates: Candidates | None  # None where they are typed
    expected: Sequence[Sequence[Indices]]  # for each `expect` line and each of its forms, the candidates that match
