"""Grammars that could be run as something other than what they say. All the data are invented."""

import pytest

import otdsl
from otdsl.diagnostics import OtdslError

PLACES = """alphabet ipa { p t k a }
constraint *DOR: mark every [place=dor] segment
constraint *LAB aka NoLabial: mark every [place=lab] segment
constraint *COR: mark every [place=cor] segment
"""
DEVOICING = """alphabet ipa { t d a }
attribute gender: masc, fem
lexicon { root dad /dad/; root tad /tad/; suffix PL /a/ }
gen { change voice of final obstruent }
constraint *VF: mark every final [+voice] obstruent
use IDENT(voice)
"""
REDUPLICATION = """import reduplication
alphabet ipa { b n a i o }
lexicon { reduplicant RED /∅/ }
use DEP-BR, DEP-NONRED, RED-σ
"""
BASES = """import correspondence
alphabet ipa { k t d b p j a i ʔ }
lexicon { suffix S /a/; suffix T /ki/; prefix P /ta/ }
gen { change voice of obstruent }
use IDENT-OO(voice), IDENT(voice)
rank IDENT-OO(voice) >> IDENT(voice)
"""


def importing(tmp_path, library, lines):
    (tmp_path / "places.ot").write_text(PLACES + library, "utf-8")
    text = 'import "places.ot"\ngen { change place of C }\npredict /ka/; predict /ta/\n' + lines
    return otdsl.loads(text, str(tmp_path / "main.ot"))


@pytest.mark.parametrize(
    "library",
    ["always *DOR >> *COR", "always *DOR >> *LAB >> *COR", "always *DOR >> NoLabial; always *LAB, MAX(C) >> *COR"],
)
def test_import_brings_fixed_rankings(tmp_path, library):
    study = importing(tmp_path, library, "use *DOR, *COR, IDENT(place)")
    assert study.tableaux.always == ((0, 1),)
    assert len(study.typology().to_json()["languages"]) == 3


@pytest.mark.parametrize(
    ("library", "lines", "message"),
    [
        ("always *DOR >> *COR", "rank *COR >> *DOR", "does not respect"),
        ("always *DOR >> *LAB >> *COR", "always *COR >> *DOR", "contradicts"),
        ("always *DORS >> *COR", "", "unknown constraint"),
    ],
)
def test_an_imported_fixed_ranking_is_checked(tmp_path, library, lines, message):
    with pytest.raises(OtdslError, match=message):
        importing(tmp_path, library, "use *DOR, *COR\n" + lines)


def marks_of(study, form):
    tableaux = study.tableaux
    rows = [row for row in range(len(tableaux.marks)) if tableaux.labels.overt(row) == form]
    return sorted(tableaux.marks[rows].tolist())


@pytest.mark.parametrize(
    ("given", "form", "marks"),
    [
        ("RED + /bona/", "bi.bo.na", [1, 0, 0]),
        ("RED + /bona/", "bi.na.bo.na", [1, 0, 1]),
        ("/bona/ + RED", "bo.na.ni", [1, 0, 0]),
        ("RED + /bon/", "bo.bo.ni", [0, 1, 0]),
    ],
)
def test_a_segment_inserted_into_a_reduplicant_is_part_of_it(given, form, marks):
    gen = 'gen { copy root into reduplicant; insert "i" up to 1; parse σ as C V }\n'
    assert marks_of(otdsl.loads(f"{REDUPLICATION}{gen}predict {given}"), form) == [marks]


def test_a_segment_inserted_before_the_copy_is_made_stays_outside():
    gen = 'gen { insert "i" up to 1; copy root into reduplicant; parse σ as C V }\n'
    assert marks_of(otdsl.loads(f"{REDUPLICATION}{gen}predict RED + /bona/"), "bi.bo.na") == [[0, 1, 1]]


@pytest.mark.parametrize("line", ["predict /dad dad/", "predict /a dad/", "lexicon { root x1 /da ta/ }"])
def test_two_words_are_refused(line):
    with pytest.raises(OtdslError, match="does not just separate segments"):
        otdsl.loads(DEVOICING + line)


def test_spaces_between_segments_and_at_the_edges_are_read():
    assert otdsl.loads(DEVOICING + "predict /t a t/; predict / tat /").tableaux.inputs == ["/tat/"]


@pytest.mark.parametrize(
    ("given", "base", "shown"),
    [
        ("/atib/ + S", "ʔatp", "ʔ₀a₁t₂p₄"),
        ("/ktib/ + S", "kitb", "k₁i₃t₂b₄"),
        ("/katib/ + S", "ktip", "k₁t₃i₄p₅"),
        ("/tad/ + S", "tat", "tat"),
        ("/tad/ + S", "t1a2t3", "tat"),
        ("/taj/ + S", "tai", "tai"),
        ("/taka/ + /a/", "taka", "taka"),
        ("P + /tad/", "tat", "tat"),
        ("/ki/ + /bad/", "bat", "b₃a₄t₅"),
        ("/tad/ + T + S", "tatki", "t₁a₂t₃k₄i₅"),
    ],
)
def test_a_base_lines_up_by_likeness(given, base, shown):
    study = otdsl.loads(f"{BASES}predict {given} from [{base}]\npredict {given} from [{shown}]")
    assert study.tableaux.inputs == [f"{given} from [{shown}]"]
    assert study.tableaux.marks[:, 0].min() == 0


