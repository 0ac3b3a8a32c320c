"""Commands for a user to copy into a terminal."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w./:=+-]+")
_SPECIAL_IN_QUOTES = re.compile(r'["$`\\!%]')


def shell_word(word: str) -> str:
    """Quote an argument. Double quotes suit the shells of all systems, but for a few characters."""
    if _PLAIN.fullmatch(word):
        return word
    if not _SPECIAL_IN_QUOTES.search(word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    # With a space added, the word is always put in quotes.
    return '"' + subprocess.list2cmdline([" " + word]).removeprefix('" ')


def shell_command(words: Iterable[str]) -> str:
    return " ".join(map(shell_word, words))
