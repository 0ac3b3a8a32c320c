"""A record of what otdsl wrote, by which it tells its own unedited output from a user's work.

Many formats have no room for a mark of their origin, so the record is kept apart, in the user's folder for program
state. If it is lost, nothing is harmed: replacing an old output then takes `--force` once.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path


def _name(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(path.resolve()))).hexdigest()


def _entry(path: Path) -> Path:
    return user_state_path("otdsl", appauthor=False) / "written" / _name(path)


def record(path: Path, data: bytes, source: Path) -> None:
    """Note that these bytes were written to a path, and from which analysis they were made."""
    entry = _entry(path)
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(f"{hashlib.sha256(data).hexdigest()} {_name(source)}", "ascii")


def is_own(path: Path, source: Path | None = None) -> bool:
    """Tell whether a file is as otdsl wrote it. With a source, it must also have been made from that analysis."""
    try:
        digest, _, origin = _entry(path).read_text("ascii", "replace").partition(" ")
        with path.open("rb") as file:
            unedited = hashlib.file_digest(file, "sha256").hexdigest() == digest
    except OSError:
        return False
    return unedited and (source is None or origin == _name(source))
