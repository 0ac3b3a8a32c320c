"""Dealing data into the folds of a cross-validation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from otdsl.arrays import Floats
from otdsl.diagnostics import Span, error
from otdsl.tableaux import Observations, Tableaux

MAX_TOKENS = 10**9


def are_tokens(data: Observations) -> bool:
    """Say whether the counts are whole, and so not proportions."""
    return bool((data.counts == np.rint(data.counts)).all())


def _with_counts(data: Observations, counts: Floats) -> Observations:
    return replace(data, counts=counts, columns={}, spans=()).select(np.flatnonzero(counts))


def folds_of(
    tableaux: Tableaux, data: Observations, folds: int, unit: str, seed: int, span: Span | None
) -> Iterator[tuple[Observations, Observations]]:
    """Yield the data to train on and the data held out. Each of the `tokens`, or `inputs`, is held out once."""
    if unit == "tokens" and not (are_tokens(data) and data.counts.sum() < MAX_TOKENS):
        message = f"tokens can be held out only where the counts are whole and come to less than {MAX_TOKENS:,}"
        raise error("bad-setting", message, span, "hold out whole inputs with `split: inputs`")
    # Tableaux that share an input go together, or the learner would be tested on what it was trained on.
    inputs, place = np.unique(tableaux.first_with_input[data.tableau], return_inverse=True)
    left = data.counts.astype(np.int64) if unit == "tokens" else np.ones(len(inputs), np.int64)
    if left.sum() < folds:
        raise error("bad-setting", f"{folds:,} folds need as many {unit}, and the data have {left.sum():,}", span)
    random = np.random.default_rng(seed)
    for remaining in range(folds, 0, -1):
        drawn = random.multivariate_hypergeometric(left, int(left.sum()) // remaining)
        left = left - drawn
        held = drawn.astype(np.float64) if unit == "tokens" else data.counts * drawn[place]
        yield _with_counts(data, data.counts - held), _with_counts(data, held)
