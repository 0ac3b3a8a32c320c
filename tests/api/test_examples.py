"""The Python API, through the examples and the page that documents it."""

import re
import runpy
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient

import otdsl

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_dutch(capsys):
    runpy.run_path(str(ROOT / "examples/dutch_truncation.py"))
    assert "trial 50: (ˈσ₁σ₃) 100%" in capsys.readouterr().out
    assert Path("dutch.png").read_bytes().startswith(b"\x89PNG")
    assert otdsl.load("dutch_learned.ot").eval("/ˈσσ/").predictions["/ˈσσ/"] == {"(ˈσσ)": 1.0}


def test_hebrew(capsys):
    runpy.run_path(str(ROOT / "examples/hebrew_plurals.py"))
    assert "{'ʃalonót': 0.67, 'ʃaloním': 0.33}" in capsys.readouterr().out
    assert [len(clone.items) for clone in otdsl.load("hebrew_learned.ot").model.clones] == [2, 1]


def test_notebook():
    notebook = NotebookClient(nbformat.read(ROOT / "examples/tour.ipynb", 4), timeout=300).execute()
    shown = [cell.outputs[-1]["data"]["text/html"] for cell in notebook.cells if cell.cell_type == "code"]
    assert all(word in shown[2] for word in ("<table", "☞", "dap"))


def test_the_page():
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)), names)
    assert names["marks"].shape == (20, 4)
    assert Path("tableaux.docx").exists()


def test_every_result_has_every_face():
    study = otdsl.example("ilokano_hiatus")
    tested = otdsl.example("final_devoicing")
    results = [study.compile(), study.eval(), study.learn("gla"), tested.test(), tested.explain(), tested.typology()]
    for result in [*results, study.why("/paʔlak/", "[paʔ.lak]")]:
        assert result.to_json()["version"] == otdsl.__version__
        assert len(result.to_frame()) > 0
        page = BeautifulSoup(result._repr_html_(), "html.parser")
        printed, shown = (
            set(re.findall(r"[^\W\d_]{3,}", text)) for text in (re.sub(r"\w+…", "", repr(result)), page.get_text(" "))
        )
        assert len(printed) > 2
        assert printed <= shown


def test_errors_carry_their_places():
    with pytest.raises(otdsl.OtdslError, match=r"grammar\.ot:2:26: unknown name Q"):
        otdsl.loads("alphabet cv\nconstraint A: mark every Q\npredict /CV/")
