"""The table of `alphabet from`: symbols down the side and features across the top, or the other way round."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from otdsl.diagnostics import OtdslError, Span, error
from otdsl.files.reading import read_rows, row_span
from otdsl.forms.alphabet import Feature
from otdsl.forms.feature_names import feature_key
from otdsl.syntax.names import normal, real_number

_SIGNS = re.compile(r"[-+0](?:,[-+0])*")  # several make a contour, as in PHOIBLE
_TRUTH = {"1": "+", "true": "+", "yes": "+", "-1": "-", "false": "-", "no": "-"}
_SUMS = ("total", "sum")
_REMARKS = re.compile(
    r"(?i)(?:note|comment|remark|example|gloss|source|description|name|spelling|grapheme|count|token)(?:e?s)?"
    r"|(?:(?:type|token)[-_])?freq(?:uency)?\.?|orthography|id"
)
_MAX_VALUES = 20  # of a feature
_COMMON = set(map(feature_key, "syl son cons cont voi nas lat lab cor dor ant hi lo back round place".split()))  # noqa: SIM905


class FeatureCell(NamedTuple):
    """A cell with what is needed to point at it, which is worked out only for a message."""

    text: str
    path: Path
    row: tuple[int, list[str]]
    column: int

    @property
    def span(self) -> Span:
        return row_span(self.path, *self.row, self.column)


class FeatureRow(NamedTuple):
    """A symbol and its values. A fault in them matters only if the symbol is used."""

    symbol: FeatureCell
    values: dict[str, str]
    fault: OtdslError | None


class FeatureTable(NamedTuple):
    """`remarks` are the columns that are no features, such as an example word for each symbol."""

    entries: list[FeatureRow]
    remarks: set[str]


def read_feature_table(path: Path, span: Span) -> FeatureTable:
    header, *body = _grid(path, span)
    columns: dict[str, list[str]] = {}
    faults: dict[int, OtdslError] = {}  # by line
    for line in body:
        if not line[0].text:
            raise error("bad-table", "these values have no symbol", line[0].span)
    negatives = any(normal(cell.text) in ("-", "-1") for line in body for cell in line[1:])
    for index, heading in enumerate(header[1:], 1):
        cells = [line[index] for line in body]
        name = "-".join(normal(heading.text).strip("[]±").split())
        if not name:
            if stray := next((cell for cell in cells if cell.text), None):
                raise error("bad-table", "this value is under no feature's name", stray.span)
            continue
        if feature_key(name) == "stress":
            name = "stress"
        if name in columns:
            raise error("duplicate", f"two features are called {name}", heading.span)
        columns[name] = _values(cells, negatives)
        faults = dict(_slips(name, cells, columns[name])) | faults
    faults |= dict(_short_rows(header, body))
    entries = [
        FeatureRow(line[0], {name: values[row] for name, values in columns.items()}, faults.get(row))
        for row, line in enumerate(body)
    ]
    return FeatureTable(entries, {name for name, values in columns.items() if _is_remark(name, values)})


def _short_rows(header: list[FeatureCell], body: list[list[FeatureCell]]) -> Iterator[tuple[int, OtdslError]]:
    """Where the other symbols have every value written out, a row that ends early has lost a cell."""
    features = [index for index, heading in enumerate(header) if heading.text and not _REMARKS.fullmatch(heading.text)]
    last = max(features, default=0)
    short = [row for row, line in enumerate(body) if line[last].column >= len(line[last].row[1])]
    others = [line for row, line in enumerate(body) if row not in short]
    if len(short) != 1 or len(others) < 2 or not all(line[index].text for line in others for index in features):
        return
    line = body[short[0]]
    if any(cell.row is not line[0].row for cell in line):
        return  # the features run down the side, so this is no row of the file
    hint = "a cell is missing, so the others may stand in the wrong columns: write 0 where there is no value"
    yield short[0], error("short-row", f"{line[0].text} has fewer values than the other symbols", line[0].span, hint)


def _is_remark(name: str, values: Sequence[str]) -> bool:
    if _REMARKS.fullmatch(name) and not all(map(_SIGNS.fullmatch, values)):
        return True
    kinds = {value for value in values if not is_contour(value)}
    return feature_key(name) not in _COMMON and (len(kinds) == len(values) > 3 or len(kinds) > _MAX_VALUES)


def _grid(path: Path, span: Span) -> list[list[FeatureCell]]:
    """Return the header, and then a line for each symbol, all of one length."""
    rows = read_rows(path, span)
    filled = [sum(map(bool, cells)) for _, cells in rows]
    first = min(next(index for index, cell in enumerate(cells) if cell) for _, cells in rows)
    # Titles stand above the header, which names most of the columns.
    start = next(index for index, count in enumerate(filled) if 2 * count >= max(filled) - 1)
    start = next((index for index in range(start, len(rows)) if any(rows[index][1][first + 1 :])), start)
    rows = rows[start:]
    width = max(len(cells) for _, cells in rows)
    if rows[0][1][first] and all(len(cells) == len(rows[0][1]) + 1 and cells[-1] for _, cells in rows[1:]):
        rows[0] = (rows[0][0], ["", *rows[0][1]])  # R leaves out the corner
    grid = []
    for row in rows:
        texts = row[1] + [""] * (width - len(row[1]))
        grid.append([FeatureCell(texts[column], path, row, column) for column in range(first, width)])
    grid = _with_labels_first([line for line in grid if line[0].text.casefold() not in _SUMS])
    across, down = grid[0][1:], [line[0] for line in grid[1:]]
    if _names_features(down) > _names_features(across):
        grid = [list(line) for line in zip(*grid, strict=True)]
    return [grid[0], *(line for line in grid[1:] if any(cell.text for cell in line))]


def _with_labels_first(grid: list[list[FeatureCell]]) -> list[list[FeatureCell]]:
    """The lines are labelled by the first column that has neither signs nor repeats, if the very first has values."""
    columns = [[_cleaned(cell.text) for cell in column] for column in zip(*grid[1:], strict=True)]
    valued = [all(_SIGNS.fullmatch(text or "0") or text.casefold() in _TRUTH for text in each) for each in columns]
    named = bool(columns) and feature_key(grid[0][0].text) in _COMMON and len(set(columns[0])) < len(columns[0])
    if not columns or not (valued[0] or named):
        return grid
    labels = next((n for n, each in enumerate(columns) if not valued[n] and len(set(each)) == len(each)), 0)
    return [[line[labels], *line[:labels], *line[labels + 1 :]] for line in grid]


def _names_features(cells: Sequence[FeatureCell]) -> tuple[int, bool]:
    """Return how much these look like features: by the well-known names among them, or else by all being words."""
    names = [cell.text.strip("[]±") for cell in cells if cell.text]
    known = sum(feature_key(name) in _COMMON for name in names)
    return known, all(re.search("[A-Za-z]{3}", name) for name in names)


def _cleaned(text: str) -> str:
    """A spreadsheet needs an apostrophe before a sign, and may save it."""
    sign = normal(unicodedata.normalize("NFKC", text)).replace(" ", "").lstrip("'’‘")
    if _SIGNS.fullmatch(sign):
        return sign
    number = real_number(normal(text).replace(",", "."))
    return str(int(number)) if number in (-1, 0, 1) and number is not None else normal(text)


def _values(cells: Sequence[FeatureCell], negatives: bool) -> list[str]:
    """`negatives` says that the table has a way to write minus, so that 0 is no value."""
    values = [_cleaned(cell.text) for cell in cells]
    words = {value.casefold() for value in values} - {"", "0"}
    # Beside 1 and 0 another number makes levels, but a word is a slip.
    levels = any(real_number(word) is not None for word in words - _TRUTH.keys())
    signed = any(_SIGNS.fullmatch(word) for word in words)
    if (words & _TRUTH.keys() and not levels and not signed) or not (words or negatives):
        truth = _TRUTH | {"": "0", "0": "0" if negatives else "-"}
        return [truth.get(value.casefold(), value) for value in values]
    return [value or "0" for value in values]


def _slips(name: str, cells: Sequence[FeatureCell], values: Sequence[str]) -> Iterator[tuple[int, OtdslError]]:
    signed = any(_SIGNS.fullmatch(value) for value in set(values) - {"0"})
    if _is_remark(name, values) and not signed:
        return
    spellings: dict[str, str] = {}
    for row, (cell, value) in enumerate(zip(cells, values, strict=True)):
        loose = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        if signed and not _SIGNS.fullmatch(value):
            message = f"{name} is {value} here, and + or - for other symbols"
            yield row, error("bad-table", message, cell.span, "write +, - or 0, or give every value a name")
        elif (other := spellings.setdefault(loose, value)) != value:
            message = f"{name} is {value} here and {other} above, which would be two values"
            yield row, error("bad-table", message, cell.span, "spell them alike")


def is_contour(value: str) -> bool:
    return "," in value and bool(_SIGNS.fullmatch(value))


def table_feature(name: str, values: Sequence[str]) -> Feature:
    if name == "stress":
        return _stress(values)
    if any(map(is_contour, values)):
        classes = {sign: np.array([False, *(sign in value for value in values)]) for sign in "+-"}
        return Feature.of(values).with_classes(classes)
    return Feature.of(values)


def _stress(values: Sequence[str]) -> Feature:
    """Stress has the same values here as where it is built in."""
    levels = {"+": "1", "1": "1", "2": "2"}
    return Feature.of([levels.get(value, "0") for value in values])
