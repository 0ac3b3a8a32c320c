"""`otdsl test`: running the `expect` lines."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from otdsl.analysis import Analysis
from otdsl.api.result import Result
from otdsl.compiler import widening
from otdsl.compiler.expectations import Verdict, verdicts
from otdsl.diagnostics import Diagnostic
from otdsl.syntax.layout import blank
from otdsl.wording import bracketed_forms

if TYPE_CHECKING:
    from rich.console import RenderableType

MOST_SHOWN = 20


class Checked(NamedTuple):
    analysis: Analysis
    verdicts: Sequence[Verdict]
    shifts: Sequence[widening.Shift] | None  # None without widening

    @property
    def failures(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.fault]


class Tested(Result):
    __test__ = False  # pytest would collect it for its name

    def __init__(self, files: Sequence[Checked], errors: Sequence[Diagnostic] = ()) -> None:
        self.files = files
        self.diagnostics = (*errors, *(warning for file in files for warning in file.analysis.warnings))

    @property
    def ok(self) -> bool:
        return not any(file.failures or file.shifts for file in self.files)

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "file": file.analysis.name,
                "line": verdict.line.span.source.place(verdict.line.span.start)[0],
                "input": file.analysis.tableaux.inputs[verdict.line.tableau],
                "expected": [chain[-1].text for chain in verdict.line.derivations],
                "outputs": list(verdict.outputs),
                "passed": not verdict.fault,
                "fault": verdict.fault,
            }
            for file in self.files
            for verdict in file.verdicts
        ]

    def content(self) -> dict[str, Any]:
        tests = self.records()
        passed = sum(test["passed"] for test in tests)
        shifts = [{"file": file.analysis.name, **shift._asdict()} for file in self.files for shift in file.shifts or ()]
        return {"passed": passed, "failed": len(tests) - passed, "tests": tests, "widened": shifts}

    def __rich__(self) -> "RenderableType":
        from rich.console import Group

        return Group(*(part for file in self.files for part in _story(file)))


def _story(file: Checked) -> Iterator["RenderableType"]:
    from rich.text import Text

    analysis, failures = file.analysis, file.failures
    for verdict in failures[:MOST_SHOWN]:
        span = verdict.line.span
        place = f"{span.source.name}:{span.source.place(span.start)[0]}"
        yield Text.assemble(("FAILED ", "bold red"), (place, "dim"), "  ", " ".join(blank(span.text).split()))
        yield Text(f"  {verdict.fault}")
        yield from _small_tableau(analysis, verdict)
        yield ""
    for shift in (file.shifts or ())[:MOST_SHOWN]:
        yield Text.assemble(("CHANGED ", "bold red"), f"{shift.input}: {bracketed_forms(shift.before)}")
        gained = [form for form in shift.after if form not in shift.before]
        yield Text(
            f"  with wider bounds: {bracketed_forms([*gained, *(form for form in shift.after if form not in gained)])}"
        )
    passed = len(file.verdicts) - len(failures)
    summary = (
        f"{passed:,} passed" + f", {len(failures):,} failed" * bool(failures) if file.verdicts else "no expect lines"
    )
    if file.shifts is not None:
        raised = analysis.compiled and widening.bounds(analysis.compiled)
        changed = f"wider bounds change the winners of {len(file.shifts):,} input{'s' * (len(file.shifts) != 1)}"
        summary += "; " + (
            changed if file.shifts else "wider bounds change no winner" if raised else "no bound to widen"
        )
    colour = "bold red" if failures or file.shifts else "bold green" if file.verdicts else "yellow"
    yield Text.assemble(f"{analysis.name}: ", (summary, colour))


def _small_tableau(analysis: Analysis, verdict: Verdict) -> Iterator["RenderableType"]:
    """The best candidate of each expected form, beside those that beat it or tie with it."""
    import numpy as np

    from otdsl.render.backends.terminal import TerminalTableau
    from otdsl.render.tableau.builder import TableauBuilder
    from otdsl.render.tableau.row_selection import by_merit
    from otdsl.tableaux import Observations

    tableaux, tableau, expected = verdict.tableaux, verdict.tableau, np.array(verdict.expected, np.int64)
    if tableaux is None:
        return
    wanted = Observations(np.array([tableau]), np.ones(1), np.array([0, len(expected)]), expected)
    builder = TableauBuilder(tableaux, analysis.model, expected=wanted if len(expected) else None, among=[tableau])
    ranked = by_merit(builder, builder.order, tableau)
    readings = ranked[np.isin(ranked, expected)]
    best = readings[np.sort(np.unique(tableaux.overt[readings], return_index=True)[1])].tolist()
    rivals = [winner for winner in verdict.winners if winner not in verdict.expected]
    yield TerminalTableau(builder.layout(tableau, [*best, *rivals[:4]]))


def check_expectations(analysis: Analysis, widen: bool = False) -> Checked:
    return Checked(analysis, verdicts(analysis), widening.widen(analysis) if widen else None)
