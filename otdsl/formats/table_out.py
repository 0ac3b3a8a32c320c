"""Writing tableaux for OTSoft and OT-Help, and as a CSV in maxent.ot's layout."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from otdsl.formats.grouping import folded
from otdsl.formats.listing import Listing, write_counts
from otdsl.formats.numbers import write_rows
from otdsl.formats.spreadsheet import write_cell, write_cells
from otdsl.formats.typed import numbered
from otdsl.tableaux import Tableaux


def write_otsoft(tableaux: Tableaux, listing: Listing) -> str:
    short = [constraint.alias or constraint.name for constraint in tableaux.constraints]
    return _table([["", "", "", *tableaux.names], ["", "", "", *short]], tableaux, listing, "\t", once=True)


def write_tidy(tableaux: Tableaux, listing: Listing) -> str:
    titles = ["Input", "Output", *["Overt"] * bool(listing.overts), "Frequency", *tableaux.names]
    # With the input on every row, two tableaux in a row that have one label would read back as one, and a lone
    # candidate whose label is like another would look misplaced.
    uses, sizes = Counter(map(folded, tableaux.inputs)), np.diff(tableaux.offsets).tolist()
    lone = any(size == 1 and uses[folded(label)] > 1 for label, size in zip(tableaux.inputs, sizes, strict=True))
    return _table([titles], tableaux, listing, ",", once=lone or any(a == b for a, b in pairwise(tableaux.inputs)))


def _table(header: Sequence[list[str]], tableaux: Tableaux, listing: Listing, separator: str, *, once: bool) -> str:
    inputs: list[str] = []
    # Where no tableau has a second row, no blank cell can show that a repeated input opens another.
    titles = numbered(tableaux.inputs) if len(tableaux.marks) == len(tableaux) else tableaux.inputs
    for label, (start, end) in zip(titles, pairwise(tableaux.offsets.tolist()), strict=True):
        cell = write_cell(label.strip() or "∅", separator)
        inputs += [cell] + ["" if once else cell] * (end - start - 1)
    labels = [write_cells(column, separator) for column in (listing.forms, listing.overts) if column]
    marks = (row[1:] for row in write_rows(tableaux.marks, separator))
    rows = zip(inputs, *labels, write_counts(listing.counts), marks, strict=True)
    lines = [*(separator.join(write_cells(row, separator)) for row in header), *map(separator.join, rows), ""]
    return "\n".join(lines)
