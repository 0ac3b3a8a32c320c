"""Plain tables, which are no tableaux.

`grid` and `Grid` are rich's tables, which fold long cells and become HTML. rich is too slow for a million rows, so
long results use `Listing`.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from otdsl.render.signs import WRONG, one_line


@dataclass
class Listing:
    """Aligned columns of text. Those that do not fit go on in a further panel."""

    heads: Sequence[str]  # empty for none
    rows: Sequence[Sequence[str]]
    right: Container[int] = ()  # the columns of figures

    def lines(self, room: float = float("inf")) -> Iterator[tuple[str, bool]]:
        """Yield each line, and whether it is a heading. Every panel repeats the first column."""
        rows = [self.heads, *self.rows] if self.heads else self.rows
        widths = [max(cell_len(one_line(cell)) for cell in set(column)) for column in zip(*rows, strict=True)]

        @cache
        def padded(cell: str, k: int) -> str:
            spare = " " * (widths[k] - cell_len(cell := one_line(cell)))
            return f"  {spare}{cell}" if k in self.right else f"  {cell}{spare}"

        panels = [[0]]
        for k in range(1, len(widths)):
            if self.heads and len(panels[-1]) > 1 and sum(widths[j] + 2 for j in (*panels[-1], k)) > room:
                panels.append([0])
            panels[-1].append(k)
        for panel in panels:
            if panel is not panels[0]:
                yield "", False
            for number, row in enumerate(rows):
                yield "".join([padded(row[k], k) for k in panel]).rstrip(), bool(self.heads) and not number

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if not self.heads and self.rows:
            # The last column may be a sentence, which wraps under its own start.
            stubs = [line for line, _ in Listing([], [[*row[:-1], "|"] for row in self.rows], self.right).lines()]
            indent = cell_len(stubs[0]) - 1
            if indent < 0.6 * options.max_width and len(self.rows[0]) - 1 not in self.right:
                for stub, row in zip(stubs, self.rows, strict=True):
                    for k, part in enumerate(Text(one_line(row[-1])).wrap(console, options.max_width - indent)):
                        yield Text(((" " * indent if k else stub[:-1]) + part.plain).rstrip())
                return
        for line, heading in self.lines(options.max_width):
            yield Text(line, "dim" if heading else "", overflow="fold")


class Grid(NamedTuple):
    """A table with a line under its titles, and a note."""

    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def terminal_grid(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, caption=Text(grid.note, "dim") or None)
    table.caption_justify = "left"
    for title in grid.titles:
        table.add_column(Text(title), overflow="fold")
    for row in grid.rows:
        table.add_row(*(Text(one_line(text), "bold red" if text == WRONG else "") for text in row))
    return table


def grid(rows: Sequence[Sequence[str]], heads: Sequence[str] = ()) -> Table:
    """Return aligned columns of plain text, indented. A long cell folds."""
    table = Table(box=None, show_header=bool(heads), header_style="dim", padding=(0, 0, 0, 2))
    for head in heads or [""] * len(rows[0]):
        table.add_column(Text(head), overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def more_in_json(total: int, shown: int) -> Iterator[Text]:
    """Yield the line that closes a table which was cut short."""
    if total > shown:
        yield Text(f"  … {total - shown:,} more, which --json lists", "dim")
