"""Serial derivations."""

from collections.abc import Sequence

from otdsl.analysis import Analysis
from otdsl.compiler import derivations
from otdsl.compiler.derivations import Pass as Pass


def derive(analysis: Analysis, tableaux: Sequence[int]) -> list[Pass]:
    """Return every pass of these inputs' derivations, and refuse a cycle."""
    assert analysis.compiled
    origins = list(dict.fromkeys(map(int, tableaux)))
    passes = derivations.derive(analysis.compiled, origins)
    for origin in origins:
        derivations.refuse_cycle(analysis.compiled, passes, origin)
    return passes
