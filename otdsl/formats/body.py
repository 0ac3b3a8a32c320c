"""The rows below a table's header: which of them are candidates, and their cells by column."""

import re
import unicodedata
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from otdsl.diagnostics import Diagnostic, OtdslError, Span, error, warning
from otdsl.files import Sheet
from otdsl.formats.header import MAYBE_COMPUTED, STATISTIC, Header, is_comment
from otdsl.formats.numbers import is_number, read_frequency, read_mark
from otdsl.formats.spreadsheet import read_cell
from otdsl.formats.typed import some

_SUMMARY = re.compile(r"(?i)(?:(?:grand )?totals?|sums?|(?:constraint )?weights?)\W*")
_TOTAL = re.compile(r"(?i)(?:grand )?totals?:?")


class Body(NamedTuple):
    """The rows that hold candidates. Every list has an entry for each of them."""

    sheet: Sheet
    header: Header
    rows: list[int]  # where they stand in the sheet
    keys: dict[int, list[str]]  # the cells of each key column
    others: list[str]  # the cells of all other columns, still joined, since there may be millions

    @property
    def inputs(self) -> list[str]:
        return self.keys[self.header.keys.input]

    @property
    def forms(self) -> list[str]:
        return self.keys[self.header.keys.candidate]

    def span(self, index: int, column: int) -> Span:
        return self.sheet.span(self.rows[index], column)

    def row_number(self, index: int) -> int:
        return self.sheet.numbers[self.rows[index]]

    def bad_cell(self, index: int, column: int, fault: str, hint: str) -> OtdslError:
        return _bad_cell(self.sheet, self.rows[index], column, fault, hint)


def _bad_cell(sheet: Sheet, row: int, column: int, fault: str, hint: str) -> OtdslError:
    span = sheet.span(row, column)
    text = f"`{span.text[:40]}`" if span.text else "the blank cell"
    return error("bad-cell", f"{text} in row {sheet.numbers[row]}, column {column + 1} {fault}", span, hint)


def read_label(cell: str) -> str:
    cell = read_cell(cell.strip())
    if not cell.isprintable():
        cell = re.sub(r"[\t\r\n]+", " ", cell)
    return unicodedata.normalize("NFC", cell)


