import random
import re
from pathlib import Path

import pytest

from otdsl.api.compiling import compile_source
from otdsl.diagnostics import OtdslError, Source
from otdsl.editor.features.respelling import respell
from otdsl.engines.protocol import Budget
from otdsl.syntax.formatter import format_source, tokens
from otdsl.syntax.parser import parse

UNTIDY = """

 alphabet ipa{p  t\ta};
gen{   // the steps
delete   segment up to 1;
        parse σ as ( C )V(C)
 either{swap C}or{
 insert "t" up to 1
     }
   }



constraint ONSET :mark every σ
where it is without an onset
constraint *NO-CODA:mark every σ with a coda,once per V
rank ONSET>>
      *NO-CODA
// lowest
>>MAX
data {
/pa/->[pa]  2~[pat]
// a remark
/pat̪a/+/a/ ->[pa.ta]
}
tableau "x" {
||A|"b|c"|
|->one|*||
|three||*!|   // why
}"""
TIDY = """\
alphabet ipa { p t a }
gen {  // the steps
  delete segment up to 1
  parse σ as (C) V (C)
  either { swap C } or {
    insert "t" up to 1
  }
}

constraint ONSET:    mark every σ
  where it is without an onset
constraint *NO-CODA: mark every σ with a coda, once per V
rank ONSET >>
  *NO-CODA
  // lowest
  >> MAX
data {
  /pa/         -> [pa] 2 ~ [pat]
  // a remark
  /pat̪a/ + /a/ -> [pa.ta]
}
tableau "x" {
  |          | A | "b|c" |
  | -> one   | * |       |
  |    three |   | *!    |  // why
}
"""


def tidy(text):
    return format_source(Source("a.ot", text))


def test_spaces_indentation_and_columns():
    assert tidy(UNTIDY) == TIDY == tidy(TIDY)
    assert tidy(UNTIDY.replace("\n", "\r\n")) == TIDY.replace("\n", "\r\n")


def test_expect_lines_are_a_table_only_where_the_author_began_one():
    plain = "expect /a/ -> [a]\nexpect /apa/ -> [apa]\nexpect /pa/ -> [pa]\n"
    assert tidy(plain) == plain
    assert tidy(plain.replace("/a/", "/a/ ")) == plain.replace("/a/", "/a/  ").replace("/pa/", "/pa/ ")


def test_the_label_of_a_typed_tableau_keeps_its_spelling():
    assert tidy('tableau "a+b" {}\nexpect   a+b->"c"').endswith('expect a+b -> "c"\n')


def test_any_spacing_settles_at_once_and_loses_nothing(bundled):
    chance = random.Random(1)
    for path in [Path(__file__).with_name("everything.ot"), *bundled]:
        text = path.read_text("utf-8")
        for token in reversed(list(tokens(parse(Source("a.ot", text))))):
            if text[token.start - 1] == " ":
                text = text[: token.start] + chance.choice(["", "", " ", "\t  "]) + text[token.start :]
        once = tidy(text)
        assert tidy(once) == once, path.name
        assert re.sub(r"\s", "", once) == re.sub(r"\s", "", text)


def test_a_change_of_meaning_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("otdsl.syntax.formatter.aligned", lambda lines, apart: ["rank B >> A"])
    (file := tmp_path / "a.ot").write_text("rank A>>B")
    ended = cli("fmt", file)
    assert ended.status == 2 and "would change its meaning" in ended.err and file.read_text() == "rank A>>B"


def test_the_command(cli, tmp_path):
    (file := tmp_path / "a.ot").write_bytes("\ufeffrank A>>B\r\n".encode())
    (broken := tmp_path / "0.ot").write_text("rank  >>")
    assert cli("fmt", "--check", file)[:2] == (1, f"{file} would change\n")
    assert "+rank A >> B" in cli("fmt", "--diff", file).out and b"A>>B" in file.read_bytes()
    assert cli("fmt", tmp_path).status == 2 and broken.read_text() == "rank  >>"
    assert file.read_bytes() == "\ufeffrank A >> B\r\n".encode()
    assert cli("fmt", "--check", file).status == 0
    assert cli("fmt", tmp_path / "none.ot").status == 2


@pytest.mark.parametrize(
    ("plain", "fine"),
    [
        (
            "alphabet syllables\ngen { delete syl; parse Ft of any syl }\nuse ALIGN-L(Ft, syl)\n"
            "expect /s'ss/ -> [(s1's2)] ~ [0] // syl\n",
            "alphabet syllables\ngen { delete σ; parse Ft of any σ }\nuse ALIGN-L(Ft, σ)\n"
            "expect /σˈσσ/ -> [(σ₁ˈσ₂)] ~ [∅] // syl\n",
        ),
        (
            "alphabet ipa { s n a }\nlexicon { root mora /sa:n^/ }\ngen { delete mora; link V on V }\n"
            "expect mora -> [sa^1na^1]\n",
            "alphabet ipa { s n a }\nlexicon { root mora /saːnμ/ }\ngen { delete μ; link V on V }\n"
            "expect mora -> [sa¹na¹]\n",
        ),
        ("alphabet { a1 s }\npredict /sa1/\n", "alphabet { a1 s }\npredict /sa1/\n"),
    ],
)
def test_respelling(plain, fine):
    assert respell(Source("a.ot", plain), False) == fine
    assert respell(Source("a.ot", fine), True) == plain


def test_respelling_keeps_every_mark(grammars):
    def marks(path, text):
        analysis = compile_source(Source(str(path), text), Budget())
        return list(analysis.tableaux.inputs), analysis.tableaux.marks.tobytes(), analysis.observations.matches.tolist()

    changed = 0
    for path in sorted(grammars.glob("*.ot")):
        text = path.read_text("utf-8")
        if (plain := respell(Source(str(path), text), True)) != text:
            changed += 1
            assert marks(path, plain) == marks(path, text) == marks(path, respell(Source(str(path), plain), False))
    assert changed > 5


def test_respelling_needs_a_file_without_errors():
    with pytest.raises(OtdslError, match="unknown symbol"):
        respell(Source("a.ot", "alphabet cv\npredict /s/"), False)
