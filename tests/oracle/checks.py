"""The compiler's answers beside the naive interpreter's."""

import os
import random

from otdsl.compiler.check import check
from otdsl.compiler.grammar import Budget
from otdsl.compiler.problems import Problems
from otdsl.compiler.tabulate import candidates_of, marks_of
from otdsl.diagnostics import OtdslError, Source
from tests.oracle.constraints import marks
from tests.oracle.descriptions import Language
from tests.oracle.records import Candidate, inputs_of, outputs_of, show
from tests.oracle.steps import Gen

EFFORT = int(os.environ.get("OTDSL_EFFORT", "1"))  # multiplies the number of random grammars


def for_seeds(number, trial):
    """`trial` returns whether its grammar was small enough to compare. A third must be."""
    seeds = range(number * EFFORT)
    assert sum(bool(trial(seed)) for seed in seeds) > len(seeds) / 3


class Pair:
    def __init__(self, text, limit=1500):
        problems = Problems()
        text += "\nallow scale-gap\n"  # symbols on no level must be compared too
        self.text, self.grammar, self.budget = text, check(Source("random.ot", text), problems), Budget(limit)
        problems.stop_if_failed()
        self.lexicon = self.grammar.scope.lexicon
        self.language = Language(text, self.grammar.scope.alphabet)
        self.gen = Gen(self.language, self.lexicon.notation.moraic)

    def generate(self, inputs=None):
        """Return the compiler's candidates, or None if there are too many."""
        try:
            return candidates_of(self.grammar, inputs or self.lexicon.arrays(self.grammar.inputs), self.budget)
        except OtdslError as problem:
            if problem.diagnostics[0].code != "too-many-candidates":
                raise
            return None

    def inputs(self, candidates, tableaux=None):
        return inputs_of(candidates.inputs, self.lexicon, [each.morphemes for each in tableaux or self.grammar.inputs])

    def check_set(self, given, ours):
        expected = self.gen.candidates(given)
        for fault, forms in (("missing", expected - set(ours)), ("extra", set(ours) - expected)):
            assert not forms, f"{self.text}\nfor {show(given.terminals)}\n{fault}: {show(min(forms, key=len))}"
        assert len(ours) == len(expected), f"{self.text}\nduplicates for {show(given.terminals)}"

    def check_sets(self, candidates):
        assert candidates.variant.tolist() == sorted(candidates.variant)
        outputs = outputs_of(candidates)
        for variant, given in enumerate(self.inputs(candidates)):
            self.check_set(given, [form for form, v in zip(outputs, candidates.variant, strict=True) if v == variant])

    def check_marks(self, candidates, sample):
        table, inputs = marks_of(self.grammar, candidates, self.budget), self.inputs(candidates)
        for row in random.Random(0).sample(range(candidates.size), min(sample, candidates.size)):
            (output,) = outputs_of(candidates.take(slice(row, row + 1)))
            candidate = Candidate(inputs[candidates.variant[row]], output)
            for column, (constraint, evaluator) in enumerate(self.grammar.members):
                if evaluator:
                    expected = marks(self.language, constraint.name, candidate)
                    where = f"{constraint.name} on {show(candidate.input.terminals)} -> {show(output)}"
                    assert table[row, column] == expected, f"{self.text}\n{where}: {table[row, column]}, not {expected}"
