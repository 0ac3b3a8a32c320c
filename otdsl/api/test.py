"""`otdsl test`: running the `expect` lines."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from otdsl.api.result import Result
from otdsl.diagnostics import Diagnostic, error
from otdsl.run import widening
from otdsl.run.analysis import Analysis
from otdsl.run.expectations import Verdict, verdicts
from otdsl.syntax.layout import blank
from otdsl.wording import bracketed_forms, counted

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

    @property
    def widened(self) -> bool:
        """Whether any bound was raised."""
        run = self.analysis.run
        return self.shifts is not None and run is not None and widening.has_bounds(run.grammar)


class Tested(Result):
    __test__ = False  # pytest would collect it for its name

    def __init__(self, files: Sequence[Checked], errors: Sequence[Diagnostic] = ()) -> None:
        if not errors and not any(file.verdicts or file.widened for file in files):
            names = ", ".join(file.analysis.name for file in files)
            hint = "add a line such as `expect /pat/ -> [pa]`; `data` are not tests, and `extend` takes over none"
            raise error("no-tests", f"there is nothing to test: no `expect` line is in {names}", hint=hint)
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
    colour = "yellow"
    if failures or file.shifts:
        colour = "bold red"
    elif file.verdicts:
        colour = "bold green"
    yield Text.assemble(f"{analysis.name}: ", (_summary(file), colour))


def _summary(file: Checked) -> str:
    summary = "no expect lines"
    if file.verdicts:
        summary = f"{len(file.verdicts) - len(file.failures):,} passed"
    if file.failures:
        summary += f", {len(file.failures):,} failed"
    if file.shifts is None:
        return summary
    if file.shifts:
        return f"{summary}; wider bounds change the winners of {counted(len(file.shifts), 'input')}"
    if file.widened:
        return f"{summary}; wider bounds change no winner"
    return f"{summary}; no bound to widen"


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
    builder = TableauBuilder(
        tableaux, analysis.model, expected=wanted if len(expected) else None, among=[tableau], count_orders=False
    )
    ranked = by_merit(builder, builder.order, tableau)
    readings = ranked[np.isin(ranked, expected)]
    best = readings[np.sort(np.unique(tableaux.overt[readings], return_index=True)[1])].tolist()
    rivals = [winner for winner in verdict.winners if winner not in verdict.expected]
    yield TerminalTableau(builder.layout(tableau, [*best, *rivals[:4]]))


def check_expectations(analysis: Analysis, widen: bool = False) -> Checked:
    return Checked(analysis, verdicts(analysis), widening.widen(analysis) if widen else None)
