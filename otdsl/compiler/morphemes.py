"""Inputs whose morphemes may not be the ones that the grammar means."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from otdsl.compiler.grammar import Grammar
from otdsl.compiler.lexicon import ROOT, Input, Lexicon, Morpheme
from otdsl.compiler.problems import Problems
from otdsl.constraints.properties import MorphemeIs
from otdsl.diagnostics import Span
from otdsl.grammar.models import Ranking


def check_morphemes(grammar: Grammar, inputs: Sequence[Input], problems: Problems) -> None:
    """`inputs` are the grammar's own, or one more that the user asks about."""
    if grammar.items.typed:
        return
    _check_namesakes(grammar, inputs, problems)
    _check_affixes(grammar, inputs, problems)


def _lists(grammar: Grammar) -> Iterator[tuple[str, set[str]]]:
    """Yield what lists morphemes, in words, with its items. The clones of one constraint make one list."""
    lexicon = grammar.scope.lexicon
    for constraint, evaluator in grammar.members:
        for condition in evaluator.walk() if evaluator else ():
            if isinstance(condition, MorphemeIs) and condition.table == "item":
                yield constraint.name, lexicon.numbered(condition.values)
    if isinstance(grammar.model, Ranking):
        families = defaultdict[int, set[str]](set)
        for clone in grammar.model.clones:
            families[clone.constraint].update(clone.items)
        for index, items in families.items():
            yield f"a clone of {grammar.members[index].constraint.name}", items


def _letters(morpheme: Morpheme, lexicon: Lexicon) -> set[str]:
    return {lexicon.spelled(allomorph.written).replace(" ", "") for allomorph in morpheme.allomorphs}


def _told_apart(one: Morpheme, other: Morpheme) -> bool:
    """Two entries of the lexicon are two morphemes on purpose, and so are forms whose attributes conflict."""
    if one.declared and other.declared:
        return True
    mine, theirs = one.allomorphs[0].attributes, other.allomorphs[0].attributes
    return any(value and theirs.get(name) not in (None, 0, value) for name, value in mine.items())


def _check_namesakes(grammar: Grammar, inputs: Sequence[Input], problems: Problems) -> None:
    """Refuse a morpheme that a list misses while it has one that is written alike, unless the file uses both."""
    lists, lexicon = list(_lists(grammar)), grammar.scope.lexicon
    if not lists:
        return
    used = {morpheme.item for each in grammar.inputs for morpheme in each.morphemes}
    asked = {morpheme.item: (morpheme, each) for each in inputs for morpheme in each.morphemes}
    for owner, items in lists:
        by_letters = defaultdict(list)
        for listed in filter(None, map(lexicon.find, sorted(items))):
            for letters in _letters(listed, lexicon):
                by_letters[letters].append(listed)
        for item in sorted(asked.keys() - items):
            morpheme, each = asked[item]
            for listed in (found for letters in _letters(morpheme, lexicon) for found in by_letters[letters]):
                if listed.kind != ROOT and each.roots == (item,):  # an input's only root is not meant as an affix
                    continue
                if _told_apart(morpheme, listed):
                    continue
                message = f"{owner} lists {listed.item}, and this input has {item}, which is another morpheme"
                hint = "write it the same way in both places"
                if not used.issuperset([item, listed.item]):
                    problems.refuse("other-morpheme", message, each.span, hint, [owner])
                elif listed.kind == ROOT and listed.declared != morpheme.declared:
                    problems.warn("other-morpheme", message, each.span, f"if they are one, {hint}", [owner])


def _check_affixes(grammar: Grammar, inputs: Sequence[Input], problems: Problems) -> None:
    """A form between slashes is a root, even where it is meant as an affix."""
    lexicon = grammar.scope.lexicon
    compounds = [each for each in inputs if sum(morpheme.kind == ROOT for morpheme in each.morphemes) > 1]
    if not compounds:
        return
    affixes = [morpheme for morpheme in lexicon.morphemes.values() if morpheme.kind != ROOT]
    by_letters = {letters: affix for affix in affixes for letters in _letters(affix, lexicon)}
    for name, span in _telling_roots(grammar):
        if not affixes:
            message = f"{name} tells roots from affixes, but every morpheme of {compounds[0].label} is a root"
            hint = "declare each affix, as in `lexicon { suffix PL /z/ }`, and write its name in the input"
            problems.warn("only-roots", message, span, hint, [name])
            continue
        for each in compounds:
            for root in (morpheme for morpheme in each.morphemes if not morpheme.declared):
                if affix := by_letters.get(min(_letters(root, lexicon))):
                    message = f"{root.item} is a root for {name}, although it is written like the affix {affix.item}"
                    problems.refuse("other-morpheme", message, each.span, f"write {affix.item} here", [name])


def _telling_roots(grammar: Grammar) -> Iterator[tuple[str, Span | None]]:
    """Yield the constraints that tell roots from affixes."""
    for constraint, evaluator in grammar.members:
        conditions = evaluator.walk() if evaluator else ()
        if any(isinstance(each, MorphemeIs) and each.table == "kind" for each in conditions):
            yield constraint.name, constraint.span
