"""The conditions of rules, as expressions on an engine's columns."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import narwhals as nw
import numpy as np

from roughsets._compiled import Array
from roughsets.engines.columns import Frame, LazyColumn, fetch
from roughsets.rules import Bound, Interval
from roughsets.schema import as_number


def count_meeting(
    frame: Frame, premises: Sequence[Mapping[LazyColumn, Any]], n_classes: int
) -> Array:
    """Count by premise and class the rows that meet all its conditions, in one scan."""
    counts = np.zeros((len(premises), n_classes), np.int64)
    flags = {}
    for place, premise in enumerate(premises):
        is_met = reduce(operator.and_, map(_test, premise, premise.values()))
        flags[f"r{place}"] = nw.when(is_met).then(1).otherwise(0).cast(nw.Int64)
    if flags:
        sums = frame.select("d", **flags).group_by("d").agg(nw.col(*flags).sum())
        for row in fetch(sums).to_pylist():
            counts[:, int(row["d"])] = [int(row[name]) for name in flags]
    return counts


def as_held(cut: Any, column: LazyColumn) -> Any:
    """Return a cut as a number. In a column of float32, one at 0.3 lies at that type's 0.3."""
    if column.is_float32 and abs(cut) < 1e38 and float(str(np.float32(cut))) == cut:
        return float(np.float32(cut))
    return as_number(cut)


def _test(column: LazyColumn, condition: Any) -> nw.Expr:
    values = nw.col(column.key)
    match condition:
        case None:
            return values.is_null()
        case Interval(low, high, without):
            tests = [~values.is_null(), *(values != as_held(code, column) for code in without)]
            tests += [] if low is None else [values > as_held(low, column)]
            tests += [] if high is None else [values <= as_held(high, column)]
            return reduce(operator.and_, tests)
        case Bound(value, upward, ()):
            end = nw.lit(as_held(value, column))
            return values >= end if upward else values <= end
        case Bound():
            return _test(column, frozenset(condition.members))
    members = condition if isinstance(condition, frozenset) else {condition}
    known = [each for each in members if each is not None]
    if column.quantity:
        is_among = values.cast(nw.Float64).is_in([float(as_held(each, column)) for each in known])
    else:
        is_among = values.is_in(list(map(str, known)))
    return is_among | values.is_null() if None in members else is_among
