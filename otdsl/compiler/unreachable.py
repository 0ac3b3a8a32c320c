"""Why GEN does not make a form: the step that is missing, or the one that removed it."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

import numpy as np

from otdsl.compiler.grammar import Budget, Compiled, Grammar
from otdsl.compiler.items import Output
from otdsl.compiler.lexicon import Input
from otdsl.diagnostics import Diagnostic, OtdslError, error
from otdsl.forms.candidates import Candidates
from otdsl.forms.overt import HIDEABLE, first_heard, narrowed
from otdsl.forms.reading import Written
from otdsl.forms.writing import Spelling
from otdsl.gen.edits import Coalesce, Delete, Insert, Swap
from otdsl.gen.features import Change
from otdsl.gen.filters import Forbid
from otdsl.gen.morphology import Copy, Move
from otdsl.gen.pipeline import flattened, generate
from otdsl.gen.step import Step
from otdsl.gen.syllables import Syllabify

_STRUCTURES = {
    "syllable": ("σ", "parses no syllables", "parse σ as (C) V (C)"),
    "foot": ("Ft", "builds no feet", "parse Ft of 1..2 σ"),
    "link0": ("autosegment", "makes no links", "link V on V"),
}
Reason = tuple[str, str, int | None]  # what to say at the caret, a hint, and the terminal to point at


def _run(grammar: Grammar, steps: Sequence[Step], each: Input, budget: Budget) -> Candidates:
    return generate(steps, Candidates.faithful(grammar.scope.lexicon.arrays([each])), budget.candidates, budget.poll)


def why_empty(grammar: Grammar, each: Input, budget: Budget) -> OtdslError:
    steps = () if grammar.scope.serial else grammar.steps
    step = next((step for n, step in enumerate(steps, 1) if not _run(grammar, steps[:n], each, budget).size), None)
    label = f"`{step.text}` leaves none" if step else None
    hint = "loosen that step, or let GEN repair the input with `delete` or `insert`"
    return error("no-candidate", f"GEN makes no candidate for {each.label}", each.span, hint, label=label)


def why_unreachable(compiled: Compiled, output: Output) -> Diagnostic:
    grammar, written = compiled.grammar, output.written
    each = grammar.inputs[output.tableau]
    if written is None:
        return Diagnostic("no-candidate", f"GEN does not keep the faithful candidate of {each.label}", output.span)
    try:
        label, hint, terminal = _reason(grammar, each, written, output.text, compiled.budget)
    except OtdslError:  # without its filters, GEN may be too large to run
        label, hint, terminal = "a `forbid` or a template may have removed it", "", None
    span = output.span if terminal is None else grammar.scope.lexicon.notation.place(output.text, output.span, terminal)
    return Diagnostic("no-candidate", f"no candidate sounds like [{output.text}]", span, hint or None, label)


def _alike(candidates: Candidates, written: Written, hidden: Collection[str], exact: bool) -> np.ndarray:
    """Return the candidates that have the form, or, if not `exact`, just its symbols."""
    if not exact:
        written, hidden = Written({"symbol": written.planes["symbol"], "stress": []}, {}), HIDEABLE
        candidates = candidates.updated(mora2=candidates.forms["mora2"] * 0)
    overt, (first,) = first_heard(candidates, hidden, [written], [0])
    found = np.flatnonzero(overt == first)
    return narrowed(candidates, found, written, hidden) if len(found) else found


def _reason(grammar: Grammar, each: Input, written: Written, text: str, budget: Budget) -> Reason:
    for plane, (structure, fault, example) in _STRUCTURES.items():
        if plane in written.planes and structure not in grammar.scope.built:
            return f"GEN {fault}", f"add `{example}` to the gen block, or leave that structure out", None
    steps = grammar.steps
    lenient = [step for step in steps if not isinstance(step, Forbid)]
    unfiltered = _run(grammar, lenient, each, budget)
    if len(_alike(unfiltered, written, grammar.hidden, exact=True)):
        for place, step in enumerate(steps, 1):
            rest = [later for later in steps[place:] if later in lenient]
            if step not in lenient and not len(
                _alike(_run(grammar, [*steps[:place], *rest], each, budget), written, grammar.hidden, exact=True)
            ):
                return f"`{step.text}` removes it", "loosen that step", None
    if len(near := _alike(unfiltered, written, (), exact=False)):
        labels = Spelling(unfiltered, grammar.scope.lexicon.notation, grammar.hidden)
        name = labels.form if written.subscripts else labels.overt
        return _other_structure(grammar, written, text, list(dict.fromkeys(map(name, near[:500].tolist()))))
    for place in reversed(range(len(lenient))):
        if len(_alike(_run(grammar, lenient[:place], each, budget), written, (), exact=False)):
            verb = "cannot syllabify it" if isinstance(lenient[place], Syllabify) else "does not let it through"
            return f"`{lenient[place].text}` {verb}", "loosen that step", None
    return _missing_edit(grammar, each, written.planes["symbol"])


def _other_structure(grammar: Grammar, written: Written, text: str, forms: list[str]) -> Reason:
    forms.sort(key=lambda form: -SequenceMatcher(None, form, text).ratio())
    shown = ", ".join(f"[{form}]" for form in forms[:6]) + ", …" * (len(forms) > 6)
    advice = "write one, or use `hidden`"
    for plane, structure, sign, signs in (("syllable", "σ", ".", "dots"), ("foot", "Ft", "(", "feet")):
        if sign in shown and plane not in written.planes and structure not in grammar.hidden:
            advice = f"write the {signs}, or add `hidden {structure}`"
    return "GEN makes these symbols, but not with this structure", f"it makes {shown}; {advice}", None


def _missing_edit(grammar: Grammar, each: Input, target: list[int]) -> Reason:
    inputs, symbols = grammar.scope.lexicon.arrays([each]).forms, grammar.scope.alphabet.symbols
    variants = [column[column != 0].tolist() for column in inputs["symbol"].T]
    source = max(variants, key=lambda variant: SequenceMatcher(None, variant, target).ratio())
    steps = flattened(grammar.steps)

    def has(*kinds: type[Step]) -> bool:
        return any(isinstance(step, kinds) for step in steps)

    inserted = {symbol for step in steps if isinstance(step, Insert) for symbol in step.symbols}
    changes = [step.pairs for step in steps if isinstance(step, Change)]
    if Counter(source) == Counter(target) and not has(Swap, Move):
        return "GEN never reorders", "add `swap segment up to 1`, or `move` for an infix", None
    for kind, start, end, first, last in SequenceMatcher(None, source, target, autojunk=False).get_opcodes():
        for place in range(first, last) if kind != "equal" else ():
            new, old = target[place], source[start + place - first] if end - start == last - first else None
            made = new in inserted or has(Coalesce) or (new in source and has(Swap, Move, Copy))
            if old and not made and not any(pairs[old, new] for pairs in changes):
                step = f'change "{symbols[old]}" to "{symbols[new]}"'
                return f"GEN never changes {symbols[old]} to {symbols[new]}", f"add `{step}` to the gen block", place
            if not made and not any(pairs[source, new].any() for pairs in changes):
                return (
                    f"GEN never inserts {symbols[new]}",
                    f'add `insert "{symbols[new]}" up to 1` to the gen block',
                    place,
                )
        if end - start > last - first and not has(Swap, Move, Coalesce):
            lost = symbols[source[end - 1]]
            deleters = [step for step in steps if isinstance(step, Delete)]
            if not any(step.sites.symbols(grammar.scope.alphabet)[source[start:end]].any() for step in deleters):
                return f"GEN never deletes {lost}", f'add `delete "{lost}" up to 1` to the gen block', None
    edits = ", ".join(f"`{step.text}`" for step in steps if "symbol" in step.writes)
    return "it takes more edits, or other ones, than GEN allows", f"raise a bound or widen a step: {edits}", None
