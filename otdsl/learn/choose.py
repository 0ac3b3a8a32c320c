"""Which learner suits some data, for a user who names none."""

from collections.abc import Collection, Hashable, Iterable

import numpy as np

from otdsl.learn.registry import LEARNERS, options_of
from otdsl.logic.bounding import bounded_rows, same_rows
from otdsl.tableaux import Observations, Tableaux


def data_vary(tableaux: Tableaux, data: Observations) -> bool:
    """Say whether some input is heard in more than one way, in one tableau or in several trials of it."""
    forms = np.unique(tableaux.overt[data.matches[data.offsets[:-1]]])
    observed = tableaux.owner[forms]
    if len(np.unique(observed)) < len(forms):
        return True
    inputs = tableaux.first_with_input[observed]
    is_repeated = np.bincount(inputs)[inputs] > 1
    heard: dict[Hashable, str] = {}
    for form in forms[is_repeated].tolist():
        overt = tableaux.labels.overt(form)
        if heard.setdefault(_item(tableaux, int(tableaux.owner[form])), overt) != overt:
            return True
    return False


def _item(tableaux: Tableaux, tableau: int) -> Hashable:
    """Return what the trials of one item share: the input, and the candidates with their marks."""
    rows = range(tableaux.offsets[tableau], tableaux.offsets[tableau + 1])
    candidates = frozenset((tableaux.labels.form(row), tableaux.marks[row].tobytes()) for row in rows)
    return tableaux.inputs[tableau], candidates


def structure_is_hidden(tableaux: Tableaux, data: Observations) -> bool:
    """Say whether some form leaves a choice of parses, once the bounded and the indistinguishable are set aside."""
    marks, datum = tableaux.marks[data.matches], np.repeat(np.arange(len(data)), np.diff(data.offsets))
    distinct = same_rows(marks, datum) == np.arange(len(datum))
    return int((distinct & ~bounded_rows(marks, datum)).sum()) > len(data)


def choose_learner(tableaux: Tableaux, groups: Iterable[Observations], keys: Collection[str] = ()) -> tuple[str, str]:
    """Return a learner that takes the settings with these keys, and the reason for it."""
    groups = list(groups)
    if any(data_vary(tableaux, data) for data in groups):
        best, reason = "maxent", "some inputs have several outputs, whose frequencies weights can match"
    elif any(structure_is_hidden(tableaux, data) for data in groups):
        best, reason = "idl", "each input has one output, with hidden structure, and idl finds a ranking if one exists"
    else:
        best, reason = "rcd", "each input has one output, with nothing hidden, and rcd finds a ranking if one exists"
    able = next((name for name in (best, "gla", *LEARNERS) if set(keys) <= set(options_of(name))), best)
    return (best, reason) if able == best else (able, "it takes the settings that were given")
