"""Short ways to ask what a grammar does."""

import pytest

from otdsl.api.compiling import compile_source
from otdsl.diagnostics import OtdslError, Source
from otdsl.engines.protocol import MAX_CANDIDATES, Budget
from otdsl.run.expectations import verdicts
from otdsl.tableaux import Coverage

IPA = "alphabet ipa { p b t d k s n l ʔ a i u }\n"
BARE = "alphabet syllables\n"
ANY = "\nconstraint WORD: mark every PrWd\n"  # a grammar needs one constraint


def compiled(text, budget=None):
    return compile_source(Source("test.ot", text), budget or Budget())


def forms(declarations, steps, given):
    """Return the labels of one input's candidates, sorted."""
    tableaux = compiled(f"{declarations}\ngen {{ {steps} }}{ANY}predict {given}").tableaux
    return sorted(map(tableaux.labels.form, range(len(tableaux.marks))))


def marks(declarations, steps, body, given):
    """Return one constraint's marks, by label."""
    tableaux = compiled(f"{declarations}\ngen {{ {steps} }}\nconstraint C{body}\npredict {given}").tableaux
    return {tableaux.labels.form(row): number for row, number in enumerate(tableaux.marks[:, -1].tolist())}


def faults(text):
    """Return what is wrong with each `expect` line; None where it passes."""
    return [verdict.fault for verdict in verdicts(compiled(text))]


def listing_refusal(text, candidates=MAX_CANDIDATES):
    """The error for a job that needs every candidate, and so cannot be searched."""
    return refusal(text, Budget(candidates, coverage=Coverage.ALL))


def refusal(text, budget=None):
    with pytest.raises(OtdslError) as caught:
        compiled(text, budget)
    return caught.value.diagnostics[0]
