"""What rcd, bcd, lfcd and idl found, or why there was nothing to find."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from otdsl.grammar.models import Ranking
from otdsl.learn.base import Fit
from otdsl.learn.ranking.base import RankingRun
from otdsl.logic.arguments.conflicts import ADVICE, Conflict
from otdsl.render.learners.strata import SHOWN, pairs_tableau, parses_shown, shortened, strata_table, word_label
from otdsl.render.tables import grid
from otdsl.tableaux import Tableaux
from otdsl.wording import counted, plural


def describe_fit(fit: Fit) -> RenderableType:
    run = fit.runs[0]
    assert isinstance(run, RankingRun)
    return Group(*outcome(run, fit.tableaux))


def outcome(run: RankingRun, tableaux: Tableaux) -> Iterator[RenderableType]:
    if isinstance(run.model, Ranking):
        yield Text("This ranking gives every observed form, whatever the order within a stratum:")
        yield strata_table(run.model.strata, tableaux.names)
    if run.conflict:
        yield from _conflict(run.conflict, tableaux)
    yield from choices(run, tableaux)


def choices(run: RankingRun, tableaux: Tableaux) -> Iterator[RenderableType]:
    if run.parses:
        rest = parses_shown(len(run.parses))
        yield Text(f"\nA parse was chosen for {counted(len(run.parses), 'word')} with hidden structure{rest}:")
        yield grid([(word_label(tableaux, c), "as", tableaux.labels.form(c)) for c in run.parses[:SHOWN]])
    for remark in run.remarks:
        yield Text(remark, "dim")


def _conflict(conflict: Conflict, tableaux: Tableaux) -> Iterator[RenderableType]:
    size = len(conflict.words) or len(conflict.pairs.datum)
    noun = "word" if conflict.words else "pair"
    if conflict.varying:
        why = f"{counted(conflict.varying, 'input')} {plural(conflict.varying, 'has', 'have')} several observed forms"
        why += ". The first:" if conflict.varying > 1 else ":"
    elif size == 1:
        why = f"this {noun} alone has none:"
    else:
        why = f"these {size} {noun}s conflict, and would not if any one were left out:"
    yield Text.assemble(("No ranking fits the data", "bold red"), f": {why}\n")
    if conflict.words:
        rows = [
            (word_label(tableaux, parses[0]), shortened([tableaux.labels.form(c) for c in parses[:SHOWN]], len(parses)))
            for parses in conflict.words
        ]
        yield grid(rows, ("word", "parses that can win"))
    else:
        yield pairs_tableau(conflict.pairs, tableaux)
    yield Text(f"\n{ADVICE[conflict.cause]}")
