"""What `otdsl explain` shows in the terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from otdsl.learn.ranking.base import RankingRun
from otdsl.logic.arguments.ranking_arguments import Argument, Arguments
from otdsl.render.learners.ranking import outcome
from otdsl.render.results import arguments as words


def explain_screen(
    subject: str, arguments: Arguments, bases: tuple[Sequence[Argument], ...], scope: Sequence[str], reading: int | None
) -> RenderableType:
    """`bases` are the skeletal one, the most informative one, and the one whose proofs are shown."""
    parts: list[RenderableType] = [Text.assemble(("Ranking arguments", "bold"), f" for {subject}")]
    if arguments.conflict:
        failed = RankingRun(model=None, correct=False, conflict=arguments.conflict)
        return Group(*parts, Text(), *outcome(failed, arguments.tableaux))
    skeletal, informative, proven = bases
    parts += map(Text, scope)
    parts += words.both_bases(skeletal, informative, arguments.tableaux, proven, bool(scope))
    return Group(*parts, *words.readings(arguments, reading), *words.variation(arguments), *words.necessity(arguments))
