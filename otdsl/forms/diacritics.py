"""What each diacritic does to the features of a letter. One that would do nothing is refused."""

import unicodedata
from typing import NamedTuple

FeatureValues = dict[str, str]  # by feature
MACRON = "\u0304"
BEFORE = "ʰʱˀ"  # these may also precede their letter
TONES = {"\u0301": "H", "\u0300": "L", "\u0302": "HL", "\u030c": "LH", "\u030b": "XH", "\u030f": "XL", "\u1dc8": "LHL"}


class SymbolError(Exception):
    """The chart cannot give a symbol features. With no reason, it simply has no such symbol."""

    def __init__(self, reason: str = "", hint: str = "") -> None:
        self.reason, self.hint = reason, hint


class DiacriticEffect(NamedTuple):
    """On a letter with the values `on`, a diacritic gives the values `gives`."""

    on: str
    gives: str


class Diacritic(NamedTuple):
    """The first effect that fits is taken. A `fine` diacritic that alters no feature becomes the value of `detail`."""

    name: str
    effects: tuple[DiacriticEffect, ...]
    fine: bool = False


def _simple(name: str, gives: str, on: str = "", fine: bool = False) -> Diacritic:
    return Diacritic(name, (DiacriticEffect(on, gives),), fine)


_DENTAL = Diacritic(
    "dental",
    (
        DiacriticEffect("+coronal +anterior", "+distributed place=dent"),
        DiacriticEffect("place=lab", "+labiodental place=labdent"),
    ),
    fine=True,
)
_RETRACTED = Diacritic(
    "retracted",
    (DiacriticEffect("+coronal +anterior", "-anterior +distributed place=postalv"), DiacriticEffect("", "")),
    fine=True,
)
_RAISED = Diacritic(
    "raised", (DiacriticEffect("-syllabic +liquid", "-sonorant +consonantal -liquid"), DiacriticEffect("", "")), True
)
_LOWERED = Diacritic(
    "lowered",
    (DiacriticEffect("-sonorant +continuant +voice", "+sonorant -consonantal -strident"), DiacriticEffect("", "")),
    fine=True,
)
_DIACRITICS = {
    **dict.fromkeys("ʼ'ˀ\u0313\u0315\u0330", _simple("glottalised", "+cg")),
    **dict.fromkeys("ʰʱ\u0324", _simple("aspirated", "+sg")),
    **dict.fromkeys("\u0303\u0328", _simple("nasal", "+nasal")),
    **dict.fromkeys("\u0325\u030a", _simple("voiceless", "-voice")),
    **dict.fromkeys("\u0329\u030d", _simple("syllabic", "+syllabic")),
    **dict.fromkeys("\u032f\u0311", _simple("non-syllabic", "-syllabic")),
    **dict.fromkeys("ˠ\u0334", _simple("velarised", "+high +back", on="-syllabic")),
    **dict.fromkeys(
        "ˤˁ",
        Diacritic("pharyngealised", (DiacriticEffect("-syllabic", "+low +back"), DiacriticEffect("", "")), fine=True),
    ),
    **dict.fromkeys("\u031d˔", _RAISED),
    **dict.fromkeys("\u031e˕", _LOWERED),
    **dict.fromkeys("\u0308\u033d", _simple("centralised", "+central", on="+syllabic", fine=True)),
    **{mark: _simple("a tone", f"tone={tone}", on="+syllabic tone=0") for mark, tone in TONES.items()},
    MACRON: _simple("a tone", "tone=M", on="+syllabic tone=0"),
    "ˉ": _simple("a long vowel", "+long", on="+syllabic"),  # a macron in a file without tones
    "ː": _simple("long", "+long"),
    "ʷ": _simple("labialised", "+round", on="-syllabic"),
    "ʲ": _simple("palatalised", "+high -back", on="-syllabic"),
    "ᶣ": _simple("labio-palatalised", "+high -back +round", on="-syllabic"),
    "˞": _simple("rhotic", "+rhotic", on="+syllabic"),
    "ˡ": _simple("laterally released", "+lateral", on="-continuant"),
    "ⁿ": _simple("nasally released", "+nasal", on="-continuant"),
    "\u031a": _simple("unreleased", "+unreleased", on="-continuant"),
    "\u032c": _simple("voiced", "+voice"),
    "\u0348": _simple("fortis", "+cg", on="-syllabic"),
    "\u033c": _simple("linguolabial", "+labial", on="+coronal"),
    "\u032a": _DENTAL,
    "\u0320": _RETRACTED,
    "\u031f": _simple("advanced", "", fine=True),
    "\u0318": _simple("ATR", "+tense", fine=True),
    "\u0319": _simple("RTR", "-tense", fine=True),
    "\u033a": _simple("apical", "-distributed", on="+coronal", fine=True),
    "\u033b": _simple("laminal", "+distributed", on="+coronal", fine=True),
    "\u0339": _simple("more-rounded", "", fine=True),
    "\u031c": _simple("less-rounded", "", fine=True),
    "\u0306": _simple("short", "", on="+syllabic", fine=True),
    "ˑ": _simple("half-long", "", fine=True),
}


def values_from(text: str) -> FeatureValues:
    """Read values such as `+voice place=lab`."""
    values = {}
    for word in text.split():
        name, equals, value = word.partition("=")
        if equals:
            values[name] = value
        else:
            values[word[1:]] = word[0]
    return values


def marked(values: FeatureValues, mark: str) -> FeatureValues:
    """Return the features of a letter once it has this diacritic, which always differ from those that it had."""
    if mark not in _DIACRITICS:
        raise SymbolError(f"the chart gives no meaning to its {unicodedata.name(mark, 'mark').lower()}")
    name, effects, fine = _DIACRITICS[mark]
    effect = next((each for each in effects if values_from(each.on).items() <= values.items()), None)
    if effect is None:
        raise SymbolError(f"its diacritic means {name}, which does not suit that letter")
    changed = values | values_from(effect.gives)
    if changed != values:
        return changed
    if not fine:
        raise SymbolError(f"its diacritic would change nothing, as that letter is already {name}")
    if values["detail"] == "0":
        return values | {"detail": name}
    return values | {"detail": f"{values['detail']}-{name}"}
