"""`data from`, on invented words."""

import io

import openpyxl
import pytest

from otdsl.diagnostics import OtdslError

GRAMMAR = """alphabet ipa { t d a e ç ʃ }
attribute gender: masc, fem
lexicon { suffix PL /e/ }
gen { change voice of stop }
use IDENT(voice)
data from "words.txt": /{root}/ [gender={gender}] + PL -> [{plural}] {count}
"""
ROWS = [["root", "gender", "plural", "count"], ["ʃat", "masc", "ʃad-e", "2.5"], ["çat", "fem", "çat-e", "1"]]


def table(rows=ROWS, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["Plurals"], [], ROWS[0], *([*row[:3], float(row[3])] for row in ROWS[1:])]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        table(),
        table(separator=",", end="\r\n"),
        table(separator=";").replace("2.5", "2,5"),
        table(end="\r"),
        table().encode("utf-16"),
        "\ufeff" + table(),
        "Plurals\t\t\t\n\n" + table(end="\n\t\t\t\n"),
        table([[f" {cell} " for cell in row] for row in ROWS]),
        table([[f'"{cell}"' for cell in row] for row in ROWS], ","),
        table([["", *row[::-1], "a note"] for row in ROWS]),
        table().replace("root", "Root").replace("masc", "MASC").replace("ç", "c\u0327"),
        table().replace("ʃat", "/ʃat/").replace("ʃad-e", "[ʃad–e]"),
        workbook(),
    ],
    ids=lambda _: "",
)
def test_saved_in_the_usual_ways(load, content):
    analysis = load(GRAMMAR, words_txt=content)
    data, tableaux = analysis.observations, analysis.tableaux
    assert tableaux.inputs == ["/ʃat/ [gender=masc] + PL", "/çat/ [gender=fem] + PL"]
    assert [tableaux.labels.form(c) for c in data.matches] == ["ʃad-e", "çat-e"]
    assert data.counts.tolist() == [2.5, 1]


def failure(load, content):
    with pytest.raises(OtdslError) as caught:
        load(GRAMMAR, words_txt=content)
    (found,) = caught.value.diagnostics
    return found


def test_unknown_segment_far_down(load):
    found = failure(load, table([ROWS[0], *[ROWS[1]] * 2998, ["ʃaq", "masc", "ʃate", "1"], ROWS[2]]))
    assert (found.to_json()["line"], found.span.text, found.message) == (3000, "ʃaq", "unknown symbol q in ʃaq")
    assert found.span.source.name.endswith("words.txt")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("plural", "plurals", 6, "has no column plural"),
        ("fem", "neut", 3, "unknown gender neut"),
        ("fem", "", 3, "no gender is given"),
        ("çat\t", "\t", 3, "leaves /{root}/ empty"),
        ("\t1\n", "\t\n", 3, "not a count"),
        ("\t1\n", "\tmany\n", 3, "not a count"),
        ("\t1\n", "\t1\textra\n", 3, "more cells"),
        ("çat-e", "çad", 3, "no candidate sounds like"),
        # A cell is a value, never syntax.
        ("çat\t", "ta/ + /ta\t", 3, "unknown symbol /"),
        ("fem", "fem, gender=masc", 3, "unknown gender"),
        ("çat\t", "{plural}\t", 3, "unknown symbol {"),
    ],
)
def test_bad_cells(load, old, new, line, message):
    found = failure(load, table().replace(old, new))
    assert message in found.message
    assert found.to_json()["line"] == line


@pytest.mark.parametrize("slip", ["Lab", "lab.", "ｌａｂ"])
def test_a_feature_value_in_two_spellings_is_refused(load, slip):
    with pytest.raises(OtdslError, match="which would be two values"):
        load('alphabet from "f.csv"\nuse IDENT(place)\npredict /p/', f_csv=f",place\np,lab\nb,{slip}\n")


@pytest.mark.parametrize(("count", "counts"), [("{Count}", [30]), ("1", [1]), ("\nallow unused-counts", [1])])
def test_a_column_of_counts_is_used_or_set_aside(load, count, counts):
    text = f'alphabet cv\nconstraint K: mark every C\ndata from "w.csv": /{{word}}/ -> faithful {count}'
    assert load(text, w_csv="word,Count\nCV,30\n").observations.counts.tolist() == counts
