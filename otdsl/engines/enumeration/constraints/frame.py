"""The nodes of a chunk of candidates. A node is a bit mask of terminals, and a sort is a matrix: nodes × candidates."""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from otdsl.arrays import Array, Bools, only_where
from otdsl.diagnostics import error
from otdsl.engines.enumeration.forms.candidates import MAX_TERMINALS, NEW_MORA, Candidates, Forms
from otdsl.engines.enumeration.forms.planes import looked_up, positions, starts
from otdsl.forms.structure import Form, Sort

CHUNK_CELLS = 1 << 21  # keeps the largest array of a chunk near the processor's cache
MAX_CELLS = 1 << 28

# glibc hands freed memory back to the system, and faults it in again for the next chunk, until it has seen one large
# block freed. This block is never touched, and halves the time of a small job.
np.empty(15 * CHUNK_CELLS, np.uint8)


class Nodes:
    """The nodes of one sort in each candidate."""

    def __init__(self, masks: Array, present: Bools, may_be_empty: bool = False) -> None:
        self.masks = masks  # a single column where all candidates have the same
        self.present = present
        self.may_be_empty = may_be_empty

    @cached_property
    def first(self) -> Array:
        """The bit of the first terminal."""
        return lowest_bit(self.masks)

    @cached_property
    def through(self) -> Array:
        """The bits of all terminals up to and including the last."""
        filled = self.masks.copy()
        for shift in (1, 2, 4, 8, 16, 32):
            if shift < 8 * filled.itemsize:
                filled |= filled >> shift
        return filled


@cache
def bits_of(width: int) -> Array:
    """1, 2, 4 … as a column, in the narrowest type."""
    assert width <= MAX_TERMINALS
    return (np.uint64(1) << np.arange(width, dtype=np.uint64)).astype(np.min_scalar_type(2**width - 1))[:, None]


def lowest_bit(masks: Array) -> Array:
    return np.asarray(masks & (~masks + 1))


class Frame:
    """A chunk of candidates, with their nodes made on demand."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self.alphabet = candidates.inputs.alphabet
        self.size = candidates.size
        self._forms: dict[Form, Forms] = {}
        self._nodes: dict[tuple[Form, Sort], Nodes] = {}

    def forms(self, form: Form) -> Forms:
        if form not in self._forms:
            inputs, variant = self.candidates.inputs, self.candidates.variant
            forms = self.candidates.forms
            if given := {"input": inputs.forms, "OO-base": inputs.base}.get(form):
                low, high = int(variant.min()), int(variant.max())
                forms = given.take(slice(low, high + 1)).trimmed().take(variant - low)
            self._forms[form] = forms.trimmed()
        return self._forms[form]

    def morphemes(self, name: str) -> Array:
        return self.candidates.inputs.morphemes[name].take(self.candidates.variant, axis=1)

    def bits(self, form: Form) -> Array:
        return bits_of(self.forms(form).width)

    def packed(self, form: Form, flags: Bools) -> Array:
        """Turn a flag on each terminal into one mask for each candidate."""
        return np.asarray(np.bitwise_or.reduce(only_where(flags.view(np.uint8), self.bits(form)), axis=0))

    def moras(self, form: Form) -> Array:
        """The identity of each terminal's first and second mora, in turn, or 0 where it has none."""
        forms = self.forms(form)
        first, second = forms["mora1"], forms["mora2"]
        if self.alphabet.bare:
            weights, source = self.alphabet.weights.take(forms["symbol"]), forms["source"]
            new = only_where(source == 0, np.uint8(NEW_MORA))  # it has every bit, and so hides what `|` joins it with
            first = only_where(weights > 0, (2 * source - 1) | new)
            second = only_where(weights > 1, (2 * source) | new)
        return np.stack([first, second], axis=1).reshape(2 * forms.width, self.size)

    def nodes(self, form: Form, sort: Sort) -> Nodes:
        if (form, sort) not in self._nodes:
            self._nodes[form, sort] = self._build(form, sort)
        return self._nodes[form, sort]

    def _build(self, form: Form, sort: Sort) -> Nodes:
        forms, bits = self.forms(form), self.bits(form)
        match sort:
            case "terminal":
                return Nodes(bits, forms.present)
            case "μ":
                return Nodes(np.repeat(bits, 2, axis=0), self.moras(form) != 0)
            case "PrWd":
                return Nodes(self.packed(form, forms.present)[None], np.ones((1, self.size), bool), True)
            case "morpheme":
                kinds = self.morphemes("kind")
                planes = [forms["morpheme"]]
                if "fused" in forms:  # a coalesced segment is in both its correspondents' morphemes
                    planes.append(looked_up(self.forms("input")["morpheme"], forms["fused"]))
                places = range(1, len(kinds) + 1)
                masks = [self.packed(form, np.any([plane == place for plane in planes], axis=0)) for place in places]
                return Nodes(np.stack(masks), kinds != 0, True)
            case "autosegment":
                masks = [self.packed(form, forms[n] == row) for n in forms.links for row in positions(forms.width)]
                stacked = np.array(masks, bits.dtype).reshape(len(masks), self.size)
                return Nodes(stacked, stacked != 0)
        numbers = forms["syllable" if sort == "σ" else "foot"]
        waiting, covered = self.packed(form, starts(numbers)), self.packed(form, numbers != 0)
        stacked = np.empty((int(np.bitwise_count(waiting).max(initial=0)), self.size), bits.dtype)
        for row in stacked:  # each constituent runs from its start up to the next start
            start = lowest_bit(waiting)
            waiting = waiting ^ start
            row[:] = (lowest_bit(waiting) - start) & covered  # with no next start, this wraps around to all higher bits
        return Nodes(stacked, stacked != 0)


def frames(candidates: Candidates, arity: int, moraic: bool = False) -> Iterator[tuple[slice, Frame]]:
    """Split candidates into chunks that have room for every tuple of `arity` nodes. A terminal may have two moras."""
    inputs, start = candidates.inputs, 0
    given = np.maximum(inputs.forms.lengths, inputs.base.lengths)
    lengths = np.maximum(candidates.forms.lengths, given.take(candidates.variant))
    while start < candidates.size:
        size = _chunk_size(int(lengths[start]), arity, moraic)
        # A long form among short ones makes only its own chunk small.
        while size > (room := _chunk_size(int(lengths[start : start + size].max()), arity, moraic)):
            size = max(room, size // 2)
        rows = slice(start, min(start + size, candidates.size))
        start = rows.stop
        yield rows, Frame(candidates.take(rows))


def _chunk_size(width: int, arity: int, moraic: bool) -> int:
    nodes = 2 * width if moraic else width
    cells = max(nodes, 4) ** arity
    if cells > MAX_CELLS:
        message = f"a description relates {arity} things at once, which is too many for forms of {width} terminals"
        raise error("limit", message, hint="use fewer variables or fewer `once per`")
    return int(max(CHUNK_CELLS // cells, min(256, 16 * CHUNK_CELLS // cells), 1))
