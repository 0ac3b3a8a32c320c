"""The rows below a table's header: which of them are candidates, and their cells by column."""

import re
import unicodedata
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from otdsl.diagnostics import Diagnostic, OtdslError, Span, error, warning
from otdsl.files.reading import Sheet
from otdsl.formats.numbers import is_number, read_frequency, read_mark
from otdsl.formats.otsoft.header import IF_EXPORTED, MAYBE_COMPUTED, STATISTIC, Header, is_comment
from otdsl.formats.spreadsheet import read_cell
from otdsl.wording import and_more

_SUMMARY = re.compile(r"(?i)(?:(?:grand )?totals?|sums?|(?:constraint )?weights?)\W*")


def _spellings(*labels: str) -> set[str]:
    cased = {spell(label) for label in labels for spell in (str.lower, str.upper, str.title, str.capitalize)}
    return cased | {f"{label}:" for label in cased}


_TOTALS = _spellings("total", "totals", "subtotal", "grand total") | {"Sum", "SUM"}
_WEIGHTS = _spellings("weights", "constraint weights")
_DITTOS = {'"', "”", "〃", "''", "-", "–", "—", "NA"}


class TableBody(NamedTuple):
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

    def select(self, keep: list[bool]) -> "TableBody":
        size = keep.count(True)
        if not any(keep[size:]):  # often only the end of the file is dropped
            keys = {column: cells[:size] for column, cells in self.keys.items()}
            return self._replace(rows=self.rows[:size], keys=keys, others=self.others[:size])
        keys = {column: list(compress(cells, keep)) for column, cells in self.keys.items()}
        return self._replace(rows=list(compress(self.rows, keep)), keys=keys, others=list(compress(self.others, keep)))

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


def read_body(sheet: Sheet, header: Header) -> tuple[TableBody, list[Diagnostic]]:
    """Return the candidates, and warnings that name the rows that are left out."""
    end, warnings = _end_of_tableaux(sheet, header)
    whole = split_rows(sheet, header, end)
    lowered = _lower_inputs(whole)
    keep, left_out = _candidate_rows(whole)
    left_out = [row for row in left_out if row not in lowered]
    if not any(keep):
        hint = "if it has a priori rankings, name the tableaux as the file, and this one with --apriori"
        raise error("no-tableaux", f"{sheet.path} names constraints, but no candidates", sheet.span(header.row), hint)
    for rows, what in ((header.weight_rows, "weights"), (left_out, "notes or totals")):
        if rows:
            numbers = and_more([f"row {sheet.numbers[row]}" for row in rows])
            warnings.append(warning("ignored-rows", f"left out as {what}: {numbers}", sheet.span(rows[0])))
    body = whole.select(keep)
    return body, warnings + _blank_dittos(body)


def _lower_inputs(body: TableBody) -> set[int]:
    """Move inputs that have a row to themselves down to their first candidates, and return those rows."""
    inputs, forms = body.inputs, body.forms
    first = next((index for index, form in enumerate(forms) if form), None)
    if first is None or inputs[first]:
        return set()  # where inputs stand beside their candidates, a lone cell could as well be a note
    lowered = set()
    for index in range(len(forms) - 1):
        if forms[index] or not inputs[index] or inputs[index + 1] or not forms[index + 1]:
            continue
        cells = body.sheet.cells(body.rows[index])
        if sum(map(bool, cells)) == 1 and not is_comment(cells):
            inputs[index + 1] = inputs[index]
            lowered.add(body.rows[index])
    return lowered


def _blank_dittos(body: TableBody) -> list[Diagnostic]:
    """Where the second row has a ditto mark, or R's NA, for its input, that sign is the table's blank."""
    inputs = body.inputs
    if len(inputs) < 2 or inputs[1] not in _DITTOS or inputs[0] == inputs[1] or not all(inputs):
        return []
    ditto = inputs[1]
    inputs[:] = ["" if label == ditto else label for label in inputs]
    message = f"`{ditto}` is read as the input above it"
    return [warning("joined-rows", message, body.span(1, body.header.keys.input), IF_EXPORTED)]


def _end_of_tableaux(sheet: Sheet, header: Header) -> tuple[int, list[Diagnostic]]:
    """Return the row at which OT-Help's options start, or else the number of rows."""
    for row, line in enumerate(sheet.lines):
        if "]" in line and row > header.last and "[end of tableaux]" in line.lower():
            if any(rest.strip(sheet.separator + " ") for rest in sheet.lines[row + 1 :]):
                return row, [warning("ignored-rows", "OT-Help's options below this row are ignored", sheet.span(row))]
            return row, []
    return len(sheet.lines), []


def split_rows(sheet: Sheet, header: Header, end: int) -> TableBody:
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
    return TableBody(sheet, header, list(range(header.last + 1, end)), keys, flat[size - 1 :: size])


def _doubtful_rows(body: TableBody) -> list[int]:
    """Return the few rows that are not plainly candidates."""
    forms, lines = body.forms, body.sheet.lines[body.header.last + 1 :]
    labels = {"", body.header.names[body.header.keys.candidate], *_TOTALS, *_WEIGHTS}
    doubtful = {index for index, form in enumerate(forms) if form in labels}
    if "/**" in "".join(lines):
        doubtful.update(index for index in range(len(forms)) if "/**" in lines[index])
    return sorted(doubtful)


def _candidate_rows(body: TableBody) -> tuple[list[bool], list[int]]:
    """Tell which rows are candidates, and return the others that hold anything worth naming."""
    sheet, header, forms = body.sheet, body.header, body.forms
    keep = [True] * len(forms)
    left_out = []
    following = None  # the next candidate, as the rows are gone through from the bottom
    examined = len(forms)
    for index in reversed(_doubtful_rows(body)):
        if index + 1 < examined:
            following = index + 1
        examined = index
        row = body.rows[index]
        cells = sheet.cells(row)
        if not any(cells) or is_comment(cells) or _repeats_header(cells, header):
            keep[index] = False
        elif forms[index] and not _is_summary(body, index, is_last=following is None):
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


def _is_summary(body: TableBody, index: int, *, is_last: bool) -> bool:
    """Tell whether what stands in place of a candidate is the label of a row of totals or weights."""
    label, own_input = body.forms[index], body.inputs[index]
    if label in _WEIGHTS:
        return is_last and not own_input and not body.keys[body.header.keys.frequency][index]
    opens_tableau = bool(own_input) and own_input != body.inputs[index - 1]
    if opens_tableau and not (is_last and own_input == label):
        return False
    return _is_total(body, index)


def _is_total(body: TableBody, index: int) -> bool:
    """Tell whether a row is called Total, and has the sum of the frequencies in its tableau or in the whole table."""
    label, frequencies = body.forms[index], body.keys[body.header.keys.frequency]
    if label not in _TOTALS:
        return False
    own = read_frequency(frequencies[index]) or 0
    total, size = 0.0, 0
    for row in reversed(range(index)):
        if label.lower() in body.inputs[row].lower():
            return False  # it is a word of the language
        if not body.forms[row] or body.forms[row] in _TOTALS:
            continue
        total += read_frequency(frequencies[row]) or 0
        size += 1
        if size > 1 and body.inputs[row] and abs(own - total) < 0.01:
            return True
        if total > own + 0.01:
            break
    return False


def _is_note(body: TableBody, index: int, following: int | None) -> bool:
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
