"""`otdsl explain FILE`: the rankings that the data make necessary, and why."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from otdsl.api.result import Result
from otdsl.arrays import offsets_of
from otdsl.diagnostics import error, unknown
from otdsl.learn.jobs.running import split_groups
from otdsl.learn.shared_options import GROUP
from otdsl.logic.arguments.conflicts import pair_records
from otdsl.logic.arguments.ranking_arguments import Argument, Arguments
from otdsl.logic.erc.fred import erc_json
from otdsl.render.backends import paper
from otdsl.render.diagrams.hasse import Diagram, diagram_of, write_dot
from otdsl.render.plots import figure as pictures
from otdsl.render.results import arguments as words
from otdsl.run.analysis import Analysis
from otdsl.saving import write_file
from otdsl.syntax.shell import shell_word
from otdsl.tableaux import Observations, Tableaux
from otdsl.wording import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

Basis = Literal["skeletal", "informative"]
_FORMS = {"data": "observed form", "expect": "expected form", "data and expect": "observed or expected form"}


def output_format(path: str | Path) -> str:
    """Return what a file's ending asks for: a diagram, or the proofs as tableaux for a paper."""
    ending = Path(path).suffix[1:].lower()
    if ending in (*pictures.FORMATS, "dot", "gv", "html", *(e for endings in paper.FORMATS.values() for e in endings)):
        return "dot" if ending == "gv" else ending
    hint = "end its name in .svg, .pdf, .png or .dot for the diagram, or .tex, .typ, .html, .md or .docx for the proofs"
    raise error("unknown-format", f"cannot tell what to write to {path}", hint=hint)


class Explained(Result):
    def __init__(
        self, analysis: Analysis, arguments: Arguments, source: str, basis: Basis, reading: int | None
    ) -> None:
        self.analysis, self.arguments, self.source, self.basis, self.reading = (
            analysis,
            arguments,
            source,
            basis,
            reading,
        )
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
        from rich.console import Group

        return Group(*self._parts())

    def _parts(self) -> "Iterator[RenderableType]":
        from rich.text import Text

        from otdsl.learn.ranking.base import RankingRun
        from otdsl.render.learners.ranking import outcome

        arguments, tableaux = self.arguments, self.analysis.tableaux
        forms = counted(len(arguments.words), _FORMS[self.source])
        yield Text.assemble(("Ranking arguments", "bold"), f" for {self.analysis.name}, from {forms}")
        if arguments.conflict:
            yield Text()
            yield from outcome(RankingRun(model=None, correct=False, conflict=arguments.conflict), tableaux)
            return
        yield from map(Text, self.scope)
        yield from words.both_bases(self.skeletal, self.informative, tableaux, self.proven, bool(self.scope))
        yield from words.readings(arguments, self.reading)
        yield from words.variation(arguments)
        yield from words.necessity(arguments)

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
        legend = self.scope + [f"Each parse proves these in its own way: {rest}."] * bool(rest)
        legend += ["There are no rankings to prove."] * (not self.proven)
        return paper.write_layouts(layouts, to, legend=legend, title=Path(self.analysis.name).name, fragment=fragment)

    def save(self, path: str | Path, *, fragment: bool = False, force: bool = False) -> None:
        """Write the same to a file, whose ending tells the format."""
        write_file(path, self.export(output_format(path), fragment=fragment), inputs=self.analysis.files, force=force)


def _one_group(analysis: Analysis, data: Observations, group: str | None) -> Observations:
    """The data of a file that learns group by group are several languages, so one must be named."""
    setting = next((s for s in analysis.learning.items if s.key.text == GROUP.key), None) if analysis.learning else None
    column = setting.phrases[0][0].text if setting and data.columns else None
    if group is None and column is None:
        return data
    if group is not None and (column is None or group.partition("=")[0] in data.columns):
        column, equals, group = group.partition("=")
        if not equals:
            raise error("usage", f"no column is given for the group {column}", hint=f"write --group COLUMN={column}")
    groups = dict(split_groups(data, column))
    if group is None and len(groups) > 1:
        hint = f"choose one, as in --group {shell_word(str(next(iter(groups))))}"
        raise error("several-groups", f"the data fall into {len(groups):,} groups by {column}", hint=hint)
    if group is not None and group not in groups:
        raise unknown("group", group, map(str, groups))
    return groups.get(group, data)


