"""The part of an input's lattice that is near its best path under some weights."""

import numpy as np

from otdsl.arrays import Array, Floats
from otdsl.kernels.jit import kernel
from otdsl.kernels.lattices import END
from otdsl.kernels.weighted.arcs import DONE, ENDS, INSERTS, Arcs


def _work(arcs: Arcs, costs: Floats, reads: Array, *others: object) -> int:
    for_each_place = len(arcs.targets) // len(arcs.first) + int(arcs.first[INSERTS, -1]) + len(arcs.first[INSERTS])
    return 3 * len(reads) * for_each_place


@kernel(allocates=True, work=_work)
def least_costs(arcs: Arcs, costs: Floats, reads: Array) -> Floats:
    """Return the least cost from each place and state to the end. `costs` are by profile, and none is negative."""
    states = arcs.first.shape[1] - 1
    left, inserting = np.zeros((len(reads), states)), arcs.first[INSERTS]
    for place in range(len(reads) - 1, -1, -1):
        if reads[place] == DONE:
            continue
        row = left[place]
        onward = left[place + 1]
        reading = arcs.first[reads[place]]
        for state in range(states):
            least = np.inf
            for arc in range(reading[state], reading[state + 1]):
                least = min(least, costs[arcs.profiles[arc]] + onward[arcs.targets[arc]])
            row[state] = least
        changed = True
        while changed:
            changed = False
            for state in range(states - 1, -1, -1):
                least = row[state]
                for arc in range(inserting[state], inserting[state + 1]):
                    least = min(least, costs[arcs.profiles[arc]] + row[arcs.targets[arc]])
                if least < row[state]:
                    row[state], changed = least, True
    return left


@kernel(allocates=True, work=lambda *arguments: _work(*arguments) // 10)
def near_arcs(
    arcs: Arcs, costs: Floats, reads: Array, left: Floats, groups: Array, margin: float, room: int
) -> tuple[Array, Array, Array, Floats]:
    """Return the lattice of the arcs that are within a margin of the best from their sources.

    That is `first`, `targets`, each arc's origin, and its slack. The origin of the arc to the nth choice of allomorphs
    is −1 − n. `left` has a column for each of the `groups` of states. With more arcs than `room`, `first` is empty.
    """
    states = arcs.first.shape[1] - 1
    numbers, pairs = np.zeros(len(reads) * states, np.int32), np.empty(len(reads) * states + 2, np.int32)
    first, targets = np.empty(len(pairs) + 1, np.int32), np.empty(room + len(reads), np.int32)
    origins, slacks = np.empty(len(targets), np.int32), np.empty(len(targets))
    starts = [place for place in range(len(reads)) if place == 0 or reads[place - 1] == DONE]
    least = min([left[place, groups[arcs.start]] for place in starts])
    size, total = 2, 0
    for choice, place in enumerate(starts):
        if left[place, groups[arcs.start]] < np.inf and left[place, groups[arcs.start]] - least <= margin:
            targets[total] = size
            origins[total] = -1 - choice
            slacks[total] = left[place, groups[arcs.start]] - least
            pairs[size] = place * states + arcs.start
            numbers[pairs[size]] = size
            size, total = size + 1, total + 1
    first[0] = 0
    first[END] = total
    done = 2
    while done < size:
        place, state = divmod(int(pairs[done]), states)
        first[done], best = total, left[place, groups[state]]
        done += 1
        for onward in range(place, place + 2):
            read = INSERTS if onward == place else reads[place]
            for arc in range(arcs.first[read, state], arcs.first[read, state + 1]):
                cost = costs[arcs.profiles[arc]] + left[onward, groups[arcs.targets[arc]]]
                if cost == np.inf or cost - best > margin:
                    continue
                if total >= room:
                    return first[:0], targets, origins, slacks
                pair = onward * states + int(arcs.targets[arc])
                if read != ENDS and not numbers[pair]:
                    numbers[pair], pairs[size] = size, pair
                    size += 1
                targets[total] = END if read == ENDS else numbers[pair]
                origins[total], slacks[total] = arc, cost - best
                total += 1
    first[size] = total
    return first[: size + 1], targets[:total], origins[:total], slacks[:total]
