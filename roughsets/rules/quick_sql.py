"""Weighted rules as arithmetic with no branch, which DuckDB runs at about the speed of reading.

It gives NULL for a row with a gap or an unusual cell, which the general SQL must then score.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from roughsets.rules.conditions import Bound, Interval
from roughsets.rules.rule import Rule
from roughsets.schema import SqlColumn, SqlWriter, numbers_among, sql_joined, sql_literal


def quick_sum(writer: SqlWriter, start: int, terms: Sequence[tuple[int, Rule]]) -> str | None:
    """Add up the points of the rules that hold, unless some column is too much for this way."""
    columns = {name: writer.column(name) for _, rule in terms for name in rule.conditions}
    if writer.dialect != "duckdb" or not all(map(_is_plain, columns.values())):
        return None
    points_by_test = Counter({"TRUE": start})
    for points, rule in terms:
        match list(rule.conditions.items()):
            case [(name, Interval(low, high, ()))]:  # a scorecard's, which share their ends
                for end, sign in (low, 1), (high, -1):
                    if end is not None or sign > 0:
                        test = _tests(columns[name], Interval(end, None)) or ["TRUE"]
                        points_by_test[test[0]] += sign * points
            case conditions:
                tests = [test for name, each in conditions for test in _tests(columns[name], each)]
                points_by_test[" AND ".join(tests) or "TRUE"] += points
    start = points_by_test.pop("TRUE")
    products = [f"{points}e0 * CAST({test} AS DOUBLE)" for test, points in points_by_test.items()]
    usual = sql_joined(" + ", ["0e0", *map(_if_usual, columns.values())])
    return sql_joined("\n  + ", [f"CASE WHEN isfinite({usual}) THEN {start} END", *products])


def _is_plain(column: SqlColumn) -> bool:
    return not column.meaning.binned and column.meaning.quantity in (None, "number")


def _place(column: SqlColumn, values: Sequence[Any]) -> str:
    """Find a cell among some values. DuckDB does that once for each word of a dictionary."""
    if column.meaning.quantity:
        items = ", ".join(sql_literal(float(each)) for each in values)
        return f"list_position([{items}]::DOUBLE[], CAST({column.name} AS DOUBLE))"
    texts = (str(each).lower() if isinstance(each, bool) else str(each) for each in values)
    items = ", ".join(map(sql_literal, texts))
    return f"list_position([{items}]::VARCHAR[], CAST({column.name} AS VARCHAR))"


def _if_usual(column: SqlColumn) -> str:
    """Return a number that is finite only for a known symbol or a plain number."""
    if column.meaning.kind == "symbolic":
        return _place(column, column.meaning.values)
    number = column.name
    for mark in numbers_among(column.meaning.notation.marks):
        number = f"NULLIF({number}, {mark!r})"
    return number


def _tests(column: SqlColumn, condition: Any) -> list[str]:
    """Return tests that a usual cell passes all of if it meets the condition."""
    name = column.name
    # A decimal is read in the column's own type, so that it is right for a float32 too.
    match condition:
        case None:
            return ["FALSE"]
        case Interval(low, high, without):
            limits = [(">", low), ("<=", high), *(("<>", code) for code in without)]
            return [f"{name} {sign} {_decimal(end)}" for sign, end in limits if end is not None]
        case Bound(value, upward, ()):
            return [f"{name} {'>=' if upward else '<='} {_decimal(value)}"]
    members = condition.members if isinstance(condition, Bound) else condition
    members = members if isinstance(members, frozenset | tuple) else [members]
    if column.meaning.kind != "symbolic":
        return [column.is_among(list(members))]
    known = [each for each in column.meaning.values if each in members]
    if len(known) == 1 and isinstance(known[0], str):
        return [f"CAST({name} AS VARCHAR) = {sql_literal(known[0])}"]
    return [f"{_place(column, known)} IS NOT NULL"]


def _decimal(number: float) -> str:
    """Spell a short number as a decimal. DuckDB would round a longer one wrongly."""
    text = repr(number)
    is_short = len(text) <= 12 and len(text.strip("-0.")) <= 8
    return text if is_short and math.isfinite(number) else sql_literal(number)
