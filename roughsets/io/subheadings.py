"""Headers of several rows, as surveys have: questions over their answers, descriptions or units."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from roughsets.schema import MISSING_MARKS, USUAL_MARKS

NUMBER = re.compile(r"[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)

#: What SurveyMonkey and Qualtrics write in the last row of their headers.
_BY_SURVEY_TOOLS = re.compile(r'(Open-Ended )?Response|\{"ImportId":.*')
_MOST_SUBHEADINGS = 2
_UNLIKELY = 1 / 500


def count_subheadings(names: list[str], rows: list[list[str]], *, are_new: bool = False) -> int:
    """Count the rows under the `names` that are no objects, but say more of the columns."""
    if len(rows) > 1 and span_each_other(names, rows[0]):
        return 1
    for depth in range(min(_MOST_SUBHEADINGS, len(rows) - 1), 0, -1):
        # Files that were joined repeat their whole header. A row that repeats alone is an object.
        repeated = [names, *rows[:depth]] if names in rows else []
        others = [row for row in rows[depth:] if row not in repeated]
        if names in rows[:depth] or not others:
            continue
        chances = [_chance_as_object(row, others, are_new) for row in rows[:depth]]
        if chances[-1] == 0 or max(chances) < _UNLIKELY:
            return depth
    return 0


def span_each_other(upper: list[str], lower: list[str]) -> bool:
    """Say whether each row fills the other's gaps, as where cells of a header were merged."""
    filled = [(bool(top), bool(under) and under != top) for top, under in zip_longest(upper, lower)]
    # A heading over several columns stands in the first, and only there are both rows filled.
    starts = [second for first, second in pairwise([*filled, None]) if first == (True, True)]
    return set(starts) == {(False, True)} and (True, False) in filled


def _chance_as_object(row: list[str], others: list[list[str]], is_new: bool) -> float:
    """Estimate the chance that an object is as unlike the `others` as this row is.

    A value is new about as often as the others hold one that occurs once, as Good and Turing
    found. A word among numbers is new twice over: as a value, and in its kind. A new row must
    get its answer whatever unseen values it holds, so there only a phrase counts against it.
    """
    cells = {j: cell for j, cell in enumerate(row) if not _is_gap(cell)}
    columns = {j: Counter(each[j] for each in others if j < len(each)) for j in cells}
    new = [cell for j, cell in cells.items() if cell not in columns[j]]
    n_by_tools = sum(map(bool, map(_BY_SURVEY_TOOLS.fullmatch, new)))
    if n_by_tools > 1:
        return 0
    chance = 1.0
    for position, cell in cells.items():
        column = columns[position]
        known = [text for text in column if not _is_gap(text)]
        is_answer = known == [cell] and len(column) > 1  # which stands wherever it was ticked
        if NUMBER.fullmatch(cell) or (cell in column and not is_answer):
            return 1
        if is_answer:
            chance *= _UNLIKELY**0.5 / 2 if row.count(cell) == 1 else 1  # two of them suffice
        elif known and all(map(NUMBER.fullmatch, known)):
            chance /= (len(others) + 1) ** 2
        elif not is_new or cell.count(" ") > max((text.count(" ") for text in known), default=0):
            chance *= min(1, (list(column.values()).count(1) + 1) / (len(others) + 1))
    return 0 if n_by_tools else chance


def _is_gap(cell: str) -> bool:
    return cell in MISSING_MARKS or cell.casefold() in USUAL_MARKS


def needs_row_above(rows: list[list[str]]) -> bool:
    """Say whether the first row is a header's lower one, which does not name the columns alone."""
    names = list(filter(None, rows[0]))
    repeats = len(set(names)) < len(names) or any(map(_BY_SURVEY_TOOLS.fullmatch, names))
    return repeats and count_subheadings([], rows) > 0


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """Name each column by its upper cell. Where several share that, add their lower ones."""
    pairs: list[tuple[str, str]] = []
    for top, under in zip_longest(upper, lower, fillvalue=""):
        pairs.append((top or (pairs[-1][0] if pairs and under else ""), under))
    uses = Counter(top for top, _ in pairs)
    return [
        f"{top}: {under}" if top and under and uses[top] > 1 else top or under
        for top, under in pairs
    ]
