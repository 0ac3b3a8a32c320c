"""Where in a form each mark falls."""

import re

import numpy as np

from otdsl.engines.enumeration.constraints.evaluators import Evaluator
from otdsl.engines.enumeration.constraints.frame import Frame
from otdsl.engines.enumeration.forms.candidates import Candidates
from otdsl.engines.enumeration.forms.labels import spell_terminals
from otdsl.engines.enumeration.forms.overt import audible
from otdsl.engines.protocol import Locus
from otdsl.forms.reading import Notation


def find_loci(evaluator: Evaluator, candidates: Candidates, candidate: int, notation: Notation) -> list[Locus]:
    frame = Frame(candidates.take(np.array([candidate])))
    marks, masks = evaluator.loci(frame)
    (pieces,) = spell_terminals(audible(frame.forms(evaluator.form), notation.alphabet, ()), notation)
    found = []
    for place in np.flatnonzero(marks[:, 0]):
        inside = [bool((int(masks[place, 0]) >> index) & 1) for index in range(len(pieces))]
        marked = (
            re.sub(r"([.(]*)(.*?)(\)*)$", r"\1⟨\2⟩\3", p, count=1) if flag else p
            for p, flag in zip(pieces, inside, strict=True)
        )
        text = re.sub(r"⟩([.()]*)⟨", r"\1", "".join(marked))
        if not any(inside):
            text += "⟨∅⟩"
        terminals = tuple(index for index, flag in enumerate(inside, 1) if flag)
        text = f"/{text}/" if evaluator.form == "input" else f"[{text}]"
        found.append(Locus(evaluator.form, terminals, int(marks[place, 0]), text))
    return found
