"""Writes that happen whole or not at all, and never over an input or, unasked, over a user's work."""

import os
import re
import stat
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from otdsl.diagnostics import error
from otdsl.files import ledger
from otdsl.files.reading import reason

STANDARD_OUTPUT = Path("-")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, RuntimeError) as problem:
        raise error("cannot-write", f"cannot write {path}: {reason(problem)}") from None


def _descriptor(path: Path) -> int | None:
    """Return the open file that a path stands for. To replace what lies behind it would lose what `>>` keeps."""
    name = os.path.abspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def is_stream(path: Path) -> bool:
    """Tell whether a path is `-`, a device or a pipe, which is written as it stands."""
    if path == STANDARD_OUTPUT or _descriptor(path) is not None:
        return True
    return os.path.exists(path) and not path.is_file() and not path.is_dir()


def check_place(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs under any name."""
    if path == STANDARD_OUTPUT:
        return
    with _writing(path):
        if path.is_file() and any(os.path.exists(other) and path.samefile(other) for other in inputs):
            raise error(
                "would-overwrite", f"{path} is an input, so otdsl will not write over it", hint="choose another name"
            )
        if is_stream(path):
            return
        folder = path.resolve().parent
        if path.is_dir():
            raise error("cannot-write", f"cannot write {path}: it is a folder", hint="name a file inside it")
        if not folder.is_dir():
            raise error("cannot-write", f"cannot write {path}: there is no folder {folder}")
        if not os.access(folder, os.W_OK | os.X_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise error("cannot-write", f"cannot write {path}: it, or its folder, is read-only")


def _would_lose(path: Path, data: bytes | None = None) -> bool:
    """Tell whether a file holds anything but the data that are to be written to it."""
    with _writing(path):
        if is_stream(path) or not path.exists() or path.stat().st_size == 0:
            return False
        return data is None or path.stat().st_size != len(data) or path.read_bytes() != data


def _refuse_work(path: Path) -> None:
    if not ledger.is_own(path):
        message = f"{path} already exists, and may hold your own work"
        hint = "choose another name, or replace it with --force (in Python, force=True)"
        raise error("would-overwrite", message, hint=hint)


def _refuse_unnamed(path: Path, source: Path | None, force: bool) -> None:
    """A file that the user did not name is replaced only if it is otdsl's own output."""
    if not ledger.is_own(path):
        message = f"this would also replace {path}, which may hold your own work"
        raise error("would-overwrite", message, hint="move that file, or choose another name")
    if not force and not ledger.is_own(path, source):
        message = f"this would also replace {path}, which otdsl made from another analysis"
        hint = "choose another name, or replace it with --force (in Python, force=True)"
        raise error("would-overwrite", message, hint=hint)


def check_writable(path: str | Path, inputs: Iterable[str | Path] = (), *, force: bool = False) -> None:
    """Refuse, before a long job, a path that `write_file` would refuse after it."""
    check_place(Path(path), inputs)
    if not force and _would_lose(Path(path)):
        _refuse_work(Path(path))


def write_file(
    path: str | Path, content: str | bytes, *, inputs: Sequence[str | Path] = (), force: bool = False
) -> None:
    """Write a file whole or not at all. Text is written as UTF-8."""
    write_files({Path(path): content}, inputs=inputs, force=force)


def write_files(
    contents: Mapping[Path, str | bytes],
    *,
    inputs: Sequence[str | Path] = (),
    force: bool = False,
    unnamed: Collection[Path] = (),
) -> None:
    """Write files that belong together: none is replaced until all are on the disk.

    `inputs` are the files that they were made from, the analysis first. Without inputs they are not output that could
    be made again, and count as the user's work from then on. `unnamed` are those that the user did not name, whose
    folders are made if need be.
    """
    source = Path(inputs[0]) if inputs else None
    files = {path: _encoded(content) for path, content in contents.items()}
    for path, data in files.items():
        if path in unnamed and not os.path.exists(path.parent):
            continue
        check_place(path, inputs)
        if not _would_lose(path, data):
            continue
        if path in unnamed:
            _refuse_unnamed(path, source, force)
        elif not force:
            _refuse_work(path)
    for path in unnamed:
        with _writing(path):
            path.parent.mkdir(exist_ok=True)
    streams = [path for path in files if is_stream(path)]
    for path in streams:
        _write_stream(path, contents[path])
        del files[path]
    _replace(files)
    if source:
        for path, data in files.items():
            ledger.record(path, data, source)


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def _write_stream(path: Path, content: str | bytes) -> None:
    if path != STANDARD_OUTPUT:
        descriptor = _descriptor(path)
        with _writing(path), open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            stream.write(_encoded(content))
    elif isinstance(content, str):
        sys.stdout.write(content)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)


def _replace(files: Mapping[Path, bytes]) -> None:
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            with _writing(path):
                drafts[path] = path.resolve().with_name(f".otdsl-{os.urandom(6).hex()}.part")
                with drafts[path].open("xb") as file:
                    with suppress(OSError):  # the file may be new, or its disk may keep no permissions
                        drafts[path].chmod(stat.S_IMODE(path.stat().st_mode))
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            with _writing(path):
                draft.replace(path.resolve())
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
