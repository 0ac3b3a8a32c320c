"""What the merged cells of a workbook mean in a table of tableaux."""

from bisect import bisect_left, bisect_right

from otdsl.files.reading import Merge, Sheet, filled
from otdsl.formats.otsoft.body import TableBody
from otdsl.formats.otsoft.header import Header


def with_merges(sheet: Sheet, header: Header) -> tuple[Sheet, Header]:
    """Repeat a merged cell in each row that it covers, and drop a heading that stands over several names."""
    keys = header.keys
    # A blank already repeats the input, and a frequency that was repeated would count twice.
    once = (keys.input, keys.frequency)
    merges = [merge for merge in sheet.merges if merge.top > header.last and merge.left not in once]
    names = list(header.names)
    for merge in sheet.merges:
        below = header.short_names[merge.left : merge.right + 1]
        if merge.top == header.row and len(below) > 1 and all(below):
            names[merge.left] = ""
    return filled(sheet, [merge._replace(right=merge.left) for merge in merges]), header._replace(names=names)


def refuse_doubtful_merges(body: TableBody, constraints: list[int], overts: list[str]) -> None:
    """Refuse a figure that is merged across columns, and a frequency that is merged over different forms."""
    frequency = body.header.keys.frequency
    figures = {frequency, *constraints}
    for merge in body.sheet.merges:
        covered = _candidates(body, merge)
        if not covered or not body.span(covered[0], merge.left).text:
            continue
        if merge.right > merge.left and any(merge.left <= column <= merge.right for column in figures):
            fault = "is merged across columns, and may belong to one of them or to each"
            raise body.bad_cell(covered[0], merge.left, fault, "unmerge it, and fill in each cell")
        if merge.left == frequency and len({overts[index] for index in covered}) > 1:
            fault = "is merged over several forms, and may be the frequency of each or of all together"
            raise body.bad_cell(covered[0], merge.left, fault, "unmerge it, and give each form its frequency")


def _candidates(body: TableBody, merge: Merge) -> range:
    return range(bisect_left(body.rows, merge.top), bisect_right(body.rows, merge.bottom))
