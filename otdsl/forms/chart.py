"""The bundled IPA chart (see ipa.LICENSE): the features of a letter with its diacritics."""

import unicodedata
from collections.abc import Collection
from functools import cache
from pathlib import Path

from otdsl.forms.alphabet import fold
from otdsl.forms.diacritics import BEFORE, MACRON, TONES, FeatureValues, SymbolError, marked, values_from

TIE = "\u0361"
# Features that only some alphabets need, with the value of a symbol that lacks them.
RARE = dict.fromkeys(("reduced", "epiglottal", "rhotic", "prenasal", "unreleased"), "-")
RARE |= dict.fromkeys(("tone", "onglide", "offglide", "detail"), "0")
_AMERICANIST = {"š": "ʃ", "ž": "ʒ", "č": "tʃ", "ǰ": "dʒ", "ǯ": "dʒ", "ǧ": "dʒ", "ň": "ɲ", "ľ": "ʎ", "x̌": "χ", "ƛ": "tɬ"}
_OTHER_SPELLINGS = {"ñ": "ɲ", "ś": "ɕ", "ź": "ʑ", "ć": "tɕ", "ü": "y", "ö": "ø", "ä": "æ", "ï": "ɨ", "ë": "ə"}
_OTHER_SPELLINGS |= {"ɚ": "ə˞", "ɝ": "ɜ˞", "ɩ": "ɪ", "ɷ": "ʊ", "ᵻ": "ɪ̈", "ᵿ": "ʊ̈"}
_SPELLINGS = {fold(letter): ipa for letter, ipa in (_AMERICANIST | _OTHER_SPELLINGS).items()}
# What an Americanist means by these letters, which the IPA uses for other sounds.
_FALSE_FRIENDS = {"y": "j", "c": "t͡s"}
_RAISED_NASALS = "ᵐᶬⁿᶯᶮᵑᶰ"
_NONSYLLABIC = "\u032f"


@cache
def chart() -> dict[str, FeatureValues]:
    """Return the features of each letter, by its spelling without a tie bar."""
    header, *rows = (line.split("\t") for line in Path(__file__).with_name("ipa.tsv").read_text("utf-8").splitlines())
    letters = {untied(row[0]): RARE | dict(zip(header[1:], row[1:], strict=True)) for row in rows}
    order = dict.fromkeys([*header[1:], *RARE])
    letters = {letter: {name: values[name] for name in order} for letter, values in letters.items()}
    return letters | {"tθ": _affricate(letters["θ"]), "dð": _affricate(letters["ð"])}


def _affricate(fricative: FeatureValues) -> FeatureValues:
    return fricative | values_from("-continuant +delayed-release")


def untied(symbol: str) -> str:
    return fold(symbol).replace(TIE, "")


def look_up(symbol: str) -> FeatureValues | None:
    try:
        return features_of(symbol)
    except SymbolError:
        return None


def features_of(symbol: str, beside: Collection[str] = (), tones: bool = False) -> FeatureValues:
    """`beside` has the alphabet's symbols, and `tones` says that the file declares tones: both settle spellings."""
    text, others = untied(symbol), [untied(other) for other in beside]
    _check_one_reading(text, others, tones)
    if others and fold("ä") in text and not {"a", "ɑ"}.intersection(others):
        text = text.replace(fold("ä"), "a")  # with no other a to contrast with, this is the IPA's central one
    for spelling, ipa in _SPELLINGS.items():
        text = text.replace(spelling, ipa)
    if not tones:
        text = text.replace(MACRON, "ˉ")
    values = _segment(text)
    for mark, opposite in (("\u0318", "-"), ("\u0319", "+")):
        if values["syllabic"] == "+" and text + mark in others:
            return values | {"tense": opposite}  # beside a̘, plain a is the one that is not advanced
    return values


