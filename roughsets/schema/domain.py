"""The values of an attribute, and the codes that stand for them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from roughsets._compiled import Array

# Whole numbers this close together, or this few, are codes, months or scales.
_WIDEST_SCALE = 12
_MOST_CODES = 5


@dataclass(frozen=True, eq=False)
class Domain:
    """The values that occur in a column. Code i stands for ``values[i]``; missing comes last.

    Numbers are in a numeric array, in rising order. Anything else is in an object array, in the
    order that was stated for it (then `ordered` is true), or else sorted. Columns with the same
    values may share one domain.
    """

    values: Array
    has_missing: bool = False
    ordered: bool = False
    continuous: bool = False
    #: "gain" or "cost", where a file says that more is better or worse.
    preference: str | None = None
    #: How a file wrote the missing cells: one mark for them all, or one for each in row order.
    marks: Array | None = None
    #: Where the values are intervals, the cuts between them.
    cuts: tuple[float, ...] | None = None

    @property
    def arity(self) -> int:
        """How many codes there are."""
        return len(self.values) + self.has_missing

    @property
    def is_numeric(self) -> bool:
        """Whether the values are numbers."""
        return self.values.dtype.kind in "iuf"

    @property
    def is_whole(self) -> bool:
        """Whether the values are whole numbers."""
        return self.values.dtype.kind in "iu"

    @cached_property
    def looks_measured(self) -> bool:
        """Whether the values are numbers that, left to the default, are continuous."""
        if not (self.is_numeric and len(self.values)):
            return False
        span = int(self.values.max()) - int(self.values.min()) if self.is_whole else math.inf
        return looks_measured(len(self.values), span)

    def of_rows(self, codes: Array, rows: Array) -> "Domain":
        """Return the domain with the marks of only these rising rows of a column's `codes`."""
        if self.marks is None or len(self.marks) < 2:
            return self
        gaps = np.flatnonzero(codes == len(self.values))
        return replace(self, marks=self.marks[np.isin(gaps, rows)])

    def decode(self, codes: Array) -> Array:
        """Return the values that `codes` stand for: nan for a missing float, else None."""
        values = self.values
        if self.has_missing and values.dtype.kind == "f":
            values = np.append(values, np.nan)
        elif self.has_missing:
            values = np.append(values.astype(object), np.array([None]))
        decoded: Array = values[codes]
        return decoded

    def code_of(self, value: Any) -> int | None:
        """Return the code of `value`, or None. A number and its text stand for each other."""
        if value is None:
            return len(self.values) if self.has_missing else None
        return self._code_by_value.get(value, self._code_by_value.get(str(value)))

    @cached_property
    def _code_by_value(self) -> dict[Any, int]:
        values = self.values.tolist()
        by_text = {str(value): code for code, value in enumerate(values)}
        return by_text | {value: code for code, value in enumerate(values)}


def looks_measured(n_values: int, span: float) -> bool:
    """Judge numbers by how many differ, and by their span: infinite unless they are whole."""
    return n_values > 2 if span == math.inf else span > _WIDEST_SCALE and n_values > _MOST_CODES


def code_type(arity: int) -> np.dtype[Any]:
    """Return the narrowest unsigned type that holds `arity` codes."""
    return np.min_scalar_type(max(arity - 1, 0))


def object_array(values: Any) -> Array:
    """Return one-dimensional objects, even where the values are tuples."""
    return np.fromiter(values, object, len(values))
