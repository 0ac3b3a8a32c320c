"""What descriptions and constraints mean, by docs/language.md, in sets and loops. It assumes a well-typed grammar."""

import re
from importlib.resources import files
from typing import NamedTuple

from otdsl.diagnostics import Source
from otdsl.syntax import tree
from otdsl.syntax.parser import parse
from tests.oracle.records import KINDS, NEW, ROLES

FORMS = ("input", "output", "OO-base")
NOUNS = {name: name for name in ("segment", "μ", "σ", "Ft", "PrWd", "morpheme", "autosegment")}
NOUNS |= {"syl": "σ", "mora": "μ"} | dict.fromkeys(KINDS, "morpheme")
NOUNS |= dict.fromkeys((*ROLES[1:], "base"), "segment")
SILENT = {"unit", "correspondent", "IO", "BR", "OO", *FORMS, *NOUNS}


class Node(NamedTuple):
    form: str
    sort: str
    places: frozenset
    key: object = None  # which morpheme, which autosegment, or which mora of its terminal


def statements_of(text):
    parsed = parse(Source("oracle", text))
    assert not parsed.diagnostics, parsed.diagnostics
    return parsed.statements


def library(name):
    found = statements_of((files("otdsl") / "library" / f"{name}.ot").read_text("utf-8"))
    return [*(s for i in found if isinstance(i, tree.Import) for s in library(i.target.text)), *found]


PRELUDE = library("prelude")


def compare(quantity, number):
    wanted = int(quantity.number.text)
    return {"exactly": number == wanted, "more": number > wanted, "fewer": number < wanted}[quantity.comparison]


def matrix(text):
    """Yield (name, operator, value)."""
    for part in re.findall(r"[^\s,]+", re.sub(r"\s*([=<>])\s*", r"\1", text)):
        match = re.fullmatch(r"(.+)([=<>])(.+)", part)
        yield match.groups() if match else (part[1:], "=", part[0])


class Language:
    """The declarations of a file. Only the feature values of symbols come from the compiler."""

    def __init__(self, text, alphabet):
        self.statements = statements_of(text)
        imported = [s for each in self.of(tree.Import) for s in library(each.target.text)]
        everything = [*PRELUDE, *imported, *self.statements]
        self.defines = {s.name.text: s.description for s in everything if isinstance(s, tree.Define)}
        self.scales = {s.name.text: s.levels for s in everything if isinstance(s, tree.Scale)}
        self.constraints = {
            s.name.text.partition("(")[0] + "(" if s.schema else s.name.text: s
            for s in everything
            if isinstance(s, tree.Constraint)
        }
        self.attributes = {s.name.text for s in self.of(tree.Attribute)}
        self.names = {entry.name.text for s in self.of(tree.Lexicon) for entry in s.items}
        self.features = {symbol: alphabet.values_of(n) for n, symbol in enumerate(alphabet.symbols) if n}
        self.bare, self.charted = alphabet.bare, alphabet.charted
        self.classes = {
            (name, value): alphabet.members(alphabet.flags(members))
            for name, feature in alphabet.features.items()
            for value, members in feature.classes
        }
        self.minor = {name for name, feature in alphabet.features.items() if feature.derived}
        self._bodies, self._surveys = {}, {}

    def of(self, kind):
        return [s for s in self.statements if isinstance(s, kind)]

    def is_vowel(self, symbol):
        return self.bare or self.features[symbol].get("syllabic") == "+"

    def quoted(self, word):
        return word.text.replace("g", "ɡ").split() if "ɡ" in self.features else word.text.split()

    def body(self, name):
        """A schema is instantiated by rewriting its text."""
        if name in self.constraints:
            return self.constraints[name].body
        if name not in self._bodies:
            schema = self.constraints[name.partition("(")[0] + "("]
            halves = (re.split(r",\s*(?![^\[]*\])", n.partition("(")[2][:-1]) for n in (schema.name.text, name))
            values = dict(zip(*halves, strict=True))
            text = re.sub(r"\w+", lambda m: values.get(m[0], m[0]), " ".join(schema.body.span.text.split()))
            sign = ":" if isinstance(schema.body, tree.Mark) else " ="
            self._bodies[name] = statements_of(f"constraint C{sign} {text}")[0].body
        return self._bodies[name]

    def words(self, description):
        for word in description.words:
            if isinstance(word, tree.Group):
                yield from (inner for choice in word.choices for inner in self.words(choice))
            elif word.kind == "plain" and word.text in self.defines:
                yield from self.words(self.defines[word.text])
            else:
                yield word

    def survey(self, description):
        """Return the sort that the words fix, if any, and the plain words."""
        if id(description) not in self._surveys:
            sort, plain = None, set()
            for word in self.words(description):
                if word.kind == "plain":
                    plain.add(word.text)
                    sort = "morpheme" if word.text in self.names else NOUNS.get(word.text, sort)
                elif word.kind == "quoted":
                    sort = "segment"
                else:
                    for name, _, _ in matrix(word.text):
                        sort = sort if name == "stress" else "morpheme" if name in self.attributes else "segment"
            self._surveys[id(description)] = ("segment" if self.bare and sort == "σ" else sort), plain, description
        return self._surveys[id(description)][:2]


