"""A symbol on no level of a scale would escape every constraint that compares it, so such a comparison is refused."""

import operator
from functools import reduce

from otdsl.arrays import Bools
from otdsl.compiler.scope import Scope
from otdsl.diagnostics import error
from otdsl.forms.alphabet import Alphabet, Feature
from otdsl.forms.structure import NUCLEUS
from otdsl.grammar.formulas import All, AnyOf, Formula, HasRole, InClass, Not, Stressed, Variable, symbols_of
from otdsl.syntax import tree


def possible_symbols(formula: Formula, variable: Variable, alphabet: Alphabet) -> Bools:
    """Return the symbols that could fit a formula. A nucleus is taken to be a vowel, and a margin a consonant."""
    if isinstance(formula, All | AnyOf):
        parts = [possible_symbols(part, variable, alphabet) for part in formula.parts]
        if isinstance(formula, AnyOf):
            return reduce(operator.or_, parts)
        return reduce(operator.and_, parts, alphabet.everything)
    if isinstance(formula, HasRole | Stressed) and formula.variable == variable:
        if isinstance(formula, HasRole) and formula.role != NUCLEUS:
            return alphabet.everything & ~alphabet.vowels
        return alphabet.vowels
    if isinstance(formula, Not) and isinstance(formula.part, InClass) and formula.part.variable == variable:
        return alphabet.everything & ~alphabet.flags(formula.part.symbols)
    members = symbols_of(formula, variable)
    return alphabet.everything if members is None else alphabet.flags(members)


def check_gaps(name: tree.Word, scale: Feature, compared: Bools, scope: Scope) -> None:
    missing = scope.alphabet.members(compared & (scale.codes == 0))
    if missing and not scope.problems.allows("scale-gap"):
        message = f"the scale {name.text} has no level for {' '.join(missing)}, which this would compare"
        hint = "put them on the scale, or write `allow scale-gap` to let them compare with nothing"
        raise error("scale-gap", message, name.span, hint)
