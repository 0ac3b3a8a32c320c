"""What the commands say after a search, beside what they say of the full list, on invented grammars."""

import random
import re

import pytest

import otdsl
from otdsl.api.compiling import compile_source
from otdsl.api.study import Study
from otdsl.diagnostics import Source
from otdsl.engines.protocol import Budget
from otdsl.engines.search.engine import Search
from otdsl.run.tabulate import tabulate
from otdsl.tableaux import Coverage

HEAD = """import syllable
import correspondence
import metrical
alphabet ipa { p t b d a i }
gen { delete segment up to 2; insert "i" up to 1; change voice of obstruent
  parse σ as (C) V (C); parse Ft of 2 σ headed }
constraint *VC: mark every [+voice] obstruent coda
use ONSET, NOCODA, MAX-IO, DEP-IO, IDENT(voice), PARSE-σ, TROCHEE, IAMB
"""
NAMES = ["*VC", "ONSET", "NOCODA", "MAX-IO", "DEP-IO", "IDENT(voice)", "PARSE-σ", "TROCHEE", "IAMB"]


def both(seed):
    """A random language, as a listed study and as a searched one."""
    rng = random.Random(seed)
    text = HEAD + rng.choice(["", "hidden Ft\n", "hidden Ft, σ\n"])
    text += "rank " + " >> ".join(rng.sample(NAMES, len(NAMES))) + "\n"
    text += "".join(f"predict /{''.join(rng.choices('ptbdaai', k=rng.choice([3, 4])))}a/\n" for _ in range(3))
    for given, forms in otdsl.loads(text).eval().predictions.items():
        text += f"data {{ {given} -> {' ~ '.join(f'[{form}]' for form in forms)} }}\n"
    listed = compile_source(Source("random.ot", text), Budget())
    grammar, budget = listed.run.grammar, Budget(coverage=Coverage.RANKINGS)
    searched = tabulate(grammar, budget, Search(grammar, budget))
    assert listed.tableaux.complete
    assert not searched.tableaux.complete
    return Study.of(listed), Study.of(searched)


def claims(study):
    found = study.explain().to_json()
    bases = [found.get(basis, ()) for basis in ("skeletal_basis", "most_informative_basis")]
    rankings = [sorted(str({**row, "proof": None}) for row in basis) for basis in bases]
    return found["consistent"], rankings, found.get("unnecessary"), found.get("removable_together")


def languages(study):
    def plain(forms):
        return sorted({re.sub(r"[₀-₉]", "", form) for form in forms})

    found = study.typology().to_json()["languages"]
    return sorted((language["rankings"], list(map(plain, language["outputs"]))) for language in found)


@pytest.mark.parametrize("seed", range(12))
def test_arguments_and_typology(seed):
    listed, searched = both(seed)
    assert claims(searched) == claims(listed)
    assert languages(searched) == languages(listed)
