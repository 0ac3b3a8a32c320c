"""From the words of a description to a variable with a sort and a form, and the condition that it must fit."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from otdsl.arrays import Bools
from otdsl.compiler import clauses
from otdsl.compiler.matrices import natural_class, quoted_class, specifications, stress_levels
from otdsl.compiler.scale_gaps import check_gaps, possible_symbols
from otdsl.compiler.scope import Context, Scope, using
from otdsl.compiler.sources import in_library
from otdsl.compiler.suggestions import unknown_feature
from otdsl.compiler.survey import Surveyor
from otdsl.compiler.words import FORMS, RELATIONS, WORDS, require, sort_name
from otdsl.constraints.conditions import All, Condition, Count, Either, Not, Variable
from otdsl.constraints.evaluators import Selection
from otdsl.constraints.frame import Form, Sort
from otdsl.constraints.properties import Bears, InClass, MorphemeIs, Value
from otdsl.constraints.relations import Correspondence, Corresponds, Positional
from otdsl.diagnostics import OtdslError, error
from otdsl.forms.alphabet import Feature
from otdsl.syntax import tree
from otdsl.syntax.names import ASCII_WORDS


class Bound(NamedTuple):
    variable: Variable
    fits: Condition
    context: Context  # with the description's own variable
    correspondent: bool  # of the subject


class Describer(Surveyor):
    """Compiles one sentence."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.possible: dict[Variable, Bools] = {}  # the symbols that each variable can stand for, as far as is known

    def selection(
        self, description: tree.Description, context: Context, form: Form = "output", sort: Sort | None = None
    ) -> Selection:
        """`sort` is for words that leave it open."""
        bound = self.bind(description, context._replace(variables={}, depth=-1), None, form, sort)
        return Selection(bound.variable, bound.fits)

    def terminals(self, description: tree.Description, context: Context, form: Form = "output") -> Selection:
        selection = self.selection(description, context, form, "terminal")
        if selection.variable.sort != "terminal":
            what = sort_name("terminal", self.scope)
            raise error("wrong-sort", f"this must describe a {what}", description.span, f"try `({what} in a …)`")
        if selection.variable.form != form:
            raise error("wrong-form", f"this must be in the {form}", description.span)
        return selection

    def sites(self, description: tree.Description) -> Selection:
        """Return the output terminals that fit, or that lie in a node that fits."""
        if "terminal" in self.survey(description, Context()).sorts:
            return self.terminals(description, Context())
        site, holder = Variable(0, "output", "terminal"), self.bind(description, Context(), None)
        if holder.variable.form != "output":
            raise error("wrong-form", "GEN works on the output", description.span)
        return Selection(
            site, Count(holder.variable, All([holder.fits, Positional("in", site, holder.variable)]), "more", 0)
        )

    def symbols(self, description: tree.Description, context: Context) -> Bools:
        """Return a natural class: a description that needs no context."""
        selection = self.terminals(description, context)
        if any(isinstance(part, Count | Bears | Not) for part in selection.fits.walk()):
            raise error("not-a-class", "this must be a class of symbols, whatever their context", description.span)
        return selection.symbols(self.alphabet)

    def bind(
        self,
        description: tree.Description,
        context: Context,
        subject: Variable | None,
        form: Form = "output",
        sort: Sort | None = None,
    ) -> Bound:
        """Give a description a variable of its own, one axis beyond those of `context`."""
        span = description.span
        sorts, marks, of = self.survey(description, context)
        forms, relations = [f for f in FORMS if f in marks], [r for r in RELATIONS if r in marks]
        if len(forms) > 1 or len(relations) > 1:
            raise error("wrong-form", f"this cannot be both {' and '.join(forms if forms[1:] else relations)}", span)
        anchor = None
        if "correspondent" in marks:
            anchor = clauses.variable(of, context) if of else subject
            if anchor is None:
                raise error("wrong-form", "a correspondent of what?", span, "write `X with a correspondent`")
            relation = cast(Correspondence, relations[0] if relations else "IO")
            form, sort = clauses.other_side(anchor, relation, self.scope, span), anchor.sort
            if sort not in sorts or forms not in ([], [form]):
                raise error("wrong-sort", f"this correspondent is an {form} {sort_name(sort, self.scope)}", span)
        elif relations or of:
            raise error("wrong-form", f"`{relations[0] if relations else 'of'}` goes only with `correspondent`", span)
        if len(sorts) > 1 and sort not in sorts:
            raise error("open-sort", "this description does not say what it describes", span, "add a noun, such as σ")
        variable = Variable(context.depth + 1, forms[0] if forms else form, sort if sort in sorts else min(sorts))
        require(variable.sort, variable.form, self.scope, span)
        context = context._replace(variables={"it": variable, **context.variables}, depth=variable.depth)
        self.possible[variable] = self.alphabet.everything
        fits, context = self.fit(description, variable, context)
        self.possible[variable] = possible_symbols(fits, variable, self.alphabet)
        self._lint(description, fits, variable, context)
        if anchor:
            fits = All([fits, Corresponds(anchor, variable, relation)])
        return Bound(variable, fits, context, anchor is not None and not of)

    def _lint(self, description: tree.Description, fits: Condition, variable: Variable, context: Context) -> None:
        members = fits.symbols(variable)
        # In a library's schema, the user's own words are its arguments.
        spans = [(context.resolved(w) if isinstance(w, tree.Word) else w).span for w in description.words]
        if members is not None and not members.any() and (own := [s for s in spans if not in_library(s)]):
            text, hint = " ".join(span.text for span in spans), "check the features, or add the symbols to the alphabet"
            place = own[0].to(own[-1]) if own[0].source is own[-1].source and own[0][1:] < own[-1][1:] else own[0]
            self.scope.problems.warn("empty-class", f"no symbol is {text}", place, hint, text.split())

    def fit(self, description: tree.Description, variable: Variable, context: Context) -> tuple[Condition, Context]:
        """Return the condition that an existing variable fits a description."""
        context = context.within(description)
        if name := description.variable:
            if name.text in context.variables:
                raise error("duplicate", f"{name.text} already names something here", name.span, "use x, y or z")
            context = context._replace(variables={**context.variables, name.text: variable})
        words = [condition for word in description.words for condition in self._fit_word(word, variable, context)]
        before = self.possible[variable]
        self.possible[variable] = before & possible_symbols(All(words), variable, self.alphabet)
        self._check_thresholds(description, variable, context)
        fits = All([*words, *(clauses.clause(self, c, variable, context) for c in description.clauses)])
        self.possible[variable] = before
        return fits, context

    def _check_thresholds(self, description: tree.Description, variable: Variable, context: Context) -> None:
        """`[sonority>2]` compares too, but on a scale of vowels it says nothing of consonants, nor the reverse."""
        matrices = [word for word in description.words if isinstance(word, tree.Word) and word.kind == "bracketed"]
        thresholds = [s.name for matrix in matrices for s in specifications(matrix, context) if s.operator != "="]
        if not thresholds:
            return
        others = [word for word in description.words if word not in matrices]
        fits = [condition for word in others for condition in self._fit_word(word, variable, context)]
        compared = possible_symbols(All(fits), variable, self.alphabet)
        for each in (s for matrix in matrices for s in specifications(matrix, context) if s.operator == "="):
            if self.alphabet.feature_name(each.name.text):
                compared = compared & natural_class(self.feature(each.name), each, context)
        for name in thresholds:
            scale, vowels = self.feature(name), self.alphabet.vowels
            check_gaps(name, scale, compared & np.isin(vowels, vowels[scale.codes != 0]), self.scope)

    def _fit_word(self, word: tree.Word | tree.Group, variable: Variable, context: Context) -> Iterator[Condition]:
        if isinstance(word, tree.Group):
            choices = [self.fit(choice, variable, context)[0] for choice in word.choices]
            yield Either(choices) if choices[1:] else choices[0]
        elif word.kind == "quoted":
            yield InClass(variable, quoted_class(word, self.alphabet))
        elif word.kind == "bracketed":
            yield from self._fit_matrix(word, variable, context)
        elif expansion := self.expansion(word, context):
            with using(word):
                yield self.fit(expansion[0], variable, expansion[1]._replace(variables={"it": variable}))[0]
        elif meaning := WORDS.get(ASCII_WORDS.get(word.text, word.text)):
            head = f"head {sort_name(variable.sort, self.scope)}" if word.text == "head" else None
            require(meaning.needs or head or "", variable.form, self.scope, word.span)
            if word.text in ("stressed", "unstressed") and "stress" in self.alphabet.features:
                yield self._stress([1, 2] if word.text == "stressed" else [0], variable, context)
            elif meaning.condition:
                yield meaning.condition(variable)
        else:
            yield MorphemeIs(variable, "item", [self.scope.lexicon.number(word.text)])

    def _fit_matrix(self, matrix: tree.Word, variable: Variable, context: Context) -> Iterator[Condition]:
        for specification in specifications(matrix, context):
            name, operator, value = specification
            if name.text == "stress":
                yield self._stress(stress_levels(specification), variable, context)
            elif name.text in self.scope.lexicon.attributes and operator == "=":
                yield MorphemeIs(
                    variable, f"@{name.text}", [self.scope.lexicon.value(name.text, value.text, value.span)]
                )
            else:
                yield InClass(variable, natural_class(self.feature(name), specification, context))

    def _stress(self, levels: list[int], variable: Variable, context: Context) -> Condition:
        """Stress is a mark on a vowel, or part of a symbol where a feature table says so."""
        if levels == [0]:
            return Not(self._stress([1, 2], variable, context))
        marked = Bears(variable, "stress", levels)
        if "stress" not in self.alphabet.features:
            return marked
        symbols = np.any([self.alphabet.features["stress"].has(str(level)) for level in levels], axis=0)
        if variable.sort == "terminal":
            return Either([marked, InClass(variable, symbols)])
        inner = Variable(context.depth + 1, variable.form, "terminal")
        stressed = All([InClass(inner, symbols), Positional("in", inner, variable)])
        return Either([marked, Count(inner, stressed, "more", 0)])

    def compare_positions(self, variable: Variable, positions: list[Selection]) -> None:
        """The positions of a sequence share one variable, which can stand for any of them."""
        found = [possible_symbols(each.fits, each.variable, self.alphabet) for each in positions]
        self.possible[variable] = np.any(found, axis=0)

    def value(self, name: tree.Word, *variables: Variable) -> Value:
        for variable in variables:
            if variable.sort not in self.bearers(name):
                raise error("wrong-sort", f"a {sort_name(variable.sort, self.scope)} has no {name.text}", name.span)
        if name.text in self.scope.lexicon.attributes:
            return Value(table=f"@{name.text}")
        if name.text == "stress" and "stress" not in self.alphabet.features:
            return Value()
        if any(variable.sort != "terminal" for variable in variables):
            raise error("wrong-sort", "the feature table gives stress to segments, so compare those", name.span)
        feature = self.feature(name)
        if feature.scale:
            compared = np.any([self.possible[variable] for variable in variables], axis=0)
            check_gaps(name, feature, compared, self.scope)
        return Value(feature.codes)

    def feature(self, name: tree.Word) -> Feature:
        """Return a feature of the alphabet, or a scale, which is built when it is first used."""
        if name.text in self.alphabet.features:
            return self.alphabet.features[name.text]
        levels, scale = self.scope.levels, self.scope.scales.get(name.text, name.span)
        if scale is None and (own := self.alphabet.feature_name(name.text)):
            return self.alphabet.features[own]
        if scale is None:
            raise unknown_feature(name, self.scope)
        if name.text not in levels:
            levels[name.text] = None
            try:
                with using(name):
                    levels[name.text] = Describer(self.scope)._scale(scale)
            except OtdslError:
                del levels[name.text]
                raise
        if feature := levels[name.text]:
            return feature
        raise error("circular", f"the scale {name.text} is defined by itself", name.span)

    def _scale(self, scale: tree.Scale) -> Feature:
        codes = np.zeros(len(self.alphabet.symbols), np.uint16)
        for level, description in enumerate(scale.levels, 1):
            members = self.symbols(description, Context())
            if twice := self.alphabet.members(members & (codes != 0)):
                raise error("duplicate", f"{' '.join(twice)} would be on two levels of the scale", description.span)
            codes[members] = level
        return Feature(tuple(map(str, range(len(scale.levels) + 1))), codes, scale=True, derived=True)
