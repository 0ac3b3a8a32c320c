"""`otdsl learn --report`: one page that holds a whole job of learning, and needs no other file."""

from pathlib import Path

from otdsl.api.explain import explain
from otdsl.api.learned import Learned
from otdsl.api.repeat import Recipe
from otdsl.diagnostics import OtdslError
from otdsl.grammar.models import Ranking
from otdsl.learn.base import Fit
from otdsl.render.diagrams.hasse import Diagram
from otdsl.render.learners.job import MAX_DESCRIBED
from otdsl.render.results.report import page
from otdsl.run.analysis import Analysis
from otdsl.saving import check_place, write_file


def _diagram(analysis: Analysis, fit: Fit) -> Diagram | None:
    """Return the necessary rankings, where the learner found one plain ranking for all the data."""
    if not any(isinstance(run.model, Ranking) and not run.model.clones for run in fit.runs):
        return None
    try:
        explained = explain(analysis._replace(observations=fit.observations, learning=None))
        return explained.diagram if explained.ok else None
    except OtdslError as problem:
        if problem.diagnostics[0].code != "too-many-disjunctions":
            raise
        return None  # the rest of the report still stands


def report_html(analysis: Analysis, result: Learned) -> str:
    recipe = Recipe(analysis, result)
    notes = (f"{note.message} ({note.hint})" if note.hint else note.message for note in result.diagnostics)
    warnings = list(map(recipe.private, notes))
    return page(
        result.fits,
        [_diagram(analysis, fit) for fit in result.fits[:MAX_DESCRIBED]],
        name=recipe.name,
        settings=result.settings,
        reason=result.reason,
        warnings=warnings,
        versions=recipe.versions,
        command=recipe.command,
        copies=list(recipe.copies()),
    )


def write_report(analysis: Analysis, result: Learned, path: str | Path, *, force: bool = False) -> None:
    check_place(Path(path), analysis.files)
    write_file(path, report_html(analysis, result), inputs=analysis.files, force=force)
