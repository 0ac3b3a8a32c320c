"""What `otdsl explain FILE INPUT OUTPUT` shows in the terminal."""

from collections.abc import Collection, Iterable, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from otdsl.engines.protocol import Locus
from otdsl.render.backends.terminal import TerminalTableau
from otdsl.render.tableau.layout import Layout


def why_screen(
    sentences: Sequence[str], layout: Layout | None, places: Iterable[tuple[str, str, Locus]], deciding: Collection[str]
) -> RenderableType:
    """`places` are the loci, each after its candidate and its constraint."""
    parts: list[RenderableType] = [Text(sentences[0], "bold"), *map(Text, sentences[1:])]
    if layout:
        parts += ["", TerminalTableau(layout)]
    by_form: dict[str, dict[str, list[str]]] = {}
    for form, name, locus in places:
        text = f"{locus.text} ×{locus.marks}" if locus.marks > 1 else locus.text
        by_form.setdefault(form, {}).setdefault(name, []).append(text)
    for form, by_name in by_form.items():
        parts += ["", Text(f"The marks of [{form}]", "bold")]
        width = max(map(len, by_name))
        for name, texts in by_name.items():
            parts.append(Text(f"  {name:{width}}  {'  '.join(texts)}", "bold" if name in deciding else ""))
    return Group(*parts)
