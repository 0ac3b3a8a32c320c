"""The candidates so far, and how a step makes the next ones of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from otdsl.engines.search.automata.dfa import Dfa, can_reach, check_size, intersection, minimal, union
from otdsl.engines.search.columns import Column

Moves = Iterable[tuple[Column, Hashable]]
NOTHING = Column()  # what is left when an inserted terminal is deleted


def _no_additions(state: Any) -> Moves:
    return ()


class Rewriter(NamedTuple):
    """A step as a machine that turns each column into one of several. Two of its paths may give one result."""

    start: Hashable
    moves: Callable[[Any, Column], Moves]
    accepts: Callable[[Any], bool] = lambda state: True
    additions: Callable[[Any], Moves] = _no_additions  # columns that it makes from none


class Acceptor(NamedTuple):
    """An automaton with no variables, and the columns that it reads."""

    columns: Sequence[Column]
    dfa: Dfa

    @classmethod
    def faithful(cls, columns: Sequence[Column]) -> "Acceptor":
        """Accept the start of a word, and then any of the other columns."""
        letters = np.array([0 if each.opens_word else 1 for each in columns], np.intp)
        return cls(columns, Dfa(letters, (), np.array([[1, 2], [2, 1], [2, 2]]), np.array([False, True, False])))

    def arcs(self) -> list[list[tuple[int, int]]]:
        """For each state, each column and successor on the way to some candidate."""
        alive, found = can_reach(self.dfa.table, self.dfa.accepting), []
        for row in self.dfa.table[:, self.dfa.letters]:
            columns = np.flatnonzero(alive[row])
            found.append(list(zip(columns.tolist(), row[columns].tolist(), strict=True)))
        return found

    def restricted(self, dfa: Dfa) -> "Acceptor":
        """Keep the candidates that another automaton accepts, and the columns that they use."""
        both = intersection(self.dfa, dfa)
        used = np.asarray(can_reach(both.table, both.accepting)[both.table].any(axis=0))[both.letters]
        used[0] = True  # no array may be empty, even if no candidate is left
        kept = np.flatnonzero(used)
        return Acceptor([self.columns[n] for n in kept.tolist()], both._replace(letters=both.letters[kept]))

    def rewritten(self, rewriter: Rewriter) -> "Acceptor":
        return _Subsets(self, rewriter).acceptor()


def joined(branches: Sequence[Acceptor]) -> Acceptor:
    columns = list(dict.fromkeys(column for branch in branches for column in branch.columns))
    widened = []
    for own, dfa in branches:
        # One more state and one more letter, to reject the other branches' columns.
        states, letters = dfa.table.shape
        known = dict(zip(own, dfa.letters.tolist(), strict=True))
        table = np.pad(dfa.table, (0, 1), constant_values=states)
        widened.append(
            Dfa(np.array([known.get(each, letters) for each in columns]), (), table, np.append(dfa.accepting, False))
        )
    return Acceptor(columns, union(*widened))


_Pair = tuple[int, Hashable]  # a state of the acceptor, and one of the rewriter


class _Subsets:
    """The subset construction, which merges the paths that spell one candidate."""

    def __init__(self, source: Acceptor, rewriter: Rewriter) -> None:
        self.source, self.rewriter, self.arcs = source, rewriter, source.arcs()
        self.numbers = {NOTHING: 0}
        self.moves = cache(lambda state, column: self._numbered(rewriter.moves(state, source.columns[column])))
        self.leaving = cache(self._leaving)

    def _numbered(self, moves: Moves) -> list[tuple[int, Hashable]]:
        return [(self.numbers.setdefault(column, len(self.numbers)), state) for column, state in moves]

    def _leaving(self, pair: _Pair) -> dict[int, set[_Pair]]:
        place, state = pair
        found = defaultdict(set)
        for column, onward in self.arcs[place]:
            for made, following in self.moves(state, column):
                found[made].add((onward, following))
        for made, following in self._numbered(self.rewriter.additions(state)):
            found[made].add((place, following))
        return dict(found)

    def _closure(self, pairs: frozenset[_Pair]) -> frozenset[_Pair]:
        while more := {each for pair in pairs for each in self.leaving(pair).get(0, ())} - pairs:
            pairs |= more
        return pairs

    def acceptor(self) -> Acceptor:
        closure = cache(self._closure)
        subsets = [closure(frozenset([(0, self.rewriter.start)])), frozenset()]
        numbers, rows = {subset: number for number, subset in enumerate(subsets)}, []
        for subset in subsets:
            check_size(len(subsets), len(subsets) * len(self.numbers) * 5)  # this loop is slower than arrays
            onward: dict[int, set[_Pair]] = defaultdict(set)
            for pair in subset:
                for made, pairs in self.leaving(pair).items():
                    onward[made] |= pairs
            onward.pop(0, None)
            row = {}
            for made, pairs in onward.items():
                following = closure(frozenset(pairs))
                row[made] = numbers.setdefault(following, len(subsets))
                if row[made] == len(subsets):
                    subsets.append(following)
            rows.append(row)
        table = np.ones((len(rows), len(self.numbers)), np.intp)  # state 1 is the empty set
        for state, row in enumerate(rows):
            table[state, list(row)] = list(row.values())
        ends = self.source.dfa.accepting
        accepting = np.array(
            [any(ends[place] and self.rewriter.accepts(state) for place, state in each) for each in subsets]
        )
        return Acceptor(list(self.numbers), minimal(Dfa(np.arange(len(self.numbers)), (), table, accepting)))
