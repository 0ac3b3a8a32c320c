"""The steps that alter the string of terminals."""

from collections.abc import Sequence

import numpy as np

from otdsl.arrays import Array, Bools, only_where
from otdsl.engines.enumeration.constraints.evaluators import Selection
from otdsl.engines.enumeration.forms.candidates import Candidates, Forms, kind_code
from otdsl.engines.enumeration.forms.planes import running, shifted
from otdsl.engines.enumeration.gen.machine import Machine, TooManyError, amounts
from otdsl.engines.enumeration.gen.step import Edit, choose, settled, turned


def without(candidates: Candidates, dropped: Array) -> Candidates:
    forms = candidates.forms
    places = np.where(dropped, np.uint8(forms.width), running(~dropped) - np.uint8(1))
    return settled(candidates._replace(forms=forms.rearranged(places, forms.width)))


class Delete(Edit):
    """Removes any set of terminals or morphemes."""

    def __init__(self, sites: Selection, bound: int | None) -> None:
        self.sites, self.bound = sites, bound

    def apply(self, candidates: Candidates, limit: int) -> Candidates:
        candidates, chosen = choose(candidates, self.sites.among(candidates), self.bound, limit)
        if self.sites.variable.sort == "morpheme":  # one may be empty, and then its loss changes nothing
            return without(candidates, candidates.in_morphemes(chosen)).distinct()
        return without(candidates, chosen != 0)


class Insert(Edit):
    """Adds up to so many terminals, anywhere."""

    def __init__(self, symbols: Sequence[int], bound: int) -> None:
        self.symbols, self.bound = symbols, bound

    def apply(self, candidates: Candidates, limit: int) -> Candidates:
        candidates = candidates.trimmed()
        width = self.check_width(candidates.forms.width + self.bound)
        gaps = np.vstack([np.ones((1, candidates.size), bool), candidates.forms.present])
        parent, added = amounts(self.bound).paths(gaps.view(np.uint8), limit)
        candidates, before = candidates.take(parent), running(added)
        if (total := (float(len(self.symbols)) ** before[-1].astype(np.int64)).sum()) > limit:
            raise TooManyError(total)
        rows = np.arange(width, dtype=np.uint8)[:, None]
        forms = candidates.forms.rearranged(rows[: len(added) - 1] + before[:-1], width)
        new = ~forms.present & (rows < candidates.forms.lengths + before[-1])
        candidates, table = candidates._replace(forms=forms), np.array([0, *self.symbols], forms["symbol"].dtype)
        candidates = _joining_reduplicants(candidates, new)
        which: Array = new.view(np.uint8)
        if len(self.symbols) > 1:
            any_one = Machine(2, 0, lambda *_: ((n, 0) for n in range(1, len(table))), lambda _: True)
            parent, which = any_one.paths(which, limit)
            candidates = candidates.take(parent)
        return settled(candidates.updated(symbol=candidates.forms["symbol"] + table.take(which)))


def _joining_reduplicants(candidates: Candidates, new: Bools) -> Candidates:
    """New terminals inside a reduplicant, or at its edge, are part of it. Between two they join the left one."""
    reduplicants = candidates.inputs.morphemes["kind"] == kind_code("reduplicant")
    if not reduplicants.any():
        return candidates
    morpheme = candidates.forms["morpheme"]
    owner = np.where(candidates.in_morphemes(reduplicants[:, candidates.variant]), morpheme, np.uint8(0))
    for row in range(1, len(owner)):
        np.copyto(owner[row], owner[row - 1], where=new[row])
    for row in reversed(range(len(owner) - 1)):
        np.copyto(owner[row], owner[row + 1], where=new[row] & (owner[row] == 0))
    return candidates.updated(morpheme=np.where(new, owner, morpheme))


class Swap(Edit):
    """Exchanges neighbours."""

    def __init__(self, sites: Selection, bound: int | None) -> None:
        self.sites, self.bound = sites, bound

    def apply(self, candidates: Candidates, limit: int) -> Candidates:
        fit = self.sites.among(candidates)
        candidates, chosen = choose(candidates, fit & shifted(fit, -1), self.bound, limit, paired=True)
        forms = candidates.forms
        places = np.arange(forms.width, dtype=np.uint8)[:, None] + chosen - shifted(chosen)
        return settled(candidates._replace(forms=forms.rearranged(places, forms.width)))


class Coalesce(Edit):
    """Two neighbours become one segment that corresponds to both. `blends[a, b]` lists what a and b can become."""

    def __init__(self, first: Selection, second: Selection, blends: Array, bound: int | None) -> None:
        self.first, self.second, self.blends, self.bound = first, second, blends, bound

    def apply(self, candidates: Candidates, limit: int) -> Candidates:
        forms = candidates.forms
        single = (forms["source"] != 0) & (forms["fused"] == 0)
        sites = self.first.among(candidates) & single & shifted(self.second.among(candidates) & single, -1)
        options = np.count_nonzero(self.blends, axis=2).astype(np.uint16)
        edits = only_where(sites, options[forms["symbol"], shifted(forms["symbol"], -1)])
        candidates, chosen = choose(candidates, edits, self.bound, limit, paired=True)
        forms, fusing = candidates.forms, chosen != 0
        following = Forms({name: shifted(plane, -1) for name, plane in forms.planes.items()})
        blend = self.blends[forms["symbol"], following["symbol"], np.maximum(chosen, 1) - 1]
        one, other = (turned(each, blend, candidates.inputs.alphabet) for each in (forms, following))
        planes = {name: np.where(plane != 0, plane, other[name]) for name, plane in one.planes.items()}
        first_is_earlier = forms["source"] < following["source"]
        planes |= {name: np.where(first_is_earlier, forms[name], following[name]) for name in ("source", "morpheme")}
        planes["fused"] = np.maximum(forms["source"], following["source"])
        merged = candidates.updated(**{name: np.where(fusing, plane, forms[name]) for name, plane in planes.items()})
        return without(merged, shifted(fusing))
