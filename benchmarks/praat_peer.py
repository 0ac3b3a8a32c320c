"""Real Praat on an analysis of ours: its learners, and the outputs of the grammars that they find."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import Ran, Skipped, run
from otdsl.arrays import Floats
from otdsl.formats.praat.writer import write_praat
from otdsl.grammar.models import Values
from otdsl.run.analysis import Analysis

PROGRAM = shutil.which("praat_nogui") or shutil.which("praat")
METRICS = 'Create metrics grammar: "Equal", "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"\n'
RULES = {
    "symmetric": "Symmetric all",
    "weighted": "Weighted uncancelled",
    "demotion only": "Demotion only",
    "magri": "Weighted all up, high down (2012)",
}


def require() -> str:
    if not PROGRAM:
        raise Skipped("Praat is not installed")
    return PROGRAM


def run_script(script: str, folder: Path = Path(), seconds: float = 0) -> Ran:
    seeded = "random_initializeWithSeedUnsafelyButPredictably (1)\n"
    (folder / "job.praat").write_text(seeded + script, encoding="utf-8")
    return run(require(), "--no-pref-files", "--run", (folder / "job.praat").resolve(), seconds=seconds)


def opening(analysis: Analysis, model: Values, folder: Path = Path()) -> str:
    """Write Praat's files, and return the lines that read them as `grammar` and `data`."""
    files = write_praat(replace(analysis, model=model))
    (folder / "job.OTGrammar").write_text(files.grammar, encoding="utf-8")
    (folder / "job.PairDistribution").write_text(files.data or "", encoding="utf-8")
    return 'data = Read from file: "job.PairDistribution"\ngrammar = Read from file: "job.OTGrammar"\n'


def learning(words: int, plasticity: float, stages: int = 1, update: str = "symmetric") -> str:
    """Learn with noise 2 and a plasticity that falls tenfold at each stage."""
    settings = f'2, "{RULES[update]}", {plasticity}, {words // stages}, 0.1, {stages}, 0, "yes", 1'
    return f"selectObject: grammar, data\nLearn: {settings}\n"


def parsing(overts: list[str], words: int, table: bool) -> tuple[str, str, set[str]]:
    """Return lines that set up Praat's metrics grammar, lines that learn and print its outputs, and the right ones.

    The words come from a `table` of frequencies (Distributions), or else from a list (Strings).
    """
    spelled = [overt.replace("L", "L ").replace("H", "H ").split() for overt in overts]
    labels = ["[" + " ".join(s[-1] + {"ˈ": "1", "ˌ": "2"}.get(s[0], "") for s in word) + "]" for word in spelled]
    if table:
        data = f'"Distributions"\n1 "count"\n{len(labels)}\n' + "".join(f'"{label}" 1\n' for label in labels)
        arguments = f'1, 2, "Symmetric all", 0.1, {words}, 1, 1, 0, "yes", 1, 0'
    else:
        data = f'"Strings"\n{words}\n' + "".join(f'"{x}"\n' for x in np.random.default_rng(1).choice(labels, words))
        arguments = '2, "Symmetric all", 0.1, 0, "yes", 1, 0'
    Path("job.data").write_text(f'File type = "ooTextFile"\nObject class = {data}', encoding="utf-8")
    script = f"""selectObject: grammar, data
Learn from partial outputs: {arguments}
selectObject: grammar
Evaluate: 0.000001
for t to {len(labels)}
    winner = Get winner: t
    candidate$ = Get candidate: t, winner
    appendInfoLine: left$ (candidate$, index (candidate$, "]"))
endfor
"""
    return f'data = Read from file: "job.data"\ngrammar = {METRICS}', script, set(labels)


PRINT_VALUES = """selectObject: grammar
count = Get number of constraints
for c to count
    value = Get ranking value: c
    appendInfoLine: value
endfor
"""


def printing_outputs(samples: int) -> str:
    return f"""selectObject: grammar
To output Distributions: {samples}, 2
count = Get number of rows
for row to count
    value = Get value: row, 1
    appendInfoLine: value / {samples}
endfor
"""


def numbers(ran: Ran) -> Floats:
    return np.array(ran.output.split(), float)
