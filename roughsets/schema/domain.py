"""The values of an attribute, and the codes that stand for them."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.partitions import midpoint
from roughsets.schema.pool import Pool
from roughsets.schema.times import Quantity, as_number, as_time, finest_step, ticks, time_at

Level = Literal["symbolic", "scale", "continuous"]

_FEWEST_DIGITS = 6
LAST_YEAR = 2068  # as strptime has it


class Notation(NamedTuple):
    """How a column's values were written."""

    #: The user's own marks for a missing value.
    marks: tuple[Any, ...] = ()
    decimal: str | None = None
    #: A currency, "%", or "share" for a spreadsheet's 0.9 that it shows as 90%.
    unit: str | None = None
    date_format: str | None = None
    #: Whether dates had a time zone. They are then held in UTC.
    in_utc: bool = False
    #: Whether the user said that yes and Yes differ.
    keeps_case: bool = False
    #: The latest year that two digits stand for.
    last_year: int = LAST_YEAR


PLAIN = Notation()


@dataclass(eq=False)  # unchanged once in a column; frozen=True would triple the cost of each
class Domain:
    """The values that occur in a column. Code i stands for ``values[i]``; missing comes last.

    Numbers, dates and durations are in an array of their own type, in rising order. Anything else
    is in an object array, in the order that was stated for it (then `ordered` is true), or else
    sorted. Columns with the same values may share one domain.
    """

    values: Array
    has_missing: bool = False
    ordered: bool = False
    #: A scale has few enough values to serve as symbols, and yet keeps their order in rules.
    level: Level = "symbolic"
    #: "gain" or "cost", where a file says that more is better or worse.
    preference: str | None = None
    #: How the missing cells were written: one mark for them all, or one for each in row order.
    marks: Array | None = None
    notation: Notation = PLAIN
    #: Where the values are intervals: the cuts between them, and the domain that was cut.
    cuts: tuple[Any, ...] | None = None
    uncut: "Domain | None" = None
    #: Where the values are groups, or intervals and special codes: a `Binned`.
    binned: Any = None
    #: Until a file's column is typed, its `values` are the places of its texts in this pool.
    pool: Pool | None = None

    @property
    def arity(self) -> int:
        """How many codes there are."""
        return len(self.values) + self.has_missing

    @property
    def quantity(self) -> Quantity | None:
        """What the values are, if they have an order by nature."""
        return None if self.pool else _QUANTITIES.get(self.values.dtype.kind)

    @property
    def continuous(self) -> bool:
        """Whether the values are measurements."""
        return self.level == "continuous"

    @property
    def is_scale(self) -> bool:
        """Whether the values are the steps of a short scale."""
        return self.level == "scale"

    @property
    def is_numeric(self) -> bool:
        """Whether the values are numbers."""
        return self.values.dtype.kind in "iuf"

    @property
    def is_whole(self) -> bool:
        """Whether the values are whole numbers."""
        return self.values.dtype.kind in "iu"

    @property
    def numbers(self) -> Array:
        """The values as numbers, in which dates and durations are microseconds."""
        return self.values if self.is_numeric else ticks(self.values)

    def at_level(self, level: Level) -> "Domain":
        """Return the same values at another level, in a third of the time that `replace` takes."""
        return Domain(
            self.values,
            self.has_missing,
            self.ordered,
            level,
            self.preference,
            self.marks,
            self.notation,
        )

    def cut_at(self, number: float) -> Any:
        """Return a cut among `numbers` as a value, with times no finer than the column's own."""
        if self.is_numeric:
            return number
        step = self._finest_step
        return time_at(int(number // step) * step, self.values.dtype.kind)

    @cached_property
    def _finest_step(self) -> int:
        return finest_step(self.values)

    def cut_under(self, code: int) -> Any:
        """Return the cut halfway between a value and the one before it."""
        pair = self.values[code - 1 : code + 1]
        return self.cut_at(midpoint(*(pair if self.is_numeric else ticks(pair)).tolist()))

    def short_cut_under(self, code: int) -> Any:
        """Do the same with no more digits than it takes, since people read the cut."""
        halfway = self.cut_under(code)
        if self.is_scale or not self.is_numeric:
            return halfway
        under, over = self.values.item(code - 1), self.values.item(code)
        shorter = (float(f"{halfway:.{digits}g}") for digits in range(_FEWEST_DIGITS, 15))
        return next((cut for cut in shorter if under < cut < over), halfway)

    def items(self) -> list[Any]:
        """Return the values as Python's own objects."""
        if self.notation.in_utc and self.quantity == "date":
            times = self.values.astype("M8[us]").tolist()
            return [each.replace(tzinfo=datetime.UTC) for each in times]
        items: list[Any] = self.values.tolist()
        return items

    def of_rows(self, codes: Array, rows: Array) -> "Domain":
        """Return the domain with the marks of only these rising rows of a column's `codes`."""
        if self.marks is None or len(self.marks) < 2:
            return self
        gaps = np.flatnonzero(codes == len(self.values))
        return replace(self, marks=self.marks[gaps.searchsorted(rows[np.isin(rows, gaps)])])

    def decode(self, codes: Array) -> Array:
        """Return the values that `codes` stand for. A missing one is nan, NaT or else None."""
        values = self.values
        if self.has_missing:
            kind = values.dtype if values.dtype.kind in "fMm" else object
            values = np.append(values.astype(kind), np.array([None], kind))
        decoded: Array = values[codes]
        return decoded

    def code_of(self, value: Any) -> int | None:
        """Return the code of `value`, or None. A value and its text stand for each other."""
        if value is None:
            return len(self.values) if self.has_missing else None
        if self.quantity in ("date", "duration") and (time := as_time(value)) is not None:
            value = as_number(time)
        return self._code_by_value.get(value, self._code_by_value.get(str(value)))

    @cached_property
    def _code_by_value(self) -> dict[Any, int]:
        values = (self.numbers if self.quantity else self.values).tolist()
        by_text = {str(value): code for code, value in enumerate(values)}
        return by_text | {value: code for code, value in enumerate(values)}


_QUANTITIES: dict[str, Quantity] = {
    "i": "number",
    "u": "number",
    "f": "number",
    "M": "date",
    "m": "duration",
}


_BYTE = np.dtype(np.uint8)


def code_type(arity: int) -> np.dtype[Any]:
    """Return the narrowest unsigned type that holds `arity` codes."""
    return _BYTE if arity <= 256 else np.min_scalar_type(arity - 1)


def object_array(values: Any) -> Array:
    """Return one-dimensional objects, even where the values are tuples."""
    return np.fromiter(values, object, len(values))
