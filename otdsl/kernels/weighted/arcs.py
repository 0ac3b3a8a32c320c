"""A machine that reads inputs, as the kernels take it."""

from typing import NamedTuple

from otdsl.arrays import Array

# What an arc reads: nothing, the end of the input, or from FIRST_COLUMN up a column of the input.
INSERTS = 0
ENDS = 1
FIRST_COLUMN = 2
# An input is a string of reads for each choice of allomorphs, each followed by ENDS and then by this.
DONE = -1


class Arcs(NamedTuple):
    """With read r, state s has the arcs first[r, s] to first[r, s + 1] - 1."""

    first: Array
    targets: Array
    profiles: Array  # which row of a table of marks each arc has
    start: int
