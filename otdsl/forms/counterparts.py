"""Which symbols a change of features leads to, and which of the chart's features move with it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Bools
from otdsl.forms.alphabet import Alphabet
from otdsl.forms.chart import chart

# These never stop a change: they follow from other features, or only keep close symbols apart.
MINOR = ("place", "liquid", "labiodental", "central", "reduced", "tap", "trill", "epiglottal", "detail")
_PLACE = ("labial", "labiodental", "coronal", "anterior", "distributed", "high", "low", "back", "round", "strident")


class Tie(NamedTuple):
    """Features that go with a change of `cause`: among vowels (True), consonants (False) or any symbols."""

    cause: str
    features: tuple[str, ...]
    vowels: bool | None = None


# To name the cause is to name these too.
_PARTS = (
    Tie("place", _PLACE, vowels=False),
    Tie("round", ("labial",), vowels=True),
    Tie("labial", ("round",), vowels=True),
    Tie("syllabic", ("tense", "anterior")),
)
# These change only with the cause, and only as far as the alphabet has no closer symbol.
_SIDE_EFFECTS = (
    Tie("continuant", ("strident", "distributed", "delayed-release"), vowels=False),
    Tie("delayed-release", ("strident",), vowels=False),
    Tie("anterior", ("distributed", "strident", "delayed-release", "high"), vowels=False),
    Tie("high", ("anterior", "distributed"), vowels=False),
    Tie("back", ("coronal", "distributed"), vowels=False),
    Tie("lateral", ("consonantal",), vowels=False),
    Tie("nasal", ("prenasal",), vowels=False),
    Tie("low", ("back", "tense"), vowels=True),
)
# Where there are front rounded vowels, as in Turkish, a alternates with e and with o.
_IN_HARMONY = (Tie("back", ("low", "tense"), vowels=True), Tie("round", ("low",), vowels=True))


def counterparts(alphabet: Alphabet, changed: Collection[str]) -> Bools:
    """Return, for each pair of symbols, whether a change of these features turns the first into the second."""
    differs = {name: each.codes[:, None] != each.codes for name, each in alphabet.features.items()}
    nowhere = np.zeros((len(alphabet.symbols),) * 2, bool)
    asked = nowhere.copy()  # the pairs that differ in what the change names
    unasked = {name: pairs for name, pairs in differs.items() if name not in changed}
    for name in changed:
        asked |= differs[name]
    for tie in _PARTS if alphabet.charted else ():
        for name in tie.features if tie.cause in changed else ():
            among = _among(alphabet, tie)
            asked |= differs[name] & among
            if name in unasked:
                unasked[name] = unasked[name] & ~among

    excused: dict[str, Bools] = {}
    for tie in _side_effects(alphabet, changed):
        for name in tie.features:
            excused[name] = excused.get(name, nowhere) | (differs[tie.cause] & _among(alphabet, tie))
    possible = np.outer(alphabet.everything, alphabet.everything)
    major, minor = [], []
    for name, pairs in unasked.items():
        if alphabet.features[name].derived:
            possible &= asked | ~pairs
            minor.append(pairs)
        else:
            possible &= excused.get(name, nowhere) | ~pairs
            if name in excused:
                major.append(pairs)
    closest = _closest(possible, major, asked)
    return _closest(closest & closest.T, minor, asked)


def _among(alphabet: Alphabet, tie: Tie) -> Bools:
    members = alphabet.everything if tie.vowels is None else alphabet.vowels == tie.vowels
    return np.outer(members, members)


def _side_effects(alphabet: Alphabet, changed: Collection[str]) -> Iterator[Tie]:
    if not alphabet.charted:
        return
    features = alphabet.features
    yield from (tie for tie in _SIDE_EFFECTS if tie.cause in changed)
    if (alphabet.vowels & features["round"].has("+") & features["back"].has("-")).any():
        yield from (tie for tie in _IN_HARMONY if tie.cause in changed)
    # A feature of the file's own may be its name for what an accent shows.
    yield from (Tie(name, ("tone",)) for name in changed if name not in chart()["a"])


def _closest(possible: Bools, costs: list[Bools], asked: Bools) -> Bools:
    """Drop each target for which another has the same values of what was asked, and only some of its other changes."""
    kept = possible.copy()
    for source in range(len(possible)) if costs else ():
        targets = np.flatnonzero(possible[source])
        changes = np.array([cost[source, targets] for cost in costs])
        within = (changes[:, :, None] <= changes[:, None, :]).all(axis=0)
        beats = within & ~within.T & ~asked[np.ix_(targets, targets)]
        kept[source, targets[beats.any(axis=0)]] = False
    return kept
