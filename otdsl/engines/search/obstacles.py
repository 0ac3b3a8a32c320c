"""What rules out search: correspondence that is not local, and whatever only a full list can give."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from otdsl.diagnostics import Diagnostic, Span
from otdsl.grammar import steps
from otdsl.grammar.constraints import MarkEvery, MarkSequence, bodies_in, needs_base
from otdsl.grammar.data import Output
from otdsl.grammar.formulas import Linked, Position, Relation, Selection, walk
from otdsl.grammar.grammar import Grammar
from otdsl.grammar.lexicon import Input

MAX_LENGTH = 120  # terminals in a form, whose positions and moras are numbered within a byte


class UnsearchableError(Exception):
    """Search cannot evaluate this grammar. `cause` is a clause that can follow "because"."""

    def __init__(self, cause: str, span: Span | None = None) -> None:
        super().__init__(cause)
        self.cause, self.span = cause, span

    @property
    def diagnostic(self) -> Diagnostic:
        return Diagnostic("no-search", f"the candidates cannot be searched, because {self.cause}", self.span)


def uses_bases(grammar: Grammar) -> bool:
    bodies = (body for constraint in grammar.constraints for body in bodies_in(constraint.body))
    return any(isinstance(body, MarkEvery | MarkSequence) and needs_base(body) for body in bodies)


def check_searchable(grammar: Grammar, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
    if grammar.gen.serial:
        raise UnsearchableError("GEN is serial", grammar.gen.span)
    for constraint in grammar.constraints:
        if constraint.body is None:
            raise UnsearchableError(f"{constraint.name} is marked by hand", constraint.span)
    with_bases = uses_bases(grammar)
    _check_steps(grammar.gen.steps, [], with_bases or grammar.notation.moraic or grammar.alphabet.bare)
    for given in inputs:
        _check_input(given, with_bases)
    for output in outputs:
        if output.written and output.written.number is not None:
            raise UnsearchableError(f"[{output.text}] has its number in the full list", output.span)


def _check_input(given: Input, with_bases: bool) -> None:
    for morpheme in given.morphemes:
        if morpheme.kind == "reduplicant" and any(each.written.symbols for each in morpheme.allomorphs):
            raise UnsearchableError(f"the reduplicant {morpheme.item} has segments of its own", morpheme.span)
    longest = sum(max(len(each.written.symbols) for each in morpheme.allomorphs) for morpheme in given.morphemes)
    if max(longest, len(given.morphemes), len(given.base.written.symbols) if given.base else 0) > MAX_LENGTH:
        raise UnsearchableError(f"this input has more than {MAX_LENGTH} terminals", given.span)
    for positions in given.base.positions if given.base and with_bases else ():
        if any(left >= right for left, right in pairwise(filter(None, positions))):
            raise UnsearchableError("this base has its segments in another order than the input", given.span)


def _check_steps(later: Sequence[steps.Step], earlier: list[steps.Step], fixed_order: bool) -> list[steps.Step]:
    """Return all the steps that may have applied by the end of these."""
    for step in later:
        if isinstance(step, steps.Either):
            branches = [_check_steps(branch, earlier, fixed_order) for branch in step.branches]
            earlier = [*earlier, *(each for branch in branches for each in branch[len(earlier) :])]
        elif cause := next(_causes(step, earlier, fixed_order), None):
            raise UnsearchableError(f"`{step.text}` {cause}", step.span)
        else:
            earlier = [*earlier, step]
    return earlier


def _causes(step: steps.Step, earlier: Sequence[steps.Step], fixed_order: bool) -> Iterator[str]:
    def follows(*kinds: type[steps.Step]) -> Iterator[str]:
        return (f"comes after `{each.text}`" for each in earlier if isinstance(each, kinds))

    if step.alters_string:
        yield from follows(steps.Link)
    match step:
        case steps.Move() | steps.Reduplicate() | steps.RelinkMora():
            yield "puts a correspondent at any distance from its source"
        case steps.Swap() | steps.Coalesce():
            if fixed_order:
                yield "stands in a grammar with moras, bare syllables or an OO-base"
            yield from follows(steps.Swap, steps.Coalesce, steps.Insert)
        case steps.Delete():
            yield from follows(steps.Swap, steps.Coalesce)
            # A deletion is written before any insertion beside it, so no step so far may depend on which came first.
            inserts = [place for place, each in enumerate(earlier) if isinstance(each, steps.Insert)]
            if inserts and any(map(_looks_at_order, [*earlier[inserts[0] :], step])):
                yield "comes after an insertion, and it or a step between them has a context"
        case steps.ParseFeet():
            yield from follows(steps.ParseFeet)


def _looks_at_order(step: steps.Step) -> bool:
    selections = [value for value in vars(step).values() if isinstance(value, Selection)]
    parts = (part for selection in selections for part in walk(selection.fits))
    ordered = (
        isinstance(part, Linked) or (isinstance(part, Position) and part.relation != Relation.IN) for part in parts
    )
    return isinstance(step, steps.Forbid) or any(ordered)
