"""A grammar prints as text that compiles back to an equal record."""

import pickle
from pathlib import Path

import pytest

from otdsl.compiler.check import check
from otdsl.compiler.sources import library_file, library_names
from otdsl.diagnostics import Source
from otdsl.grammar.printing.file import write_grammar
from otdsl.problems import Problems
from otdsl.syntax import tree
from tests.oracle.sampling import Sampler

ROOT = Path(__file__).parents[2]
FILES = sorted(
    path for folder in ("grammars", "tests/library", "tests/released") for path in (ROOT / folder).rglob("*.ot")
)
ALPHABET = "alphabet ipa { p b t d n a i }\n"


def checked(text, name="printed.ot"):
    problems = Problems()
    found = check(Source(name, text), problems)
    assert not problems.failed, f"{text}\n{problems.diagnostics}"
    return found.grammar


def assert_prints_back(grammar):
    text = write_grammar(grammar)
    again = checked(text)
    for ours, theirs in zip(grammar.constraints, again.constraints, strict=True):
        assert ours == theirs, f"{ours.definition}\n{theirs.definition}"
    assert again.gen == grammar.gen, text
    assert again == grammar, text
    assert hash(again) == hash(grammar)


def from_file(path):
    return checked(path.read_text("utf-8"), str(path))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_bundled_grammar_prints_back(path):
    assert_prints_back(from_file(path))


def test_those_grammars_use_every_library_constraint():
    used = {each.name.partition("(")[:2] for path in FILES for each in from_file(path).constraints}
    statements = [each for library in library_names() for each in library_file(library).statements]
    defined = {each.name.text.partition("(")[:2] for each in statements if isinstance(each, tree.Constraint)}
    assert len(defined) > 100
    assert defined <= used


@pytest.mark.parametrize("batch", range(4))
def test_random_grammars_print_back(batch):
    for seed in range(batch * 60, (batch + 1) * 60):
        assert_prints_back(checked(Sampler(seed, serial=seed % 4 == 0).grammar(12) + "\nallow scale-gap\n"))


def test_a_sentence_is_printed_as_a_linguist_might_write_it():
    grammar = checked(f"{ALPHABET}constraint A: mark every input C without a correspondent")
    assert "constraint A: mark every input [-syllabic] segment not with a correspondent\n" in write_grammar(grammar)


def test_definitions_come_back_where_three_variables_are_too_few():
    grammar = checked(f"""{ALPHABET}
    define flanked: C just after a (V x with a (μ before a (C after x and before it)))
    gen {{ assign μ to V }}
    constraint A: mark every V, once per C x, once per C y, once per C z
      where x is before y and y is before z and it is before z and x is flanked
    """)
    assert "define part1" in write_grammar(grammar)
    assert_prints_back(grammar)


def test_layout_and_the_names_of_variables_do_not_count_but_meaning_does():
    def grammar(sentence):
        return checked(f"{ALPHABET}constraint A: mark every {sentence}")

    one = grammar("V, once per C x where x is before it")
    assert one == grammar("([+syllabic]  segment), once per C y where it is after y")
    assert one != grammar("V, once per C x where x is after it")
    assert one.constraints[0].body.factors[1].span.text == "C x"
    assert pickle.loads(pickle.dumps(one.constraints)) == one.constraints
    with pytest.raises(AttributeError):
        one.typed = True


def test_a_long_chain_of_conjunctions_is_compared_and_printed_link_by_link():
    lines = [ALPHABET, "constraint A0: mark every V", "constraint B0: mark every C"]
    lines += [f"constraint {name}{n} = A{n - 1} and B{n - 1} in PrWd" for n in range(1, 25) for name in "AB"]
    first, second = checked("\n".join(lines)), checked("\n".join(lines))
    same = first == second  # not in the assertion, which would print them if it failed
    assert same
    assert len(write_grammar(first)) < 200_000
