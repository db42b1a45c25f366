"""Cuts as SQL."""

from collections.abc import Sequence
from typing import Any

from roughsets.discretization.groups import Groups
from roughsets.schema import SqlWriter, sql_case, sql_literal, sql_name


def interval_expression(
    writer: SqlWriter,
    name: str,
    parts: tuple[Any, ...],
    special: Sequence[float],
    outcomes: Sequence[Any],
) -> str:
    """Return a CASE with the outcomes of the intervals, the codes, a gap and an unknown value."""
    column = writer.column(name)
    *results, if_missing, if_unknown = map(sql_literal, outcomes)
    if isinstance(parts, Groups):
        tests = list(map(column.is_among, parts[:-1] if parts.last_takes_others else parts))
    else:
        tests = [column.is_within([("<=", cut)]) for cut in parts]
    cases = [
        *writer.guard(),
        (column.is_missing(), if_missing),
        *zip(map(column.is_value, special), results[len(tests) + 1 :], strict=True),
        *zip(tests, results, strict=False),
    ]
    otherwise = [*results, if_unknown][len(tests)]
    return writer.finished(f"{sql_case(cases, otherwise)} AS {sql_name(name)}")
