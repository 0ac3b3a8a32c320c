"""Typed settings. A learner declares each as an `Option` and reads its value as `settings[OPTION]`.

    SIGMA = Option("sigma", by_constraint(number(above=0), 1000.0), "1000", "The width of the prior.")
    CLONE = Option("clone", listed(constraint), None, "The constraints to clone first.", otherwise="the most specific")

    settings[SIGMA]        # a tuple of floats, one for each constraint
    settings.get(CLONE)    # a tuple of indices, or None, since this option has no default

Any setting can be swept with `or` (`sigma: 1 or 10`). A learner sees one value at a time.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, cast

from otdsl.diagnostics import OtdslError, Source, Span, error, unknown
from otdsl.syntax.tree import Word
from otdsl.tableaux import Constraint, find_constraint

T = TypeVar("T")
Phrases = Sequence[Sequence[Word]]  # a value, split at commas and then at spaces; no part is empty
KINDS = ("markedness", "faithfulness")


@dataclass(frozen=True)
class Reader(Generic[T]):
    """A type of value. `read` raises an `OtdslError`; `words` are what an editor may offer."""

    read: Callable[[Phrases, Sequence[Constraint]], T]
    words: tuple[str, ...] = ()
    names_constraints: bool = False


@dataclass(frozen=True)
class Option(Generic[T]):
    """A setting that a learner takes."""

    key: str
    reader: Reader[T]
    default: str | None  # as it would be written in a `learn` block
    doc: str
    otherwise: str = "none"  # what happens where there is no default


class SettingValue(NamedTuple):
    """The value of one setting, and how it was written."""

    value: object
    text: str
    span: Span | None  # None for a default


@dataclass(frozen=True)
class Settings:
    """One value for each option of a learner."""

    entries: Mapping[str, SettingValue]

    def __getitem__(self, option: Option[T]) -> T:
        return cast(T, self.entries[option.key].value)

    def get(self, option: Option[T]) -> T | None:
        return self[option] if option.key in self.entries else None

    def span(self, option: Option[Any]) -> Span | None:
        """Return where the user set an option, or None if they did not."""
        return self.entries[option.key].span if option.key in self.entries else None

    def written(self) -> dict[str, str]:
        """Return every value, defaults included, as it would be written in a `learn` block."""
        return {key: entry.text for key, entry in self.entries.items()}


def span_of(phrases: Phrases) -> Span:
    return phrases[0][0].span.to(phrases[-1][-1].span)


def default_of(option: Option[T], constraints: Sequence[Constraint]) -> T:
    text = option.default or ""
    span = Span(Source(option.key, text), 0, len(text))
    return option.reader.read([[Word(word, span) for word in part.split()] for part in text.split(",")], constraints)


def expected(what: str, phrases: Phrases, hint: str | None = None) -> OtdslError:
    """Return the error for a value of the wrong shape."""
    found = span_of(phrases).text
    if re.search(r"\d,\d", found):
        hint = "write a number with no commas in it, as in 100000 or 0.5"
    return error("bad-setting", f"expected {what}, not {found}", span_of(phrases), hint)


def one_word(what: str, phrases: Phrases) -> Word:
    if len(phrases) != 1 or len(phrases[0]) != 1:
        raise expected(what, phrases)
    return phrases[0][0]


def _numeric(what: str, phrases: Phrases, fits: Callable[[float], bool]) -> float:
    try:
        value = float(one_word(what, phrases).text.replace("−", "-"))
    except ValueError:
        raise expected(what, phrases) from None
    if not math.isfinite(value) or not fits(value):
        raise expected(what, phrases)
    return value


def number(*, least: float = -math.inf, above: float = -math.inf, most: float = 1e12) -> Reader[float]:
    def read(phrases: Phrases, _: Sequence[Constraint]) -> float:
        bound = ""
        if above > -math.inf:
            bound = f" above {above:g}"
        elif least > -math.inf:
            bound = f" of at least {least:g}"
        _numeric(f"a number{bound}", phrases, lambda x: x >= least and x > above)
        return _numeric(f"a number no larger than {most:g}", phrases, lambda x: abs(x) <= most)

    return Reader(read)


def whole(*, least: int = 1, most: int = 10**12) -> Reader[int]:
    def read(phrases: Phrases, _: Sequence[Constraint]) -> int:
        _numeric(f"a whole number of at least {least}", phrases, lambda x: x >= least and x.is_integer())
        return int(_numeric(f"a whole number up to {most:,}", phrases, lambda x: x <= most))

    return Reader(read)


def one_of(choices: Mapping[str, T]) -> Reader[T]:
    """One of some fixed phrases, each of which stands for a value."""

    def read(phrases: Phrases, _: Sequence[Constraint]) -> T:
        said = ", ".join(" ".join(word.text for word in phrase) for phrase in phrases)
        if said.lower() not in choices:
            raise unknown("value", said, choices, span_of(phrases))
        return choices[said.lower()]

    return Reader(read, tuple(choices))


def choice(*words: str) -> Reader[str]:
    return one_of({word: word for word in words})


def listed(item: Reader[T]) -> Reader[tuple[T, ...]]:
    """Values with commas between them."""

    def read(phrases: Phrases, constraints: Sequence[Constraint]) -> tuple[T, ...]:
        if re.search(r"\d,0\d\d\b|\d,\d{3}, ", span_of(phrases).text):  # 1,000 is not the list of 1 and 0
            raise expected("a list", phrases)
        return tuple(item.read([phrase], constraints) for phrase in phrases)

    return Reader(read, item.words, item.names_constraints)


def by_constraint(item: Reader[T], otherwise: T) -> Reader[tuple[T, ...]]:
    """A value for each constraint: `100`, or `markedness 100, faithfulness 0, MAX 50`.

    A name overrides a class, and a class a bare value, in whatever order they stand. The rest get `otherwise`.
    """

    def read(phrases: Phrases, constraints: Sequence[Constraint]) -> tuple[T, ...]:
        given: dict[str | int | None, T] = {}
        if re.search(r"(^|\s)[-−]?\d+,\d", span_of(phrases).text):  # `MAX 0,5` is not MAX 0 and the rest 5
            raise expected("a number", phrases)
        for phrase in phrases:
            head = phrase[0]
            target: str | int | None = None
            if len(phrase) > 1 and head.kind == "plain" and head.text in KINDS:
                target = head.text
            elif len(phrase) > 1 and phrase[1].text != "to":  # `1 to 0.1` is a value and starts with no name
                try:
                    target = find_constraint(constraints, head.text, head.span)
                except OtdslError:
                    names = [*KINDS, *(c.name for c in constraints), *(c.alias for c in constraints if c.alias)]
                    raise unknown("constraint", head.text, names, head.span) from None
            if target is None and None in given:
                raise expected("one value, or values after names", phrases, "for example: markedness 100, MAX 50")
            if target in given:
                raise error("bad-setting", f"{head.text} is given two values", span_of([phrase]))
            given[target] = item.read([phrase if target is None else phrase[1:]], constraints)
        return tuple(given.get(i, given.get(c.kind, given.get(None, otherwise))) for i, c in enumerate(constraints))

    return Reader(read, KINDS + item.words, True)


def _constraint(phrases: Phrases, constraints: Sequence[Constraint]) -> int:
    word = one_word("a constraint's name", phrases)
    return find_constraint(constraints, word.text, word.span)


constraint = Reader(_constraint, names_constraints=True)
flag = one_of({"yes": True, "no": False})
one_name = Reader(lambda phrases, _: one_word("one name, in quotes if it has spaces", phrases).text)
