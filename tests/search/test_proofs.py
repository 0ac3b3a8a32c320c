"""The proof of an `expect every input` line beside a list of the inputs, on random grammars."""

import random
from dataclasses import replace
from itertools import product

import numpy as np

from otdsl.diagnostics import OtdslError
from otdsl.engines.enumeration.engine import Enumeration
from otdsl.engines.protocol import Budget
from otdsl.engines.search.every_input.layers import Work
from otdsl.engines.search.every_input.proof import Prover
from otdsl.engines.search.obstacles import UnsearchableError
from otdsl.grammar.input_shapes import root_input
from otdsl.models.probabilities import winners
from tests.oracle.checks import Pair, for_seeds
from tests.oracle.sampling import Sampler
from tests.oracle.test_search import models


def refuting(grammar, line, strings):
    inputs = [root_input(symbols, grammar.notation, line.span) for symbols in strings]
    engine = Enumeration(grammar, Budget(300_000))
    sizes = engine.candidates(inputs).sizes
    found = {strings[n] for n in np.flatnonzero(sizes == 0)}
    if len(able := np.flatnonzero(sizes)):
        listed = engine.candidates([inputs[n] for n in able])
        best = np.flatnonzero(winners(grammar.model, listed.tableaux))
        found |= {strings[able[n]] for n in listed.tableaux.owner[best[listed.violating(line.banned, best)]]}
    return found


def agree(seed):
    sampler, rng = Sampler(seed), random.Random(seed)
    text = sampler.grammar(constraints=5)
    symbols = "L H" if sampler.bare else " ".join([*rng.sample("pbtdmnjw", 2), *rng.sample("iua", rng.choice([1, 2]))])
    shortest = rng.choice([1, 1, 2, 3])
    banned = sampler.forbid().removeprefix("forbid ")
    if rng.random() < 0.6:  # a constraint against it makes a pass likelier, and a failure later
        text += f"constraint AGAINST: mark every {banned}\n"
    text += f'expect every input of {shortest}..4 "{symbols}" -> no {banned}\n'
    if "OO" in banned:
        return False
    grammar = Pair(text).grammar
    grammar = replace(grammar, model=rng.choice(models(len(grammar.constraints), rng)))
    (line,) = grammar.generalizations
    strings = [each for size in range(shortest, 5) for each in product(line.inputs.symbols, repeat=size)]
    try:
        proved = Prover(grammar, line, Work(200_000_000, bool)).counterexample(4)
        listed = refuting(grammar, line, strings)
    except (UnsearchableError, OtdslError):
        return False
    if listed:
        assert proved in listed, text
        assert len(proved) == min(map(len, listed)), text
    else:
        assert proved is None, text
    return True


def test_a_proof_agrees_with_a_list_of_the_inputs():
    for_seeds(40, agree)
