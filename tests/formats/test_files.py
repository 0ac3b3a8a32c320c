import errno
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from otdsl.diagnostics import OtdslError
from otdsl.files import reading as files
from otdsl.files.reading import read_rows, read_text, row_span
from otdsl.files.saving import write_file, write_files


def test_text_keeps_its_line_ends_and_loses_its_bom(save):
    assert read_text(save("\ufeffa\r\nσ\r")) == "a\r\nσ\r"


def test_a_grammar_that_is_not_utf8_is_refused_at_its_line(save, refusal):
    assert "t.txt:2:3: " in refusal(save("\ufeffσ\nab".encode() + b"\xe9\n"), read_text)
    assert "is not UTF-8" in refusal(save("ab".encode("utf-16")), read_text)


@pytest.mark.parametrize("read", [read_text, read_rows])
def test_files_that_hold_nothing_to_read(read, save, tmp_path, refusal):
    assert all("is empty" in refusal(save(content), read) for content in ("", " \n", "\ufeff"))
    assert f"did you mean {tmp_path / 't.txt'}?" in refusal(tmp_path / "t.text", read)
    assert "is a folder" in refusal(tmp_path, read)
    assert "plain text" in refusal(save(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), read)
    with (tmp_path / "large").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    assert "limit of 200 MB" in refusal(tmp_path / "large", read)


def test_the_limit_holds_for_what_a_workbook_unpacks_to(tmp_path, monkeypatch, refusal):
    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", " " * 2 * 10**6)
    assert "unpacks to more than the limit of 1 MB" in refusal(tmp_path / "t.xlsx", read_rows)


def test_odd_workbooks(tmp_path, save, refusal):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.append(["Invented words"])
    for sheet in (book.create_sheet("one"), book.create_sheet("two")):
        sheet.append(["word", "count"])
        sheet.append([sheet.title, 2.0])
    book.save(path)
    assert "several sheets: one, two" in refusal(path, read_rows)
    book["one"].sheet_state = "hidden"
    book.save(path)
    assert read_rows(path) == [(1, ["word", "count"]), (2, ["two", "2"])]
    assert "as a workbook" in refusal(save(path.read_bytes()[:900]), read_rows)
    book["two"]["XFD1048576"] = "stray"
    book.save(path)
    assert "reaches column XFD and row 1048576" in refusal(path, read_rows)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("word\nta, tak\n\nbad\n", [(1, ["word"]), (2, ["ta, tak"]), (4, ["bad"])]),
        ("Nouns\nword;gloss\nta ; a, b\n", [(1, ["Nouns"]), (2, ["word", "gloss"]), (3, ["ta", "a, b"])]),
        ('a,b\n"x\ny",1\nz,2\n', [(1, ["a", "b"]), (2, ["x\ny", "1"]), (4, ["z", "2"])]),
    ],
)
def test_rows_of_word_lists(content, rows, save):
    assert read_rows(save(content)) == rows


def test_a_span_points_at_its_cell():
    span = row_span("t.csv", 7, ["a\nb", "", "c"], 2)
    assert (span.text, span.source.place(span.start)[0]) == ("c", 7)


def test_writing_keeps_permissions_and_links(save, tmp_path):
    target, link = save("old"), tmp_path / "link"
    target.chmod(0o640)
    link.symlink_to(target)
    write_file(link, "σ\n", force=True)
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, "σ\n".encode(), 0o640)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_never_written_over(link, save, tmp_path):
    source = save("old")
    link(source, tmp_path / "other")
    with pytest.raises(OtdslError, match="is an input"):
        write_file(tmp_path / "other", "new", inputs=[source], force=True)
    assert source.read_text() == "old"


@pytest.mark.parametrize(("name", "message"), [(".", "is a folder"), ("no/file", "no folder"), ("x" * 300, "too long")])
def test_places_that_cannot_be_written(name, message, tmp_path):
    with pytest.raises(OtdslError, match=message):
        write_file(tmp_path / name, "new")


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_everything_as_it_was(failure, save, tmp_path, monkeypatch):
    old, synced = save("old"), []

    def fail_second(descriptor):
        synced.append(descriptor)
        if synced[1:]:
            raise failure

    monkeypatch.setattr(os, "fsync", fail_second)
    with pytest.raises(OtdslError if isinstance(failure, OSError) else KeyboardInterrupt):
        write_files({old: "new", tmp_path / "second": "new"}, force=True)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


def test_standard_output_is_added_to_and_not_replaced(save):
    log = save("kept\n")
    with log.open("a") as output:
        script = "from otdsl.files.saving import write_file; write_file('/dev/stdout', 'new')"
        subprocess.run([sys.executable, "-c", script], stdout=output, check=True)
    assert log.read_text() == "kept\nnew"
