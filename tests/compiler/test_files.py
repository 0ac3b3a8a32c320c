"""Imports, `extend`, and the ways in which people type and save a grammar."""

import unicodedata

import pytest

from otdsl.api.load import load_analysis
from otdsl.diagnostics import OtdslError
from otdsl.grammar.models import Ranking, Values
from otdsl.syntax.restating import restate

BASE = """alphabet ipa { p b a }
gen { change voice of stop }
constraint *B: mark every [+voice] stop
use IDENT(voice)
rank *B >> IDENT(voice)
data { /ab/ -> [ap] 3 }
expect /ba/ -> [pa]
predict /aba/
learn rcd { }
"""


def summary(analysis):
    tableaux, data = analysis.tableaux, analysis.observations
    forms = [tableaux.labels.form(c) for c in range(len(tableaux.marks))]
    return tableaux.names, list(tableaux.inputs), forms, tableaux.marks.tolist(), data.matches.tolist(), analysis.model


def test_extend_takes_all_but_expect_and_predict(load):
    analysis = load('extend "base.ot"\ndata { /bab/ -> [pap] }', base_ot=BASE)
    assert analysis.tableaux.inputs == ["/ab/", "/bab/"]
    assert analysis.model == Ranking(((0,), (1,)))
    assert analysis.learning.learner.text == "rcd"
    assert [path.name for path in analysis.files] == ["main.ot", "base.ot"]


def test_later_statements_replace_inherited_ones(load):
    text = 'model hg { *B: 1; IDENT(voice): 2 }\nextend "base.ot"\nlearn bcd\nconstraint *B: mark every "p"'
    analysis = load(text, base_ot=BASE)
    assert analysis.model == Values("hg", (1.0, 2.0))
    assert analysis.learning.learner.text == "bcd"
    assert analysis.tableaux.marks.tolist() == [[0, 0], [1, 1]]
    assert "replaced" not in [warning.code for warning in analysis.warnings]


def test_import_adds_nothing_to_con(load):
    analysis = load('import "base.ot"\nconstraint C1: mark every C\npredict /ab/', base_ot=BASE)
    assert (analysis.tableaux.names, len(analysis.tableaux.marks), analysis.model) == (["C1"], 1, None)
    assert load('import "base.ot"\nuse *B\npredict /ab/').tableaux.marks.tolist() == [[1]]


def test_two_imports_that_disagree(load):
    text = 'alphabet cv\nimport "a.ot"\nimport "b.ot"\nconstraint A: mark every thing\npredict /CV/'
    with pytest.raises(OtdslError, match="different definitions"):
        load(text, a_ot="define thing: C", b_ot="define thing: V")
    assert load(text + "\ndefine thing: segment").tableaux.marks.tolist() == [[2]]


def test_imports_nest_to_the_limit(load):
    def chain(depth):
        files = {f"f{n}_ot": f'import "f{n + 1}.ot"' for n in range(1, depth)} | {f"f{depth}_ot": "alphabet cv"}
        return load('import "f1.ot"\nconstraint A: mark every C\npredict /CV/', **files)

    assert chain(50).tableaux.marks.tolist() == [[1]]
    with pytest.raises(OtdslError, match="more than 50"):
        chain(51)


def test_descriptions_and_schemas_nest_to_the_limit(load):
    def nested(depth):
        return load(f"alphabet cv\npredict /CV/\nconstraint A: mark every C{' not after a (C' * depth}{')' * depth}")

    def chained(depth):
        links = "".join(f"constraint A{n + 1} = A{n} only for /CV/\n" for n in range(depth))
        return load(f"alphabet cv\npredict /CV/\nconstraint A0: mark every C\n{links}")

    for build in (nested, chained):
        assert build(47).tableaux.marks[0, -1] == 1
        with pytest.raises(OtdslError, match="more than 50"):
            build(51)


def test_definitions_that_double_are_refused(load):
    doubling = "\n".join(f"define d{n + 1}: d{n} d{n}" for n in range(40))
    with pytest.raises(OtdslError, match="written out"):
        load(f"alphabet cv\ndefine d0: C\n{doubling}\nconstraint A: mark every d40\npredict /CV/")


