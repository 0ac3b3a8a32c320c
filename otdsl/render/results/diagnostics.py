"""Diagnostics as the terminal shows them: the message, the line with a caret, and a hint."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from otdsl.diagnostics import Diagnostic

MAX_SHOWN = 30
CONTEXT = 80  # characters of a long line on each side of the caret


def draw(diagnostic: Diagnostic) -> Text:
    failed = diagnostic.severity == "error"
    colour = "bold red" if failed else "bold yellow"
    text = Text.assemble(("error" if failed else f"warning[{diagnostic.code}]", colour), ": ")
    text.append(diagnostic.message, "bold")
    if span := diagnostic.span:
        number, column = span.source.place(span.start)
        line = span.source.line(number).replace("\t", " ")
        before, after = line[: column - 1][-CONTEXT:], line[column - 1 :][:CONTEXT]
        margin = " " * len(str(number))
        text.append(f"\n{margin}┌─ {span.source.name}:{number}:{column}", "dim")
        if line:
            text.append(f"\n{number}│ ", "dim").append(before + after).append(f"\n{margin}│ ", "dim")
            carets = "^" * max(1, cell_len(after[: span.end - span.start]))
            text.append(f"{' ' * cell_len(before)}{carets} {diagnostic.label or ''}".rstrip(), colour)
    if diagnostic.label and not (span and line):
        text.append(f"\n  {diagnostic.label}")
    if diagnostic.hint:
        text.append("\n  hint: ", "bold cyan").append(diagnostic.hint.replace("\n", "\n        "))
    return text


def print_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    if not diagnostics:
        return
    console = Console(stderr=True, soft_wrap=True)
    for diagnostic in diagnostics[:MAX_SHOWN]:
        console.print(draw(diagnostic), end="\n\n")
    if len(diagnostics) > MAX_SHOWN:
        console.print(Text(f"… and {len(diagnostics) - MAX_SHOWN:,} more; --json lists them all"))
