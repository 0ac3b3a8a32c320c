"""Attributes, morphemes and inputs."""

from collections.abc import Callable, Collection, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from otdsl.compiler.bases import Aligner, Places
from otdsl.compiler.cells import NO_CELLS, Cells
from otdsl.compiler.problems import Problems
from otdsl.diagnostics import Span, error, unknown
from otdsl.forms.alphabet import fold
from otdsl.forms.candidates import MAX_TERMINALS, MORPHEME_KINDS, Forms, Inputs, positions
from otdsl.forms.reading import Notation, Written
from otdsl.forms.writing import joined, piece
from otdsl.syntax import tree
from otdsl.syntax.names import normal

ROOT = MORPHEME_KINDS.index("root")
MAX_VARIANTS = 4096
_UNDERLYING = ("symbol", "stress", "mora1", "mora2")
_IMPLIED = ("breaks", "nuclei")  # by a stress mark
_BOUNDARIES = ("syllable", "foot")


class Allomorph(NamedTuple):
    written: Written
    attributes: dict[str, int]


class Morpheme(NamedTuple):
    item: str  # its lexical identity: a name, or a form with its attributes
    kind: int
    allomorphs: tuple[Allomorph, ...]
    span: Span

    @property
    def declared(self) -> bool:
        """Whether it is an entry of the lexicon, and not a form between slashes."""
        return not self.item.startswith("/")


class Input(NamedTuple):
    label: str
    morphemes: tuple[Morpheme, ...]
    base: Written | None
    span: Span
    base_places: tuple[Places, ...] = ()  # for each choice of allomorphs

    @property
    def roots(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(morpheme.item for morpheme in self.morphemes if morpheme.kind == ROOT))


def inside(word: tree.Word) -> Span:
    """Return the place of a word without its slashes, brackets or quotes."""
    return word.span.part(1, len(word.text) + 1) if word.span.text[1:-1] == word.text else word.span


