"""From a file to a `Grammar`: every check that needs no candidates."""

from otdsl.compiler.con import Con, arguments
from otdsl.compiler.descriptions import Describer
from otdsl.compiler.grammar import Grammar
from otdsl.compiler.inventory import build_alphabet
from otdsl.compiler.items import Datum, Items
from otdsl.compiler.lexicon import Lexicon
from otdsl.compiler.models import Names, fixed_rankings, stated_model
from otdsl.compiler.morphemes import check_morphemes
from otdsl.compiler.problems import LINTS, Problems
from otdsl.compiler.scope import Context, Scope
from otdsl.compiler.sources import Program, Reader, beside, gather, last_of
from otdsl.compiler.steps import GenCompiler, all_steps, has_moras
from otdsl.compiler.typed_tableaux import read_tableau
from otdsl.compiler.words import WORDS, require
from otdsl.diagnostics import OtdslError, Source, Span, error, unknown
from otdsl.files import read_text
from otdsl.forms.alphabet import Alphabet, fold
from otdsl.forms.overt import HIDEABLE, as_heard, says_more
from otdsl.forms.reading import ACCENTS, Notation
from otdsl.syntax import tree
from otdsl.syntax.names import ASCII_WORDS, name_key

OPTIONS = {"acute": ("stress",)}


def check(source: Source, problems: Problems, read: Reader = read_text) -> Grammar | None:
    """Note every problem. Return as much of the grammar as could be built, which must not run if any was an error."""
    program = gather(source, problems, read)
    for allow in program.of(tree.Allow):
        with problems.noting():
            if allow.code.text not in LINTS:
                raise unknown("warning", allow.code.text, LINTS, allow.code.span)
            problems.allowed.setdefault(allow.code.text, set()).update([name_key(n.text) for n in allow.names] or [""])
    gen = last_of(program.of(tree.Gen), "gen block", problems)
    computed = gen or program.of(tree.Use) or any(isinstance(c.body, tree.Mark) for c in program.of(tree.Constraint))
    typed = bool(program.of(tree.Tableau)) and not computed
    with problems.noting():
        scope = _scope(program, gen, typed, problems)
        return _grammar(program, scope, gen, typed)
    return None


def _scope(program: Program, gen: tree.Gen | None, typed: bool, problems: Problems) -> Scope:
    alphabet = build_alphabet(program, problems)
    if problems.is_broken("alphabet") or (alphabet is None and not typed and problems.failed):
        raise OtdslError
    if alphabet is None and not typed:
        hint = "begin with `alphabet ipa { p t k a i }`, `alphabet cv` or `alphabet syllables`"
        raise error("no-alphabet", "this file declares no alphabet", Span(program.main.source, 0, 0), hint)
    alphabet, steps = alphabet or Alphabet((), {}), gen.items if gen else ()
    links = sum(step.verb == "link" for step in all_steps(steps))
    notation = Notation(alphabet, False, has_moras(steps) and not alphabet.bare, links)
    if notation.moraic and gen and (long := next((s for s in alphabet.symbols if "ː" in fold(s)), None)):
        raise error(
            "bad-symbol", f"with moras, length is not part of a symbol such as {long}", gen.span, "list it short"
        )
    for option in program.of(tree.Option):
        with problems.noting():
            _check_option(option, alphabet)
        notation.acute = True
    lexicon = Lexicon(notation, problems)
    for attribute in program.of(tree.Attribute):
        with problems.noting(defining=attribute.name.span):
            lexicon.declare(attribute)
    for entry in (entry for block in program.of(tree.Lexicon) for entry in block.items):
        with problems.noting(defining=entry.name.span):
            lexicon.enter(entry)
            if entry.allomorphs[1:] and not problems.is_broken("gen") and "choose" not in [s.verb for s in steps]:
                message = f"{entry.name.text} has allomorphs, but GEN does not choose among them"
                raise error("no-choice", message, entry.name.span, "add `choose allomorphs` to the gen block")
    return Scope(program, lexicon, problems)


def _check_option(option: tree.Option, alphabet: Alphabet) -> None:
    if option.name.text not in OPTIONS:
        raise unknown("option", option.name.text, OPTIONS, option.name.span)
    if option.value.text not in OPTIONS[option.name.text]:
        raise unknown("value", option.value.text, OPTIONS[option.name.text], option.value.span)
    if accented := [symbol for symbol in alphabet.symbols if ACCENTS.keys() & set(fold(symbol))]:
        raise error("bad-symbol", f"an accent cannot show stress and be part of the symbol {accented[0]}", option.span)


