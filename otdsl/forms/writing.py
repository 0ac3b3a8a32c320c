"""From planes to the notation, a block of candidates at a time."""

import unicodedata
from collections.abc import Collection, Sequence

import numpy as np

from otdsl.arrays import Array, Bools, Indices, first_alike
from otdsl.forms.candidates import NUCLEUS, Candidates, Forms, positions, rows_of, running, shifted, starts
from otdsl.forms.overt import audible, first_heard, mora_sources
from otdsl.forms.reading import ACCENTS, NONSYLLABIC, SUBSCRIPTS, SUPERSCRIPTS, SYLLABIC, Notation

BLOCK = 512
BLOCKS_KEPT = 512
_SUBSCRIPT, _SUPERSCRIPT = (str.maketrans("0123456789", digits) for digits in (SUBSCRIPTS, SUPERSCRIPTS))


def spell(forms: Forms, notation: Notation) -> list[str]:
    rows = spell_terminals(forms, notation)
    if not notation.ambiguous:
        return ["".join(row) or "∅" for row in rows]
    return [joined(row, symbols, notation) for row, symbols in zip(rows, forms["symbol"].T.tolist(), strict=True)]


def joined(pieces: Sequence[str], symbols: Sequence[int], notation: Notation) -> str:
    """Write terminals side by side, or with spaces between them if they would be read as other symbols."""
    text = "".join(pieces)
    if notation.ambiguous and notation.symbols_in(text) != [symbol for symbol in symbols if symbol]:
        return " ".join(filter(None, pieces)).replace(" .", ".").replace(" -", "-")
    return text or "∅"


def spell_terminals(forms: Forms, notation: Notation) -> list[list[str]]:
    """Write the result of `audible`, which may also have the planes `hyphen`, `index`, `fused` and `mora_index`."""
    cells = {name: plane for name, plane in forms.planes.items() if name not in ("syllable", "foot", "role")}
    foot, vowel = forms["foot"], notation.alphabet.vowels[forms["symbol"]]
    cells["opens"], cells["closes"] = starts(foot), starts(foot[::-1])[::-1]
    cells["odd"] = (forms["stress"] != 0) & ~vowel  # a stressed consonant is a nucleus, even where σ is hidden
    if "syllable" in forms:
        begins, nucleus = starts(forms["syllable"]), forms["role"] == NUCLEUS
        cells["dot"] = begins & shifted(forms.present) & ~cells["opens"] & ~shifted(cells["closes"])
        cells["odd"] = (nucleus != vowel) & (forms["role"] != 0)
        if not notation.acute:  # the mark goes before the onset
            stress = cells["stress"] = forms["stress"].copy()
            for row in range(forms.width - 1, 0, -1):
                moves = ~begins[row] & ~nucleus[row - 1] & (forms["role"][row] != 0) & (stress[row - 1] == 0)
                stress[row - 1] += stress[row] * moves
                stress[row] *= ~moves
    for kind, name in enumerate(forms.links):
        number = running(forms[name] == positions(forms.width))
        group = np.take_along_axis(number, np.maximum(forms[name], 1) - 1, axis=0).astype(np.int64)
        cells[name] = np.where(forms[name] != 0, (group - 1) * len(forms.links) + kind + 1, 0)

    # Few cells differ, so each kind is written once and then looked up.
    flat = {name: plane.ravel() for name, plane in cells.items()}
    first = first_alike(flat.values(), forms.width * forms.size)
    pieces = np.empty(len(first), object)
    for cell in np.flatnonzero(first == np.arange(len(first))):
        pieces[cell] = piece({name: int(values[cell]) for name, values in flat.items()}, notation)
    return list(pieces[first].reshape(forms.width, forms.size).T.tolist())


def piece(cell: dict[str, int], notation: Notation) -> str:
    """Write one terminal."""

    def subscript(name: str) -> str:
        return str(cell[name] - 1).translate(_SUBSCRIPT) if cell.get(name) else ""

    symbol, stress = notation.alphabet.symbols[cell["symbol"]], cell.get("stress", 0)
    if cell.get("odd"):
        symbol += NONSYLLABIC if notation.alphabet.vowels[cell["symbol"]] else SYLLABIC
    if stress and notation.acute:
        symbol = unicodedata.normalize("NFC", symbol[0] + list(ACCENTS)[stress - 1] + symbol[1:])
    elif stress:
        symbol = "ˈˌ"[stress - 1] + symbol
    links = "˒".join(str(n).translate(_SUPERSCRIPT) for name, n in cell.items() if name.startswith("link") and n)
    before = "-" * cell.get("hyphen", 0) + "." * cell.get("dot", 0) + "(" * cell.get("opens", 0)
    indices = subscript("index") + ("," + subscript("fused") if cell.get("fused") else "")
    mora = "ː" * cell.get("mora2", 0) + "μ" * cell.get("mora1", 0)
    if notation.alphabet.long[cell["symbol"]] and not cell.get("mora_index"):
        mora = ""  # the symbol shows its own length
    return before + symbol + indices + (mora and mora + subscript("mora_index")) + links + ")" * cell.get("closes", 0)


