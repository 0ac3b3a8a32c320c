"""Reading the notation of forms."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache

from otdsl.diagnostics import OtdslError, Span, error
from otdsl.forms.alphabet import Alphabet, fold
from otdsl.forms.written import Subscript, Written
from otdsl.record import Record

SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"
SYLLABIC, NONSYLLABIC = "\u0329", "\u032f"
SEAM = "\u2063"  # unseen, between a table's cell and the text beside it, so that no symbol lies across both
MAX_KEPT = 20_000
ACCENTS = {"\u0301": 1, "\u0300": 2}
_DIGITS = str.maketrans(SUBSCRIPTS + SUPERSCRIPTS, "0123456789" * 2)
_STRESS = {"ˈ": 1, "'": 1, "ˌ": 2, "`": 2}
_NUMBER = re.compile(r"\s#([0-9]{1,9})\s*$")
_SPACE = re.compile(r"\s")
_BOUNDARY = re.compile(r"[.()-]")
_INDEX = rf"[{SUBSCRIPTS}0-9]{{1,3}}"
_ACCENTED = re.compile(r"([^\u0300-\u036f][\u0300-\u036f]*?)([\u0300\u0301])")


@lru_cache(maxsize=4)
def _already_read(notation: "Notation") -> dict[str, Written]:
    """An editor compiles the same forms again after every edit."""
    return {}


class Notation(Record):
    """How the forms of one grammar are read and written."""

    alphabet: Alphabet
    acute: bool = False  # accents show stress
    moraic: bool = False  # ː and μ show moras
    links: int = 0  # how many kinds of autosegment GEN builds

    @cached_property
    def _known(self) -> dict[str, Written]:
        return _already_read(self)

    @cached_property
    def _tokens(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?P<symbol>{self.alphabet.pattern})|(?P<stress>[ˈ'ˌ`])|(?P<edge>[.()])|(?P<skip>[\s{SEAM}-])"
            rf"|(?P<link>\^[0-9]{{1,3}}|˒?[{SUPERSCRIPTS}]{{1,3}})|(?P<index>{_INDEX}(?:,{_INDEX})?)"
            rf"|(?P<mora>[ːμ^\u0304](?:{_INDEX})?)|(?P<role>[{SYLLABIC}{NONSYLLABIC}])|(?P<unknown>.)",
            re.DOTALL,
        )

    @cached_property
    def _symbols(self) -> re.Pattern[str]:
        return re.compile(self.alphabet.pattern)

    @cached_property
    def _vowels(self) -> list[bool]:
        return list(map(bool, self.alphabet.vowels))

    def read(self, text: str, span: Span) -> Written:
        """`span` is where `text` stands in the file, without any slashes or brackets."""
        if number := _NUMBER.search(text):
            written = self._read(text[: number.start()], span)
            return replace(written, number=int(number[1]))
        if text not in self._known:
            if len(self._known) >= MAX_KEPT:
                return self._read(text, span)
            self._known[text] = self._read(text, span)
        return self._known[text]

    def _read(self, text: str, span: Span) -> Written:
        folded = fold(text)
        if folded.strip() in ("∅", "0") and folded.strip() not in self.alphabet.numbers:
            folded = ""
        folded = self._without_accents(folded)
        symbols = self._symbols.findall(folded)
        if sum(map(len, symbols)) == len(folded) and not self.moraic:  # most words in a long list are this plain
            return Written(tuple([self.alphabet.numbers[symbol] for symbol in symbols]))
        return _Reader(self, folded, text, span).read()

    def _without_accents(self, folded: str) -> str:
        if not self.acute:
            return folded
        return _ACCENTED.sub(lambda match: "ˈˌ"[ACCENTS[match[2]] - 1] + match[1], folded)

    @cached_property
    def ambiguous(self) -> bool:
        """Whether symbols that stand side by side can be read as other ones, as n and g can where ng is a symbol."""
        spellings = self.alphabet.numbers
        initials = {spelling[0] for spelling in spellings}
        return any(
            spelling[:cut] in spellings and spelling[cut] in initials
            for spelling in spellings
            for cut in range(1, len(spelling))
        )

    def symbols_in(self, text: str) -> list[int]:
        """Return the symbols that a text is read as."""
        return [self.alphabet.numbers[found] for found in self._symbols.findall(self._without_accents(fold(text)))]

    def has_word_break(self, text: str) -> bool:
        """Whether spaces set off groups of segments, as in `bad bad`, and not single ones, as in `b a d`."""
        if len(text.split()) < 2:
            return False
        for stretch in self._without_accents(fold(text)).split(SEAM):
            gaps = [gap for gap in self._symbols.split(stretch)[1:-1] if not _BOUNDARY.search(gap)]
            spaced = [gap for gap in gaps if _SPACE.search(gap)]
            if spaced and len(spaced) < len(gaps):
                return True
        return False

    def place(self, text: str, span: Span, terminal: int) -> Span:
        """Return where one terminal of a form is written."""
        folded = fold(text)
        found = list(self._symbols.finditer(folded))
        return _part(text, span, *found[terminal].span()) if terminal < len(found) else span


def _part(text: str, span: Span, start: int, end: int) -> Span:
    """Return the place of a stretch of the folded text."""
    if span.text != text:
        return span
    owners = [index for index, character in enumerate(text) for _ in fold(character)] + [len(text)]
    return span.part(owners[min(start, len(owners) - 1)], owners[min(end, len(owners)) - 1] + 1)


class _Reader:
    def __init__(self, notation: Notation, folded: str, text: str, span: Span) -> None:
        self.notation, self.alphabet = notation, notation.alphabet
        self.folded, self.text, self.span = folded, text, span
        self.symbols: list[int] = []
        self.nuclei: list[bool] = []
        self.feet: list[int] = []
        self.breaks: set[int] = set()  # the terminals that begin a syllable
        self.stresses: list[tuple[int, int, re.Match[str]]] = []
        self.dots: set[int] | None = None  # None until the text speaks of syllables
        self.moraic: set[int] = set()
        self.long: set[int] = set()
        self.links: dict[int, dict[int, int]] = {}  # by kind, then terminal
        self.subscripts: dict[tuple[int, bool], Subscript] = {}
        self.foot, self.open = 0, False

    def fail(self, message: str, match: re.Match[str], hint: str | None = None, code: str = "notation") -> OtdslError:
        return error(code, message, _part(self.text, self.span, *match.span()), hint)

    def read(self) -> Written:
        for match in self.notation._tokens.finditer(self.folded):
            kind = match.lastgroup
            if kind == "symbol":
                self.symbols.append(self.alphabet.numbers[match[0]])
                self.nuclei.append(self.notation._vowels[self.symbols[-1]])
                self.feet.append(self.foot if self.open else 0)
            elif kind == "stress":
                self.stress(match)
            elif kind == "edge":
                self.edge(match)
            elif kind == "unknown" or (kind == "mora" and not self.notation.moraic):
                raise self.unknown(match)
            elif kind != "skip":
                self.modify(kind, match)
        if self.open:
            raise error("notation", "a ( in this form is never closed", self.span)
        if self.notation.moraic and self.alphabet.long.any():
            self.match_length()
        return self.written()

    def match_length(self) -> None:
        """A long symbol has two moras, and a vowel with two moras is the long symbol if the alphabet has one."""
        for index, symbol in enumerate(self.symbols):
            if self.alphabet.long[symbol] or index in self.long:
                self.symbols[index] = int(self.alphabet.lengthened[symbol])
                self.long.add(index)

    def stress(self, match: re.Match[str]) -> None:
        if match[0] == "'" and self.symbols:
            ejective = self.alphabet.symbols[self.symbols[-1]] + "ʼ"
            if fold(ejective) in self.alphabet.numbers:
                raise self.fail(f"this ' could be stress or part of {ejective}", match, f"write ˈ or {ejective}")
        self.stresses.append((len(self.symbols), _STRESS[match[0]], match))

    def edge(self, match: re.Match[str]) -> None:
        if match[0] == ".":
            self.dots = {*(self.dots or ()), len(self.symbols)}
        elif (match[0] == "(") == self.open or (self.open and self.feet[-1:] != [self.foot]):
            raise self.fail("each foot needs one ( and one ), with a syllable between them", match)
        else:
            self.open = not self.open
            if self.open:
                self.foot += 1
        self.breaks.add(len(self.symbols))

    def modify(self, kind: str | None, match: re.Match[str]) -> None:
        """Read a mark that belongs to the terminal before it."""
        last = len(self.symbols) - 1
        if last < 0:
            raise self.unknown(match)
        numbers = tuple(map(int, re.findall(r"[0-9]+", match[0].translate(_DIGITS))))
        if kind == "role":
            self.nuclei[last] = match[0] == SYLLABIC
            self.dots = self.dots or set()
        elif kind == "link":
            if not 0 < numbers[0] < 256:
                raise self.fail("links are numbered from 1 to 255", match)
            self.links.setdefault((numbers[0] - 1) % max(self.notation.links, 1), {})[last] = numbers[0]
        elif kind == "index":
            self.subscripts[last, False] = Subscript(last, numbers)
        else:
            self.mora(last, match)
            if numbers:
                self.subscripts[last, True] = Subscript(last, numbers, of_mora=True)

    def mora(self, last: int, match: re.Match[str]) -> None:
        vowel = self.notation._vowels[self.symbols[last]]
        if not vowel and match[0].startswith("\u0304"):
            raise self.unknown(match)
        if not vowel and match[0].startswith("ː"):  # as one segment it could end up weighing down the wrong syllable
            symbol = self.alphabet.symbols[self.symbols[last]]
            raise self.fail("a segment is never in two syllables", match, f"write a geminate as {symbol}μ{symbol}")
        marked = self.long if vowel else self.moraic
        if last in marked:
            raise self.fail("a vowel has at most two moras, and a consonant one", match)
        marked.add(last)

    def unknown(self, match: re.Match[str]) -> OtdslError:
        found = match[0][0]
        shown = f"U+{ord(found):04X} {unicodedata.name(found, '')}".strip()
        hint = "add it to the alphabet: " + " ".join(self.alphabet.symbols[1:61])
        if unicodedata.combining(found) and self.symbols:
            shown = unicodedata.normalize("NFC", self.alphabet.symbols[self.symbols[-1]] + found)
            hint = "if accents show stress, write `option acute = stress`" if found in ACCENTS else hint
        elif found.isprintable():
            shown = _part(self.text, self.span, match.start(), match.start() + 1).text
            shown = shown if len(shown) == 1 else found
        if self.alphabet.bare:
            hint = "`alphabet syllables` has σ (or s), L and H"
        elif found in "øØ" and len(self.folded.strip()) == 1:
            hint = "the empty form is ∅ or 0; ø is a vowel"
        elif found == "ʔ" and "?" in self.text:
            hint = "? stands for ʔ, which the alphabet lacks; it is also what a letter becomes if not saved as UTF-8"
        elif found in "ːμ":
            hint = "list long segments in the alphabet, or give GEN moras with `assign μ to V`"
        elif fold(found.swapcase()) in self.alphabet.numbers:
            hint = f"did you mean {found.swapcase()}?"
        return self.fail(f"unknown symbol {shown} in {self.text}", match, hint, "unknown-symbol")

    def written(self) -> Written:
        size = len(self.symbols)
        stress = [0] * size
        for place, level, match in self.stresses:
            bearer = next((index for index in range(place, size) if self.nuclei[index]), None)
            if bearer is None or stress[bearer]:
                hint = None if self.alphabet.vowels.any() else "say which symbols are vowels: `feature syllabic { … }`"
                raise self.fail("this stress mark has no vowel of its own after it", match, hint)
            stress[bearer] = level
            if bearer > place:  # as in the IPA, a stress mark before an onset begins a syllable
                self.breaks.add(place)

        def flags(terminals: Collection[int]) -> tuple[int, ...]:
            return tuple(1 if index in terminals else 0 for index in range(size))

        syllables = not self.alphabet.bare and (bool(self.breaks) or self.dots is not None)
        links = sorted(self.links.items())
        return Written(
            symbols=tuple(self.symbols),
            stress=tuple(stress) if any(stress) else (),
            moraic=flags(self.moraic) if self.moraic else (),
            long=flags(self.long) if self.long else (),
            dots=flags(self.dots) if syllables and self.dots is not None else (),
            feet=tuple(self.feet) if self.foot else (),
            links=tuple((kind, tuple(marks.get(index, 0) for index in range(size))) for kind, marks in links),
            breaks=flags(self.breaks) if syllables else (),
            nuclei=tuple(map(int, self.nuclei)) if syllables else (),
            subscripts=tuple(self.subscripts.values()),
        )
