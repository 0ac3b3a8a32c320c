"""The names that other tables give to the chart's features."""

import re

_OTHER_NAMES = {
    "syllabic": "syl syll",
    "sonorant": "son",
    "consonantal": "cons",
    "continuant": "cont",
    "delayedrelease": "delrel dr",
    "approximant": "approx",
    "lateral": "lat",
    "nasal": "nas",
    "strident": "strid",
    "voice": "voi voiced periodicglottalsource",
    "sg": "spread spreadgl spreadglottis",
    "cg": "constr constrgl constrictedglottis",
    "anterior": "ant",
    "coronal": "cor",
    "distributed": "distr dist",
    "labial": "lab",
    "dorsal": "dor dors",
    "high": "hi",
    "low": "lo",
    "round": "rnd",
    "click": "velaric",
}
_STANDARD = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}


def feature_key(name: str) -> str:
    """Return what the spellings of one feature's name share, such as `Delayed release` and `delrel`."""
    bare = re.sub(r"[\s._-]", "", name.casefold())
    return _STANDARD.get(bare, bare)
