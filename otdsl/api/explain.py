"""`otdsl explain FILE`: the rankings that the data make necessary, and why."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from otdsl.api.argued_forms import argued_forms
from otdsl.api.result import Result
from otdsl.api.selection import with_candidates
from otdsl.diagnostics import error, unknown
from otdsl.files.endings import format_of
from otdsl.files.saving import write_file
from otdsl.logic.arguments.conflicts import pair_records
from otdsl.logic.arguments.ranking_arguments import Argument, Arguments
from otdsl.logic.erc.fred import erc_json
from otdsl.render.backends import paper
from otdsl.render.diagrams.hasse import Diagram, diagram_of, write_dot
from otdsl.render.plots import figure as pictures
from otdsl.render.results import arguments as words
from otdsl.run.analysis import Analysis
from otdsl.tableaux import Coverage
from otdsl.wording import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

Basis = Literal["skeletal", "informative"]
_FORMS = {"data": "observed form", "expect": "expected form", "data and expect": "observed or expected form"}


def output_format(path: str | Path) -> str:
    """Return what a file's ending asks for: a diagram, or the proofs as tableaux for a paper."""
    by_ending = {ending: ending for ending in pictures.FORMATS} | {"dot": "dot", "gv": "dot"} | paper.BY_NAME
    hint = "end its name in .svg, .pdf, .png or .dot for the diagram, or .tex, .typ, .html, .md or .docx for the proofs"
    return format_of(path, by_ending, error("unknown-format", f"cannot tell what to write to {path}", hint=hint))


