"""The cells of .xlsx, .xls and .ods workbooks, as text."""

import html
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from otdsl.diagnostics import OtdslError, Span, error

Corners = tuple[int, int, int, int]  # a merged cell's top row, left column, bottom row and right column, from 0
MAX_CELLS = 50_000_000  # blank ones too, since the reader fills the whole rectangle
MAX_SPARSE_CELLS = 1_000_000  # of a sheet in which not one cell in a hundred is filled
_FAILED = re.compile(rb'(<c [^<>]*?\bt=")e"')
_FAILED_ODS = b'office:string-value="" calcext:value-type="error"'
_UNCALCULATED = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell[^>]*")
_ODS_NAME = re.compile(rb'table:name="([^"]*)"')
_ODS_ROWS_SPANNED = re.compile(rb'number-rows-spanned="(\d+)"')
_ODS_COLUMNS_SPANNED = re.compile(rb'number-columns-spanned="(\d+)"')
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')


class Extent(NamedTuple):
    """The rectangle from a sheet's corner that holds all its filled cells, and how many those are."""

    height: int
    width: int
    filled: int


class Worksheet(NamedTuple):
    """A sheet of a workbook."""

    name: str
    lines: list[str]  # each row's cells, with NUL between them
    merges: list[Corners]


def read_workbook(path: Path, data: bytes, most_bytes: int, span: Span | None) -> list[Worksheet]:
    """Return each visible sheet that holds anything."""
    try:
        sheets = list(_zipped(_checked(path, data, most_bytes, span)) if data.startswith(b"PK") else _binary(data))
    except (OtdslError, MemoryError):
        raise
    except Exception as problem:  # the readers meet a damaged file with errors of every kind
        hint = "otdsl reads .xlsx, .xls and .ods workbooks that have no password"
        raise error("bad-workbook", f"cannot read {path} as a workbook: {problem}", span, hint) from None
    return [sheet for sheet in sheets if any(line.strip("\0 ") for line in sheet.lines)]


def _lines(rows: Iterable[Iterable[object]]) -> list[str]:
    return ["\0".join(map(_text, row)) for row in rows]


def _zipped(data: bytes) -> Iterator[Worksheet]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    packed = zipfile.ZipFile(io.BytesIO(data))
    is_ods = "content.xml" in packed.namelist()
    ods_merges = _ods_merges(packed.read("content.xml")) if is_ods else {}  # which the reader does not give
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
        if is_ods:
            merges = ods_merges.get(about.name, [])
        else:
            merges = [(*start, *end) for start, end in sheet.merged_cell_ranges]
        yield Worksheet(about.name, _lines(sheet.to_python(skip_empty_area=False)), merges)


def _binary(data: bytes) -> Iterator[Worksheet]:
    """Read an .xls file. Calamine would give its failed formulas as blanks, which count as 0 marks."""
    import xlrd  # type: ignore[import-untyped]

    shown = {xlrd.XL_CELL_ERROR: "#ERROR", xlrd.XL_CELL_DATE: "#DATE"}
    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True, formatting_info=True)
    for sheet in book.sheets():
        if not sheet.visibility:
            rows = ([shown.get(cell.ctype, cell.value) for cell in row] for row in sheet.get_rows())
            merges = [(top, left, below - 1, beyond - 1) for top, below, left, beyond in sheet.merged_cells]
            yield Worksheet(sheet.name, _lines(rows), merges)


