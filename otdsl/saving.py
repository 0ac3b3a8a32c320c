"""Writes that happen whole or not at all, and never over an input."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from otdsl.diagnostics import error
from otdsl.files import reason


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
    """Tell whether a path is a device or a pipe, which is written as it stands."""
    return _descriptor(path) is not None or (os.path.exists(path) and not path.is_file() and not path.is_dir())


def check_writable(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs under any name."""
    path = Path(path)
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


def write_file(path: str | Path, content: str | bytes, *, inputs: Iterable[str | Path] = ()) -> None:
    """Write a file whole or not at all, and never over an input. Text is written as UTF-8."""
    write_files({Path(path): content}, inputs=inputs)


def write_files(contents: dict[Path, str | bytes], *, inputs: Iterable[str | Path] = ()) -> None:
    """Write files that belong together: none is replaced until all are on the disk."""
    inputs = list(inputs)
    for path in contents:
        check_writable(path, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
            with _writing(path):
                if is_stream(path):
                    descriptor = _descriptor(path)
                    with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
                        stream.write(data)
                    continue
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
