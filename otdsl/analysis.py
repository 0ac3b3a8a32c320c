"""What a file comes to, whether it was an .ot grammar or another tool's table."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from otdsl.diagnostics import Diagnostic
from otdsl.grammar.models import Model
from otdsl.syntax.tree import Learn
from otdsl.tableaux import Observations, Tableaux

if TYPE_CHECKING:
    from otdsl.compiler.grammar import Compiled


class Analysis(NamedTuple):
    name: str  # the file, as the user named it
    files: tuple[Path, ...]  # all that were read, which no command may write over
    tableaux: Tableaux
    observations: Observations
    model: Model | None = None
    learning: Learn | None = None  # the `learn` block
    predicted: tuple[int, ...] = ()  # the tableaux of `predict` lines
    expected: Observations | None = None  # the final forms of `expect` lines, each with count 1
    warnings: tuple[Diagnostic, ...] = ()
    serial: bool = False  # the tableaux are only the first pass of Harmonic Serialism
    # For an .ot file: its text without rank, model or clones, fit to be saved at the given path.
    restate: Callable[[Path], str] | None = None
    compiled: "Compiled | None" = None  # for an .ot file: what GEN and the evaluators need to run again
