"""A layout as the terminal shows it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from otdsl.render.signs import WRONG
from otdsl.render.tableau.layout import HAND, OBSERVED, Cell, Layout, Row

_UPRIGHT = {"solid": "│", "dashed": "┆", "double": "║"}
_CROSSING = {"solid": "┼", "dashed": "┼", "double": "╫"}
_LINE, _BOLD = Style(dim=True), Style(bold=True)
# Both colours are set, so that a shaded cell can be read on a light and on a dark screen.
_SHADE = Style(color="black", bgcolor="grey62")
_RED, _GREEN = Style(color="red", bold=True), Style(color="green", bold=True)

ScreenLine = list[Segment]


def _left(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _centre(text: str, width: int, fill: str = " ") -> str:
    spare = width - cell_len(text)
    return fill * (spare // 2) + text + fill * (spare - spare // 2)


class TerminalTableau:
    """A rich renderable. A wide tableau gets stepped headings, and then goes on in further panels; nothing is cut."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout = layout.cleaned()
        self.corner = layout.corner
        self.titles = [column.title for column in layout.columns]
        self.belows = [column.below for column in layout.columns]
        sign = max((cell_len(row.sign) + 1 for row in layout.rows if row.sign), default=0)
        lead = max((cell_len(row.lead) + 1 for row in layout.rows if row.lead), default=0)
        self.stubs = [_left(row.lead, lead) + f"{row.sign} ".rjust(sign)[:sign] + row.label for row in layout.rows]
        self.bodies = [
            max((cell_len(row.cells[k].text) for row in layout.rows), default=1) for k in range(len(layout.columns))
        ]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = options.max_width
        hatched = console.color_system is None or console.no_color
        if self.layout.caption:
            yield Text(self.layout.caption, overflow="fold")
        for part in self._parts(room, hatched):
            if isinstance(part, Text):
                yield part
            elif sum(segment.cell_length for segment in part) > room:
                # Only a form or a name that is wider than the screen comes to this.
                yield Text.assemble(*((piece.text, piece.style or "") for piece in part), overflow="fold")
            else:
                yield from part
                yield Segment.line()
        for note in self.layout.notes:
            yield Text(note, "red" if note.startswith((WRONG, OBSERVED)) else "dim", overflow="fold")

    def _parts(self, room: int, hatched: bool) -> Iterator[ScreenLine | Text]:
        stub = max(map(cell_len, self.stubs), default=0) + 1
        full = [
            max(cell_len(title), cell_len(below), body) + 2
            for title, below, body in zip(self.titles, self.belows, self.bodies, strict=True)
        ]
        every = range(len(full))
        cornered = max(stub, cell_len(self.corner) + 1)
        if cornered + sum(full) + len(full) <= room:
            yield from self._panel(every, full, cornered, self.corner, False, hatched)
            return
        if self.corner:
            yield Text(self.corner, "bold", overflow="fold")
        if stub + sum(full) + len(full) <= room:
            yield from self._panel(every, full, stub, "", False, hatched)
            return
        narrow = [max(self.bodies[k], 1) + 2 if self.layout.columns[k].constraint else full[k] for k in every]
        starts, used = [0], stub
        for k in every:
            if k > starts[-1] and used + 1 + max(narrow[k], cell_len(self._step(k)) + 1) > room:
                starts.append(k)
                used = stub
            used += 1 + narrow[k]
        for start, end in pairwise([*starts, len(full)]):
            if start:
                yield Text(f"continued: columns {start + 1} to {end} of {len(full)}", "dim")
            yield from self._panel(range(start, end), narrow, stub, "", True, hatched)

    def _step(self, k: int) -> str:
        return self.layout.columns[k].heading

    def _panel(
        self, shown: range, widths: Sequence[int], stub: int, corner: str, stepped: bool, hatched: bool
    ) -> Iterator[ScreenLine]:
        columns = self.layout.columns
        rules = [Segment(_UPRIGHT[columns[k].rule], _LINE) for k in shown]

        def line(first: Segment, cells: Sequence[Segment]) -> ScreenLine:
            parts = [first, *(part for pair in zip(rules, cells, strict=False) for part in pair)]
            return (
                parts if parts[-1].style == _SHADE else [*parts[:-1], Segment(parts[-1].text.rstrip(), parts[-1].style)]
            )

        margin = Segment(" " * stub)
        if stepped:
            blanks = [Segment(" " * widths[k]) for k in shown]
            named = [k for k in shown if columns[k].constraint]
            figures = [Segment(_centre(self.titles[k], widths[k]), _BOLD) for k in shown[len(named) :]]
            for i, k in enumerate(named):
                yield line(margin, [*blanks[:i], Segment(f" {self._step(k)}", _BOLD)])
            if figures:
                yield line(margin, [*blanks[: len(named)], *figures])
        else:
            titles = [Segment(_centre(self.titles[k], widths[k]), _BOLD) for k in shown]
            yield line(Segment(_left(corner, stub), _BOLD), titles)
            if self.layout.two_headings:
                yield line(margin, [Segment(_centre(self.belows[k], widths[k])) for k in shown])
        yield [Segment("─" * stub + "".join(_CROSSING[columns[k].rule] + "─" * widths[k] for k in shown), _LINE)]
        for text, row in zip(self.stubs, self.layout.rows, strict=True):
            cells = [
                _cell(row.cells[k], widths[k], hatched)
                if columns[k].constraint
                else Segment(f"{row.cells[k].text} ".rjust(widths[k]))
                for k in shown
            ]
            yield line(Segment(_left(text, stub), _row_style(row)), cells)


def _row_style(row: Row) -> Style | None:
    if WRONG in row.sign:
        return _RED
    if HAND in row.sign:
        return _GREEN
    return _BOLD if row.sign else None


def _cell(cell: Cell, width: int, hatched: bool) -> Segment:
    if cell.shaded:
        return Segment(_centre(cell.text, width, "░")) if hatched else Segment(_centre(cell.text, width), _SHADE)
    return Segment(_centre(cell.text, width), _RED if "!" in cell.text or cell.text == "L" else None)
