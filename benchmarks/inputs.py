"""The inputs of the jobs. All are bundled or invented, unless OTDSL_CORPUS names a folder of real ones."""

import os
import random
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from otdsl.api.compile import compile
from otdsl.api.load import load_analysis
from otdsl.arrays import Indices
from otdsl.grammar.models import Ranking
from otdsl.models.probabilities import winners
from otdsl.run.analysis import Analysis
from otdsl.tableaux import Constraint, Tableaux, TypedLabels, observe

GRAMMARS = Path(__file__).resolve().parent.parent / "grammars"
CORPUS = Path(os.environ["OTDSL_CORPUS"]).resolve() if os.environ.get("OTDSL_CORPUS") else None
LARGE = "south_seto.txt" if CORPUS else "an invented table"


def bundled(name: str) -> str:
    return (GRAMMARS / f"{name}.ot").read_text("utf-8")


def without(text: str, *keywords: str) -> str:
    """Return a grammar without the statements that these words begin."""
    return re.sub(rf"(?m)^(?:{'|'.join(keywords)}) (?:.*\{{\n(?:.*\n)*?\}}|.*)\n", "", text)


def saved(text: str, name: str = "job.ot") -> Path:
    (path := Path(name)).write_text(text, "utf-8")
    return path


FOOTING = without(bundled("metrical_stress"), "expect", "predict")
STRESS_SYSTEM = without(bundled("metrical_stress"), "expect")


def _first_winners(ranking: Ranking, tableaux: Tableaux) -> Indices:
    winning = np.flatnonzero(winners(ranking, tableaux))
    return winning[np.unique(tableaux.owner[winning], return_index=True)[1]]


def dutch() -> Analysis:
    return replace(load_analysis(GRAMMARS / "dutch_truncation.ot"), learning=None)


def stress(hidden: bool = False) -> Analysis:
    """The 62 words of the stress system, in the language that the grammar states, with the feet heard or hidden."""
    analysis = load_analysis(saved(STRESS_SYSTEM))
    tableaux, every = analysis.tableaux, np.arange(len(analysis.tableaux.marks))
    if not hidden:
        forms = [tableaux.labels.form(candidate) for candidate in range(len(every))]
        tableaux = replace(tableaux, overt=every, labels=TypedLabels(forms, forms))
    assert isinstance(analysis.model, Ranking)
    heard = _first_winners(Ranking(tuple((c,) for stratum in analysis.model.strata for c in stratum)), tableaux)
    return Analysis("the stress system", (), tableaux, observe(tableaux, heard, np.ones(len(heard))))


def stress_languages(count: int) -> Path:
    """The stress system with data, feet hidden, from so many random rankings."""
    tableaux, chance = load_analysis(saved(STRESS_SYSTEM)).tableaux, np.random.default_rng(1)
    lines = ["language\tinput\toutput\n"]
    for language in range(count):
        ranking = Ranking(tuple((c,) for c in chance.permutation(len(tableaux.constraints)).tolist()))
        heard = zip(tableaux.inputs, _first_winners(ranking, tableaux).tolist(), strict=True)
        lines += [f"{language}\t{word.strip('/')}\t{tableaux.labels.overt(winner)}\n" for word, winner in heard]
    saved("".join(lines), "languages.tsv")
    return saved(FOOTING + 'data from "languages.tsv": /{input}/ -> [{output}]\n')


def table(inputs: int, candidates: int, width: int, varied: bool = False) -> Analysis:
    """One ranking's winners among random marks. If `varied`, a few inputs are heard with a close rival too."""
    marks = np.random.default_rng(0).poisson(0.7, (inputs, candidates, width)).astype(np.int32)
    marks[:, 0] = [rows[np.lexsort(rows.T[::-1])[0]] for rows in marks]
    marks[:, 1] = marks[:, 0]
    marks[np.arange(inputs), 1, np.arange(inputs) % width] += 1
    marks[:, 2:, -1] += 1  # so that none ties with the winner
    total, forms = inputs * candidates, [f"form{c}" for c in range(candidates)] * inputs
    names, offsets = [f"word{t}" for t in range(inputs)], np.arange(0, total + 1, candidates)
    constraints, items = tuple(Constraint(f"C{c}") for c in range(width)), [(name,) for name in names]
    labels = TypedLabels(forms, forms)
    tableaux = Tableaux(constraints, names, offsets, marks.reshape(total, width), np.arange(total), labels, items)
    heard = offsets[:-1]
    if varied:
        heard = np.union1d(heard, heard[width - 1 :: 3 * width] + 1)
    return Analysis("an invented table", (), tableaux, observe(tableaux, heard, np.ones(len(heard))))


def large(varied: bool = False) -> Analysis:
    """The largest table of the corpus, or an invented one of the same size."""
    real = CORPUS and replace(load_analysis(CORPUS / "tableaux" / LARGE), name=LARGE)
    return real or table(1100, 77, 16, varied)


def as_otsoft(analysis: Analysis) -> Path:
    compile(analysis, output=(path := Path("table.txt")), to="otsoft", force=True)
    return path


def nouns(count: int) -> Path:
    """The Hebrew grammar on invented nouns. A quarter of the masculine ones with a last [o] take -ot."""
    syllables, chance = ["".join(each) for each in product("blmnrtxʃ", "aeiou")], random.Random(1)
    roots = [*product(syllables, syllables, "blmnrtxʃ"), *product(syllables, syllables, syllables, "lnr")]
    lines = ["root\tgender\tsuffix\n"]
    for root in map("".join, chance.sample(roots, count)):
        feminine = chance.random() < 0.3
        takes_ot = feminine or chance.random() < (0.25 if root[-2] == "o" else 0.02)
        lines.append(f"{root}\t{'fem' if feminine else 'masc'}\t{'ót' if takes_ot else 'ím'}\n")
    saved("".join(lines), "nouns.tsv")
    data = 'data from "nouns.tsv": /{root}/ [gender={gender}] + PL -> [{root}-{suffix}]\n'
    return saved(without(bundled("hebrew_plurals"), "data") + data)


def devoiced(count: int, lead: str = "expect ") -> str:
    """Lines that map invented words to their outputs under final devoicing."""
    syllables, lines = ["".join(each) for each in product("pbtdn", "ɛə")], []
    for *parts, coda in random.Random(1).sample(list(product(*[syllables] * 3, "pbtdn")), count):
        output = ".".join(parts) + coda.translate(str.maketrans("bd", "pt"))
        lines.append(f"{lead}/{''.join(parts)}{coda}/ -> [{output}]\n")
    return "".join(lines)
