"""`otdsl eval` of a serial analysis: each derivation, step by step."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from otdsl.api.eval.result import MAX_LISTED, EvalResult, tableau_json, tidy
from otdsl.diagnostics import warning
from otdsl.grammar.data import Expectation
from otdsl.render.results.eval_screen import EvalScreen
from otdsl.render.signs import WRONG
from otdsl.render.tableau.builder import TableauBuilder
from otdsl.render.tableau.layout import Layout
from otdsl.render.tables import Grid
from otdsl.run.derivations import Pass, derive_to_the_end
from otdsl.run.expectations import verdicts
from otdsl.tableaux import Tableaux
from otdsl.wording import first_few

MAX_PATHS = 8


class SerialEvalResult(EvalResult):
    """The result of `eval` on a serial grammar: a tableau for each pass."""

    def __post_init__(self) -> None:
        super().__post_init__()
        origins = list(dict.fromkeys(map(int, self.selected)))
        self.derivations = dict(zip(origins, derive_to_the_end(self.analysis, origins), strict=True))
        self._builders: dict[Tableaux, TableauBuilder] = {}
        if self.builder.stochastic:
            message = "a derivation follows only the best candidates of each pass, and so do the predictions"
            self.diagnostics += (warning("serial-without-chance", message),)

    def _builder(self, step: Pass) -> TableauBuilder:
        if step.tableaux not in self._builders:
            builder = TableauBuilder(step.tableaux, self.analysis.model, seed=self.seed, samples=self.samples)
            self._builders[step.tableaux] = builder
        return self._builders[step.tableaux]

    def _outputs(self, origin: int) -> dict[str, float]:
        """Pass each step's chance on to its winners. The order within a stratum is drawn afresh at each step."""
        derivation, found = self.derivations[origin], dict[str, float]()
        chances = [1.0] + [0.0] * (len(derivation.passes) - 1)
        for index in reversed(derivation.later_first()):
            step = derivation.passes[index]
            shares = self._builder(step).probabilities[list(step.winners)]
            shares = (chances[index] * shares / shares.sum()).tolist()
            for winner, onward, share in zip(step.winners, step.onward, shares, strict=True):
                if onward == index:
                    form = step.tableaux.labels.overt(winner)
                    found[form] = min(1.0, found.get(form, 0.0) + share)
                else:
                    chances[onward] += share
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    @cached_property
    def predictions(self) -> dict[str, dict[str, float]]:
        return {self.keys[t]: self._outputs(t) for t in self.selected}

    def _paths(self, origin: int) -> Iterator[list[str]]:
        pending = [(0, list[str]())]
        while pending:
            index, before = pending.pop()
            step = self.derivations[origin].passes[index]
            for onward, winner in reversed(dict(zip(step.onward, step.winners, strict=True)).items()):
                form = f"[{step.tableaux.labels.overt(winner)}]"
                if onward == index:
                    yield before or [form]
                else:
                    pending.append((onward, [*before, form]))

    def layouts(self, which: Sequence[int]) -> list[Layout]:
        layouts = []
        for origin in which:
            derivation = self.derivations[origin]
            for index, step in enumerate(derivation.passes):
                builder, t = self._builder(step), step.tableau
                shown = builder.shown(t, self.all_candidates)
                if self.comparative:
                    layout = builder.comparative([t], [shown], self.constraints)
                else:
                    layout = builder.layout(t, shown, self.constraints)
                caption = f"{self.keys[origin]}, step {step.number}"
                if derivation.converged(index):
                    caption += ": convergence"
                elif index in derivation.endings:
                    caption += ": one branch converges"
                layouts.append(layout._replace(caption=caption))
        return layouts

    @cached_property
    def _faults(self) -> dict[int, list[str]]:
        """For each selected input that has `expect` lines, what is wrong with those that fail."""
        found: dict[int, list[str]] = {}
        for each in verdicts(self.analysis):
            if isinstance(each.line, Expectation) and each.line.tableau in self.derivations:
                found.setdefault(each.line.tableau, []).extend(filter(None, [each.fault]))
        return found

    def screen(self) -> EvalScreen:
        first, rows = sorted(self.selected, key=lambda t: not self._faults.get(t)), []
        listed = first if self.all_inputs else first[:MAX_LISTED]
        for t in listed:
            paths = [" → ".join(path) for path in islice(self._paths(t), MAX_PATHS + 1)]
            paths = first_few(paths, MAX_PATHS, "and other branches")
            rows.append([WRONG if self._faults.get(t) else "", self.keys[t], paths[0]])
            rows += [["", "", path] for path in paths[1:]]
            rows += [["", "", f"not as expected: {fault}"] for fault in self._faults.get(t, ())]
        note = f"{len(listed):,} of {len(first):,} inputs." if len(listed) < len(first) else ""
        return self._screen(first)._replace(grid=Grid(["", "input", "derivation"], rows, note))

    def _tableaux(self, every: bool) -> list[dict[str, Any]]:
        return [
            {"origin": self.keys[t], "step": step.number, "converged": self.derivations[t].converged(index)}
            | tableau_json(self._builder(step), step.tableau, every)
            for t in self.selected
            for index, step in enumerate(self.derivations[t].passes)
        ]

    def content(self) -> dict[str, Any]:
        return {**self._about(), "tableaux": self._tableaux(self.all_candidates)}

    def records(self) -> list[dict[str, Any]]:
        return tidy(self._tableaux(True), self.analysis.tableaux.names, ["origin", "step", "input"])
