"""The Python API: an analysis with each command as a method."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from otdsl.api.compile import compile
from otdsl.api.compiling import compile_source
from otdsl.api.eval import evaluate
from otdsl.api.explain import explain
from otdsl.api.learn import learn
from otdsl.api.learned import Learned
from otdsl.api.load import load_analysis, usable
from otdsl.api.new import bundled_path
from otdsl.api.test import Tested, check_expectations
from otdsl.api.typology import typology
from otdsl.api.why import why
from otdsl.diagnostics import Source, error
from otdsl.engines.protocol import Budget
from otdsl.run.analysis import Analysis


class Study(Analysis):
    """A compiled grammar or an imported table. `tableaux` and `observations` hold its arrays."""

    __slots__ = ()

    compile = compile
    eval = evaluate
    learn = learn
    explain = explain
    why = why
    typology = typology

    def test(self, *, widen: bool = False) -> Tested:
        """Run the `expect` lines. With `widen`, also raise each bound of GEN by one and compare the winners."""
        return Tested([check_expectations(self, widen)])

    def under(self, learned: Learned) -> "Study":
        """Return this study with a learned grammar in place of the stated one."""
        if learned.model is None:
            raise error("no-model", "this result has no grammar")
        if learned.analysis.tableaux.names != self.tableaux.names:
            raise error("usage", "that grammar was learned with other constraints, or in another order")
        run = self.run and self.run._replace(grammar=replace(self.run.grammar, model=learned.model))
        return self._replace(model=learned.model, run=run)

    def __repr__(self) -> str:
        return repr(self.compile())

    def _repr_html_(self) -> str:
        return self.compile()._repr_html_()


def load(
    path: str | Path,
    *,
    max_candidates: int | None = None,
    faithfulness: Sequence[str] | None = None,
    apriori: str | Path | None = None,
    data: str | Path | None = None,
) -> Study:
    """Open an .ot file or a table. The keywords are the command line's options of the same names."""
    return Study(
        *load_analysis(path, max_candidates=max_candidates, faithfulness=faithfulness, apriori=apriori, data=data)
    )


def loads(text: str, name: str = "grammar.ot", *, max_candidates: int | None = None) -> Study:
    """Compile the text of a grammar. Paths in it are relative to `name`."""
    budget = Budget(max_candidates) if max_candidates else Budget()
    return Study(*usable(compile_source(Source(name, text), budget)))


def example(name: str) -> Study:
    """Open one of the `bundled()` grammars."""
    return load(bundled_path(name))
