"""Coverage-guided fuzzing of the parsers. Anything but an OtdslError, or a slow input, stops it.

pip install atheris
python tests/fuzz/fuzz.py grammar|notation|table|praat -max_total_time=120
"""

import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["otdsl"]):
    import otdsl.compiler.unreachable
    import otdsl.compiler.word_lists

    import otdsl.formats.read
    from otdsl.api.compile import compile
    from otdsl.api.compiling import compile_source
    from otdsl.api.new import GRAMMARS
    from otdsl.diagnostics import OtdslError, Source
    from otdsl.engines.protocol import Budget
    from otdsl.render.results.diagnostics import draw
    from otdsl.run.expectations import verdicts
    from otdsl.syntax.lark_parser import keywords

FOLDER = Path(tempfile.mkdtemp(prefix="otdsl-fuzz-"))
TEXTS = [re.sub(r"//.*\n+", "\n", path.read_text("utf-8")) for path in sorted(GRAMMARS.glob("*.ot"))]
TOKEN = re.compile(r'"[^"\n]*"|\[[^\]\n]*\]|/[^/\n]*/|[^\s(),;:]+|\s+|.')
WORDS = [*keywords(), "\n", *sorted({token for text in TEXTS for token in TOKEN.findall(text)})]
LINES = [line for text in TEXTS for line in text.splitlines(keepends=True) if line.strip()]
RICH = """alphabet ipa { t͡s t n ɡ a o kʼ k }
gen { delete C up to 1; insert μ on V up to 1; link V on V; parse σ as (C) nucleus (C); parse Ft of 2 σ headed }
use MAX(C)
"""


def run(text):
    analysis = compile_source(Source(str(FOLDER / "fuzz.ot"), text), Budget(3000))
    verdicts(analysis)
    analysis.tableaux.labels.form(0)


def grammar(data):
    run(data.decode(errors="replace"))


def notation(data):
    given, _, rest = data.decode(errors="replace").partition("|")
    form, _, option = rest.partition("|")
    run(f"{RICH}{'option acute = stress' * bool(option)}\ndata {{ /{given}/ from [{given}] -> [{form}] }}")


def table(data):
    (FOLDER / "table.txt").write_bytes(data)
    analysis = otdsl.formats.read.read_tables(FOLDER / "table.txt")
    for to in ("otsoft", "ot"):
        compile(analysis, to=to)


def reworded(data, most, seed):
    """Bytes alone seldom get past the parser, so most changes are to whole words and lines."""
    chance = random.Random(seed)
    tokens = TOKEN.findall(data.decode(errors="replace"))
    place, way = chance.randrange(len(tokens) + 1), chance.randrange(5)
    if way == 0:
        return atheris.Mutate(data, most)
    ends = [index + 1 for index, token in enumerate(tokens) if "\n" in token]
    place = chance.choice([0, *ends]) if way == 1 else place
    new = chance.choice(LINES) if way == 1 else "" if way == 2 else f" {chance.choice(WORDS)} "
    tokens[place : place + (way in (2, 3))] = [new]
    return "".join(tokens).encode()[:most]


def exports(*formats):
    for name in ("final_devoicing", "hand_tableau", "turkish_voicing"):
        yield from (otdsl.example(name).compile(to=to).text for to in formats)


def main():
    name, *flags = sys.argv[1:]
    target, seeds = {
        "grammar": (grammar, TEXTS),
        "notation": (notation, ["tano|(ˈta¹.no¹ː)", "t͡sánμ|t͡s₁á₂n₃μ|x", "kʼa:g|k'a:2 #2", "tn|tn̩", "∅|0"]),
        "table": (table, exports("otsoft", "csv", "json")),
        "praat": (table, [*exports("praat"), '"ooTextFile"\n"PairDistribution"\n2\n"a" "b" 1\n"a" "c" 0.5']),
    }[name]
    (FOLDER / "seeds").mkdir()
    for number, seed in enumerate(seeds):
        (FOLDER / "seeds" / str(number)).write_text(seed, "utf-8")

    def one(data):
        try:
            target(data)
        except OtdslError as problem:
            assert problem.diagnostics
            assert all(draw(found) and found.to_json() for found in problem.diagnostics)

    arguments = [sys.argv[0], str(FOLDER / "seeds"), "-timeout=20", "-max_len=3000", f"-artifact_prefix={FOLDER}/"]
    atheris.Setup([*arguments, *flags], one, **({"custom_mutator": reworded} if name == "grammar" else {}))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
