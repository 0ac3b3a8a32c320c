"""The best candidates under weights, and MaxEnt's sum over all of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, Bools, Floats
from otdsl.engines.search.lattice import Lattice
from otdsl.engines.search.machines import ConstraintMachine
from otdsl.kernels import lattices
from otdsl.kernels.ties import TIE

SUM_ERROR = 1e-10  # the most that ceilings on counts may add to a sum, as a share of it
MAX_ARC_VISITS = 400_000_000  # before a sum that has not settled is given up


class WeighedLattice(NamedTuple):
    """A lattice in which each arc knows its weighted marks."""

    lattice: Lattice
    slacks: Floats  # how much worse the best path through an arc is than the best from its source
    least: float  # the weighted marks of the best candidate
    understated: dict[ConstraintMachine, Bools]  # the arcs at which each machine is at its ceiling

    @classmethod
    def of(
        cls, lattice: Lattice, constraints: Sequence[ConstraintMachine], weights: Sequence[float]
    ) -> "WeighedLattice":
        costs = np.zeros(len(lattice.targets))
        understated: dict[ConstraintMachine, Bools] = {}
        weighted = [(machine, weight) for machine, weight in zip(constraints, weights, strict=True) if weight]
        for machine, weight in sorted(weighted, key=lambda pair: len(pair[0].transducer.successors)):
            lattice, cells, origins = machine.weigh(lattice)
            costs = costs[origins] + weight * machine.transducer.marks[cells]
            understated = {other: flags[origins] for other, flags in understated.items()}
            if machine.transducer.understated.any() and (flags := machine.transducer.understated[cells]).any():
                understated[machine] = flags
        left = lattices.distances(lattice.first, lattice.targets, costs)
        return cls(lattice, np.maximum(costs + left[lattice.targets] - left[lattice.sources], 0), left[0], understated)

    def best(self) -> tuple[Lattice, Array]:
        """Return the best candidates, with any that only rounding sets apart from them, and their arcs."""
        return self.lattice.cheapest(np.where(self.slacks > TIE * max(1, self.least), 1.0, 0.0))[:2]

    def total(self, without: Bools | None = None) -> float:
        """Return the sum of exp(harmony), as a multiple of the best candidate's. It is infinite if it diverges."""
        factors = np.exp(-self.slacks)
        if without is not None:
            factors[without] = 0
        sweeps = min(5000, max(200, MAX_ARC_VISITS // len(factors)))
        return float(lattices.path_sums(self.lattice.first, self.lattice.targets, factors, sweeps)[0])

    def near_best(self, margin: float, limit: int) -> Array:
        """Return all the candidates within some margin of the best: the one given, or less if they are too many."""
        while True:
            paths, whole = self.lattice.paths(limit, self.slacks, margin)
            if whole or margin < 0.01:
                return paths
            margin *= 0.7


def weigh(
    lattice: Lattice, constraints: Sequence[ConstraintMachine], weights: Sequence[float], summed: bool
) -> tuple[WeighedLattice, float]:
    """Raise ceilings until they touch no winner and, if `summed`, do not alter the sum. Return its logarithm too."""
    while True:
        weighed = WeighedLattice.of(lattice, constraints, weights)
        _, arcs = weighed.best()
        low = [machine for machine, flags in weighed.understated.items() if flags[arcs].any()]
        if not low and not summed:
            return weighed, 0.0
        if not low:
            # With the understated arcs the sum is too high, and without them too low.
            most = weighed.total()
            if (
                most == np.inf
                and weighed.understated
                and weighed.total(np.any([*weighed.understated.values()], axis=0)) < most
            ):
                low = list(weighed.understated)
            elif most < np.inf:
                low = [
                    each for each, flags in weighed.understated.items() if weighed.total(flags) < most * (1 - SUM_ERROR)
                ]
            if not low:
                return weighed, float(np.log(most)) - weighed.least
        for machine in low:
            machine.raise_ceiling()
