"""Praat's data files, in both directions. All the data are invented."""

from dataclasses import replace

import numpy as np
import pytest

import otdsl
from otdsl.models.probabilities import winners

SAME_LABEL = """"ooTextFile" "OTGrammar 2" <OptimalityTheory> 0
3 "Iamb" 100 100 1 "Trochee" 100 100 1 "Left" 100 100 1
0 fixed rankings 1 tableaus
"sss" 3 "[010]" 1 0 1 "[010]" 0 1 0 "[100]" 1 0 0
"""
CODA = """"ooTextFile" "OTGrammar 2" <OptimalityTheory> 0
2 "NoCoda" 100 100 1 "Max" 100 100 1
0 fixed rankings 2 tableaus
"pat" 2 "pa" 0 1 "pat" 1 0
"pak" 2 "pa" 0 1 "pak" 1 0
"""
# Both inputs can sound like `aa`, but only the first was heard so.
SHARED_SOUND = """Input,Output,Overt,Frequency,A,B,C
a,(a)a,aa,3,1,0,0
a,a(a),aa,,0,1,0
a,b,b,,0,0,1
ba,(aa),aa,,0,0,0
ba,c,c,,1,1,1
"""


def praat_file(kind, body):
    return f'"ooTextFile"\n"{kind}"\n{body}\n'


def data_of(study):
    data = study.observations
    return [(data.parses(datum).tolist(), data.counts[datum]) for datum in range(len(data))]


@pytest.fixture
def write(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("PairDistribution", '1 "sss" "[010]" 2'),
        ("Distributions", '1 "" 2 "[010]" 2 "[100]" 0'),
        ("Distributions", '2 "a" "b" 1 "sss \\-> [010]" 0 2'),
        ("Strings", '2 "[010]" "[010]"'),
    ],
)
def test_rows_with_one_label_are_parses_of_one_form(kind, body, write, cli):
    grammar, data = write("g.OTGrammar", SAME_LABEL), write("data", praat_file(kind, body))
    assert data_of(otdsl.load(grammar, data=data)) == [([0, 1], 2)]
    assert "Iamb >> Trochee" in cli("explain", grammar, "--data", data).out


@pytest.mark.parametrize("name", ["g.OTGrammar", "g.PairDistribution"])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('1 "pat" "pa" 10 "pat" "pat" 90', "declares 1 pair but lists 2"),
        ('2 "pat" "pa" 10 "pat" "pta" 90', "pta is not a candidate for pat"),
        ('1 "pat" "pa" 10 "pat" 90', "a pair is an input, an output and one number"),
    ],
)
def test_faulty_data_beside_a_grammar_are_refused(name, body, message, write, cli, tmp_path):
    write("g.OTGrammar", CODA)
    write("g.PairDistribution", praat_file("PairDistribution", body))
    ended = cli("eval", tmp_path / name)
    assert ended.status == 2
    assert message in ended.err


@pytest.mark.parametrize(
    ("kind", "body", "message"),
    [
        ("Strings", '1 "pa"', "could come from several inputs: pat, pak"),
        ("Strings", '1 "pap"', "pap is in the label of no candidate"),
        ("Strings", '1 "pat" "pak"', "declares 1 string but lists 2"),
        ("Strings", '1 "pat" 5', "Strings have no counts"),
        ("Distributions", '1 "" 1 "pat" 1 "pak" 9', "declares 1 row but lists 2"),
        ("Distributions", '1 "" 1 "pat" -1', "cannot be below 0"),
        ("Distributions", '1 "" 1 "pat" 1 2', "2 numbers for 1 column"),
        ("Distributions", '2 "child" "adult" 1 "pat" 1 2', "this file has several: child, adult"),
    ],
)
def test_partial_outputs_with_no_one_reading_are_refused(kind, body, message, write):
    with pytest.raises(otdsl.OtdslError, match=message):
        otdsl.load(write("g.OTGrammar", CODA), data=write("data", praat_file(kind, body)))


def test_a_partial_output_is_any_part_of_a_label(write):
    labelled = SAME_LABEL.replace('"[010]" 1', '"010 = 0(10)" 1').replace('"[010]" 0', '"010 = (01)0" 0')
    study = otdsl.load(write("g.OTGrammar", labelled), data=write("data", praat_file("Strings", '1 "010"')))
    assert data_of(study) == [([0, 1], 1)]
    assert study.tableaux.overt.tolist() == [0, 0, 2]


def test_two_files_of_data_beside_a_grammar_need_a_choice(write):
    grammar = write("g.OTGrammar", CODA)
    heard = write("g.Distributions", praat_file("Distributions", '1 "" 1 "pat" 4'))
    assert data_of(otdsl.load(grammar)) == data_of(otdsl.load(heard)) == [([1], 4)]
    pairs = write("g.PairDistribution", praat_file("PairDistribution", '1 "pat" "pa" 1'))
    with pytest.raises(otdsl.OtdslError, match="name one with --data"):
        otdsl.load(grammar)
    assert data_of(otdsl.load(grammar, data=pairs)) == [([0], 1)]


