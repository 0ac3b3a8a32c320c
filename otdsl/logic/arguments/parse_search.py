"""Inconsistency detection (Tesar): searching the parses of words with hidden structure, for rankings or for weights."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from otdsl.arrays import Bools, Indices

ParseChoice = TypeVar("ParseChoice")
Solution = TypeVar("Solution")


class Attempt(NamedTuple, Generic[ParseChoice, Solution]):
    """A grammar that fits the parses chosen so far."""

    solution: Solution
    right: Bools  # for each word, whether the grammar gives it already
    choices: Callable[[int], Sequence[ParseChoice]]  # the ways to go on by parsing a word, the likeliest first


def search_parses(
    words: Indices, start: ParseChoice, attempt: Callable[[ParseChoice], Attempt[ParseChoice, Solution] | None]
) -> Solution | None:
    """Branch on the parses of a word that the grammar so far gets wrong, and drop a branch that no grammar fits."""
    stack = [(start, -1)]
    while stack:
        choice, word = stack.pop()
        found = attempt(choice)
        if found is None:
            # Asking first about the word that last failed keeps unrelated choices from multiplying.
            words = np.concatenate((words[words == word], words[words != word]))
        elif found.right[words].all():
            return found.solution
        else:
            word = int(words[found.right[words].argmin()])
            stack += [(each, word) for each in reversed(found.choices(word))]
    return None
