"""The sorts of node that a form has, and which can contain which."""

from typing import Literal, get_args

Form = Literal["input", "output", "OO-base"]
# A terminal is a segment, or in `alphabet syllables` a bare syllable.
Sort = Literal["terminal", "μ", "σ", "Ft", "PrWd", "morpheme", "autosegment"]
Correspondence = Literal["IO", "BR", "OO"]

FORMS: tuple[Form, ...] = get_args(Form)
SORTS: frozenset[Sort] = frozenset(get_args(Sort))
CORRESPONDENCES: tuple[Correspondence, ...] = get_args(Correspondence)
PROSODIC_HIERARCHY: tuple[Sort, ...] = ("terminal", "μ", "σ", "Ft", "PrWd")
STRESSABLE: frozenset[Sort] = frozenset({*PROSODIC_HIERARCHY, "morpheme"})
IN_EVERY_FORM: tuple[Sort, ...] = ("PrWd", "morpheme")  # the same node in the input and the output, even if empty

ONSET, NUCLEUS, CODA = 1, 2, 3  # the roles of a segment in its syllable
ROLES = {"onset": ONSET, "nucleus": NUCLEUS, "coda": CODA}
MORPHEME_KINDS = ("root", "prefix", "suffix", "reduplicant")
HIDEABLE = ("Ft", "σ", "μ", "links", "stress")


def can_be_in(part: Sort, whole: Sort) -> bool:
    if part not in PROSODIC_HIERARCHY or whole not in PROSODIC_HIERARCHY:
        return part != whole
    # A segment is in its mora, and a long vowel or a heavy bare syllable has two moras.
    return part in below(whole) or (part, whole) == ("μ", "terminal")


def below(sort: Sort) -> tuple[Sort, ...]:
    """Return the sorts that are lower in the prosodic hierarchy."""
    return PROSODIC_HIERARCHY[: PROSODIC_HIERARCHY.index(sort)]
