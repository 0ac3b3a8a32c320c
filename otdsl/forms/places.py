"""The chart's places of articulation, and how finely an alphabet tells them apart."""

from collections.abc import Sequence

import numpy as np

from otdsl.forms.alphabet import Feature
from otdsl.forms.diacritics import FeatureValues

# Each finer place, and the major place that it is a kind of.
_MAJOR = {"labdent": "lab", "dent": "cor", "postalv": "cor", "ret": "cor", "alvpal": "cor", "pal": "cor", "uvu": "dor"}
PLACES = ("lab", "cor", "dor", "labdor", "phar", "glot", *_MAJOR)


def place_feature(rows: Sequence[FeatureValues]) -> Feature:
    """In comparisons a finer place counts as its major one, unless the alphabet's nasals tell the two apart.

    So m agrees with f until there is an ɱ to agree better. Palatals are always apart.
    """
    nasals = {row.get("place") for row in rows if row.get("nasal") == row.get("sonorant") == "+"}
    compared = {fine: major for fine, major in _MAJOR.items() if not {fine, major} <= nasals}
    compared["pal"] = "pal"
    if {"pal", "cor"} <= nasals:
        compared["alvpal"] = "pal"
    own = [row.get("place", "0") for row in rows]
    classes = {name: np.array([False, *(name in (each, _MAJOR.get(each)) for each in own)]) for name in PLACES}
    return Feature.of([compared.get(each, each) for each in own], derived=True).with_classes(classes)


def with_all_places(feature: Feature) -> Feature:
    """Where a file's own `place` keeps to the chart's names, it may also speak of those that no symbol has."""
    if not set(feature.values) <= {"0", *PLACES}:
        return feature
    return feature.with_classes({name: feature.has(name) for name in PLACES})
