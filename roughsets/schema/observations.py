"""The columns that say which rows belong together, and how many objects a row stands for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.schema.columns import Column
from roughsets.schema.guesses import Extent, is_named_as_person
from roughsets.schema.options import find_column, ignored
from roughsets.schema.source import Source
from roughsets.schema.typist import Typist

ROLES: tuple[Literal["groups", "counts"], ...] = "groups", "counts"
_MOST_OBJECTS, _MOST_CELLS = 50_000_000, 10**9


class Observed(NamedTuple):
    """What a source says of its observations, in columns that are no conditions."""

    by_role: dict[str, Column]
    #: The identifiers of people that are to be ignored, and may still give the groups.
    people: list[Column]
    counts: Array | None

    @classmethod
    def of(cls, source: Source, left_out: Sequence[Column], decision: str | None) -> Self:
        """Find them among the source's columns, and those that are `left_out`."""
        by_role, n_rows = _role_columns(source, decision), len(source.columns[0].codes)
        named = (c for c in left_out if is_named_as_person(c.name) and len(c.codes) == n_rows)
        people = [Typist(source).typed(column, "symbolic") for column in named]
        counts = _counts_in(by_role["counts"], source) if "counts" in by_role else None
        return cls(by_role, people, counts)

    def without_them(self, source: Source) -> Source:
        """Return the other columns. One whose saved role went to another is an identifier."""
        names = [column.name for column in self.by_role.values()]
        others = [
            column._replace(declared="identifier") if column.declared in ROLES else column
            for column in source.columns
            if column.name not in names
        ]
        if not others:
            raise RoughSetsError("The table has no columns left beside its groups and counts.")
        decision = None if source.decision in names else source.decision
        return replace(source, columns=others, decision=decision)

    def take(self, rows: Array) -> "Observed":
        """Keep some rising rows."""
        return Observed(
            {role: column.take(rows) for role, column in self.by_role.items()},
            [column.take(rows) for column in self.people],
            None if self.counts is None else self.counts[rows],
        )

    def repeating(self, conditions: Sequence[Column]) -> tuple[Column, ...]:
        """Return the columns that look like identifiers of groups, the coarsest first."""
        found = [] if self.by_role else filter(_identifies_groups, [*conditions, *self.people])
        return tuple(sorted(found, key=lambda column: len(column.domain.values)))


def _identifies_groups(column: Column) -> bool:
    if column.domain.values.dtype.kind == "f" or len(column.domain.values) <= 2:
        return False  # as for most columns of a wide table
    return Extent.of(column.domain).identifies_groups(column.name, len(column.codes))


def _role_columns(source: Source, decision: str | None) -> dict[str, Column]:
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


def _counts_in(column: Column, source: Source) -> Array:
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
