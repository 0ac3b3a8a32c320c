"""The TextMate grammar, for VS Code and the other editors that read one."""

import json
from typing import Any

from otdsl.editor.highlighting.rules import MODES, STYLES, TokenRule


def _scope(rule: TokenRule) -> dict[str, str]:
    return {"name": f"{STYLES[rule.style].textmate}.ot"} if rule.style else {}


def _pattern(rule: TokenRule) -> dict[str, Any]:
    if not rule.enters or not (end := MODES[rule.enters].end):
        return {"match": rule.pattern, **_scope(rule)}
    return {
        "begin": rule.pattern,
        "beginCaptures": {"0": _scope(rule)},
        "end": end.pattern,
        "endCaptures": {"0": _scope(end)},
        "patterns": [{"include": f"#{rule.enters}"}],
    }


def textmate_grammar() -> str:
    grammar = {
        "name": "otdsl",
        "scopeName": "source.ot",
        "fileTypes": ["ot"],
        "patterns": [{"include": "#root"}],
        "repository": {name: {"patterns": list(map(_pattern, mode.rules))} for name, mode in MODES.items()},
    }
    return json.dumps(grammar, ensure_ascii=False, indent=1) + "\n"
