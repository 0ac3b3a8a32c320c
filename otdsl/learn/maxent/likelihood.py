"""The log likelihood of data under MaxEnt, with its slope and curvature. A datum sums over its parses."""

from typing import NamedTuple

import numpy as np

from otdsl.arrays import Floats, Indices, offsets_of, ranges
from otdsl.models.weighted import log_shares
from otdsl.tableaux import Observations, Tableaux


class _Sums:
    """Σ count · log Σ exp(−weights · marks), over runs of rows."""

    def __init__(self, marks: Floats, offsets: Indices, counts: Floats) -> None:
        self.marks, self.offsets, self.counts = np.ascontiguousarray(marks.T), offsets, counts
        self.spread = np.repeat(counts, np.diff(offsets))

    def at(self, weights: Floats) -> tuple[float, Floats]:
        """Return the value, and the log of each row's share of its run."""
        shares, totals = log_shares(-weights @ self.marks, self.offsets)
        return float(self.counts @ totals), shares

    def moments(self, log_p: Floats) -> tuple[Floats, Floats]:
        """Return the expected marks and their covariance, each summed over the data."""
        marks, starts, spread = self.marks, self.offsets[:-1], self.spread
        if len(log_p) > 2000 and 2 * len(likely := np.flatnonzero(log_p > -40)) < len(log_p):
            # The others are below rounding, and in a large table they are nearly all.
            marks, starts = marks[:, likely], np.searchsorted(likely, starts)
            spread, log_p = spread[likely], log_p[likely]
        weighted = marks * np.exp(log_p)
        means = np.add.reduceat(weighted, starts, axis=1)
        weighted *= spread
        return means @ self.counts, weighted @ marks.T - (means * self.counts) @ means.T


class Point(NamedTuple):
    """The likelihood at one set of weights."""

    log_likelihood: float
    log_p: Floats  # of each candidate in the tableaux with data
    log_parse: Floats | None  # of each parse of a datum that has several, given that datum


class Likelihood:
    """The log likelihood of some data, as a function of the weights."""

    def __init__(self, tableaux: Tableaux, data: Observations) -> None:
        used, first, place = np.unique(data.tableau, return_index=True, return_inverse=True)
        sizes, parses = np.diff(tableaux.offsets)[used], np.diff(data.offsets)
        self.rows, offsets = ranges(tableaux.offsets[used], sizes), offsets_of(sizes)
        # Counted from an observed form, a likely candidate's marks are small, and its variance is not lost to rounding.
        marks = tableaux.marks[self.rows].astype(np.float64)
        marks -= np.repeat(tableaux.marks[data.matches[data.offsets[first]]], sizes, axis=0)
        self.totals = np.bincount(place, data.counts).astype(np.float64)
        self.candidates = _Sums(marks, offsets, self.totals)
        matched, plain = np.searchsorted(self.rows, data.matches), parses == 1
        self.observed = data.counts[plain] @ marks[matched[data.offsets[:-1][plain]]]
        self.parses = None
        if not plain.all():
            self.parses = _Sums(
                marks[matched[np.repeat(~plain, parses)]], offsets_of(parses[~plain]), data.counts[~plain]
            )

    def at(self, weights: Floats) -> Point:
        total, log_p = self.candidates.at(weights)
        heard, log_parse = self.parses.at(weights) if self.parses else (0.0, None)
        return Point(min(0.0, heard - float(self.observed @ weights) - total), log_p, log_parse)

    def derivatives(self, point: Point) -> tuple[Floats, Floats]:
        """Return the gradient and the Hessian of the negative log likelihood."""
        expected, curvature = self.candidates.moments(point.log_p)
        if self.parses and point.log_parse is not None:
            heard, hidden = self.parses.moments(point.log_parse)
            expected, curvature = expected - heard, curvature - hidden
        return self.observed - expected, curvature