@pytest.mark.parametrize("suffix", [".OTGrammar", ".Distributions", ".Strings"])
def test_hidden_structure_reads_back(suffix, tmp_path):
    study = otdsl.example("ilokano_hiatus")
    grammar, data = study.compile(output=tmp_path / f"out{suffix}").written
    again = otdsl.load(grammar, data=data)
    assert sorted(data_of(again)) == sorted(data_of(study))
    assert np.array_equal(again.tableaux.overt, study.tableaux.overt)


def test_what_a_class_of_data_cannot_hold_is_refused(write, tmp_path):
    with pytest.raises(otdsl.OtdslError, match="needs one parse for each form"):
        otdsl.example("ilokano_hiatus").compile(output=tmp_path / "out.PairDistribution")
    with pytest.raises(otdsl.OtdslError, match="counts must be whole"):
        otdsl.load(write("t.csv", ",,,A\ni,x,0.5,1\n,y,0.5,0\n")).compile(output=tmp_path / "out.Strings")


def test_praat_learns_from_an_export_with_hidden_structure(praat, tmp_path):
    study = replace(otdsl.example("ilokano_hiatus"), model=None)
    written = study.compile(output=tmp_path / "out.OTGrammar").written
    assert [path.name for path in written] == ["out.OTGrammar", "out.Distributions"]
    praat(
        "random_initializeWithSeedUnsafelyButPredictably (1)\n"
        'grammar = Read from file: "out.OTGrammar"\ndata = Read from file: "out.Distributions"\n'
        "selectObject: grammar, data\n"
        'Learn from partial outputs: 1, 2, "Symmetric all", 1, 10000, 0.1, 3, 0, "yes", 1, 0\n'
        'selectObject: grammar\nSave as text file: "learned.OTGrammar"'
    )
    basa, taqo = list(otdsl.load(tmp_path / "learned.OTGrammar").eval().predictions.values())[2:]
    assert basa["ba.sa.ʔen"] > 0.9
    assert [taqo["taw.ʔen"], taqo["taʔ.wen"]] == pytest.approx([0.5, 0.5], abs=0.1)


@pytest.mark.parametrize(
    ("suffix", "arguments"),
    [
        (".Distributions", '1, 2, "Symmetric all", 1, 1000, 0.1, 1, 0, "yes", 1, 0'),
        (".Strings", '2, "Symmetric all", 10, 0, "yes", 20, 0'),
    ],
)
def test_praat_does_not_take_a_form_for_another_inputs(suffix, arguments, praat, write, tmp_path):
    # Taken for the perfect candidate of `ba`, the form would teach nothing.
    study = otdsl.load(write("t.csv", SHARED_SOUND))
    grammar, data = study.compile(output=tmp_path / f"out{suffix}").written
    assert data_of(otdsl.load(grammar, data=data)) == [([0, 1], 3)]
    grammar.write_text(grammar.read_text("utf-8").replace('"C" 100 100', '"C" 80 80'), "utf-8")
    praat(
        f'grammar = Read from file: "out.OTGrammar"\ndata = Read from file: "{data.name}"\n'
        f"selectObject: grammar, data\nLearn from partial outputs: {arguments}\n"
        'selectObject: grammar\nSave as text file: "learned.OTGrammar"'
    )
    a, b, c = otdsl.load(tmp_path / "learned.OTGrammar").model.values
    assert c > min(a, b)


@pytest.mark.parametrize("name", ["heard.Distributions", "heard.Strings", "produced.Distributions"])
def test_we_learn_from_what_praat_saves(name, praat, tmp_path):
    # A teacher in Praat's own metrics grammar, whose forms are saved without their feet, and once with them.
    praat(
        """random_initializeWithSeedUnsafelyButPredictably (1)
grammar = Create metrics grammar: "Equal", "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"
Save as text file: "pupil.OTGrammar"
Reset to random total ranking: 100, 1
Save as text file: "teacher.OTGrammar"
heard$ = ""
for t to 12
    selectObject: grammar
    winner = Get winner: t
    label$ = Get candidate: t, winner
    heard$ = heard$ + left$ (label$, index (label$, "]")) + newline$
endfor
writeFile: "heard.txt", heard$
Read Strings from raw text file: "heard.txt"
Save as text file: "heard.Strings"
selectObject: grammar
To output Distributions: 1, 1e-9
Save as text file: "produced.Distributions"
rows = Get number of rows
for row to rows
    label$ = Get row label: row
    Set row label (index): row, "[" + extractLine$ (left$ (label$, index (label$, "]")), "[")
endfor
Save as text file: "heard.Distributions"
"""
    )
    teacher = otdsl.load(tmp_path / "teacher.OTGrammar")
    pupil = otdsl.load(tmp_path / "pupil.OTGrammar", data=tmp_path / name)
    tableaux, taught = pupil.tableaux, np.unique(pupil.observations.tableau)
    assert len(taught) >= 12
    said = [
        winners(model, tableaux) & np.isin(tableaux.owner, taught)
        for model in (teacher.model, pupil.learn("idl").model)
    ]
    assert set(tableaux.overt[said[1]]) == set(tableaux.overt[said[0]])
