"""Feature matrices and quoted symbols."""

import re

import numpy as np

from otdsl.arrays import Bools
from otdsl.compiler.alphabets.inventory import symbol_number
from otdsl.compiler.scope import Context
from otdsl.diagnostics import error
from otdsl.forms.alphabet import Alphabet, Feature
from otdsl.syntax import tree
from otdsl.syntax.specifications import Specification, written_specifications
from otdsl.syntax.words import inside


def specifications(matrix: tree.Word, context: Context) -> list[Specification]:
    """Return the entries of a matrix, with a schema's arguments in place of its parameters."""
    return [
        Specification(context.resolved(name), operator, context.resolved(value))
        for name, operator, value in written_specifications(matrix)
    ]


def symbols_with(feature: Feature, specification: Specification, context: Context) -> Bools:
    name, operator, value = specification
    if operator != "=":
        if not feature.scale:
            raise error("not-a-scale", f"{name.text} is not a scale, so {operator} means nothing", name.span)
        level = context.number(value)
        return np.asarray((feature.codes > level if operator == ">" else feature.codes < level) & (feature.codes != 0))
    if name.text == "stress":
        return np.isin(np.array(feature.values, int)[feature.codes], stress_levels(specification))
    binary = set(feature.values) <= {"0", "+", "-"} and not feature.scale
    known = ("+", "-", "0") if binary else tuple(dict.fromkeys([*feature.values, *dict(feature.classes)]))
    if value.text not in known:
        raise error("unknown-value", f"{name.text} has no value {value.text}", value.span, f"it has {', '.join(known)}")
    return feature.has(value.text)


def stress_levels(specification: Specification) -> tuple[int, ...]:
    levels = {"0": (0,), "-": (0,), "1": (1,), "2": (2,), "+": (1, 2)}
    if specification.operator != "=" or specification.value.text not in levels:
        raise error("unknown-value", "stress is 1 (primary), 2 (secondary) or 0", specification.value.span)
    return levels[specification.value.text]


def quoted_class(word: tree.Word, alphabet: Alphabet) -> frozenset[int]:
    """`"p t k"` is any of those three."""
    span, symbols = inside(word), list(re.finditer(r"\S+", word.text))
    if not symbols:
        raise error("syntax", "these quotes hold no symbol", word.span)
    return frozenset(symbol_number(alphabet, match[0], span.part(*match.span())) for match in symbols)
