"""A column's distinct cells, and what each would be as a number, a date or a gap."""

import numbers
import re
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.schema.columns import Column, narrowed
from roughsets.schema.domain import Domain, object_array
from roughsets.schema.encoding import encode_distinct
from roughsets.schema.numerals import numbers_among, parse_number
from roughsets.schema.options import own_marks
from roughsets.schema.pool import Pool
from roughsets.schema.source import Source
from roughsets.schema.times import as_number, as_time, parse_duration, quantity_of

MISSING_MARKS = ("", "?")
#: What stands for a missing value among numbers, in any case. Among words these are values.
USUAL_MARKS = frozenset({
    "na", "n/a", "n.a.", "nan", "nat", "null", "nil", "<na>", "<null>", "missing", "-", "--", "---",
    "–", "—", ".", "*", "\\n", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
})  # fmt: skip
#: Among measurements "none" is missing too; among a few codes it may be a level.
MARKS_AMONG_MEASUREMENTS = USUAL_MARKS | {"none"}

ISO = "iso"
_DAYS = (
    "%d/%m/%Y|%m/%d/%Y|%Y/%m/%d|%d.%m.%Y|%Y.%m.%d|%d-%m-%Y|%m-%d-%Y|%d/%m/%y|%m/%d/%y|%d %b %Y"
    "|%d-%b-%Y|%d-%b-%y|%b %d, %Y|%b %d %Y|%Y-%m-%d|%Y-%m|%b %Y"
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DATE_FORMATS = (ISO, *(day + clock for day in _DAYS.split("|") for clock in _CLOCKS))
_STARTS_LIKE_A_DATE = re.compile(r"(\d{1,4}|[a-z]{3,9})[-/. ](\d{1,4}|[a-z]{3,9})\b", re.I)
_TRIED_TEXTS = 32  # more than a column has marks


class Times(NamedTuple):
    """A date or a duration for each cell, or NaT."""

    values: Array
    date_format: str | None = None
    in_utc: bool = False


class Cells:
    """The distinct cells of a column. Every array here has an entry for each, and for a null."""

    def __init__(self, column: Column, source: Source, marks: Collection[Any] = ()) -> None:
        self.column, self.source, self.name = column, source, column.name
        self.own_marks = tuple(dict.fromkeys([*marks, *own_marks(source.options, self.name)]))
        self.marks = {*MISSING_MARKS, *source.marks, *self.own_marks, *map(str, self.own_marks)}
        self.was_counted = False

    @property
    def is_written(self) -> bool:
        """Whether the cells are a file's, to which no library has given a type."""
        is_free = self.source.from_file and self.column.declared is None
        return self.column.domain.pool is not None or is_free

    def values(self, flags: Array | slice = slice(None)) -> list[Any]:
        """Return the cells, or the flagged ones."""
        domain = self.column.domain
        return domain.pool.texts(domain.values[flags]) if domain.pool else [*self._objects[flags]]

    @cached_property
    def _objects(self) -> Array:
        domain = self.column.domain
        return object_array([*domain.items(), *[None] * domain.has_missing])

    @cached_property
    def _pooled(self) -> tuple[Pool, Array]:
        domain = self.column.domain
        if domain.pool:
            return domain.pool, domain.values
        texts = [value if isinstance(value, str) else "" for value in self._objects]
        return Pool.of(texts), np.arange(len(texts))

    @cached_property
    def typed_places(self) -> list[int]:
        """The places of the cells that came as numbers, dates or durations, and not as text."""
        if self.column.domain.pool:
            return []
        return [
            place
            for place, value in enumerate(self._objects)
            if not isinstance(value, str | bool)
            and (isinstance(value, numbers.Real | Decimal) or quantity_of(value) != "number")
        ]

    def blank(self) -> Array:
        """Flag the cells that are empty."""
        domain = self.column.domain
        if domain.pool:
            return domain.pool.blank.take(domain.values)
        return np.isin(np.arange(domain.arity), len(domain.values))

    def may_be_quantities(self) -> bool:
        """Say whether there is a digit anywhere. Most words have none, and need no closer look."""
        if self.column.domain.pool or self.typed_places:
            return True
        return bool(re.search(r"\d", self._text))

    @cached_property
    def _text(self) -> str:
        return "".join(value for value in self._objects if isinstance(value, str))

    def numbers(self, decimal: str) -> Array:
        """Return each cell's worth, or nan. A decimal mark bears on text alone."""
        pool, members = self._pooled
        worth: Array = pool.numbers(decimal)[members]
        for place in self.typed_places:
            if quantity_of(self._objects[place]) == "number":
                worth[place] = self._objects[place]
        return worth

    def shown_decimal(self) -> str | None:
        """Return the decimal mark under which more cells are numbers, if there is one."""
        point, comma = (np.count_nonzero(~np.isnan(self.numbers(mark))) for mark in ".,")
        if point == comma:
            return None
        return "." if point > comma else ","

    def check_decimal_is_moot(self) -> None:
        """Raise if some cell is another number under each of the two marks."""
        point, comma = self.numbers("."), self.numbers(",")
        if (differs := (point < comma) | (point > comma)).any():
            raise RoughSetsError(
                f"In column {self.name!r}, {self.first(differs)} could have a decimal mark or a"
                " thousands separator. Say which with decimal='.' or decimal=',' (--decimal)."
            )

    def has_comma(self) -> bool:
        """Say whether there is a comma in this column, or in one that shares its pool."""
        pool = self.column.domain.pool
        return "," in (pool.signs if pool else self._text)

    def signs(self, flags: Array | slice = slice(None)) -> set[str]:
        """Return the units and the opening bracket, where they occur in the flagged cells."""
        signs = self._pooled[0].signs - {","}
        return signs and signs.intersection("".join(map(str, self.values(flags))))

    def as_shares(self, worth: Array) -> Array:
        """Return the cells' worth with that of each text like 90% as 0.9."""
        is_percent = [isinstance(value, str) and "%" in value for value in self.values()]
        return np.where(is_percent, shifted(worth, -2), worth)

    def has_codes(self) -> bool:
        """Say whether some text is a run of digits that a float would spoil."""
        pool, members = self._pooled
        return bool(pool.code_like[members].any())

    def encoded(self, worth: Array) -> tuple[Array, Domain]:
        """Encode a number for each cell. Those among the marks are missing."""
        distinct, ranks = np.unique(worth, return_inverse=True)  # nan comes last, and once
        known = distinct[: len(distinct) - int(np.isnan(distinct[-1:]).sum())]
        is_huge = np.abs(known).max(initial=0, where=np.isfinite(known)) >= 2**53
        if is_huge or any(isinstance(self._objects[i], Decimal) for i in self.typed_places):
            exact = list(map(_exact, self.values(), worth.tolist()))  # floats could merge some
            column = Column(self.name, *encode_distinct(exact))
        else:
            domain = Domain(narrowed(known), has_missing=len(known) < len(distinct))
            column = Column(self.name, ranks, domain)
        _, codes, domain, _ = without_numbers(column, self.marks)
        return codes, domain

    def times(self, date_format: str | None = None) -> list[Times]:
        """Return the readings as times under which most cells have one. `date_format` leads."""
        pool, members = self._pooled
        tried = np.arange(len(members))[:_TRIED_TEXTS]
        texts = pool.texts(members[tried])
        readings = []
        if any(map(parse_duration, texts)):
            durations = list(map(parse_duration, pool.texts(members)))
            readings.append(Times(np.array(durations, "m8[us]")))
        datelike = tried[[bool(date_format or _STARTS_LIKE_A_DATE.match(text)) for text in texts]]
        for each in dict.fromkeys(filter(None, (date_format, *_DATE_FORMATS))):
            if len(datelike) and not np.isnat(self._dates(members[datelike], each).values).all():
                readings.append(self._dates(members, each))
        return _fullest([self._with_typed_times(each) for each in readings or self._no_times()])

    def _dates(self, members: Array, date_format: str) -> Times:
        pool = self._pooled[0]
        if date_format == ISO:
            dates, in_utc = pool.iso_dates(members)
            return Times(dates, ISO, in_utc)
        return Times(pool.dates(members, date_format), date_format)

    def _no_times(self) -> list[Times]:
        kinds = ("M8[us]", "m8[us]") if self.typed_places else ()
        return [Times(np.full(self.column.domain.arity, None, kind)) for kind in kinds]

    def _with_typed_times(self, times: Times) -> Times:
        quantity = "date" if times.values.dtype.kind == "M" else "duration"
        for place in self.typed_places:
            if quantity_of(self._objects[place]) == quantity:
                times.values.view(np.int64)[place] = as_number(self._objects[place])
        return times

    def words(self, flags: Array, but: Collection[str] = ()) -> Array:
        """Flag those of the flagged cells that are no stated mark, and in no case one of `but`."""
        words = flags.copy()
        words[flags] = [
            not (value is None or value in self.marks or (text := str(value).strip()) in self.marks)
            and text.casefold() not in but
            for value in self.values(flags)
        ]
        return words

    def count(self, flags: Array) -> int:
        """Return the number of rows that hold a flagged cell."""
        return int(self.counts[flags].sum())

    @cached_property
    def counts(self) -> Array:
        """The number of rows with each cell."""
        self.was_counted = True
        return np.bincount(
            self.column.codes, self.source.weights.get(self.name), self.column.domain.arity
        )

    def first(self, flags: Array) -> str:
        """Name the first row's cell that is flagged, and its place."""
        row = int(np.argmax(flags[self.column.codes]))
        code = int(self.column.codes[row])
        (value,) = self.values(slice(code, code + 1))
        return f"{str(value)[:40]!r} on {self.source.place(row)}"

    def stray(self, expected: str, flags: Array, or_else: str = "") -> RoughSetsError:
        """Return the error for a word among numbers or times."""
        if np.array_equal(flags, self.words(np.ones_like(flags), USUAL_MARKS)):
            return RoughSetsError(
                f"{self.name!r} cannot be continuous: it holds {listed(self.values(flags))}, and"
                f" no {expected}. If that means a missing value, say so with missing= (--missing)."
            )
        return RoughSetsError(
            f"Column {self.name!r} holds {expected}, but also {self.first(flags)}. Mend the cell;"
            f" or name the word as missing= (--missing){or_else}."
        )

    def either_date(self, readings: list[Times]) -> str:
        """Say which cell is another date under each of two formats, and how to choose."""
        one, other = readings[:2]
        differs = one.values.view(np.int64) != other.values.view(np.int64)
        return (
            f"{self.first(differs)} could start with the day or with the month. Say which with"
            f" date_format={one.date_format!r} or {other.date_format!r} (--date-format)."
        )

    def column_in(self, codes: Array, domain: Domain) -> Column:
        """Return the column with a new code for each cell, and with how its gaps were written."""
        if domain.has_missing:
            is_gap = codes == len(domain.values)
            marks = object_array(
                ["" if each is None else str(each) for each in self.values(is_gap)]
            )
            if not self.is_written:
                marks[marks == "-"] = ""  # it is not the mark of LERS
            if len(set(marks)) > 1:
                gaps = self.column.codes[is_gap[self.column.codes]]
                marks = marks[(is_gap.cumsum() - 1)[gaps]]
            else:
                marks = marks[:1]
            domain = replace(domain, marks=marks)
        return self.column.recoded(codes, domain)


def _exact(cell: Any, worth: float) -> Any:
    number = cell if isinstance(cell, Decimal) else parse_number(cell)
    return number if number is not None and float(number) == worth else worth


def shifted(worth: Array, places: int) -> Array:
    """Move the decimal mark, so that 0.07 gives 7 and not 7.000000000000001."""
    return np.array([float(Decimal(repr(each)).scaleb(places)) for each in worth.tolist()])


def _fullest(readings: list[Times]) -> list[Times]:
    """Return the different readings that leave the fewest gaps, unless they leave only gaps."""
    sizes = [np.count_nonzero(~np.isnat(each.values)) for each in readings]
    distinct: dict[bytes, Times] = {}
    for each in compress(readings, [0 < size == max(sizes) for size in sizes]):
        distinct.setdefault(each.values.tobytes(), each)
    return list(distinct.values())


def without_numbers(column: Column, marks: Collection[Any]) -> Column:
    """Return a column of numbers or times with those that are among the marks missing."""
    stated = [mark for mark in marks if mark not in MISSING_MARKS]
    if not stated:
        return column
    domain = column.domain
    is_gap = np.zeros(len(domain.values), np.bool_)
    if domain.quantity in ("date", "duration"):
        times = (time for time in map(as_time, stated) if time is not None)
        for time in times:
            is_gap |= domain.numbers == as_number(time)
    else:
        for number in numbers_among(stated):
            is_gap |= domain.values == number
    return column.without(is_gap)
