"""The Skeletal Bases of many small sets of ERCs at once. Each column of an array is one set, as `fred` takes it."""

from itertools import pairwise

import numpy as np

from otdsl.arrays import Array, offsets_of
from otdsl.logic.erc.fred import Erc

MAX_CONSTRAINTS = 64  # the bits of an array's element
MAX_ERCS = 64  # every ERC meets every other here, so `fred`, which drops the entailed ones first, is quicker for more


def skeletal_bases(winners: Array, losers: Array) -> list[list[Erc]]:
    """Return the rows that `fred` gives for each column of consistent ERCs. An ERC with no W and no L is padding."""
    lower = _dominated(winners, losers)
    higher, unranked = winners & ~lower, winners | lower
    skeletal = lower.copy()
    for other, other_lower in zip(unranked, lower, strict=True):
        inside = ((other | unranked) == unranked) & (other != unranked)
        skeletal &= ~np.multiply(other_lower, inside)
    order = np.lexsort((higher, np.bitwise_count(higher), MAX_CONSTRAINTS - np.bitwise_count(lower)), axis=0)
    higher, skeletal = (np.take_along_axis(bits, order, axis=0).T for bits in (higher, skeletal))
    kept = skeletal != 0
    kept[:, 1:] &= (higher[:, 1:] != higher[:, :-1]) | (skeletal[:, 1:] != skeletal[:, :-1])
    rows = list(zip(higher[kept].tolist(), skeletal[kept].tolist(), strict=True))
    return [rows[start:end] for start, end in pairwise(offsets_of(kept.sum(axis=1)).tolist())]


def _dominated(winners: Array, losers: Array) -> Array:
    """For the Ws of each ERC, return the constraints that cannot be ranked until one of them has been."""
    held = ~np.zeros_like(winners)
    unsettled = np.arange(winners.shape[1])
    while len(unsettled):
        before, groups, lower = (bits.take(unsettled, axis=1) for bits in (held, winners, losers))
        ranked, after = ~(before | groups), np.zeros_like(before)
        for erc_winners, erc_losers in zip(groups, lower, strict=True):
            after |= np.multiply(erc_losers, (erc_winners & ranked) == 0)
        held[:, unsettled] = after
        unsettled = unsettled[(after != before).any(axis=0)]
    return held
