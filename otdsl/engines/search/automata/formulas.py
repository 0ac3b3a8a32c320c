"""A formula as an automaton that accepts the markings of its free variables which make it true."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from otdsl.engines.search.automata import rules
from otdsl.engines.search.automata.correspondence import CORRESPONDS, ends_of
from otdsl.engines.search.automata.counting import quantified
from otdsl.engines.search.automata.dfa import Dfa, complement, constant, exactly_one, intersection, renamed, union
from otdsl.engines.search.automata.nodes import Rule, Watcher, node_of
from otdsl.engines.search.columns import Column, MorphemeStart, Terminal
from otdsl.forms.structure import Form, Sort
from otdsl.grammar import formulas
from otdsl.grammar.formulas import Comparison, Formula, Relation, Selection, Variable
from otdsl.grammar.grammar import Grammar


class FormulaAutomata:
    """Translates formulas, over one set of columns."""

    def __init__(self, grammar: Grammar, columns: Sequence[Column]) -> None:
        self.grammar, self.columns = grammar, columns
        self.watcher = Watcher(columns, grammar.notation.links)
        self._made: dict[Formula, Dfa] = {}
        self._depths = count(1000)  # deeper than any sentence

    def fresh(self, form: Form, sort: Sort) -> Variable:
        return Variable(next(self._depths), form, sort)

    def marked_once(self, dfa: Dfa, variables: Sequence[Variable]) -> Dfa:
        return intersection(dfa, *(self.watcher.dfa(rules.EXISTS, [node_of(each)]) for each in variables))

    def count(
        self, dfa: Dfa, variables: Sequence[Variable], comparison: Comparison = Comparison.MORE, number: int = 0
    ) -> Dfa:
        """By default: there is some way to mark these variables."""
        return quantified(self.marked_once(dfa, variables), variables, comparison, number)

    def fitting(self, selection: Selection, variable: Variable) -> Dfa:
        """Return a description that has no other free variable, said of this one."""
        return renamed(self.of(selection.fits), {selection.variable: variable})

    def of(self, formula: Formula) -> Dfa:
        if formula not in self._made:
            self._made[formula] = self._translate(formula)
        return self._made[formula]

    def _translate(self, formula: Formula) -> Dfa:
        match formula:
            case formulas.All(parts):
                return intersection(*map(self.of, parts)) if parts else constant(len(self.columns), True)
            case formulas.AnyOf(parts):
                return union(*map(self.of, parts))
            case formulas.Not(part):
                return complement(self.of(part))
            case formulas.Count(among, holds, comparison, number):
                return self.count(
                    intersection(self.of(among.fits), self.of(holds)), [among.variable], comparison, number
                )
            case formulas.Unary():
                return self._property(formula)
            case formulas.Position(one, other, relation, tier):
                return self.position(one, other, relation, tier)
            case formulas.Differs(one, other, feature):
                return self.differs(one, other, feature)
            case formulas.Higher(one, other, scale, comparison, number):
                return self._compared(rules.higher(comparison, number), one, other, scale)
            case formulas.Corresponds(one, other):
                return self._corresponds(*((other, one) if one.form == "output" else (one, other)))
            case formulas.Linked(one, other):
                link = self.fresh(one.form, "autosegment")
                reaches = self.watcher.dfa(rules.REACHES, [node_of(link), node_of(one), node_of(other)])
                return self.count(intersection(self.position(link, one, Relation.OVERLAPPING), reaches), [link])
        raise TypeError(formula)

    def _has(self, variable: Variable, test: Callable[[Terminal], object]) -> Dfa:
        def see(column: Column) -> bool:
            terminal = column.side(variable.form)
            return bool(terminal and test(terminal))

        return self.watcher.dfa(rules.HAS_TERMINAL, [node_of(variable)], see)

    def morpheme_is(self, variable: Variable, test: Callable[[MorphemeStart], bool]) -> Dfa:
        return self.watcher.dfa(
            rules.BEGINS_AT,
            [node_of(variable)],
            lambda column: (1,) if column.morpheme and test(column.morpheme) else (),
        )

    def _property(self, formula: formulas.Unary) -> Dfa:
        variable = formula.variable
        match formula:
            case formulas.InClass(symbols=symbols):
                return self._has(variable, lambda terminal: terminal.symbol in symbols)
            case formulas.HasRole(role=role):
                return self._has(variable, lambda terminal: terminal.role == role)
            case formulas.Stressed(levels=levels):
                own = self.grammar.alphabet.features.get("stress")
                marked = {n for level in levels for n in np.flatnonzero(own.has(str(level))).tolist()} if own else set()
                return self._has(variable, lambda terminal: terminal.stress in levels or terminal.symbol in marked)
            case formulas.IsHead():
                return self._has(
                    variable, lambda terminal: terminal.head == 2 if variable.sort == "Ft" else terminal.head
                )
            case formulas.IsKind(kind=kind):
                return self.morpheme_is(variable, lambda morpheme: morpheme.kind == kind)
            case formulas.IsMorpheme(item=item):
                return self.morpheme_is(variable, lambda morpheme: morpheme.item == item)
            case formulas.HasAttribute(attribute=name, value=value):
                return self.morpheme_is(variable, lambda morpheme: dict(morpheme.attributes).get(name, "0") == value)
        raise TypeError(formula)  # `base` needs `copy`, which is never searched

    def differs(self, one: Variable, other: Variable, feature: str) -> Dfa:
        attributes = (attribute.name for attribute in self.grammar.attributes)
        if feature != "stress" or feature in (*self.grammar.alphabet.features, *attributes):
            return self._compared(rules.DIFFERS, one, other, feature)
        # A node with both levels counts as having primary stress.
        primary = [self._has(each, lambda terminal: terminal.stress == 1) for each in (one, other)]
        stressed = [self._has(each, lambda terminal: terminal.stress) for each in (one, other)]
        return union(exactly_one(*primary), exactly_one(*stressed))

    def _compared(self, rule: Rule, one: Variable, other: Variable, feature: str) -> Dfa:
        attribute = next((each for each in self.grammar.attributes if each.name == feature), None)

        def value(column: Column, form: Form) -> int:
            if attribute:
                given = dict(column.morpheme.attributes) if column.morpheme else {}
                return attribute.values.index(given.get(feature, "0"))
            terminal = column.side(form)
            return levels[terminal.symbol] if terminal else 0

        levels = () if attribute else self.grammar.feature(feature).indices
        return self.watcher.dfa(
            rule, [node_of(one), node_of(other)], lambda column: (value(column, one.form), value(column, other.form))
        )

    def _corresponds(self, source: Variable, result: Variable) -> Dfa:
        return self.watcher.dfa(CORRESPONDS, [node_of(source), node_of(result)], lambda column: ends_of(column, source))

    def position(self, one: Variable, other: Variable, relation: Relation, tier: Selection | None = None) -> Dfa:
        nodes = [node_of(one), node_of(other)]
        match relation:
            case Relation.OVERLAPPING:
                return self.watcher.dfa(rules.OVERLAPS, nodes)
            case Relation.IN:
                return self.watcher.dfa(rules.WITHIN, nodes)
            case Relation.FIRST:
                return intersection(self.watcher.dfa(rules.FIRST_IN, nodes), *self._first_mora(one))
            case Relation.LAST:
                return intersection(self.watcher.dfa(rules.LAST_IN, nodes), *self._last_mora(one))
            case Relation.BEFORE:
                found = self._before(one, other)
            case Relation.JUST_BEFORE:
                found = intersection(self._adjacent(one, other, tier), *self._last_mora(one), *self._first_mora(other))
        if one.sort == other.sort == "μ":
            return union(found, self.watcher.dfa(rules.MORAS_IN_ORDER, nodes))
        return found

    def _before(self, one: Variable, other: Variable) -> Dfa:
        return self.watcher.dfa(rules.BEFORE, [node_of(one), node_of(other)])

    def _adjacent(self, one: Variable, other: Variable, tier: Selection | None) -> Dfa:
        if tier is None:
            return self.watcher.dfa(
                rules.BEFORE, [node_of(one), node_of(other)], lambda column: column.side(one.form) is not None
            )
        blocker = self.fresh(one.form, "terminal")
        between = intersection(self.fitting(tier, blocker), self._before(one, blocker), self._before(blocker, other))
        return intersection(self._before(one, other), complement(self.count(between, [blocker])))

    def _first_mora(self, variable: Variable) -> list[Dfa]:
        """A mora is at the edge of something only if it is at that edge of its terminal."""
        if variable.sort != "μ":
            return []
        return [self.watcher.dfa(rules.BEGINS_AT, [node_of(variable)], lambda column: (1,))]

    def _last_mora(self, variable: Variable) -> list[Dfa]:
        def last(column: Column) -> tuple[int, ...]:
            terminal = column.side(variable.form)
            return (len(terminal.moras),) if terminal and terminal.moras else ()

        return [self.watcher.dfa(rules.BEGINS_AT, [node_of(variable)], last)] if variable.sort == "μ" else []
