"""Encoding one column: from values to codes and a domain."""

import numbers
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.schema.domain import Domain, code_type, object_array
from roughsets.schema.numerals import numbers_among

#: What a source says a column is. "numeric" is continuous where it has over two values, and
#: "attribute" says only that it is no identifier.
Declared = Literal["symbolic", "numeric", "attribute", "identifier"] | None

MISSING_MARKS = ("", "?")
#: Texts that are never merged by case: single letters, and genotypes such as AA, Aa and aa.
CASE_MATTERS = ".|(?:" + "|".join(2 * letter for letter in ascii_lowercase) + ")+"

_EXACT_FLOATS = 2**53


class Column(NamedTuple):
    """An encoded column, before it has a role in a table."""

    name: str
    codes: Array
    domain: Domain
    declared: Declared = None

    def decoded(self) -> Array:
        """Return each row's value."""
        return self.domain.decode(self.codes)

    def texts(self, missing: str, spell: Callable[[Any], str] = str) -> Array:
        """Return each row's value as text. Each distinct value is spelled once."""
        spelled: Array = object_array([*map(spell, self.domain.values.tolist()), missing])[
            self.codes
        ]
        return spelled

    def sample(self, rows: Array) -> "Column":
        """Keep the given rising rows, with their marks. Codes keep their meaning, used or not."""
        return self._replace(codes=self.codes[rows], domain=self.domain.of_rows(self.codes, rows))

    def take(self, rows: Array) -> "Column":
        """Keep the given rising rows, and only the values that they hold."""
        _, codes, domain, _ = self.sample(rows)
        used = np.bincount(codes, minlength=domain.arity) > 0
        known = len(domain.values)
        values = _whole_if_possible(domain.values[used[:known]])
        domain = replace(domain, values=values, has_missing=bool(used[known:].any()))
        return self.recoded(np.maximum(used.cumsum() - 1, 0), domain, codes)

    def recoded(self, new_codes: Array, domain: Domain, codes: Array | None = None) -> "Column":
        """Return the column in `domain`, where old code i becomes ``new_codes[i]``."""
        lookup = new_codes.astype(code_type(domain.arity))
        return self._replace(codes=lookup[self.codes if codes is None else codes], domain=domain)

    def with_values(self, values: Iterable[Any], marks: Collection[Any] = ()) -> "Column":
        """Return the column with `values` in place of its domain's, one for one."""
        new_codes, domain = encode_distinct([*values, *[None] * self.domain.has_missing], marks)
        kept = replace(domain, preference=self.domain.preference, marks=self.domain.marks)
        return self.recoded(new_codes, kept)

    def missing_marks(self) -> Array:
        """Return how each missing cell was written, in row order; "" where that is unknown."""
        domain = self.domain
        count = np.count_nonzero(self.codes == len(domain.values)) if domain.has_missing else 0
        return np.resize(np.array([""], object) if domain.marks is None else domain.marks, count)

    def ordered_as(self, order: Sequence[Any]) -> "Column":
        """Return the column with its values in the given order."""
        values = self.domain.values
        codes = dict.fromkeys(map(self.domain.code_of, order))
        old_codes = [code for code in codes if code is not None and code < len(values)]
        if left_out := np.delete(values, old_codes).tolist():
            raise RoughSetsError(f"The order for {self.name!r} lacks {listed(left_out)}.")
        new_codes = np.append(np.argsort(old_codes), len(values))
        # A numeric array promises rising order.
        ordered = values if old_codes == sorted(old_codes) else values[old_codes].astype(object)
        return self.recoded(new_codes, replace(self.domain, values=ordered, ordered=True))


def encode(name: str, values: Any, marks: Collection[Any] = MISSING_MARKS) -> Column:
    """Encode a numpy array or a sequence. Nulls, NaN and the `marks` are missing."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return Column(name, *_encode_numbers(values, marks))
    if isinstance(values, np.ndarray):
        values = (values.astype("M8[us]") if values.dtype.kind == "M" else values).tolist()
    try:
        numbered = {value: number for number, value in enumerate(dict.fromkeys(values))}
    except TypeError as error:
        raise RoughSetsError(
            f"Column {name!r} holds lists or other compound cells ({error}). Give each part a"
            " column of its own, or leave the column out with ignore=."
        ) from None
    indices = np.fromiter(map(numbered.__getitem__, values), np.intp, len(values))
    codes, domain = encode_distinct(list(numbered), marks)
    return Column(name, codes[indices], domain)


def encode_distinct(values: Sequence[Any], marks: Collection[Any]) -> tuple[Array, Domain]:
    """Return a code for each of a column's distinct Python values, and their domain."""
    plain = [value.item() if isinstance(value, np.generic) else value for value in values]
    absent = {*marks, *map(str, marks)}
    known = [value for value in plain if not _is_null(value) and value not in absent]
    types = set(map(type, known))
    if (
        types
        and all(issubclass(kind, numbers.Real | Decimal) for kind in types)
        and types != {bool}
    ):
        distinct = sorted(set(known))
        domain_values = _number_array(distinct)
    else:
        # Values of one type sort among themselves; sorting makes codes independent of row order.
        distinct = sorted(set(known), key=None if types == {str} else _mixed_order)
        domain_values = object_array(distinct)
    domain = Domain(domain_values, has_missing=len(known) < len(plain))
    code_of = {value: code for code, value in enumerate(distinct)}
    codes = [code_of.get(value, len(distinct)) for value in plain]
    return np.array(codes, code_type(domain.arity)), domain


