"""Which candidates a typed form stands for. It is all that fit, never just the first."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from otdsl.arrays import Indices
from otdsl.compiler.grammar import Compiled, Grammar
from otdsl.compiler.items import Output
from otdsl.compiler.problems import Problems
from otdsl.diagnostics import Diagnostic, error, unknown
from otdsl.forms.candidates import Candidates, padded
from otdsl.forms.overt import HIDEABLE, first_heard, narrowed, says_more
from otdsl.forms.reading import Written
from otdsl.forms.writing import in_place
from otdsl.logic.bounding import bounded_rows
from otdsl.tableaux import Tableaux

MOST_EXPLAINED = 20  # each explanation runs GEN again


def match_typed(tableaux: Tableaux, outputs: Sequence[Output], problems: Problems) -> list[Indices]:
    @cache
    def rows_by_name(tableau: int) -> dict[str, int]:
        rows = range(*tableaux.rows(tableau).indices(len(tableaux.marks)))
        return {label(row): row for label in (tableaux.labels.overt, tableaux.labels.form) for row in rows}

    found = []
    for output in outputs:
        names = rows_by_name(output.tableau)
        row = names.get(output.text, names.get(f"[{output.text}]"))
        if row is None:
            problems.add(*unknown("candidate", output.text, names, output.span).diagnostics)
        found.append(row or 0)
    offsets, members = tableaux.sounding_like(np.array(found, np.int64))
    return np.split(members, offsets[1:])[:-1]


def match_generated(
    compiled: Compiled, tableaux: Tableaux, outputs: Sequence[Output], heard: Indices, problems: Problems | None
) -> list[Indices]:
    """`heard` is the first candidate that sounds like each output, or -1. Without `problems`, none need match."""
    grammar, candidates = compiled.grammar, compiled.candidates
    assert candidates
    if not outputs:
        return []
    offsets, members = tableaux.sounding_like(np.maximum(heard, 0))
    matches, failures = [], 0
    bounds = zip(offsets.tolist(), offsets[1:].tolist(), strict=False)
    for output, first, (start, end) in zip(outputs, heard.tolist(), bounds, strict=True):
        found = members[start : end if first >= 0 else start]
        if output.written is None:
            found = faithful(grammar, candidates, tableaux.rows(output.tableau))
            if output.transcribed and len(found):
                found = _as_transcribed(grammar, candidates, found, output.transcribed)
        elif len(found) and (output.written.subscripts or says_more(output.written, grammar.hidden)):
            found = narrowed(candidates, found, output.written, grammar.hidden)
        if problems and not len(found) and not problems.overflowing:
            from otdsl.compiler.unreachable import why_unreachable

            failures += 1
            brief = Diagnostic("no-candidate", f"no candidate sounds like [{output.text}]", output.span)
            problems.add(why_unreachable(compiled, output) if failures <= MOST_EXPLAINED else brief)
        matches.append(found)
    return matches


def matches_in(compiled: Compiled, tableaux: Tableaux, output: Output) -> list[int]:
    """Return the candidates, if any, that match one more form."""
    assert compiled.candidates
    typed = [output.written] if output.written else []
    _, heard = first_heard(compiled.candidates, compiled.grammar.hidden, typed, [output.tableau] * len(typed))
    return list(map(int, match_generated(compiled, tableaux, [output], np.append(heard, -1)[:1], None)[0]))


def faithful(grammar: Grammar, candidates: Candidates, rows: slice) -> Indices:
    """Return the candidates that only add structure to the input."""
    some = candidates.take(rows)
    given, forms = some.inputs.forms.take(some.variant), some.forms
    width = max(given.width, forms.width)
    names = ["symbol", "mora2", *["stress"] * ("head σ" not in grammar.scope.built)]
    same = [(padded(given[name], width) == padded(forms[name], width)).all(axis=0) for name in names]
    kept = in_place(some) & same[0] & same[1]
    # Where GEN assigns stress, no candidate keeps the input's.
    return rows.start + np.flatnonzero(kept & same[-1] if (kept & same[-1]).any() else kept)  # type: ignore[no-any-return]


def _as_transcribed(grammar: Grammar, candidates: Candidates, found: Indices, written: Written) -> Indices:
    """Keep the candidates that have the syllables and feet of a transcription, where GEN builds them to be heard."""
    built = {name for name in ("σ", "Ft") if name in grammar.scope.built}
    compared = says_more(written, built - grammar.hidden)
    if not compared:
        return found
    some = candidates.take(found)
    overt, (first,) = first_heard(some, set(HIDEABLE) - compared, [written], [int(some.tableau[0])])
    return found[overt == first]  # type: ignore[no-any-return]


def one_reading(tableaux: Tableaux, matches: Indices, output: Output | None = None) -> Indices:
    """`faithful` may fit several overt forms. Keep the unbounded ones; for a datum, that must leave one."""
    best = matches[~bounded_rows(tableaux.marks[matches], np.zeros(len(matches), np.int64))]
    forms = np.unique(tableaux.overt[best])
    if output and len(forms) > 1:
        shown = " and ".join(f"[{tableaux.labels.overt(form)}]" for form in forms[:2])
        raise error("ambiguous-output", f"{shown} are both faithful", output.span, "write out the one that is heard")
    return matches[np.isin(tableaux.overt[matches], forms)]


def with_typed_marks(grammar: Grammar, tableaux: Tableaux, matches: Sequence[Indices], problems: Problems) -> None:
    """Fill in the marks that are given by hand, and check the typed marks of the other constraints."""
    by_hand = [column for column, member in enumerate(grammar.members) if member.evaluator is None]
    marks, covered = tableaux.marks, np.zeros(len(tableaux.marks), bool)
    for row, found in zip(grammar.rows, matches, strict=True):
        typed = [row.marks[column] for column in by_hand]
        if (marks[found[covered[found]]][:, by_hand] != typed).any():
            message = f"another row gives [{row.output.text}] other marks"
            problems.add(Diagnostic("duplicate", message, row.output.span))
        marks[found[:, None], by_hand], covered[found] = typed, True
        asserted = [column for column in row.marks if column not in by_hand]
        wrong = marks[found][:, asserted] != [row.marks[column] for column in asserted]
        nearest = int(wrong.sum(axis=1).argmin())
        for column in np.array(asserted, np.int64)[wrong[nearest]].tolist():
            constraint, mark, span = (
                tableaux.constraints[column],
                row.marks[column],
                row.row.cells[row.places[column]].span,
            )
            message = f"{constraint.name} gives [{row.output.text}] {marks[found[nearest], column]}, not {mark}"
            problems.add(Diagnostic("wrong-mark", message, span, f"its definition is `{constraint.definition}`"))
    if by_hand and not covered.all():
        candidate = int(covered.argmin())
        each, name = grammar.inputs[tableaux.owner[candidate]], tableaux.constraints[by_hand[0]].name
        message = f"{name} is marked by hand, but no tableau for {each.label} has [{tableaux.labels.form(candidate)}]"
        hint = f"type a row for every candidate that GEN makes; rows missing: {(~covered).sum():,}"
        problems.add(Diagnostic("missing-row", message, each.span, hint))
