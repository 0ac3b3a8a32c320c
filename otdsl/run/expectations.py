"""Whether the stated grammar does what each `expect` line says."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from otdsl.diagnostics import Span, error
from otdsl.grammar.data import Expectation, Generalization, Output
from otdsl.grammar.models import Model
from otdsl.run.analysis import Analysis
from otdsl.run.derivations import Derivation, Pass, derive
from otdsl.tableaux import Tableaux
from otdsl.wording import bracketed_forms, plural


class Verdict(NamedTuple):
    """Whether one `expect` line holds."""

    line: Expectation | Generalization
    outputs: tuple[str, ...]  # the overt forms that the grammar gives
    fault: str | None = None
    # For a failure: the tableau that shows it, the winners there, and the candidates that should have won.
    tableaux: Tableaux | None = None
    tableau: int = 0
    winners: Sequence[int] = ()
    expected: Sequence[int] = ()
    # For `expect every input`: the shortest input that fails, and whether the test stayed within its limits.
    input: str | None = None
    decided: bool = True


def _heard(tableaux: Tableaux, candidates: Sequence[int]) -> tuple[str, ...]:
    return tuple(map(tableaux.labels.overt, dict.fromkeys(tableaux.overt[list(candidates)].tolist())))


def require_model(analysis: Analysis, line: Span) -> Model:
    if analysis.model is None:
        hint = "add a `rank` line, or run `otdsl learn --save`"
        raise error("no-model", "`expect` tests a stated grammar, and this file states none", line, hint)
    return analysis.model


def verdicts(analysis: Analysis) -> list[Verdict]:
    run = analysis.run
    if run is None or not (lines := run.grammar.expectations):
        return []
    require_model(analysis, lines[0].span)
    origins = list(dict.fromkeys(line.tableau for line in lines))
    derivations = dict(zip(origins, derive(analysis, origins), strict=True))
    if analysis.serial:
        return [_serial(line, derivations[line.tableau]) for line in lines]
    won = [winner for derivation in derivations.values() for winner in derivation.passes[0].winners]
    won.sort()
    if run.candidates:
        sounds = dict(zip(won, run.candidates.overt_forms(np.array(won, np.intp)), strict=True))
    else:
        sounds = {winner: analysis.tableaux.labels.overt(winner) for winner in won}
    found = []
    for line, matches in zip(lines, run.expected, strict=True):
        (only,) = derivations[line.tableau].passes
        own = {winner: sounds[winner] for winner in only.winners}
        found.append(_parallel(analysis.tableaux, line, [each.tolist() for each in matches], own))
    return found


def _parallel(tableaux: Tableaux, line: Expectation, fits: list[list[int]], sounds: dict[int, str]) -> Verdict:
    """`fits` has the candidates of each expected form, and `sounds` the overt form of each winner."""
    expected, fault = [candidate for each in fits for candidate in each], None
    if extra := sorted(sounds.keys() - expected):
        # A wrong winner that sounds right differs in what the line spells out, so its whole form is needed.
        alike = not set(tableaux.overt[extra].tolist()).isdisjoint(tableaux.overt[expected].tolist())
        forms = list(dict.fromkeys(tableaux.labels.form(each) if alike else sounds[each] for each in extra))
        manner = "instead" if len(extra) == len(sounds) else "too"
        fault = f"{bracketed_forms(forms)} {plural(len(forms), 'wins', 'win')} {manner}"
    elif lost := [chain[-1].text for n, chain in enumerate(line.derivations) if sounds.keys().isdisjoint(fits[n])]:
        fault = f"{bracketed_forms(lost)} never wins"
    return Verdict(line, tuple(dict.fromkeys(sounds.values())), fault, tableaux, line.tableau, list(sounds), expected)


def matches_in_pass(step: Pass, output: Output) -> list[int]:
    assert step.candidates
    return list(step.candidates.parses([replace(output, tableau=step.tableau)])[0].tolist())


def _serial(line: Expectation, derivation: Derivation) -> Verdict:
    if loop := derivation.cycle():
        return Verdict(line, (), "the derivation goes round in a circle: " + " -> ".join(loop))
    passes, endings, outputs = derivation.passes, derivation.endings, derivation.outputs

    def failure(fault: str, index: int, output: Output) -> Verdict:
        step = passes[index]
        return Verdict(line, outputs, fault, step.tableaux, step.tableau, step.winners, matches_in_pass(step, output))

    def after(frontier: set[int], output: Output) -> set[int]:
        """Return the passes that follow these by way of a winner with this form."""
        onward = set()
        for step in map(passes.__getitem__, frontier):
            fits = matches_in_pass(step, output)
            onward |= {index for winner, index in zip(step.winners, step.onward, strict=True) if winner in fits}
        return onward

    reached: set[int] = set()
    start = {0, *passes[0].onward} if passes[0].silent else {0}
    for chain in line.derivations:
        stepwise = len(chain) > 1
        # A lone form is the end of the derivation, but `faithful` means that nothing happens from the start.
        frontier = start if stepwise or not chain[0].written else set(endings)
        for output in chain:
            if not (onward := after(frontier, output)):
                # Show the pass at which the expected form was there to be chosen, if there is one.
                places = sorted(frontier) if stepwise else range(len(passes))
                index = next((n for n in places if matches_in_pass(passes[n], output)), max(frontier))
                if not stepwise:
                    return failure(f"it ends in {bracketed_forms(outputs)}", index, output)
                won = bracketed_forms(_heard(passes[index].tableaux, passes[index].winners))
                return failure(f"pass {passes[index].number} gives {won}", index, output)
            frontier = onward
        if frontier.isdisjoint(endings):
            return failure(f"it goes on to {bracketed_forms(outputs)}", min(frontier), chain[-1])
        reached |= frontier
    heard = set(map(derivation.output, reached.intersection(endings)))
    if extra := [form for form in outputs if form not in heard]:
        fork = next((index for index, step in enumerate(passes) if len(set(step.onward)) > 1), 0)
        return failure(f"it also ends in {bracketed_forms(extra)}", fork, line.derivations[0][-1])
    return Verdict(line, outputs)
