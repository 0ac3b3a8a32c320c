"""A form as it is typed or printed, with as much structure as its text shows."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from otdsl.forms.alphabet import Alphabet
from otdsl.forms.structure import CODA, NUCLEUS, ONSET
from otdsl.record import Record


class Subscript(NamedTuple):
    """The positions in the input that a terminal, or its last mora, corresponds to. 0 stands for none."""

    terminal: int
    positions: tuple[int, ...]
    of_mora: bool = False


class Written(Record):
    """Each sequence has a value for each terminal, or is empty where the text says nothing of it."""

    symbols: tuple[int, ...]
    stress: tuple[int, ...] = ()  # 1 primary, 2 secondary
    moraic: tuple[int, ...] = ()  # 1 on a consonant with a mora
    long: tuple[int, ...] = ()  # 1 on a vowel with two
    dots: tuple[int, ...] = ()  # 1 after a dot; all 0 where only a diacritic speaks of syllables
    feet: tuple[int, ...] = ()  # numbered from 1
    links: tuple[tuple[int, tuple[int, ...]], ...] = ()  # for each kind of autosegment, its numbers
    breaks: tuple[int, ...] = ()  # 1 where a syllable begins, by a dot, a bracket or a stress mark
    nuclei: tuple[int, ...] = ()
    subscripts: tuple[Subscript, ...] = ()
    number: int | None = None  # the final #n

    @property
    def underlying(self) -> "Written":
        """The form with only what an input can have."""
        return Written(self.symbols, self.stress, self.moraic, self.long)

    @property
    def indexed(self) -> bool:
        """Whether it tells apart candidates that sound alike."""
        return bool(self.subscripts) or self.number is not None

    def spelled_out(self, hidden: Collection[str]) -> set[str]:
        """Return the hidden structures that this form shows after all."""
        shown = {"Ft": self.feet, "σ": self.dots, "μ": self.moraic, "stress": self.stress, "links": self.links}
        return {structure for structure in hidden if any(shown[structure])}

    def without(self, hidden: Collection[str]) -> "Written":
        return replace(
            self,
            feet=() if "Ft" in hidden else self.feet,
            dots=() if "σ" in hidden else self.dots,
            moraic=() if "μ" in hidden else self.moraic,
            stress=() if "stress" in hidden else self.stress,
            links=() if "links" in hidden else self.links,
        )

    def syllabified(self, alphabet: Alphabet) -> tuple[list[int], list[int]]:
        """Return the syllable and the role of each terminal. With no dots the form is one syllable."""
        breaks = self.breaks or [0] * len(self.symbols)
        nuclei = self.nuclei or alphabet.vowels[list(self.symbols)].tolist()
        numbers: list[int] = []
        roles: list[int] = []
        syllable, role = 0, ONSET
        for begins, is_nucleus in zip(breaks, nuclei, strict=True):
            if begins or not numbers:
                syllable, role = syllable + 1, ONSET
            if is_nucleus:
                role = NUCLEUS
            elif role == NUCLEUS:
                role = CODA
            numbers.append(syllable)
            roles.append(role)
        return numbers, roles
