"""The formats in which tableaux go into a paper."""

from collections.abc import Callable, Sequence
from pathlib import Path

from otdsl.diagnostics import error, unknown
from otdsl.render.tableau.layout import Layout

# With the endings of their files, which serve as names too.
FORMATS = {
    "latex": ("tex",),
    "typst": ("typ",),
    "html": ("htm",),
    "markdown": ("md",),
    "word": ("docx",),
}
_NAMES = {name: format for format, endings in FORMATS.items() for name in (format, *endings)}


def choose_format(name: str | None, path: Path | None = None) -> str:
    """Return the format with this name, or else the one that a file's ending shows."""
    by_ending = _NAMES.get(path.suffix[1:].lower()) if path else None
    if name is None and by_ending:
        return by_ending
    if name is None:
        hint = f"end its name in .tex, .typ, .html, .md or .docx, or add --to with one of {', '.join(FORMATS)}"
        raise error("unknown-format", f"cannot tell which format to write to {path}", hint=hint)
    if name.lower() not in _NAMES:
        raise unknown("format", name, FORMATS)
    return _NAMES[name.lower()]


def write_layouts(
    layouts: Sequence[Layout], format: str, *, legend: Sequence[str] = (), title: str = "", fragment: bool = False
) -> str | bytes:
    """Return a whole document, or a piece to paste into one. Word's is bytes, and the others' text."""
    write: Callable[[Sequence[Layout], Sequence[str], str, bool], str | bytes]
    match choose_format(format):  # each is imported only when it is needed, since some are slow to load
        case "latex":
            from otdsl.render.backends.latex import write
        case "typst":
            from otdsl.render.backends.typst import write
        case "html":
            from otdsl.render.backends.html import write
        case "markdown":
            from otdsl.render.backends.markdown import write
        case _:
            from otdsl.render.backends.word import write
    return write(layouts, legend, title, fragment)
