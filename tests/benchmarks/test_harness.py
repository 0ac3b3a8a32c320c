import sys

import pytest

from benchmarks import inputs, logic, praat_peer, report
from benchmarks.__main__ import JOBS, measure
from benchmarks.measure import Wrong, run


@pytest.fixture
def small(monkeypatch):
    """The RCD job on a small table, with each side run once."""
    monkeypatch.setattr("benchmarks.measure.MAX_REPEATS", 1)
    monkeypatch.setattr(logic, "CORPUS", None)
    monkeypatch.setattr(inputs, "large", lambda: inputs.table(20, 5, 6))
    return {"rcd": JOBS["rcd"]}


def test_a_job_gives_rows_and_one_without_praat_is_skipped(small, monkeypatch):
    monkeypatch.setattr(praat_peer, "PROGRAM", None)
    text, right = measure(small | {"gla-dutch": JOBS["gla-dutch"]})
    assert right
    assert text.count("running RCD | plain Python |") == 2
    assert text.endswith("- `gla-dutch`: skipped: Praat is not installed\n")


def test_a_peer_that_disagrees_gives_no_row(small, monkeypatch):
    rcd = logic.plain.rcd
    monkeypatch.setattr(logic.plain, "rcd", lambda table: rcd(table)[::-1])
    text, right = measure(small)
    assert not right
    assert text.startswith("- `rcd`: wrong: strata")


def test_a_command_has_its_own_peak_memory_and_must_succeed():
    held = b"x" * 200_000_000
    assert 50 < run(sys.executable, "-c", "b'x' * 50_000_000", seconds=0).peak < len(held) / 2e6
    with pytest.raises(Wrong, match="ended with 3"):
        run(sys.executable, "-c", "raise SystemExit(3)")


def test_writing_replaces_only_the_generated_part(tmp_path):
    (page := tmp_path / "page.md").write_text(before := report.PAGE.read_text("utf-8"), "utf-8")
    for seconds in (1, 3):
        report.write_page(report.tables([report.Bound("a job", seconds, 10, 2)]), page)
    head, rest = page.read_text("utf-8").split(report.START)
    generated, tail = rest.split(report.END)
    assert (head, tail) == (before.split(report.START)[0], before.split(report.END)[1])
    assert generated.strip().splitlines()[4:] == ["| a job | 3 s | 10 MB | 2 s | **no** |"]
