import pytest

# An invented language with final devoicing, and [i] where a consonant could not be syllabified.
DEVOICING = """import syllable
import correspondence
alphabet ipa { p t k b d a i }
gen { delete segment; insert "i"; change voice of obstruent; parse σ as (C) V (C) }
constraint *VC: mark every [+voice] obstruent coda
use ONSET, NOCODA, MAX-IO, DEP-IO, IDENT(voice)
"""
RANKED = DEVOICING + "rank *VC, MAX-IO >> DEP-IO >> IDENT(voice) >> NOCODA >> ONSET\n"


@pytest.fixture
def save(tmp_path):
    def write(text, name="invented.ot"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write
