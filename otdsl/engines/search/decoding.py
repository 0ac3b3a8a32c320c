"""From paths to the planes of listed candidates, which both engines label and match in one way."""

from collections.abc import Callable

import numpy as np

from otdsl.arrays import Array, Indices
from otdsl.engines.enumeration.forms.candidates import NEW_MORA as NEW_IN_PLANE
from otdsl.engines.enumeration.forms.candidates import Candidates, Forms, Inputs
from otdsl.engines.enumeration.forms.planes import looked_up, positions, running
from otdsl.engines.search.columns import NEW_MORA, Column, Part, Terminal
from otdsl.engines.search.machines import Machines
from otdsl.engines.search.obstacles import UnsearchableError

MAX_OUTPUT = 250  # terminals, which the planes number within a byte


def decode(paths: Array, tableaux: Indices, inputs: Inputs, machines: Machines) -> Candidates:
    """`paths` has a path in each column, in the order of their tableaux and choices of allomorphs."""
    notation = machines.grammar.notation
    variant = np.searchsorted(inputs.tableau, tableaux) + paths[0] - (machines.end + 1)

    def table(value: Callable[[Column], int]) -> Array:
        return np.array([*map(value, machines.columns), 0], np.int32)

    def along(value: Callable[[Column], int]) -> Array:
        return np.asarray(table(value).take(paths, mode="clip"))

    spoken = along(lambda column: column.output is not None) != 0
    places, owners = np.cumsum(spoken, axis=0)[spoken] - 1, np.nonzero(spoken)[1]
    width = int(places.max(initial=0)) + 1
    if width > MAX_OUTPUT:
        raise UnsearchableError(
            f"a candidate that is needed has more than {MAX_OUTPUT} terminals", machines.grammar.gen.span
        )

    def packed(values: Array, blank: int = 0) -> Array:
        plane = np.full((width, paths.shape[1]), blank, np.int32)
        plane[places, owners] = values[spoken]
        return plane

    labels = packed(paths, machines.end)

    def plane(value: Callable[[Terminal], int]) -> Array:
        return np.asarray(table(lambda column: value(column.output) if column.output else 0)[labels])

    reads = along(lambda column: column.input is not None)
    own = np.cumsum(reads, axis=0) * reads
    carried = np.maximum.accumulate(own * along(lambda column: column.leaves), axis=0) * along(
        lambda column: column.arrives
    )
    source = packed(np.where(carried, carried, own))
    planes = {"source": source, "stress": plane(lambda each: each.stress), "head": plane(lambda each: each.head)}
    planes["morpheme"] = looked_up(inputs.forms["morpheme"].take(variant, axis=1), source)
    if any(column.arrives and column.input for column in machines.columns):
        planes["fused"] = packed(np.where(carried, own, 0))
    if machines.has_syllables:
        planes["role"] = plane(lambda each: each.role)
        planes["syllable"] = np.where(planes["role"], running(plane(lambda each: each.opens_syllable)), 0)
    if (feet := plane(lambda each: each.foot)).any():
        planes["foot"] = np.where(feet, running(feet == Part.FIRST), 0)
    for index, name in enumerate(("mora1", "mora2") if notation.moraic else ()):
        mora = plane(lambda each: each.moras[index] + 1 if index < len(each.moras) else 0)  # noqa: B023
        planes[name] = np.select([mora == 0, mora == NEW_MORA + 1], [0, NEW_IN_PLANE], 2 * (source - 1) + mora)
    for kind in range(notation.links):
        parts = plane(lambda each: each.links[kind])  # noqa: B023
        anchors = np.maximum.accumulate(np.where(parts == Part.FIRST, positions(width), 0), axis=0)
        planes[f"link{kind}"] = np.where(parts, anchors, 0)
    small = {name: values.astype(np.uint8) for name, values in planes.items()}
    symbols = plane(lambda each: each.symbol).astype(notation.alphabet.dtype)
    return Candidates(inputs, variant, Forms({"symbol": symbols, **small}))