def _check_one_reading(text: str, others: list[str], tones: bool) -> None:
    shown = unicodedata.normalize("NFC", text)
    if text in _FALSE_FRIENDS:
        signs = [*_AMERICANIST, "ü"] if text == "y" else ["č"]
        if sign := next((sign for sign in signs if fold(sign) in others), None):
            meant = _FALSE_FRIENDS[text]
            hint = f"write `{text} = {meant}`, or `{text} = {text}` for the IPA's"
            raise SymbolError(f"beside {sign}, {text} could be the IPA's {text} or the Americanist's {meant}", hint)
    if shown == "å":
        hint = "write `å = ɔ` or `å = o`, or `ḁ` for a voiceless vowel"
        raise SymbolError("å could be the Scandinavian letter or a voiceless a", hint)
    if text == fold("ng") and others and "ŋ" not in others:
        hint = "write `ng = ŋ` or `ng = ŋɡ`"
        raise SymbolError("ng could be the velar nasal or a prenasalised stop", hint)
    if MACRON in text and not tones:
        vowels = [other for other in others if chart().get(other[:1], {}).get("syllabic") == "+"]
        toned = [other for other in vowels if not TONES.keys().isdisjoint(other)]
        if toned and not any(MACRON in other for other in toned):
            plain = unicodedata.normalize("NFC", text.replace(MACRON, ""))
            hint = f"write `{shown} = {plain} [+long]` or `{shown} = {plain} [tone=M]`"
            raise SymbolError(f"beside marks of tone, {shown} could be long or have a mid tone", hint)


def _segment(text: str) -> FeatureValues:
    if text[1:] and text[0] in _RAISED_NASALS:
        return _prenasalised(_segment(text[1:]))
    if text[1:] and text[0] in BEFORE:
        return marked(_segment(text[1:]), text[0])
    letters = _letters(text)
    if (joined := "".join(letter for letter, _ in letters)) in chart():
        marks = [mark for _, own in letters for mark in own]
        if letters[1:]:  # both halves of an affricate may bear the same mark
            marks = list(dict.fromkeys(marks))
        return _with_marks(chart()[joined], marks)
    first = chart()[letters[0][0]]
    if len(letters) == 2 and joined[0] in "kɡqɢŋɴ" and joined[1:] in "ʘǀǃǂǁ":
        accompaniment = {name: first[name] for name in ("voice", "nasal", "high", "back")}
        return _with_marks(chart()[joined[1]] | accompaniment, letters[0][1] + letters[1][1])
    if first["nasal"] == "+":
        nasals = 2 if joined.startswith("ŋm") else 1
        return _prenasalised(_segment("".join(letter + marks for letter, marks in letters[nasals:])))
    return _diphthong(letters)


def _letters(text: str) -> list[tuple[str, str]]:
    """Split a symbol into letters, each with the marks that follow it."""
    letters: list[tuple[str, str]] = []
    for character in text:
        if character in chart():
            letters.append((character, ""))
        elif not letters or unicodedata.category(character) in ("Ll", "Lu", "Lo"):
            raise SymbolError()
        elif letters[-1][0] + character in chart():  # ç comes apart into c and a cedilla
            letters[-1] = (letters[-1][0] + character, letters[-1][1])
        else:
            letters[-1] = (letters[-1][0], letters[-1][1] + character)
    if not letters:
        raise SymbolError()
    return letters


def _with_marks(values: FeatureValues, marks: Collection[str]) -> FeatureValues:
    for mark in sorted(marks, key=lambda mark: mark != "\u0329"):  # a consonant must be syllabic to bear a tone
        values = marked(values, mark)
    return values


def _prenasalised(values: FeatureValues) -> FeatureValues:
    if values["sonorant"] == "+" or values["nasal"] == "+":
        raise SymbolError()
    return values | values_from("+nasal +prenasal")


def _diphthong(letters: list[tuple[str, str]]) -> FeatureValues:
    """It has the features of its first full vowel. An offglide makes it long."""
    values = [chart()[letter] for letter, _ in letters]
    full = [index for index, (_, marks) in enumerate(letters) if _NONSYLLABIC not in marks]
    peak = next((index for index in full if values[index]["syllabic"] == "+"), None)
    vocoids = all(each["consonantal"] == "-" and each["place"] != "glot" for each in values)
    if peak is None or not vocoids or letters[3:]:
        raise SymbolError()
    found = _with_marks(values[peak], letters[peak][1])
    if [letter for letter, _ in letters] == [letters[0][0]] * 2 and not letters[1][1]:
        return marked(found, "ː")
    for letter, marks in letters:
        _with_marks(chart()[letter], marks)  # to refuse a diacritic that means nothing on a glide
    spelled = [unicodedata.normalize("NFC", letter + marks) for letter, marks in letters]
    if onglide := "".join(spelled[:peak]):
        found = found | {"onglide": onglide}
    if offglide := "".join(spelled[peak + 1 :]):
        found = found | {"offglide": offglide, "long": "+"}
    return found
