import subprocess

import pytest

from otdsl.api.load import load_analysis
from otdsl.diagnostics import OtdslError
from otdsl.run.analysis import Analysis

# Invented data.
CLEAN = [
    ["", "", "", "*Coda", "Ident(voi,ons)", "Max"],
    ["", "", "", "*Coda", "Id", "Max"],
    ["bäd", "bät", "0.75", "1", "1", ""],
    ["", "bäd", "3", "1", "", ""],
    ["", "bä", "", "", "", "12"],
    ["tak", "tak", "1200", "2", "", ""],
    ["", "ta", "", "", "-1", "1"],
]


@pytest.fixture
def rows():
    return [list(row) for row in CLEAN]


@pytest.fixture
def save(tmp_path):
    """Save text, bytes or rows of cells."""

    def write(content, name="t.txt", separator="\t"):
        if isinstance(content, list):
            content = "".join(separator.join(row) + "\n" for row in content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def calc(program, lacking, tmp_path_factory):
    """The command for LibreOffice. It may be installed without Calc, and then converts nothing but exits with 0."""
    folder = tmp_path_factory.mktemp("calc")
    command = [program("soffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    (folder / "probe.csv").write_text("a,1\n")
    subprocess.run([*command, "--convert-to", "xlsx", "probe.csv"], cwd=folder, check=False)
    if not (folder / "probe.xlsx").exists():
        lacking("LibreOffice Calc")
    return command


@pytest.fixture
def convert(calc, tmp_path):
    """Have LibreOffice open files and save them in another format."""

    def run(suffix, *names):
        subprocess.run([*calc, "--convert-to", suffix, *names], cwd=tmp_path, check=True)

    return run


@pytest.fixture(scope="session")
def facts():
    """What must stay the same from one file to another."""

    def of(source):
        analysis = source if isinstance(source, Analysis) else load_analysis(source)
        tableaux, data = analysis.tableaux, analysis.observations
        return {
            "names": tableaux.names,
            "inputs": list(tableaux.inputs),
            "offsets": tableaux.offsets.tolist(),
            "forms": [tableaux.labels.form(row) for row in range(len(tableaux.marks))],
            "overt": tableaux.overt.tolist(),
            "marks": tableaux.marks.tolist(),
            "data": sorted((data.parses(datum).tolist(), data.counts[datum]) for datum in range(len(data))),
        }

    return of


@pytest.fixture(scope="session")
def refusal():
    """The message, with its place and hint, that opening a file ends in."""

    def of(path, read=load_analysis, **options):
        with pytest.raises(OtdslError) as raised:
            read(path, **options)
        return str(raised.value)

    return of
