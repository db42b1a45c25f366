"""From a column's values to codes. Only nulls are missing here: marks are a matter of typing."""

import numbers
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.errors import RoughSetsError
from roughsets.schema.columns import Column, is_whole, narrowed
from roughsets.schema.domain import Domain, Notation, code_type, object_array
from roughsets.schema.times import DATES, DURATIONS, as_time, ticks, time_array

_POWERS_OF_TEN = 10.0 ** np.arange(23)  # those that a float holds exactly


def encode(name: str, values: Any) -> Column:
    """Encode a numpy array or a sequence."""
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "iuf":
            return Column(name, *_encode_numbers(values))
        if values.dtype.kind in "Mm":
            return Column(name, *encode_times(values))
        if values.dtype.kind == "b":
            codes, bits = _encode_numbers(values.view(np.uint8))
            return Column(name, codes, Domain(object_array(bits.values.astype(bool).tolist())))
        values = values.tolist()
    try:
        numbered = {value: number for number, value in enumerate(dict.fromkeys(values))}
    except TypeError as error:
        raise RoughSetsError(
            f"Column {name!r} holds lists or other compound cells ({error}). Give each part a"
            " column of its own, or leave the column out with ignore=."
        ) from None
    indices = np.fromiter(map(numbered.__getitem__, values), np.intp, len(values))
    codes, domain = encode_distinct(list(numbered))
    return Column(name, codes[indices], domain)


def encode_distinct(values: Sequence[Any]) -> tuple[Array, Domain]:
    """Return a code for each of a column's distinct Python values, and their domain."""
    plain = known = values
    if (types := set(map(type, values))) != {str}:
        plain = [value if type(value) is str else _plain(value) for value in values]
        known = [value for value in plain if value is not None]
        types = set(map(type, known))
    if types == {str}:
        distinct = sorted(set(known))  # sorting makes the codes independent of the rows' order
        held = object_array(distinct)
    elif _all_are(types, DATES) or _all_are(types, DURATIONS):
        is_known = np.array([value is not None for value in plain])
        times = time_array(known)
        times = np.where(is_known, times[is_known.cumsum() - 1], np.array(None, times.dtype))
        return encode_times(times, any(getattr(value, "tzinfo", None) for value in known))
    elif _all_are(types, numbers.Real | Decimal) and types != {bool}:
        distinct = sorted(set(known))
        held = _number_array(distinct)
    else:
        distinct = sorted(set(known), key=_mixed_order)
        held = object_array(distinct)
    domain = Domain(held, has_missing=len(known) < len(plain))
    code_of = {value: code for code, value in enumerate(distinct)}
    codes = [code_of.get(value, len(distinct)) for value in plain]
    return np.array(codes, code_type(domain.arity)), domain


def _plain(value: Any) -> Any:
    """Return a cell as Python's own object, and any library's null as None."""
    if isinstance(value, np.generic):
        if value.dtype.kind in "Mm":
            return as_time(value)
        value = float(str(value)) if value.dtype == np.float32 else value.item()
    # pandas.NA compares to NA, which has no truth value; NaN and NaT differ from themselves.
    if value is None or (value == value) is not True:
        return None
    if isinstance(value, bytes):  # scipy's readers give text so
        return value.decode(errors="backslashreplace")
    if isinstance(value, Decimal) and value.is_finite() and value == int(value):
        return int(value)
    return value


def _all_are(types: set[type], kinds: Any) -> bool:
    return bool(types) and all(issubclass(each, kinds) for each in types)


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
    return narrowed(floats) if np.all(floats[1:] > floats[:-1]) else object_array(distinct)


def encode_times(times: Array, in_utc: bool = False) -> tuple[Array, Domain]:
    """Encode an array of dates or durations."""
    kind = f"{times.dtype.kind}8[us]"
    distinct, codes = np.unique(ticks(times), return_inverse=True)
    values = distinct.view(kind)
    has_missing = bool(np.isnat(values[:1]).any())
    if has_missing:  # as a number, NaT is the least
        values, codes = values[1:], (codes - 1) % len(distinct)
    domain = Domain(narrowed(values), has_missing, ordered=True, notation=Notation(in_utc=in_utc))
    return codes.astype(code_type(domain.arity)), domain


def encode_floats(columns: Array) -> tuple[Array, list[Domain]]:
    """Encode each row of `columns`. Short ones share numpy's calls, which would cost the most."""
    rising = np.add(columns, 0.0, dtype=np.float64, order="C")
    order = rising.argsort()  # nan comes last
    order += np.arange(len(rising))[:, None] * rising.shape[1]
    rising.sort()  # in place, to keep the peak of a long column low
    is_gap = np.isnan(rising)
    is_new = np.ones(rising.shape, np.bool_)
    is_new[:, 1:] = (rising[:, 1:] != rising[:, :-1]) & ~is_gap[:, :-1]
    codes = np.empty(rising.shape, code_type(int(is_new.sum(axis=1).max(initial=0))))
    is_new[:, :1] = False
    codes.reshape(-1)[order] = is_new.cumsum(axis=1, dtype=codes.dtype)
    del order
    kinds = np.where((is_whole(rising) | is_gap).all(axis=1), "i8", "f8").tolist()
    is_new[:, :1] = True
    is_new &= ~is_gap
    distinct = rising.reshape(-1) if is_new.all() else rising[is_new]
    ends = is_new.sum(axis=1).cumsum().tolist()
    if columns.dtype == np.float32:
        _restore_decimals(distinct, _POWERS_OF_TEN)
    gaps: Any = is_gap.any(axis=1).tolist()
    return codes, [
        Domain(distinct[start:end].astype(kind, copy=False), has_gap)
        for start, end, kind, has_gap in zip([0, *ends], ends, kinds, gaps, strict=False)
    ]


@kernel
def _restore_decimals(widened: Array, powers: Array) -> None:
    """Turn each float32 into the decimal that it prints as: 0.7, and not 0.699999988."""
    for i, value in enumerate(widened):
        if 1e-13 < abs(value) < 2**24:
            fewest_places = max(5 - int(np.floor(np.log10(abs(value)))), 0)
            for power in powers[fewest_places : fewest_places + 4]:
                decimal = np.rint(value * power) / power
                if np.float32(decimal) == value:
                    widened[i] = decimal
                    break


def _encode_numbers(values: Array) -> tuple[Array, Domain]:
    if values.dtype.kind == "f":
        (codes,), (domain,) = encode_floats(values[None])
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
    return indices.astype(code_type(len(distinct)), copy=False), Domain(distinct)
