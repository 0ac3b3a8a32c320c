"""`otdsl eval`: tableaux and predictions under the model that a file states."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from otdsl.api.outputs import select_output
from otdsl.api.result import Result
from otdsl.arrays import Indices
from otdsl.diagnostics import error
from otdsl.formats.typed import numbered
from otdsl.grammar.models import Ranking
from otdsl.models.predictions import failing
from otdsl.models.probabilities import SAMPLES, is_sampled
from otdsl.render.backends.paper import choose_format, write_layouts
from otdsl.render.results.eval_screen import EvalScreen
from otdsl.render.tableau.builder import TableauBuilder
from otdsl.render.tableau.layout import Layout
from otdsl.render.tableau.notes import legend
from otdsl.render.tableau.overview import by_interest, describe, overview, verdict
from otdsl.render.tableau.row_selection import by_merit
from otdsl.run.analysis import Analysis
from otdsl.saving import check_place, write_file
from otdsl.tableaux import find_constraint

if TYPE_CHECKING:
    from rich.console import RenderableType

# With more inputs than this, a screen has a list of them and only a few tableaux.
MOST_TABLEAUX, FEW_TABLEAUX, MOST_LISTED = 12, 4, 20


@dataclass(repr=False, eq=False)
class Shown(Result):
    """A result that is a series of tableaux."""

    analysis: Analysis
    selected: Sequence[int]
    all_candidates: bool = False
    all_inputs: bool = False
    comparative: bool = False
    seed: int = 0
    samples: int = SAMPLES
    forms: Sequence[str] = ()
    constraints: Sequence[int] | None = None

    def __post_init__(self) -> None:
        self.diagnostics = self.analysis.warnings

    @property
    @abstractmethod
    def predictions(self) -> dict[str, dict[str, float]]:
        """For each input, the probability of each overt form that has any."""

    @abstractmethod
    def layouts(self, which: Sequence[int]) -> list[Layout]:
        """The tableaux of these inputs."""

    @abstractmethod
    def screen(self) -> EvalScreen:
        """As much as suits a screen."""

    @cached_property
    def builder(self) -> TableauBuilder:
        stated = self.analysis
        return TableauBuilder(
            stated.tableaux,
            stated.model,
            stated.observations,
            expected=stated.expected,
            among=self.selected,
            seed=self.seed,
            samples=self.samples,
        )

    @cached_property
    def keys(self) -> list[str]:
        """The inputs, made distinct where a table repeats one."""
        return numbered(self.analysis.tableaux.inputs)

    def export(self, to: str, *, fragment: bool = False) -> str | bytes:
        """Return the tableaux of all the selected inputs as `latex`, `typst`, `html`, `markdown` or `word`."""
        layouts = self.layouts(self.selected)
        title = Path(self.analysis.name).name
        return write_layouts(layouts, to, legend=legend(self.builder, layouts), title=title, fragment=fragment)

    def save(self, path: str | Path, to: str | None = None, *, fragment: bool = False, force: bool = False) -> None:
        """Write the same to a file. Without `to`, its ending tells the format."""
        to = choose_format(to, Path(path))
        check_place(Path(path), self.analysis.files)
        write_file(path, self.export(to, fragment=fragment), inputs=self.analysis.files, force=force)

    def _about(self) -> dict[str, Any]:
        model = self.analysis.model
        return {
            "model": model and ("ranking" if isinstance(model, Ranking) else model.framework),
            **({"seed": self.seed, "samples": self.samples} if model and is_sampled(model) else {}),
            "constraints": [{"name": c.name, "kind": c.kind} for c in self.analysis.tableaux.constraints],
            "predictions": self.predictions,
        }

    def _screen(self, first: Sequence[int]) -> EvalScreen:
        """Return the tableaux for a screen: those of all these inputs if they are few, or else of the first."""
        whole = self.all_inputs or len(first) <= MOST_TABLEAUX
        layouts = self.layouts(self.selected if whole else sorted(first[:FEW_TABLEAUX]))
        hints = []
        if not whole:
            shown = f"Tableaux are shown for {FEW_TABLEAUX} of {len(first):,} inputs"
            hints.append(f"{shown}: name an input, or add --all-inputs.")
        if any(layout.partial for layout in layouts) and not self.forms and self.constraints is None:
            hints.append("Add --all for every candidate and constraint.")
        heading = describe(self.analysis.model, self.analysis.tableaux)
        if self.analysis.serial and not self.analysis.model:
            heading += " Until then, only the first step of each derivation can be shown."
        return EvalScreen(heading, layouts, legend(self.builder, layouts), hint=" ".join(hints))

    def __rich__(self) -> "RenderableType":
        return self.screen().drawn()


def tableau_json(builder: TableauBuilder, tableau: int, every: bool) -> dict[str, Any]:
    tableaux, rows = builder.tableaux, builder.tableaux.rows(tableau)
    shown = builder.shown(tableau, every)
    parts = (shown, tableaux.marks[shown], builder.counts[shown], builder.winners[shown], builder.probabilities[shown])
    return {
        "input": tableaux.inputs[tableau],
        "winners": [tableaux.labels.form(c) for c in builder.flagged(tableau, builder.winners).tolist()],
        "size": rows.stop - rows.start,
        "candidates": [
            {"form": tableaux.labels.form(c), "overt": tableaux.labels.overt(c), "marks": marks, "count": count}
            | ({"winner": wins, "probability": p} if builder.model else {})
            for c, marks, count, wins, p in zip(*(part.tolist() for part in parts), strict=True)
        ],
    }


def tidy(tableaux: list[dict[str, Any]], names: Sequence[str], keys: Sequence[str]) -> list[dict[str, Any]]:
    """Return a record for each candidate, with these keys of its tableau and a column for each constraint."""
    taken = {*keys, "form", "overt", "count", "winner", "probability"}
    titles = [f"{name} (marks)" if name in taken else name for name in names]
    return [
        {key: tableau[key] for key in keys}
        | {key: value for key, value in row.items() if key != "marks"}
        | dict(zip(titles, row["marks"], strict=True))
        for tableau in tableaux
        for row in tableau["candidates"]
    ]


class Evaluated(Shown):
    @cached_property
    def predictions(self) -> dict[str, dict[str, float]]:
        return {self.keys[t]: self.builder.outputs(t) for t in self.selected} if self.analysis.model else {}

    def layouts(self, which: Sequence[int]) -> list[Layout]:
        if not self.comparative:
            return [self.builder.layout(t, self._rows(t), self.constraints) for t in which]
        # Data make the arguments. An input that has none joins in only if no other has any.
        tested = self.builder.any_in(self.builder.observed)
        which = [t for t in which if tested[t]] or which
        layout = self.builder.comparative(which, [self._rows(t) for t in which], self.constraints)
        if not layout.rows:
            hint = "it needs an observed form or a `rank` line, and a candidate that loses"
            raise error("no-pairs", "there is no winner and loser to put in a comparative tableau", hint=hint)
        return [layout]

    def _rows(self, tableau: int) -> Indices:
        """Return the candidates to show. A form that is asked for by its sound alone gets its best parse."""
        if not self.forms:
            return self.builder.shown(tableau, self.all_candidates)
        ranked = by_merit(self.builder, self.builder.order, tableau)
        best = (ranked[np.isin(ranked, select_output(self.analysis, tableau, form))][0] for form in self.forms)
        return np.array(list(dict.fromkeys(best)), np.int64)

    def screen(self) -> EvalScreen:
        first = by_interest(self.builder, self.analysis.predicted[: FEW_TABLEAUX // 2])
        if self.all_inputs or len(first) <= MOST_TABLEAUX:
            return self._screen(first)._replace(verdict=verdict(self.builder))
        # Probabilities are worked out only for the inputs that the screen has room for.
        listed = replace(self, selected=first[:MOST_LISTED])
        grid = overview(listed.builder, listed.selected, len(first))
        return listed._screen(first)._replace(grid=grid, verdict=verdict(self.builder))

    def content(self) -> dict[str, Any]:
        builder, model = self.builder, self.analysis.model
        tested, failed = builder.any_in(builder.observed) & bool(model), set(failing(builder))
        return {
            **self._about(),
            "tableaux": [
                tableau_json(builder, t, self.all_candidates) | {"correct": t not in failed if tested[t] else None}
                for t in self.selected
            ],
        }

    def records(self) -> list[dict[str, Any]]:
        tableaux = [tableau_json(self.builder, t, True) | {"input": self.keys[t]} for t in self.selected]
        return tidy(tableaux, self.analysis.tableaux.names, ["input"])


def evaluate(
    analysis: Analysis,
    input: str | None = None,
    *,
    forms: Sequence[str] = (),
    constraints: Sequence[str] = (),
    all_candidates: bool = False,
    all_inputs: bool = False,
    comparative: bool = False,
    seed: int = 0,
    samples: int = SAMPLES,
) -> Shown:
    """Return the tableaux and predictions for one input, which need not be in the file, or for all.

    `forms` and `constraints` choose the rows and columns that are drawn, and change no result.
    `seed` and `samples` are for Stochastic OT and Noisy HG. The result's `save` and `export` set it for a paper.
    """
    if samples < 1 or not 0 <= seed < 2**63:
        raise error("usage", "samples must be 1 or more, and the seed from 0 to 2⁶³ − 1")
    selected = list(range(len(analysis.tableaux)))
    if input is not None:
        from otdsl.api.inputs import select_input

        analysis, selected = select_input(analysis, input)
    if not selected:
        hint = "name one after the file, or add a `data`, `expect` or `predict` line"
        raise error("no-inputs", f"{analysis.name} has no input to evaluate", hint=hint)
    if forms and (len(selected) > 1 or analysis.serial):
        one = "name the input after the file" if input is None else f'name one, as in "{input} (1)"'
        hint = "a derivation has several" if analysis.serial else one
        raise error("usage", "candidates can be chosen only for a single tableau", hint=hint)
    known = analysis.tableaux.constraints
    columns = [find_constraint(known, name) for name in constraints] or (range(len(known)) if all_candidates else None)
    kind: type[Shown] = Evaluated
    if analysis.serial and analysis.model:
        from otdsl.api.derivations import Derived

        kind = Derived
    return kind(analysis, selected, all_candidates, all_inputs, comparative, seed, samples, forms, columns)
