import csv
from collections import Counter

import pytest

from otdsl.api.compile import compile
from otdsl.api.load import load_analysis
from otdsl.files.reading import read_rows
from otdsl.formats.read import read_tables

SIZES = {
    "tableaux/tiny.txt": (3, 8, 4),
    "tableaux/tiny.xls": (3, 8, 4),
    "tableaux/ilokano.txt": (3, 23, 10),
    "tableaux/finnish_genitives.txt": (25, 57, 11),
    "tableaux/russian.txt": (26, 52, 8),
    "tableaux/pater.txt": (4, 8, 5),
    "tableaux/farsi.csv": (71, 213, 12),
    "tableaux/shona.csv": (21, 105, 55),
    "tableaux/hungarian_wug.txt": (1642, 3284, 10),  # 61 of its 1,703 trials repeat an item
    "tableaux/hungarian_8bit.txt": (1642, 3284, 10),
    "tableaux/yiddish_voicing.tsv": (20, 68, 10),
    "tableaux/yiddish_degemination.tsv": (26, 138, 22),
    "tableaux/north_seto.txt": (270, 1970, 7),
    "tableaux/south_seto.txt": (1100, 84896, 16),
    "tableaux/finnish_compounds.csv": (13973, 42392, 5),  # 353 of its 14,326 tableaux are repeats
    "praat/russian.OTGrammar": (26, 52, 8),
    "praat/infant.OTGrammar": (36, 144, 5),
}


@pytest.mark.parametrize("name", SIZES)
def test_each_table_opens_and_survives_each_format(name, corpus, tmp_path, facts):
    analysis = load_analysis(corpus / name)
    assert (len(analysis.tableaux), *analysis.tableaux.marks.shape) == SIZES[name]
    before = facts(analysis)
    for suffix in (".txt", ".OTGrammar", ".csv", ".json", ".ot"):
        result = compile(analysis, output=tmp_path / f"out{suffix}")
        after = facts(result.written[0])
        if any("are numbered" in found.message for found in result.diagnostics):
            after["inputs"] = [label.split(" (")[0] for label in after["inputs"]]
        assert after == before, suffix


def test_marks_agree_with_a_plain_reading(corpus):
    with (corpus / "tableaux/yiddish_degemination.tsv").open(encoding="utf-8") as file:
        rows = [row for row in list(csv.reader(file, delimiter="\t"))[2:] if any(row)]
    marks = load_analysis(corpus / "tableaux/yiddish_degemination.tsv").tableaux.marks
    assert marks.tolist() == [[int(cell or 0) for cell in row[3:25]] for row in rows]


def test_the_other_files(corpus, cli, refusal, facts):
    assert load_analysis(corpus / "tableaux/hungarian_8bit.txt").tableaux.inputs[0] == "Szólingy"
    assert facts(corpus / "tableaux/tiny.xls") == facts(corpus / "tableaux/tiny.txt")
    fixed = load_analysis(corpus / "tableaux/tiny.txt", apriori=corpus / "tableaux/tiny_apriori.txt")
    assert fixed.tableaux.always == ((0, 2),)
    assert ":6:1: the file declares 9 constraints but lists 11" in refusal(corpus / "praat/malformed.OTGrammar")
    assert len(cli("compile", corpus / "praat/long.PairDistribution", "--json").json["tableaux"]) == 117
    assert len(read_rows(corpus / "hebrew/nouns.tsv")) == 1 + 4023
    assert len(read_rows(corpus / "stress/languages.tsv")) == 1 + 124 * 62


@pytest.mark.parametrize(
    ("name", "size"), [("hungarian_wug.txt", (1703, 3406, 10)), ("finnish_compounds.csv", (14326, 43140, 5))]
)
def test_joining_trials_loses_no_candidate_and_no_token(name, size, corpus):
    def tokens(analysis):
        tableaux, counts = analysis.tableaux, analysis.observations.overt_counts(analysis.tableaux)
        found = Counter()
        for tableau, label in enumerate(tableaux.inputs):
            rows = range(tableaux.offsets[tableau], tableaux.offsets[tableau + 1])
            rivals = frozenset((tableaux.labels.form(row), tableaux.marks[row].tobytes()) for row in rows)
            found.update({(label, rivals, tableaux.labels.form(row)): counts[row] for row in rows})
        return dict(found)

    listed = read_tables(corpus / "tableaux" / name, as_written=True)
    assert (len(listed.tableaux), *listed.tableaux.marks.shape) == size
    assert tokens(listed) == tokens(load_analysis(corpus / "tableaux" / name))
