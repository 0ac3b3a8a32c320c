"""Cells that a spreadsheet shows as text, never as formulas, and that read back as they were."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_FORMULA = re.compile(r"'*\s*(?:[-=+@＝＋－＠]|/\*\*)")  # the last would start a comment of OT-Help's
_NEEDS_QUOTES = {",": re.compile(r'[",;|\t\r\n]'), "\t": re.compile(r'["\t\r\n]')}


def write_cell(text: str, separator: str = ",") -> str:
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES[separator].search(text) else text


def write_cells(texts: Sequence[str], separator: str = ",") -> list[str]:
    plain = not _NEEDS_QUOTES[separator].search("".join(texts)) and not any(map(_FORMULA.match, texts))
    return list(texts) if plain else [write_cell(text, separator) for text in texts]


def read_cell(text: str) -> str:
    """Take off the apostrophe that kept a cell from being a formula. One that marks stress stays."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(records: Iterable[Mapping[str, Any]]) -> str:
    """Return a CSV with a column for each key of any record. Numbers stay numbers, and None is a blank cell."""
    records = list(records)
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows: list[Sequence[object]] = [keys, *([record.get(key) for key in keys] for record in records)]
    return "".join(",".join(map(_write_value, row)) + "\n" for row in rows)


def _write_value(value: object) -> str:
    if value is None:
        return ""
    return str(value) if hasattr(value, "__float__") and not isinstance(value, str) else write_cell(str(value))
