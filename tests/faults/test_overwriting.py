"""No command or method loses a user's file."""

from pathlib import Path

import pytest

import otdsl

TABLE = ",,,NoCoda,Max\npat,pa,1,0,1\n,pat,0,1,0\n"  # invented
WRITERS = [
    *(("compile", "-o", f"out.{end}") for end in ("ot", "csv", "txt", "json", "OTGrammar", "Distributions", "Strings")),
    *(("eval", "-o", f"out.{end}") for end in ("tex", "typ", "html", "md", "docx")),
    *(("explain", "-o", f"out.{end}") for end in ("svg", "pdf", "png", "dot", "tex", "docx")),
    *(("typology", "-o", f"out.{end}") for end in ("txt", "json", "csv")),
    ("learn", "--save", "out.ot"),
    ("learn", "--report", "out.html"),
    ("learn", "--csv", "out.csv"),
    ("learn", "--plot", "out.png"),
]
METHODS = {
    "compile.csv": lambda study, path, **force: study.compile(output=path, **force),
    "eval.tex": lambda study, path, **force: study.eval().save(path, **force),
    "explain.dot": lambda study, path, **force: study.explain().save(path, **force),
    "typology.csv": lambda study, path, **force: study.typology().save(path, **force),
    "save.ot": lambda study, path, **force: study.learn().save(path, **force),
    "plot.svg": lambda study, path, **force: study.learn().plot(path, **force),
    "report.html": lambda study, path, **force: study.learn().report(path, **force),
    "table.csv": lambda study, path, **force: study.learn().write_csv(path, **force),
    "new.ot": lambda study, path, **force: otdsl.new("hand_tableau", path, **force),
}


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)


@pytest.mark.parametrize(("command", "option", "name"), WRITERS)
def test_a_command_replaces_only_its_own_unedited_output(command, option, name, cli):
    arguments, path = (command, "t.csv", option, name), Path(name)
    path.write_text("mine")
    refused = cli(*arguments)
    assert (refused.status, path.read_text()) == (2, "mine")
    assert "--force" in refused.err
    assert cli(*arguments, "--force").status == 0
    assert path.read_bytes() != b"mine"

    Path("t.csv").write_text(TABLE.replace("pa", "ta").replace("Max", "MaxC"))
    assert cli(*arguments).status == 0

    edited = path.read_bytes() + b"\n"
    path.write_bytes(edited)
    assert (cli(*arguments).status, path.read_bytes()) == (2, edited)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_needs_force(name):
    study, path = otdsl.load("t.csv"), Path(name)
    path.write_text("mine")
    with pytest.raises(otdsl.OtdslError, match="force=True"):
        METHODS[name](study, path)
    assert path.read_text() == "mine"
    METHODS[name](study, path, force=True)
    METHODS[name](study, path)
    assert path.read_bytes() != b"mine"


def test_force_does_not_reach_an_input(cli):
    assert cli("compile", "t.csv", "-o", "t.csv", "--force").status == 2
    assert Path("t.csv").read_text() == TABLE


def test_a_copied_or_tidied_grammar_is_the_users_own(cli):
    cli("new", "hand_tableau", "copied.ot")
    Path("tidied.ot").write_text("constraint   A: by hand")
    assert "tidied" in cli("fmt", "tidied.ot").out
    assert cli("compile", "t.csv", "-o", "copied.ot").status == 2
    assert cli("compile", "t.csv", "-o", "tidied.ot").status == 2


def test_a_grammar_without_data_leaves_the_data_beside_it(cli, grammars):
    cli("compile", "t.csv", "-o", "study.OTGrammar")
    before = Path("study.PairDistribution").read_bytes()
    ended = cli("compile", grammars / "final_devoicing.ot", "-o", "study.OTGrammar", "--force")
    assert (ended.status, Path("study.PairDistribution").read_bytes()) == (0, before)
    assert "study.PairDistribution is no part of this export" in ended.err


@pytest.mark.parametrize(
    ("named", "unnamed"),
    [("s.OTGrammar", "s.PairDistribution"), ("s.Strings", "s.OTGrammar"), ("s.txt", "FilesFors/sAPriori.txt")],
)
def test_even_force_spares_a_file_that_was_not_named(named, unnamed, cli):
    Path("fixed.txt").write_text("\tMax\nNoCoda\t1\n")
    Path(unnamed).parent.mkdir(exist_ok=True)
    Path(unnamed).write_text("mine")
    ended = cli("compile", "t.csv", "--apriori", "fixed.txt", "-o", named, "--force")
    assert (ended.status, Path(unnamed).read_text(), Path(named).exists()) == (2, "mine", False)


def test_the_data_of_another_analysis_are_not_replaced_unasked(cli, grammars):
    cli("compile", "t.csv", "-o", "s.OTGrammar")
    other = ("compile", grammars / "turkish_voicing.ot", "-o", "s.OTGrammar")
    assert "made from another analysis" in cli(*other).err
    assert cli(*other, "--force").status == 0


def test_new_spares_the_files_that_a_grammar_needs(cli):
    Path("turkish_voicing.ot").write_text("mine")
    assert cli("new", "turkish_voicing_indexed", "--force").status == 2
    assert Path("turkish_voicing.ot").read_text() == "mine"


def test_without_its_record_a_command_still_writes(cli, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(Path("t.csv").absolute()))  # no folder can be made there
    assert [cli("compile", "t.csv", "-o", "out.ot").status for _ in range(2)] == [0, 0]
