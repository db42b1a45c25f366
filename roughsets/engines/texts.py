"""Columns of text on an engine. Their cells are typed in memory, and the engine follows suit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from roughsets._display import optional
from roughsets.engines.columns import Frame, LazyColumn, fetch, grouped, total, without
from roughsets.engines.values import in_microseconds, with_sql, without_marks
from roughsets.errors import RoughSetsError
from roughsets.schema import (
    ISO,
    PADDING,
    PLAIN,
    Column,
    as_number,
    respellings,
    sql_literal,
    unit_pattern,
)

JUDGED_ROWS, MOST_TEXTS = 10_000, 2000
_COLUMNS_A_QUERY = 32
_FEW_DATES = 64  # that are looked up one by one, and not parsed by the engine


class Texts(NamedTuple):
    """A column's distinct texts with their rows; or, unless `is_complete`, some of each shape."""

    counts: Counter[str | None]
    is_complete: bool


def distinct_texts(frame: Frame, keys: Sequence[str]) -> dict[str, Texts]:
    """Count each column's texts. Where there are many, group those that differ in digits alone.

    A typing rule asks only how numbers and dates are spelled, and which words stand among them.
    The first and the last text of each shape, such as 9,999.99, show all of that.
    """
    head = fetch(frame.select(keys).head(JUDGED_ROWS))
    seen = {key: Counter(dict.fromkeys(head[key].to_pylist(), 0)) for key in keys}
    few = [key for key in keys if len(seen[key]) <= MOST_TEXTS]
    found = {
        key: Texts(counts, is_complete=True)
        for key, counts in _counted(frame, few, by_shape=False).items()
        if len(counts) <= MOST_TEXTS
    }
    many = [key for key in keys if key not in found]
    for key, counts in _counted(frame, many, by_shape=True).items():
        counts.update(seen[key])
        found[key] = Texts(counts, is_complete=False)
    return found


def _counted(frame: Frame, keys: Sequence[str], *, by_shape: bool) -> dict[str, Counter[Any]]:
    def query(key: str) -> Frame:
        texts = frame.select(first=nw.col(key).fill_null(""))
        size = nw.len().alias("n")
        if by_shape:
            text = nw.col("first")
            texts = texts.with_columns(shape=text.str.replace_all("[0-9]", "9"))
            groups = grouped(texts, ["shape"], size, text.min(), text.max().alias("last"))
        else:
            groups = grouped(texts, ["first"], size)
        return groups.with_columns(key=nw.lit(key)).head(MOST_TEXTS + 1)

    counts: dict[str, Counter[Any]] = {key: Counter() for key in keys}
    for start in range(0, len(keys), _COLUMNS_A_QUERY):
        queries = list(map(query, keys[start : start + _COLUMNS_A_QUERY]))
        for row in fetch(nw.concat(queries)).to_pylist():
            counts[row["key"]].update({row.get("last", row["first"]): 0, row["first"]: row["n"]})
    return counts


