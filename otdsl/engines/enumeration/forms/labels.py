"""From planes to the notation, a block of candidates at a time."""

from collections.abc import Callable, Collection

import numpy as np

from otdsl.arrays import Array, Bools, Indices, first_alike, only_where
from otdsl.engines.enumeration.forms.candidates import Candidates, Forms
from otdsl.engines.enumeration.forms.overt import audible, first_heard, mora_sources
from otdsl.engines.enumeration.forms.planes import positions, rows_of, running, shifted, starts
from otdsl.forms.reading import Notation
from otdsl.forms.structure import NUCLEUS
from otdsl.forms.writing import Terminal, joined, write_terminal

BLOCK = 512
BLOCKS_KEPT = 512


def spell(forms: Forms, notation: Notation) -> list[str]:
    rows = spell_terminals(forms, notation)
    if not notation.ambiguous:
        return ["".join(row) or "∅" for row in rows]
    return [joined(row, symbols, notation) for row, symbols in zip(rows, forms["symbol"].T.tolist(), strict=True)]


def spell_terminals(forms: Forms, notation: Notation) -> list[list[str]]:
    """Write the result of `audible`, with any of the planes `hyphen`, `position`, `fused` and `mora_position`."""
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
                stress[row - 1] += only_where(moves, stress[row])
                stress[row] = only_where(~moves, stress[row])
    for kind, name in enumerate(forms.links):
        number = running(forms[name] == positions(forms.width))
        group = np.take_along_axis(number, np.maximum(forms[name], 1) - 1, axis=0).astype(np.intp)
        cells[name] = np.where(forms[name] != 0, (group - 1) * len(forms.links) + kind + 1, 0)

    # Few cells differ, so each kind is written once and then looked up.
    flat = {name: plane.ravel() for name, plane in cells.items()}
    first = first_alike(flat.values(), forms.width * forms.size)
    pieces = np.empty(len(first), object)
    for cell in np.flatnonzero(first == np.arange(len(first))):
        values = {name: int(plane[cell]) for name, plane in flat.items()}
        links = tuple(values.pop(name) for name in forms.links)
        pieces[cell] = write_terminal(Terminal(**values, links=links), notation)
    return list(pieces[first].reshape(forms.width, forms.size).T.tolist())


class CandidateLabels:
    """The labels of generated candidates."""

    def __init__(
        self, candidates: Candidates, notation: Notation, hidden: Collection[str], complete: bool = True
    ) -> None:
        # `#2` can be typed back, and means a place in the full list. A shorter list needs a sign that cannot be.
        self._numbered = "{} #{}" if complete else "{} (no. {})"
        self.candidates, self.notation, self.hidden = candidates, notation, hidden
        self._blocks: dict[tuple[str, int], list[str]] = {}
        self._rivals: dict[tuple[int, int], tuple[Bools, Indices]] = {}

    def form(self, candidate: int) -> str:
        return self._label(self._whole, candidate)

    def overt(self, candidate: int) -> str:
        return self._label(self._heard, candidate)

    def shape(self, candidate: int) -> str:
        return self._label(self._unstressed, candidate)

    def _label(self, write: Callable[[slice], list[str]], candidate: int) -> str:
        block, place = divmod(int(candidate), BLOCK)
        key = (write.__name__, block)
        labels = self._blocks.get(key)
        if labels is None:
            if len(self._blocks) >= BLOCKS_KEPT:
                self._blocks, self._rivals = {}, {}
            labels = self._blocks[key] = write(slice(block * BLOCK, min((block + 1) * BLOCK, self.candidates.size)))
        return labels[place]

    def _heard(self, rows: slice) -> list[str]:
        return spell(audible(self.candidates.forms.take(rows), self.notation.alphabet, self.hidden), self.notation)

    def _unstressed(self, rows: slice) -> list[str]:
        return spell(audible(self.candidates.forms.take(rows), self.notation.alphabet, ["stress"]), self.notation)

    def _whole(self, rows: slice) -> list[str]:
        # A label depends on the rest of its tableau, and on no other.
        variant, tableau = self.candidates.variant, self.candidates.inputs.tableau
        bounds = tableau[variant[[rows.start, rows.stop - 1]]] + [0, 1]
        start, stop = np.searchsorted(variant, np.searchsorted(tableau, bounds)).tolist()
        if (start, stop) not in self._rivals:
            self._rivals[start, stop] = self._told_apart(self.candidates.take(slice(start, stop)))
        unclear, numbers = (each[rows.start - start : rows.stop - start] for each in self._rivals[start, stop])
        labels = spell(self._shown(self.candidates.forms.take(rows), unclear), self.notation)
        pairs = zip(labels, numbers.tolist(), strict=True)
        return [self._numbered.format(label, number) if number else label for label, number in pairs]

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
            position=only_where(marked, np.maximum(forms["source"], forms["copy"]) + 1),
            fused=only_where(marked & (forms["fused"] != 0), forms["fused"] + 1),
            mora_position=only_where(marked & written & (moras != forms["source"]), moras + 1),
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
        obvious = in_place(candidates) & ~((moras != 0) & (moras != forms["source"])).any(axis=0)
        alike = repeated(self._shown(forms))
        unclear, numbers = ~obvious & (alike | self.notation.alphabet.bare), np.zeros(candidates.size, np.intp)
        if alike.any() and (twins := repeated(self._shown(forms, unclear))).any():
            overt, _ = first_heard(candidates, self.hidden)
            order = np.argsort(overt, kind="stable")
            numbers[order] = np.arange(1, candidates.size + 1) - np.searchsorted(overt[order], overt[order])
            numbers[~twins] = 0
        return unclear, numbers


def in_place(candidates: Candidates) -> Bools:
    """Which candidates have every input terminal in its place, and no other."""
    forms = candidates.forms
    ordered = ((forms["source"] == positions(forms.width)) | ~forms.present).all(axis=0)
    return np.asarray(ordered & (forms.lengths == candidates.inputs.forms.lengths[candidates.variant]))
