"""Splitting a feature matrix into its features and values."""

import re
from typing import NamedTuple

from otdsl.diagnostics import error
from otdsl.syntax import tree
from otdsl.syntax.names import normal
from otdsl.syntax.words import inside

_NAME = r"[^\s,=<>]+"
_SPECIFICATION = re.compile(rf"({_NAME})\s*([=<>])\s*({_NAME})|([-+0−–])\s*({_NAME})|[^\s,]+")


class Specification(NamedTuple):
    """One entry of a matrix, such as `+voice` or `sonority>2`."""

    name: tree.Word
    operator: str
    value: tree.Word


def written_specifications(matrix: tree.Word) -> list[Specification]:
    span, found = inside(matrix), []
    for match in _SPECIFICATION.finditer(matrix.text):
        groups = (1, 3) if match[1] else (5, 4)
        if not match[groups[0]]:
            hint = f"write [+{match[0]}], [-{match[0]}] or [{match[0]}=VALUE]"
            if match[0][0] in "αβ":
                hint = f"there is no α: write `disagreeing in {match[0][1:]}` or `differing in {match[0][1:]} from`"
            raise error("syntax", f"{match[0]} has no value", span.part(*match.span()), hint)
        name, value = (tree.Word(normal(match[group]), span.part(*match.span(group))) for group in groups)
        found.append(Specification(name, match[2] or "=", value))
    if not found:
        raise error("syntax", "this feature matrix is empty", matrix.span)
    return found
