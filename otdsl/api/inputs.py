"""Finding the tableau of an input that the user names, or making it."""

from otdsl.diagnostics import unknown
from otdsl.formats.typed import numbered
from otdsl.run.analysis import Analysis
from otdsl.syntax.names import normal


def select_input(analysis: Analysis, text: str) -> tuple[Analysis, list[int]]:
    """Return the analysis to use, which is a new one if the file does not list the input, and its tableaux there."""
    labels, run = analysis.tableaux.inputs, analysis.run
    if run is None or run.grammar.typed:
        for key in (str, lambda label: normal(label).strip().strip('/"')):
            if found := [index for index, label in enumerate(labels) if key(label) == key(text)]:
                return analysis, found
        # A label that repeats is numbered as in the results, where the first has no number.
        keys = [f"{key} (1)" if key == label else key for key, label in zip(numbered(labels), labels, strict=True)]
        if text in keys:
            return analysis, [keys.index(text)]
        raise unknown("input", text, labels)
    from otdsl.compiler.data.queries import check_new_input, read_input
    from otdsl.run.tabulate import tabulate

    wanted = read_input(run.grammar, text)
    if wanted.label in labels:
        return analysis, [labels.index(wanted.label)]
    check_new_input(run.grammar, wanted)
    return tabulate(run.grammar.only([wanted]), run.budget)._replace(warnings=analysis.warnings), [0]
