"""Which symbols a step of GEN may turn into which. `pairs[a, b]` says that a can become b."""

from collections.abc import Sequence

import numpy as np

from otdsl.arrays import Array, Bools
from otdsl.compiler.descriptions import Describer
from otdsl.compiler.matrices import natural_class
from otdsl.compiler.scope import Context
from otdsl.compiler.specifications import Specification
from otdsl.diagnostics import error
from otdsl.forms.alphabet import Alphabet
from otdsl.forms.counterparts import counterparts
from otdsl.gen.features import listed
from otdsl.syntax import tree


def _differing_in(names: Sequence[tree.Word], describer: Describer) -> Bools:
    for name in names:
        built_in = name.text == "stress" and "stress" not in describer.alphabet.features
        if built_in or name.text in describer.scope.lexicon.attributes or describer.feature(name).scale:
            hint = "give stress a step of its own" if name.text == "stress" else None
            raise error("wrong-sort", f"this step alters features of symbols, and {name.text} is none", name.span, hint)
    alphabet = describer.alphabet
    return counterparts(alphabet, {alphabet.feature_name(name.text) or name.text for name in names})


def changes(step: tree.Step, members: Bools, describer: Describer) -> Bools:
    alphabet, problems = describer.alphabet, describer.scope.problems
    others = members[:, None] & ~np.eye(len(members), dtype=bool)
    pairs = _differing_in(step.words, describer) & others
    if (twins := np.argwhere(counterparts(alphabet, ()) & others)).size:
        one, other = (alphabet.symbols[number] for number in twins[0])
        message = f"{one} and {other} have the same features, so this turns one into the other unseen"
        problems.warn("same-features", message, step.span, "add a `feature` that tells them apart")
    if not pairs.any():
        message = "no symbol of the alphabet differs from these in just those features"
        problems.warn("idle-step", message, step.span, "add the symbols, or name more features")
    return pairs


def assignments(wanted: Sequence[Specification], members: Bools, describer: Describer) -> Bools:
    """A symbol that has the values already stays as it is."""
    pairs = _differing_in([each.name for each in wanted], describer)
    fit = np.all([natural_class(describer.feature(each.name), each, Context()) for each in wanted], axis=0)
    return np.where(fit[:, None], np.eye(len(fit), dtype=bool), pairs & fit) & members[:, None]


def blends(first: Bools, second: Bools, alphabet: Alphabet) -> Array:
    """List, for each two symbols, those that take every value from one or the other."""
    size, rows = len(first), {}
    codes = np.array([feature.codes for feature in alphabet.features.values()]).reshape(-1, size)
    for symbol in np.flatnonzero(first).tolist():
        possible = np.outer(second, alphabet.everything)
        for values in codes:
            possible &= (values == values[symbol]) | (values == values[:, None])
        rows[symbol] = listed(possible)
    width = max((row.shape[1] for row in rows.values()), default=1)
    found = np.zeros((size, size, width), np.min_scalar_type(size))
    for symbol, row in rows.items():
        found[symbol, :, : row.shape[1]] = row
    return found