class Lexicon:
    def __init__(self, notation: Notation, problems: Problems) -> None:
        self.notation, self.problems = notation, problems
        self.attributes: dict[str, tuple[str, ...]] = {}  # each starts with "0", for no value
        self.morphemes: dict[str, Morpheme] = {}
        self._forms_read: dict[str, Morpheme] = {}  # the forms between slashes, by item
        self._numbers: dict[str, int] = {}
        self._aligner = Aligner(notation.alphabet)

    def number(self, item: str) -> int:
        return self._numbers.setdefault(item, len(self._numbers) + 1)

    def numbered(self, numbers: Collection[int]) -> set[str]:
        return {item for item, number in self._numbers.items() if number in numbers}

    def find(self, item: str) -> Morpheme | None:
        return self.morphemes.get(item) or self._forms_read.get(item)

    def declare(self, statement: tree.Attribute) -> None:
        name = statement.name
        if name.text in self.notation.alphabet.features or name.text == "stress":
            raise error("duplicate", f"{name.text} is already a feature", name.span)
        self.attributes[name.text] = tuple(dict.fromkeys(["0", *(value.text for value in statement.values)]))

    def enter(self, entry: tree.Entry) -> None:
        name, earlier = entry.name, self.morphemes.get(entry.name.text)
        if earlier and earlier.span.source is name.span.source:
            raise error("duplicate", f"the lexicon already has {name.text}", name.span, "give this one another name")
        if entry.kind.text not in MORPHEME_KINDS[1:]:
            raise unknown("kind of morpheme", entry.kind.text, MORPHEME_KINDS[1:], entry.kind.span)
        allomorphs = tuple(map(self._allomorph, entry.allomorphs))
        self.morphemes[name.text] = Morpheme(name.text, MORPHEME_KINDS.index(entry.kind.text), allomorphs, name.span)

    def value(self, attribute: str, value: str, span: Span) -> int:
        if attribute not in self.attributes:
            raise self.problems.unknown("attribute", attribute, self.attributes, span)
        values = self.attributes[attribute]
        if value in values:
            return values.index(value)
        alike = [code for code, known in enumerate(values) if known.casefold() == value.casefold()]
        if len(alike) != 1:
            hint = f"{attribute} is {', '.join(values[1:])}, or 0 for none"
            raise error(
                "unknown-value", f"unknown {attribute} {value}" if value else f"no {attribute} is given", span, hint
            )
        return alike[0]

    def _underlying(self, word: tree.Word, cells: Cells) -> Written:
        text, span = cells.in_form(word.text), inside(word)
        written = self.notation.read(text, span)
        structure = set(written.planes).difference(_UNDERLYING, _IMPLIED)
        # A word list may have one transcription for both the input and the output.
        droppable = _BOUNDARIES if cells and "{" in word.text else ()
        if written.subscripts or structure.difference(droppable):
            hint = "GEN builds syllables, feet and links"
            raise error("notation", f"/{text}/ has structure that an input cannot have", span, hint)
        if "-" in fold(text).strip("- "):
            hint = "write morphemes apart: " + " + ".join(f"/{part}/" for part in text.split("-") if part)
            raise error("notation", f"/{text}/ has a hyphen", span, hint)
        if self.notation.has_word_break(text):
            symbols = " ".join(self.notation.alphabet.symbols[symbol] for symbol in written.planes["symbol"])
            message = f"a space in /{text}/ does not just separate segments, and an input is one word"
            hint = f"give each word an input of its own, or join morphemes with +; its segments are /{symbols}/"
            raise error("several-words", message, span, hint)
        if structure:
            return Written({name: written.planes[name] for name in _UNDERLYING if name in written.planes}, {})
        return written

    def _allomorph(self, part: tree.Part, cells: Cells = NO_CELLS) -> Allomorph:
        written = self._underlying(part.word, cells)
        attributes: dict[str, int] = {}
        for pair in filter(str.strip, part.attributes.text.split(",")) if part.attributes else ():
            name, equals, value = (normal(half.strip()) for half in pair.partition("="))
            assert part.attributes
            if not equals or name in attributes:
                raise error("syntax", "write each attribute once, as in [gender=masc]", part.attributes.span)
            attributes[name] = self.value(name, normal(cells.in_name(value)), part.attributes.span)
        return Allomorph(written, attributes)

    def spelled(self, written: Written, places: Places = ()) -> str:
        """Return the one spelling of an underlying form, however it was typed. `places` are its subscripts."""
        symbols = written.planes["symbol"]
        planes = {name: written.planes[name] for name in _UNDERLYING if any(written.planes.get(name, ()))}
        if places:
            planes["index"] = [place + 1 for place in places]
        if planes.keys() == {"symbol"}:
            pieces = [self.notation.alphabet.symbols[symbol] for symbol in symbols]
        else:
            terminals = (dict(zip(planes, values, strict=True)) for values in zip(*planes.values(), strict=True))
            pieces = [piece(terminal, self.notation) for terminal in terminals]
        return joined(pieces, symbols, self.notation)

    def morpheme(self, part: tree.Part, cells: Cells = NO_CELLS) -> Morpheme:
        word = part.word
        if word.kind == "slashed":
            return self.inline(self._allomorph(part, cells), word.span)
        name = normal(cells.in_name(f"{{{word.text}}}") if word.kind == "column" else word.text)
        if name in self.morphemes:
            return self.morphemes[name]
        problem = self.problems.unknown("morpheme", name, self.morphemes, word.span)
        if problem.diagnostics and not problem.diagnostics[0].fix:
            raise error("unknown-morpheme", f"unknown morpheme {name}", word.span, f"for a form, write /{name}/")
        raise problem

    def inline(self, allomorph: Allomorph, span: Span) -> Morpheme:
        known = [f"{name}={self.attributes[name][code]}" for name, code in sorted(allomorph.attributes.items()) if code]
        item = f"/{self.spelled(allomorph.written)}/" + (f" [{', '.join(known)}]" if known else "")
        self._forms_read[item] = Morpheme(item, ROOT, (allomorph,), span)
        return self._forms_read[item]

    def input(self, source: tree.Input, cells: Cells = NO_CELLS) -> Input:
        morphemes = tuple(self.morpheme(part, cells) for part in source.parts)
        length = sum(max(len(form.written.planes["symbol"]) for form in each.allomorphs) for each in morphemes)
        if max(length, len(morphemes)) > MAX_TERMINALS:
            raise error("limit", f"this input is longer than the limit of {MAX_TERMINALS} terminals", source.span)
        if prod(len(morpheme.allomorphs) for morpheme in morphemes) > MAX_VARIANTS:
            raise error("limit", f"this input has more than {MAX_VARIANTS:,} choices of allomorphs", source.span)
        label = " + ".join(morpheme.item for morpheme in morphemes)
        if source.base and (text := cells.in_form(source.base.text)).strip():
            base = self.notation.read(text, inside(source.base))
            return self._with_base(Input(label, morphemes, base, source.span), base, source.base.span)
        return Input(label, morphemes, None, source.span)

    def _with_base(self, each: Input, base: Written, span: Span) -> Input:
        """Line the base up with the input. The label shows how, unless that is plainly segment by segment."""
        roots = [index for index, morpheme in enumerate(each.morphemes) if morpheme.kind == ROOT]
        found: list[Places] = []
        shown: Places = ()
        for choice in product(*(morpheme.allomorphs for morpheme in each.morphemes)):
            parts = [allomorph.written.planes["symbol"] for allomorph in choice]
            owners = [index for index, part in enumerate(parts) for _ in part]
            in_roots = tuple(place for place, owner in enumerate(owners, 1) if owner in roots)
            likeliest = self._aligner.likeliest(parts, roots, base.planes["symbol"])
            places = _subscripted(base, len(owners), in_roots, span) or likeliest[0]
            if len(likeliest) > 1 and not base.subscripts and "base-length" not in self.problems.allowed:
                one, other = (self.spelled(base, rival) for rival in likeliest)
                message = f"this base could line up with {each.label} as [{one}] or as [{other}]"
                raise error("base-length", message, span, "write the subscripts that you mean")
            plain = likeliest == [places] and places == in_roots[: len(places)]
            if not plain and not shown:
                shown = places
            found.append(places)
        return each._replace(label=f"{each.label} from [{self.spelled(base, shown)}]", base_places=tuple(found))

    def arrays(self, inputs: Sequence[Input]) -> Inputs:
        variants = [
            (tableau, each, choice)
            for tableau, each in enumerate(inputs)
            for choice in product(*(morpheme.allomorphs for morpheme in each.morphemes))
        ]
        forms = self._forms([[allomorph.written for allomorph in choice] for _, _, choice in variants])
        bases = self._forms([[each.base] if each.base else [] for _, each, _ in variants])
        sources: list[Places] = []
        for each in inputs:
            sources += each.base_places or [()] * prod(len(morpheme.allomorphs) for morpheme in each.morphemes)
        base_source = Forms.of({"symbol": sources}, self.notation.alphabet)["symbol"].astype(np.uint8)
        depth = max((len(each.morphemes) for each in inputs), default=1)

        def table(value: Callable[[Morpheme, Allomorph], int]) -> np.ndarray:
            rows = [[*map(value, each.morphemes, choice), *[0] * (depth - len(choice))] for _, each, choice in variants]
            return np.array(rows, np.int32).reshape(len(rows), depth).T.copy()

        morphemes = {"kind": table(lambda m, _: m.kind), "item": table(lambda m, _: self.number(m.item))}
        for name in self.attributes:
            morphemes[f"@{name}"] = table(lambda _, allomorph, name=name: allomorph.attributes.get(name, 0))  # type: ignore[misc]
        tableaux = np.array([tableau for tableau, _, _ in variants], np.int64)
        return Inputs(self.notation.alphabet, forms, bases.updated(source=base_source), tableaux, morphemes)

    def _forms(self, words: list[list[Written]]) -> Forms:
        """Join the morphemes of each word, and number its terminals and moras."""

        def plane(name: str) -> list[list[int]]:
            return [[v for w in word for v in w.planes.get(name) or [0] * len(w.planes["symbol"])] for word in words]

        names = ["symbol", *["stress"] * any(any(w.planes["stress"]) for word in words for w in word)]
        rows = {name: plane(name) for name in names + ["mora1", "mora2"] * self.notation.moraic}
        rows["morpheme"] = [[n for n, w in enumerate(word, 1) for _ in w.planes["symbol"]] for word in words]
        forms = Forms.of(rows, self.notation.alphabet)
        source = positions(forms.width) * forms.present
        if not self.notation.moraic:
            return forms.updated(source=source)
        first = (2 * source - 1) * (self.notation.alphabet.vowels[forms["symbol"]] | (forms["mora1"] != 0))
        return forms.updated(source=source, mora1=first, mora2=2 * source * forms["mora2"])


def _subscripted(base: Written, length: int, in_roots: Places, span: Span) -> Places:
    """Return the positions that a base's subscripts give, or nothing if it has none."""
    if not base.subscripts:
        return ()
    given = [base.subscripts.get(("source", index)) for index in range(len(base.planes["symbol"]))]
    places = tuple(numbers[0] if numbers else 0 for numbers in given)
    if max(places, default=0) > length:
        raise error("notation", f"the input has no position {max(places)}", span)
    if any(numbers and len(numbers) > 1 for numbers in given):
        raise error("notation", "a segment of a base stands for one position of the input", span, "keep one subscript")
    if None in given and not set(in_roots).issubset(places):
        hint = "give each segment its position in the input, or ₀ for none, as in [ʔ₀a₁t₂]"
        raise error("notation", "only some segments of this base have subscripts", span, hint)
    return places
