"""CON: `constraint`, `schema` and `use`."""

import re
from collections.abc import Hashable
from typing import NamedTuple, cast

from otdsl.compiler.clauses import clause
from otdsl.compiler.descriptions import Describer
from otdsl.compiler.lexicon import inside
from otdsl.compiler.scope import Context, Scope, using
from otdsl.compiler.sources import Program
from otdsl.compiler.words import FORMS, require, sort_name
from otdsl.constraints.conditions import All, Variable
from otdsl.constraints.derived import Conjoined, Indexed, WithBase
from otdsl.constraints.evaluators import Evaluator, Selection, Tuples
from otdsl.constraints.frame import Form
from otdsl.constraints.properties import MorphemeIs
from otdsl.constraints.relations import Corresponds
from otdsl.constraints.sequences import Windows
from otdsl.diagnostics import OtdslError, Span, error
from otdsl.syntax import layout, tree
from otdsl.syntax.names import name_key
from otdsl.tableaux import Constraint, Kind


class Member(NamedTuple):
    constraint: Constraint
    evaluator: Evaluator | None  # None where the marks are typed, or the definition has an error


def doc_comment(span: Span) -> str:
    """Return the comment lines just above a statement."""
    source, lines = span.source, list[str]()
    number = source.place(span.start)[0] - 1
    while number > 0 and (line := source.line(number).strip()).startswith("//"):
        lines.insert(0, line.lstrip("/").strip())
        number -= 1
    return " ".join(lines)


def arguments(name: tree.Word) -> list[tree.Word]:
    """Return what stands between the commas in the tail of a name."""
    span = inside(name) if name.kind == "quoted" else name.span
    start = name.text.find("(") + 1
    if not start or not name.text.endswith(")"):
        return []
    parts = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|\([^()]*\)|[^,])+').finditer(name.text, start, len(name.text) - 1)
    trimmed = ((part[0].strip(), part.end() - len(part[0].lstrip())) for part in parts)
    return [tree.Word(text, span.part(place, place + len(text))) for text, place in trimmed]


def marking(
    scope: Scope, locus: tree.Description | tree.Sequence, context: Context, rest: tree.Mark | None
) -> Evaluator:
    describer = Describer(scope)
    if isinstance(locus, tree.Sequence):
        return _windows(describer, locus, context)
    first = describer.bind(locus, context._replace(depth=-1), None)
    variables, fits, context = [first.variable], [first.fits], first.context
    for factor in rest.factors if rest else ():
        bound = describer.bind(factor, context, first.variable, first.variable.form)
        variables.append(bound.variable)
        fits.append(bound.fits)
        context = bound.context
    fits += [clause(describer, condition, first.variable, context) for condition in (rest.conditions if rest else ())]
    return Tuples(variables, All(fits))


def _windows(describer: Describer, sequence: tree.Sequence, context: Context) -> Evaluator:
    filled = [position for position in sequence.positions if position]
    if None in sequence.positions[1:-1]:
        raise error("bad-sequence", "# is the edge of the word, so it can only be first or last", sequence.span)
    if len(sequence.positions) == 1 and filled and re.fullmatch(r'"\S+(\s+\S+)+"', filled[0].span.text):
        fix = " ".join(f'"{symbol}"' for symbol in filled[0].span.text.strip('"').split())
        message = "symbols in one pair of quotes are alternatives for one position"
        raise error("bad-sequence", message, filled[0].span, f"for one after the other, write `{fix}`", fix=fix)
    if sequence.disagreeing and len(filled) < 2:
        raise error("bad-sequence", "it takes two to disagree", sequence.span)
    marks = frozenset[str]().union(*(describer.survey(position, context).marks for position in filled))
    form: Form = next((each for each in FORMS if each in marks), "output")
    variable = Variable(0, form, "terminal")
    slots = [position and describer.terminals(position, context, form) for position in sequence.positions]
    tier = sequence.tier and describer.terminals(sequence.tier, context, form)
    describer.compare_positions(variable, [slot for slot in slots if slot])
    value = sequence.disagreeing and describer.value(context.resolved(sequence.disagreeing), variable)
    return Windows(variable, slots, tier, value)


def _bound_words(context: Context) -> Hashable:
    """Return what a schema's parameters stand for. An argument may name its caller's parameters, as `[+F]` does."""
    callers = {id(caller): caller for _, caller in context.arguments.values()}
    words = tuple((parameter, word.text) for parameter, (word, _) in context.arguments.items())
    return words, tuple(map(_bound_words, callers.values()))


