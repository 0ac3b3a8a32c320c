"""The paths of a lattice that no other path bounds: a best-first search that keeps several sets of marks to a node."""

from heapq import heappop, heappush

import numpy as np

from otdsl.arrays import Array, Floats
from otdsl.kernels.jit import inlined, kernel
from otdsl.kernels.lattices import END

NONE, BOUNDED = -1, -2


@inlined
def _compare(marks: Array, known: Array, earlier: Array, visit: int, work: Array) -> int:
    """Go through one node's visits. Return the one with these marks, or BOUNDED if one bounds them, or NONE."""
    while visit != NONE:
        work[0] += 1
        index, same = 0, True
        while index < len(marks) and known[visit, index] <= marks[index]:
            same = same and known[visit, index] == marks[index]
            index += 1
        if index == len(marks):
            return visit if same else BOUNDED
        visit = earlier[visit]
    return NONE


@kernel(allocates=True, work=lambda first, targets, *others: 300 * len(targets))
def unbounded_arcs(
    first: Array, targets: Array, slacks: Floats, profiles: Array, marks: Array, fewest: Array, room: int, effort: int
) -> Array:
    """Return rows of source, target and origin: the arcs between visits, each of which is a node with some marks.

    Visit 0 is the start and 1 the end. `slacks` are for equal weights, and `fewest` has, for each node, the least
    marks that each constraint has yet to give. After `room` visits or `effort` comparisons, return no rows.
    """
    width = marks.shape[1]
    known, earlier = np.zeros((room, width), np.int32), np.full(room, NONE, np.int32)
    latest, work = np.full(len(first) - 1, NONE, np.int32), np.zeros(1, np.int64)
    trial = np.empty(width, np.int32)
    # A visit's marks include the fewest that are yet to come, so they can be compared with those of whole paths.
    nodes = np.zeros(room, np.int32)
    known[0] = fewest[0]
    queue = [(slacks[arc], 0, int(arc)) for arc in range(first[0], first[1])]
    queue.sort()
    found, size = [(0, 0, 0)], 2
    while queue:
        if size == room or work[0] > effort or len(queue) > 8 * room:
            return np.zeros((0, 3), np.int64)
        slack, source, arc = heappop(queue)
        node = targets[arc]
        for index in range(width):
            gain = marks[profiles[arc], index] + fewest[node, index] - fewest[nodes[source], index]
            trial[index] = known[source, index] + gain
        visit = _compare(trial, known, earlier, latest[node], work)
        if visit == BOUNDED:
            continue
        if visit == NONE:
            if node != END and _compare(trial, known, earlier, latest[END], work) == BOUNDED:
                continue
            visit, size = size, size + 1
            known[visit], nodes[visit] = trial, node
            earlier[visit], latest[node] = latest[node], visit
            for onward in range(first[node], first[node + 1]):
                heappush(queue, (slack + slacks[onward], visit, int(onward)))
        found.append((source, END if node == END else visit, arc))
    return np.array(found, np.int64)[1:]
