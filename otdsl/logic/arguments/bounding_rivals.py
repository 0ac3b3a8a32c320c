"""Whether one candidate could win under any ranking: if so how, and if not, what bounds it."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from otdsl.logic.bounding import contending_rows
from otdsl.logic.erc.pairs import compare, fixed_pairs
from otdsl.logic.erc.rcd import demote, minimal_conflict
from otdsl.logic.orders import dominance
from otdsl.tableaux import Tableaux


class Bounding(Enum):
    """What keeps a candidate from winning under any ranking."""

    SIMPLE = auto()  # one rival
    COLLECTIVE = auto()  # several together
    FIXED = auto()  # only `always` stands in its way


class BoundingRivals(NamedTuple):
    """Why a candidate never wins, or else how it could."""

    bounding: Bounding | None
    rivals: tuple[int, ...] = ()  # the candidates that bound it
    strata: tuple[tuple[int, ...], ...] = ()  # a ranking under which it wins


def bounding_rivals(tableaux: Tableaux, candidate: int) -> BoundingRivals:
    rows, marks = tableaux.rows(int(tableaux.owner[candidate])), tableaux.marks
    free = dominance((), marks.shape[1])
    # Whatever bounds a candidate is matched or bettered by candidates that can win.
    rivals = rows.start + np.flatnonzero(contending_rows(marks[rows], tableaux.owner[rows], free))
    rivals = rivals[(marks[rivals] != marks[candidate]).any(axis=1)]
    if len(better := rivals[(marks[rivals] <= marks[candidate]).all(axis=1)]):
        return BoundingRivals(Bounding.SIMPLE, (int(better[marks[better].sum(axis=1).argmax()]),))
    signs = compare(marks, np.full(len(rivals), candidate), rivals)
    if len(conflict := minimal_conflict(signs)):
        return BoundingRivals(Bounding.COLLECTIVE, tuple(rivals[conflict].tolist()))
    signs = np.vstack([signs, fixed_pairs(tableaux).signs])
    if len(conflict := minimal_conflict(signs)):
        return BoundingRivals(Bounding.FIXED, tuple(rivals[conflict[conflict < len(rivals)]].tolist()))
    return BoundingRivals(None, (), demote(signs).strata)
