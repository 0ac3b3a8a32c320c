"""A candidate as a string of columns, each of which lines up an input terminal with an output terminal.

Either side may be missing, for a deletion or an insertion. A column with no output side never directly follows an
insertion, so each candidate is exactly one string.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from otdsl.engines.search.obstacles import uses_bases
from otdsl.forms.structure import Form
from otdsl.forms.written import Written
from otdsl.grammar.constraints import OnlyFor, bodies_in, formulas_in
from otdsl.grammar.formulas import Formula, IsMorpheme, Selection, walk
from otdsl.grammar.grammar import Grammar
from otdsl.grammar.lexicon import Input
from otdsl.grammar.steps import Forbid, ParseSyllables, flattened

NEW_MORA = 2  # a mora with no correspondent; 0 and 1 are the moras of the column's input terminal


class Part(IntEnum):
    """Where a terminal stands in a foot, or among the anchors of an autosegment."""

    OUTSIDE = 0
    FIRST = 1
    LATER = 2


class Terminal(NamedTuple):
    """One side of a column."""

    symbol: int
    stress: int = 0
    moras: tuple[int, ...] = ()
    role: int = 0
    opens_syllable: bool = False
    foot: Part = Part.OUTSIDE
    head: int = 0  # 2 in the main foot
    links: tuple[Part, ...] = ()  # for each `link` step


class MorphemeStart(NamedTuple):
    """What is known of the morpheme that begins here."""

    kind: str
    item: str  # empty unless the grammar names it, so that most roots share one column
    attributes: tuple[tuple[str, str], ...]


class Column(NamedTuple):
    """A letter of the automata. The start of the word, and that of each morpheme, has a column with no terminal."""

    input: Terminal | None = None
    output: Terminal | None = None
    base: Terminal | None = None  # of the OO-base
    morpheme: MorphemeStart | None = None
    opens_word: bool = False
    has_base: bool = False  # on the column that opens the word
    # After metathesis or coalescence, the input terminal of one column corresponds to the output of a later one.
    leaves: bool = False
    arrives: bool = False
    sites: int = 0  # while a step applies: a bit for each of its descriptions that this column fits

    def side(self, form: Form) -> Terminal | None:
        if form == "input":
            return self.input
        return self.output if form == "output" else self.base

    @property
    def inserted(self) -> bool:
        return self.output is not None and self.input is None and not self.arrives

    @property
    def as_given(self) -> "Column":
        """The column of the faithful candidate that this one comes from. For an insertion it is empty."""
        return Column(self.input, self.input, self.base, self.morpheme, self.opens_word, self.has_base)


def _formulas(grammar: Grammar) -> Iterator[Formula]:
    for constraint in grammar.constraints:
        yield from formulas_in(constraint.body)
    for step in flattened(grammar.gen.steps):
        selections = [value for value in vars(step).values() if isinstance(value, Selection)]
        if isinstance(step, ParseSyllables):
            selections = [slot.fits for template in step.templates for slot in template]
        if isinstance(step, Forbid):
            yield from formulas_in(step.body)
        for selection in selections:
            yield from walk(selection.fits)


class InputSpeller:
    """Writes inputs as the columns of their faithful candidates."""

    def __init__(self, grammar: Grammar) -> None:
        self.notation, self.with_bases = grammar.notation, uses_bases(grammar)
        bodies = (body for constraint in grammar.constraints for body in bodies_in(constraint.body))
        self.named = {each.item for body in bodies if isinstance(body, OnlyFor) for each in body.morphemes}
        self.named |= {formula.item for formula in _formulas(grammar) if isinstance(formula, IsMorpheme)}

    def variants(self, given: Input) -> list[list[Column]]:
        """Return a string for each choice of allomorphs."""
        base = given.base if self.with_bases else None
        strings = []
        for variant, choice in enumerate(given.variants()):
            columns = [Column(opens_word=True, has_base=base is not None)]
            for morpheme, allomorph in zip(given.morphemes, choice, strict=True):
                item = morpheme.item if morpheme.item in self.named else ""
                columns.append(Column(morpheme=MorphemeStart(morpheme.kind, item, allomorph.attributes)))
                columns += [Column(terminal, terminal) for terminal in self._terminals(allomorph.written)]
            if base:
                columns = _with_base(columns, self._terminals(base.written), base.positions[variant])
            strings.append(columns)
        return strings

    def _terminals(self, written: Written) -> list[Terminal]:
        alphabet, none = self.notation.alphabet, [0] * len(written.symbols)
        links, terminals = (Part.OUTSIDE,) * self.notation.links, []
        planes = (written.symbols, written.stress or none, written.moraic or none, written.long or none)
        for symbol, stress, moraic, long in zip(*planes, strict=True):
            weight = 0
            if alphabet.bare:
                weight = int(alphabet.weights[symbol])
            elif self.notation.moraic and (moraic or alphabet.vowels[symbol]):
                weight = 2 if long else 1
            terminals.append(Terminal(symbol, stress, tuple(range(weight)), links=links))
        return terminals


def _with_base(columns: list[Column], base: list[Terminal], positions: tuple[int, ...]) -> list[Column]:
    """A terminal of the base that stands for none of the input gets a column just after its left neighbour's."""
    places = [place for place, column in enumerate(columns) if column.input]
    groups, last = [[column] for column in columns], 0
    for terminal, position in zip(base, positions, strict=True):
        if position:
            last = places[position - 1]
            groups[last][0] = columns[last]._replace(base=terminal)
        else:
            groups[last].append(Column(base=terminal))
    return [column for group in groups for column in group]
