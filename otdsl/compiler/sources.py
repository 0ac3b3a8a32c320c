"""A file with all that it imports and extends."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from otdsl.compiler.problems import Problems
from otdsl.diagnostics import OtdslError, Source, Span, error, unknown
from otdsl.files import read_text
from otdsl.syntax import tree
from otdsl.syntax.names import quote, unquote_path
from otdsl.syntax.parser import MAX_NESTING, parse

LIBRARY = Path(__file__).parent.parent / "library"
Reader = Callable[[Path, Span | None], str]
S = TypeVar("S")

_DEFINITIONS = (tree.Define, tree.Constraint, tree.Scale)
_DECLARATIONS = (tree.Alphabet, tree.Feature, tree.Attribute, tree.Option, tree.Lexicon)
_NOT_INHERITED = (tree.Expect, tree.Predict, tree.PredictEvery)


def library_names() -> list[str]:
    return sorted(path.stem for path in LIBRARY.glob("*.ot") if path.stem != "prelude")


@cache
def library_file(name: str) -> tree.File:
    path = LIBRARY / f"{name}.ot"
    return parse(Source(str(path), path.read_text("utf-8")))


def in_library(span: Span | None) -> bool:
    return span is not None and Path(span.source.name).parent == LIBRARY


def beside(word: tree.Word) -> Path:
    """Return a path as written in a file, which is relative to that file."""
    return Path(word.span.source.name).parent / unquote_path(word.span.text)


class Program(NamedTuple):
    main: tree.File
    statements: list[tree.Statement]  # the file's own, and those that it takes over, in order
    imported: list[tree.Statement]  # definitions and fixed rankings, which add nothing to CON
    files: list[Path]

    def of(self, kind: type[S]) -> list[S]:
        return [statement for statement in self.statements if isinstance(statement, kind)]

    def restate(self, path: Path) -> str:
        """Return the main file without its model, and with its paths as seen from `path`."""
        text = self.main.source.text
        for span, replacement in reversed(list(self._edits(path))):
            head, tail = text[: span.start], text[span.end :]
            whole_line = not replacement and head.endswith("\n")
            text = head + replacement + (tail.removeprefix("\r").removeprefix("\n") if whole_line else tail)
        return text.replace("\r\n", "\n").rstrip() + "\n"

    def _edits(self, path: Path) -> Iterator[tuple[Span, str]]:
        for statement in self.main.statements:
            match statement:
                case tree.Rank(always=False) | tree.Model() | tree.Clone() | tree.Mask():
                    yield statement.span, ""
                case tree.Import(word) | tree.DataFrom(word) | tree.Alphabet(word) if word and word.kind == "quoted":
                    target = beside(word).resolve()
                    if target.anchor == path.resolve().anchor:  # Windows has no relative path to another drive
                        target = Path(os.path.relpath(target, path.resolve().parent))
                    yield word.span, quote(target.as_posix())


def gather(source: Source, problems: Problems, read: Reader = read_text) -> Program:
    gathering = _Gathering(problems, read)
    main = parse(source)
    gathering.visit(library_file("prelude"), [], extending=False)
    gathering.visit(main, [Path(source.name).resolve()], extending=True)
    return Program(main, gathering.statements, gathering.imported, [Path(source.name), *gathering.files])


def _is_definition(statement: tree.Statement) -> bool:
    """A fixed ranking is part of what its constraints mean."""
    return isinstance(statement, _DEFINITIONS) or (isinstance(statement, tree.Rank) and statement.always)


class _Gathering:
    def __init__(self, problems: Problems, read: Reader) -> None:
        self.problems, self.read = problems, read
        self.statements: list[tree.Statement] = []
        self.imported: list[tree.Statement] = []
        self.files: list[Path] = []
        self.seen: set[tuple[Path, bool]] = set()

    def visit(self, file: tree.File, chain: list[Path], extending: bool) -> None:
        self.problems.add(*file.diagnostics)
        self.problems.broken += file.broken
        # Wherever it is written, what a file brings in comes before what it says itself.
        for line in (statement for statement in file.statements if isinstance(statement, tree.Import)):
            try:
                self.bring(line, chain, extending and line.extend)
            except OtdslError as problem:
                self.problems.add(*problem.diagnostics)
                self.problems.broken.append(line.span)
        for statement in file.statements:
            if extending and not (len(chain) > 1 and isinstance(statement, _NOT_INHERITED)):
                self.statements.append(statement)
            elif not extending and _is_definition(statement):
                self.imported.append(statement)
            elif not extending and isinstance(statement, _DECLARATIONS):
                self.statements.append(statement)

    def bring(self, statement: tree.Import, chain: list[Path], extending: bool) -> None:
        word = statement.target
        if word.kind == "plain" and word.text not in library_names():
            raise unknown("library", word.text, library_names(), word.span)
        path = LIBRARY / f"{word.text}.ot" if word.kind == "plain" else beside(word)
        text = None if word.kind == "plain" else self.read(path, word.span)
        place = path.resolve()
        if place in chain:
            names = " → ".join(link.name for link in (*chain[chain.index(place) :], place))
            raise error("circular-import", f"these files bring each other in: {names}", word.span)
        if len(chain) > MAX_NESTING:
            raise error("limit", f"imports are nested more than {MAX_NESTING} deep", word.span)
        if {(place, True), (place, extending)}.isdisjoint(self.seen):
            self.seen.add((place, extending))
            self.files.append(path)
            file = library_file(word.text) if text is None else parse(Source(str(path), text))
            self.visit(file, [*chain, place], extending)


def last_of(statements: list[S], what: str, problems: Problems) -> S | None:
    """Return the statement that replaces the others. That is meant across files, and doubtful within one."""
    spans: list[Span] = [statement.span for statement in statements]  # type: ignore[attr-defined]
    for earlier, later in pairwise(spans):
        if earlier.source is later.source and earlier != later:
            line = earlier.source.place(earlier.start)[0]
            message = f"this would replace the {what} on line {line}"
            problems.refuse("replaced", message, later, "make the two into one")
    return statements[-1] if statements else None
