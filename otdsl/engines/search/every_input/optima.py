"""Keeping, for every input at once, its cheapest candidates.

Reading a prefix of an input leads to some nodes, each at a least cost. Only the differences among those costs bear on
what follows, so prefixes with the same differences are one class. An arc is kept, for a class, if it costs just the
difference between its two ends and leads on to a best ending.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, Bools, Floats, Indices
from otdsl.engines.search.automata.dfa import alike_rows, equivalent_states
from otdsl.engines.search.every_input.layers import Arcs, Layer, LayeredLattice, Work
from otdsl.kernels.lattices import END


class _Move(NamedTuple):
    """What one letter does to each class of prefixes."""

    classes: Indices  # in the next layer
    paid: Floats  # the least cost, which is taken off the next class's costs; 0 if no candidate goes on


class _Prefixes(NamedTuple):
    """The classes of prefixes at one depth."""

    costs: Floats  # nodes × classes
    moves: dict[int, _Move]


class _Kept(NamedTuple):
    """Arcs of the result. A place is a node and a class, as a flat index into `_Prefixes.costs`."""

    numbers: Indices  # in the lattice that is filtered
    sources: Indices
    targets: Indices


def _forward(layers: list[Layer], costs: Floats, work: Work) -> list[_Prefixes]:
    values = np.full((layers[0].size, 1), np.inf)
    values[0] = 0
    found = []
    for layer, following in pairwise(layers):
        blocks, paid = [np.zeros((following.size, 0))], []
        work.spend(following.size * values.shape[1] * len(layer.onward))
        for arcs in layer.onward.values():
            reached = arcs.carry(values, costs, following.size, work)
            least = reached.min(axis=0)
            paid.append(np.where(least < np.inf, least, 0))
            blocks.append(reached - paid[-1])
        reached = np.hstack(blocks)
        classes, firsts = alike_rows(reached.T)
        reached = following.closed(reached[:, firsts], costs, work)
        merged, firsts = alike_rows(reached.T)
        by_letter = merged[classes].reshape(len(paid), values.shape[1])
        found.append(_Prefixes(values, dict(zip(layer.onward, map(_Move, by_letter, paid), strict=True))))
        values = reached[:, firsts]
    return found


def _tight(arcs: Arcs, costs: Floats, before: Floats, after: Floats, classes: Indices, width: int) -> _Kept:
    """Return the arcs that lead from a cost in `before` to just the one in `after`. Where that is NaN, none does."""
    rows, columns = np.nonzero(before[arcs.sources] + costs[arcs.numbers, None] == after[arcs.targets])
    sources = arcs.sources[rows] * before.shape[1] + columns
    return _Kept(arcs.numbers[rows], sources, arcs.targets[rows] * width + classes[columns])


def _finite(values: Floats) -> Floats:
    return np.where(values < np.inf, values, np.nan)


def _leaving(layer: Layer, prefixes: _Prefixes, costs: Floats, ahead: Floats, nodes: Indices, work: Work) -> _Kept:
    """Return the arcs out of a layer, with targets in the result. `ahead` is NaN where no best candidate passes."""
    values, moves = prefixes
    least = _finite(layer.endings.carry(values, costs, 1, work))
    ending = _tight(layer.endings, costs, values, least, np.zeros(values.shape[1], np.intp), 1)
    parts = [ending._replace(targets=np.full(len(ending.numbers), END))]
    for letter, arcs in layer.onward.items():
        work.spend(len(arcs.numbers) * values.shape[1])
        classes, paid = moves[letter]
        kept = _tight(arcs, costs, values, ahead[:, classes] + paid, classes, ahead.shape[1])
        parts.append(kept._replace(targets=nodes[kept.targets]))
    return _Kept(*map(np.concatenate, zip(*parts, strict=True)))


def _inserting(layer: Layer, values: Floats, costs: Floats, leaving: _Kept, work: Work) -> tuple[_Kept, Bools]:
    """Return the insertions on the way to an arc that leaves, and the places from which there is such a way."""
    width = values.shape[1]
    work.spend(len(layer.insertions.numbers) * width)
    tight = _tight(layer.insertions, costs, values, _finite(values), np.arange(width), width)
    alive = np.zeros(values.size, bool)
    alive[leaving.sources] = True
    while not alive[more := tight.sources[alive[tight.targets]]].all():
        alive[more] = True
    return _Kept(*(part[alive[tight.targets]] for part in tight)), alive


def _table(size: int, sources: Indices, labels: Array, targets: Indices, work: Work) -> Array:
    """Return each node's target for each label that occurs, or `-1`."""
    used, columns = np.unique(labels, return_inverse=True)
    work.spend(size * len(used))
    table = np.full((size, len(used)), -1, np.int32)
    table[sources, columns] = targets
    return table


def _alike(leaving: _Kept, inserting: _Kept, alive: Bools, labels: Array, work: Work) -> tuple[Indices, Bools]:
    """Group the places from which the same paths go on. Return each place's group, and one member of each."""
    members, numbers = np.flatnonzero(alive), np.cumsum(alive) - 1
    size = len(members) + 1  # one more node, with no arcs, is what -1 stands for
    work.spend(100 * (size + len(leaving.numbers)))  # they are sorted and hashed one by one
    outward = _table(size, numbers[leaving.sources], labels[leaving.numbers], leaving.targets, work)
    inward = _table(size, numbers[inserting.sources], labels[inserting.numbers], numbers[inserting.targets], work)
    groups, firsts = equivalent_states(inward, outward)
    chosen = np.zeros(len(alive), bool)
    chosen[members[firsts[:-1]]] = True
    return groups[numbers], chosen


def cheapest(candidates: LayeredLattice, costs: Floats, work: Work) -> tuple[LayeredLattice, Indices]:
    """Return each input's cheapest candidates as a minimal lattice, and the arcs that they use. Costs are whole."""
    layers, labels = candidates.layers, candidates.lattice.labels
    by_depth = _forward(layers, costs, work)
    ahead = np.zeros((0, 0))
    nodes = np.zeros(0, np.intp)
    total = END + 1
    parts = []
    depths = []
    used = []
    for depth, prefixes in reversed(list(enumerate(by_depth))):
        leaving = _leaving(layers[depth], prefixes, costs, ahead, nodes, work)
        inserting, alive = _inserting(layers[depth], prefixes.costs, costs, leaving, work)
        groups, chosen = _alike(leaving, inserting, alive, labels, work)
        nodes = groups + total
        total += int(chosen.sum())
        if depth == 0:  # the start is alone there
            nodes[:] = 0
        for kept in (leaving, inserting._replace(targets=nodes[inserting.targets])):
            used.append(kept.numbers)
            own = chosen[kept.sources]
            parts.append(_Kept(kept.numbers[own], nodes[kept.sources[own]], kept.targets[own]))
            depths.append(np.full(own.sum(), depth))
        ahead = np.where(alive.reshape(prefixes.costs.shape), prefixes.costs, np.nan)
    numbers, sources, targets = map(np.concatenate, zip(*parts, strict=True))
    best = LayeredLattice.of_arcs(sources, targets, labels[numbers], np.concatenate(depths), candidates.reads)
    return best, np.concatenate(used)
