"""The steps that build links, syllables, feet and the main stress."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otdsl.engines.search.columns import Column, Part
from otdsl.engines.search.gen.acceptor import Moves, Rewriter
from otdsl.engines.search.gen.edits import plain
from otdsl.engines.search.gen.sites import is_site
from otdsl.forms.structure import NUCLEUS
from otdsl.grammar import steps
from otdsl.grammar.formulas import Selection


def linking(step: steps.Link) -> Rewriter:
    """Bit 0 is for the sites and bit 1 for the tier. The state says whether the tier's last member was a site."""

    def moves(can_join: bool, column: Column) -> Moves:
        if not column.output or not is_site(column, 1):
            yield plain(column), can_join
        elif not is_site(column):
            yield plain(column), False
        else:
            for part in (Part.FIRST, Part.LATER) if can_join else (Part.FIRST,):
                links = (*column.output.links[: step.kind], part, *column.output.links[step.kind + 1 :])
                yield plain(column, column.output._replace(links=links)), True

    return Rewriter(False, moves)


def syllabification(step: steps.ParseSyllables, selections: Sequence[Selection]) -> Rewriter:
    """The state is the slots that are left of the current template. `selections` are in the order of their bits."""

    def can_end(left: tuple[steps.Slot, ...]) -> bool:
        return all(slot.optional for slot in left)

    def moves(left: tuple[steps.Slot, ...], column: Column) -> Moves:
        if not column.output:
            yield column, left
            return
        fresh = [(template, True) for template in step.templates] if can_end(left) else []
        for slots, opens in [(left, False), *fresh]:
            for place, slot in enumerate(slots):
                if is_site(column, selections.index(slot.fits)):
                    yield (
                        plain(column, column.output._replace(role=slot.role, opens_syllable=opens)),
                        slots[place + 1 :],
                    )
                if not slot.optional:
                    break

    return Rewriter((), moves, can_end)


class _Foot(NamedTuple):
    syllables: int = 0  # so far; 0 outside any foot
    headed: bool = False
    past_peak: bool = False  # of the current syllable


def footing(step: steps.ParseFeet, bare: bool) -> Rewriter:
    def can_end(foot: _Foot) -> bool:
        return not foot.syllables or (foot.syllables >= step.smallest and (foot.headed or not step.stress))

    def next_syllable(foot: _Foot) -> Iterator[tuple[Part, _Foot]]:
        if can_end(foot):
            yield Part.OUTSIDE, _Foot()
            yield Part.FIRST, _Foot(1)
        if foot.syllables and step.largest is None:
            yield Part.LATER, _Foot(min(foot.syllables + 1, step.smallest), foot.headed)
        elif step.largest and 0 < foot.syllables < step.largest:
            yield Part.LATER, _Foot(foot.syllables + 1, foot.headed)

    def moves(state: _Foot, column: Column) -> Moves:
        if not (terminal := column.output):
            yield column, state
            return
        same_syllable = [(Part.LATER if state.syllables else Part.OUTSIDE, state)]
        for part, foot in next_syllable(state) if bare or terminal.opens_syllable else same_syllable:
            placed = terminal._replace(foot=part, stress=0 if step.stress else terminal.stress)
            is_peak = bool(foot.syllables) and not foot.past_peak and (bare or terminal.role == NUCLEUS)
            following = foot._replace(past_peak=True) if is_peak else foot
            yield plain(column, placed), following
            if is_peak and step.stress and not foot.headed:
                yield plain(column, placed._replace(head=1, stress=step.stress)), following._replace(headed=True)

    return Rewriter(_Foot(), moves, can_end)


def _main_stress(chosen: bool, column: Column) -> Moves:
    if not (terminal := column.output):
        yield column, chosen
    elif not terminal.head:
        yield plain(column, terminal._replace(stress=0)), chosen
    else:
        yield plain(column, terminal._replace(head=1, stress=2)), chosen
        if not chosen:
            yield plain(column, terminal._replace(head=2, stress=1)), True


MAIN_STRESS = Rewriter(False, _main_stress, bool)
