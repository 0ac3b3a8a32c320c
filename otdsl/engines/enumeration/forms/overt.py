"""What is heard of a form, and which candidates sound like a form that was typed."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from otdsl.arrays import Array, Indices, first_alike, only_where
from otdsl.engines.enumeration.forms.candidates import NEW_MORA, STRETCH, Candidates, Forms, stretches
from otdsl.engines.enumeration.forms.planes import first_anchors, rows_of, starts, widened
from otdsl.forms.alphabet import Alphabet
from otdsl.forms.written import Written


def shared(links: Array) -> Array:
    """Blank the autosegments that have only one anchor, which the notation does not show."""
    anchors = np.zeros(links.shape, np.uint8)
    for row in links:
        anchors += (links == row).view(np.uint8)
    return only_where(anchors > 1, links)


def audible(forms: Forms, alphabet: Alphabet, hidden: Collection[str]) -> Forms:
    """Return the forms without correspondence or hidden structure."""
    planes = {"symbol": forms["symbol"]}
    for structure, names in (("stress", ["stress"]), ("σ", ["syllable", "role"]), ("Ft", ["foot"])):
        planes |= {name: forms[name] for name in names if name in forms and structure not in hidden}
    if "links" not in hidden:
        planes |= {name: shared(forms[name]) for name in forms.links}
    if "mora2" in forms:
        planes["mora2"] = (forms["mora2"] != 0).view(np.uint8)
    if "mora1" in forms and "μ" not in hidden:
        planes["mora1"] = ((forms["mora1"] != 0) & ~alphabet.vowels[forms["symbol"]]).view(np.uint8)
    return Forms(planes)


def typed_forms(writtens: Sequence[Written], alphabet: Alphabet, syllables: bool) -> Forms:
    """Return typed forms as planes. `syllables` says whether GEN builds any, so that no dot means one syllable."""
    rows: dict[str, Sequence[Sequence[int]]] = {
        "stress": [written.stress for written in writtens],
        "mora1": [written.moraic for written in writtens],
        "mora2": [written.long for written in writtens],
        "foot": [written.feet for written in writtens],
    }
    for kind in sorted({kind for written in writtens for kind, _ in written.links}):
        rows[f"link{kind}"] = [dict(written.links).get(kind, ()) for written in writtens]
    rows = {name: values for name, values in rows.items() if any(values)}
    if syllables or any(written.dots for written in writtens):
        parses = [each.syllabified(alphabet) if syllables or each.dots else ([], []) for each in writtens]
        rows |= {"syllable": [numbers for numbers, _ in parses], "role": [roles for _, roles in parses]}
    forms = Forms.of({"symbol": [written.symbols for written in writtens], **rows}, alphabet)
    return forms.updated(**{name: first_anchors(forms[name]) for name in forms.links})


def first_heard(
    candidates: Candidates, hidden: Collection[str], writtens: Sequence[Written] = (), tableaux: Sequence[int] = ()
) -> tuple[Indices, Indices]:
    """Return the first candidate that sounds like each candidate, and like each typed form (or -1), in its tableau."""
    alphabet = candidates.inputs.alphabet
    typed = audible(typed_forms(writtens, alphabet, "syllable" in candidates.forms), alphabet, hidden)
    owners, wanted = candidates.tableau, np.array(tableaux, np.intp)
    overt, found = np.empty(candidates.size, np.intp), np.full(len(wanted), -1)
    for rows in stretches(owners, STRETCH):
        asked = np.flatnonzero((wanted >= owners[rows.start]) & (wanted <= owners[rows.stop - 1]))
        both = [audible(candidates.forms.take(rows).trimmed(), alphabet, hidden), typed.take(asked).trimmed()]
        first = _first_alike(both, np.concatenate([owners[rows], wanted[asked]])) + rows.start
        overt[rows], first = np.split(first, [rows.stop - rows.start])
        found[asked] = np.where(first < rows.stop, first, -1)
    return overt, found


def _first_alike(parts: Sequence[Forms], owners: Indices) -> Indices:
    width = max(part.width for part in parts)

    def plane(name: str) -> Array:
        whole = np.hstack([widened(part[name], width) for part in parts])
        return starts(whole) if name == "syllable" else whole  # fewer digits to sort by

    names = dict.fromkeys(name for part in parts for name in part.planes)
    return first_alike(rows_of(chain([owners[None] - owners[0]], map(plane, names))), len(owners))


def narrowed(candidates: Candidates, matches: Indices, written: Written, hidden: Collection[str]) -> Indices:
    """Of the candidates that sound like a typed form, keep those with its subscripts and its hidden structure."""
    some = candidates.take(matches)
    kept = np.ones(len(matches), bool)
    if spelled := written.spelled_out(hidden):
        overt, (found,) = first_heard(some, set(hidden) - spelled, [written], [int(some.tableau[0])])
        kept = overt == found
    forms = some.forms
    if written.number is not None:
        kept &= np.arange(1, len(matches) + 1) == written.number
    for row, numbers, of_mora in written.subscripts:
        if of_mora:
            kept &= mora_sources(forms)[row] == numbers[0]
        else:
            first, second = (*sorted(numbers), 0)[:2]
            kept &= (np.maximum(forms["source"][row], forms["copy"][row]) == first) & (forms["fused"][row] == second)
    return matches[kept]


def mora_sources(forms: Forms) -> Array:
    """Return the input position from which each terminal's last mora comes, or 0."""
    last = np.where(forms["mora2"] != 0, forms["mora2"], forms["mora1"])
    return np.where(last == NEW_MORA, 0, (last + 1) // 2).astype(np.uint8)
