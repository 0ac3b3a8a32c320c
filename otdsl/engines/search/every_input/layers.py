"""The candidates of many inputs as one lattice, in which an arc's depth is how much of the input has been read."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, Floats, Indices, offsets_of, ranges
from otdsl.engines.search.lattice import Lattice
from otdsl.engines.search.obstacles import UnsearchableError
from otdsl.kernels.lattices import END

INSERTS = -1  # what a label reads, where it reads nothing of the input
MAX_CELLS = 30_000_000  # of one array


class Work:
    """Counts the cells that are computed, so that a proof that is too large stops early."""

    def __init__(self, limit: int, poll: Callable[[], object]) -> None:
        self.left, self.poll = limit, poll

    def spend(self, cells: int) -> None:
        self.poll()
        self.left -= cells + 5000  # any operation on arrays costs about that much
        if self.left < 0 or cells > MAX_CELLS:
            raise UnsearchableError("the proof grows too large")


class Arcs(NamedTuple):
    """The arcs of one layer that read one letter, in the order of their targets. Nodes are numbered by layer."""

    numbers: Indices  # in the lattice
    sources: Indices
    targets: Indices

    def carry(self, values: Floats, costs: Floats, size: int, work: Work) -> Floats:
        """Return each target's least value, never below 0. `values` has a row for each node."""
        work.spend(max(len(self.numbers), size) * values.shape[1])
        found = np.full((size, values.shape[1]), np.inf)
        if len(self.numbers):
            starts = np.flatnonzero(np.diff(self.targets, prepend=-1))
            offers = values[self.sources] + costs[self.numbers, None]
            found[self.targets[starts]] = np.maximum(np.minimum.reduceat(offers, starts), 0)
        return found


class Layer(NamedTuple):
    """The nodes at one depth, and the arcs that leave them."""

    size: int
    insertions: Arcs
    onward: dict[int, Arcs]  # by letter; they lead to the next layer
    endings: Arcs  # their target is 0

    def closed(self, values: Floats, costs: Floats, work: Work) -> Floats:
        """Return the least values after any number of insertions."""
        while True:
            lower = np.minimum(values, self.insertions.carry(values, costs, self.size, work))
            if np.array_equal(lower, values):
                return values
            values = lower


class LayeredLattice:
    """Every arc is on some path, and no node has two arcs with one label."""

    def __init__(self, lattice: Lattice, depths: Array, reads: Indices) -> None:
        self.lattice, self.depths = lattice, depths
        self.reads = reads  # for each label, a letter of the input or INSERTS

    @classmethod
    def of_arcs(cls, sources: Array, targets: Array, labels: Array, depths: Array, reads: Indices) -> "LayeredLattice":
        """Keep the arcs that are on some path, and number the nodes in one fixed way."""
        order = np.lexsort((labels, sources))
        first = offsets_of(np.bincount(sources, minlength=max(END, targets.max(initial=0)) + 1))
        lattice = Lattice(*(part.astype(np.int32) for part in (first, targets[order], labels[order])))
        trimmed, kept, _ = lattice.cheapest(np.zeros(len(order)))
        return cls(trimmed, depths[order][kept], reads)

    @cached_property
    def key(self) -> tuple[bytes, ...]:
        """Equal for two minimal lattices that have the same paths."""
        return tuple(part.tobytes() for part in self.lattice)

    @cached_property
    def layers(self) -> list[Layer]:
        """The start is node 0 of the first layer. The last layer is empty."""
        sources, targets, letters = self.lattice.sources, self.lattice.targets, self.reads[self.lattice.labels]
        by_depth = [np.flatnonzero(self.depths == depth) for depth in range(self.depths.max(initial=0) + 2)]
        nodes = [np.unique(sources[own]) for own in by_depth]
        places = np.zeros(len(self.lattice.first), np.intp)
        for own in nodes:
            places[own] = np.arange(len(own))

        def arcs(numbers: Indices) -> Arcs:
            numbers = numbers[np.argsort(targets[numbers], kind="stable")]
            return Arcs(numbers, places[sources[numbers]], places[targets[numbers]])

        layers = []
        for own, members in zip(by_depth, nodes, strict=True):
            going_on = own[targets[own] != END]
            by_letter = {each: going_on[letters[going_on] == each] for each in np.unique(letters[going_on]).tolist()}
            insertions = arcs(by_letter.pop(INSERTS, own[:0]))
            onward = {letter: arcs(numbers) for letter, numbers in by_letter.items()}
            layers.append(Layer(len(members), insertions, onward, arcs(own[targets[own] == END])))
        return layers

    def includes(self, other: "LayeredLattice") -> bool:
        """Whether each path of another lattice is one of this lattice's, whose arcs are in the order of `of_arcs`."""
        own, theirs, width = self.lattice, other.lattice, len(self.reads)
        keys = own.sources.astype(np.int64) * width + own.labels
        seen = frontier = np.zeros(1, np.int64)
        while len(frontier):
            here, there = np.divmod(frontier, len(theirs.first))
            sizes = np.diff(theirs.first)[there].astype(np.intp)
            arcs = ranges(theirs.first[there].astype(np.intp), sizes)
            wanted = np.repeat(here, sizes) * width + theirs.labels[arcs]
            if not np.isin(wanted, keys).all():
                return False
            pairs = own.targets[np.searchsorted(keys, wanted)].astype(np.int64) * len(theirs.first)
            frontier = np.setdiff1d(pairs + theirs.targets[arcs], seen)
            seen = np.concatenate([seen, frontier])
        return True
