"""GEN by docs/language.md: each step takes one form and yields every result, and sets merge the duplicates."""

from itertools import combinations, groupby, pairwise, product

from otdsl.syntax import tree
from tests.oracle.constraints import loci
from tests.oracle.counterparts import Changes
from tests.oracle.descriptions import View, matrix
from tests.oracle.parses import Parses, flat, renumbered
from tests.oracle.records import NEW, Candidate, Terminal

FREE = ("syllabify", "assign", "assign_mora", "forbid", "choose")


class NoCounterpartError(Exception):
    pass


def subsets(items, bound=None):
    return (
        c for n in range(min(len(items), len(items) if bound is None else bound) + 1) for c in combinations(items, n)
    )


def edited(form, options, bound):
    """`options` has the terminals that may replace the one at each site."""
    for sites in subsets([site for site in options if options[site]], bound):
        for picks in product(*(options[site] for site in sites)):
            yield [dict(zip(sites, picks, strict=True)).get(place, old) for place, old in enumerate(form)]


def disjoint_pairs(starts, bound):
    return (chosen for chosen in subsets(starts, bound) if not any(start + 1 in chosen for start in chosen))


class Gen:
    def __init__(self, language, moraic):
        self.language, self.moraic = language, moraic
        block = (language.of(tree.Gen) or [tree.Gen(False, (), None)])[-1]
        self.steps, self.serial = block.items, block.serial
        self.link_steps = [id(step) for step in flat(self.steps) if step.verb == "link"]

    def candidates(self, given):
        return self.one_pass(given) if self.serial else self.run(self.steps, given, {given.terminals})

    def run(self, steps, given, forms):
        for step in steps:
            if step.branches:
                forms = set().union(*(self.run(branch, given, forms) for branch in step.branches))
            else:
                applications = (Application(self, step, Candidate(given, form)) for form in forms)
                forms = {self.tidy(form) for each in applications for form in getattr(each, step.verb)()}
        return forms

    def tidy(self, form):
        sources, first = {s for t in form for s in t.sources}, {}
        return tuple(
            t._replace(
                links=frozenset((link[0], first.setdefault(link, place)) for link in t.links),
                copy=t.copy if t.copy in sources else 0,
                moras=t.moras or (NEW,) * (self.moraic and self.language.is_vowel(t.symbol)),
            )
            for place, t in enumerate(form, 1)
        )

    def one_pass(self, given):
        steps, start = flat(self.steps), {given.terminals}
        parse = [step for step in steps if step.verb == "syllabify"]
        if not any(t.syllable for t in given.terminals):
            start = self.run(parse, given, start) or start
        forms = start.union(*(self.run([step], given, start) for step in steps if step.verb not in FREE))
        if not parse:
            forms = set(map(self.refooted, forms))
        for step in steps:
            if step.verb in FREE and step.verb != "forbid":
                forms = self.run([step], given, forms)
                forms = set(map(self.refooted, forms)) if step.verb == "syllabify" else forms
        for step in steps:  # the unchanged form too has a base and autosegments
            if step.verb in ("copy", "link"):
                forms = {self.tidy(Application(self, step, Candidate(given, form)).ground()) for form in forms}
        return self.run([step for step in steps if step.verb == "forbid"], given, forms)

    def syllables(self, form):
        """Return the peak and the places of each syllable."""
        if self.language.bare:
            return [(place, [place]) for place in range(len(form))]
        groups = [list(g) for n, g in groupby(range(len(form)), lambda place: form[place].syllable) if n]
        return [(peaks[0], g) for g in groups if (peaks := [place for place in g if form[place].role == "nucleus"])]

    def refooted(self, form):
        if any(t.syllable for t in form):
            form = [t if t.role == "nucleus" else t._replace(stress=0, head=0) for t in form]
        syllables = self.syllables(form)
        feet = [form[peak].foot for peak, _ in syllables]
        for n in range(len(feet)):  # an unfooted syllable in the middle of a foot joins it
            left, right = ([foot for foot in side if foot][:1] for side in (feet[:n][::-1], feet[n + 1 :]))
            feet[n] = feet[n] or (left[0] if left and left == right else 0)
        owner = {place: foot for foot, (_, places) in zip(feet, syllables, strict=True) for place in places}
        form = [t._replace(foot=owner.get(place, 0)) for place, t in enumerate(form)]
        return renumbered([t if t.foot else t._replace(head=0) for t in form])


