"""Merged cells in workbooks. All the data are invented."""

import openpyxl
import pytest

from otdsl.api.load import load_analysis
from otdsl.files.reading import read_rows

PARSES = [
    ["Input", "Output", "Overt", "Frequency", "Iamb", "Trochee"],
    ["lomi", "(LOmi)", "LOmi", 3, 1, 0],
    [None, "(LO)mi", None, None, None, 1],
    [None, "(loMI)", "loMI", 1, 0, 1],
]
MERGED = ["A2:A4", "C2:C3", "D2:D3", "E2:E3"]


@pytest.fixture
def workbook(tmp_path):
    def write(rows, *merged):
        book = openpyxl.Workbook()
        book.active.title = "Feet & stress"
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return write


def test_a_merged_cell_holds_for_each_row_and_a_frequency_counts_once(workbook, facts):
    read = facts(workbook(PARSES, *MERGED))
    assert (read["overt"], read["marks"]) == ([0, 0, 2], [[1, 0], [1, 1], [0, 1]])
    assert read["data"] == [([0, 1], 3), ([2], 1)]


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_other_workbooks_are_read_alike(suffix, workbook, convert, facts):
    path = workbook(PARSES, *MERGED)
    convert(suffix, path.name)
    assert facts(path.with_suffix(f".{suffix}")) == facts(path)


@pytest.mark.parametrize(("merged", "message"), [("D2:D4", "over several forms"), ("E4:F4", "across columns")])
def test_a_merge_with_two_readings_is_refused(merged, message, workbook, refusal):
    assert message in refusal(workbook(PARSES, "C2:C3", merged))


def test_a_heading_over_several_names_is_no_name(workbook):
    rows = [
        ["Input", "Output", "Frequency", "Markedness", None, "Faithfulness"],
        [None, None, None, "Onset", "NoCoda", "Max", "Dep"],
        ["at", "a", 1, 1, 0, 1, 0],
        ["All are invented"],
    ]
    path = workbook(rows, "A1:A2", "B1:B2", "C1:C2", "D1:E1", "F1:G1", "A4:G5")
    assert load_analysis(path).tableaux.names == ["Onset", "NoCoda", "Max", "Dep"]


def test_a_word_list_repeats_merged_text_but_not_a_merged_number(workbook, refusal):
    rows = [["root", "plural", "count"], ["kap", "kaplar", 3], [None, "kabi", 2]]
    assert read_rows(workbook(rows, "A2:A3"))[2] == (3, ["kap", "kabi", "2"])
    assert "`3` is merged over several rows" in refusal(workbook(rows, "C2:C3"), read_rows)
