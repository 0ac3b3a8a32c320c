"""Exported tables that the rules for hand-made ones would change. All the data are invented."""

import json

import pytest

from otdsl.api.compile import compile
from otdsl.api.load import load_analysis


def described(names, *tableaux):
    def candidates(rows):
        return [{"form": form, "count": count, "marks": marks} for form, count, marks in rows]

    return {
        "constraints": [{"name": name} for name in names],
        "tableaux": [{"input": label, "candidates": candidates(rows)} for label, rows in tableaux],
    }


PLAIN = [("a", 1, [1, 0]), ("b", 0, [0, 1])]
OTHER = ("j", PLAIN)
CASES = {
    "rewards": described("AB", ("i", [("a", 1, [-1, 0]), ("b", 0, [0, -1])])),
    "a tableau of rewards": described("AB", OTHER, ("i", [("a", 1, [-1, 0]), ("b", 0, [0, 0])])),
    "trials": described("AB", ("i", PLAIN), OTHER, ("i", PLAIN)),
    "namesakes": described("AB", ("i", PLAIN), OTHER, ("i", [("c", 0, [1, 1]), ("d", 0, [2, 0])])),
    "a title of statistics": described(["A", "Predicted"], OTHER),
    "a title of a key": described(["A", "Input weight"], OTHER),
    "a form called Total": described("AB", ("i", [*PLAIN, ("Total", 1, [1, 1])])),
    "bars": described(["A|B", "C"], ("i", [("a|b", 1, [1, 0]), ("b|a", 0, [0, 1])])),
}


@pytest.mark.parametrize("suffix", [".csv", ".txt"])
@pytest.mark.parametrize("case", CASES)
def test_an_export_reads_back_as_it_was(case, suffix, save, tmp_path, facts):
    analysis = load_analysis(save(json.dumps(CASES[case]), "t.json"))
    assert facts(compile(analysis, output=tmp_path / f"out{suffix}").written[0]) == facts(analysis)


def test_only_a_table_that_needs_the_sign_has_it(save):
    def first_line(content):
        return compile(load_analysis(save(json.dumps(content), "t.json")), to="csv").text.splitlines()[0]

    assert first_line(described("AB", OTHER)) == "Input,Output,Frequency,A,B"
    assert first_line(CASES["rewards"]) == "Input (as written),Output,Frequency,A,B"


@pytest.mark.parametrize(
    ("rows", "offsets", "first_marks", "count"),
    [
        ("i,a,1,-1,0 i,b,0,0,-1", [0, 2], [-1, 0], 1),
        ("i,a,1,-1,-1 i,b,0,0,1 j,a,1,-1,0", [0, 2, 3], [-1, -1], 1),
        ("i,a,1.125,1,0 i,b,0,0,1", [0, 2], [1, 0], 1.125),
        ("i,a,1,1,0 i,b,0,0,1 j,a,1,1,0 j,b,0,0,1 i,c,1,1,0 i,d,0,0,1", [0, 2, 4, 6], [1, 0], 1),
        ("i,a,1,1,0 i,b,0,0,1 j,a,1,1,0 j,b,0,0,1 i,c,0,1,0 i,d,0,0,1", [0, 2, 4, 6], [1, 0], 1),
        ("i,a,1,1,0 ,b,0,0,1 i,a,1,1,0 ,b,0,0,1", [0, 2, 4], [1, 0], 1),
    ],
)
def test_an_old_export_is_not_changed_in_silence_and_opens_whole(
    rows, offsets, first_marks, count, save, cli, tmp_path, facts
):
    path = save("\n".join(["Input,Output,Frequency,A,B", *rows.split(), ""]), "old.csv")
    assert "--as-written" in cli("compile", path).err
    assert cli("compile", path, "--as-written", "-o", tmp_path / "new.csv").status == 0
    read = facts(tmp_path / "new.csv")
    assert (read["offsets"], read["marks"][0], read["data"][0][1]) == (offsets, first_marks, count)


def test_an_edited_export_keeps_its_signs_and_is_still_checked(save, refusal):
    header = "Invented data\nInput (as written),Output,Frequency,A\n"
    assert load_analysis(save(header + "i,a,1,-1\n")).tableaux.marks.tolist() == [[-1]]
    assert "it could be 1200" in refusal(save(header + 'i,a,"1,200",-1\n'))
    assert "under no constraint's name" in refusal(save(header + "i,a,1,-1,1\n"))