class Spelling:
    """The labels of generated candidates."""

    def __init__(self, candidates: Candidates, notation: Notation, hidden: Collection[str]) -> None:
        self.candidates, self.notation, self.hidden = candidates, notation, hidden
        self._blocks: dict[tuple[str, int], list[str]] = {}
        self._rivals: dict[tuple[int, int], tuple[Bools, Indices]] = {}

    def form(self, candidate: int) -> str:
        return self._label("form", candidate)

    def overt(self, candidate: int) -> str:
        return self._label("overt", candidate)

    def shape(self, candidate: int) -> str:
        return self._label("shape", candidate)

    def _label(self, kind: str, candidate: int) -> str:
        block, place = divmod(int(candidate), BLOCK)
        labels = self._blocks.get((kind, block))
        if labels is None:
            if len(self._blocks) >= BLOCKS_KEPT:
                self._blocks, self._rivals = {}, {}
            rows = slice(block * BLOCK, min((block + 1) * BLOCK, self.candidates.size))
            if kind == "form":
                labels = self._whole(rows)
            else:
                hidden = self.hidden if kind == "overt" else ["stress"]
                labels = spell(audible(self.candidates.forms.take(rows), self.notation.alphabet, hidden), self.notation)
            self._blocks[kind, block] = labels
        return labels[place]

    def _whole(self, rows: slice) -> list[str]:
        # A label depends on the rest of its tableau, and on no other.
        variant, tableau = self.candidates.variant, self.candidates.inputs.tableau
        bounds = tableau[variant[[rows.start, rows.stop - 1]]] + [0, 1]
        start, stop = np.searchsorted(variant, np.searchsorted(tableau, bounds)).tolist()
        if (start, stop) not in self._rivals:
            self._rivals[start, stop] = self._told_apart(self.candidates.take(slice(start, stop)))
        unclear, numbers = (each[rows.start - start : rows.stop - start] for each in self._rivals[start, stop])
        labels = spell(self._shown(self.candidates.forms.take(rows), unclear), self.notation)
        return [f"{label} #{n}" if n else label for label, n in zip(labels, numbers.tolist(), strict=True)]

    def _shown(self, forms: Forms, unclear: Array | None = None) -> Forms:
        """Return the planes to write, with subscripts on the unclear forms."""
        shown = audible(forms, self.notation.alphabet, ())
        if "syllable" not in forms:  # dots and hyphens together are hard to read
            morpheme = forms["morpheme"].copy()
            for row in range(1, forms.width):
                np.copyto(morpheme[row], morpheme[row - 1], where=morpheme[row] == 0)
            shown = shown.updated(hyphen=starts(morpheme) & (shifted(morpheme) != 0))
        if unclear is None:
            return shown
        marked, moras = unclear & forms.present, mora_sources(forms)
        written = (shown["mora1"] | shown["mora2"]) != 0
        return shown.updated(
            index=(np.maximum(forms["source"], forms["copy"]) + 1) * marked,
            fused=(forms["fused"] + 1) * (forms["fused"] != 0) * marked,
            mora_index=(moras + 1) * (marked & written & (moras != forms["source"])),
        )

    def _told_apart(self, candidates: Candidates) -> tuple[Bools, Indices]:
        """Return which candidates need subscripts, and the number of each that even they do not tell apart, or 0.

        Subscripts go on a candidate that is spelled like another, unless it alone matches the input by position.
        Bare syllables all look alike, so they always get subscripts when they do not match by position.
        """

        def repeated(shown: Forms) -> Bools:
            first = first_alike(rows_of([candidates.tableau[None], *shown.planes.values()]), candidates.size)
            return np.asarray(np.bincount(first)[first] > 1)

        forms, moras = candidates.forms, mora_sources(candidates.forms)
        obvious = in_place(candidates) & ~(moras * (moras != forms["source"])).any(axis=0)
        alike = repeated(self._shown(forms))
        unclear, numbers = ~obvious & (alike | self.notation.alphabet.bare), np.zeros(candidates.size, np.int64)
        if alike.any() and (twins := repeated(self._shown(forms, unclear))).any():
            overt, _ = first_heard(candidates, self.hidden)
            order = np.argsort(overt, kind="stable")
            numbers[order] = np.arange(1, candidates.size + 1) - np.searchsorted(overt[order], overt[order])
            numbers *= twins
        return unclear, numbers


def in_place(candidates: Candidates) -> Bools:
    """Which candidates have every input terminal in its place, and no other."""
    forms = candidates.forms
    ordered = ((forms["source"] == positions(forms.width)) | ~forms.present).all(axis=0)
    return np.asarray(ordered & (forms.lengths == candidates.inputs.forms.lengths[candidates.variant]))