def _with_expected(data: Observations, expected: Observations) -> Observations:
    """Add the forms of `expect` lines that the data lack, or of which they spell out less."""
    known = {tuple(data.parses(datum).tolist()) for datum in range(len(data))}
    new = [datum for datum in range(len(expected)) if tuple(expected.parses(datum).tolist()) not in known]
    if not new:
        return data
    more = expected.select(np.array(new, np.int64))
    return Observations(
        np.concatenate([data.tableau, more.tableau]),
        np.concatenate([data.counts, more.counts]),
        offsets_of(np.concatenate([np.diff(data.offsets), np.diff(more.offsets)])),
        np.concatenate([data.matches, more.matches]),
    )


def _check_agreement(tableaux: Tableaux, data: Observations, expected: Observations) -> None:
    """An expected form that the data contradict would otherwise pass for a variant."""
    heard = data.overt_counts(tableaux) > 0
    with_data = set(data.tableau.tolist())
    agreeing = {int(expected.tableau[n]) for n in range(len(expected)) if heard[expected.parses(n)].any()}
    for n, tableau in enumerate(expected.tableau.tolist()):
        if tableau in with_data and tableau not in agreeing:
            message = f"the data have another form for {tableaux.inputs[tableau]}, and never this one"
            raise error("against-data", message, expected.span(n), "correct one of them, or list both forms with ~")


def _evidence(analysis: Analysis, group: str | None) -> tuple[Observations, str]:
    """Return the forms to argue from, and where they are from. An `expect` line belongs to no group of the data."""
    everything, expected = analysis.observations, analysis.expected
    if not everything:
        if not expected:
            hint = "add a `data` block or `expect` lines; a table needs frequencies or marked winners"
            raise error("no-data", f"{analysis.name} has no observed forms to argue from", hint=hint)
        return _one_group(analysis, expected, group), "expect"
    data = _one_group(analysis, everything, group)
    if not expected or len(data) < len(everything):
        return data, "data"
    _check_agreement(analysis.tableaux, data, expected)
    both = _with_expected(data, expected)
    if len(both) == len(data):
        return data, "data"
    return both, "data and expect"


def explain(
    analysis: Analysis, *, basis: str = "skeletal", reading: int | None = None, group: str | None = None
) -> Explained:
    """Return the ranking arguments that the data and the `expect` lines give.

    `basis` says whose proofs are shown, `skeletal` or `informative`. With hidden structure, `reading` picks one way to
    parse the data, counting from 1. `group` picks a value of the `learn` block's group column, or is COLUMN=VALUE.
    """
    if basis not in ("skeletal", "informative"):
        raise unknown("basis", basis, ("skeletal", "informative"))
    if analysis.serial:
        hint = "`otdsl eval` shows each step, and `otdsl explain FILE INPUT OUTPUT` says why a form is not reached"
        raise error(
            "serial", f"{analysis.name} is a serial analysis, and ranking arguments need a parallel GEN", hint=hint
        )
    data, source = _evidence(analysis, group)
    if not analysis.tableaux.constraints:
        raise error("no-constraints", f"{analysis.name} has no constraints to rank")
    arguments = Arguments(analysis.tableaux, data)
    if reading is not None and arguments.readings and not 1 <= reading <= len(arguments.readings):
        raise error("usage", f"there is no reading {reading}: the list has {len(arguments.readings)}")
    chosen = None if reading is None else reading - 1
    return Explained(analysis, arguments, source, "skeletal" if basis == "skeletal" else "informative", chosen)
