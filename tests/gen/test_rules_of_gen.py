"""The fine points of GEN, a test for each."""

import pytest

from otdsl.run.derivations import derive
from tests.gen.support import ANY, IPA, compiled, faults, forms, marks, refusal

RED = IPA + "lexicon { reduplicant RED /∅/; prefix PRE /n/ }"


def test_a_step_picks_its_sites_before_it_edits_and_later_steps_see_the_result():
    assert forms(IPA, "delete final segment", "/pat/") == ["pa", "pat"]
    assert forms(IPA, "delete final segment; delete final segment", "/pat/") == ["p", "pa", "pat"]


def test_up_to_counts_the_sites_of_one_step_from_zero():
    assert forms(IPA, "delete C up to 0", "/pat/") == ["pat"]
    assert forms(IPA, "delete C up to 1", "/pat/") == ["at", "pa", "pat"]
    assert forms(IPA, "delete C up to 1; delete C up to 1", "/pat/") == ["a", "at", "pa", "pat"]


def test_insertions_may_be_at_either_edge_or_share_a_gap():
    found = forms(IPA, 'insert "i" up to 2', "/ti/")
    assert len(found) == 10
    assert {"iiti", "t₁i₂i₀i₀"} < set(found)


def test_insertions_have_no_order_with_deletions():
    steps = ['insert "i" up to 1', 'delete "t"']
    assert (
        forms(IPA, "; ".join(steps), "/t/") == forms(IPA, "; ".join(steps[::-1]), "/t/") == ["i", "it", "t", "ti", "∅"]
    )


def test_swap_exchanges_disjoint_adjacent_pairs_that_both_fit():
    assert forms(IPA, "swap C", "/ptkas/") == ["pktas", "ptkas", "tpkas"]
    assert "tpsk" in forms(IPA, "swap C", "/ptks/")


def test_the_choice_of_allomorph_is_part_of_a_candidate():
    lexicon = IPA + "lexicon { suffix PL /i/ or /u/ }"
    assert forms(lexicon, "choose allomorphs; delete V", "/t/ + PL") == ["t-i", "t-u", "t₁ #1", "t₁ #2"]


def test_allomorphs_without_choose_are_an_error():
    assert "allomorph" in str(refusal(IPA + "lexicon { suffix PL /i/ or /u/ }" + ANY + "predict /t/ + PL"))


@pytest.mark.parametrize("edit", ["delete C", 'insert "i" up to 1', "swap segment", "move root", "coalesce V V"])
def test_in_parallel_gen_the_string_is_fixed_after_a_parse(edit):
    assert refusal(f"{IPA}gen {{ parse σ as C V; {edit} }}{ANY}predict /pa/").code == "step-order"


def test_in_serial_gen_a_pass_edits_one_site_and_faithfulness_looks_at_its_input():
    # Were MAX to look at the underlying form, the second deletion would break the conjunction.
    text = f"""{IPA}gen serial {{ delete C }}
    constraint *C: mark every C
    constraint MAX2 = MAX(C) and MAX(C) in PrWd
    constraint *P: mark every "p"
    rank MAX2 >> *C >> *P
    expect /pta/ -> [ta] -> [a]
    expect /pta/ -> [a] -> [a]
    """
    assert faults(text) == [None, "pass 1 gives [ta]"]


def test_copy_reads_the_current_output_and_writes_where_the_reduplicant_is():
    steps = 'change "p" to "b"; copy root into reduplicant'
    assert forms(RED, steps, "RED + /p/") == ["b", "b-b", "p", "p-p"]
    assert "n-pa-p" in forms(RED, steps, "PRE + /pa/ + RED")


def test_copied_segments_have_no_io_correspondent_and_base_segments_have_one():
    steps, given = "copy root into reduplicant", "RED + /pa/"
    assert marks(RED, steps, ": mark every segment without a correspondent", given)["pa-pa"] == 2
    assert marks(RED, steps, ": mark every base segment with a correspondent", given)["p-pa"] == 2


def test_the_oo_base_corresponds_by_position_to_the_root():
    body = ": mark every segment, once per OO correspondent differing in voice from it"
    found = marks(RED, "change voice of stop", body, "PRE + /pat/ from [bat]")
    assert found == {"n-bat": 0, "n-pat": 1, "n-bad": 1, "n-pad": 2}


def test_moving_is_optional_even_for_a_morpheme_with_a_segment_inserted_in_it():
    assert "pit" in forms(IPA, 'insert "i" up to 1; move root', "/pt/")


def test_a_coalesced_segment_is_copied_with_either_of_its_morphemes():
    nasals = "alphabet ipa { m p u }\nlexicon { prefix PRE /m/; reduplicant RED /∅/ }"
    assert "m-u-mu" in forms(nasals, "coalesce nasal stop; copy root into reduplicant", "PRE + /pu/ + RED")


def test_in_serial_gen_the_unchanged_form_has_a_base_too():
    text = f"""{RED}
    gen serial {{ copy root into reduplicant }}
    constraint MAX-BR: mark every base segment without a BR correspondent
    constraint DEP: mark every segment without a correspondent
    rank MAX-BR >> DEP
    expect RED + /pa/ -> [papa]
    """
    assert faults(text) == [None]


def test_in_serial_gen_forbid_sees_the_new_syllables_wherever_it_is_written():
    text = f"""{IPA}gen serial {{ forbid coda; delete V; parse σ as C V (C) }}
    constraint *V: mark every V
    rank *V
    expect /pata/ -> [pa.ta]
    """
    assert faults(text) == [None]


def test_in_serial_gen_a_head_that_loses_its_foot_is_a_head_no_longer():
    text = f"""{IPA}gen serial {{ insert "i" up to 1; parse σ as C V (V); parse Ft of 1 σ headed }}
    constraint PARSE: mark every σ not in a Ft
    constraint LONG: mark every Ft without a "i"
    constraint STRAY: mark every head σ not in a Ft
    constraint EARLY: mark every "i" after a V
    use DEP(V)
    rank STRAY >> PARSE >> LONG >> EARLY >> DEP(V)
    predict /pa/
    """
    passes = derive(compiled(text), [0])[0].passes
    assert "piˈa" in map(passes[-2].tableaux.labels.overt, range(len(passes[-2].tableaux.marks)))
    assert not any(each.tableaux.marks[:, 2].any() for each in passes)