class Con:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.members: dict[str, Member] = {}
        self._built: dict[Hashable, tuple[Evaluator | None, Kind]] = {}

    def add_all(self, program: Program) -> None:
        for statement in program.statements:
            declared = isinstance(statement, tree.Constraint) and not statement.schema
            names = statement.names if isinstance(statement, tree.Use) else ()
            for name in (cast(tree.Constraint, statement).name,) if declared else names:
                with self.scope.problems.noting():
                    self._add(name, declared)
        spellings = [name_key(m.constraint.alias) for m in self.members.values() if m.constraint.alias]
        for key, (constraint, _) in self.members.items():
            alias = name_key(constraint.alias or "")
            if alias and (spellings.count(alias) > 1 or (alias in self.members and alias != key)):
                message = f"the name {constraint.alias} belongs to two constraints"
                self.scope.problems.add(*error("duplicate", message, constraint.span).diagnostics)

    def _add(self, name: tree.Word, declared: bool) -> None:
        try:
            member = self.member(name, Context())
        except OtdslError as problem:
            # Its name, or the one that was meant, stays known, so that one mistake gives one error.
            meant = next(
                (found.fix for found in problem.diagnostics if found.fix and found.span == name.span), name.text
            )
            statement = self.scope.constraints.by_key.get(name_key(meant))
            alias = statement.alias.text if statement and statement.alias else None
            self.members.setdefault(name_key(meant), Member(Constraint(meant, alias=alias, span=name.span), None))
            raise
        key = name_key(member.constraint.name)
        earlier = self.members[key].constraint.span if key in self.members else None
        self.members[key] = member
        if earlier and earlier.source is name.span.source and not declared:
            raise error("duplicate", f"{name.text} is already in CON", name.span, "leave it out here")

    def member(self, name: tree.Word, context: Context) -> Member:
        context = context.inner(name.span)
        statement, bindings = self._definition(name, context)
        body, inner = statement.body, context._replace(arguments=bindings)
        # Built afresh at each mention, a chain of conjunctions would double at every link.
        key = (id(statement), inner.nesting, _bound_words(inner))
        if key not in self._built:
            with using(name):
                self._built[key] = self._evaluator(body, inner)
        evaluator, kind = self._built[key]
        text = " ".join(layout.blank(body.span.text).split())
        values = {key: context.resolved(argument).text for key, (argument, _) in bindings.items()}
        text = re.sub(r"[^\s,()\[\]+=<>-]+", lambda match: values.get(match[0], match[0]), text)
        constraint = Constraint(
            name.text if statement.schema else statement.name.text,
            cast(Kind, statement.kind.text) if statement.kind else kind,
            statement.alias.text if statement.alias and not statement.schema else None,
            "" if isinstance(body, tree.ByHand) else text,
            doc_comment(statement.span),
            span=name.span,
        )
        return Member(constraint, evaluator)

    def _definition(
        self, name: tree.Word, context: Context
    ) -> tuple[tree.Constraint, dict[str, tuple[tree.Word, Context]]]:
        known, key = self.scope.constraints, name_key(context.resolved(name).text)
        generic = key.partition("(")[0] + "(…)"
        by_alias = (s for s in known.by_key.values() if s.alias and not s.schema and name_key(s.alias.text) == key)
        statement = known.get(key, name.span) or next(by_alias, None) or known.get(generic, name.span)
        if statement is None:
            known.check_libraries(key, generic, word=name)
            tail = "".join(name.text.partition("(")[1:])
            names = [
                s.name.text.partition("(")[0] + tail if s.schema and tail else s.name.text
                for s in known.by_key.values()
            ]
            raise self.scope.problems.unknown("constraint", name.text, names, name.span)
        if not statement.schema:
            return statement, {}
        parameters, given = arguments(statement.name), arguments(name)
        if len(parameters) != len(given):
            message = f"{statement.name.text} takes {len(parameters)} in its parentheses, and here it has {len(given)}"
            raise error("wrong-arguments", message, name.span, f"its definition is `{statement.body.span.text}`")
        return statement, {parameter.text: (word, context) for parameter, word in zip(parameters, given, strict=True)}

    def _evaluator(self, body: tree.Body, context: Context) -> tuple[Evaluator | None, Kind]:
        if isinstance(body, tree.ByHand):
            return None, "markedness"
        if isinstance(body, tree.Mark):
            evaluator = marking(self.scope, body.locus, context, body)
            conditions = list(evaluator.walk())
            based = any(variable.form == "OO-base" for condition in conditions for variable in condition.variables)
            faithful = any(isinstance(condition, Corresponds) for condition in conditions)
            return WithBase(evaluator) if based else evaluator, "faithfulness" if faithful else "markedness"
        names = [body.constraint] if isinstance(body, tree.Indexed) else body.constraints
        members = {name_key(name.text): self.member(name, context) for name in names}
        parts = []
        for name in names:
            if not (part := members[name_key(name.text)].evaluator):
                raise error("no-loci", f"{name.text} is marked by hand, so its marks have no places", name.span)
            parts.append(part)
        faithful = any(member.constraint.kind == "faithfulness" for member in members.values())
        derived = (
            self._indexed(parts[0], body) if isinstance(body, tree.Indexed) else self._conjoined(parts, body, context)
        )
        return derived, "faithfulness" if faithful else "markedness"

    def _indexed(self, inner: Evaluator, body: tree.Indexed) -> Evaluator:
        lexicon, variable = self.scope.lexicon, Variable(0, inner.form, "morpheme")
        require("morpheme", inner.form, self.scope, body.span)
        items = [lexicon.number(lexicon.morpheme(part).item) for part in body.morphemes]
        return Indexed(inner, Selection(variable, MorphemeIs(variable, "item", items)))

    def _conjoined(self, parts: list[Evaluator], body: tree.Conjunction, context: Context) -> Evaluator:
        domain = Describer(self.scope).selection(body.domain, context)
        form, sort = domain.variable.form, domain.variable.sort
        for name, part in zip(body.constraints, parts, strict=True):
            if part.form != form and form == "output" and sort not in ("PrWd", "morpheme"):
                message = f"{name.text} marks the {part.form}, and not an output {sort_name(sort, self.scope)}"
                raise error("wrong-form", message, body.domain.span, "use a morpheme, PrWd or `input segment`")
        return Conjoined(parts, domain)
