"""Finding the totals, remarks and captions that people write under a table's rows."""

import math
import re
from itertools import product

from roughsets.io.layout import Excerpt, excerpt, filled
from roughsets.io.subheadings import NUMBER
from roughsets.io.text import Text
from roughsets.schema import USUAL_MARKS, parse_number

_JUDGED_LINES = 24
_LONGEST_FOOTER = 12
_WIDEST = 200


def footer_line(body: Text, separator: str, width: int) -> int | None:
    """Return the line of a last row of totals, or of a block that does not belong.

    Such a block follows a blank line, starts unlike the rows above, and has none of their classes.
    """
    start = len(body.data) - 1
    for _ in range(_JUDGED_LINES):
        start = body.data.rfind(b"\n", body.start, max(start, 0))
    end = Text(body.data[max(start + 1, body.start) :])
    if width > _WIDEST or end.data.count(b'"') % 2:  # it would start within a cell
        return None
    rows = excerpt(end, separator)
    for place in range(max(3, len(rows) - _LONGEST_FOOTER), len(rows)):
        number, cells = rows[place]
        above, below = rows[:place], rows[place:]
        says_total = cells[0].casefold() in ("total", "sum") and not any(cells[width - 1 :])
        is_total = says_total and len(below) == 1
        is_apart = number > above[-1][0] + 1 and _classes(below).isdisjoint(_classes(above))
        is_foreign = (is_total or is_apart) and _is_misfit(cells, above)
        if is_foreign or (is_total and _sums_up(body, separator)):
            return body.first_line + body.data.count(b"\n", body.start, start + 1) + number - 1
    return None


def _sums_up(body: Text, separator: str) -> bool:
    """Say whether a number of the last row is the sum of those above it. Else Total is a value."""
    *above, last = (cells for _, cells in excerpt(body, separator))
    for position, decimal in product(range(len(last)), ".,"):
        total = parse_number(last[position], decimal)
        terms = (parse_number(row[position], decimal) or 0 for row in above if position < len(row))
        if total and math.isclose(sum(terms), total, rel_tol=1e-4):
            return True
    return False


def without_captions(body: Text, header: str, separator: str) -> Text:
    """Blank each line of one cell that stands above a repetition of the header."""
    again = b"\n" + header.encode()
    mark = separator.encode()
    if not body.holds(header.encode()):
        return body
    pieces = body.rest().split(again)
    for place, piece in enumerate(pieces[:-1]):
        rows = piece.rstrip(b" \n" + mark)
        before, line_end, last = rows.rpartition(b"\n")
        if re.fullmatch(rb'"[^"]*"|[^%s"]*' % re.escape(mark), last):
            pieces[place] = before + line_end + b"\n" * piece.count(b"\n", len(rows))
    return body.replaced(again.join(pieces))


def _classes(rows: Excerpt) -> set[str]:
    return {cells[-1] for _, cells in rows} - {""}


def _is_misfit(cells: list[str], above: Excerpt) -> bool:
    """Say whether a row is a lone remark, or has a word under a column of numbers."""
    words = [
        place
        for place, cell in enumerate(cells)
        if re.search(r"[^\W\de]", cell, re.IGNORECASE) and cell.casefold() not in USUAL_MARKS
    ]
    if words and filled(cells) == 1:
        return all(filled(row) > 1 for _, row in above)
    return any(all(j < len(row) and NUMBER.fullmatch(row[j]) for _, row in above) for j in words)
