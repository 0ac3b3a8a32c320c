"""Which symbols a step of GEN may turn into which. `pairs[a, b]` says that a can become b."""

from collections.abc import Iterable

import numpy as np

from otdsl.arrays import Array, Bools
from otdsl.forms.alphabet import Alphabet
from otdsl.forms.counterparts import counterparts
from otdsl.grammar.formulas import selected_symbols
from otdsl.grammar.steps import AssignFeatures, ChangeFeatures, Coalesce, ReplaceSymbols

Substitution = ChangeFeatures | ReplaceSymbols | AssignFeatures


def substitutions(step: Substitution, alphabet: Alphabet) -> Bools:
    itself = np.eye(len(alphabet.symbols), dtype=bool)
    if isinstance(step, ReplaceSymbols):
        return np.outer(alphabet.flags(step.old), alphabet.flags(step.new)) & ~itself
    sources = selected_symbols(step.sites, alphabet)[:, None]
    if isinstance(step, ChangeFeatures):
        return _differing_in(step.features, alphabet) & sources & ~itself
    # A symbol that has the values already stays as it is.
    fit = alphabet.flags(frozenset.intersection(*(each.symbols for each in step.values)))
    pairs = _differing_in([each.value.feature for each in step.values if each.value], alphabet)
    return np.where(fit[:, None], itself, pairs & fit) & sources


def _differing_in(features: Iterable[str], alphabet: Alphabet) -> Bools:
    return counterparts(alphabet, {alphabet.feature_name(name) or name for name in features})


def symbol_lists(pairs: Bools) -> Array:
    """Turn flags on the last axis into lists of symbol numbers, padded with 0."""
    sizes = np.count_nonzero(pairs, axis=-1)
    lists = np.zeros((*sizes.shape, max(int(sizes.max()), 1)), np.min_scalar_type(pairs.shape[-1]))
    lists[np.arange(lists.shape[-1]) < sizes[..., None]] = np.flatnonzero(pairs) % pairs.shape[-1]
    return lists


def blends(step: Coalesce, alphabet: Alphabet) -> Array:
    """List, for each two symbols, those that take every value from one or the other."""
    first, second = selected_symbols(step.first, alphabet), selected_symbols(step.second, alphabet)
    size, rows = len(first), {}
    codes = np.array([feature.codes for feature in alphabet.features.values()]).reshape(-1, size)
    for symbol in np.flatnonzero(first).tolist():
        possible = np.outer(second, alphabet.everything)
        for values in codes:
            possible &= (values == values[symbol]) | (values == values[:, None])
        rows[symbol] = symbol_lists(possible)
    width = max((row.shape[1] for row in rows.values()), default=1)
    found = np.zeros((size, size, width), np.min_scalar_type(size))
    for symbol, row in rows.items():
        found[symbol, :, : row.shape[1]] = row
    return found