def _checked(path: Path, data: bytes, most_bytes: int, span: Span | None) -> bytes:
    """Refuse a workbook that is too large, and make failed formulas show: the reader would give them as blanks."""
    packed = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in packed.infolist()) > most_bytes:
        raise error("file-too-large", f"{path} unpacks to more than the limit of {most_bytes // 10**6} MB", span)
    changed: dict[str, bytes] = {}
    for name in [name for name in packed.namelist() if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name)]:
        xml = packed.read(name)
        _check_extent(path, _xlsx_extent(xml), span)
        if b' t="e"' in xml or b"<f" in xml:
            shown = _UNCALCULATED.sub(rb'<c \1 t="str"><v>#UNCALCULATED</v></c>', _FAILED.sub(rb'\1str"', xml))
            changed |= {name: shown} if shown != xml else {}
    if "content.xml" in packed.namelist():
        xml = packed.read("content.xml")
        for extent in _ods_extents(xml):
            _check_extent(path, extent, span)
        if _FAILED_ODS in xml:
            changed["content.xml"] = xml.replace(_FAILED_ODS, b'office:string-value="#ERROR"')
    if not changed:
        return data
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as repacked:
        for name in set(packed.namelist()):
            repacked.writestr(name, changed.get(name) or packed.read(name))
    return copy.getvalue()


def _xlsx_extent(xml: bytes) -> Extent:
    cells = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', xml)
    if not cells:
        return Extent(0, 0, 0)
    last_column = max((column for column, _ in cells), key=lambda column: (len(column), column))
    width = 0
    for letter in last_column:
        width = 26 * width + letter - ord("A") + 1
    return Extent(int(cells[-1][1]), width, len(cells))


def _ods_sheets(xml: bytes) -> list[bytes]:
    return re.split(rb"<table:table[ >]", xml)[1:]


def _ods_cells(sheet: bytes) -> Iterator[tuple[range, range, bytes]]:
    """Yield each cell's tag after the rows and columns that it stands for, which may be a million."""
    rows = range(0)
    for row in sheet.split(b"<table:table-row")[1:]:
        row_tag, _, cells = row.partition(b">")
        if row_tag.startswith((b"s", b"-group")):
            continue
        rows = range(rows.stop, rows.stop + _number(_ODS_REPEATS, row_tag))
        columns = range(0)
        for tag in _ODS_CELL.findall(cells):
            columns = range(columns.stop, columns.stop + _number(_ODS_REPEATS, tag))
            if b"value-type" in tag:
                yield rows, columns, tag


def _ods_extents(xml: bytes) -> Iterator[Extent]:
    for sheet in _ods_sheets(xml):
        height = width = filled = 0
        for rows, columns, _ in _ods_cells(sheet):
            height = rows.stop
            width = max(width, columns.stop)
            filled += 1
        yield Extent(height, width, filled)


def _ods_merges(xml: bytes) -> dict[str, list[Corners]]:
    merges: dict[str, list[Corners]] = {}
    for sheet in _ods_sheets(xml):
        name = _ODS_NAME.search(sheet)
        if name is None or b"-spanned=" not in sheet:
            continue
        own = merges.setdefault(html.unescape(name[1].decode()), [])
        for rows, columns, tag in _ods_cells(sheet):
            height, width = _number(_ODS_ROWS_SPANNED, tag), _number(_ODS_COLUMNS_SPANNED, tag)
            if height > 1 or width > 1:
                own += [(top, left, top + height - 1, left + width - 1) for top in rows for left in columns]
    return merges


def _number(attribute: re.Pattern[bytes], tag: bytes) -> int:
    found = attribute.search(tag)
    return int(found[1]) if found else 1


def _check_extent(path: Path, extent: Extent, span: Span | None) -> None:
    size = extent.height * extent.width
    if size > MAX_CELLS:
        fault = f"past the limit of {MAX_CELLS:,} cells"
    elif size > max(MAX_SPARSE_CELLS, 100 * extent.filled):
        fault = "though nearly all of it is empty"
    else:
        return
    message = f"a sheet of {path} reaches column {_letters(extent.width)} and row {extent.height}, {fault}"
    hint = "delete any stray cell far from the table, or save the table as text"
    raise error("file-too-large", message, span, hint)


def _letters(column: int) -> str:
    """Return a spreadsheet's name for a column: A for 1, and AA for 27."""
    letters = ""
    while column:
        column, last = divmod(column - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).replace("\0", "")
    text = repr(value).removesuffix(".0")
    if value >= 1 and re.fullmatch(r"\d{1,3}\.\d{3}", text):
        return text + "0"  # the cell is a number, so its point is not one between thousands
    return text
