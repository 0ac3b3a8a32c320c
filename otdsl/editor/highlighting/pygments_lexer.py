"""The Pygments lexer, which `pygmentize`, Sphinx and minted find by its entry point."""

from typing import Any, ClassVar

from pygments.lexer import RegexLexer
from pygments.token import Name, Text, Whitespace, string_to_tokentype

from otdsl.editor.highlighting.rules import MODES, STYLES, Mode, TokenRule


def _entry(rule: TokenRule, move: str | None) -> tuple[Any, ...]:
    token = string_to_tokentype(STYLES[rule.style].pygments) if rule.style else Name
    return (rule.pattern, token, move) if move else (rule.pattern, token)


def _state(mode: Mode) -> list[tuple[Any, ...]]:
    ending = [_entry(mode.end, "#pop")] if mode.end else []
    return [*ending, *(_entry(rule, rule.enters) for rule in mode.rules), (r"\n|[^\S\n]+", Whitespace), (".", Text)]


class OtLexer(RegexLexer):
    """For the grammars of otdsl."""

    name = "otdsl"
    aliases: ClassVar[list[str]] = ["ot", "otdsl"]
    filenames: ClassVar[list[str]] = ["*.ot"]
    mimetypes: ClassVar[list[str]] = ["text/x-otdsl"]
    tokens: ClassVar[dict[str, list[Any]]] = {name: _state(mode) for name, mode in MODES.items()}
