"""Quick fixes."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from otdsl.diagnostics import Diagnostic, Span
from otdsl.editor.evaluation import FAILED
from otdsl.editor.features.glossary import SYMBOLS
from otdsl.editor.snapshot import Snapshot, holds
from otdsl.forms import chart
from otdsl.forms.alphabet import fold
from otdsl.problems import LINTS
from otdsl.syntax import tree
from otdsl.syntax.names import name_key

# Letters that are easily typed for one another: Latin, then the IPA's, Greek and Cyrillic ones.
_ALIKE = (
    *("aɑαа", "eе", "oοо", "cс", "pρр", "xχх", "yу", "iɪıιɩі", "jј", "sѕ", "kκк", "vʋν", "uʊυ", "rɹɾ", "nŋη", "əәɘ∂"),
    *("ɛєɜ", "ɣγɤ", "βßꞵ", "ɸφϕф", "ðδ", "θɵѳ", "ʃ∫", "ʒȝӡ", "ʔˀɁɂ", "øØ∅", "æӕ", "ɔↄ", "ʌΛ", "ɯш", "σ𝜎", "ʼ'ˈ"),
)


class Fix(NamedTuple):
    """An edit that the editor offers for a problem."""

    title: str
    span: Span
    text: str
    preferred: bool = False


def fixes(snapshot: Snapshot, found: Diagnostic) -> Iterator[Fix]:
    span, statements = found.span, snapshot.program.main.statements
    if span is None or span.source is not snapshot.source:
        return
    if found.fix is not None:
        # What wins may be wrong, so an editor should not take that fix unasked.
        failed = found.code == FAILED
        yield Fix(f"{'Expect' if failed else 'Change to'} {found.fix}", span, found.fix, not failed)
    if found.code == "unknown-symbol":
        yield from (fix for fix in _symbol(snapshot, span) if fix.text != found.fix)
    statement = next((each for each in statements if holds(each.span, span.start)), None)
    if added := re.fullmatch(r"add `((import|use) [^`]+)`", found.hint or ""):
        above = statements[0] if added[2] == "import" else statement or statements[0]
        yield Fix(f"Add `{added[1]}`", *line_above(above.span, added[1]), True)
    if (step := re.search(r"`([^`]+)` to the gen block", found.hint or "")) and "…" not in step[1]:
        for gen in (each for each in statements if isinstance(each, tree.Gen) and each.items):
            # An edit must come before every `parse`.
            later = next((each for each in gen.items if each.span.text.startswith("parse")), None)
            anchor = later.span if later and not step[1].startswith("parse") else None
            last = gen.items[-1].span
            joint = _joint(anchor or last)
            edit = (anchor.part(0, 0), step[1] + joint) if anchor else (_end(last), joint + step[1])
            yield Fix(f"Add `{step[1]}` to GEN", *edit, True)
    if found.code == "incomplete-model" and isinstance(statement, tree.Rank) and "leaves out " in found.message:
        left = found.message.partition("leaves out ")[2]
        yield Fix(f"Rank {left} at the bottom", _end(statement.span), f" >> {left}")
    if found.code in LINTS:
        members = snapshot.grammar.constraints if snapshot.grammar else ()
        named = any(name_key(each.name) == name_key(span.text) for each in members)
        line = f"allow {found.code} for {span.text}" if named else f"allow {found.code}"
        text, newline = snapshot.source.text, _newline(span)
        end = Span(snapshot.source, len(text), len(text))
        opening = "" if text.endswith("\n") else newline
        yield Fix(f"Add `{line}`", end, opening + line + newline)


def _end(span: Span) -> Span:
    return span._replace(start=span.end)


def _newline(span: Span) -> str:
    return "\r\n" if "\r\n" in span.source.text else "\n"


def _joint(step: Span) -> str:
    line, column = step.source.place(step.start)
    before = step.source.line(line)[: column - 1]
    return "; " if before.strip() else _newline(step) + before


def line_above(statement: Span, text: str) -> tuple[Span, str]:
    """Return an edit that adds a line, without coming between a statement and its comment."""
    source = statement.source
    number = source.place(statement.start)[0]
    while number > 1 and source.line(number - 1).lstrip().startswith("//"):
        number -= 1
    start = source.line_starts[number - 1]
    return Span(source, start, start), text + _newline(statement)


def _symbol(snapshot: Snapshot, span: Span) -> Iterator[Fix]:
    typed, statements = span.text, snapshot.program.main.statements
    listing = next((each for each in statements if isinstance(each, tree.Alphabet) and each.items), None)
    listed = listing is not None and holds(listing.span, span.start)
    known = snapshot.grammar.alphabet.numbers if snapshot.grammar else {}
    guesses = [
        *(letter for group in _ALIKE if typed in group and len(typed) == 1 for letter in group),
        *(sign for sign, code, _ in SYMBOLS if code == typed),
        *(typed.swapcase(), unicodedata.normalize("NFKC", typed)),
    ]
    for guess in dict.fromkeys(guesses):
        if guess != typed and (chart.look_up(guess) if listed else fold(guess) in known):
            names = ", ".join(unicodedata.name(letter, "").lower() for letter in guess)
            yield Fix(f"Change to {guess} ({names})", span, guess, True)
    if listing and not listed and typed.isalpha() and (not listing.kind or chart.look_up(typed)):
        line = listing.items[-1]
        last = max([line.symbols[-1].span, *(each.span for each in line.own)], key=lambda span: span.end)
        yield Fix(f"Add {typed} to the alphabet", _end(last), f" {typed}")
