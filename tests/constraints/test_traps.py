"""Nine ways in which a tool for OT gives a wrong answer in silence."""

import re

import numpy as np
import pytest

from otdsl.models.probabilities import probabilities
from tests.gen.support import ANY, BARE, IPA, compiled, faults, forms, marks, refusal

HAND = "constraint A: by hand\nconstraint B: by hand\n"
COMPROMISE = HAND + 'tableau "in" {\n| | A | B |\n| a | 0 | 3 |\n| middle | 1 | 1 |\n| b | 3 | 0 |\n}\n'


def without_tests(path):
    return re.sub(r"(?m)^(expect|predict|allow).*$", "", path.read_text("utf-8"))


def test_too_few_candidates():
    """With a richer template, GEN finds the form that a hand-made tableau leaves out."""
    text = """alphabet ipa { s m l t a u }
    lexicon { prefix um /um/ }
    gen { move prefix; parse σ as (C) (C) V (C) }
    constraint NOCODA: mark every σ with a coda
    constraint ALIGN: mark every prefix, once per segment before it
    rank NOCODA >> ALIGN
    expect um + /sulat/ -> [su.mu.lat]
    """
    assert faults(text) == ["[u.msu.lat] wins instead"]


@pytest.mark.parametrize(("inputs", "languages"), [("CV V CVC VC", 10), ("CV V CVC VC CCV", 12)])
def test_too_few_inputs(cli, tmp_path, grammars, inputs, languages):
    path = tmp_path / "cv.ot"
    lines = "".join(f"\npredict /{each}/" for each in inputs.split())
    path.write_text(without_tests(grammars / "cv_syllables.ot") + lines, "utf-8")
    found = cli("typology", path, "--json").json
    assert (len(found["inputs"]), len(found["languages"])) == (len(inputs.split()), languages)


def test_ties():
    text = IPA + "gen { delete C up to 1 }\nconstraint *CC: mark every sequence C C\nrank *CC\nexpect /pta/ -> [ta]"
    analysis = compiled(text)
    assert sorted(probabilities(analysis.model, analysis.tableaux)) == [0, 0.5, 0.5]
    assert faults(text) == ["[pa] wins too"]


def test_strata_are_not_pooled():
    assert faults(COMPROMISE + 'rank A ~ B\nexpect "in" -> "a" ~ "b"') == [None]


def test_bounded_candidates_are_not_pruned():
    assert faults(COMPROMISE + 'model hg { A: 1; B: 1 }\nexpect "in" -> "middle"') == [None]
    analysis = compiled(IPA + "gen { delete segment }\nuse MAX(segment)\nmodel maxent { MAX(segment): 1 }\npredict /a/")
    assert sorted(probabilities(analysis.model, analysis.tableaux)) == pytest.approx(
        [1 / (1 + np.e), 1 / (1 + 1 / np.e)]
    )


def test_same_name_other_count(grammars):
    """The Dutch ALLFTLEFT is categorical and the metrical AFL is gradient; and no name has a meaning of its own."""
    found = []
    for file, name in (("dutch_truncation.ot", "ALLFTLEFT"), ("metrical_stress.ot", "AFL")):
        tableaux = compiled((grammars / file).read_text("utf-8") + "\npredict /σσσσσ/").tableaux
        rows = range(len(tableaux.marks))[tableaux.rows(tableaux.inputs.index("/σσσσσ/"))]
        row = next(row for row in rows if tableaux.labels.shape(row) == "(σσ)(σσ)(σ)")
        found.append(tableaux.marks[row, tableaux.names.index(name)])
    assert found == [2, 6]
    assert compiled(BARE + "constraint PARSE: mark every σ\npredict /σσ/").tableaux.marks.tolist() == [[2]]


def test_same_string_other_candidate():
    assert forms(BARE, "delete σ up to 1", "/σσσ/") == ["σσσ", "σ₁σ₂", "σ₁σ₃", "σ₂σ₃"]
    found = marks(IPA, 'change "b" to "p"; delete "b"; insert "p" up to 1', " = IDENT(voice) only for /b/", "/b/")
    assert (found["p"], found["p₀"]) == (1, 0)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ga", "ɡa"),
        ("ta:", "taː"),
        ("'ta", "tˈa"),
        ("’ta", "tˈa"),
        ("?a", "ʔa"),
        ("ʦa", "t͡sa"),
        ("ta\u0303", "tã"),
        ("tʰa", "tʰa"),
        ("0", "∅"),
    ],
)
def test_unicode_look_alikes(typed, meant):
    assert forms("alphabet ipa { t tʰ h t͡s ɡ ʔ a aː ã }", "", f"/{typed}/") == [meant]


def test_unicode_is_split_by_longest_match_and_never_by_compatibility():
    alphabet = "alphabet ipa { t tʰ h a }"
    assert marks(alphabet, "", ": mark every segment", "/tʰatha/") == {"tʰatha": 5}
    assert marks(BARE, "", ": mark every \u00b5", "/H/") == {"H": 2}
    assert "∅" in refusal(alphabet + ANY + "predict /ø/").hint


def test_numerics_marks_do_not_overflow():
    word = "H" * 64
    assert marks(BARE, "", ": mark every μ, once per μ, once per μ", f"/{word}/") == {word: 128**3}


def test_numerics_too_many_tuples_are_refused_before_marks_could_overflow():
    text = f"{BARE}constraint C: mark every μ{', once per μ' * 4}\npredict /{'H' * 48}/"
    assert refusal(text).code == "limit"


def test_numerics_domination_is_strict():
    table = 'tableau "in" {\n| | A | B |\n| a | 0 | 1000000 |\n| b | 1 | 0 |\n}\n'
    assert faults(HAND + table + 'rank A >> B\nexpect "in" -> "a"') == [None]


def test_numerics_padding_never_matches():
    text = (
        IPA + "predict /a/\npredict /∅/\npredict /patikas/\nconstraint C: mark every unstressed segment not before a C"
    )
    assert compiled(text).tableaux.marks[:, 0].tolist() == [1, 0, 1]
