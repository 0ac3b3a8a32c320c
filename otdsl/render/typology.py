"""A typology as text: in brief for a screen, or whole for a file."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np
from rich.text import Text

from otdsl.arrays import Bools
from otdsl.formats.typed import counted
from otdsl.logic.typology.languages import Typology
from otdsl.render.arguments import DISJUNCTION, Sentences
from otdsl.render.layout import one_line
from otdsl.render.learning import percent
from otdsl.render.listing import Listing
from otdsl.render.stories.cloning import MOST_CLASSES

Part = Text | Listing
MOST_ROWS, MOST_INPUTS, MOST_FORMS, MOST_GRAMMARS = 24, 12, 8, 3


def output_text(survey: Typology, output: int) -> str:
    return " ~ ".join(survey.forms(output, survey.collapsed))


def conditions_texts(survey: Typology, grammars: Sequence[int]) -> Iterator[str]:
    """Yield, for each of these grammars, the rankings that give it, or weights if none does."""
    names, ranked = survey.tableaux.names, len(survey.ranked.outputs)
    conditions = survey.ranked.conditions_of(np.array([g for g in grammars if g < ranked], np.int64))
    sentences = Sentences(names)
    for grammar in grammars:
        if grammar < ranked:
            yield sentences.of(next(conditions)) or "any ranking"
        else:
            assert survey.weights is not None
            weights = sorted(zip(survey.weights[grammar].tolist(), names, strict=True), key=lambda pair: -pair[0])
            yield "no ranking; weights such as " + ", ".join(f"{name} {weight}" for weight, name in weights)


class Account:
    def __init__(self, survey: Typology, name: str, matching: Bools, *, whole: bool) -> None:
        self.survey, self.name, self.matching, self.whole = survey, name, matching, whole
        self.tableaux, self.cut = survey.tableaux, False
        self.text = cache(lambda output: output_text(survey, output))
        self.shown = list(range(len(survey)))
        if not whole and len(survey) > MOST_ROWS:
            # The language of the data, and some that only weights give, are worth a place beside the commonest.
            special = [*np.flatnonzero(matching)[:2].tolist(), *np.flatnonzero(~survey.rankable)[:4].tolist()]
            self.shown = sorted(list(dict.fromkeys([*special, *range(MOST_ROWS)]))[: MOST_ROWS // 2])

    def _most(self, total: int, most: int) -> int:
        self.cut |= not self.whole and total > most
        return total if self.whole else min(total, most)

    def _heading(self, title: str, *counts: tuple[int, int, str]) -> Text:
        parts = [f"{shown:,} of {total:,} {noun}" for shown, total, noun in counts if shown < total]
        self.cut |= bool(parts)
        return Text.assemble("\n", (title, "bold"), f" ({', '.join(parts)})" * bool(parts))

    def parts(self) -> Iterator[Part]:
        for section in (self._summary, self._languages, self._conditions, self._candidates, self._universals):
            yield from section()
        if self.cut:
            yield Text("\nThis is a summary: -o FILE writes the whole result, as .txt or .json.", "dim")

    def lines(self) -> Iterator[str]:
        for part in self.parts():
            yield from [part.plain] if isinstance(part, Text) else (line for line, _ in part.lines())

    def _summary(self) -> Iterator[Part]:
        survey, tableaux = self.survey, self.tableaux
        sizes = f" on {counted(len(tableaux), 'input')}, with {counted(len(tableaux.constraints), 'constraint')}"
        yield Text.assemble((counted(len(survey), "language"), "bold"), f"{sizes}, in {self.name}")
        if survey.weights is not None:
            ranked = int(survey.rankable.sum())
            yield Text(f"Rankings give {ranked:,} of them, and {len(survey) - ranked:,} need weights.")
        if survey.collapsed:
            yield Text(
                f"Languages that sound alike count as one; told apart by structure they are {len(survey.grammars):,}."
            )
        if tableaux.always:
            yield Text(f"`always` leaves {counted(survey.ranked.total, 'total ranking')}.")

    def _languages(self) -> Iterator[Part]:
        survey, ranked = self.survey, self.survey.ranked
        inputs = np.arange(len(self.tableaux))
        inputs = inputs if self.whole or len(inputs) <= MOST_INPUTS else survey.varying[:MOST_INPUTS]
        counts = ((len(self.shown), len(survey), "languages"), (len(inputs), len(self.tableaux), "inputs"))
        yield self._heading("Languages", *counts)
        rows, exact = [], ranked.rankings is not None and (self.whole or ranked.total < 10**10)
        for language in self.shown:
            count = survey.rankings(survey.members(language))
            share = (
                "HG only"
                if not survey.rankable[language]
                else ""
                if count is None
                else percent(count / ranked.total, 1)
            )
            label = f"{'✓ ' * bool(self.matching[language])}{language + 1}"
            rows.append(
                [label, share, *[f"{count or 0:,}"] * exact, *map(self.text, survey.outputs[language, inputs].tolist())]
            )
        heads = ["", "share", *["rankings"] * exact, *(self.tableaux.inputs[t] for t in inputs.tolist())]
        yield Listing(heads, rows, right=range(2 + exact))
        notes = [f"Shares are of {counted(ranked.total, 'total ranking')}."] * (ranked.rankings is not None)
        notes += ["✓ fits the data."] * bool(self.matching.any())
        notes += ["~ joins candidates with the same marks."] * any(len(tied) > 1 for tied in survey.tied.values())
        yield Text("  " + " ".join(notes), "dim")

    def _conditions(self) -> Iterator[Part]:
        yield self._heading("Ranking conditions")
        members = [self.survey.members(language) for language in self.shown]
        listed = [grammars[: self._most(len(grammars), MOST_GRAMMARS)] for grammars in members]
        texts, rows = conditions_texts(self.survey, [g for shown in listed for g in shown]), []
        for language, grammars, shown in zip(self.shown, members, listed, strict=True):
            rows.append([str(language + 1), next(texts)])
            rows += [["or", next(texts)] for _ in shown[1:]]
            if len(shown) < len(grammars):
                rows.append(["or", f"… {len(grammars) - len(shown):,} more"])
        yield Listing([], rows, right=(0,))
        if any(" or " in conditions for _, conditions in rows):
            yield Text(f"  {DISJUNCTION}", "dim")

    def _candidates(self) -> Iterator[Part]:
        tableaux, rows = self.tableaux, []
        shown = self._most(len(tableaux), MOST_INPUTS)
        yield self._heading("Contenders and bounded candidates", (shown, len(tableaux), "inputs"))
        for t in range(shown):
            label = tableaux.inputs[t]
            for status, candidates in self.survey.by_status(t).items():
                most = self._most(len(candidates), MOST_FORMS)
                forms = [
                    *map(tableaux.labels.form, candidates[:most]),
                    *[f"… {len(candidates) - most:,} more"] * (most < len(candidates)),
                ]
                if forms:
                    rows.append([label, "can win" if status == "contender" else status, ", ".join(forms)])
                    label = ""
        yield Listing([], rows)

    def _universals(self) -> Iterator[Part]:
        order, tableaux = self.survey.universals, self.tableaux
        if order is None:
            yield Text(f"\nThe t-order is left out: it has more than the limit of {MOST_CLASSES:,} distinct outputs.")
            return
        if not (total := order.total()):
            yield self._heading("No output implies another")
            return

        def mapping(output: int) -> str:
            return one_line(f"{tableaux.inputs[tableaux.owner[output]]} → {self.text(output)}")

        alike = [outputs for outputs in order.classes if len(outputs) > 1]
        steps = np.argwhere(order.direct())
        size = len(alike) + len(steps)
        shown = self._most(size, MOST_ROWS if size <= MOST_ROWS else MOST_ROWS // 2)
        yield self._heading(f"Implicational universals: {total:,}, which follow from these", (shown, size, "lines"))
        chains = (
            [
                mapping(outputs[0]),
                "⇔",
                "  ⇔  ".join(map(mapping, outputs[1 : self._most(len(outputs), 4)]))
                + "  ⇔  …" * (not self.whole and len(outputs) > 4),
            ]
            for outputs in alike
        )
        links = ([mapping(order.classes[a][0]), "⇒", mapping(order.classes[b][0])] for a, b in steps)
        rows = list(islice(links, shown if shown == size else shown - min(len(alike), shown // 2)))
        yield Listing([], [*islice(chains, shown - len(rows)), *rows])
