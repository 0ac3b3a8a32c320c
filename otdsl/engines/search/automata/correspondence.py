"""Correspondence between a node of the input or of an OO-base, called the source, and a node of the output."""

from collections.abc import Hashable
from typing import NamedTuple

from otdsl.engines.search.automata.nodes import Reading, Rule
from otdsl.engines.search.columns import Column, Mora
from otdsl.grammar.formulas import Variable

SOURCE, RESULT = 0, 1
ANY_MARK, NO_MARK = 0, -1


class End(NamedTuple):
    """One end of a correspondence that spans columns. The next end with the same key is its other."""

    side: int
    key: Hashable
    mark: int = ANY_MARK  # which mora it is


class Ends(NamedTuple):
    """All the correspondence that one column takes part in."""

    within: tuple[tuple[int, int], ...]  # the marks of a source and a result that are both here
    opening: tuple[End, ...]
    closing: tuple[End, ...]


def _step(waiting: bool | frozenset[Hashable], reading: Reading) -> bool | frozenset[Hashable]:
    """The state is True once the two nodes correspond. Until then it has the keys that either has opened."""

    def is_ours(side: int, mark: int) -> bool:
        return reading.inside[side] if mark == ANY_MARK else reading.marks[side] == mark

    if isinstance(waiting, bool):
        return waiting
    within, opening, closing = reading.seen
    if any(is_ours(SOURCE, source) and is_ours(RESULT, result) for source, result in within):
        return True
    if any(end.key in waiting and is_ours(end.side, end.mark) for end in closing):
        return True
    return waiting - {end.key for end in closing} | {end.key for end in opening if is_ours(end.side, end.mark)}


CORRESPONDS = Rule(frozenset(), _step, lambda state: state is True)


def ends_of(column: Column, source: Variable) -> Ends:
    moras = column.output.moras if column.output else ()

    def mark_of(mora: Mora) -> int:
        return moras.index(mora) + 1 if mora in moras else NO_MARK

    # The marks of the nodes that correspond, for a terminal that stays and for one that has moved.
    staying = moved = [(ANY_MARK, ANY_MARK)]
    if source.sort == "μ" and source.form == "OO-base":
        staying = moved = [(1, 1), (2, 2)]
    elif source.sort == "μ":
        staying = [(1, mark_of(Mora.FIRST)), (2, mark_of(Mora.SECOND))]
        moved = [(1, mark_of(Mora.CARRIED_FIRST)), (2, mark_of(Mora.CARRIED_SECOND))]
    opening: list[End] = []
    closing: list[End] = []
    for before, after in moved:
        if column.leaves:
            (opening if column.leaves > 0 else closing).append(End(SOURCE, (column.leaves, before), before))
        if column.arrives:
            (closing if column.arrives > 0 else opening).append(End(RESULT, (column.arrives, before), after))
    if source.sort == "μ" and source.form == "input":
        to_left, to_right = column.sends
        if to_left:
            closing.append(End(SOURCE, Mora.FROM_RIGHT, to_left))
        if to_right:
            opening.append(End(SOURCE, Mora.FROM_LEFT, to_right))
        if Mora.FROM_LEFT in moras:
            closing.append(End(RESULT, Mora.FROM_LEFT, mark_of(Mora.FROM_LEFT)))
        if Mora.FROM_RIGHT in moras:
            opening.append(End(RESULT, Mora.FROM_RIGHT, mark_of(Mora.FROM_RIGHT)))
    return Ends(tuple(staying), tuple(opening), tuple(closing))