def _is_null(value: Any) -> bool:
    # pandas.NA compares to NA, which has no truth value; NaN and NaT differ from themselves.
    return value is None or (value == value) is not True


def _mixed_order(value: Any) -> tuple[str, Any]:
    if isinstance(value, numbers.Real):
        return "", value
    return type(value).__name__, str(value)


def _number_array(distinct: list[Any]) -> Array:
    """Hold sorted numbers in a numeric array, unless that would merge or change some."""
    try:
        if all(isinstance(number, int) for number in distinct):
            return np.array(distinct, np.int64)
        floats = np.array(distinct, np.float64)
    except OverflowError:
        return object_array(distinct)
    return (
        _whole_if_possible(floats) if np.all(floats[1:] > floats[:-1]) else object_array(distinct)
    )


def _whole_if_possible(values: Array) -> Array:
    if values.dtype.kind != "f":
        return values
    # Adding zero turns -0.0 into 0.0.
    return values.astype(np.int64) if _is_whole(values).all() else values + 0.0


def _is_whole(values: Array) -> Array:
    flags: Array = (np.abs(values) <= _EXACT_FLOATS) & (values == np.floor(values))
    return flags


def encode_floats(columns: Array, marks: Collection[Any]) -> tuple[Array, list[Domain]]:
    """Encode each row of `columns`. Short ones share numpy's calls, which would cost the most."""
    values = np.add(columns, 0.0, dtype=np.float64, order="C")
    for number in numbers_among(marks):
        values[values == number] = np.nan
    order = values.argsort()  # nan comes last
    order += np.arange(len(values))[:, None] * values.shape[1]
    rising = values.take(order)
    is_gap, is_new = np.isnan(rising), np.ones(values.shape, np.bool_)
    is_new[:, 1:] = (rising[:, 1:] != rising[:, :-1]) & ~is_gap[:, :-1]
    codes = np.empty(values.shape, code_type(int(is_new.sum(axis=1).max(initial=0))))
    is_new[:, :1] = False
    codes.reshape(-1)[order] = is_new.cumsum(axis=1, dtype=codes.dtype)
    is_new[:, :1] = True
    is_new &= ~is_gap
    distinct, ends = rising[is_new], is_new.sum(axis=1).cumsum().tolist()
    gaps: Any = is_gap.any(axis=1).tolist()
    kinds = np.where((_is_whole(rising) | is_gap).all(axis=1), "i8", "f8").tolist()
    return codes, [
        Domain(distinct[start:end].astype(kind, copy=False), has_gap)
        for start, end, kind, has_gap in zip([0, *ends], ends, kinds, gaps, strict=False)
    ]


def _encode_numbers(values: Array, marks: Collection[Any]) -> tuple[Array, Domain]:
    if values.dtype.kind == "f":
        (codes,), (domain,) = encode_floats(values[None], marks)
        return codes, domain
    if len(values) and int(values.max()) - int(values.min()) <= min(4 * len(values), 2**31):
        # Counting beats sorting. The subtraction may wrap in a narrow signed type, so widen it.
        wide = values if values.dtype == np.uint64 else values.astype(np.int64, copy=False)
        offsets = (wide - wide.min()).astype(np.intp, copy=False)
        used = np.bincount(offsets) > 0
        distinct = np.flatnonzero(used).astype(wide.dtype) + wide.min()
        indices = (used.cumsum() - 1).astype(code_type(len(distinct)))[offsets]
    else:
        distinct, indices = np.unique(values, return_inverse=True)
    absent = np.zeros(len(distinct), np.bool_)
    for number in numbers_among(marks):
        absent |= distinct == number
    domain = Domain(distinct[~absent], has_missing=bool(absent.any()))
    if domain.has_missing:
        indices = np.where(absent, len(domain.values), (~absent).cumsum() - 1)[indices]
    return indices.astype(code_type(domain.arity), copy=False), domain
