"""Finding the tableau of an input that the user names, or making it."""

from otdsl.analysis import Analysis
from otdsl.diagnostics import OtdslError, unknown
from otdsl.formats.typed import numbered
from otdsl.syntax.names import normal
from otdsl.syntax.parser import whole


def select_input(analysis: Analysis, text: str) -> tuple[Analysis, list[int]]:
    """Return the analysis to use, which is a new one if the file does not list the input, and its tableaux there."""
    labels, compiled = analysis.tableaux.inputs, analysis.compiled
    if compiled is None or compiled.grammar.items.typed:
        for key in (str, lambda label: normal(label).strip().strip('/"')):
            if found := [index for index, label in enumerate(labels) if key(label) == key(text)]:
                return analysis, found
        # A label that repeats is numbered as in the results, where the first has no number.
        keys = [f"{key} (1)" if key == label else key for key, label in zip(numbered(labels), labels, strict=True)]
        if text in keys:
            return analysis, [keys.index(text)]
        raise unknown("input", text, labels)
    from otdsl.compiler.morphemes import check_morphemes
    from otdsl.compiler.problems import Problems
    from otdsl.compiler.tabulate import tabulate
    from otdsl.compiler.typed_tableaux import written_input

    grammar, span = compiled.grammar, whole("INPUT", text)
    problems = Problems()
    problems.allowed = grammar.scope.problems.allowed
    try:
        wanted = grammar.scope.lexicon.input(written_input(text, span, grammar.items))
    except OtdslError as problem:
        if not problem.diagnostics:
            raise unknown("input", text, labels, span) from None
        raise
    if wanted.label in labels:
        return analysis, [labels.index(wanted.label)]
    check_morphemes(grammar, [wanted], problems)
    problems.stop_if_failed()
    return tabulate(grammar.only([wanted]), compiled.budget)._replace(warnings=analysis.warnings), [0]
