"""What a gradual run reports."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from otdsl.arrays import Array, Floats, Indices
from otdsl.grammar.models import Values
from otdsl.learn.base import Run
from otdsl.learn.gradual.convergence import Obstacles
from otdsl.models.weighted import maxent_probabilities
from otdsl.tableaux import Tableaux


@dataclass(frozen=True, kw_only=True)
class GradualRun(Run):
    """The learned values, their course over time, and what the grammar said on the way."""

    model: Values
    converged: bool
    diverged: bool
    agreement: float  # the share of the grammar's outputs that can be paired off with observed words
    obstacles: Obstacles
    trials: Floats  # at which the values were recorded; a run that stopped early keeps its last values
    history: Array  # trials × constraints, in single precision
    snapshots: tuple[int, ...]  # their trials
    grammars: Floats  # the values at each snapshot, and then the last
    said: Indices  # the candidates that some of those grammars were seen to give
    shares: Floats  # grammars × said; empty in MaxEnt, where nothing need be sampled

    def outputs(self, grammar: int, tableaux: Tableaux) -> Floats:
        """Return the probability of each candidate at a snapshot, or at the end for -1."""
        if self.model.framework == "maxent":
            return maxent_probabilities(self.grammars[grammar], tableaux)
        return np.bincount(self.said, self.shares[grammar], len(tableaux.marks)).astype(np.float64)

    def probabilities(self, tableaux: Tableaux) -> Floats:
        return self.outputs(-1, tableaux)

    def content(self, tableaux: Tableaux) -> dict[str, Any]:
        return {"converged": self.converged, "diverged": self.diverged, "agreement": self.agreement}

    def columns(self, constraint: int) -> dict[str, Any]:
        values = zip(self.snapshots, self.grammars[:, constraint].tolist(), strict=False)
        passed = {f"value_at_{trial}": value for trial, value in values}
        return {**passed, "converged": self.converged, "diverged": self.diverged, "agreement": self.agreement}
