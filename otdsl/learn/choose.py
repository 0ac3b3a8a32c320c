"""Which learner suits some data, for a user who names none."""

from collections.abc import Collection, Iterable

from otdsl.learn.data_kinds import data_vary, structure_is_hidden
from otdsl.learn.registry import LEARNERS, options_of
from otdsl.tableaux import Observations, Tableaux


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
