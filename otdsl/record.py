"""The base of the frozen records of which a grammar is made."""

import weakref
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from typing import dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record:
    """A subclass is a frozen dataclass. Fields with `compare=False`, such as spans, do not count for equality.

    The hash is kept, because one record may be a part of many others.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def _values(self) -> tuple[object, ...]:
        kind: type = type(self)
        return tuple([self.__dict__[name] for name in _compared(kind)])

    @cached_property
    def _hash(self) -> int:
        return hash(self._values())

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        assert isinstance(other, Record)
        if self is other or self._twin() is other:
            return True
        if self._values() != other._values():
            return False
        # A part that is shared, as in a chain of conjunctions, would be compared once for each path to it.
        self.__dict__["_twin"] = weakref.ref(other)
        return True

    def _twin(self) -> "Record | None":
        """Return the record that this one was last found to equal."""
        return None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._values()))})"

    def __getstate__(self) -> dict[str, object]:
        # The hash of a text differs from one process to the next.
        return {name: value for name, value in self.__dict__.items() if name not in ("_hash", "_twin")}


@cache
def _compared(kind: type) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind) if each.compare)
