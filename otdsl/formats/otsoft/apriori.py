"""OTSoft's a priori rankings: a matrix of names, in which a filled cell says that its row dominates its column."""

from dataclasses import replace
from pathlib import Path

from otdsl.diagnostics import error
from otdsl.files.reading import read_rows, row_span
from otdsl.formats.imported import with_fixed
from otdsl.formats.spreadsheet import read_cell, write_cell
from otdsl.run.analysis import Analysis
from otdsl.tableaux import Tableaux, find_constraint

_LAYOUT = "the constraints are named along the first row, after one blank cell, and down the first column"


def with_apriori(analysis: Analysis, path: Path) -> Analysis:
    rows = read_rows(path)
    top = next((index for index, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1 or not cells[0]), None)
    if top is None:
        raise error("not-apriori", f"{path} is not a table of a priori rankings", row_span(path, *rows[0]), _LAYOUT)
    number, header = rows[top]
    margin = min(next(column for column, cell in enumerate(cells) if cell) for _, cells in rows[top:])

    def constraint(number: int, cells: list[str], column: int) -> int:
        span = row_span(path, number, cells, column)
        if not span.text:
            raise error("not-apriori", f"row {number}, column {column + 1} should name a constraint", span, _LAYOUT)
        return find_constraint(analysis.tableaux.constraints, " ".join(read_cell(cells[column]).split()), span)

    lower = {column: constraint(number, header, column) for column in range(margin + 1, len(header)) if header[column]}
    pairs = []
    for number, cells in rows[top + 1 :]:
        higher = constraint(number, cells, margin)
        for column in [column for column in range(margin + 1, len(cells)) if cells[column]]:
            span = row_span(path, number, cells, column)
            if column not in lower:
                raise error("not-apriori", f"row {number}, column {column + 1} is under no constraint's name", span)
            if cells[column].lower() in ("0", "false", "no"):
                hint = "OTSoft takes any filled cell for a ranking: leave it blank for none, or write 1"
                raise error(
                    "not-apriori", f"`{cells[column]}` in row {number}, column {column + 1} is ambiguous", span, hint
                )
            pairs.append((higher, lower[column]))
    return replace(with_fixed(analysis, pairs, row_span(path, *rows[top])), files=(*analysis.files, path))


def write_apriori(tableaux: Tableaux) -> str:
    names = [write_cell(constraint.alias or constraint.name, "\t") for constraint in tableaux.constraints]
    fixed, indices = set(tableaux.always), range(len(names))
    rows = [["", *names]]
    for high in indices:
        rows.append([names[high], *("1" if (high, low) in fixed else "" for low in indices)])
    return "".join("\t".join(row) + "\n" for row in rows)
