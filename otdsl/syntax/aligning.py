"""Lining up the columns of neighbouring lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

# How much a column may pad a line. One long line then starts a new column, and does not push all the others aside.
SLACK = 8
_SLACKS = {"arrow": 16, "item": 32, "value": 32, "cell": 200}


class AlignedText(NamedTuple):
    """The part of a line that lies in one column."""

    text: str
    stop: str | None = None  # the kind of column that begins after it; None for the last of a line


def width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def aligned(lines: Sequence[Sequence[AlignedText]], apart: Sequence[bool]) -> list[str]:
    """Join the cells of each line. `apart` says which lines begin a paragraph."""
    texts = [line[0].text for line in lines]
    active, column = list(range(len(lines))), 0
    while active := [number for number in active if lines[number][column].stop]:
        for run in _runs(active, [lines[number][column].stop for number in active], texts, apart):
            edge = max(width(texts[number]) for number in run) + 1
            for number in run:
                texts[number] += " " * (edge - width(texts[number])) + lines[number][column + 1].text
        column += 1
    return texts


def _runs(numbers: list[int], stops: list[str | None], texts: list[str], apart: Sequence[bool]) -> Iterator[list[int]]:
    run: list[int] = []
    least = 0
    most = 0
    kind = None
    for number, stop in zip(numbers, stops, strict=True):
        size = width(texts[number])
        fits = stop == kind and max(most, size) - min(least, size) <= _SLACKS.get(stop or "", SLACK)
        if run and not (fits and _joined(run[-1], number, texts, apart)):
            yield run
            run = []
        least, most, kind = (min(least, size), max(most, size), stop) if run else (size, size, stop)
        run.append(number)
    yield run


def _joined(above: int, below: int, texts: list[str], apart: Sequence[bool]) -> bool:
    """Whether all that parts two lines is the rest of the upper one's sentence, or comments inside a block."""
    indents = [len(text) - len(text.lstrip()) for text in texts[above:below]]
    inner = (
        indent > indents[0] or (indent and not text.strip())
        for indent, text in zip(indents[1:], texts[above + 1 : below], strict=True)
    )
    return all(inner) and not any(apart[above + 1 : below + 1])
