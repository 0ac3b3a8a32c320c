"""Conditions on two nodes: position, links and correspondence."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from otdsl.arrays import Array, Bools, only_where
from otdsl.engines.enumeration.constraints.conditions import Axis, Condition, both
from otdsl.engines.enumeration.constraints.evaluators import Selection
from otdsl.engines.enumeration.constraints.frame import Frame
from otdsl.engines.enumeration.forms.candidates import MAX_TERMINALS
from otdsl.forms.structure import Correspondence, Form
from otdsl.grammar.formulas import Relation


class Positional(Condition):
    """Where one node lies with respect to another."""

    def __init__(self, relation: Relation, one: Axis, other: Axis, tier: Selection | None = None) -> None:
        self.relation, self.variables, self.tier = relation, (one, other), tier

    def walk(self) -> Iterator[Condition]:
        yield self
        if self.tier:
            yield from self.tier.fits.walk()

    def holder(self, variable: Axis) -> Axis | None:
        return self.variables[1] if self.relation is Relation.IN and self.variables[0] == variable else None

    @cached_property
    def arity(self) -> int:
        return max(len(self.free), self.tier.fits.arity if self.tier else 0)

    def holds(self, frame: Frame) -> Bools:
        one, other = self.variables
        x, y = one.nodes(frame), other.nodes(frame)
        masks = one.along(x.masks)
        if self.relation is Relation.OVERLAPPING:
            return np.not_equal(masks & other.along(y.masks), 0)
        if self.relation in (Relation.BEFORE, Relation.JUST_BEFORE):
            found = masks < other.along(y.first)
            if self.relation is Relation.JUST_BEFORE:
                between = other.along(y.first - 1) & one.along(~x.through)
                if self.tier:
                    between = between & frame.packed(one.form, self.tier.of(frame))
                found = both(found, between == 0)
        else:
            found = (masks & other.along(~y.masks)) == 0
            if self.relation is Relation.FIRST:
                found &= one.along(x.first) == other.along(y.first)
            elif self.relation is Relation.LAST:
                found &= one.along(x.through) == other.along(y.through)
        if x.may_be_empty:
            found = both(found, masks != 0)
        return np.asarray(self._among_moras(found, frame) if "μ" in (one.sort, other.sort) else found)

    def _among_moras(self, found: Bools, frame: Frame) -> Array:
        """The two moras of a terminal have one mask, but the first still precedes the second."""
        one, other = self.variables
        present = frame.nodes(one.form, "μ").present
        opens = (np.arange(len(present)) % 2 == 0)[:, None]
        closes = ~(opens & np.roll(present, -1, axis=0))
        if self.relation in (Relation.LAST, Relation.JUST_BEFORE) and one.sort == "μ":
            found = found & one.along(closes)
        if self.relation is Relation.FIRST and one.sort == "μ":
            found = found & one.along(opens)
        if self.relation is Relation.JUST_BEFORE and other.sort == "μ":
            found = found & other.along(opens)
        if self.relation in (Relation.BEFORE, Relation.JUST_BEFORE) and one.sort == other.sort:
            slots = np.arange(len(present))[:, None]
            found = found | (one.along(opens) & (one.along(slots + 1) == other.along(slots)))
        return found


class Linked(Condition):
    """The second node has an anchor, outside the first, of one of the first's autosegments."""

    reads = ("link",)

    def __init__(self, one: Axis, other: Axis) -> None:
        self.variables = (one, other)

    def holds(self, frame: Frame) -> Bools:
        one, other = self.variables
        x, y = one.nodes(frame).masks, other.nodes(frame).masks
        reached = np.zeros((len(x), frame.size), x.dtype)
        for anchors in frame.nodes(one.form, "autosegment").masks:
            reached |= only_where((x & anchors) != 0, anchors)
        # What a node shares with its own terminals does not make another node.
        return np.not_equal(one.along(reached & ~x) & other.along(y), 0)


class Corresponds(Condition):
    """Terminals and moras correspond as GEN recorded. Larger nodes do when any of their terminals do."""

    reads = ("copy",)

    def __init__(self, one: Axis, other: Axis, relation: Correspondence) -> None:
        self.variables, self.relation = (one, other), relation

    def holds(self, frame: Frame) -> Bools:
        one, other = self.variables
        if self.relation != "BR":
            return self._meet(one, "source", other, "source", frame)
        return self._meet(one, "source", other, "copy", frame) | self._meet(one, "copy", other, "source", frame)

    def _meet(self, one: Axis, one_plane: str, other: Axis, other_plane: str, frame: Frame) -> Bools:
        if one.sort == "μ" and self.relation == "IO":
            return np.equal(one.along(frame.moras(one.form)), other.along(frame.moras(other.form)))
        if one.sort == "terminal" and "fused" not in frame.forms("output"):
            first, second = frame.forms(one.form)[one_plane], frame.forms(other.form)[other_plane]
            # 0 means no correspondent, and must not equal another 0. So one side's 0 is made a number of its own.
            unmatched = only_where(first == 0, np.uint8(MAX_TERMINALS + 1))
            return np.equal(one.along(first + unmatched), other.along(second))
        found = (one.along(origins(frame, one, one_plane)) & other.along(origins(frame, other, other_plane))) != 0
        if one.sort == "μ":  # in a copy or a base, first moras go with first moras
            slots = [v.along(np.arange(len(v.nodes(frame).masks))[:, None] % 2) for v in (one, other)]
            found &= slots[0] == slots[1]
        return np.asarray(found)


def origins(frame: Frame, variable: Axis, plane: str = "source") -> Array:
    """Return, for each node, the mask of the input terminals that its terminals go back to."""
    return traced(frame, variable.form, variable.nodes(frame).masks, plane)


def traced(frame: Frame, form: Form, masks: Array, plane: str = "source") -> Array:
    forms, bits = frame.forms(form), frame.bits("input")
    table = np.concatenate([np.zeros(1, bits.dtype), bits[:, 0]])
    sources = table.take(forms[plane])
    if plane == "source" and "fused" in forms:
        sources |= table.take(forms["fused"])
    result = np.zeros((len(masks), frame.size), bits.dtype)
    for bit, source in zip(frame.bits(form)[:, 0], sources, strict=True):
        result |= only_where((masks & bit) != 0, source)
    return result
