import re

from docs.tools.tutorial_outputs import PAGE, follow


def test_the_tutorial_shows_the_real_outputs():
    page = PAGE.read_text("utf-8")
    real, statuses = follow(page)
    # The reader is led into a misspelling and a wrong ranking. All else succeeds.
    assert [status for status in statuses if status] == [2, 1]
    assert len(statuses) == page.count("```console")
    assert page == real, "run `python -m docs.tools.tutorial_outputs`, and check that the prose still fits"


def test_the_commands_that_it_ends_with(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = PAGE.read_text("utf-8")
    first = re.findall(r"(?s)```ot\n(.*?)```", page)[0]
    (tmp_path / "codas.ot").write_text(first.replace("corespondent", "correspondent"), "utf-8")
    commands = re.findall(r"`otdsl ([^`]+)`", page.partition("## 10.")[2])
    assert [cli(*command.split()).status for command in commands] == [0] * 5
    assert (tmp_path / "tableau.docx").exists()
