"""Word lists as people keep them. All the words are invented."""

import json
from itertools import product

import pytest

import otdsl
from otdsl.diagnostics import OtdslError
from otdsl.engines.choice import engine_for
from otdsl.engines.enumeration.cache import CandidateCache
from otdsl.engines.protocol import Budget
from tests.gen.support import compiled

DIGRAPH = """alphabet { n g ng o }
constraint SEG: mark every segment
constraint *NG: mark every "ng"
"""
FINAL = "alphabet ipa { m o p i l a }\nconstraint *FINAL-C: mark every final C\n"
SYLLABLES = "alphabet ipa { t o m i k }\ngen { parse σ as (C) V (C) }\nconstraint NOCODA: mark every coda\n"
GLOTTAL = 'alphabet ipa { ʔ ʃ ŋ t a }\nconstraint *ʔ: mark every "ʔ"\n'


@pytest.fixture
def listed(tmp_path):
    def load(grammar, line, rows):
        (tmp_path / "words.txt").write_text(rows, "utf-8")
        return otdsl.loads(f'{grammar}data from "words.txt": {line}\n', str(tmp_path / "main.ot"))

    return load


def heard(study):
    return [study.tableaux.labels.form(candidate) for candidate in study.observations.matches]


def test_a_digraph_is_not_its_two_letters(listed):
    study = listed(DIGRAPH, "/{word}/ -> faithful {n}", "word\tn\no n g o\t2\no ng o\t9\n")
    assert study.tableaux.inputs == ["/o n g o/", "/ongo/"]
    assert heard(study) == ["o n g o", "ongo"]
    assert study.observations.counts.tolist() == [2, 9]
    assert study.tableaux.marks.tolist() == [[4, 0], [3, 1]]


@pytest.mark.parametrize("to", ["json", "csv", "ot", "txt", "OTGrammar"])
def test_outputs_that_look_alike_keep_their_counts_in_an_export(listed, tmp_path, to):
    grammar = DIGRAPH + 'gen { delete "g" up to 1; change "n" to "ng" }\n'
    study = listed(grammar, "/{in}/ -> [{out}] {n}", "in,out,n\no n g o,o n g o,2\no n g o,o ng o,9\n")
    study.compile(output=tmp_path / f"out.{to}")
    again = otdsl.load(tmp_path / f"out.{to}")
    forms = [form.strip("[]") for form in heard(again)]
    assert dict(zip(forms, again.observations.counts.tolist(), strict=True)) == {"o n g o": 2, "ongo": 9}


@pytest.mark.parametrize("option", ["", "option acute = stress\n"])
def test_every_string_has_a_label_of_its_own_that_reads_back(option):
    head = "alphabet { a i ai t s ts sh h }\nfeature syllabic { a i ai }\nconstraint S: mark every segment\n" + option
    strings = [" ".join(each) for each in product(["a", "ˈa", "i", "ai", "ˈai", "t", "s", "ts", "sh", "h"], repeat=3)]
    study = otdsl.loads(head + "".join(f"predict /{string}/\n" for string in strings))
    labels = [study.tableaux.labels.form(candidate) for candidate in range(len(strings))]
    lines = "".join(
        f"data {{ {given} -> [{form}] }}\n" for given, form in zip(study.tableaux.inputs, labels, strict=True)
    )
    again = otdsl.loads(head + lines)
    assert len(set(labels)) == len(strings)
    assert again.tableaux.inputs == study.tableaux.inputs
    assert again.tableaux.marks.tolist() == [[3]] * len(strings)


def test_the_editor_remembers_an_input_by_its_segments():
    cache = CandidateCache()
    for form, marks in (("o n g o", [4, 0]), ("ongo", [3, 1])):
        grammar = compiled(f"{DIGRAPH}predict /{form}/").run.grammar
        made = engine_for(grammar, Budget(), cache).candidates(grammar.inputs)
        assert made.tableaux.marks.tolist() == [marks]


def test_a_saved_clone_keeps_roots_that_look_alike_apart(listed, tmp_path):
    grammar = DIGRAPH.partition("constraint *NG")[0] + 'gen { delete "o" up to 1 }\nuse MAX(segment)\n'
    study = listed(grammar, "/{1}/ -> [{2}]", "n g o,n g\nngo,ngo\n")
    study.learn("cloning").save(tmp_path / "saved.ot")
    predictions = otdsl.load(tmp_path / "saved.ot").eval().predictions
    assert predictions == {"/n g o/": {"n g": 1}, "/ngo/": {"ngo": 1}}


def test_an_argument_names_an_input_by_its_segments(cli, tmp_path):
    (tmp_path / "g.ot").write_text(DIGRAPH + "rank SEG >> *NG\npredict /ongo/", "utf-8")
    assert '"/o n g o/"' in json.dumps(cli("eval", tmp_path / "g.ot", "o n g o", "--json").json)
    assert '"/ongo/"' in json.dumps(cli("eval", tmp_path / "g.ot", "o ng o", "--json").json)


