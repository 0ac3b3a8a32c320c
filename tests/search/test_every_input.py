"""`expect every input`, on invented grammars."""

import pytest

import otdsl
from otdsl.diagnostics import Source
from otdsl.editor.features.inlay_hints import hints
from otdsl.grammar.printing.file import write_grammar
from otdsl.run.richness import Limits, generalization_verdicts
from otdsl.syntax.formatter import format_source
from tests.search.conftest import DEVOICING, RANKED
from tests.search.test_commands import in_editor

NO_VOICED_CODA = "expect every input of 1..8 segment -> no [+voice] obstruent coda\n"
FEET = """import metrical
alphabet syllables
gen { parse Ft of 2 σ headed }
use PARSE-σ, ALL-FT-L, TROCHEE
rank PARSE-σ, TROCHEE >> ALL-FT-L
"""
SERIAL = """alphabet ipa { p t a }
gen serial { delete C }
constraint *CC: mark every sequence C C
use MAX(C)
rank *CC >> MAX(C)
"""


def outcome(text):
    return otdsl.loads(text).test().records()[-1]


def test_twenty_symbols_and_eight_segments():
    assert outcome(RANKED.replace("p t k b d a i", "p t k b d ɡ f v s z m n l r j a e i o u") + NO_VOICED_CODA)[
        "passed"
    ]


@pytest.mark.parametrize(
    ("claim", "given", "outputs"),
    [
        ("of 1..8 segment -> no coda", "/pp/", ["pip"]),
        ("of 3..8 V -> no onset", None, []),
        ('as "d" V ("b") or V -> no coda', "/dab/", ["dap"]),
        ("of 1..8 segment -> no sequence C C C", None, []),
        ("of 1..8 segment -> no sequence V V #", "/aa/", ["a.a"]),
        ("of 1..8 segment -> no input segment without a correspondent", None, []),
        ("of 1..12 C -> no PrWd with more than 4 σ", "/ppppppppp/", None),
    ],
)
def test_the_shortest_input_that_fails(claim, given, outputs):
    found = outcome(f"{RANKED}expect every input {claim}")
    assert (found["input"], found["passed"], found["decided"]) == (given, given is None, True)
    assert outputs is None or found["outputs"] == outputs


def test_every_order_of_a_stratum_counts():
    ranking = "rank MAX-IO >> DEP-IO >> *VC {} IDENT(voice) >> NOCODA >> ONSET\n"
    assert outcome(DEVOICING + ranking.format(">>") + NO_VOICED_CODA)["passed"]
    assert outcome(DEVOICING + ranking.format("~") + NO_VOICED_CODA)["outputs"] == ["pib"]


@pytest.mark.parametrize(("weight", "passed"), [(1.5, True), (1, False)])
def test_weights(weight, passed):
    model = f"model maxent {{ *VC: {weight}; MAX-IO: 9; DEP-IO: 5; IDENT(voice): 1; NOCODA: 0.1; ONSET: 0.1 }}\n"
    assert outcome(DEVOICING + model + NO_VOICED_CODA)["passed"] == passed


def test_gradient_alignment_in_long_words():
    assert outcome(FEET + "expect every input of 1..15 σ -> no σ not in a Ft and before a Ft")["passed"]
    assert outcome(FEET + "expect every input of 2..15 σ -> no PrWd with more than 5 Ft")["input"] == f"/{'L' * 12}/"


def test_an_input_with_no_candidate_fails():
    text = RANKED.replace('delete segment; insert "i"; ', "") + NO_VOICED_CODA
    assert outcome(text)["fault"] == "GEN makes no candidate for /p/"


def test_a_serial_grammar_is_tested_input_by_input():
    assert outcome(SERIAL + "expect every input of 1..5 segment -> no sequence C C")["passed"]
    assert outcome(SERIAL + "expect every input of 1..5 segment -> no sequence C V C")["input"] == "/pap/"


def test_past_the_limit_nothing_passes(cli, save):
    ended = cli("test", save(SERIAL + "expect every input of 1..20 segment -> no sequence C C"))
    assert ended.status == 1
    assert "UNDECIDED" in ended.out
    assert "it holds for inputs of up to 8 segments, and longer ones were not tested: GEN is serial" in ended.out


def test_a_proof_that_grows_too_large_says_how_far_it_got():
    (verdict,) = generalization_verdicts(otdsl.loads(RANKED + NO_VOICED_CODA), Limits(cells=1000, inputs=60))
    assert not verdict.decided
    assert verdict.fault.startswith("it holds for inputs of up to 2 segments, and longer ones were not tested")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (DEVOICING + NO_VOICED_CODA, "no-model"),
        (RANKED + "expect every input of 1..3 [+nasal] V -> no coda", "no-inputs"),
        (RANKED + "expect every input of 1..3 segment -> no Ft", "not-built"),
        (RANKED + "expect every input of 1..3 segment -> no OO-base C", "no-base"),
    ],
)
def test_a_line_that_would_test_nothing_is_refused(text, code):
    with pytest.raises(otdsl.OtdslError) as problem:
        outcome(text)
    assert code in [each.code for each in problem.value.diagnostics]


def test_the_printer_and_the_formatter():
    line = "expect every input as (C) V or C C -> no sequence C C\n"
    grammar = otdsl.loads(RANKED + NO_VOICED_CODA + line).run.grammar
    assert otdsl.loads(write_grammar(grammar)).run.grammar == grammar
    assert format_source(Source("a.ot", line.replace("->", "  ->").replace("(C)", "( C )"))) == line


def test_the_editor():
    text = RANKED + NO_VOICED_CODA + "expect every input of 1..8 segment -> no coda"
    _, evaluation = in_editor(text)
    assert [each.message for each in evaluation.diagnostics] == ["/pp/ gives [pip], and no shorter input fails"]
    assert [(span.text, hint) for span, hint in hints(evaluation, 0, len(text))] == [(NO_VOICED_CODA.strip(), "holds")]


def test_widening_a_file_with_no_single_input(cli, tmp_path):
    grammar = "alphabet ipa { p a }\ngen { delete C up to 1; parse σ as (C) V (C) }\nconstraint NC: mark every coda\n"
    (path := tmp_path / "a.ot").write_text(f"{grammar}rank NC\nexpect every input as C V (C) -> no coda\n", "utf-8")
    ended = cli("test", path, "--widen")
    assert (ended.status, "passed" in ended.out, "wider" in ended.out) == (0, True, False)
