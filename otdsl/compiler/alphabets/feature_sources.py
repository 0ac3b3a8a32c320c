"""Where the symbols of an alphabet get their features: from the chart, from a table, or from nowhere."""

from collections.abc import Collection, Sequence

from otdsl.compiler.alphabets.feature_tables import FeatureRow, FeatureTable
from otdsl.diagnostics import error
from otdsl.forms import chart
from otdsl.forms.alphabet import fold
from otdsl.forms.diacritics import FeatureValues, SymbolError
from otdsl.forms.places import PLACES
from otdsl.syntax import tree


class FeatureSource:
    """Where the listed symbols get their features. This one gives none."""

    remarks: Collection[str] = ()

    def values(self, word: tree.Word) -> FeatureValues:
        return {}

    def base(self, word: tree.Word) -> FeatureValues:
        """Return the values of the symbol after `=`."""
        return self.values(word)

    def choices(self, feature: str) -> Sequence[str]:
        """Return the values that a feature can have, or none if it can have any."""
        return ()


class ChartSource(FeatureSource):
    """Features from the IPA chart."""

    def __init__(self, symbols: Sequence[str], tones: bool) -> None:
        self.symbols, self.tones = symbols, tones

    def values(self, word: tree.Word) -> FeatureValues:
        return self._found(word, self.symbols)

    def base(self, word: tree.Word) -> FeatureValues:
        return self._found(word, ())

    def _found(self, word: tree.Word, beside: Sequence[str]) -> FeatureValues:
        try:
            return chart.features_of(word.text, beside, self.tones)
        except SymbolError as problem:
            if problem.hint:
                raise error("bad-symbol", problem.reason, word.span, problem.hint) from None
            message = f"{word.text} is not in the IPA chart"
            if problem.reason:
                message += f": {problem.reason}"
            hint = "separate symbols with spaces, or say what this one is, as in `N = n [place=0]`"
            raise error("unknown-symbol", message, word.span, hint) from None

    def choices(self, feature: str) -> Sequence[str]:
        if feature == "place":
            return ("0", *PLACES)
        return () if chart.RARE.get(feature) == "0" else ("+", "-", "0")


class TableSource(FeatureSource):
    """Features from the user's table."""

    def __init__(self, table: FeatureTable) -> None:
        self.entries, self.remarks = table
        self.by_spelling: dict[str, list[FeatureRow]] = {}
        for entry in self.entries:
            self.by_spelling.setdefault(chart.untied(entry.symbol.text), []).append(entry)

    def values(self, word: tree.Word) -> FeatureValues:
        alike = self.by_spelling.get(chart.untied(word.text), [])
        found = [entry for entry in alike if fold(entry.symbol.text) == fold(word.text)] or alike
        if not found:
            hint = "separate symbols with spaces, or say what this one is, as in `N = n [0coronal]`"
            raise error("unknown-symbol", f"{word.text} is not in the feature table", word.span, hint)
        if found[0].fault:
            raise found[0].fault
        if other := next((entry.symbol for entry in found if entry.values != found[0].values), None):
            message = f"{other.text}, or a symbol that looks like it, is already in the table with other values"
            raise error("duplicate", message, other.span)
        return found[0].values

    def everything(self) -> list[tree.Word]:
        symbols: dict[str, tree.Word] = {}
        for cell, *_ in self.entries:
            symbols.setdefault(fold(cell.text), tree.Word(cell.text, cell.span))
        return list(symbols.values())
