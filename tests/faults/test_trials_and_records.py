"""Repeated trials in every format, and the columns that record an experiment. All the data are invented."""

import json

import pytest

import otdsl
from otdsl.api.load import load_analysis
from otdsl.diagnostics import OtdslError

HEADER = "Input,Output,Frequency,A,B"
ROWS = ["i,a,1,1,0", "i,b,0,0,1", "j,a,0,1,0", "j,b,1,0,1"]
TWO_TRIALS = ["i,a,1,1,0", "i,b,0,0,1", "i,a,0,1,0", "i,b,1,0,1"]


def as_json(trials):
    blocks = [
        {"input": "x", "candidates": [{"form": form, "count": n, "marks": marks} for form, n, marks in rows]}
        for rows in trials
    ]
    return json.dumps({"constraints": [{"name": "A"}, {"name": "B"}], "tableaux": blocks})


def as_typed(trials):
    lines = ["constraint A: by hand", "constraint B: by hand"]
    for rows in trials:
        lines += ['tableau "x" {', "| | count | A | B |"]
        lines += [f"| {form} | {n} | {a} | {b} |" for form, n, (a, b) in rows]
        lines.append("}")
    return "\n".join(lines)


FORMATS = [("t.json", as_json), ("t.ot", as_typed)]
HEARD_A = [("a", 1, [1, 0]), ("b", 0, [0, 1])]
HEARD_B = [("b", 1, [0, 1]), ("a", 0, [1, 0])]


@pytest.mark.parametrize(("name", "write"), FORMATS)
def test_repeated_trials_are_one_tableau(name, write, tmp_path):
    (tmp_path / name).write_text(write([HEARD_A, HEARD_B, HEARD_A]))
    study = otdsl.load(tmp_path / name)
    assert list(study.tableaux.inputs) == ["x"]
    assert study.observations.overt_counts(study.tableaux).tolist() == [2, 1]
    learned = study.under(study.learn("gla"))
    assert learned.eval().predictions["x"]["a"] == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(("name", "write"), FORMATS)
def test_tableaux_with_other_marks_stay_apart(name, write, tmp_path):
    other = [("a", 0, [2, 0]), ("b", 1, [0, 1])]
    (tmp_path / name).write_text(write([HEARD_A, HEARD_B, other, other]))
    analysis = load_analysis(tmp_path / name)
    assert analysis.tableaux.marks.tolist() == [[1, 0], [0, 1], [2, 0], [0, 1]]
    assert analysis.observations.overt_counts(analysis.tableaux).tolist() == [1, 1, 0, 2]


def test_an_otgrammar_that_repeats_a_tableau_has_it_once(tmp_path):
    tableau = '"x" 2\n"a" 1 0\n"b" 0 1\n'
    grammar = f'"ooTextFile"\n"OTGrammar 2"\n<OptimalityTheory> 0 2\n"A" 100 100 1\n"B" 90 90 1\n0\n2\n{tableau * 2}'
    (tmp_path / "t.OTGrammar").write_text(grammar)
    (tmp_path / "t.PairDistribution").write_text('"ooTextFile"\n"PairDistribution"\n2\n"x" "a" 2\n"x" "b" 1\n')
    analysis = load_analysis(tmp_path / "t.OTGrammar")
    assert analysis.observations.overt_counts(analysis.tableaux).tolist() == [2, 1]


@pytest.fixture
def with_column(tmp_path):
    def read(title, cells, rows=ROWS):
        lines = [f"{row},{cell}" for row, cell in zip(rows, cells.split(","), strict=True)]
        (tmp_path / "t.csv").write_text("\n".join([f"{HEADER},{title}", *lines, ""]))
        return load_analysis(tmp_path / "t.csv")

    return read


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("RT", "532,,,611"),
        ("RT", "0.53,,,0.61"),
        ("RT (ms)", "532,532,611,611"),
        ("Age", "19,19,7,7"),
        ("Trial", "0,0,1,1"),
        ("Trial", "1,,2,"),
        ("Subject", "1,1,2,2"),
        ("subject_id", "1,,2,"),
        ("ID", "1,2,3,4"),
        ("Language", "1,1,2,2"),
    ],
)
def test_an_experiments_records_are_left_out_and_named(title, cells, with_column):
    analysis = with_column(title, cells)
    assert analysis.tableaux.names == ["A", "B"]
    assert any(title in found.message for found in analysis.warnings)


@pytest.mark.parametrize(("title", "cells"), [("ID", "0,1,0,2"), ("Subject", "*,,**,"), ("Rt", "3,0,1,0")])
def test_marks_under_such_a_title_are_a_constraint(title, cells, with_column):
    assert with_column(title, cells).tableaux.names == ["A", "B", title]


@pytest.mark.parametrize(("title", "cells"), [("Subject", "1,,2,"), ("ID", "7,3,12,5")])
def test_numbers_that_may_be_either_are_refused(title, cells, with_column):
    with pytest.raises(OtdslError, match="may or may not be a constraint"):
        with_column(title, cells)


@pytest.mark.parametrize(
    ("title", "cells"),
    [("Language", "Hua,Hua,Teko,Teko"), ("Dialect", "north,,south,"), ("Language", "1,1,2,2"), ("Town", "Ur,Ur,Ys,Ys")],
)
def test_the_rows_of_two_languages_are_not_pooled(title, cells, with_column):
    with pytest.raises(OtdslError, match="one grammar or two"):
        with_column(title, cells, TWO_TRIALS)


@pytest.mark.parametrize(
    ("title", "cells"),
    [("Speaker", "Ann,Ann,Bo,Bo"), ("Notes", "slow,,fast,"), ("Repair", "none,deletion,none,deletion")],
)
def test_trials_are_still_joined_beside_other_text(title, cells, with_column):
    analysis = with_column(title, cells, TWO_TRIALS)
    assert analysis.observations.overt_counts(analysis.tableaux).tolist() == [1, 1]
