"""Alphabets, feature tables and word lists that could be read in two ways. All the data are invented."""

import pytest

from otdsl.api.load import load_analysis
from otdsl.diagnostics import OtdslError

BOTH = 'import "a.ot"\nimport "b.ot"\n'
VOICED = "constraint K: mark every [+voice] C\npredict /ba/\n"
ALPHABET = "alphabet ipa { p b a }\n"


@pytest.fixture
def load(tmp_path):
    def of(grammar, **others):
        for name, text in {"g_ot": grammar, **others}.items():
            (tmp_path / name.replace("_", ".")).write_text(text, "utf-8")
        return load_analysis(tmp_path / "g.ot")

    return of


@pytest.mark.parametrize(
    ("a", "b", "what"),
    [
        (ALPHABET, "alphabet ipa { b a }", "the alphabet"),
        (ALPHABET + "feature voice { b }", "feature voice { p }", "the feature voice"),
    ],
)
def test_two_imported_files_may_not_disagree(a, b, what, load):
    with pytest.raises(OtdslError, match=f"{what} is declared differently in a.ot and b.ot"):
        load(BOTH + VOICED, a_ot=a, b_ot=b)


@pytest.mark.parametrize(
    ("own", "b", "marks"),
    [
        ("", "alphabet ipa {\n a b // the same\n p }", 1),
        ("", 'import "a.ot"\nfeature voice { p }', 0),
        ("feature voice { b }\n", "feature voice { p }", 1),
        ("allow replaced\n", "feature voice { p }", 0),
    ],
)
def test_files_that_agree_or_settle_it_are_read(own, b, marks, load):
    analysis = load(BOTH + own + VOICED, a_ot=ALPHABET + "feature voice { b }", b_ot=b)
    assert analysis.tableaux.marks.tolist() == [[marks]]


@pytest.mark.parametrize(("title", "cells"), [("Notes", ["in loans", "", ""]), ("frequency", ["12", "7", "7"])])
def test_a_column_of_remarks_does_not_stop_a_change(title, cells, load):
    table = "seg,{},syllabic,voice\np,{},-,-\nb,{},-,+\na,{},+,+\n".format(title, *cells)
    analysis = load('alphabet from "f.csv"\ngen { change voice of C }\n' + VOICED, f_csv=table)
    assert sorted(analysis.tableaux.marks.tolist()) == [[0], [1]]


def test_a_row_of_features_that_has_lost_a_cell_is_refused(load):
    with pytest.raises(OtdslError, match="b has fewer values"):
        load('alphabet from "f.csv"\n' + VOICED, f_csv="seg,syllabic,nasal,voice\np,-,-,-\nb,-,+\na,+,-,+\n")


@pytest.mark.parametrize(("symbol", "meant"), [("å", "ɔ"), ("ng", "ŋ")])
def test_a_spelling_with_two_readings_must_be_chosen(symbol, meant, load):
    rest = f"constraint K: mark every [+voice, +sonorant] segment\npredict /{symbol}/"
    with pytest.raises(OtdslError, match=f"{symbol} could be"):
        load(f"alphabet ipa {{ a {symbol} }}\n{rest}")
    assert load(f"alphabet ipa {{ a; {symbol} = {meant} }}\n{rest}").tableaux.marks.tolist() == [[1]]


WORDS = 'alphabet ipa { t o a l }\nconstraint K: mark every C\ndata from "w.csv": /{word}/ -> faithful'


def test_a_row_of_totals_is_no_word(load):
    with pytest.raises(OtdslError, match="looks like the total"):
        load(WORDS + " {n}", w_csv="word,n\nta,3\nlo,4\ntotal,7\n")
    assert load(WORDS + " {n}", w_csv="word,n\nta,3\nlo,4\ntotal,2\n").observations.counts.tolist() == [3, 4, 2]


@pytest.mark.parametrize("title", ["Freq.", "token_count", "Occurrences"])
def test_counts_under_other_titles_are_not_passed_over(title, load):
    with pytest.raises(OtdslError, match="each row would count once"):
        load(WORDS, w_csv=f"word,{title}\nta,3\nlo,4\n")


@pytest.mark.parametrize(
    ("a", "b", "what"),
    [
        ("lexicon { root R /pa/ }", "lexicon { root R /ba/ }", "the morpheme R"),
        ("gen { delete C }", "gen { delete V }", "GEN"),
    ],
)
def test_two_extended_files_may_not_disagree(a, b, what, load):
    text = 'alphabet ipa { p b a }\nextend "a.ot"\nextend "b.ot"\nconstraint A: mark every C\npredict /pa/\n'
    with pytest.raises(OtdslError, match=f"{what} is declared differently in a.ot and b.ot"):
        load(text, a_ot=a, b_ot=b)
    assert len(load(text + b, a_ot=a, b_ot=b).tableaux) == 1
