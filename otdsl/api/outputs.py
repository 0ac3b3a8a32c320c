"""Finding the candidates that the user names."""

from otdsl.diagnostics import OtdslError, unknown
from otdsl.run.analysis import Analysis
from otdsl.syntax.names import normal, unbracketed


def select_output(analysis: Analysis, tableau: int, text: str) -> list[int]:
    """Return the candidates that are written or that sound like this. Any spelling that a file may use will do."""
    tableaux, run, text = analysis.tableaux, analysis.run, text.strip()
    rows = range(*tableaux.rows(tableau).indices(len(tableaux.marks)))
    bare = unbracketed(text)
    for label in (tableaux.labels.form, tableaux.labels.overt):
        labels = [normal(label(row)) or "∅" for row in rows]
        for wanted in map(normal, (text, bare)):
            if wanted in labels:
                return [row for row, known in zip(rows, labels, strict=True) if known == wanted]
    if run is None or run.candidates is None:
        raise unknown("candidate", text, map(tableaux.labels.form, rows))
    from otdsl.compiler.data.queries import read_output
    from otdsl.run.unreachable import why_unreachable

    typed = read_output(run.grammar, tableau, bare)
    if matches := run.candidates.parses([typed])[0].tolist():
        return list(matches)
    raise OtdslError(why_unreachable(run.grammar, run.budget, typed))
