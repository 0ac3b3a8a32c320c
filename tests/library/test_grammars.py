"""Every bundled grammar runs clean, and what its header claims is true."""

import re
from itertools import permutations
from pathlib import Path

import pytest

from otdsl.api.compiling import compile_file, compile_source
from otdsl.diagnostics import Source
from otdsl.engines.protocol import Budget
from otdsl.models.probabilities import winners
from otdsl.run.expectations import verdicts

GRAMMARS = Path(__file__).parents[2] / "grammars"
each_grammar = pytest.mark.parametrize("path", sorted(GRAMMARS.glob("*.ot")), ids=lambda path: path.stem)
RANK = r"(?m)^rank .*(\n +>>.*)*"


def edited(name, *edits):
    text = (GRAMMARS / f"{name}.ot").read_text("utf-8")
    for pattern, replacement in edits:
        text, count = re.subn(pattern, replacement, text)
        assert count, pattern
    return text


def outputs(text):
    return [set(verdict.outputs) for verdict in verdicts(compile_source(Source("edited.ot", text), Budget()))]


@each_grammar
def test_no_warnings_and_every_expect_passes_even_with_wider_bounds(path, cli, tmp_path):
    tested = tmp_path / "tested.ot"  # alone, a grammar that is only to be learned has nothing to test
    tested.write_text(path.with_name("final_devoicing.ot").read_text("utf-8"), "utf-8")
    ended = cli("test", path, tested, "--widen", "--json")
    lines = len(re.findall(r"(?m)(?:^|; +)expect ", path.read_text("utf-8") + tested.read_text("utf-8")))
    assert (ended.status, ended.json["diagnostics"], ended.json["passed"]) == (0, [], lines)


@each_grammar
def test_a_title_a_header_and_prose_for_every_constraint(path):
    title, gap, *header = path.read_text("utf-8").partition("\n\n")[0].splitlines()
    assert re.fullmatch(r"// .{10,76}", title)
    assert gap == "//"
    assert all(line.startswith("//") for line in header)
    assert re.search(r"\((19|20)\d\d", " ".join(header)), "the header credits no source"
    assert [each.name for each in compile_file(path, Budget()).tableaux.constraints if not each.prose] == []


@pytest.mark.parametrize(
    ("name", "edits", "line", "winner"),
    [
        ("tagalog_infixation", [("or stop liquid V", "or C C V")], 1, "u.msu.lat"),
        ("balangao_reduplication", [(", RED-SIZE >> NOCODA", " >> NOCODA >> RED-SIZE")], 0, "ta.taɡ.taɡ"),
        (
            "latin_weight",
            [(r"WSP, \*MORAIC\(C\)", "WSP"), ("rank ONSET,", "rank ONSET, *MORAIC(C),")],
            2,
            "(ˈre.fek).tus",
        ),
        ("yawelmani_shortening", [(r"DEP\(V\) >> MAX\(μ\)", "MAX(μ) >> DEP(V)")], 1, "saː.pi.hinμ"),
        ("indonesian_substitution", [(", UNIFORMITY-ROOT\n  >> (\\S+)", r" >> \1 >> UNIFORMITY-ROOT")], 6, "əmat"),
        ("serial_epenthesis", [(RANK, "rank MAX-IO, O-CONTIG, ONSET >> *COMPLEX-ONSET >> DEP-IO")], 0, "fʕal"),
    ],
)
def test_the_rival_that_a_ranking_or_template_keeps_out(name, edits, line, winner):
    found = outputs(edited(name, *edits))[line]
    assert {re.sub(r"[-.]", "", form) for form in found} == {winner.replace(".", "")}


@pytest.mark.parametrize(
    ("name", "edits", "count"),
    [("cv_syllables", [], 12), ("cv_syllables", [("; +predict /CCV/", "")], 10), ("english_allophony", [], 4)],
)
def test_typologies(name, edits, count, cli, tmp_path):
    (tmp_path / "edited.ot").write_text(edited(name, *edits), "utf-8")
    assert len(cli("typology", tmp_path / "edited.ot", "--json").json["languages"]) == count


def test_the_stress_system_has_its_62_inputs():
    tableaux = compile_file(GRAMMARS / "metrical_stress.ot", Budget()).tableaux
    assert (len(tableaux.inputs), len(tableaux.marks)) == (62, 15_344)


def test_every_input_of_the_rich_base_gives_a_legal_word():
    analysis = compile_file(GRAMMARS / "english_allophony.ot", Budget())
    words = map(analysis.tableaux.labels.overt, winners(analysis.model, analysis.tableaux).nonzero()[0])
    assert len(analysis.tableaux.inputs) == 3 * 2 * 4
    assert set(words) == {onset + rhyme for onset in "ptn" for rhyme in ("æ", "æp", "æt", "æ̃n")}


@pytest.mark.parametrize(("edits", "status"), [([], 0), ([(r"(?m)^constraint \S+&.*", "")], 1)])
def test_the_chain_shift_has_a_ranking_only_with_conjunction(edits, status, cli, tmp_path):
    text = edited("nzebi_chain_shift", (RANK, ""), (r"expect (.*?\])", r"data { \1 }"), *edits)
    (tmp_path / "edited.ot").write_text(text, "utf-8")
    assert cli("learn", tmp_path / "edited.ot", "--learner", "rcd").status == status


def test_no_serial_ranking_deletes_the_onset_of_a_cluster():
    orders = permutations(["CODA-COND", "HAVE-PLACE", "IDENT(place)", "MAX(C)"])
    ends = [outputs(edited("serial_clusters", (RANK, "rank " + " >> ".join(order))))[1] for order in orders]
    assert set().union(*ends) == {"pat.ka", "paH.ka", "pa.ka"}
