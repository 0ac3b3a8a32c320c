"""What is too large is refused before it is built, and what a filter makes small enough fits."""

from math import comb

from otdsl.engines.protocol import Budget
from tests.gen.support import ANY, BARE, IPA, compiled, forms, listing_refusal

FOOTING = "parse Ft of 1..2 σ headed; parse PrWd headed"


def test_free_footing_of_30_syllables_is_refused_with_the_size_after_each_step():
    problem = listing_refusal(f"{BARE}gen {{ delete σ up to 1; {FOOTING} }}{ANY}predict /{'L' * 30}/")
    sizes = [line.split(maxsplit=1) for line in problem.hint.splitlines()[1:4]]
    assert problem.code == "too-many-candidates"
    assert [text for _, text in sizes] == ["the inputs", "delete σ up to 1", "parse Ft of 1..2 σ headed"]
    assert [size for size, _ in sizes[:2]] == ["1", "31"]


def test_a_doomed_job_is_refused_before_millions_of_deletions_are_built():
    problem = listing_refusal(f"{BARE}gen {{ delete σ up to 8; {FOOTING} }}{ANY}predict /{'L' * 30}/")
    assert "at least" in problem.message
    assert f"{sum(comb(30, n) for n in range(9)):,}  delete σ up to 8" in problem.hint


def test_main_feet_are_counted_before_any_footing_is_built():
    problem = listing_refusal(f"{BARE}gen {{ {FOOTING} }}{ANY}predict every input of 10 σ")
    one_word = len(compiled(f"{BARE}gen {{ {FOOTING} }}{ANY}predict /{'L' * 10}/").tableaux.marks)
    assert f"make {1024 * one_word:,} candidates" in problem.message


def test_footing_is_refused_before_millions_of_syllabifications_are_built():
    word = "pa" * 24 + "a" * 6
    assert "at least" in listing_refusal(f"{IPA}gen {{ parse σ as (C) V (C); {FOOTING} }}{ANY}predict /{word}/").message


def test_a_serial_pass_parses_each_string_once():
    text = f"{IPA}gen serial {{ change voice of stop; parse σ as (C) V (C) }}{ANY}predict /{'pa' * 10}/"
    assert len(compiled(text, Budget(12 * 2**9)).tableaux.marks) == 11 * 2**9


def test_an_alphabet_may_have_more_symbols_than_a_byte():
    alphabet = "alphabet { " + " ".join(chr(0x4E00 + n) for n in range(300)) + " }\nfeature first { 一 }"
    assert len(forms(alphabet, 'change first of "一"; swap segment', f"/一{chr(0x4E00 + 299)}/")) == 600


def test_the_limit_is_on_all_inputs_together_and_is_exact():
    text = f"{BARE}gen {{ delete σ }}{ANY}predict /σσσ/\npredict /σσ/"
    assert len(compiled(text, Budget(12)).tableaux.marks) == 12
    assert "12 candidates" in listing_refusal(text, 11).message


def test_filters_on_single_feet_let_the_longest_word_fit():
    filters = "forbid σ not in a Ft; forbid Ft without exactly 2 σ"
    assert forms(BARE, f"parse Ft of any σ; {filters}", f"/{'σ' * 64}/") == ["(σσ)" * 32]


def test_a_filter_on_heads_goes_ahead_of_the_choice_of_main_foot():
    filters = "forbid σ not in a Ft; forbid head σ last in a Ft"
    assert len(forms(BARE, f"{FOOTING}; {filters}", f"/{'σ' * 40}/")) == 20


def test_a_filter_on_single_syllables_lets_the_longest_word_fit():
    found = forms(IPA, "parse σ as (C) V (C); forbid σ without an onset", f"/{'pa' * 32}/")
    assert found == [".".join(["pa"] * 32)]


def test_a_form_may_not_grow_past_64_terminals():
    assert listing_refusal(f'{IPA}gen {{ insert "i" up to 1 }}{ANY}predict /{"pa" * 32}/').code == "limit"
    assert len(forms(IPA, 'insert "i" up to 1', f"/{'pa' * 31}t/")) == 65
