"""A symbol on no level of a scale would escape every constraint that compares it, so such a comparison is refused."""

import operator
from functools import reduce

from otdsl.arrays import Bools
from otdsl.compiler.scope import Scope
from otdsl.constraints.conditions import All, Condition, Either, Not, Variable
from otdsl.constraints.properties import Bears, InClass
from otdsl.diagnostics import error
from otdsl.forms.alphabet import Alphabet, Feature
from otdsl.forms.candidates import NUCLEUS
from otdsl.syntax import tree


def possible_symbols(condition: Condition, variable: Variable, alphabet: Alphabet) -> Bools:
    """Return the symbols that could fit a condition. A nucleus is taken to be a vowel, and a margin a consonant."""
    if isinstance(condition, All | Either):
        parts = [possible_symbols(part, variable, alphabet) for part in condition.parts]
        if isinstance(condition, Either):
            return reduce(operator.or_, parts)
        return reduce(operator.and_, parts, alphabet.everything)
    if isinstance(condition, Bears) and condition.variables == (variable,):
        if condition.reads == ("role",) and NUCLEUS not in condition.values:
            return alphabet.everything & ~alphabet.vowels
        if condition.reads in (("role",), ("stress",)):
            return alphabet.vowels
    if isinstance(condition, Not) and condition.free == {variable}:
        classes = [part.members for part in condition.walk() if isinstance(part, InClass)]
        if len(classes) == 1 and all(isinstance(part, All | InClass) for part in condition.parts[0].walk()):
            return alphabet.everything & ~classes[0]
    members = condition.symbols(variable)
    return alphabet.everything if members is None else members


def check_gaps(name: tree.Word, scale: Feature, compared: Bools, scope: Scope) -> None:
    missing = scope.alphabet.members(compared & (scale.codes == 0))
    if missing and "scale-gap" not in scope.problems.allowed:
        message = f"the scale {name.text} has no level for {' '.join(missing)}, which this would compare"
        hint = "put them on the scale, or write `allow scale-gap` to let them compare with nothing"
        raise error("scale-gap", message, name.span, hint)