class RankingArguments(Result):
    """The rankings that some forms make necessary, each with its proof; or the conflict among them."""

    def __init__(
        self, analysis: Analysis, arguments: Arguments, source: str, basis: Basis, reading: int | None
    ) -> None:
        self.analysis, self.arguments, self.source = analysis, arguments, source
        self.basis, self.reading = basis, reading
        self.diagnostics = analysis.warnings
        self.skeletal, self.informative = ([], []) if arguments.conflict else arguments.bases(reading)

    @property
    def ok(self) -> bool:
        return self.arguments.conflict is None

    @property
    def proven(self) -> list[Argument]:
        return self.skeletal if self.basis == "skeletal" else self.informative

    @property
    def scope(self) -> list[str]:
        """What a reader must know about which data the rankings rest on."""
        arguments, lines = self.arguments, []
        if arguments.varying:
            lines.append("These rankings rest on the inputs that do not vary.")
        if len(arguments.readings) > 1 and self.reading is None:
            lines.append("These rankings hold however the hidden structure is parsed. Each parse needs more.")
        elif len(arguments.readings) > 1:
            lines.append(
                f"These rankings hold for one way to parse the hidden structure (reading {(self.reading or 0) + 1})."
            )
        return lines

    def content(self) -> dict[str, Any]:
        arguments, tableaux, names = self.arguments, self.analysis.tableaux, self.analysis.tableaux.names
        head = {"source": self.source, "consistent": self.ok}
        if arguments.conflict:
            return head | {"conflict": arguments.conflict.content(tableaux)}

        def proved(basis: list[Argument]) -> list[dict[str, Any]]:
            return [
                erc_json(claim, names) | {"proof": pairs and pair_records(pairs, tableaux)} for claim, pairs in basis
            ]

        def word(c: int) -> dict[str, Any]:
            labels = tableaux.labels
            return {"input": tableaux.inputs[tableaux.owner[c]], "overt": labels.overt(c), "form": labels.form(c)}

        return head | {
            "skeletal_basis": proved(self.skeletal),
            "most_informative_basis": proved(self.informative),
            "unnecessary": [names[c] for c in arguments.unnecessary],
            "removable_together": [names[c] for c in arguments.removable],
            "reading": None if self.reading is None else self.reading + 1,
            "more_readings": arguments.more_readings,
            "readings": [
                {"parses": list(map(word, parses)), "also": [erc_json(erc, names) for erc in arguments.beyond(ercs)]}
                for parses, ercs in arguments.readings
                if parses
            ],
            "variants": [
                word(parse) | {"also": [erc_json(erc, names) for erc in demands]}
                for variants in arguments.variants.values()
                for parse, demands in variants
            ],
        }

    def records(self) -> list[dict[str, Any]]:
        """One row for each pair in the proof of each ranking."""
        tableaux = self.analysis.tableaux
        return [
            {"basis": name, "ranking": words.sentence(claim, tableaux.names)}
            | {key: ", ".join(cell) if isinstance(cell, list) else cell for key, cell in pair.items()}
            for name, basis in (("skeletal", self.skeletal), ("informative", self.informative))
            for claim, pairs in basis
            for pair in (pair_records(pairs, tableaux) if pairs else [{}])
        ]

    def __rich__(self) -> "RenderableType":
        from otdsl.render.results.explain import explain_screen

        forms = counted(len(self.arguments.words), _FORMS[self.source])
        bases = self.skeletal, self.informative, self.proven
        return explain_screen(f"{self.analysis.name}, from {forms}", self.arguments, bases, self.scope, self.reading)

    def _refuse_conflict(self) -> None:
        if not self.ok:
            raise error("no-ranking", "no ranking fits the data, so there are no rankings to show")

    @property
    def diagram(self) -> Diagram:
        self._refuse_conflict()
        return diagram_of([argument.claim for argument in self.skeletal], self.analysis.tableaux.names, self.scope)

    def figure(self) -> "Figure":
        """Draw the Hasse diagram as a matplotlib figure."""
        from otdsl.render.diagrams.hasse_figure import hasse_figure

        return hasse_figure(self.diagram)

    def export(self, to: str, *, fragment: bool = False) -> str | bytes:
        """Return the diagram as `svg`, `pdf`, `png` or `dot`, or the proofs in a format for papers, such as `latex`."""
        if to == "dot":
            return write_dot(self.diagram)
        if to in pictures.FORMATS:
            from otdsl.render.diagrams.hasse_figure import hasse_picture

            return hasse_picture(self.diagram, to)
        self._refuse_conflict()
        tableaux = self.analysis.tableaux
        layouts = [layout for argument in self.proven if (layout := words.proof_layout(argument, tableaux))]
        rest = words.sentences((claim for claim, pairs in self.proven if not pairs), tableaux.names)
        legend = self.scope
        if rest:
            legend.append(f"Each parse proves these in its own way: {rest}.")
        if not self.proven:
            legend.append("There are no rankings to prove.")
        return paper.write_layouts(layouts, to, legend=legend, title=Path(self.analysis.name).name, fragment=fragment)

    def save(self, path: str | Path, *, fragment: bool = False, force: bool = False) -> None:
        """Write the same to a file, whose ending tells the format."""
        write_file(path, self.export(output_format(path), fragment=fragment), inputs=self.analysis.files, force=force)


def explain(
    analysis: Analysis, *, basis: str = "skeletal", reading: int | None = None, group: str | None = None
) -> RankingArguments:
    """Return the ranking arguments that the data and the `expect` lines give.

    `basis` says whose proofs are shown, `skeletal` or `informative`. With hidden structure, `reading` picks one way to
    parse the data, counting from 1. `group` picks a value of the `learn` block's group column, or is COLUMN=VALUE.
    """
    if basis not in ("skeletal", "informative"):
        raise unknown("basis", basis, ("skeletal", "informative"))
    hint = "`otdsl eval` shows each step, and `otdsl explain FILE INPUT OUTPUT` says why a form is not reached"
    analysis.require_parallel("and ranking arguments need a parallel GEN", hint)
    analysis = with_candidates(analysis, Coverage.RANKINGS)
    data, source = argued_forms(analysis, group)
    if not analysis.tableaux.constraints:
        raise error("no-constraints", f"{analysis.name} has no constraints to rank")
    searched = None if analysis.tableaux.complete else analysis.candidates
    arguments = Arguments(analysis.tableaux, data, searched.unlisted_tie if searched else None)
    if reading is not None and arguments.readings and not 1 <= reading <= len(arguments.readings):
        raise error("usage", f"there is no reading {reading}: the list has {len(arguments.readings)}")
    chosen = None if reading is None else reading - 1
    return RankingArguments(analysis, arguments, source, "skeletal" if basis == "skeletal" else "informative", chosen)
