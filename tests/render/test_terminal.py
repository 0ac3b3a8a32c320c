import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from otdsl.render.backends.terminal import TerminalTableau
from otdsl.render.tableau.layout import Cell, Column, Layout, Row, comparative_layout

SMALL = Layout(
    "/ta/",
    [Column("[/ta/]", "double"), Column("[voice]", "dashed")],
    [Row("t̪ã͡i", [Cell(), Cell("*", True)], "☞", "a."), Row("漢字", [Cell("*!"), Cell("", True)], "", "b.")],
)


def drawn(layout, **options):
    console = Console(file=io.StringIO(), **options)
    console.print(TerminalTableau(layout))
    return console.file.getvalue()


def test_piped_output_is_aligned_by_display_width_and_shows_its_shading():
    lines = drawn(SMALL, width=80).splitlines()
    assert {cell_len(line.partition("┆")[0]) for line in (lines[0], *lines[2:])} == {19}
    assert lines[0].split() == ["/ta/", "║", "[/ta/]", "┆", "[voice]"]
    assert lines[2].endswith("░░░░*░░░░")


def test_a_colour_terminal_shades_the_background():
    text = drawn(SMALL, width=80, force_terminal=True, color_system="256", no_color=False)
    assert "░" not in text and "48;5;" in text


@pytest.mark.parametrize("width", [12, 30, 60, 120, 600])
def test_a_wide_tableau_loses_nothing(width):
    names = [f"Name{k:02}" for k in range(40)]
    text = drawn(comparative_layout(["winner ~ loser"], names, [[1, -1] * 20]), width=width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert all(name in text.replace("\n", "") for name in names)
    assert text.count("W") == text.count("L") == 20


def test_control_characters_do_not_reach_the_terminal():
    text = drawn(comparative_layout(["a\x1b[2Jb\nc"], ["A\x07"], [[1]], notes=["\x9b"]), width=80)
    assert not {"\x1b", "\x07", "\x9b"} & set(text)
