"""Reading Praat's Distributions and Strings, which list what was heard and need not name its input or its structure."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from otdsl.diagnostics import Diagnostic, Span, error, warning
from otdsl.formats.candidate_rows import forms_of, hides_structure, overts_of
from otdsl.formats.praat.grammar_reader import ARROW, input_prefix, join_parse, unnumbered
from otdsl.formats.praat.text import Stream
from otdsl.syntax.names import unbracketed
from otdsl.tableaux import Tableaux, TypedLabels
from otdsl.wording import and_more, counted


class Heard(NamedTuple):
    """A form that was heard, and how often."""

    label: str
    weight: float
    span: Span


def read_heard(stream: Stream) -> list[Heard]:
    """Return each label that has a count, once, in the order of the file."""
    rows = _strings(stream) if stream.kind == "Strings" else _distribution(stream)
    weights: dict[str, float] = defaultdict(float)
    first: dict[str, int] = {}
    for entry, weight in rows:
        label = stream.strings[entry].strip()
        weights[label] += weight
        first.setdefault(label, entry)
    return [Heard(label or "∅", weight, stream.span(first[label])) for label, weight in weights.items() if weight]


def _declared(stream: Stream, entry: int, noun: str) -> int:
    words = stream.words(entry)
    if len(words) != 1:
        raise stream.fault(entry, f"the number of {noun}s should follow")
    return stream.count(entry, words[0])


def _listed(stream: Stream, entry: int, noun: str) -> range:
    """Return the entries that follow a count, which must be right."""
    declared, entries = _declared(stream, entry, noun), range(entry + 1, len(stream))
    if declared != len(entries):
        message = f"the file declares {counted(declared, noun)} but lists {len(entries):,}"
        raise stream.fault(entry, message, "correct the count or the list", stream.words(entry)[0])
    return entries


def _strings(stream: Stream) -> list[tuple[int, float]]:
    entries = _listed(stream, 1, "string")
    for entry in entries:
        if words := stream.words(entry):
            raise stream.fault(entry, "Strings have no counts", "Distributions have them", words[0])
    return [(entry, 1.0) for entry in entries]


def _distribution(stream: Stream) -> list[tuple[int, float]]:
    width = _declared(stream, 1, "column")
    if not width or width + 2 > len(stream):
        raise stream.fault(1, 'a label in quotation marks should follow for each column, even if it is only ""')
    rows, used = [], set[int]()
    for entry in _listed(stream, width + 1, "row"):
        words = stream.words(entry)
        if len(words) != width:
            raise stream.fault(entry, f"this row has {counted(len(words), 'number')} for {counted(width, 'column')}")
        numbers = [stream.weight(entry, word) for word in words]
        used.update(column for column, number in enumerate(numbers) if number)
        rows.append((entry, sum(numbers)))
    if len(used) > 1:
        names = and_more([stream.strings[2 + column] or str(column + 1) for column in sorted(used)])
        hint = "in Praat, choose Extract column ranges, and save the one to learn from"
        raise stream.fault(1, f"each column is a set of data of its own, and this file has several: {names}", hint)
    return rows


class Matcher:
    """Finds the candidates that a partial output could be."""

    def __init__(self, tableaux: Tableaux) -> None:
        self.tableaux = tableaux
        self.overts = overts_of(tableaux)
        self.forms = [form for tableau in range(len(tableaux)) for form in unnumbered(tableaux, tableau)]
        self.inputs: dict[str, int] = {}  # as in Praat, a label means its first tableau
        for tableau, label in enumerate(tableaux.inputs):
            self.inputs.setdefault(label + ARROW, tableau)
            self.inputs.setdefault(input_prefix(label), tableau)

    @cached_property
    def labels(self) -> list[str]:
        return list(map(join_parse, self.forms, self.overts))

    @cached_property
    def whole(self) -> dict[str, list[int]]:
        """The candidates that each whole label, overt form or parse stands for."""
        found = defaultdict(list)
        for row, (form, overt, label) in enumerate(zip(self.forms, self.overts, self.labels, strict=True)):
            for key in {form, overt, label, f"[{overt}]", f"/{form}/"}:
                found[key].append(row)
        return found

    def _split(self, label: str) -> tuple[range, str]:
        """Return the rows to search and what to look for. Praat's own output distributions begin with the input."""
        end = label.find(ARROW)
        while end >= 0 and label not in self.whole:
            head, rest = label[: end + len(ARROW)], label[end + len(ARROW) :]
            if head in self.inputs:
                rows = self.tableaux.rows(self.inputs[head])
                return range(rows.start, rows.stop), rest or "∅"
            end = label.find(ARROW, end + 1)
        return range(len(self.forms)), label

    def candidates(self, heard: Heard) -> list[int]:
        rows, text = self._split(heard.label)
        found = [row for row in self.whole.get(text, ()) if row in rows]
        if not found:
            found = [row for row in rows if text in self._searched(row)]
        if not found:
            hint = "these are inputs, and not what was heard" if heard.label + ARROW in self.inputs else None
            raise error("unknown-candidate", f"{heard.label} is in the label of no candidate", heard.span, hint)
        inputs = [self.tableaux.inputs[tableau] for tableau in dict.fromkeys(self.tableaux.owner[found].tolist())]
        if len(inputs) > 1:
            message = f"{text} could come from several inputs: {and_more(inputs, 3)}"
            hint = f'otdsl does not learn inputs, so name the one: "{inputs[0]}{ARROW}{text}"'
            raise error("unknown-input", message, heard.span, hint)
        return found

    def _searched(self, row: int) -> str:
        return self.forms[row] if self.forms[row] == self.overts[row] else self.labels[row]


def with_overt_forms(
    tableaux: Tableaux, heard: list[Heard], matches: list[list[int]]
) -> tuple[Tableaux, list[Diagnostic]]:
    """Where the labels do not say which candidates sound alike, those that contain one partial output do."""
    shared = [(each, rows) for each, rows in zip(heard, matches, strict=True) if len(set(tableaux.overt[rows])) > 1]
    if not shared:
        return tableaux, []
    forms = forms_of(tableaux)
    overts = overts_of(tableaux)
    overt = tableaux.overt.copy()
    stated, taken = hides_structure(tableaux), set[int]()
    for each, rows in shared:
        if stated or not taken.isdisjoint(rows):
            message = f"{each.label} is part of forms that sound different: {and_more([forms[row] for row in rows], 3)}"
            raise error("unknown-candidate", message, each.span, "write the whole overt form")
        taken.update(rows)
        overt[rows] = rows[0]
        for row in rows:
            overts[row] = unbracketed(each.label)
    first, rows = shared[0]
    examples = and_more([forms[row] for row in rows], 3)
    message = f"as in Praat, the candidates that contain {first.label} are its parses: {examples}"
    note = warning("partial-outputs", message, first.span)
    return replace(tableaux, overt=overt, labels=TypedLabels(forms, overts)), [note]
