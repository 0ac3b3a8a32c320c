"""One more input or output for a grammar that has been compiled, as the command line or Python gives it."""

from otdsl.compiler.data.namesakes import check_morphemes
from otdsl.compiler.data.typed_tableaux import written_input
from otdsl.compiler.lexicon.reader import LexiconReader
from otdsl.grammar.data import Output
from otdsl.grammar.grammar import Grammar
from otdsl.grammar.lexicon import Input
from otdsl.problems import Problems
from otdsl.syntax import tree
from otdsl.syntax.names import unbracketed
from otdsl.syntax.parser import whole


def read_input(grammar: Grammar, source: str | tree.Word | tree.Input) -> Input:
    """The slashes around a lone form may be left out of a text."""
    problems = Problems(grammar.allowed)
    lexicon = LexiconReader.of(grammar, problems)
    if isinstance(source, str):
        source = tree.Word(source, whole("INPUT", source))
    if isinstance(source, tree.Word):
        source = written_input(source.text, source.span, lexicon)
    return lexicon.input(source)


def check_new_input(grammar: Grammar, given: Input) -> None:
    problems = Problems(grammar.allowed)
    check_morphemes(grammar, [given], problems)
    problems.stop_if_failed()


def read_output(grammar: Grammar, tableau: int, text: str) -> Output:
    """The brackets may be left out."""
    text = unbracketed(text.strip())
    span = whole("OUTPUT", text)
    if grammar.typed or text == "faithful":
        return Output(tableau, text, None, span)
    return Output(tableau, text, grammar.notation.read(text, span), span)
