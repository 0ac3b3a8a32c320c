"""Standard output and standard error, made to behave alike on every system."""

import codecs
import os
import sys
from io import BufferedWriter, RawIOBase, TextIOWrapper
from typing import TextIO

# For a terminal that lacks these signs. Those in tableaux keep their width, so that the columns stay in line.
_PLAIN_SIGNS = {
    "─": "-",
    "│": "|",
    "║": "|",
    "┆": ":",
    "┼": "+",
    "╫": "+",
    "┌": "+",
    "░": ".",
    "☞": ">",
    "✓": "+",
    "✗": "x",
    "−": "-",
    "–": "-",
    "·": ".",
    "×": "x",
    "…": "...",
    "→": "->",
    "⇒": "=>",
    "⇔": "<=>",
    "≫": ">>",
    "≥": ">=",
} | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))


def _plain_signs(problem: UnicodeError) -> tuple[str, int]:
    """Letters become escapes, since any look-alike could make two forms look the same."""
    if not isinstance(problem, UnicodeEncodeError):
        raise problem
    text = problem.object[problem.start : problem.end].translate(str.maketrans(_PLAIN_SIGNS))
    return text.encode("ascii", "backslashreplace").decode(), problem.end


def _prepared(stream: TextIO) -> TextIO:
    if not isinstance(stream, TextIOWrapper):
        return stream
    if isinstance(stream.buffer, RawIOBase):
        # Under PYTHONUNBUFFERED, Python takes a write that was cut short for a whole one.
        stream = TextIOWrapper(BufferedWriter(stream.buffer), stream.encoding, line_buffering=True)
    if stream.isatty():
        stream.reconfigure(errors="otdsl-plain-signs")
    else:  # a file or a pipe gets the same bytes everywhere
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    return stream


def prepare_streams() -> None:
    """Python gives None for a stream that was closed before it started. Standard output is then left so."""
    codecs.register_error("otdsl-plain-signs", _plain_signs)
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    sys.stderr = _prepared(sys.stderr)
    sys.stdout = _prepared(sys.stdout)


def silence(stream: TextIO) -> None:
    """Drop what a failed stream still holds, which Python would try to write again on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
