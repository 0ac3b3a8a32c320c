"""Cloning shows where new words do not follow the lexicon. The counts are invented."""

import numpy as np
import pytest

from tests.brute_force import heard, learned, tableaux_of

NAMES = ["*VTV", "ID-CORONAL", "ID-LABIAL", "ID-INITIAL"]
# For each class, the faithfulness that voicing violates, and how many roots do and do not voice.
CROSSED = {
    "long t": ([1, 0, 0], 10, 30),
    "long p": ([0, 1, 0], 36, 4),
    "short t": ([1, 0, 1], 1, 19),
    "short p": ([0, 1, 1], 14, 6),
}


def lexicon(classes):
    """Return tableaux with a new word of each class at the end, and the data."""
    tables, forms = [], []
    for faithfulness, voiced, voiceless in classes.values():
        for candidate in [0] * voiced + [1] * voiceless:
            forms.append(2 * len(tables) + candidate)
            tables.append([[0, *faithfulness], [1, 0, 0, 0]])
    tables += [[[0, *faithfulness], [1, 0, 0, 0]] for faithfulness, _, _ in classes.values()]
    tableaux = tableaux_of(tables, names=NAMES, faithful=(1, 2, 3))
    return tableaux, heard(tableaux, *forms)


def test_each_class_has_its_own_rate_beside_that_of_a_new_word():
    tableaux, data = lexicon(CROSSED)
    run = learned("cloning", tableaux, data)
    new_words = run.probabilities(tableaux)[-8::2]
    shown = {tuple(each[1]["favoured_by"]): each[0] for each in run.content(tableaux)["classes"]}
    assert len(shown) == 4
    for (faithfulness, voiced, voiceless), chance in zip(CROSSED.values(), new_words, strict=True):
        rate = shown[tuple(NAMES[1 + c] for c in np.flatnonzero(faithfulness))]
        assert (rate["words"], rate["observed"]) == (voiced, voiced / (voiced + voiceless))
        assert rate["predicted"] == pytest.approx(chance)
    assert run.classes[0].gap > 0.1


def test_with_one_factor_new_words_follow_the_lexicon():
    tableaux, data = lexicon({name: CROSSED[name] for name in ("long t", "long p")})
    assert [each.gap for each in learned("cloning", tableaux, data).classes] == pytest.approx([0, 0])


@pytest.mark.parametrize(("classes", "missed"), [(CROSSED, True), ({"long t": CROSSED["long t"]}, False)])
def test_the_screen_shows_the_rates_and_says_when_they_differ(cli, tmp_path, classes, missed):
    tableaux, data = lexicon(classes)
    counts = data.overt_counts(tableaux)
    lines = [f"constraint {name}: by hand" for name in NAMES[:1]]
    lines += [f"faithfulness constraint {name}: by hand" for name in NAMES[1:]]
    for t, label in enumerate(tableaux.inputs):
        lines += [f'tableau "{label}" {{', f"| | count | {' | '.join(NAMES)} |"]
        for c in (2 * t, 2 * t + 1):
            lines.append(f"| c{c} | {counts[c]:.0f} | {' | '.join(map(str, tableaux.marks[c]))} |")
        lines.append("}")
    (path := tmp_path / "voicing.ot").write_text("\n".join(lines))
    screen = cli("learn", path, "--learner", "cloning").out
    assert "25.0%" in screen and "new word" in screen
    assert ("misses the lexicon's rate" in screen) == missed


def test_a_constraint_for_each_class_matches_every_rate():
    own = {name: (np.eye(3, dtype=int)[n].tolist(), *CROSSED[name][1:]) for n, name in enumerate(list(CROSSED)[1:])}
    assert [each.gap for each in learned("cloning", *lexicon(own)).classes] == pytest.approx([0, 0, 0])
