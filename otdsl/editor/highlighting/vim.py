"""The syntax file for Vim and Neovim."""

import re
from collections.abc import Iterator

from otdsl.editor.highlighting.rules import MODES, STYLES, TokenRule

_PART = re.compile(r"\[(?:\\.|[^\]\\])+\]|\\.|\(\?[:=!]|.")
_CLOSINGS = {"(?:": ")", "(?=": ")@=", "(?!": ")@!"}


def _very_magic(pattern: str) -> str:
    """Translate the small part of Python's syntax that the table uses."""
    parts, closings = [], []
    for part in _PART.findall(pattern):
        if part in _CLOSINGS:
            closings.append(_CLOSINGS[part])
            parts.append("%(")
        elif part == ")":
            parts.append(closings.pop())
        elif part.startswith("["):
            # In Vim a class never takes a line break unless it says so, and has no \s.
            parts.append(part.replace(r"\n", "").replace(r"\s", r" \t\u00a0").replace(r"\[", "["))
        else:
            parts.append("\\" + part if part in "<>=~@%&" else part)
    return "`\\v" + "".join(parts) + "`"


def _group(rule: TokenRule) -> str:
    return f"ot{rule.style.title()}" if rule.style else "NONE"


def _lines() -> Iterator[str]:
    yield '" Vim syntax file for otdsl grammars, written by `otdsl editor`.'
    yield 'if exists("b:current_syntax") | finish | endif'
    yield "scriptencoding utf-8"
    yield "syntax case match"
    for mode, (end, rules) in MODES.items():
        # Of two rules that match at one place, Vim takes the later.
        for number, rule in reversed(list(enumerate(rules))):
            name, start = f"ot_{mode}_{number}", _very_magic(rule.pattern)
            contained = " contained" if end else ""
            if rule.enters and (stop := MODES[rule.enters].end):
                yield (
                    f"syntax region {name} matchgroup={_group(rule)} start={start} matchgroup={_group(stop)}"
                    f" end={_very_magic(stop.pattern)} contains=@ot_{rule.enters}{contained}"
                )
            else:
                yield f"syntax match {name} {start}{contained}"
                if rule.style:
                    yield f"highlight default link {name} {_group(rule)}"
        yield f"syntax cluster ot_{mode} contains=" + ",".join(f"ot_{mode}_{number}" for number in range(len(rules)))
    yield from (f"highlight default link ot{name.title()} {style.vim}" for name, style in STYLES.items())
    yield "syntax sync fromstart"
    yield 'let b:current_syntax = "ot"'


def vim_syntax() -> str:
    return "\n".join(_lines()) + "\n"