def converted(
    frame: Frame, column: LazyColumn, texts: Texts, typed: Column, merges_case: bool
) -> tuple[Frame, nw.Expr, LazyColumn]:
    """Make of a column of text what `typed` has made of each of its distinct `texts`."""
    domain = typed.domain
    spellings: defaultdict[int, list[str]] = defaultdict(list)
    for each, code in zip(texts.counts, typed.codes.tolist(), strict=True):
        spellings[code].append(each or "")
    text = without(nw.col(column.key), spellings.pop(len(domain.values), []))
    n_values = len(domain.values) if texts.is_complete else None
    column = column._replace(quantity=domain.quantity, notation=domain.notation, n_values=n_values)
    if not domain.quantity:
        values = _symbols(text, spellings, texts.is_complete, merges_case)
        if domain.ordered and texts.is_complete:
            column = column._replace(order=tuple(spellings[code][0] for code in sorted(spellings)))
    elif domain.is_numeric:
        is_huge = domain.is_whole and np.abs(domain.values).max(initial=0) >= 2**53
        column = column._replace(kind="integer" if is_huge else "float")
        present = set("".join(map(str, texts.counts)))
        values = text.str.strip_chars(PADDING.replace("\0", ""))
        if pattern := unit_pattern(domain.notation.unit):
            values = values.str.replace_all(pattern, "")
        for old, new in respellings(domain.notation.decimal or ".").items():
            if old in present:
                values = values.str.replace_all(old, new, literal=True)
        values = values.cast(nw.Int64 if is_huge else nw.Float64)
    elif texts.is_complete and (domain.quantity == "duration" or len(spellings) <= _FEW_DATES):
        terms = [
            text.is_in(each).cast(nw.Int64) * domain.numbers.item(code)
            for code, each in spellings.items()
        ]
        column = column._replace(kind="integer")
        values = nw.when(~text.is_null()).then(total(terms))
    else:
        frame = _with_dates(frame, column, text)
        frame = in_microseconds(frame, column.key, frame.collect_schema()[column.key])
        column = column._replace(kind="integer")
        values = nw.col(column.key)
        if "%y" in str(domain.notation.date_format):
            if frame.implementation.is_spark_like():  # to which two digits are 2000 to 2099
                values = _up_to_year(values, PLAIN.last_year)
            values = _up_to_year(values, domain.notation.last_year)
    return frame, without_marks(values, column), column


def _up_to_year(ticks: nw.Expr, last_year: int) -> nw.Expr:
    """Move later dates back by a century. Dask has no offset in years."""
    is_late = ticks >= as_number(date(last_year + 1, 1, 1))
    days = 36_524 + (ticks >= as_number(date(2000, 3, 1))).cast(nw.Int64)
    return nw.when(is_late).then(ticks - days * as_number(timedelta(days=1))).otherwise(ticks)


def _symbols(
    text: nw.Expr, spellings: dict[int, list[str]], is_complete: bool, merges_case: bool
) -> nw.Expr:
    if not is_complete:
        return text.str.strip_chars().str.to_lowercase() if merges_case else text
    merged = [
        nw.when(text.is_in(each)).then(nw.lit(each[0]))
        for each in spellings.values()
        if len(each) > 1
    ]
    return nw.coalesce(*merged, text) if merged else text


def _with_dates(frame: Frame, column: LazyColumn, text: nw.Expr) -> Frame:
    if column.quantity == "duration":
        raise RoughSetsError(
            f"{column.name!r} holds over {MOST_TEXTS:,} durations as text. Give it their type on"
            " the engine first, or name the column as symbolic= or ignore=."
        )
    key = column.key
    text = text.str.strip_chars()
    engine = frame.implementation
    if column.notation.date_format != ISO and engine.is_spark_like():
        import sqlglot  # which knows Spark's pattern for a month's name, as narwhals does not

        call = f"strptime({key}, {sql_literal(column.notation.date_format)})"
        (call,) = sqlglot.transpile(call, read="duckdb", write="spark")
        call = call.replace("TO_TIMESTAMP(", "TO_TIMESTAMP_NTZ(")
        return with_sql(frame.with_columns(**{key: text}), key, call)
    if column.notation.date_format != ISO:
        dates = text.str.to_datetime(column.notation.date_format)
    elif engine.is_duckdb() or engine.is_spark_like():
        zoned, plain = "timestamptz", "timestamp"
        if engine.is_spark_like():
            zoned, plain = "timestamp", "timestamp_ntz"
        cast = f"cast({key} as {zoned if column.notation.in_utc else plain})"
        return with_sql(frame.with_columns(**{key: text}), key, cast)
    elif engine.is_polars():  # which casts no text, and must be told of a zone
        dates = text.str.to_datetime("%+" if column.notation.in_utc else None)
    else:
        native = frame.with_columns(**{key: text}).to_native()
        dask = optional("dask.dataframe", "dask")
        parsed = dask.to_datetime(native[key], format="ISO8601", utc=True)
        return nw.from_native(native.assign(**{key: parsed}))  # type: ignore[no-any-return]
    return frame.with_columns(**{key: dates})