def test_a_restated_grammar_works_from_another_folder(load, tmp_path):
    analysis = load('extend "base.ot"\nrank IDENT(voice) >> *B\npredict /bb/\n', base_ot=BASE)
    (tmp_path / "out").mkdir()
    saved = tmp_path / "out" / "saved.ot"
    saved.write_text(restate(analysis.run.grammar.syntax, saved), "utf-8")
    assert saved.read_text("utf-8") == 'extend "../base.ot"\npredict /bb/\n'
    assert load_analysis(saved).tableaux.inputs == ["/ab/", "/bb/"]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.replace("\n", " \t\n\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("->", "→").replace(">>", "≫"),
        lambda text: text.replace("->", "–>").replace('"ʔ"', "“ʔ”").replace("-cg", "−cg"),
        lambda text: text.replace("ʔa", "?a").replace("parse σ", "parse syl").replace("every σ", "every syl"),
        lambda text: text.replace("gen {", "gen\n{").replace("\n  >>", " >>\n  "),
        lambda text: unicodedata.normalize("NFD", text).rstrip(),
    ],
)
def test_other_ways_to_type_and_save(load, grammars, retype):
    text = (grammars / "ilokano_hiatus.ot").read_text("utf-8")
    assert summary(load(retype(text))) == summary(load(text))


def test_ascii_spellings(load):
    def grammar(σ, μ, form, name):
        steps = f"gen {{ delete {σ}; parse Ft of 1..2 {σ} headed; parse PrWd headed }}"
        rest = f"constraint A: mark every Ft with 2 {μ}".replace("with", "with exactly")
        return f"alphabet syllables\n{steps}\n{rest}\nuse MAX(σ)\nrank A >> {name}\ndata {{ {form} }}"

    plain = load(grammar("syl", "mora", "/'sssH/ -> [(`s1s3)('H)]", "MAX( syl )"))
    assert summary(plain) == summary(load(grammar("σ", "μ", "/ˈσσσH/ -> [(ˌσ₁σ₃)(ˈH)]", "MAX(σ)")))
    assert [plain.tableaux.labels.form(c) for c in plain.observations.matches] == ["(ˌσ₁σ₃)(ˈH₄)"]


def test_features_from_a_table(load):
    table = "My features\n\nsymbol;syllabic;voice;place\np;-;-;lab\nb;-;+;lab\na;+;;\n"
    text = 'alphabet from "f.csv"\ngen { change voice of C }\nconstraint A: mark every [voice=0] V\n'
    analysis = load(text + "constraint B: mark every [+voice, place=lab]\npredict /ap/", f_csv=table)
    assert summary(analysis)[2:4] == (["ap", "ab"], [[1, 0], [1, 1]])


@pytest.mark.parametrize(
    ("line", "inputs"),
    [
        ("alphabet syllables\npredict every input of 1..2 σ", "L H LL LH HL HH"),
        ('alphabet syllables\npredict every input of 3 "σ"', "σσσ"),
        ("alphabet cv\npredict every input of 0..1 segment", "∅ C V"),
        ("alphabet ipa { p t a }\npredict every input as (C) V or V V", "pa ta a aa"),
    ],
)
def test_every_input(load, line, inputs):
    assert load(line + "\nconstraint A: mark every PrWd").tableaux.inputs == [f"/{form}/" for form in inputs.split()]


def test_faithful_is_the_identity(load):
    text = (
        'alphabet ipa { p a }\ngen { delete C; insert "p" up to 1; parse σ as (C) V (C) }\ndata { /apa/ -> faithful }'
    )
    analysis = load(text + "\nconstraint NOCODA: mark every coda")
    assert [analysis.tableaux.labels.form(c) for c in analysis.observations.matches] == ["a.pa"]
    with pytest.raises(OtdslError, match="both faithful"):
        load(text + "\nconstraint NOCODA: mark every coda\nconstraint NOONSET: mark every onset")


def test_typed_marks_beside_computed_ones(load):
    table = 'tableau "ab" {\n| | count | *B | LEX |\n| ab | 1 | * | |\n| [ap] | 3.5 | | 2 |\n}'
    analysis = load("\n".join([*BASE.splitlines()[:3], "faithfulness constraint LEX: by hand", table]))
    assert analysis.tableaux.marks.tolist() == [[1, 0], [0, 2]]
    assert analysis.observations.counts.tolist() == [1, 3.5]
    assert [constraint.kind for constraint in analysis.tableaux.constraints] == ["markedness", "faithfulness"]
