import subprocess
import sys
from pathlib import Path

import pytest

from otdsl.diagnostics import OtdslError
from otdsl.learn.gradual.options import NOISE, START, TRIALS
from otdsl.learn.registry import LEARNERS, options_of, read_settings
from otdsl.syntax.parser import parse_setting
from otdsl.tableaux import Constraint

CON = [Constraint("PARSEσ", alias="ParseSyl"), Constraint("No Coda"), Constraint("MAX", "faithfulness")]


def read(*texts):
    return read_settings("gla", [parse_setting(text) for text in texts], CON)


def test_a_name_overrides_a_class_and_a_class_a_bare_value():
    assert read('start="No Coda" -1, markedness 2, 3')[0][START] == (2, -1, 3)
    assert read("start=ParseSyl 1e2")[0][START] == (100, None, None)


def test_sweeps_combine():
    found = read("noise=1 or 2 or 1", "trials=10 or 3 of 9 words")
    assert [(s[NOISE], *s[TRIALS]) for s in found] == [(1, 10, 1), (1, 3, 9), (2, 10, 1), (2, 3, 9)]


@pytest.mark.parametrize(
    ("text", "place", "said"),
    [
        ("nois=2", "nois", "did you mean noise?"),
        ("noise=-1", "-1", "a number of at least 0"),
        ("noise=nan", "nan", "a number"),
        ("noise=0,5", "0,5", "no commas"),
        ("trials=100,000", "100,000", "no commas"),
        ("snapshots=1,000", "1,000", "no commas"),
        ("start=MAX 0,5", "MAX 0,5", "no commas"),
        ("trials=2.5", "2.5", "a whole number"),
        ("trials=1e12 of 1000 words", "1e12 of 1000 words", "at most"),
        ("start=PARSE 5", "PARSE", "did you mean PARSEσ?"),
        ("start=faithfullness 5", "faithfullness", "did you mean faithfulness?"),
        ("start=MAX 1, MAX 2", "MAX 2", "two values"),
        ("start=MAX", "MAX", "a number"),
        ("plasticity=1 to 0", "0", "above 0"),
        ("plasticity=1 to", "1 to", "2 to 0.002 in 4 steps"),
        ("update=magry", "magry", "did you mean magri?"),
        ("noise=1 or", "noise:1 or", "each side"),
        ("seed=1 or 2", "seed:1 or 2", "one value"),
        ("runs=0", "0", "at least 1"),
    ],
)
def test_a_mistake_has_its_place_and_cause(text, place, said):
    with pytest.raises(OtdslError) as raised:
        read(text)
    assert said in str(raised.value)
    assert raised.value.diagnostics[0].span.text.replace("=", ":") == place


def test_all_mistakes_come_at_once():
    with pytest.raises(OtdslError) as raised:
        read("noise=x", "stop=soon", "gap=1", "gap=2")
    assert len(raised.value.diagnostics) == 3


def test_settings_load_no_kernel():
    script = "import sys; from otdsl.learn.registry import *; [read_settings(name, [], []) for name in LEARNERS]"
    script += "; print({'numba', 'scipy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_page_has_every_setting_with_its_default(learner):
    page = (Path(__file__).parents[2] / "docs/learners.md").read_text("utf-8")
    assert f"\n| `{learner}` |" in page
    rows = [[cell.strip() for cell in line.split("|")[1:4]] for line in page.splitlines() if line.count("|") == 5]
    listed = {key: default for key, takers, default in rows if takers == "all" or learner in takers.split(", ")}
    options = options_of(learner).values()
    assert listed == {f"`{o.key}`": f"`{o.default}`" if o.default else o.otherwise for o in options}
