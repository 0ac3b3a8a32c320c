"""Where a job rests on a guess of which constraints are faithfulness."""

from collections.abc import Iterable, Sequence

from otdsl.learn.registry import find_learner, options_of
from otdsl.learn.settings import KINDS, Settings
from otdsl.tableaux import Constraint


def guessed_classes(
    learner: str, combinations: Iterable[Settings], constraints: Sequence[Constraint]
) -> dict[str, list[str]] | None:
    """Return the names in each class, if the classes were guessed and the learner or a setting uses them."""
    if not any(constraint.guessed for constraint in constraints):
        return None
    if not find_learner(learner).uses_classes and not any(_names_a_class(learner, each) for each in combinations):
        return None
    return {kind: [constraint.name for constraint in constraints if constraint.kind == kind] for kind in KINDS}


def _names_a_class(learner: str, settings: Settings) -> bool:
    options = options_of(learner)
    for key, entry in settings.entries.items():
        if set(KINDS) & set(options[key].reader.words) & set(entry.text.split()):
            return True
    return False
