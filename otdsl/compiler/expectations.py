"""Whether the stated grammar does what each `expect` line says."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from otdsl.analysis import Analysis
from otdsl.compiler.derivations import Pass, cycle, derive
from otdsl.compiler.grammar import Compiled
from otdsl.compiler.items import Expectation, Output
from otdsl.compiler.matching import matches_in
from otdsl.diagnostics import error
from otdsl.forms.writing import Spelling
from otdsl.models.probabilities import winners
from otdsl.tableaux import Tableaux
from otdsl.wording import bracketed_forms


class Verdict(NamedTuple):
    line: Expectation
    outputs: tuple[str, ...]  # the overt forms that the grammar gives
    fault: str | None = None
    # For a failure: the tableau that shows it, the winners there, and the candidates that should have won.
    tableaux: Tableaux | None = None
    tableau: int = 0
    winners: Sequence[int] = ()
    expected: Sequence[int] = ()


def _heard(tableaux: Tableaux, candidates: Sequence[int]) -> tuple[str, ...]:
    return tuple(map(tableaux.labels.overt, dict.fromkeys(tableaux.overt[list(candidates)].tolist())))


def verdicts(analysis: Analysis) -> list[Verdict]:
    compiled, tableaux = analysis.compiled, analysis.tableaux
    if compiled is None or not (lines := compiled.grammar.expectations):
        return []
    if analysis.model is None:
        hint = "add a `rank` line, or run `otdsl learn --save`"
        raise error("no-model", "`expect` tests a stated grammar, and this file states none", lines[0].span, hint)
    if analysis.serial:
        origins = list(dict.fromkeys(line.tableau for line in lines))
        passes = derive(compiled, origins)
        return [_serial(compiled, line, passes, origins.index(line.tableau)) for line in lines]
    won = np.flatnonzero(winners(analysis.model, tableaux))
    bounds, everyone, found = np.searchsorted(won, tableaux.offsets).tolist(), won.tolist(), []
    # Labels are made a block at a time, and the winners are few and far apart: so they get blocks of their own.
    notation, hidden = compiled.grammar.scope.lexicon.notation, compiled.grammar.hidden
    spelling = compiled.candidates and Spelling(compiled.candidates.take(won), notation, hidden)
    for line, matches in zip(lines, compiled.expected, strict=True):
        places = range(bounds[line.tableau], bounds[line.tableau + 1])
        sounds = {everyone[n]: spelling.overt(n) if spelling else tableaux.labels.overt(everyone[n]) for n in places}
        found.append(_parallel(tableaux, line, [each.tolist() for each in matches], sounds))
    return found


def _parallel(tableaux: Tableaux, line: Expectation, fits: list[list[int]], sounds: dict[int, str]) -> Verdict:
    """`fits` has the candidates of each expected form, and `sounds` the overt form of each winner."""
    expected, fault = [candidate for each in fits for candidate in each], None
    if extra := sorted(sounds.keys() - expected):
        # A wrong winner that sounds right differs in what the line spells out, so its whole form is needed.
        alike = not set(tableaux.overt[extra].tolist()).isdisjoint(tableaux.overt[expected].tolist())
        forms = list(dict.fromkeys(tableaux.labels.form(each) if alike else sounds[each] for each in extra))
        fault = (
            f"{bracketed_forms(forms)} win{'s' * (len(forms) == 1)} {'instead' if len(extra) == len(sounds) else 'too'}"
        )
    elif lost := [chain[-1].text for n, chain in enumerate(line.derivations) if sounds.keys().isdisjoint(fits[n])]:
        fault = f"{bracketed_forms(lost)} never wins"
    return Verdict(line, tuple(dict.fromkeys(sounds.values())), fault, tableaux, line.tableau, list(sounds), expected)


def matches_in_pass(compiled: Compiled, step: Pass, output: Output) -> list[int]:
    return matches_in(
        compiled._replace(candidates=step.candidates), step.tableaux, output._replace(tableau=step.tableau)
    )


def _serial(compiled: Compiled, line: Expectation, passes: Sequence[Pass], first: int) -> Verdict:
    if loop := cycle(passes, line.tableau):
        return Verdict(line, (), "the derivation goes round in a circle: " + " -> ".join(loop))
    mine = {index: each for index, each in enumerate(passes) if each.origin == line.tableau}
    ends = {n: each.winners[each.onward.index(n)] for n, each in mine.items() if n in each.onward}
    outputs = tuple(dict.fromkeys(mine[n].tableaux.labels.overt(winner) for n, winner in ends.items()))

    def failure(fault: str, index: int, output: Output) -> Verdict:
        step = mine[index]
        return Verdict(
            line, outputs, fault, step.tableaux, step.tableau, step.winners, matches_in_pass(compiled, step, output)
        )

    def after(frontier: set[int], output: Output) -> set[int]:
        fits = {index: matches_in_pass(compiled, mine[index], output) for index in frontier}
        return {n for i in frontier for won, n in zip(mine[i].winners, mine[i].onward, strict=True) if won in fits[i]}

    reached: set[int] = set()
    start = {first, *(mine[first].onward if mine[first].silent else ())}
    for chain in line.derivations:
        # A lone form is the end of the derivation, but `faithful` means that nothing happens from the start.
        frontier = start if chain[1:] or not chain[0].written else set(ends)
        for output in chain:
            if not (onward := after(frontier, output)):
                # Show the pass at which the expected form was there to be chosen, if there is one.
                places = frontier if chain[1:] else mine
                index = next((n for n in sorted(places) if matches_in_pass(compiled, mine[n], output)), max(frontier))
                won = bracketed_forms(_heard(mine[index].tableaux, mine[index].winners))
                fault = (
                    f"pass {mine[index].number} gives {won}" if chain[1:] else f"it ends in {bracketed_forms(outputs)}"
                )
                return failure(fault, index, output)
            frontier = onward
        if frontier.isdisjoint(ends):
            return failure(f"it goes on to {bracketed_forms(outputs)}", min(frontier), chain[-1])
        reached |= frontier
    heard = {mine[n].tableaux.labels.overt(ends[n]) for n in reached.intersection(ends)}
    if extra := [form for form in outputs if form not in heard]:
        fork = next((n for n, each in mine.items() if len(set(each.onward)) > 1), first)
        return failure(f"it also ends in {bracketed_forms(extra)}", fork, line.derivations[0][-1])
    return Verdict(line, outputs)
