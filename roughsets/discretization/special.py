"""Numbers that are codes and not measurements, such as -9 for "refused"."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from roughsets.errors import RoughSetsError, unknown
from roughsets.schema import Column, Matrix, as_list
from roughsets.tables import InformationSystem, Table

AnyTable = TypeVar("AnyTable", bound=InformationSystem | Table)


def checked_codes(name: str, given: Any) -> tuple[float, ...]:
    """Return an attribute's special codes in rising order, or raise."""
    codes = as_list(given)
    if not all(isinstance(code, numbers.Real) and math.isfinite(code) for code in codes):
        raise RoughSetsError(f"The special codes of {name!r} must be numbers, not {given!r:.60}.")
    return tuple(sorted(set(map(float, codes))))


def special_codes(
    table: InformationSystem | Table, special: Any, names: Sequence[str]
) -> dict[str, tuple[float, ...]]:
    """Return the codes by attribute. A list holds for each of the `names` in which it occurs."""
    if special is None:
        return {}
    if not isinstance(table, InformationSystem):
        raise RoughSetsError("special= takes a table in memory. On an engine, use missing=.")
    numeric = [name for name in names if table.column(name).domain.is_numeric]
    if isinstance(special, Mapping):
        if strangers := [name for name in special if name not in numeric]:
            raise unknown("attribute of numbers to cut called", strangers[0], numeric)
        return {name: checked_codes(name, codes) for name, codes in special.items()}
    codes = checked_codes("all attributes", special)
    return {
        name: codes for name in numeric if np.isin(codes, table.column(name).domain.values).any()
    }


def without_codes(table: AnyTable, special: Mapping[str, Sequence[float]]) -> AnyTable:
    """Return the table with the codes missing, so that no method takes them for measurements."""
    if not (special and isinstance(table, InformationSystem)):
        return table

    def cleared(column: Column) -> Column:
        if column.name not in special:
            return column
        return column.without(np.isin(column.domain.values, special[column.name]))

    columns = list(map(cleared, table._parts.conditions.columns()))
    parts = table._parts._replace(conditions=Matrix.of(columns, len(table)))
    return cast(AnyTable, table._from_parts(parts))