@pytest.mark.parametrize(
    ("base", "message"),
    [("paʔ", "could line up"), ("p₁at", "only some segments"), ("p₁a₂t₉", "no position 9")],
)
def test_a_base_in_doubt_is_refused(base, message):
    with pytest.raises(OtdslError, match=message):
        otdsl.loads(f"{BASES}predict /patk/ + S from [{base}]")


EXPLAINED = """alphabet ipa { p b t d a }
gen { change voice of obstruent }
constraint *VOICED-FINAL: mark every final [+voice] obstruent
constraint *VOICED: mark every [+voice] obstruent
use IDENT(voice)
data { /ab/ -> [ap] }
"""


def test_explain_argues_from_data_and_expect_lines():
    explained = otdsl.loads(EXPLAINED + "expect /ba/ -> [ba]").explain()
    assert explained.source == "data and expect"
    rankings = [row["ranking"] for row in explained.records() if row["basis"] == "skeletal"]
    assert set(rankings) == {"*VOICED-FINAL >> IDENT(voice)", "IDENT(voice) >> *VOICED"}
    assert otdsl.loads(EXPLAINED + "expect /ab/ -> [ap]").explain().source == "data"


def test_explain_finds_a_conflict_between_data_and_an_expect_line():
    assert not otdsl.loads(EXPLAINED + "expect /ad/ -> [ad]").explain().ok
    with pytest.raises(OtdslError, match="the data have another form"):
        otdsl.loads(EXPLAINED + "expect /ab/ -> [ab]").explain()


def test_nothing_to_test_is_an_error(cli, tmp_path):
    base, other = tmp_path / "base.ot", tmp_path / "other.ot"
    base.write_text(DEVOICING + "rank *VF >> IDENT(voice)\nexpect dad -> [dat]", "utf-8")
    other.write_text('extend "base.ot"\npredict tad', "utf-8")
    for options in ([], ["--widen"]):
        ended = cli("test", other, *options)
        assert (ended.status, "nothing to test" in ended.err) == (2, True)
    assert cli("test", other, base).status == 0


def cloned(items):
    return (
        f"{DEVOICING}clone I1 = IDENT(voice) {{ {items} }}\nclone I2 = IDENT(voice) {{ tad }}\nrank I1 >> *VF >> I2\n"
    )


@pytest.mark.parametrize(
    ("item", "given"), [("/dad/", "dad"), ("dad", "/dad/"), ("/ad/", "/ad/ [gender=fem]"), ("/dad/", "dad + PL")]
)
def test_a_list_that_misses_a_namesake_is_refused(item, given):
    with pytest.raises(OtdslError, match="another morpheme"):
        otdsl.loads(f"{cloned(item)}predict {given}")
    with pytest.raises(OtdslError, match="another morpheme"):
        otdsl.loads(f"{cloned(item)}predict tad").eval(given)
    with pytest.raises(OtdslError, match="another morpheme"):
        otdsl.loads(f"{DEVOICING}constraint I = IDENT(voice) only for {item}\npredict {given}")


@pytest.mark.parametrize(
    ("item", "lines"),
    [
        ("dad", "predict dad; predict /dad/"),
        ("dad", "predict /dad/; allow other-morpheme"),
        ("/ad/ [gender=masc]", "predict /ad/ [gender=fem]"),
        ("dad", "lexicon { root dad2 /dad/ }; predict dad2"),
    ],
)
def test_homophones_that_the_file_tells_apart_are_other_roots(item, lines):
    study = otdsl.loads(cloned(item) + lines)
    assert list(study.eval(study.tableaux.inputs[-1]).predictions[study.tableaux.inputs[-1]].values()) == [0.5, 0.5]


def test_a_clone_lists_only_roots():
    with pytest.raises(OtdslError, match="a clone lists roots"):
        otdsl.loads(cloned("PL") + "predict dad + PL")


def test_a_clone_lists_typed_tableaux_by_their_titles():
    text = 'constraint A: by hand\ntableau "/dad/" {\n| | A |\n| x | * |\n}\nclone A1 = A { ITEM }\nrank A1'
    assert otdsl.loads(text.replace("ITEM", "/dad/")).model.clones[0].items == ('"/dad/"',)
    with pytest.raises(OtdslError, match="unknown tableau"):
        otdsl.loads(text.replace("ITEM", "/dat/"))


@pytest.mark.parametrize("line", ["gen { delete C }", "alphabet cv", "feature low { a }; feature low { t }"])
def test_a_second_statement_does_not_replace_the_first(line):
    with pytest.raises(OtdslError, match="would replace"):
        otdsl.loads(f"{DEVOICING}{line}\npredict dad")


def test_an_affix_between_slashes_is_not_taken_for_a_root():
    text = f"{DEVOICING}constraint R: mark every V in a root\npredict dad + /a/\n"
    with pytest.raises(OtdslError, match="written like the affix PL"):
        otdsl.loads(text)
    assert otdsl.loads(text + "allow other-morpheme").tableaux.marks[:, -1].tolist() == [2]
