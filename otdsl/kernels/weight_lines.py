"""Following the winners along straight lines between two weightings."""

import numpy as np

from otdsl.arrays import Array, Floats, Indices
from otdsl.kernels.jit import kernel


@kernel(allocates=False)
def walk_lines(starts: Floats, slopes: Floats, offsets: Indices, codes: Array, places: Floats, changes: Array) -> int:
    """Note each change of the sum of codes, and its place: line n runs from n to n + 1. Return how many there are."""
    count, last = 0, np.int64(0)
    for line in range(len(starts)):
        start = starts[line]
        slope = slopes[line]
        opening = count
        places[opening], changes[opening] = line, -last
        count, last = count + 1, np.int64(0)
        for tableau in range(len(offsets) - 1):
            best = offsets[tableau]
            for rival in range(offsets[tableau], offsets[tableau + 1]):
                best = rival if start[rival] < start[best] else best
            changes[opening] += codes[best]
            while True:
                successor, place = best, 1.0
                for rival in range(offsets[tableau], offsets[tableau + 1]):
                    gain, lag = slope[best] - slope[rival], start[rival] - start[best]
                    if gain > 0 and lag < place * gain:
                        successor, place = rival, lag / gain
                if successor == best:
                    break
                places[count], changes[count] = line + place, codes[successor] - codes[best]
                count, best = count + 1, successor
            last += codes[best]
    return count
