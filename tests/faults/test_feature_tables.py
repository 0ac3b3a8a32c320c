"""Feature tables as people have them. The tables are invented."""

import os
from pathlib import Path

import pytest

from otdsl.api.compiling import compile_source
from otdsl.diagnostics import OtdslError, Source
from otdsl.engines.protocol import Budget

DEVOICING = """gen { change voice of obstruent; parse σ as C V (C) }
constraint *VOICED-CODA: mark every [+voice] coda
use IDENT(voice)
predict /ted/
"""


@pytest.fixture
def load(tmp_path):
    def load(table, text, picked=""):
        (tmp_path / "f.csv").write_text(table, "utf-8")
        return compile_source(Source(str(tmp_path / "a.ot"), f'alphabet from "f.csv" {picked}\n{text}'), Budget())

    return load


def rows(analysis):
    tableaux = analysis.tableaux
    return {tableaux.labels.form(row): marks for row, marks in enumerate(tableaux.marks.tolist())}


@pytest.mark.parametrize(
    "table",
    [
        ",syllabic,sonorant,voice\nd,-,-,+\nt,-,-,-\ne,+,+,+",
        "ipa,syl,son,voi\nd,-,-,+\nt,-,-,-\ne,+,+,+",
        "Segment,Syll,SONORANT,periodicGlottalSource\nd,-,-,+\nt,-,-,-\ne,+,+,+",
        ",[±syll],[son],[voice]\nd,−,–,＋\nt,-,-,-\ne,+,+,+",
        ",syll,son,voice\nd,0,0,1\nt,0,0,0\ne,1,1,1",
        ",syll,son,voice\nd,-1,-1,1\nt,-1,-1,-1\ne,1.0,1,1",
        ",syll,son,voice\nd,FALSE,FALSE,TRUE\nt,FALSE,FALSE,FALSE\ne,TRUE,TRUE,TRUE",
        ",syll,son,voice\nd,'-,'-,'+\nt,-,-,-\ne,+,+,+",
        ",d,t,e\nsyllabic,-,-,+\nsonorant,-,-,+\nvoice,+,-,+",
        "voice,symbol,syll,son\n+,d,-,-\n-,t,-,-\n+,e,+,+",
        ",d,t,e\nsyll,0,0,1\nson,0,0,1\nvoice,1,0,1\nTotal,1,0,3",
        "syll,son,voice\nd,-,-,+\nt,-,-,-\ne,+,+,+",
        "My table,,,\n\n,syll,son,voice\nd,-,-,+\nt,-,-,-\nt,-,-,-\ne,+,+,+",
        ",syll,stress,son,voice,delayed release\nd,-,-,-,+,-\nt,-,-,-,-,-\ne,+,-,+,+,0",
        ",syll,son,voice,example\nd,-,-,+,dog\nt,-,-,-,top\ne,+,+,+,egg\na,+,+,+,ant",
    ],
)
def test_one_table_in_many_styles(load, table):
    assert rows(load(table, DEVOICING)) == {"ted": [1, 0], "tet": [0, 1], "ded": [1, 1], "det": [0, 2]}


def test_the_tables_own_names_work_too(load):
    text = "gen { change Voi of [-Syll] }\nuse IDENT(Voi)\nconstraint V: mark every V\npredict /te/"
    assert rows(load(",Syll,Voi\nd,-,+\nt,-,-\ne,+,+", text)) == {"te": [0, 1], "de": [1, 1]}


def test_a_feature_list_overrides_the_column_under_another_name(load):
    text = "feature syllabic { n }\nconstraint V: mark every [+syll]\npredict /nne/"
    assert rows(load(",syll\nn,-\ne,+", text)) == {"nne": [2]}


@pytest.mark.parametrize("slip", ["o", "±", "++", "#NAME?", "1", "+/-"])
def test_a_slip_among_signs_is_refused(load, slip):
    with pytest.raises(OtdslError) as caught:
        load(f",syll,son,voice\nd,-,-,{slip}\nt,-,-,-\ne,+,+,+", DEVOICING)
    assert caught.value.diagnostics[0].span.text == slip


def test_a_slip_among_ones_and_zeros_is_refused(load):
    with pytest.raises(OtdslError, match="voice is NA here"):
        load(",syll,son,voice\nd,0,0,NA\nt,0,0,0\ne,1,1,1", DEVOICING)


def test_rows_that_are_not_picked_do_not_matter(load):
    table = ",code,syll,son,voice\nd,64,-,-,+\nt,74,-,-,-\ne,65,+,+,+\nx,78,?,?,?"
    assert sorted(rows(load(table, DEVOICING, "{ d t e }"))) == ["ded", "det", "ted", "tet"]


def test_a_contour_has_both_values_and_the_result_says_so(load):
    text = "constraint N: mark every [+nasal] C\nconstraint O: mark every [-nasal] C\npredict /ndunu/"
    analysis = load('segment,syllabic,nasal\nn,-,+\nd,-,-\nnd,-,"+,-"\nu,+,-', text)
    assert rows(analysis) == {"ndunu": [2, 1]}
    assert "contour" in [each.code for each in analysis.warnings]


STRESS = ",syllabic,stress\nk,-,0\nl,-,0\no,+,-\nO,+,+"


def test_a_column_of_stress(load):
    text = """gen { change stress of V up to 1; parse σ as C V }
        constraint A: mark every [+stress] segment
        constraint B: mark every unstressed V
        constraint C: mark every final stressed σ
        use IDENT(stress)
        predict /kOlo/"""
    assert rows(load(STRESS, text)) == {"kO.lo": [1, 1, 0, 0], "ko.lo": [0, 2, 0, 1], "kO.lO": [2, 0, 1, 1]}


def test_stress_comes_from_the_table_or_from_feet_but_not_both(load):
    text = "gen { parse σ as C V; parse Ft of 2 σ headed }\nconstraint A: mark every stressed V\npredict /kolo/"
    with pytest.raises(OtdslError, match="stress part of some symbols"):
        load(STRESS, text)
    assert rows(load(STRESS, text, "{ k l o }"))["(ˈko.lo)"] == [1]


def test_a_list_picks_symbols_and_may_add_its_own(load):
    table = ",syll,nasal\nt͡ʃ,-,-\nn,-,+\n(x),-,-\na,+,-"
    text = "constraint N: mark every nasal V\npredict /tʃAA/"
    assert rows(load(table, text, "{ tʃ; A = a [+nasal] }")) == {"tʃAA": [2]}


@pytest.mark.skipif("OTDSL_CORPUS" not in os.environ, reason="needs the corpus")
@pytest.mark.parametrize(
    ("name", "word", "sonorants"), [("english", "S P L", 1), ("shona", "mh a ts i", 3)], ids=["english", "shona"]
)
def test_the_ucla_learners_tables(load, name, word, sonorants):
    table = Path(os.environ["OTDSL_CORPUS"], "phonotactics", f"{name}_features.txt").read_text("utf-8")
    assert load(table, f"constraint A: mark every [+son]\npredict /{word}/").tableaux.marks.tolist() == [[sonorants]]
