"""Guessing, from its first rows, how a file that declares nothing is laid out."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from roughsets.errors import RoughSetsError
from roughsets.io.raw import Hints
from roughsets.io.rows import SPACES, records, tidied, wrong_width
from roughsets.io.subheadings import (
    NUMBER,
    count_subheadings,
    joined_names,
    needs_row_above,
    span_each_other,
)
from roughsets.io.text import Text, at_line
from roughsets.schema import MISSING_MARKS, parse_numbers

#: Some rows, each with the number of its line.
Excerpt = list[tuple[int, list[str]]]

_SEPARATORS = "\t;|,"  # where several fit, the one that is rarer inside a cell wins
_FEWEST_LINES, _MOST_LINES = 6, 100
_ENOUGH_BYTES = 2**17
_JUDGED_COLUMNS = 200
_YEAR = r"(18|19|20)\d\d"


class Layout(NamedTuple):
    """The header's cells if there is one, the lines of it and of the first row, and the width."""

    names: list[str] | None
    top_line: int
    body_line: int
    width: int
    #: The lines under the first that belong to the header too.
    further_lines: tuple[int, ...] = ()

    def notes(self) -> list[str]:
        """Say which further lines were taken for a part of the header."""
        return [
            f"Took line {line} as a part of the header, since it is unlike the rows under it. To"
            f" read it as a row, give header={self.top_line} (--header)."
            for line in self.further_lines
        ]


def head(text: Text) -> Text:
    """Return enough of the first lines to judge by."""
    end = text.start
    for count, line in enumerate(text.lines(), 1):
        end = line.after.start
        if count >= _MOST_LINES or (count >= _FEWEST_LINES and end - text.start > _ENOUGH_BYTES):
            break
    return text.replaced(text.data[text.start : end])


def excerpt(text: Text, separator: str) -> Excerpt:
    """Return the rows that hold something, with their cells unpadded."""
    rows = records(tidied(text, separator), separator)
    return [
        (number, list(map(str.strip, cells))) for number, cells in rows if "".join(cells).strip()
    ]


