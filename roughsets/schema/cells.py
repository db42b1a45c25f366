"""A column's distinct cells, and what each would be as a number, a date or a gap."""

import copy
import numbers
import re
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.schema.columns import Column, narrowed
from roughsets.schema.domain import Domain, object_array
from roughsets.schema.encoding import encode_distinct
from roughsets.schema.numerals import numbers_among, parse_number, unit_pattern
from roughsets.schema.options import own_marks
from roughsets.schema.pool import Pool
from roughsets.schema.source import Source
from roughsets.schema.times import as_number, as_time, quantity_of

MISSING_MARKS = ("", "?")
#: What stands for a missing value among numbers, in any case. Among words these are values.
USUAL_MARKS = frozenset({
    "na", "n/a", "n.a.", "nan", "nat", "null", "nil", "<na>", "<null>", "missing", "-", "--", "---",
    "–", "—", ".", "*", "\\n", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
})  # fmt: skip
#: Among measurements "none" is missing too; among a few codes it may be a level.
MARKS_AMONG_MEASUREMENTS = USUAL_MARKS | {"none"}

_FEW_VALUES = 32


class Cells:
    """The distinct cells of a column. Every array here has an entry for each, and for a null."""

    def __init__(self, column: Column, source: Source, marks: Collection[Any] = ()) -> None:
        self.column = column
        self.source = source
        self.name = column.name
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
        items = domain.items()
        if domain.has_missing:
            items.append(None)
        return object_array(items)

    @cached_property
    def pooled(self) -> tuple[Pool, Array]:
        """A pool, and the place in it of each cell's text."""
        domain = self.column.domain
        if domain.pool:
            return domain.pool, domain.values
        texts = [value if isinstance(value, str) else "" for value in self._objects]
        return Pool.of(texts), np.arange(len(texts))

    def without_unit(self, unit: str | None) -> "Cells":
        """Return the same cells, whose numbers may come with a word as their unit."""
        if not (pattern := unit_pattern(unit)):
            return self
        pool, members = self.pooled
        texts = [re.sub(pattern, "", text) for text in pool.texts(members)]
        other = copy.copy(self)
        other.pooled = Pool.of(texts), np.arange(len(texts))
        return other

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
        is_null: Array = np.arange(domain.arity) == len(domain.values)
        return is_null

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
        pool, members = self.pooled
        worth: Array = pool.numbers(decimal)[members]
        for place in self.typed_places:
            if quantity_of(self._objects[place]) == "number":
                worth[place] = self._objects[place]
        return worth

    def has_comma(self) -> bool:
        """Say whether there is a comma in this column, or in one that shares its pool."""
        pool = self.column.domain.pool
        return "," in (pool.signs if pool else self._text)

    def signs(self, flags: Array | slice = slice(None)) -> set[str]:
        """Return the units and the opening bracket, where they occur in the flagged cells."""
        signs = self.pooled[0].signs - {","}
        if not signs:
            return signs
        return signs.intersection("".join(map(str, self.values(flags))))

    def as_shares(self, worth: Array) -> Array:
        """Return the cells' worth with that of each text like 90% as 0.9."""
        is_percent = [isinstance(value, str) and "%" in value for value in self.values()]
        return np.where(is_percent, shifted(worth, -2), worth)

    def has_codes(self) -> bool:
        """Say whether some text is a run of digits that a float would spoil."""
        pool, members = self.pooled
        return bool(pool.code_like[members].any())

    def encoded(self, worth: Array) -> tuple[Array, Domain]:
        """Encode a number for each cell. Those among the marks are missing."""
        distinct, ranks = np.unique(worth, return_inverse=True)  # nan comes last, and once
        known = distinct[:-1] if np.isnan(distinct[-1:]).any() else distinct
        is_huge = np.abs(known).max(initial=0, where=np.isfinite(known)) >= 2**53
        if is_huge or any(isinstance(self._objects[i], Decimal) for i in self.typed_places):
            exact = list(map(_exact, self.values(), worth.tolist()))  # floats could merge some
            column = Column(self.name, *encode_distinct(exact))
        else:
            domain = Domain(narrowed(known), has_missing=len(known) < len(distinct))
            column = Column(self.name, ranks, domain)
        _, codes, domain, _ = without_numbers(column, self.marks)
        return codes, domain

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

    def column_in(self, codes: Array, domain: Domain) -> Column:
        """Return the column with a new code for each cell, and with how its gaps were written."""
        if domain.has_missing:
            is_gap = codes == len(domain.values)
            written = ["" if each is None else str(each) for each in self.values(is_gap)]
            marks = object_array(written)
            if not self.is_written:
                marks[marks == "-"] = ""  # it is not the mark of LERS
            if len(set(marks)) > 1:
                gaps = self.column.codes[is_gap[self.column.codes]]
                marks = marks[(is_gap.cumsum() - 1)[gaps]]
            else:
                marks = marks[:1]
            domain = replace(domain, marks=marks)
        return self.column._recoded(codes, domain)


def same_cells(domain: Domain) -> object:
    """Return a key that is equal only for domains of the same cells."""
    if domain.pool or domain.preference or len(domain.values) > _FEW_VALUES:
        return domain
    values = domain.values.tolist()
    return (*values, *map(type, values), domain.has_missing, domain.ordered, domain.notation)


def _exact(cell: Any, worth: float) -> Any:
    number = cell if isinstance(cell, Decimal) else parse_number(cell)
    return number if number is not None and float(number) == worth else worth


def shifted(worth: Array, places: int) -> Array:
    """Move the decimal mark, so that 0.07 gives 7 and not 7.000000000000001."""
    return np.array([float(Decimal(repr(each)).scaleb(places)) for each in worth.tolist()])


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
