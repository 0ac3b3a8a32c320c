"""The exact share of a stratum's orders under which each candidate wins, without listing the orders."""

import numpy as np

from otdsl.arrays import Array, Bools, Floats, Indices, first_alike, offsets_of, only_where, ranges, runs
from otdsl.diagnostics import error
from otdsl.logic.orders import components, count_orders, without

MAX_STATES = 200_000


def order_shares(marks: Array, groups: Indices, above: Bools) -> Floats:
    """Return each row's share within its group. The rows of a group differ, and each wins under some order."""
    starts, sizes = runs(groups)
    shares, search = np.ones(len(marks)), _Search()
    narrow = (sizes > 1) & (sizes < 64) & (not above.any())
    batches = np.array_split(np.flatnonzero(narrow), 1 + int(narrow.sum()) * marks.shape[1] // 50_000)
    alone = np.flatnonzero((sizes > 1) & ~narrow).tolist()
    while narrow.any() and batches:
        batch = batches.pop()
        rows = ranges(starts[batch], sizes[batch])
        if (found := _by_bit_sets(marks[rows], sizes[batch])) is not None:
            shares[rows] = found
        elif len(batch) > 1:
            batches += np.array_split(batch, min(len(batch), 8))
        else:
            alone.append(int(batch[0]))
    for group in alone:
        rows = np.arange(starts[group], starts[group] + sizes[group])
        # Where the bit sets were too many, only a tableau whose parts look alike can be solved, and that takes few.
        search.limit = len(search.known) + (MAX_STATES // 50 if narrow[group] else MAX_STATES)
        shares[rows] = search.shares(marks[rows], above if above.any() else None)
    return shares


def _by_bit_sets(marks: Array, sizes: Indices) -> Floats | None:
    """Follow every set of survivors in all groups at once, larger sets first. Return None if there are too many.

    Each constraint that would remove a survivor is as likely as any other to come next.
    """
    starts, each = offsets_of(sizes)[:-1], np.arange(len(sizes))
    bits = (np.int64(1) << (np.arange(len(marks)) - np.repeat(starts, sizes)))[:, None]
    levels, left = [], np.ones(marks.shape, bool)
    while left.any():
        least = np.minimum.reduceat(np.where(left, marks, marks.max()), starts)
        level = left & (marks == np.repeat(least, sizes, axis=0))
        levels.append(np.add.reduceat(only_where(level, bits), starts))
        left &= ~level
    group = each
    alive = np.add.reduceat(bits[:, 0], starts)
    chance = np.ones(len(sizes))
    # A batch can be split and tried again, but one group cannot.
    room = 40 * MAX_STATES if len(sizes) == 1 else 10 * MAX_STATES
    for size in range(int(sizes.max()), 1, -1):
        now = np.bitwise_count(alive) == size
        twins = first_alike((alive[now] >> 32, alive[now] & 0xFFFFFFFF, group[now]), int(now.sum()))
        first, state = np.unique(twins, return_inverse=True)
        if len(first) * marks.shape[1] + len(alive) > room:
            return None
        own, before = group[now][first], alive[now][first, None]
        after = levels[0][own] & before
        for level in levels[1:]:
            after = np.where(after, after, level[own] & before)
        source, constraint = np.nonzero(after != before)
        split = np.bincount(state, chance[now]) / np.bincount(source)
        group = np.concatenate((group[~now], own[source]))
        alive = np.concatenate((alive[~now], after[source, constraint]))
        chance = np.concatenate((chance[~now], split[source]))
    return np.bincount(starts[group] + np.bitwise_count(alive - 1), chance, len(marks)).astype(np.float64)


class _Search:
    """Try each constraint on top. Tableaux that look alike, once idle constraints are gone, are solved once."""

    def __init__(self) -> None:
        self.known: dict[tuple[int, bytes, bytes], Floats] = {}
        self.limit = MAX_STATES

    def shares(self, marks: Array, above: Bools | None) -> Floats:
        marks = marks - marks.min(0)
        matters = marks.any(0)
        if above is not None:
            # An idle constraint still weighs on the orders of those that `always` relates it to.
            matters = np.any([part for part in components(above) if matters[part].any()], axis=0)
            above = above[matters][:, matters]
            above = above if above.any() else None
        marks = marks[:, matters]
        key = (len(marks), marks.tobytes(), b"" if above is None else above.tobytes())
        if key not in self.known:
            if len(self.known) > self.limit:
                raise error(
                    "too-many-orders",
                    "the orders within one stratum cannot be counted: they filter a tableau in too many ways",
                    hint="rank some of those constraints with >>, or give them equal values in `model stochastic-ot`",
                )
            self.known[key] = self._split(marks, above)
        return self.known[key]

    def _split(self, marks: Array, above: Bools | None) -> Floats:
        best, shares = marks.T == 0, np.zeros(len(marks))
        kept = best.sum(1)
        if above is None:
            shares += best[kept == 1].sum(0)
            for top in np.flatnonzero(kept > 1).tolist():
                shares[best[top]] += self.shares(marks[best[top]], None)
            return shares / len(best)
        for top in np.flatnonzero(~above.any(0)).tolist():
            rest = without(above, top)
            below = self.shares(np.delete(marks[best[top]], top, 1), rest) if kept[top] > 1 else 1
            shares[best[top]] += below * (count_orders(rest) / count_orders(above))
        return shares
