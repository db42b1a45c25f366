"""A lazy frame's columns under safe names, with one mark for a gap, and their keys for grouping."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import narwhals as nw

from roughsets.errors import RoughSetsError
from roughsets.schema import PLAIN, Level, Notation, Quantity

Frame = nw.LazyFrame[Any]

_WIDEST_KEY = 2**62


class LazyColumn(NamedTuple):
    """What is known of a column, which the frame holds under `key`."""

    name: str
    key: str
    #: "integer", "float" or "text". Dates and durations are integers: their microseconds.
    kind: str
    quantity: Quantity | None = None
    notation: Notation = PLAIN
    missing: int = 0
    #: The least and the greatest number.
    low: Any = None
    high: Any = None
    is_whole: bool = False
    level: Level = "symbolic"
    #: Known only where they were counted anyway.
    n_values: int | None = None
    is_float32: bool = False
    #: The symbols from lowest to highest, if they have an order.
    order: tuple[str, ...] = ()


def fetch(frame: Frame) -> Any:
    """Run a query, and return its few rows as an Arrow table."""
    with _engine_errors():
        return frame.collect(backend="pyarrow").to_native()


@contextmanager
def _engine_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each engine has its own, and they share no base
        cause = str(error).strip()[:500]
        raise RoughSetsError(
            f"The engine failed (to it the columns are c0, c1, ...): {cause}"
        ) from error


def grouped(frame: Frame, keys: Iterable[str], *aggregates: nw.Expr) -> Frame:
    """Group and aggregate, for a query that goes on from there."""
    result = frame.group_by(*keys).agg(*aggregates)
    if result.implementation.is_dask():
        # Its optimizer fails where it pushes a selection into a shuffled aggregate.
        native = result.to_native()
        return nw.from_native(native.map_partitions(copy.copy))  # type: ignore[no-any-return]
    return result


def renamed(native: Any) -> tuple[Frame, list[str]]:
    """Return a frame with the columns c0, c1, ..., which need no quotes, and their own names."""
    try:
        frame = nw.from_native(native).lazy()
    except (TypeError, AttributeError):
        raise RoughSetsError(
            f"LazyTable takes a Dask, Spark, DuckDB or Polars frame, not a {type(native).__name__}."
        ) from None
    except nw.exceptions.DuplicateError as error:
        raise RoughSetsError(f"Two columns have the same name; rename one. {error}") from None
    with _engine_errors():
        names = frame.collect_schema().names()
    keys = [f"c{position}" for position in range(len(names))]
    return with_names(frame, keys), list(map(str, names))


def with_names(frame: Frame, names: list[str]) -> Frame:
    """Rename all columns, by their places."""
    if frame.implementation.is_spark_like():  # Spark reads a dot in a name as a path
        return nw.from_native(frame.to_native().toDF(*names))  # type: ignore[no-any-return]
    return frame.rename(dict(zip(frame.collect_schema().names(), names, strict=True)))


def without(column: nw.Expr, marks: list[Any]) -> nw.Expr:
    """Turn the marks into nulls."""
    return nw.when(~column.is_in(marks)).then(column) if marks else column


def block_keys(columns: Iterable[LazyColumn], prefix: str) -> dict[str, nw.Expr]:
    """Return keys with no nulls that are equal where all the columns are: few, and at least one.

    Whole numbers are packed as digits, since engines group by one integer far faster than by ten.
    """
    keys: list[nw.Expr] = []
    packed: nw.Expr | None = None
    room = _WIDEST_KEY
    for each in columns:
        column = nw.col(each.key)
        if each.kind == "text":
            keys.append(column.fill_null("") if each.missing else column)
        elif each.is_whole and max(-each.low, each.high) < 2**31:
            low, high = int(each.low), int(each.high)
            if each.missing:  # a gap is one more digit
                high += 1
                column = column.cast(nw.Float64).fill_null(high)
            digit = column.cast(nw.Int64) - low
            radix = high - low + 1
            if packed is not None and room < radix:
                keys.append(packed)
                packed = None
                room = _WIDEST_KEY
            packed = digit if packed is None else packed * radix + digit
            room //= radix
        else:
            keys += [column.fill_null(0), column.is_null()] if each.missing else [column]
    if packed is not None:
        keys.append(packed)
    if not keys:
        keys.append(nw.col("d") * 0)
    return {f"{prefix}{place}": key for place, key in enumerate(keys)}


def total(terms: Sequence[nw.Expr]) -> nw.Expr:
    """Add by halves, since engines limit the depth of an expression."""
    if len(terms) == 1:
        return terms[0]
    middle = len(terms) // 2
    return total(terms[:middle]) + total(terms[middle:])
