"""Maximum Entropy Harmonic Grammar (Goldwater & Johnson): the weights that make the data likeliest."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from otdsl.arrays import Floats
from otdsl.diagnostics import error, warning
from otdsl.grammar.models import Values
from otdsl.learn.base import Control, Family, Learner
from otdsl.learn.maxent.blas import one_thread
from otdsl.learn.maxent.estimates import (
    WIDE,
    Agreement,
    Criteria,
    Dropped,
    agreement,
    criteria,
    loose_weights,
    ratio_test,
    standard_errors,
)
from otdsl.learn.maxent.folds import are_tokens, folds_of
from otdsl.learn.maxent.likelihood import Likelihood
from otdsl.learn.maxent.newton import Optimum, Prior, maximise, region_of
from otdsl.learn.maxent.run import MaxEntRun, Validation, loose_notes
from otdsl.learn.settings import Option, Settings, by_constraint, choice, flag, number, whole
from otdsl.learn.shared_options import NEGATIVE
from otdsl.tableaux import Observations, Tableaux

MU = Option("mu", by_constraint(number(most=1e6), 0.0), "0", "The mean of the Gaussian prior on a weight.")
SIGMA = Option(
    "sigma",
    by_constraint(number(least=1e-6, most=1e6), WIDE),
    "1000",
    "The standard deviation of the prior: σ, not σ². A smaller one holds a weight closer to mu.",
)
TESTS = Option("tests", flag, "no", "Whether to refit without each constraint, for a likelihood-ratio test.")
FOLDS = Option("folds", whole(least=2, most=10**6), None, "The number of folds in a cross-validation.")
SPLIT = Option(
    "split",
    choice("tokens", "inputs"),
    None,
    "What a fold holds out.",
    otherwise="tokens, or inputs if the counts are not whole",
)
RESTARTS = Option(
    "restarts", whole(least=0, most=10**5), "20", "With hidden structure, how many random starts to try at most."
)


class MaxEnt(Learner):
    """The learner `maxent`."""

    summary = "Maximum Entropy Harmonic Grammar"
    options = (MU, SIGMA, NEGATIVE, TESTS, FOLDS, SPLIT, RESTARTS)
    family = Family.MAXENT

    def __init__(self, tableaux: Tableaux, settings: Settings) -> None:
        super().__init__(tableaux, settings)
        self.size = len(tableaux.constraints)
        self.prior = Prior(np.array(settings[MU], np.float64), np.array(settings[SIGMA], np.float64) ** -2)
        self.region = region_of(self.size, settings[NEGATIVE], tableaux.always)

    @classmethod
    def check(cls, settings: Settings) -> None:
        if settings.get(SPLIT) and not settings.get(FOLDS):
            raise error("bad-setting", "split says how to cross-validate", settings.span(SPLIT), "add `folds: 10`")

    def _fit(self, likelihood: Likelihood, data: Observations, seed: int, tick: Callable[[], None]) -> Optimum:
        best = maximise(likelihood, self.prior, self.region, np.zeros(self.size), tick)
        if likelihood.parses:
            # Summed parses give the likelihood several peaks. None is higher than matching the data exactly.
            counts = data.overt_counts(self.tableaux)[data.matches[data.offsets[:-1]]]
            ceiling = data.counts @ np.log(counts / np.bincount(data.tableau, data.counts)[data.tableau])
            random = np.random.default_rng(seed)
            for _ in range(self.settings[RESTARTS]):
                if best.loss < 0.05 * data.counts.min() - ceiling:
                    break
                other = maximise(likelihood, self.prior, self.region, random.exponential(2, self.size), tick)
                best = other if other.loss < best.loss - 1e-9 else best
        return best

    @one_thread()
    def run(self, observations: Observations, control: Control) -> MaxEntRun:
        tableaux, likelihood = self.tableaux, Likelihood(self.tableaux, observations)
        whole = are_tokens(observations)
        if self.settings[TESTS] and not whole:
            message = "a likelihood-ratio test needs counts of tokens, and some counts are not whole numbers"
            raise error("bad-setting", message, self.settings.span(TESTS), "give the counts behind the proportions")
        fits, done = 1 + (self.settings.get(FOLDS) or 0), 0
        if self.settings[TESTS]:
            fits += self.size

        def fit(likelihood: Likelihood, data: Observations) -> Optimum:
            nonlocal done
            done += 1
            return self._fit(likelihood, data, control.seed, lambda: control.tick((done - 1) / fits))

        best = widest = fit(likelihood, observations)
        wide = Prior(self.prior.means, np.minimum(self.prior.precisions, WIDE**-2))
        if self.prior.precisions.max() > 1.001 * WIDE**-2:
            widest = maximise(likelihood, wide, self.region, best.weights, lambda: control.tick(1 / fits))
        loose, log_likelihood = loose_weights(widest, wide, likelihood), best.point.log_likelihood
        notes = loose_notes(loose, tableaux.names)
        if not best.converged:
            notes.append(warning("not-converged", "the weights have not converged", hint="try a smaller sigma"))
        if not whole:
            hint = "standard errors, AIC and BIC need counts of tokens, and are left out"
            notes.append(warning("fractional-counts", "some counts are not whole numbers", hint=hint))
        probabilities = np.zeros(len(tableaux.overt))
        probabilities[likelihood.rows] = np.exp(best.point.log_p)
        table, tokens = agreement(tableaux, observations, probabilities), float(observations.counts.sum())
        return MaxEntRun(
            model=Values("maxent", tuple(best.weights.tolist()), negative=self.region.negative),
            correct=self._correct(table),
            notes=tuple(notes),
            log_likelihood=log_likelihood,
            objective=-best.loss,
            converged=best.converged,
            tokens=tokens,
            errors=standard_errors(best, self.prior, loose) if whole else [None] * self.size,
            loose=loose,
            criteria=criteria(log_likelihood, self.size, tokens) if whole else Criteria(),
            agreement=table,
            tests=self._tests(observations, log_likelihood, fit) if self.settings[TESTS] else None,
            validation=self._validate(observations, control.seed, fit),
        )

    def _correct(self, table: Agreement) -> bool:
        """Say whether each observed form is likelier than all the unobserved forms of its input together."""
        owner, heard = self.tableaux.owner[table.forms], table.counts > 0
        wrong: Floats = np.bincount(owner, table.predicted * ~heard).astype(np.float64)
        return bool((table.predicted > wrong[owner] + 1e-9)[heard].all())

    def _tests(
        self, data: Observations, full: float, fit: Callable[[Likelihood, Observations], Optimum]
    ) -> list[Dropped | None]:
        # Where `always` rules out a weight of 0, the smaller model is no special case of the larger.
        barred = {higher for higher, _ in self.tableaux.always}
        if self.region.negative:
            barred |= {lower for _, lower in self.tableaux.always}

        def without(constraint: int) -> Dropped:
            marks = self.tableaux.marks.copy()
            marks[:, constraint] = 0
            return ratio_test(
                full, fit(Likelihood(replace(self.tableaux, marks=marks), data), data).point.log_likelihood
            )

        return [None if c in barred else without(c) for c in range(self.size)]

    def _validate(
        self, data: Observations, seed: int, fit: Callable[[Likelihood, Observations], Optimum]
    ) -> Validation | None:
        if not (folds := self.settings.get(FOLDS)):
            return None
        result = Validation(self.settings.get(SPLIT) or ("tokens" if are_tokens(data) else "inputs"), [], [])
        for training, held in folds_of(self.tableaux, data, folds, result.unit, seed, self.settings.span(FOLDS)):
            best = fit(Likelihood(self.tableaux, training), training)
            result.trained.append(best.point.log_likelihood)
            result.held_out.append(Likelihood(self.tableaux, held).at(best.weights).log_likelihood)
        return result
