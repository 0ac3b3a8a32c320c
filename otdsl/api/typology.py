"""`otdsl typology`: every language that the constraints can give on a file's inputs."""

import io
import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from otdsl.api.result import Result
from otdsl.diagnostics import error, unknown, warning
from otdsl.formats.spreadsheet import write_cell
from otdsl.formats.typed import numbered
from otdsl.logic.erc.fred import erc_json
from otdsl.render.results.typology import TypologyText, conditions_texts, output_text
from otdsl.run.analysis import Analysis
from otdsl.saving import is_stream, write_file

if TYPE_CHECKING:
    from rich.console import RenderableType

    from otdsl.logic.typology.languages import Typology


def output_format(path: str | Path) -> str:
    ending = Path(path).suffix[1:].lower() or "txt" * is_stream(Path(path))
    if ending not in ("txt", "json", "csv"):
        hint = "end its name in .txt or .json for the whole result, or in .csv for a table of the languages"
        raise error("unknown-format", f"cannot tell what to write to {path}", hint=hint)
    return ending


class _Row(NamedTuple):
    """A language in the table of languages."""

    number: int
    rankings: int | None
    share: float | None
    conditions: str
    outputs: list[int]


class Surveyed(Result):
    def __init__(self, analysis: Analysis, survey: "Typology") -> None:
        self.analysis, self.survey = analysis, survey
        self.matching = survey.matching(analysis.observations or analysis.expected)
        self.diagnostics = analysis.warnings
        if survey.ranked.rankings is None:
            message = (
                "the rankings behind each language were not counted: under these fixed rankings that passes the limit"
            )
            self.diagnostics += (warning("uncounted", message, hint="the languages are complete all the same"),)

    def __len__(self) -> int:
        return len(self.survey)

    def _share(self, grammars: list[int]) -> dict[str, Any]:
        count = self.survey.rankings(grammars)
        return {"rankings": count, "share": None if count is None else count / self.survey.ranked.total}

    def _languages(self) -> Iterator[dict[str, Any]]:
        survey, names = self.survey, self.analysis.tableaux.names
        forms, condition = cache(survey.forms), cache(lambda erc: erc_json(erc, names))

        def grammar(g: int) -> dict[str, Any]:
            ranked = g < len(survey.ranked.outputs)
            return {
                "outputs": [forms(output) for output in survey.grammars[g].tolist()],
                **self._share([g]),
                "conditions": list(map(condition, survey.ranked.conditions(g))) if ranked else None,
                **(
                    {}
                    if survey.weights is None
                    else {"weights": dict(zip(names, survey.weights[g].tolist(), strict=True))}
                ),
            }

        for language in range(len(survey)):
            grammars = survey.members(language)
            flags = {"only_hg": not survey.rankable[language], "fits_data": bool(self.matching[language])}
            if survey.collapsed:
                heard = [forms(output, True) for output in survey.outputs[language].tolist()]
                yield {"outputs": heard, **self._share(grammars), **flags, "grammars": list(map(grammar, grammars))}
            else:
                yield grammar(language) | flags

    def _about(self) -> dict[str, Any]:
        survey, tableaux, order = self.survey, self.analysis.tableaux, self.survey.universals
        keys = {"contender": "contenders"}

        def mapping(output: int) -> dict[str, Any]:
            return {"input": tableaux.inputs[tableaux.owner[output]], "output": survey.forms(output, survey.collapsed)}

        return {
            "model": "ot" if survey.weights is None else "hg",
            "collapsed": survey.collapsed,
            "constraints": tableaux.names,
            "inputs": list(tableaux.inputs),
            "rankings": survey.ranked.total,
            "candidates": [
                {"input": tableaux.inputs[t]}
                | {
                    keys.get(status, status.replace(" ", "_")): list(map(tableaux.labels.form, candidates))
                    for status, candidates in survey.by_status(t).items()
                }
                for t in range(len(tableaux))
            ],
            "t_order": order
            and [
                {"mappings": list(map(mapping, outputs)), "implies": np.flatnonzero(implied).tolist()}
                for outputs, implied in zip(order.classes, order.implies, strict=True)
            ],
        }

    def content(self) -> dict[str, Any]:
        return self._about() | {"languages": list(self._languages())}

    def _titles(self) -> list[str]:
        return numbered(["language", "rankings", "share", "conditions", *self.analysis.tableaux.inputs])

    def _rows(self) -> Iterator[_Row]:
        survey = self.survey
        members = [survey.members(language) for language in range(len(survey))]
        texts = conditions_texts(survey, [grammar for grammars in members for grammar in grammars])
        for number, (grammars, outputs) in enumerate(zip(members, survey.outputs, strict=True), 1):
            count = survey.rankings(grammars)
            share = None if count is None else count / survey.ranked.total
            yield _Row(number, count, share, " | ".join(islice(texts, len(grammars))), outputs.tolist())

    def records(self) -> list[dict[str, Any]]:
        """One row for each language, with a column for each input."""
        titles, text = self._titles(), cache(lambda output: output_text(self.survey, output))
        return [dict(zip(titles, (*figures, *map(text, outputs)), strict=True)) for *figures, outputs in self._rows()]

    def _csv(self) -> bytes:
        """The same table, with no record kept and each form quoted only once, since there may be a million rows."""
        cell = cache(lambda output: write_cell(output_text(self.survey, output)))
        table = io.BytesIO()
        with io.TextIOWrapper(table, "utf-8", "backslashreplace", newline="") as lines:
            lines.write(",".join(map(write_cell, self._titles())) + "\n")
            for number, count, share, conditions, outputs in self._rows():
                figures = "," if count is None else f"{count},{share}"
                lines.write(f"{number},{figures},{write_cell(conditions)},{','.join(map(cell, outputs))}\n")
            lines.flush()
            return table.getvalue()

    def __rich__(self) -> "RenderableType":
        from rich.console import Group

        return Group(*TypologyText(self.survey, self.analysis.name, self.matching, whole=False).parts())

    def export(self, to: str) -> str:
        """Return the whole result as `txt` or `json`, or the languages as `csv`."""
        if to == "txt":
            return "\n".join(TypologyText(self.survey, self.analysis.name, self.matching, whole=True).lines()) + "\n"
        if to == "json":
            return json.dumps(self.to_json(), ensure_ascii=False) + "\n"
        if to == "csv":
            return self._csv().decode()
        raise unknown("format", to, ("txt", "json", "csv"))

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write the same to a file, whose ending tells the format."""
        to = output_format(path)
        content = self._csv() if to == "csv" else self.export(to)
        write_file(path, content, inputs=self.analysis.files, force=force)


def typology(
    analysis: Analysis,
    model: str = "ot",
    *,
    collapse: bool = False,
    max_languages: int | None = None,
    progress: Callable[[int], None] = lambda found: None,
) -> Surveyed:
    """Return the factorial typology, or with `hg` that of weights too. `collapse` joins languages that sound alike."""
    if model.lower() not in ("ot", "hg"):
        raise unknown("model", model, ("ot", "hg"))
    if analysis.serial:
        hint = "its tableaux are only the first step of each derivation; `otdsl eval` runs one ranking"
        raise error("serial", f"{analysis.name} is a serial analysis, and a typology needs a parallel GEN", hint=hint)
    if not len(analysis.tableaux):
        raise error("no-inputs", f"{analysis.name} has no inputs", hint="add `predict` lines, as in: predict /CVC/")
    if not analysis.tableaux.constraints:
        raise error("no-constraints", f"{analysis.name} has no constraints to rank or weigh")
    from otdsl.logic.typology.languages import Typology
    from otdsl.logic.typology.ot_search import MOST_LANGUAGES

    limit = MOST_LANGUAGES if max_languages is None else max_languages
    survey = Typology(analysis.tableaux, weighted=model.lower() == "hg", collapse=collapse, limit=limit, tick=progress)
    return Surveyed(analysis, survey)
