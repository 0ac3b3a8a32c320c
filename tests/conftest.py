import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from otdsl.cli.app import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_ledger(tmp_path_factory):
    """Keep the record of the tests' output out of the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


class Ended(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process."""
    monkeypatch.setenv("COLUMNS", "120")

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ended(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def grammars():
    return Path(__file__).parent.parent / "grammars"


@pytest.fixture(scope="session")
def corpus():
    """Other people's data, which cannot be shipped. With OTDSL_REQUIRE_PROGRAMS, only OTDSL_CORPUS=none skips them."""
    folder = os.environ.get("OTDSL_CORPUS")
    if not folder and os.environ.get("OTDSL_REQUIRE_PROGRAMS"):
        pytest.fail("OTDSL_CORPUS is not set: name the folder, or set it to `none`")
    if folder in (None, "", "none"):
        pytest.skip("there is no corpus")
    assert Path(folder).is_dir(), f"{folder} is not a folder"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def lacking():
    """A test skips without a program that it needs, except in .ci/run, which installs them all."""

    def stop(name):
        if os.environ.get("OTDSL_REQUIRE_PROGRAMS"):
            pytest.fail(f"{name} is not installed")
        pytest.skip(f"{name} is not installed")

    return stop


@pytest.fixture(scope="session")
def program(lacking):
    """Find another program."""

    def find(name):
        return shutil.which(name) or lacking(name)

    return find


@pytest.fixture
def praat(program, tmp_path):
    """Run a script in real Praat, in the test's folder, and return the lines that it prints."""

    def run(script):
        (tmp_path / "run.praat").write_text(script, encoding="utf-8")
        done = subprocess.run([program("praat_nogui"), "--run", tmp_path / "run.praat"], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run
