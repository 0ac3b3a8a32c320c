"""The symbols of a grammar and their features."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, Bools
from otdsl.forms.feature_names import feature_key

SYLLABLES = {"σ": 1, "L": 1, "H": 2}  # the bare syllables, with their moras
_LOOK_ALIKES = str.maketrans(
    {"g": "ɡ", ":": "ː", "?": "ʔ", "µ": "μ", "’": "'", "‘": "'", "′": "'", "\u035c": "\u0361", "ǝ": "ə", "ε": "ɛ"}
    | dict.fromkeys("‐‑–—−", "-")
    | {"ʦ": "t͡s", "ʣ": "d͡z", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ"}
)


def fold(text: str) -> str:
    """Return the one spelling by which forms and symbols are compared. NFKC would turn ʰ into h."""
    return unicodedata.normalize("NFD", text).translate(_LOOK_ALIKES)


class Feature(NamedTuple):
    values: tuple[str, ...]  # the first is always "0"; a scale's go from lowest to highest
    codes: Array  # for each symbol, an index into `values`
    scale: bool = False
    derived: bool = False  # follows from other features, so `change` does not hold it still
    classes: Mapping[str, Bools] = {}  # the members of each value that takes in others, or that no symbol has

    @classmethod
    def of(cls, values: Sequence[str], derived: bool = False) -> "Feature":
        """Build a feature from the value of each symbol."""
        known = tuple(dict.fromkeys(["0", *values]))
        return cls(known, np.array([0, *map(known.index, values)], np.uint16), derived=derived)

    def has(self, value: str) -> Bools:
        if value in self.classes:
            return self.classes[value].copy()
        found: Bools = self.codes == (self.values.index(value) if value in self.values else -1)
        found[0] = False
        return found


class Alphabet:
    """Symbols are numbered from 1. Number 0 is padding, which is in no class."""

    def __init__(
        self, symbols: Iterable[str], features: Mapping[str, Feature], bare: bool = False, charted: bool = False
    ) -> None:
        self.symbols = ("", *symbols)
        self.features = dict(features)
        self.bare = bare  # the terminals are syllables
        self.charted = charted  # features come from the IPA chart
        self.numbers = {fold(symbol): number for number, symbol in enumerate(self.symbols) if number}
        if bare:
            self.numbers["s"] = self.numbers["σ"]
        self.dtype = np.min_scalar_type(len(self.symbols))

    @cached_property
    def pattern(self) -> str:
        """A regular expression for the longest symbol."""
        return "|".join(map(re.escape, sorted(self.numbers, key=len, reverse=True))) or "(?!)"

    @property
    def everything(self) -> Bools:
        return np.arange(len(self.symbols)) > 0

    def feature_name(self, name: str) -> str | None:
        """Return the alphabet's own name for a feature. Outside the chart, `syll` and `Syllabic` are `syllabic`."""
        if name in self.features:
            return name
        alike = [own for own in self.features if feature_key(own) == feature_key(name)]
        return alike[0] if len(alike) == 1 and not self.charted else None

    def _plus(self, name: str) -> Bools:
        own = self.feature_name(name)
        return self.features[own].has("+") if own else np.zeros(len(self.symbols), bool)

    @cached_property
    def vowels(self) -> Bools:
        """The symbols that can bear stress."""
        return self.everything if self.bare else self._plus("syllabic")

    @cached_property
    def long(self) -> Bools:
        """The vowels that have two moras wherever there are moras."""
        return self.vowels & self._plus("long")

    @cached_property
    def shortened(self) -> Array:
        """For each long vowel, the short one with its other features. Any other symbol stands for itself."""
        numbers = np.arange(len(self.symbols), dtype=self.dtype)
        others = [each.codes for name, each in self.features.items() if name != self.feature_name("long")]
        for number in np.flatnonzero(self.long):
            alike = np.all([codes == codes[number] for codes in others], axis=0) & self.vowels & ~self.long
            if alike.any():
                numbers[number] = alike.argmax()
        return numbers

    @cached_property
    def lengthened(self) -> Array:
        """The converse of `shortened`."""
        numbers = np.arange(len(self.symbols), dtype=self.dtype)
        for number in np.flatnonzero(self.long)[::-1]:
            numbers[self.shortened[number]] = number
        return numbers

    @cached_property
    def weights(self) -> Array:
        """The moras of each bare syllable."""
        return np.array([SYLLABLES.get(symbol, 0) for symbol in self.symbols], np.uint8)

    def members(self, symbols: Bools) -> list[str]:
        return [self.symbols[number] for number in np.flatnonzero(symbols)]

    def values_of(self, number: int) -> dict[str, str]:
        return {name: feature.values[feature.codes[number]] for name, feature in self.features.items()}