def _labels(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    whole = " " + " ".join(cells)
    if " '" not in whole and whole.isprintable() and unicodedata.is_normalized("NFC", whole):
        return cells
    return list(map(read_label, cells))


def read_body(sheet: Sheet, header: Header) -> tuple[Body, list[Diagnostic]]:
    """Return the candidates, and warnings that name the rows that are left out."""
    end, warnings = _end_of_tableaux(sheet, header)
    whole = _split(sheet, header, end)
    keep, left_out = _candidate_rows(whole)
    if not any(keep):
        hint = "if it has a priori rankings, name the tableaux as the file, and this one with --apriori"
        raise error("no-tableaux", f"{sheet.path} names constraints, but no candidates", sheet.span(header.row), hint)
    for rows, what in ((header.weight_rows, "weights"), (left_out, "notes or totals")):
        if rows:
            numbers = some([f"row {sheet.numbers[row]}" for row in rows])
            warnings.append(warning("ignored-rows", f"left out as {what}: {numbers}", sheet.span(rows[0])))
    keys = {column: list(compress(cells, keep)) for column, cells in whole.keys.items()}
    return Body(sheet, header, list(compress(whole.rows, keep)), keys, list(compress(whole.others, keep))), warnings


def _end_of_tableaux(sheet: Sheet, header: Header) -> tuple[int, list[Diagnostic]]:
    """Return the row at which OT-Help's options start, or else the number of rows."""
    for row in range(header.last + 1, len(sheet.lines)):
        if "]" in sheet.lines[row] and "[end of tableaux]" in sheet.lines[row].lower():
            if any(line.strip(sheet.separator + " ") for line in sheet.lines[row + 1 :]):
                return row, [warning("ignored-rows", "OT-Help's options below this row are ignored", sheet.span(row))]
            return row, []
    return len(sheet.lines), []


def _split(sheet: Sheet, header: Header, end: int) -> Body:
    lines, separator, width = sheet.lines[header.last + 1 : end], sheet.separator, header.width
    key_columns = sorted(header.keys.columns)
    order = key_columns + header.others
    if order != list(range(width)):
        pick = itemgetter(*order)
        rows = (line.split(separator) for line in lines)
        lines = [separator.join((*pick(cells + [""] * width), *cells[width:])) for cells in rows]
    # One flat list, since a list for each row would keep the garbage collector busy.
    flat: list[str] = []
    size = len(key_columns) + 1
    for line in lines:
        parts = line.split(separator, size - 1)
        flat += parts
        if len(parts) < size:
            flat += [""] * (size - len(parts))
    keys = {column: _labels(flat[place::size]) for place, column in enumerate(key_columns)}
    if header.keys.parses_repeat_frequency and header.keys.overt is not None:
        pairs = zip(keys[header.keys.candidate], keys[header.keys.overt], strict=True)
        keys[header.keys.candidate] = [parse or overt for parse, overt in pairs]
    return Body(sheet, header, list(range(header.last + 1, end)), keys, flat[size - 1 :: size])


def _candidate_rows(body: Body) -> tuple[list[bool], list[int]]:
    """Tell which rows are candidates, and return the others that hold anything worth naming."""
    sheet, header, forms = body.sheet, body.header, body.forms
    title = header.names[header.keys.candidate]
    keep = [True] * len(forms)
    left_out = []
    following = None  # the next candidate, as the rows are gone through from the bottom
    for index in reversed(range(len(forms))):
        row = body.rows[index]
        if following is not None and forms[index] and forms[index] != title and "/**" not in sheet.lines[row]:
            following = index
            continue
        cells = sheet.cells(row)
        if not any(cells) or is_comment(cells) or _repeats_header(cells, header):
            keep[index] = False
        elif forms[index] and not (following is None and _is_total(body, index)):
            following = index
        elif forms[index] or _is_note(body, index, following):
            keep[index] = False
            left_out.append(row)
        else:
            hint = "give each row a candidate, with the input beside the first; write ∅ for an empty one"
            raise body.bad_cell(index, header.keys.candidate, "should name a candidate", hint)
    return keep, left_out[::-1]


def _repeats_header(cells: list[str], header: Header) -> bool:
    titles = (cells + [""] * header.width)[: header.width]
    return any(titles) and titles in (header.names, header.short_names)


def _is_total(body: Body, index: int) -> bool:
    """Tell whether the last row is called Total and has the sum of the frequencies above it."""
    if not _TOTAL.fullmatch(body.forms[index]) or body.inputs[index] not in ("", body.forms[index]):
        return False
    *above, own = (read_frequency(cell) or 0 for cell in body.keys[body.header.keys.frequency][: index + 1])
    return len(above) > 1 and abs(own - sum(above)) < 0.01


def _is_note(body: Body, index: int, following: int | None) -> bool:
    """Tell whether a row without a candidate can be left out, and is not one whose candidate was forgotten."""
    cells = body.sheet.cells(body.rows[index])
    filled = [cell for cell in cells if cell]
    label = body.inputs[index]
    if _SUMMARY.fullmatch(filled[0]) and len(filled) > 1:
        return True
    if label and following is not None and not body.inputs[following]:
        return False  # it may be the input of the rows below
    if len(filled) == 1 and _is_text(filled[0]):
        return True
    rest = filled[1:] if label else filled
    if following is None and rest and _is_text(rest[0]):
        return True  # a figure with its label, below the table
    header = body.header
    if body.keys[header.keys.frequency][index]:
        return False
    titles = [header.title(column) for column in header.others if column < len(cells) and cells[column]]
    if all(STATISTIC.fullmatch(title) or MAYBE_COMPUTED.fullmatch(title) for title in titles):
        return True
    return all(is_number(cell) and read_mark(cell) is None for cell in rest)


def _is_text(cell: str) -> bool:
    return not is_number(cell) and read_mark(cell) is None
