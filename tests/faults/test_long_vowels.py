"""A long vowel that is a symbol of its own has two moras."""

import pytest

from tests.gen.support import faults, forms, marks

LATIN = """import syllable; import metrical
alphabet ipa {{ m k s t a i u {} }}
gen {{ assign μ to V; parse σ as (C) V (C); assign μ to coda; parse Ft of 1..2 σ headed; parse PrWd headed }}
use TROCHEE, FTBIN-μ, NONFINALITY-FT, RIGHTMOST, ONSET
rank ONSET, TROCHEE, FTBIN-μ, NONFINALITY-FT >> RIGHTMOST
expect /am{vowel}kus/ -> [a(ˈm{vowel})kusμ]
"""
VOWELS = "alphabet ipa { t a ā i ī ai }"


@pytest.mark.parametrize(
    ("listed", "vowel"), [("ā ī", "ī"), ("", "ī"), ("ī", "iː"), ("ai", "ai"), ("ay = a [+long]", "ay")]
)
def test_a_long_penult_takes_the_stress(listed, vowel):
    assert faults(LATIN.format(listed, vowel=vowel)) == [None]


@pytest.mark.parametrize(
    ("steps", "given", "expected"),
    [
        ("delete μ", "/tī/", ["ti", "tī"]),
        ("delete μ", "/tai/", ["tai"]),
        ("insert μ on V", "/ti/", ["ti", "tī"]),
        ("insert μ on V", "/tī/", ["tī"]),
        ("assign μ to V; change long of V", "/tī/", ["ti", "tī"]),
        ('delete μ; forbid "i"', "/tī/", ["tī"]),
    ],
)
def test_the_symbol_follows_the_moras(steps, given, expected):
    assert forms(VOWELS, steps, given) == expected


def test_the_moras_follow_the_symbol():
    assert marks(VOWELS, "assign μ to V; change long of V", ": mark every μ", "/tī/") == {"tī": 2, "ti": 1}
    assert marks(VOWELS, "assign μ to V; change long of V", ": mark every μ", "/ti/") == {"tī": 2, "ti": 1}
    assert marks(VOWELS, 'assign μ to V; insert "ā" up to 1', ": mark every μ", "/t/") == {"t": 0, "tā": 2, "āt": 2}
