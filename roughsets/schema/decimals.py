"""Whether the 1,125 in a text is a little over one, or over a thousand."""

import warnings
from functools import cached_property

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, Routine
from roughsets.schema.cells import Cells, same_cells
from roughsets.schema.source import Source

# The two readings are 1,000 times apart, so this is about halfway between them.
_FARTHEST = 30


class DecimalMarks:
    """Finds the decimal mark of each column of one source."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.stated = source.options.get("decimal") or source.decimal
        self.notes: list[str] = []

    @cached_property
    def _texts(self) -> list[Cells]:
        source = self._source
        untyped = {same_cells(c.domain): c for c in source.columns if not c.domain.quantity}
        columns = (Cells(column, source) for column in untyped.values())
        return [cells for cells in columns if cells.may_be_quantities()]

    @cached_property
    def _has_comma(self) -> bool:
        return any(cells.has_comma() for cells in self._texts)

    @cached_property
    def _shown(self) -> set[str]:
        """The marks that columns show, of those that are mostly numbers."""
        marks = ((shown_decimal(cells), cells) for cells in self._texts)
        return {
            mark for mark, cells in marks if mark and np.isnan(cells.numbers(mark)).mean() <= 0.5
        }

    @cached_property
    def _usual(self) -> str | None:
        """The mark that all telling columns show, or else the one that goes without saying."""
        if self._source.usual_decimal and not self._has_comma:
            return self._source.usual_decimal
        if self._shown == {","}:
            self.notes.append(Routine("The decimal mark is a comma."))
        return min(self._shown) if len(self._shown) == 1 else self._source.usual_decimal

    def of(self, cells: Cells) -> str | None:
        """Return a column's mark, or None where it makes no difference. Raise if it is in doubt."""
        if self.stated:
            return self.stated
        usual = self._usual
        if usual == "." and "€" in cells.signs():
            usual = None  # euros are written both ways
        if usual == "." and not cells.has_comma():
            return usual
        decimal = shown_decimal(cells) or usual
        if decimal is None and (differs := _read_both_ways(cells)).any():
            raise _either_mark(cells, differs)
        return decimal


def shown_decimal(cells: Cells) -> str | None:
    """Return the mark under which more cells are numbers, if there is one."""
    point, comma = (np.count_nonzero(~np.isnan(cells.numbers(mark))) for mark in ".,")
    if point == comma:
        return None
    return "." if point > comma else ","


def _read_both_ways(cells: Cells) -> Array:
    point, comma = cells.numbers("."), cells.numbers(",")
    differs: Array = (point < comma) | (point > comma)
    return differs


def numbers_as_fitted(
    cells: Cells, fitted: str | None, extremes: tuple[float, float] | None
) -> Array:
    """Return each new cell's worth, or nan, whatever the other cells hold.

    A text like 1,125 has the `fitted` mark, or else the usual one; unless that puts it far outside
    the fitted `extremes`, and the other mark does not.
    """
    source = cells.source
    if stated := source.options.get("decimal") or source.decimal:
        return cells.numbers(stated)
    mark = fitted or source.usual_decimal
    own, other = (cells.numbers(each) for each in (",." if mark == "," else ".,"))
    if not (either := _read_both_ways(cells)).any():
        return np.where(np.isnan(own), other, own)
    low, high = extremes or (-np.inf, np.inf)
    own_is_near, other_is_near = (
        (abs(each) >= max(low, 0) / _FARTHEST) & (abs(each) <= max(-low, high) * _FARTHEST)
        for each in (own, other)
    )
    in_doubt = either & (own_is_near == other_is_near)
    if mark is None and in_doubt.any():
        raise _either_mark(cells, in_doubt)
    if (only_other := np.isnan(own) & ~np.isnan(other)).any() and in_doubt.any():
        warnings.warn(
            f"In column {cells.name!r}, {cells.first(in_doubt)} is read with the decimal mark"
            f" {mark!r}, though {cells.first(only_other)} has the other. If all have, give"
            " decimal= (--decimal).",
            stacklevel=2,
        )
    return np.where(np.isnan(own) | (either & other_is_near & ~own_is_near), other, own)


def _either_mark(cells: Cells, flags: Array) -> RoughSetsError:
    return RoughSetsError(
        f"In column {cells.name!r}, {cells.first(flags)} could have a decimal mark or a"
        " thousands separator. Say which with decimal='.' or decimal=',' (--decimal)."
    )
