"""Writing .ot files: typed tableaux, and a model as statements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from rich.cells import cell_len

from otdsl.formats.listing import Listing, list_rows, write_counts
from otdsl.formats.numbers import coded, join_cells, write_number
from otdsl.grammar.models import Model, Ranking, Values
from otdsl.run.analysis import Analysis
from otdsl.syntax.names import POINTING, quote, write_name
from otdsl.syntax.restating import restate
from otdsl.tableaux import Constraint, Tableaux

WIDTH = 100
MOST_STARS = 5
_NOT_PLAIN = re.compile(r'[|"“”„\r\n{};]|//|^\s|\s$|^(?:->|→|☞|$)')


def save_grammar(analysis: Analysis, model: Model, path: Path) -> str:
    """Return the text of an .ot file, to be saved at `path`, that has the analysis with this model."""
    if analysis.run:
        text = restate(analysis.run.grammar.syntax, path)
    else:
        text = write_typed(analysis.tableaux, list_rows(analysis, with_overts=True))
        model = listing_inputs(model, analysis.tableaux)
    return f"{text.rstrip()}\n\n{write_model(model, analysis.tableaux.names)}"


def listing_inputs(model: Model, tableaux: Tableaux) -> Model:
    """Return the model with inputs in place of any roots that its clones list, since typed tableaux have no roots."""
    if isinstance(model, Values):
        return model
    inputs = defaultdict(list)
    for label, items in zip(tableaux.inputs, tableaux.items, strict=True):
        for item in items:
            inputs[item].append(quote(label))
    lists = (dict.fromkeys(label for item in clone.items for label in inputs[item]) for clone in model.clones)
    return model._replace(
        clones=tuple(c._replace(items=tuple(new)) for c, new in zip(model.clones, lists, strict=True))
    )


def write_typed(tableaux: Tableaux, listing: Listing) -> str:
    lines = [line for constraint in tableaux.constraints for line in _declare(constraint)]
    if any(constraint.guessed for constraint in tableaux.constraints):
        lines.insert(0, "// The classes were guessed from the names: check them.")
    names = list(map(write_name, tableaux.names))
    lines += [""] * bool(tableaux.always) + [f"always {names[high]} >> {names[low]}" for high, low in tableaux.always]

    forms = [
        ("-> " if count else "   ") + _cell(form)
        for form, count in zip(listing.forms, listing.counts.tolist(), strict=True)
    ]
    columns = [("", forms)]
    if listing.overts:
        columns.append(("overt", list(map(_cell, listing.overts))))
    if not np.isin(listing.counts, (0, 1)).all():
        columns.append(("count", write_counts(listing.counts, "")))
    titles = [quote(name) if name.lower() in ("overt", "count") else _cell(name) for name in tableaux.names]
    heading, marks = _mark_columns(titles, tableaux)
    for label, (start, end) in zip(tableaux.inputs, pairwise(tableaux.offsets.tolist()), strict=True):
        padded = [_pad([title, *cells[start:end]]) for title, cells in columns]
        rows = zip(map(" | ".join, zip(*padded, strict=True)), [heading, *marks[start:end]], strict=True)
        lines += ["", f"tableau {quote(label)} {{", *(f"  | {left}{right} |" for left, right in rows), "}"]
    return "\n".join([*lines, ""])


def _declare(constraint: Constraint) -> list[str]:
    notes = [f"// {' '.join(constraint.definition.split())}"] * bool(constraint.definition)
    notes += [f"/// {line}" for line in constraint.prose.splitlines()]
    alias = f" aka {write_name(constraint.alias)}" if constraint.alias else ""
    return [*notes, f"{constraint.kind} constraint {write_name(constraint.name)}{alias}: by hand"]


def _cell(text: str) -> str:
    return quote(text) if _NOT_PLAIN.search(text) or POINTING.match(text) else text


def _pad(cells: Sequence[str]) -> list[str]:
    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    widest = max(widths)
    return [cell + " " * (widest - width) for cell, width in zip(cells, widths, strict=True)]


def _mark_columns(titles: list[str], tableaux: Tableaux) -> tuple[str, list[str]]:
    """Return the names, and each candidate's marks in columns beneath them."""
    heading, columns = [], []
    for title, column in zip(titles, tableaux.marks.T, strict=True):
        values, codes = coded(column)
        stars = values[0] >= 0 and values[-1] <= MOST_STARS
        top, *cells = _pad([title, *("*" * value if stars else str(value or "") for value in values)])
        heading.append(f" | {top}")
        columns.append(np.array([f" | {cell}" for cell in cells], np.bytes_)[codes])
    return "".join(heading), join_cells(columns)


def write_model(model: Model, names: Sequence[str]) -> str:
    lines = _values(model, names) if isinstance(model, Values) else _ranking(model, names)
    return "\n".join([*lines, ""])


def _values(model: Values, names: Sequence[str]) -> list[str]:
    noise = f" with noise {write_number(model.noise)}" if model.framework in ("stochastic-ot", "noisy-hg") else ""
    negative = " with negative weights" if model.negative and model.framework == "noisy-hg" else ""
    rows = zip(_pad([f"{write_name(name)}:" for name in names]), model.values, strict=True)
    lines = [f"  {name} {write_number(value)}" for name, value in sorted(rows, key=lambda row: -row[1])]
    return [f"model {model.framework}{noise}{negative} {{", *lines, "}"]


def _ranking(ranking: Ranking, names: Sequence[str]) -> list[str]:
    names = [write_name(name) for name in (*names, *(clone.name for clone in ranking.clones))]
    lines = []
    for clone in ranking.clones:
        opening = f"clone {write_name(clone.name)} = {names[clone.constraint]} {{"
        short = f"{opening} {', '.join(clone.items)} }}"
        lines += [short] if len(short) <= WIDTH else [opening, *(f"  {line}" for line in _wrap(clone.items)), "}"]
    lines += [f"mask {names[general]} by {names[specific]}" for specific, general in ranking.masks]
    group = {constraint: tie for tie in ranking.variable for constraint in tie}
    strata = [
        [" ~ ".join(names[n] for n in tie) for tie in dict.fromkeys(group.get(n, (n,)) for n in stratum)]
        for stratum in ranking.strata
        if stratum
    ]
    short = "rank " + " >> ".join(map(", ".join, strata))
    long = "rank " + "\n  >> ".join("\n     ".join(_wrap(stratum)) for stratum in strata)
    return [*lines, *[""] * bool(lines), short if len(short) <= WIDTH else long]


def _wrap(words: Iterable[str]) -> list[str]:
    """Join with commas, and break lines only after one: a word may have spaces of its own."""
    lines = [""]
    for word in words:
        if lines[-1] and len(lines[-1]) + len(word) > WIDTH - 6:
            lines.append("")
        lines[-1] += f" {word},"
    return [line.strip() for line in [*lines[:-1], lines[-1][:-1]]]
