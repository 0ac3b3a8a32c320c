"""Harmonic Serialism: pass after pass, along every tied branch, until the winner is the unchanged form."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Bools, Indices, first_alike
from otdsl.compiler.grammar import Compiled
from otdsl.compiler.lexicon import Input
from otdsl.compiler.tabulate import candidates_of, generated_tableaux
from otdsl.diagnostics import error
from otdsl.forms.candidates import MAX_TERMINALS, Candidates, rows_of
from otdsl.forms.overt import audible
from otdsl.forms.writing import spell
from otdsl.gen.identity import FormKeys
from otdsl.gen.serial import as_inputs
from otdsl.models.probabilities import winners
from otdsl.tableaux import Tableaux

MANY_BRANCHES = 500  # of one input; with more, a derivation that has a cycle is not followed to its end


class Pass(NamedTuple):
    origin: int  # the underlying form's tableau in the analysis
    number: int  # from 1
    tableaux: Tableaux
    tableau: int
    winners: tuple[int, ...]
    converged: bool
    candidates: Candidates
    onward: tuple[int, ...] = ()  # for each winner, the pass that it is the input of; this very pass if it is unchanged
    silent: bool = False  # its winners only add syllables to the input


class _Round(NamedTuple):
    """The same pass of every branch, with a tableau for each."""

    candidates: Candidates
    tableaux: Tableaux
    best: Indices  # the winners of all the tableaux


def derive(compiled: Compiled, origins: Sequence[int]) -> list[Pass]:
    """The first passes come first, in the order of `origins`. Branches that meet again are followed once."""
    grammar, budget = compiled.grammar, compiled.budget
    if grammar.model is None:
        raise error("no-model", "a derivation needs a grammar to pick each winner", hint="add a `rank` line")
    if any(member.evaluator is None for member in grammar.members):
        raise error("not-serial", "marks that are typed by hand cannot follow a derivation past its first pass")
    waiting = [grammar.inputs[origin] for origin in origins]
    inputs, sources, keys = grammar.scope.lexicon.arrays(waiting), np.array(origins, np.int64), FormKeys()
    known = dict(zip(keys.of(inputs, sources[inputs.tableau]), inputs.tableau.tolist(), strict=True))
    passes: list[Pass] = []
    number = spent = 0
    while waiting:
        number += 1
        candidates = candidates_of(grammar, inputs, budget)
        if (spent := spent + candidates.size) > budget.candidates:
            message = (
                f"by pass {number} the derivations have {spent:,} candidates, and the limit is {budget.candidates:,}"
            )
            raise error(
                "too-many-candidates", message, hint="ties multiply the branches; rank a constraint to break them"
            )
        now, first = _evaluated(compiled, waiting, candidates), len(passes)
        onward, fresh = _onward(now, sources, keys, known, first + len(waiting))
        passes += _passes(now, sources, number, first, onward)
        owners = now.tableaux.owner[now.best]
        for origin in np.unique(sources[owners[onward < first + owners]]).tolist():
            if np.count_nonzero(sources == origin) > MANY_BRANCHES:
                refuse_cycle(compiled, passes, origin)
        if (grown := _free_growth(now, onward == first + owners, fresh)) is not None:
            _refuse_endless(compiled, grammar.inputs[sources[now.tableaux.owner[grown]]], now, grown)
        owners, inputs = now.tableaux.owner[fresh], as_inputs(candidates, fresh)
        notation = grammar.scope.lexicon.notation
        labels = spell(audible(inputs.forms, notation.alphabet, ()), notation) if len(fresh) else []
        waiting = [waiting[t]._replace(label=f"/{label}/") for t, label in zip(owners.tolist(), labels, strict=True)]
        sources = sources[owners]
    return passes


def _evaluated(compiled: Compiled, waiting: Sequence[Input], candidates: Candidates) -> _Round:
    grammar = compiled.grammar
    assert grammar.model is not None
    tableaux, _ = generated_tableaux(grammar.only(waiting), candidates, compiled.budget)
    return _Round(candidates, tableaux, np.flatnonzero(winners(grammar.model, tableaux)))


def _onward(
    now: _Round, sources: Indices, keys: FormKeys, known: dict[bytes, int], unused: int
) -> tuple[Indices, Indices]:
    """Return the pass that each winner leads to, and the winners that begin new ones, numbered from `unused`."""
    following, origins = as_inputs(now.candidates, now.best), sources[now.tableaux.owner[now.best]]
    # Most winners repeat another branch's, so they are merged as arrays before any is looked up.
    tables = [origins[None], *following.morphemes.values(), following.base["source"], *following.forms.planes.values()]
    twins = first_alike(rows_of(tables), len(now.best))
    places = np.flatnonzero(twins == np.arange(len(twins)))
    distinct = keys.of(as_inputs(now.candidates, now.best[places]), origins[places])
    onward = np.zeros(len(twins), np.int64)
    fresh: list[int] = []
    for place, key in zip(places.tolist(), distinct, strict=True):
        if key not in known:
            known[key] = unused + len(fresh)
            fresh.append(place)
        onward[place] = known[key]
    return onward[twins], now.best[fresh]


def _passes(now: _Round, sources: Indices, number: int, first: int, onward: Indices) -> list[Pass]:
    bounds = np.searchsorted(now.best, now.tableaux.offsets)
    unaltered = _only_syllabified(now, now.best[bounds[:-1]]) if number == 1 else set()
    best, targets, passes = now.best.tolist(), onward.tolist(), []
    for t, (origin, (start, end)) in enumerate(zip(sources.tolist(), pairwise(bounds.tolist()), strict=True)):
        won, leads = tuple(best[start:end]), tuple(targets[start:end])
        converged = leads.count(first + t) == len(leads)
        silent = t in unaltered and not converged
        passes.append(Pass(origin, number, now.tableaux, t, won, converged, now.candidates, leads, silent))
    return passes


def _only_syllabified(now: _Round, chosen: Indices) -> set[int]:
    """Given a winner of each tableau, return the tableaux in which it is the input but for its syllables."""
    keys, inputs = FormKeys(ignoring=("syllable", "role")), now.candidates.inputs
    before = keys.of(inputs, inputs.tableau)
    after = keys.of(as_inputs(now.candidates, chosen), now.tableaux.owner[chosen])
    return {t for t, variant in enumerate(now.candidates.variant[chosen].tolist()) if before[variant] == after[t]}


def _growth(now: _Round, chosen: Indices) -> Indices:
    """Return how many terminals each of these candidates has beyond those of its input."""
    candidates = now.candidates
    before = candidates.inputs.forms.lengths[candidates.variant[chosen]]
    return np.asarray(candidates.forms.lengths[chosen].astype(np.int64) - before)


def _free_growth(now: _Round, unchanged: Bools, fresh: Indices) -> int | None:
    """Return a new winner that is longer than its input, although the unchanged form wins too."""
    owner = now.tableaux.owner
    tied = fresh[np.isin(owner[fresh], owner[now.best[unchanged]])]
    longer = tied[_growth(now, tied) > 0]
    return int(longer[0]) if len(longer) else None


def _refuse_endless(compiled: Compiled, given: Input, now: _Round, grown: int) -> None:
    """Follow one branch while it lengthens. If it outgrows the limit, so must the derivation, after far more work."""
    example = f"{now.tableaux.inputs[now.tableaux.owner[grown]]} -> [{now.tableaux.labels.form(grown)}]"
    while now.candidates.forms.lengths[grown] < MAX_TERMINALS:
        inputs = as_inputs(now.candidates, np.array([grown]))
        now = _evaluated(compiled, [given], candidates_of(compiled.grammar, inputs, compiled.budget))
        longer = now.best[_growth(now, now.best) > 0]
        if not len(longer):
            return
        grown = int(longer[0])
    message = (
        f"the derivation of {given.label} keeps growing, up to the limit of {MAX_TERMINALS} terminals: "
        f"no constraint stops an insertion such as {example}"
    )
    hint = "add a faithfulness constraint against insertion, such as DEP(segment), and rank it"
    raise error("endless", message, given.span, hint)


def cycle(passes: Sequence[Pass], origin: int) -> list[str]:
    """Return the forms of a loop in one input's derivation, if it has one."""
    mine = {index: each.onward for index, each in enumerate(passes) if each.origin == origin}
    if all(min(onward) >= index for index, onward in mine.items()):
        return []
    try:
        TopologicalSorter({index: set(onward) - {index} for index, onward in mine.items()}).prepare()
    except CycleError as loop:
        return [passes[index].tableaux.inputs[passes[index].tableau] for index in reversed(loop.args[1])]
    return []


def refuse_cycle(compiled: Compiled, passes: Sequence[Pass], origin: int) -> None:
    if loop := cycle(passes, origin):
        given = compiled.grammar.inputs[origin]
        message = f"the derivation of {given.label} goes round in a circle: {' -> '.join(loop)}"
        raise error("cycle", message, given.span, "a faithfulness constraint against that edit would stop it")