def next_input(candidate):
    """In Harmonic Serialism the winner, with its structure, is the next input."""
    now = {source: place for place, t in enumerate(candidate.output, 1) for source in t.sources}
    terminals = tuple(
        t._replace(sources=(place,), copy=now.get(t.copy, 0), moras=tuple((place, n) for n in range(len(t.moras))))
        for place, t in enumerate(candidate.output, 1)
    )
    base = tuple(t._replace(sources=tuple(now[s] for s in t.sources if s in now)) for t in candidate.input.base)
    return candidate.input._replace(terminals=terminals, base=base)


class Application(Parses):
    """One step on one form. Each public method is named after a verb of the syntax tree."""

    def __init__(self, gen, step, candidate):
        self.gen, self.step, self.language = gen, step, gen.language
        self.view, self.form, self.given = View(gen.language, candidate), candidate.output, candidate.input
        self.bound = int(step.bound.text) if step.bound else None
        self.bound = int(self.bound != 0) if gen.serial else self.bound
        self.vowel = self.language.is_vowel

    def nodes(self, target=0):
        return [node for node, _ in self.view.matches(self.step.targets[target])]

    def sites(self, target=0):
        return sorted({place for node in self.nodes(target) for place in node.places})

    def each(self, options):
        return edited(self.form, {site: options(self.form[site]) for site in self.sites()}, self.bound)

    def room(self, terminal):
        return len(terminal.moras) < 1 + self.vowel(terminal.symbol)

    def turned(self, terminal, symbol):
        lost = self.vowel(terminal.symbol) and not self.vowel(symbol)
        return terminal._replace(symbol=symbol, **({"stress": 0, "moras": ()} if lost else {}))

    def counterparts(self, symbol, names):
        return Changes(self.language, names).of(symbol)

    def choose(self):
        return [self.form]

    def forbid(self):
        return [] if loci(self.view, self.step.targets[0]) else [self.form]

    def delete(self):
        nodes = self.nodes()
        if nodes and nodes[0].sort == "μ":
            outer = [min(n.places) for n in nodes if n.key == self.vowel(self.form[min(n.places)].symbol)]
            return edited(
                self.form, {p: [self.form[p]._replace(moras=self.form[p].moras[:-1])] for p in outer}, self.bound
            )
        return (
            [t for place, t in enumerate(self.form) if not any(place in node.places for node in gone)]
            for gone in subsets(nodes, self.bound)
        )

    def insert(self):
        forms, symbols = {self.form}, self.language.quoted(self.step.words[0])
        for _ in range(self.bound):
            forms |= {self.inserted(f, gap, s) for f in forms for gap in range(len(f) + 1) for s in symbols}
        return forms

    def inserted(self, form, gap, symbol):
        """A new segment joins a reduplicant that it touches, the left one first."""
        touched = [t.morpheme for t in form[max(gap - 1, 0) : gap + 1] if t.morpheme]
        reduplicants = [n for n in touched if self.given.morphemes[n - 1].kind == "reduplicant"]
        return (*form[:gap], Terminal(symbol, morpheme=reduplicants[0] if reduplicants else 0), *form[gap:])

    def change(self):
        names = [word.text for word in self.step.words]
        if names == ["stress"]:
            return self.each(lambda t: [t._replace(stress=int(not t.stress))] * self.vowel(t.symbol))
        return self.each(lambda t: [self.turned(t, s) for s in self.counterparts(t.symbol, names) if s != t.symbol])

    def replace(self):
        old, new = map(self.language.quoted, self.step.words)
        options = {p: [self.turned(t, s) for s in new] for p, t in enumerate(self.form) if t.symbol in old}
        return edited(self.form, options, self.bound)

    def assign(self):
        wanted, form = {name: value for name, _, value in matrix(self.step.words[0].text)}, list(self.form)
        for site in self.sites():
            old = form[site]
            if "stress" in wanted:
                form[site] = old._replace(stress=int(wanted["stress"])) if self.vowel(old.symbol) else old
                continue
            fit = [
                s for s in self.counterparts(old.symbol, wanted) if wanted.items() <= self.language.features[s].items()
            ]
            if old.symbol not in fit:
                if len(fit) != 1:
                    raise NoCounterpartError
                form[site] = self.turned(old, fit[0])
        return [form]

    def swap(self):
        sites = self.sites()
        for chosen in disjoint_pairs([site for site in sites if site + 1 in sites], self.bound):
            yield [self.form[place + (place in chosen) - (place - 1 in chosen)] for place in range(len(self.form))]

    def coalesce(self):
        first, second = ([p for p in self.sites(n) if len(self.form[p].sources) == 1] for n in (0, 1))
        for chosen in disjoint_pairs([site for site in first if site + 1 in second], self.bound):
            options = [
                self.blends(t, self.form[place + 1]) if place in chosen else [t]
                for place, t in enumerate(self.form)
                if place - 1 not in chosen
            ]
            yield from product(*options)

    def blends(self, one, other):
        features = self.language.features
        for symbol, values in features.items():
            if all(v in (features[one.symbol][name], features[other.symbol][name]) for name, v in values.items()):
                a, b = self.turned(one, symbol), self.turned(other, symbol)
                yield Terminal(*(mine or theirs for mine, theirs in zip(a, b, strict=True)))._replace(
                    sources=tuple(sorted(a.sources + b.sources)),
                    morpheme=min(a, b, key=lambda t: t.sources).morpheme,
                    moras=a.moras + b.moras[len(a.moras) :],
                    links=frozenset((dict(b.links) | dict(a.links)).items()),
                )

    def move(self):
        start = tuple(range(len(self.form)))
        orders = {start}
        for node in self.nodes():
            for order in [start] if self.gen.serial else list(orders):
                piece, rest = ([p for p in order if (p in node.places) == inside] for inside in (True, False))
                orders |= {(*rest[:gap], *piece, *rest[gap:]) for gap in range(len(rest) + 1)}
        return ([self.form[place] for place in order] for order in orders)

    def ground(self):
        """Mark the base for `copy`, or give each member an autosegment for `link`."""
        sites = self.sites()
        if self.step.verb == "copy":
            wanted = any(morpheme.kind == "reduplicant" for morpheme in self.given.morphemes)
            return [
                t._replace(base=True) if wanted and p in sites and t.sources else t for p, t in enumerate(self.form)
            ]
        kind, tier = self.gen.link_steps.index(id(self.step)), self.sites(1)
        lacking = [p for p in sites if p in tier and kind not in dict(self.form[p].links)]
        return [t._replace(links=t.links | {(kind, -p - 1)}) if p in lacking else t for p, t in enumerate(self.form)]

    def copy(self):
        forms, base = [self.ground()], [self.form[site] for site in self.sites() if self.form[site].sources]
        for number, morpheme in enumerate(self.given.morphemes, 1):
            if morpheme.kind == "reduplicant":
                forms = [result for form in forms for result in self.filled(form, base, number)]
        return forms

    def filled(self, form, base, number):
        after = max((p + 1 for p, t in enumerate(form) if 0 < t.morpheme <= number), default=0)
        before = min((p for p, t in enumerate(form) if t.morpheme > number), default=len(form))
        for chosen in subsets(base):
            piece = [
                Terminal(t.symbol, t.stress, (), number, t.sources[0], moras=(NEW,) * len(t.moras)) for t in chosen
            ]
            yield from ([*form[:gap], *piece, *form[gap:]] for gap in range(min(after, before), max(after, before) + 1))

    def link(self):
        kind, tier, sites = self.gen.link_steps.index(id(self.step)), self.sites(1), self.sites()
        neighbours = [(a, b) for a, b in pairwise(tier) if a in sites and b in sites]
        for chosen in subsets(neighbours, self.bound):
            form = self.ground()
            for pair in chosen:
                kept, lost = ((kind, dict(form[place].links)[kind]) for place in pair)
                form = [t._replace(links=t.links - {lost} | {kept}) if lost in t.links else t for t in form]
            yield form

    def assign_mora(self):
        sites = self.sites()
        return [[t._replace(moras=t.moras or (NEW,)) if p in sites else t for p, t in enumerate(self.form)]]

    def insert_mora(self):
        return self.each(lambda t: [t._replace(moras=(*t.moras, NEW))] * self.room(t))

    def relink(self):
        sites, forms = [p for p in self.sites() if self.form[p].sources], [self.form]
        for mora in (m for t in self.given.terminals for m in t.moras if all(m not in u.moras for u in self.form)):
            left = [p for p in sites if self.form[p].sources[0] < mora[0]][-1:]
            right = [p for p in sites if self.form[p].sources[0] > mora[0]][:1]
            forms += [
                (*form[:p], form[p]._replace(moras=(*form[p].moras, mora)), *form[p + 1 :])
                for form in forms
                for p in left + right
                if self.room(form[p])
            ]
        return forms
