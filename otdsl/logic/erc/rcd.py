"""Recursive Constraint Demotion: whether some ranking satisfies a set of pairs, and if not, which are to blame.

`demote` is the one to read. `unsatisfiable` does the same for many sets at once, and `fred.dominated` on bit sets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Bools, Indices, only_where, runs
from otdsl.logic.erc.pairs import L, Signs, W, distinct_rows

Strata = tuple[tuple[int, ...], ...]


class Demotion(NamedTuple):
    """What constraint demotion comes to."""

    strata: Strata  # as far as demotion got
    left: Indices  # the rows that those strata do not explain: none if the pairs are consistent


def demote(signs: Signs, bias: Callable[[Signs, Bools], Bools] | None = None) -> Demotion:
    """Recursive Constraint Demotion: rank the constraints with no L, drop the rows they give a W, and repeat.

    A `bias` is given the rows that are left and those free constraints, and returns the ones to rank now.
    """
    left = np.arange(len(signs))
    unranked = np.ones(signs.shape[1], bool)
    strata = []
    while (free := unranked & ~(signs == L).any(0)).any():
        free = bias(signs, free) if bias else free
        strata.append(tuple(np.flatnonzero(free).tolist()))
        unranked &= ~free
        stays = ~(signs[:, free] == W).any(1)
        signs, left = signs[stays], left[stays]
    return Demotion(tuple(strata), left)


def consistent(signs: Signs) -> bool:
    return not len(demote(signs).left)


def levels_of(strata: Strata) -> Indices:
    """Return the number of each constraint's stratum."""
    levels = np.empty(sum(map(len, strata)), np.intp)
    for level, stratum in enumerate(strata):
        levels[list(stratum)] = level
    return levels


def strata_of(levels: Indices) -> Strata:
    return tuple(tuple(np.flatnonzero(levels == level).tolist()) for level in np.unique(levels))


def secured(signs: Signs, levels: Indices) -> Bools:
    """True for the rows that every order of these strata satisfies: the highest that is not all e has a W and no L."""
    height = (levels.max() + 1 - levels).astype(np.min_scalar_type(levels.max() + 1))[:, None]  # 0 stands for none
    columns = np.ascontiguousarray(signs.T)
    highest_w = only_where(columns == W, height).max(0)
    highest_l = only_where(columns == L, height).max(0)
    return np.asarray(highest_w > highest_l)


def unsatisfiable(signs: Signs, groups: Indices, above: Bools) -> Indices:
    """Demote within each run of rows with one group number, under a `dominance` matrix. Return the groups that fail."""
    failed = [groups[:0]]
    while len(groups):
        starts, sizes = runs(groups)
        held = np.logical_or.reduceat(signs == L, starts)
        if above.any():
            held |= held @ above
        stays = ~((signs == W) & np.repeat(~held, sizes, axis=0)).any(1)
        stuck = np.logical_and.reduceat(stays, starts)
        failed.append(groups[starts[stuck]])
        stays &= np.repeat(~stuck, sizes)
        signs, groups = signs[stays], groups[stays]
    return np.sort(np.concatenate(failed))


def minimal_conflict(signs: Signs) -> Indices:
    """Return rows that no ranking satisfies together, though one does if any is left out. Empty if there are none."""
    rows = demote(signs).left
    rows = rows[distinct_rows(signs[rows])]
    if not len(rows):
        return rows
    # Rows with few Ws leave the fewest ways out, and so make the shortest argument.
    rows = rows[np.argsort((signs[rows] == W).sum(1), kind="stable")]
    if len(two := _clashing_two(signs[rows[:2000]])) and (signs[rows[0]] == W).any():
        return np.sort(rows[two])
    return minimal_set(rows, lambda some: consistent(signs[some]))


def minimal_set(rows: Indices, satisfiable: Callable[[Indices], bool]) -> Indices:
    """Shrink a set that is not satisfiable until it has no member to spare. Early members are preferred."""
    core = rows[:0]
    while satisfiable(core):
        # The shortest prefix that conflicts with the core ends in a row that the conflict needs.
        low, high = 0, len(rows) - 1
        while low < high:
            middle = (low + high) // 2
            if satisfiable(np.concatenate((core, rows[: middle + 1]))):
                low = middle + 1
            else:
                high = middle
        core, rows = np.append(core, rows[low]), rows[:low]
    return np.sort(core)


def _clashing_two(signs: Signs) -> Indices:
    """Find two rows, each with an L under every W of the other."""
    escapes = (signs == W).astype(np.float32) @ (signs != L).astype(np.float32).T
    return np.asarray(np.argwhere(np.tril(escapes + escapes.T == 0, -1))[:1].ravel(), np.intp)