@pytest.mark.parametrize("line", ["/{a}{b}/ -> [{a}{b}]", "/{a}go/ -> faithful"])
def test_no_symbol_lies_across_two_cells(listed, line):
    assert listed(DIGRAPH, line, "a,b\no n,go\n").tableaux.marks.tolist() == [[4, 0]]


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("/{2}/ -> faithful", "mopi\tm o p i\nlam\tl a m\n"),
        ("/{1}/ -> [{2}]", "mopi,m o p i\nlam,l a m,a note\n"),
        ("/{1}/ -> faithful", "mopi\nlam\n"),
        ("/{2}/ -> faithful {1}", "2\tmopi\n1\tlam\n"),
        ("/{1}/ -> faithful", "id\t1\n7\tmopi\n8\tlam\n"),
        ("/{word}/ -> [{2}]", "word\t\nmopi\tmopi\nlam\tlam\n"),
    ],
)
def test_columns_by_number(listed, line, rows):
    assert listed(FINAL, line, rows).tableaux.marks.tolist() == [[0], [1]]


@pytest.mark.parametrize(
    ("line", "rows", "message"),
    [
        ("/{1}/ -> faithful", "ipa\nmopi\nlam\n", "looks like the name of a column"),
        ("/{1}/ -> faithful", "pal\tsize\nmopi\t4\nlam\t3\n", "looks like the name of a column"),
        ("/{1}/ -> faithful", "noun\nmopi\nlam\n", "if this row is a header"),
        ("/{ipa}/ -> faithful", "lam\nipa\nmopi\n", "stands above the header"),
        ("/{3}/ -> faithful", "mopi\tmopi\n", "its last column is {2}"),
        ("/{word}/ -> faithful", "mopi\nlam\n", "number the columns"),
        ("/{1}/ -> faithful", "mopi lam\n", "does not just separate segments"),
        ("/{1}/ -> faithful", "ma¹.la³\n", "structure that an input cannot have"),
        ("/{w}/ -> faithful", "w,n\nmopi,3\n", "each row would count once"),
        ("/{w}/ -> faithful {n}", "w\tn\nmopi\t1.200\nlam\t300\n", "1200"),
    ],
)
def test_lists_with_two_readings_are_refused(listed, line, rows, message):
    with pytest.raises(OtdslError) as caught:
        listed(FINAL, line, rows)
    assert message in str(caught.value)


def test_a_word_that_is_spelled_like_the_header_is_kept(listed):
    assert heard(listed(FINAL, "/{ipa}/ -> faithful", "ipa\nlam\nipa\n")) == ["lam", "ipa"]
    assert heard(listed(FINAL, "/{word}/ -> faithful", "word\nlam\nword\nipa\n")) == ["lam", "ipa"]


@pytest.mark.parametrize("output", ["[{ipa}]", "faithful"])
def test_the_input_drops_the_boundaries_and_the_output_keeps_them(listed, output):
    study = listed(SYLLABLES, "/{ipa}/ -> " + output, "ipa\nˈto.mik\nmi.ˈko\nˈtom.ik\n")
    assert study.tableaux.inputs == ["/tˈomik/", "/mikˈo/"]
    assert heard(study) == ["ˈto.mik", "mi.ˈko", "ˈtom.ik"]


def test_boundaries_are_dropped_where_gen_builds_none(listed):
    assert heard(listed(FINAL, "/{1}/ -> faithful", "(mo.pi)\nl a . m a\n")) == ["mopi", "lama"]


def test_a_letter_saved_as_a_question_mark_is_refused(listed):
    with pytest.raises(OtdslError, match="lost when the list was saved"):
        listed(GLOTTAL, "/{ur}/ -> [{sr}]", "ur,sr\nta?,ta?\n?a?,?a?\n")


@pytest.mark.parametrize(
    ("grammar", "rows"),
    [
        (GLOTTAL, "ta?\nʃa\n"),
        (GLOTTAL.replace("ʃ ŋ ", ""), "ta?\nta\n"),
        (GLOTTAL + "allow question-mark\n", "ta?\nta\n"),
    ],
)
def test_a_question_mark_that_can_only_be_a_glottal_stop(listed, grammar, rows):
    assert listed(grammar, "/{1}/ -> faithful", rows).tableaux.marks.tolist() == [[1], [0]]


def test_a_list_with_no_header_does_not_lose_its_counts(listed):
    with pytest.raises(otdsl.OtdslError, match="each row would count once"):
        listed(FINAL, "/{1}/ -> faithful", "mop\t12\nlima\t3\n")
    assert listed(FINAL, "/{2}/ -> faithful", "1\tmop\n2\tlima\n").observations.counts.tolist() == [1, 1]


def test_percentages_and_counts_do_not_mix(listed):
    line = "/{word}/ -> faithful {count}"
    with pytest.raises(otdsl.OtdslError, match="other rows have counts"):
        listed(FINAL, line, "word\tcount\nmop\t30%\nlima\t70\n")
    assert listed(FINAL, line, "word\tcount\nmop\t30%\nlima\t70%\n").observations.counts.tolist() == [0.3, 0.7]
