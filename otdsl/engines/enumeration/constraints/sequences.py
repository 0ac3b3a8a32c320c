"""`mark every sequence …`: overlapping windows on a tier."""

from collections.abc import Sequence

import numpy as np

from otdsl.arrays import Array, only_where
from otdsl.engines.enumeration.constraints.conditions import Axis, Condition
from otdsl.engines.enumeration.constraints.evaluators import Evaluator, Loci, Selection
from otdsl.engines.enumeration.constraints.frame import Frame
from otdsl.engines.enumeration.constraints.properties import Differs, Value
from otdsl.engines.enumeration.forms.planes import running


class SequenceEvaluator(Evaluator):
    """Marks each window of terminals that fits the slots."""

    def __init__(
        self, variable: Axis, slots: Sequence[Selection | None], tier: Selection | None, disagreeing: Value | None
    ) -> None:
        self.variable, self.form = variable, variable.form
        self.slots, self.tier, self.disagreeing = slots, tier, disagreeing  # a slot of None is an edge
        compared: list[Condition] = [Differs(variable, variable, disagreeing)] if disagreeing else []
        self.conditions = (*(selection.fits for selection in (*slots, tier) if selection), *compared)

    def loci(self, frame: Frame) -> Loci:
        forms = frame.forms(self.form)
        on_tier = self.tier.of(frame) if self.tier else forms.present
        places = running(on_tier)
        height = max(forms.width + 2, len(self.slots))
        targets = np.where(on_tier, places, height).astype(np.intp) if self.tier else None

        def projected(values: Array) -> Array:
            """The tier's terminals close up, after a row for the left edge."""
            result = np.zeros((height + 1, frame.size), values.dtype)
            if targets is None:
                result[1 : forms.width + 1] = only_where(on_tier, values)
            else:
                np.put_along_axis(result, targets, values, axis=0)
            return result[:height]

        def at(offset: int, values: Array) -> Array:
            return values[offset : offset + height - len(self.slots) + 1]

        rows = np.arange(height, dtype=np.int16)[:, None]
        edges = (rows == 0) | (rows == places[-1] + 1)
        fits = at(0, np.ones((height, 1), bool))
        for offset, slot in enumerate(self.slots):
            fits = fits & at(offset, projected(slot.of(frame)) if slot else edges)
        filled = [offset for offset, slot in enumerate(self.slots) if slot]
        if self.disagreeing:
            values = projected(self.disagreeing.of(self.variable, frame))
            fits &= np.any([at(offset, values) != at(filled[0], values) for offset in filled], axis=0)
        bits = projected(frame.bits(self.form))
        return Loci(fits, sum((at(offset, bits) for offset in filled), np.zeros(fits.shape, bits.dtype)))
