"""What a gradual run has to say about its data and about how it ended."""

from typing import NamedTuple

import numpy as np

from otdsl.arrays import Bools, Floats, Indices
from otdsl.diagnostics import Diagnostic, warning
from otdsl.tableaux import Observations, Tableaux
from otdsl.wording import and_more

CLOSE_ENOUGH = 0.9  # the agreement with variable data that counts as converged
BEYOND_CHANCE = 5  # standard deviations of a random walk
STEADY = 0.005  # steps in one direction for each word heard


class Obstacles(NamedTuple):
    """The observed forms that cause errors however long learning goes on, each as one of its candidates."""

    bounded: Indices
    tied: Indices  # under a ranking, another form with the same marks takes part of their share
    ceiling: float | None  # the agreement that no ranking can exceed; None for weights


def bounded_note(tableaux: Tableaux, data: Observations, bounded: Indices, ranked: bool) -> Diagnostic:
    def describe(datum: int) -> str:
        return f"{tableaux.inputs[data.tableau[datum]]} → [{tableaux.labels.overt(data.parses(datum)[0])}]"

    count = len(bounded)
    subject = f"{count:,} observed forms are" if count > 1 else "an observed form is"
    message = f"{subject} harmonically bounded: {and_more([describe(d) for d in bounded[:4]], 4, count)}"
    hint = f"no {'ranking' if ranked else 'weighting'} prefers such a form, so it causes errors to the end of learning"
    return warning("bounded-datum", message, data.span(bounded[0]), hint)


def drifting(moved: Floats, squares: Floats, reach: Floats) -> Bools:
    """Say which values went further than errors that balance out would take them. `reach` is a step for each word."""
    return np.asarray(np.abs(moved) > np.maximum(BEYOND_CHANCE * np.sqrt(squares), STEADY * reach))


def runaway(start: Floats, end: Floats, unit: float) -> Bools:
    """Say which values have left more room than a ranking with 10 units between neighbours needs."""
    room = 10 * unit * len(start)
    return np.asarray((end > start.max() + room) | (end < start.min() - room))


def divergence_note(names: list[str], end: Floats, away: Bools, bounded: bool, symmetric: bool) -> Diagnostic:
    farthest = sorted(np.flatnonzero(away), key=lambda c: -abs(end[c]))
    values = and_more([f"{names[c]} has reached {end[c]:,.0f}" for c in farthest], 4)
    hint = "no grammar of this kind may fit the data: `--learner rcd` shows a conflict, if there is one"
    if bounded:
        hint = "a harmonically bounded form moves its constraints without end"
    elif symmetric:
        hint = "try `update: magri` or the learner noisy-hg, which converge where the symmetric rule may not"
    return warning("diverged", f"learning diverges and has not converged: {values}", hint=hint)


def unsettled_note(names: list[str], moved: Floats, drifts: Bools, agreement: float, variable: bool) -> Diagnostic:
    motions = []
    for way, moving in (("rising", drifts & (moved > 0)), ("falling", drifts & (moved < 0))):
        if moving.any():
            motions.append(f"still {way}: {and_more([names[c] for c in np.flatnonzero(moving)], 4)}")
    share = f"{min(agreement, 0.999):.1%} of its outputs agree with the data"
    wrong = "" if variable or motions else "the grammar gets some forms wrong, and "
    message = "; ".join([f"learning has not converged: {wrong}{share}", *motions])
    return warning("not-converged", message)
