"""The columns that say which rows belong together, and how many objects a row stands for."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.schema.columns import Column
from roughsets.schema.options import find_column, ignored
from roughsets.schema.source import Source
from roughsets.schema.typist import Typist

ROLES: tuple[Literal["groups", "counts"], ...] = "groups", "counts"
_MOST_OBJECTS, _MOST_CELLS = 50_000_000, 10**9


def role_columns(source: Source, decision: str | None) -> dict[str, Column]:
    """Type the columns that the options, or else the file, give these roles."""
    columns = {column.name: column for column in source.columns}
    found: dict[str, Column] = {}
    for role in ROLES:
        saved = (name for name in columns if columns[name].declared == role)
        named = source.options.get(role, next(saved, None))
        if named is None:
            continue
        taken = {decision, *ignored(source.options), *(each.name for each in found.values())}
        if (name := find_column(str(named), {*columns, *ignored(source.options)})) in taken:
            raise RoughSetsError(f"{name!r} gives the {role}, so it cannot have another role too.")
        typed = Typist(source).typed(columns[name], "symbolic" if role == "groups" else None)
        if not len(typed.domain.values) or (role == "counts" and not typed.domain.is_numeric):
            what = "numbers" if role == "counts" else "values"
            raise RoughSetsError(f"{name!r} is to give the {role}, but it does not hold {what}.")
        found[role] = typed._replace(declared=role)
    return found


def counts_in(column: Column, source: Source) -> Array:
    """Return each row's number of objects, or raise because a cell holds none."""
    counts = np.append(column.domain.values, np.nan)[column.codes]
    if len(wrong := np.flatnonzero(~((counts >= 0) & (counts == np.floor(counts))))):
        raise RoughSetsError(
            f"The counts in {column.name!r} must be whole numbers from 0 up, and"
            f" {source.place(wrong[0])} has {column.take(wrong[:1]).texts('none')[0]}."
            " For weights there is sample_weight=."
        )
    total = counts.sum()
    if not 0 < total <= min(_MOST_OBJECTS, _MOST_CELLS / len(source.columns)):
        raise RoughSetsError(
            f"The counts in {column.name!r} add up to {total:,.0f}. A table holds from 1 to"
            f" {_MOST_OBJECTS:,} counted objects, and up to {_MOST_CELLS:,} of their cells."
        )
    return counts.astype(np.int64)


def with_role(columns: Sequence[Column], role: str) -> Column | None:
    """Return the column that has a role, if one does."""
    return next((column for column in columns if column.declared == role), None)
