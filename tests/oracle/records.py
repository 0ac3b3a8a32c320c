"""Candidates as plain tuples, and how to get them out of the compiler's planes."""

from typing import NamedTuple

KINDS = ("root", "prefix", "suffix", "reduplicant")
ROLES = (None, "onset", "nucleus", "coda")
NEW = "new"  # a mora without a correspondent; the others are (input position, 0 or 1)


class Terminal(NamedTuple):
    symbol: str
    stress: int = 0
    sources: tuple = ()  # the input positions, from 1, of its correspondents
    morpheme: int = 0
    copy: int = 0  # the input position that its base terminal corresponds to
    base: bool = False
    moras: tuple = ()
    syllable: int = 0
    role: str | None = None
    foot: int = 0
    head: int = 0  # 2 in the main foot
    links: frozenset = frozenset()  # (which `link` step, which autosegment)


class Morpheme(NamedTuple):
    kind: str
    item: str
    attributes: tuple


class Input(NamedTuple):
    terminals: tuple
    morphemes: tuple
    base: tuple


class Candidate(NamedTuple):
    input: Input
    output: tuple

    def form(self, name):
        return {"input": self.input.terminals, "output": self.output, "OO-base": self.input.base}[name]


def terminals_of(forms, column, alphabet):
    planes = {name: plane[:, column].tolist() for name, plane in forms.planes.items()}
    terminals = []
    for row in range(forms.width):
        cell = {name: plane[row] for name, plane in planes.items() if plane[row]}
        if "symbol" not in cell:
            assert not cell, "padding must be blank"
            continue
        assert len(terminals) == row, "padding must come last"
        assert "mora1" in cell or "mora2" not in cell
        moras = [cell.pop(name) for name in ("mora1", "mora2") if name in cell]
        links = frozenset((int(name[4:]), cell.pop(name)) for name in list(cell) if name.startswith("link"))
        terminals.append(
            Terminal(
                symbol=alphabet.symbols[cell.pop("symbol")],
                sources=tuple(cell.pop(name) for name in ("source", "fused") if name in cell),
                moras=tuple(NEW if mora == 255 else divmod(mora + 1, 2) for mora in moras),
                role=ROLES[cell.pop("role", 0)],
                links=links,
                **cell,
            )
        )
    return tuple(terminals)


def inputs_of(inputs, attributes, morphemes):
    """`morphemes` are those of each tableau's input. Return an Input for each choice of allomorphs."""
    found = []
    for column, tableau in enumerate(inputs.tableau.tolist()):
        parts = tuple(
            Morpheme(
                morpheme.kind,
                morpheme.item,
                tuple((a.name, a.values[inputs.morphemes[f"@{a.name}"][place, column]]) for a in attributes),
            )
            for place, morpheme in enumerate(morphemes[tableau])
        )
        given, base = (terminals_of(forms, column, inputs.alphabet) for forms in (inputs.forms, inputs.base))
        found.append(Input(given, parts, base))
    return found


def outputs_of(candidates):
    return [terminals_of(candidates.forms, column, candidates.inputs.alphabet) for column in range(candidates.size)]


def show(form):
    blank = Terminal("")
    fields = [{k: v for k, v in t._asdict().items() if v != getattr(blank, k) and k != "symbol"} for t in form]
    return "".join(t.symbol for t in form) + " " + str(fields)