def _grammar(program: Program, scope: Scope, gen: tree.Gen | None, typed: bool) -> Grammar:
    problems = scope.problems
    steps = GenCompiler(scope, gen).compile()
    for statement in program.statements:
        with problems.noting():
            _check_definition(statement, scope)
        if problems.past_a_limit:  # what builds on that definition would be as slow to refuse
            break
    con = Con(scope)
    con.add_all(program)
    members = list(con.members.values())
    names, items = Names([member.constraint for member in members], scope), Items(scope, typed)
    by_hand = [n for n, member in enumerate(members) if member.evaluator is None and not problems.failed]
    rows = []
    # Typed tableaux come first, since other lines name them.
    for statement in sorted(program.statements, key=lambda s: typed and not isinstance(s, tree.Tableau)):
        with problems.noting():
            if isinstance(statement, tree.Tableau):
                rows += read_tableau(statement, items, names, by_hand)
            elif isinstance(statement, tree.DataFrom):
                from otdsl.compiler.word_lists import WordList

                program.files.append(beside(statement.path))
                WordList(statement, items).read()
            else:
                items.add(statement)
    always, stated = fixed_rankings(program, names), None
    with problems.noting():
        stated = stated_model(program, names, always, items)
    learning = last_of(program.of(tree.Learn), "learn block", problems)
    if learning:
        from otdsl.learn.registry import check_learning

        found = check_learning(learning, names.constraints)
        problems.add(*(each for each in found if not (problems.broken and each.code == "unknown-constraint")))
    hidden = _hidden(program, scope)
    grammar = Grammar(
        program=program,
        scope=scope,
        items=items,
        steps=steps,
        members=members,
        hidden=hidden,
        inputs=items.inputs,
        data=_heard(items.data, hidden, problems),
        expectations=items.expectations,
        predicted=list(items.predicted),
        rows=rows,
        always=always,
        model=stated[0] if stated else None,
        model_span=stated[1] if stated else None,
        learning=learning,
    )
    check_morphemes(grammar, grammar.inputs, problems)
    return grammar


def _check_definition(statement: tree.Statement, scope: Scope) -> None:
    """A file's own definitions are checked even where nothing uses them."""
    describer = Describer(scope)
    match statement:
        case tree.Define(name, description):
            if name.text in WORDS or name.text in ASCII_WORDS:
                raise error("reserved", f"{name.text} is a word of the language", name.span, "choose another name")
            survey = describer.survey(description, Context())
            if len(survey.sorts) == 1 and "correspondent" not in survey.marks:
                describer.selection(description, Context())
        case tree.Scale(name):
            if name.text in (*scope.alphabet.features, *scope.lexicon.attributes, "stress"):
                raise error("duplicate", f"{name.text} is already a feature", name.span)
            describer.feature(name)
        case tree.Constraint(name, schema=True):
            parameters = [word.text for word in arguments(name)]
            if not parameters or len(set(parameters)) < len(parameters) or not all(map(str.isidentifier, parameters)):
                raise error("wrong-arguments", "a schema needs parameters", name.span, "as in `schema MAX(X): …`")


def _hidden(program: Program, scope: Scope) -> frozenset[str]:
    hidden = set()
    for word in (word for statement in program.of(tree.Hidden) for word in statement.names):
        with scope.problems.noting():
            name = ASCII_WORDS.get(word.text, word.text)
            if name not in HIDEABLE:
                raise unknown("structure", name, HIDEABLE, word.span)
            require("autosegment" if name == "links" else name, "output", scope, word.span)
            hidden.add(name)
    return frozenset(hidden)


def _heard(data: list[Datum], hidden: frozenset[str], problems: Problems) -> list[Datum]:
    """A learner never hears hidden structure, even where the data spell it out."""
    heard, warned = list(data), False
    for index, datum in enumerate(data if hidden else ()):
        output = datum.output
        if output.written and (spelled := says_more(output.written, hidden)):
            heard[index] = datum._replace(output=output._replace(written=as_heard(output.written, hidden)))
            if not warned:
                message = f"`hidden {min(spelled)}` hides part of what the data spell out, as in [{output.text}]"
                problems.warn("unheard", message, output.span, "if learners should get it, remove `hidden`")
            warned = True
    return heard
