"""`otdsl eval` of a serial analysis: each derivation, step by step."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any

from otdsl.api.derive import derive
from otdsl.api.eval import MOST_LISTED, Shown, tableau_json, tidy
from otdsl.compiler.derivations import Pass
from otdsl.compiler.expectations import verdicts
from otdsl.diagnostics import warning
from otdsl.render.results.eval_screen import EvalScreen
from otdsl.render.tableau.builder import TableauBuilder
from otdsl.render.tableau.layout import WRONG, Layout
from otdsl.render.tables import Grid
from otdsl.tableaux import Tableaux

MOST_PATHS = 8


class Derived(Shown):
    def __post_init__(self) -> None:
        super().__post_init__()
        # In this order, a pass's `onward` indexes the list.
        self.passes = derive(self.analysis, self.selected)
        self.steps: dict[int, list[int]] = {}
        for index, step in enumerate(self.passes):
            self.steps.setdefault(step.origin, []).append(index)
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
        steps, found = self.steps[origin], dict[str, float]()
        chances = dict.fromkeys(steps, 0.0) | {steps[0]: 1.0}
        graph = {index: set(self.passes[index].onward) - {index} for index in steps}
        for index in reversed(list(TopologicalSorter(graph).static_order())):
            step = self.passes[index]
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
        pending = [(self.steps[origin][0], list[str]())]
        while pending:
            index, before = pending.pop()
            step = self.passes[index]
            for onward, winner in reversed(dict(zip(step.onward, step.winners, strict=True)).items()):
                form = f"[{step.tableaux.labels.overt(winner)}]"
                if onward == index:
                    yield before or [form]
                else:
                    pending.append((onward, [*before, form]))

    def layouts(self, which: Sequence[int]) -> list[Layout]:
        layouts = []
        for index in (index for origin in which for index in self.steps[origin]):
            step = self.passes[index]
            builder, t = self._builder(step), step.tableau
            shown = builder.shown(t, self.all_candidates)
            if self.comparative:
                layout = builder.comparative([t], [shown], self.constraints)
            else:
                layout = builder.layout(t, shown, self.constraints)
            end = ": convergence" if step.converged else ": one branch converges" if index in step.onward else ""
            layouts.append(layout._replace(caption=f"{self.keys[step.origin]}, step {step.number}{end}"))
        return layouts

    @cached_property
    def _faults(self) -> dict[int, list[str]]:
        """For each selected input that has `expect` lines, what is wrong with those that fail."""
        found: dict[int, list[str]] = {}
        for each in verdicts(self.analysis):
            if each.line.tableau in self.steps:
                found.setdefault(each.line.tableau, []).extend(filter(None, [each.fault]))
        return found

    def screen(self) -> EvalScreen:
        first, rows = sorted(self.selected, key=lambda t: not self._faults.get(t)), []
        listed = first if self.all_inputs else first[:MOST_LISTED]
        for t in listed:
            paths = [" → ".join(path) for _, path in zip(range(MOST_PATHS + 1), self._paths(t), strict=False)]
            paths[MOST_PATHS:] = ["and other branches"] * (len(paths) > MOST_PATHS)
            rows.append([WRONG * bool(self._faults.get(t)), self.keys[t], paths[0]])
            rows += [["", "", path] for path in paths[1:]]
            rows += [["", "", f"not as expected: {fault}"] for fault in self._faults.get(t, ())]
        note = f"{len(listed):,} of {len(first):,} inputs." * (len(listed) < len(first))
        return self._screen(first)._replace(grid=Grid(["", "input", "derivation"], rows, note))

    def _tableaux(self, every: bool) -> list[dict[str, Any]]:
        return [
            {"origin": self.keys[t], "step": step.number, "converged": step.converged}
            | tableau_json(self._builder(step), step.tableau, every)
            for t in self.selected
            for step in map(self.passes.__getitem__, self.steps[t])
        ]

    def content(self) -> dict[str, Any]:
        return {**self._about(), "tableaux": self._tableaux(self.all_candidates)}

    def records(self) -> list[dict[str, Any]]:
        return tidy(self._tableaux(True), self.analysis.tableaux.names, ["origin", "step", "input"])
