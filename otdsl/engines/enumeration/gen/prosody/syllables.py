"""`parse σ`: every exhaustive syllabification that some templates allow."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, only_where
from otdsl.engines.enumeration.constraints.conditions import Condition
from otdsl.engines.enumeration.constraints.evaluators import Selection
from otdsl.engines.enumeration.forms.candidates import Candidates, Forms
from otdsl.engines.enumeration.forms.planes import running, shifted, starts
from otdsl.engines.enumeration.gen.machine import Machine
from otdsl.engines.enumeration.gen.parsing import Parse
from otdsl.forms.structure import NUCLEUS

_BEGINS = 3  # added to a role, for the option that starts a syllable


class Slot(NamedTuple):
    """One position of a template."""

    fits: Selection
    optional: bool
    role: int


class Templates:
    """The shapes that a syllable may have."""

    def __init__(self, templates: Sequence[Sequence[Slot]]) -> None:
        self.templates = templates
        self.selections = list(dict.fromkeys(slot.fits for template in templates for slot in template))

    @property
    def conditions(self) -> list[Condition]:
        return [condition for selection in self.selections for condition in selection.fits.walk()]

    def machine(self, candidates: Candidates, single: bool = False) -> tuple[Machine, Array]:
        """Return the machine, and the class of each segment: which slots it can fill."""
        flags = [selection.among(candidates).ravel() for selection in self.selections]
        present = candidates.forms.present.ravel()
        kinds = np.zeros(len(present), np.uint8)
        fills: list[set[Selection]] = [set()]
        while (waiting := present & (kinds == 0)).any():
            example, same = int(waiting.argmax()), waiting
            for row in flags:
                same &= row == row[example]
            kinds[same] = len(fills)
            fills.append({selection for selection, row in zip(self.selections, flags, strict=True) if row[example]})

        def onward(number: int, place: int, kind: int, begins: int) -> Iterable[tuple[int, Hashable]]:
            for index, slot in enumerate(self.templates[number][place:], place + 1):
                if slot.fits in fills[kind]:
                    yield slot.role + begins, (number, index)
                if not slot.optional:
                    break

        def complete(state: tuple[int, int] | None) -> bool:
            return state is None or all(slot.optional for slot in self.templates[state[0]][state[1] :])

        def moves(state: tuple[int, int] | None, kind: int) -> Iterable[tuple[int, Hashable]]:
            if state:
                yield from onward(*state, kind, 0)
            if complete(state):
                for number in range(len(self.templates)):
                    yield from onward(number, 0, kind, _BEGINS)

        def moves_of_one(state: tuple[int, int] | str | None, kind: int) -> Iterable[tuple[int, Hashable]]:
            if state is None:
                yield from [(0, None), *moves(None, kind)]
            elif isinstance(state, tuple):
                yield from onward(*state, kind, 0)
            if is_one(state):
                yield 0, "after"

        def is_one(state: tuple[int, int] | str | None) -> bool:
            return complete(state) if isinstance(state, tuple) else state == "after"

        machine = (
            Machine(len(fills), None, moves_of_one, is_one) if single else Machine(len(fills), None, moves, complete)
        )
        return machine, kinds.reshape(candidates.forms.present.shape)


class ParseSyllables(Parse):
    """Builds every syllabification that the templates allow."""

    writes = frozenset({"σ", "role"})
    free = True
    sort = "σ"

    def __init__(self, templates: Templates) -> None:
        self.templates = templates

    def machine(self, candidates: Candidates, single: bool = False) -> tuple[Machine, Array]:
        return self.templates.machine(candidates, single)

    def built(self, candidates: Candidates, options: Array) -> Candidates:
        begins = options > _BEGINS
        syllable = only_where(options != 0, running(begins))
        return candidates.updated(syllable=syllable, role=options - only_where(begins, np.uint8(_BEGINS)))


def peaks(forms: Forms, bare: bool) -> Array:
    """The one terminal that stands for each syllable, and bears its stress."""
    return forms.present if bare else starts(only_where(forms["role"] == NUCLEUS, forms["syllable"]))


def spread(values: Array, forms: Forms) -> Array:
    """Give each syllable's terminals the value of its peak."""
    if "syllable" not in forms:
        return values
    values, joined = values.copy(), forms["syllable"] == shifted(forms["syllable"])
    for row in range(1, forms.width):
        np.maximum(values[row], only_where(joined[row], values[row - 1]), out=values[row])
    for row in range(forms.width - 1, 0, -1):
        np.maximum(values[row - 1], only_where(joined[row], values[row]), out=values[row - 1])
    return values
