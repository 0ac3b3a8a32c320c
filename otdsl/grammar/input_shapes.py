"""The inputs that `every input` stands for."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from otdsl.diagnostics import Span
from otdsl.forms.reading import Notation
from otdsl.forms.writing import write_underlying
from otdsl.forms.written import Written
from otdsl.grammar.lexicon import Allomorph, Input, Morpheme
from otdsl.record import Record

Places = frozenset[tuple[int, int]]  # each is a template, and how many of its slots have been filled or skipped


class InputSlot(NamedTuple):
    """A place in an input, and the symbols that can fill it."""

    symbols: frozenset[int]
    optional: bool


class InputShapes(Record):
    """Strings of symbols that fit one of some templates. `of 1..3` is one slot and two optional ones."""

    templates: tuple[tuple[InputSlot, ...], ...]

    @cached_property
    def symbols(self) -> list[int]:
        return sorted({symbol for template in self.templates for slot in template for symbol in slot.symbols})

    @property
    def shortest(self) -> int:
        return min(len([slot for slot in template if not slot.optional]) for template in self.templates)

    @property
    def longest(self) -> int:
        return max(map(len, self.templates))

    @property
    def start(self) -> Places:
        return frozenset((template, 0) for template in range(len(self.templates)))

    def slots_of(self, symbol: int) -> tuple[bool, ...]:
        return tuple(symbol in slot.symbols for template in self.templates for slot in template)

    def can_end(self, places: Places) -> bool:
        return any(all(slot.optional for slot in self.templates[template][done:]) for template, done in places)

    def after(self, places: Places, symbol: int) -> Places:
        found = set()
        for template, done in places:
            for filled, slot in enumerate(self.templates[template][done:], done + 1):
                if symbol in slot.symbols:
                    found.add((template, filled))
                if not slot.optional:
                    break
        return frozenset(found)

    def strings(self, length: int) -> Iterator[tuple[int, ...]]:
        """Yield the strings of one length, each once and in the order of the alphabet."""

        def completed(prefix: tuple[int, ...], places: Places) -> Iterator[tuple[int, ...]]:
            if not any(self._can_take(place, length - len(prefix)) for place in places):
                return
            if len(prefix) == length:
                yield prefix
                return
            for symbol in self.symbols:
                yield from completed((*prefix, symbol), self.after(places, symbol))

        return completed((), self.start)

    def _can_take(self, place: tuple[int, int], count: int) -> bool:
        left = self.templates[place[0]][place[1] :]
        return len([slot for slot in left if not slot.optional]) <= count <= len(left)


def root_input(symbols: tuple[int, ...], notation: Notation, span: Span) -> Input:
    """Return the input that these symbols are between slashes."""
    written = Written(symbols)
    label = f"/{write_underlying(written, notation)}/"
    return Input(label, (Morpheme(label, "root", (Allomorph(written, (), span),), span),), None, span)