class View:
    """One candidate, as the constraints see it."""

    def __init__(self, language, candidate):
        self.language, self.candidate = language, candidate
        self._nodes = {}

    def terminals(self, node):
        return [self.candidate.form(node.form)[place] for place in sorted(node.places)]

    def moras(self, terminal):
        if not self.language.bare:
            return terminal.moras
        return [(*terminal.sources, n) if terminal.sources else NEW for n in range(1 + (terminal.symbol == "H"))]

    def nodes(self, form, sort):
        if (form, sort) not in self._nodes:
            self._nodes[form, sort] = [Node(form, sort, frozenset(p), key) for p, key in self._build(form, sort)]
        return self._nodes[form, sort]

    def _build(self, form, sort):
        terminals, given = list(enumerate(self.candidate.form(form))), self.candidate.input
        if sort == "segment":
            return [({i}, None) for i, _ in terminals]
        if sort == "μ":
            return [({i}, n) for i, t in terminals for n in range(len(self.moras(t)))]
        if sort == "PrWd":
            return [({i for i, _ in terminals}, None)]
        if sort == "morpheme":
            owners = [{t.morpheme, *(given.terminals[s - 1].morpheme for s in t.sources)} for _, t in terminals]
            return [({i for i, _ in terminals if n in owners[i]}, n) for n in range(1, len(given.morphemes) + 1)]
        if sort == "autosegment":
            return [({i for i, t in terminals if k in t.links}, k) for k in {k for _, t in terminals for k in t.links}]
        numbers = [t.syllable if sort == "σ" else t.foot for _, t in terminals]
        return [({i for i, _ in terminals if numbers[i] == n}, None) for n in sorted(set(numbers) - {0})]

    def value(self, name, node):
        language = self.language
        if name == "stress":
            return str(min({t.stress for t in self.terminals(node)} - {0}, default=0))
        if name in language.attributes:
            return dict(self.candidate.input.morphemes[node.key - 1].attributes)[name]
        if name in language.scales:
            return str(next((n for n, level in enumerate(language.scales[name], 1) if self.fits(level, node)), 0))
        return language.features[self.terminals(node)[0].symbol][name]

    def fits(self, description, node, names=None):
        names = {"it": node} | (names or {}) | ({description.variable.text: node} if description.variable else {})
        return all(self.is_a(word, node, names) for word in description.words) and all(
            self.holds(clause, node, names) for clause in description.clauses
        )

    def is_a(self, word, node, names):
        if isinstance(word, tree.Group):
            return any(self.fits(choice, node, names) for choice in word.choices)
        if word.kind == "bracketed":
            return all(self.has(node, *specification) for specification in matrix(word.text))
        text, terminals = word.text, self.terminals(node)
        if word.kind == "quoted":
            return terminals[0].symbol in self.language.quoted(word)
        if text in self.language.defines:
            return self.fits(self.language.defines[text], node)
        if text in KINDS or text in self.language.names:
            return text in self.candidate.input.morphemes[node.key - 1][:2]
        if text in ROLES:
            return terminals[0].role == text
        if text in ("stressed", "unstressed"):
            return any(t.stress for t in terminals) == (text == "stressed")
        if text == "head":
            return any(t.head > (node.sort == "Ft") for t in terminals)
        assert text in SILENT, text
        return text != "base" or terminals[0].base

    def has(self, node, name, operator, wanted):
        if name == "stress" and wanted != "0":  # a foot or a word may have both levels
            return any(t.stress == int(wanted) for t in self.terminals(node))
        value = self.value(name, node)
        if (name, wanted) in self.language.classes:
            return self.terminals(node)[0].symbol in self.language.classes[name, wanted]
        if operator == "=":
            return value == wanted
        return value != "0" and (int(value) > int(wanted) if operator == ">" else int(value) < int(wanted))

    def matches(self, description, subject=None, names=None, form="output"):
        """Yield each node that fits, with the variables that are then known."""
        names = names or {}
        sort, plain = self.language.survey(description)
        form = next((f for f in FORMS if f in plain), subject.form if subject else form)
        if "correspondent" in plain:
            anchor = names[description.of.text] if description.of else subject
            far = "output" if "BR" in plain else "OO-base" if "OO" in plain else "input"
            others = self.nodes(far if anchor.form == "output" else "output", anchor.sort)
            nodes = [node for node in others if self.corresponds(anchor, node)]
        else:
            nodes = self.nodes(form, sort or "segment")
        for node in nodes:
            if self.fits(description, node, names):
                yield node, {"it": node} | names | ({description.variable.text: node} if description.variable else {})

    def corresponds(self, one, other):
        pairs = [(a, b) for a in self.terminals(one) for b in self.terminals(other)]
        if one.sort == "μ" and "input" in (one.form, other.form):
            ((a, b),) = pairs
            return self.moras(a)[one.key] == self.moras(b)[other.key] != NEW
        if one.sort == "μ" and one.key != other.key:
            return False
        if one.form == other.form:
            return any(a.copy in b.sources or b.copy in a.sources for a, b in pairs)
        return any(set(a.sources) & set(b.sources) for a, b in pairs)

    def holds(self, clause, node, names):
        match clause:
            case tree.Not():
                return not self.holds(clause.clause, node, names)
            case tree.Or():
                return any(all(self.holds(c, node, names) for c in choice) for choice in clause.choices)
            case tree.Description():
                return self.fits(clause, node, names)
            case tree.Is():
                return self.some(clause.subject, node, names, lambda n, known: self.holds(clause.clause, n, known))
        target = clause.object
        described = target.description if isinstance(target, tree.Some) else None
        own = described and "correspondent" in self.language.survey(described)[1] and not described.of
        having = own and clause.name in ("with", "without")
        found = self.some(target, node, names, lambda other, _: having or self.related(clause, node, other))
        return found != (clause.name == "without")

    def some(self, target, subject, names, test):
        if isinstance(target, tree.Word):
            return bool(test(names[target.text], names))
        return compare(target.quantity, sum(bool(test(*m)) for m in self.matches(target.description, subject, names)))

    def related(self, clause, one, other):
        name = clause.name
        if clause.feature:
            a, b = (self.value(clause.feature.text, node) for node in (one, other))
            if name == "differing":
                return a != b
            distance = int(a) - int(b) if name == "higher" else int(b) - int(a)
            return "0" not in (a, b) and (compare(clause.distance, distance) if clause.distance else distance > 0)
        if name in ("with", "without", "after", "just after"):
            one, other = other, one
        x, y = one.places, other.places
        if not x or not y:
            return False
        if name == "overlapping":
            return bool(x & y)
        if name == "linked":
            return any(link.places & x and link.places & (y - x) for link in self.nodes(one.form, "autosegment"))
        if name in ("in", "with", "without"):
            return x <= y
        if name == "first":
            return x <= y and min(x) == min(y) and self.opens(one)
        if name == "last":
            return x <= y and max(x) == max(y) and self.closes(one)
        if one.sort == other.sort == "μ" and x == y:
            return one.key < other.key
        if max(x) >= min(y) or not name.startswith("just"):
            return max(x) < min(y)
        between = self.nodes(one.form, "segment")[max(x) + 1 : min(y)]
        blocked = any(not clause.tier or self.fits(clause.tier, node) for node in between)
        return not blocked and self.closes(one) and self.opens(other)

    def opens(self, node):
        return node.sort != "μ" or node.key == 0

    def closes(self, node):
        return node.sort != "μ" or node.key == len(self.moras(self.terminals(node)[0])) - 1
