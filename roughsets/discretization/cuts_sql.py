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
    """Return a CASE that gives the outcome of each interval, of each special code, and of a gap."""
    column = writer.column(name)
    *results, if_missing = ("NULL" if each is None else sql_literal(each) for each in outcomes)
    if isinstance(parts, Groups):
        tests = list(map(column.is_among, parts[:-1]))
    else:
        tests = [column.is_within([("<=", cut)]) for cut in parts]
    for_codes = results[len(tests) + 1 :]
    cases = [
        *writer.guard(),
        (column.is_missing(), if_missing),
        *zip(map(column.is_value, special), for_codes, strict=True),
        *zip(tests, results, strict=False),
    ]
    return writer.finished(f"{sql_case(cases, results[len(tests)])} AS {sql_name(name)}")