def guess_separator(text: Text) -> str:
    """Return the separator that cuts most lines into equally many cells."""

    def evenness(separator: str) -> float:
        with suppress(RoughSetsError):
            if separator == SPACES or text.holds(separator.encode()):
                widths = [len(cells) for _, cells in excerpt(text, separator)]
                counts = Counter(width for width in widths if width > 1)
                cut = counts.total()
                return (cut + max(counts.values())) / len(widths) / 2 if cut else 0
        return 0

    scores = {separator: evenness(separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < 0.5 and evenness(SPACES) > 0.9:
        return SPACES
    return best if scores[best] else ","


def holds_names(cells: list[str], names: Sequence[str]) -> bool:
    """Say whether each of some names is among a row's cells, in any case."""
    wanted = {name.strip().casefold() for name in names}
    return bool(wanted) and wanted <= {cell.strip().casefold() for cell in cells}


def find_layout(rows: Excerpt, hints: Hints) -> Layout:
    """Find the header and the first row, under any title, unless the `hints` say where it is.

    In a file of new rows, the header is the first row that holds all the names that are needed.
    """
    header = hints.header
    needed = hints.needed if hints.fitted is not None else ()
    if header is None and needed:
        for position, (number, cells) in enumerate(rows):
            both = joined_names(cells, rows[position + 1][1]) if rows[position + 2 :] else []
            if holds_names(both, needed) and set(both).intersection(hints.fitted or ()) - {*cells}:
                (second, _), (third, _) = rows[position + 1 : position + 3]
                return Layout(both, number, third, len(both), further_lines=(second,))
            if holds_names(cells, needed):
                header = number
                break
    if header is None and needed and all(re.fullmatch(r"c\d+", name) for name in needed):
        header = False  # as the fitted file had none
    if not isinstance(header, bool | None):
        if not (rows := [row for row in rows if row[0] >= header]) or rows[0][0] != header:
            raise at_line(header, "is empty, so it cannot be the header.")
        top = 0
        header = True
    else:
        top = _first_full_row(rows)
        if header is not False and _is_full_title(rows[top:]):
            top += 1
        if header is not False and top and span_each_other(rows[top - 1][1], rows[top][1]):
            top, header = top - 1, True
        elif header is False or not _is_header(rows[top:]):
            # No names follow the rows above, so only lone titles among them are not the table.
            top = next(i for i, (_, cells) in enumerate(rows) if i == top or filled(cells) > 1)
        elif top and filled(rows[top - 1][1]) > 1 and needs_row_above([c for _, c in rows[top:]]):
            top -= 1
    rows = rows[top:]
    line, first = rows[0]
    below = rows[1:]
    width = _usual_width(rows)
    if header is None:
        header = _is_header(rows)
    if not header:
        if len(first) < width:
            raise wrong_width(line, len(first), width)
        return Layout(None, top_line=line, body_line=line, width=width)
    if not below:
        raise RoughSetsError("It has a header but no rows.")
    if len(first) == width - 1 and _has_row_names(below):
        first = ["", *first]
    depth = 0
    if isinstance(hints.header, bool | None):
        are_new = hints.fitted is not None
        depth = count_subheadings(first, [cells for _, cells in below], are_new=are_new)
    further = tuple(number for number, _ in below[:depth])
    if depth:
        first, below = joined_names(first, below[0][1]), below[depth:]
    while first and not first[-1]:
        first = first[:-1]
    width = max(width, len(first))
    if len(rows[0][1]) < width and first[0]:
        for number, cells in below:
            if any(cells[len(first) :]):
                raise wrong_width(number, len(cells), len(first))
    names = first + [""] * (width - len(first))
    return Layout(names, top_line=line, body_line=below[0][0], width=width, further_lines=further)


def filled(cells: list[str]) -> int:
    """Count the cells that hold something."""
    return len(cells) - cells.count("")


def _usual_width(rows: Excerpt) -> int:
    return Counter(len(cells) for _, cells in rows).most_common(1)[0][0]


def _first_full_row(rows: Excerpt) -> int:
    """Return the first row that fills the columns in general use, an index column apart."""
    table = [row for row in rows if filled(row[1]) > 1] or rows
    width = _usual_width(table[len(table) // 2 :])
    use = Counter(j for _, cells in table for j, cell in enumerate(cells[:_JUDGED_COLUMNS]) if cell)
    used = [j for j in sorted(use) if 2 * use[j] > len(table) and j < width]
    for position, (_, cells) in enumerate(rows):
        fills = all(j < len(cells) and cells[j] for j in used[1:])
        lacks_one = len(cells) == width - 1 == filled(cells)
        has_row_names = lacks_one and _has_row_names(rows[position + 1 :])
        if filled(cells) >= min(2, len(used)) and (fills or has_row_names):
            return position
    return 0


def _has_row_names(rows: Excerpt) -> bool:
    """Say whether each row starts with a name of its own, for which R writes no heading."""
    return len({cells[0] for _, cells in rows}) == len(rows) > 2 and any(c[-1] for _, c in rows)


def _recurs(rows: Excerpt, position: int) -> bool:
    """Say whether the first row's cell stands again in its column."""
    top = rows[0][1]
    others = (cells for _, cells in rows[1:] if cells != top and position < len(cells))
    return any(cells[position] == top[position] for cells in others)


def _is_full_title(rows: Excerpt) -> bool:
    """Say whether the first row is set off by a gap or a #, above a row that is plainly names."""
    if len(rows) < 7 or not (rows[1][0] > rows[0][0] + 1 or rows[0][1][0].startswith("# ")):
        return False
    cells = rows[1][1][:_JUDGED_COLUMNS]
    is_new = not any(NUMBER.fullmatch(cell) or _recurs(rows[1:], j) for j, cell in enumerate(cells))
    return is_new and _is_header(rows[1:])


def _numbers_the_columns(rows: Excerpt) -> bool:
    """Say whether the first row counts up, as wavelengths, questions and pandas' names do."""
    *names, last = rows[0][1]
    if names and not names[0]:
        names = names[1:]
    if len(names) > 3 and names == list(map(str, range(len(names)))):
        return True
    numbers = parse_numbers(names) or []
    rises = len(numbers) > 1 and all(low < high for low, high in pairwise(numbers))
    if rises and len(numbers) > 3 and all(re.fullmatch(_YEAR, cell) for cell in (*names, last)):
        return True
    classes = {cells[-1] for _, cells in rows[1:]}
    is_new_class = last not in classes and 4 * len(classes) < len(rows)
    return rises and is_new_class and (len(numbers) > 3 or numbers == [*range(len(numbers))])


def _names_its_values(top: list[str], below: list[list[str]]) -> bool:
    """Say whether the first row is names, though columns such as smoker and sick hold their own.

    Names all differ. And a row of data would hardly hold the only lone word of a column.
    """
    if len(set(top)) < len(top) or any(NUMBER.fullmatch(cell) or cell == "?" for cell in top):
        return False
    columns = [Counter(cells[j] for cells in below if j < len(cells)) for j in range(len(top))]
    lone = sum(
        cell not in column and min(column.values(), default=0) > 1
        for cell, column in zip(top, columns, strict=True)
    )
    return 6 * lone >= len(top)


def _is_header(rows: Excerpt) -> bool:
    """Say whether the first row holds names: its cells are unlike the ones under them."""
    top = rows[0][1][:_JUDGED_COLUMNS]
    below = [cells for _, cells in rows[1:] if cells != rows[0][1]] or [c for _, c in rows[1:]]
    if _numbers_the_columns(rows) or _names_its_values(top, below):
        return True
    for_names = for_data = 0
    for position, cell in enumerate(top):
        column = [cells[position] for cells in below if position < len(cells)]
        column = [each for each in column if each not in MISSING_MARKS]
        numbers = [each for each in column if NUMBER.fullmatch(each)]
        if cell in MISSING_MARKS:
            if cell == "?":
                for_data += 1
        elif cell in column:
            if len(set(column)) > 1 or len(column) == len(below):  # else a tick, by name
                for_data += 1
        elif NUMBER.fullmatch(cell):
            is_year = re.fullmatch(_YEAR, cell) and not any(len(n) == 4 for n in numbers)
            if numbers and not is_year:
                for_data += 1
        elif 2 * len(numbers) > len(column) and cell.casefold() not in ("na", "nan", "n/a", "-"):
            return True
        elif len(column) < 5 or 2 * len(set(column)) <= len(column):  # the values repeat
            for_names += 3 if position == len(top) - 1 else 1  # classes do recur
    return for_data <= 2 * for_names
