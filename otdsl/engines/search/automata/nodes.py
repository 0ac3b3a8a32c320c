"""Following the nodes of a form along a string of columns, and automata that watch a few nodes."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from otdsl.arrays import Array
from otdsl.engines.search.automata.dfa import Dfa, check_size, minimal, numbered
from otdsl.engines.search.columns import Column, Part
from otdsl.forms.structure import Form, Sort
from otdsl.grammar.formulas import Variable


class Node(NamedTuple):
    """The terminals of a variable's node in one form. A word or a morpheme can be followed in either form."""

    variable: Variable
    form: Form


def node_of(variable: Variable) -> Node:
    return Node(variable, variable.form)


class Cue(NamedTuple):
    """What a column is to the nodes of one sort."""

    opens: bool  # one begins here
    closes: bool  # one that began earlier has ended
    holds: bool  # its terminal is in the one that is open
    leaves: bool = False  # its terminal turns up later, and stays in this morpheme
    arrives: bool = False
    mover: int = 0  # a morpheme that has moved holds the terminals with its number, wherever they are


def cues(column: Column, sort: Sort, form: Form, link_steps: int) -> tuple[Cue, ...]:
    """Return a cue for each node that can begin on one column: a terminal has two moras, and several autosegments."""
    terminal = column.side(form)
    present = terminal is not None
    match sort:
        case "terminal":
            return (Cue(present, True, present),)
        case "μ":
            weight = len(terminal.moras) if terminal else 0
            return Cue(weight > 0, True, weight > 0), Cue(weight > 1, True, weight > 1)
        case "σ":
            opens = bool(terminal and terminal.opens_syllable)
            return (Cue(opens, opens, present),)
        case "Ft":
            part = terminal.foot if terminal else Part.OUTSIDE
            return (Cue(part == Part.FIRST, present and part != Part.LATER, present),)
        case "PrWd":
            return (Cue(column.opens_word, False, present),)
        case "morpheme":
            opens = column.morpheme is not None
            if column.mover:
                return (Cue(opens, False, present, mover=column.mover),)
            if form != "output":
                return (Cue(opens, opens, present),)
            holds = present and column.input is not None
            return (Cue(opens, opens, holds, bool(column.leaves), bool(column.arrives)),)
    parts = terminal.links if terminal else (Part.OUTSIDE,) * link_steps
    return tuple(Cue(part == Part.FIRST, part == Part.FIRST, part != Part.OUTSIDE) for part in parts)


class _Progress(NamedTuple):
    mark: int = 0  # 0 until the node has begun
    open: bool = False
    carrying: bool = False
    mover: int = 0


def _follow(progress: _Progress, choices: tuple[Cue, ...], mark: int) -> tuple[_Progress, bool] | None:
    """Return whether this column's terminal is in the node, or None if it cannot be marked so."""
    if mark and (progress.mark or not choices[mark - 1].opens):
        return None
    if not mark and not progress.mark:
        return progress, False
    cue = choices[(mark or progress.mark) - 1]
    if mover := cue.mover if mark else progress.mover:
        return _Progress(mark or progress.mark, mover=mover), cue.holds and cue.mover == mover
    if cue.mover:
        return progress, False
    is_open = bool(mark) or (progress.open and not cue.closes)
    carrying = (is_open and cue.leaves) or (progress.carrying and not cue.arrives)
    inside = (is_open and cue.holds) or (progress.carrying and cue.arrives)
    return _Progress(mark or progress.mark, is_open, carrying), inside


class Reading(NamedTuple):
    """One column, as a rule sees it."""

    inside: tuple[bool, ...]  # for each node
    marks: tuple[int, ...]  # for each node: 0 unless it begins here
    seen: Any  # whatever else the rule asked to know of the column


class Rule(NamedTuple):
    """A condition on some nodes, as a machine that reads one column at a time. A state of None has failed."""

    start: Hashable
    step: Callable[[Any, Reading], Hashable]
    accepts: Callable[[Any], bool]


_Letter = tuple[tuple[tuple[Cue, ...], ...], Hashable]


@lru_cache(maxsize=2048)
def _explore(rule: Rule, owners: tuple[int, ...], letters: tuple[_Letter, ...]) -> Dfa:
    """`owners` has the axis of each node. Every variable must be marked exactly once."""
    sizes = [len(letters[0][0][owners.index(axis)]) + 1 for axis in range(max(owners) + 1)]
    markings = [tuple(marking[axis] for axis in owners) for marking in product(*map(range, sizes))]
    states: list[Any] = [((_Progress(),) * len(owners), rule.start), None]
    numbers, rows = {state: number for number, state in enumerate(states)}, []
    for state in states:
        check_size(len(states), len(states) * len(letters) * len(markings) * 50)  # this loop is slower than arrays
        for letter, marks in product(letters, markings):
            following = _step(rule, state, letter, marks) if state else None
            rows.append(numbers.setdefault(following, len(states)))
            if rows[-1] == len(states):
                states.append(following)
    accepting = [bool(state and all(each.mark for each in state[0]) and rule.accepts(state[1])) for state in states]
    table: Array = np.array(rows, np.intp).reshape(len(states), len(letters), *sizes)
    return minimal(Dfa(np.arange(len(letters)), (), table, np.array(accepting)))


def _step(rule: Rule, state: tuple[tuple[_Progress, ...], Any], letter: _Letter, marks: tuple[int, ...]) -> Hashable:
    followed = [each for each in map(_follow, state[0], letter[0], marks) if each]
    if len(followed) < len(marks):
        return None
    progress, inside = zip(*followed, strict=True)
    own = rule.step(state[1], Reading(inside, marks, letter[1]))
    return None if own is None else (progress, own)


class Watcher:
    """Makes the automata of rules, for one set of columns."""

    def __init__(self, columns: Sequence[Column], link_steps: int) -> None:
        self.columns, self.link_steps = columns, link_steps
        self._cues: dict[tuple[Sort, Form], list[tuple[Cue, ...]]] = {}

    def _cues_of(self, node: Node) -> list[tuple[Cue, ...]]:
        key = node.variable.sort, node.form
        if key not in self._cues:
            self._cues[key] = [cues(column, *key, self.link_steps) for column in self.columns]
        return self._cues[key]

    def dfa(self, rule: Rule, nodes: Sequence[Node], see: Callable[[Column], Hashable] | None = None) -> Dfa:
        variables = tuple(sorted({node.variable for node in nodes}))
        seen = map(see, self.columns) if see else [None] * len(self.columns)
        views = list(zip(zip(*map(self._cues_of, nodes), strict=True), seen, strict=True))
        letters, firsts = numbered(views)
        owners = tuple(variables.index(node.variable) for node in nodes)
        found = _explore(rule, owners, tuple(views[first] for first in firsts))
        return found._replace(letters=found.letters[letters], variables=variables)
