"""What a MaxEnt fit reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from otdsl.diagnostics import Diagnostic, warning
from otdsl.learn.base import Run
from otdsl.learn.maxent.estimates import Agreement, Criteria, Dropped, Looseness
from otdsl.tableaux import Tableaux
from otdsl.wording import and_more

_LOOSE = {
    "idle": "no input with data has candidates that differ on it, so its weight is the prior's",
    "confounded": "other constraints can mimic its marks exactly, so the prior shares the weight out among them",
    "flat": "very different weights fit about as well, as when a form never occurs, so the prior sets its size",
}


class Validation(NamedTuple):
    """The result of a cross-validation."""

    unit: str  # tokens or inputs
    trained: list[float]  # each fold's log likelihood of the data it was fitted to
    held_out: list[float]


@dataclass(frozen=True, kw_only=True)
class MaxEntRun(Run):
    """The fitted weights, with their errors and the measures of fit."""

    objective: float  # the log likelihood less the prior's penalty
    converged: bool
    tokens: float
    errors: Sequence[float | None]
    loose: Mapping[int, Looseness]
    criteria: Criteria
    agreement: Agreement
    tests: Sequence[Dropped | None] | None
    validation: Validation | None

    def content(self, tableaux: Tableaux) -> dict[str, Any]:
        names, checked = tableaux.names, self.validation
        rows = zip(*(column.tolist() for column in self.agreement), strict=True)
        return {
            "objective": self.objective,
            "converged": self.converged,
            "tokens": self.tokens,
            **self.criteria._asdict(),
            "standard_errors": dict(zip(names, self.errors, strict=True)),
            "unfixed": {names[c]: why for c, why in self.loose.items()},
            "tests": self.tests and {name: t and t._asdict() for name, t in zip(names, self.tests, strict=True)},
            "cross_validation": checked and {**checked._asdict(), "log_likelihood": sum(checked.held_out)},
            "fit": [
                {
                    "input": tableaux.inputs[tableaux.owner[form]],
                    "overt": tableaux.labels.overt(form),
                    "count": count,
                    "observed": observed,
                    "predicted": predicted,
                }
                for form, count, observed, predicted in rows
            ],
        }

    def columns(self, constraint: int) -> dict[str, Any]:
        cells = {"standard_error": self.errors[constraint], "unfixed": self.loose.get(constraint)}
        if self.tests:
            test = self.tests[constraint]
            cells |= {"chi_square": test.chi_square if test else None, "p": test.p if test else None}
        held_out = {"held_out_log_likelihood": sum(self.validation.held_out)} if self.validation else {}
        return cells | self.criteria._asdict() | held_out


def loose_notes(loose: Mapping[int, Looseness], names: Sequence[str]) -> list[Diagnostic]:
    notes = []
    for why, hint in _LOOSE.items():
        if named := [names[c] for c in loose if loose[c] == why]:
            message = f"the data cannot fix the weight of {and_more(named, 12)}"
            notes.append(warning(f"{why}-weight", message, hint=("for each, " if len(named) > 1 else "") + hint))
    return notes
