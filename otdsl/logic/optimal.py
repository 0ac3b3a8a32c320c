"""EVAL under one total ranking, as the textbook has it.

The same filtering is written again only where it answers another question or must be compiled: for all the orders of
a stratum at once in `models/`, for all rankings in `bounding.py`, and on bit sets in `kernels/` and for EDCD.
"""

from collections.abc import Sequence

import numpy as np

from otdsl.arrays import Array, Indices


def harmonic_order(marks: Array, ranking: Sequence[int], groups: Array | None = None) -> Indices:
    """Return the rows from best to worst. With `groups`, the rows are sorted by their group first."""
    keys = [marks[:, constraint] for constraint in reversed(ranking)]
    keys.append(np.zeros(len(marks), np.intp) if groups is None else groups)
    return np.lexsort(keys)


def optimal(marks: Array, ranking: Sequence[int]) -> Indices:
    """Return the rows that are left when each constraint in turn keeps those with its fewest marks."""
    alive = np.arange(len(marks))
    for constraint in ranking:
        column = marks[alive, constraint]
        alive = alive[column == column.min()]
    return alive
