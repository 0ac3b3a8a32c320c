"""LaTeX sets letters one by one from the left, so it must not be given a word that runs the other way."""

import pytest

from otdsl.diagnostics import OtdslError
from otdsl.render.backends.paper import write_layouts
from otdsl.render.tableau.layout import comparative_layout


@pytest.mark.parametrize("word", ["חלון", "كتب"])
def test_latex_refuses_a_word_that_it_would_reverse(word):
    layouts = [comparative_layout([word], ["MAX"], [[1]])]
    with pytest.raises(OtdslError, match="right to left"):
        write_layouts(layouts, "latex")
    assert word in write_layouts(layouts, "html")


def test_one_letter_has_no_direction():
    assert "א" in write_layouts([comparative_layout(["אab"], ["MAX"], [[1]])], "latex")
