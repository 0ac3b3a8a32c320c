"""Telling when two branches of a serial derivation have reached the same form."""

from collections.abc import Collection

import numpy as np

from otdsl.arrays import Array, Indices
from otdsl.forms.candidates import MAX_TERMINALS, Inputs, padded


class FormKeys:
    """Gives equal keys to inputs with the same origin and structure, whichever pass they belong to."""

    def __init__(self, ignoring: Collection[str] = ()) -> None:
        self.ignoring = ignoring
        self.planes: list[str] = []  # a plane that appears later goes last, where its zeros are stripped

    def of(self, inputs: Inputs, origins: Indices) -> list[bytes]:
        forms = inputs.forms
        self.planes += [name for name in forms.planes if name not in self.planes and name not in self.ignoring]
        tables: list[Array] = [origins[None], *inputs.morphemes.values(), inputs.base["source"]]
        for name in self.planes:
            dtype = inputs.alphabet.dtype if name == "symbol" else np.uint8
            tables.append(padded((forms[name] * forms.present).astype(dtype), MAX_TERMINALS))
        rows = np.hstack([np.ascontiguousarray(table.T).view(np.uint8) for table in tables])
        return [row.tobytes().rstrip(b"\0") for row in rows]
