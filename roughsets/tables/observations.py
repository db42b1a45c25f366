"""Which objects of a table are one observation. Exact answers do not ask; verdicts must."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from roughsets._compiled import Array
from roughsets._display import shown
from roughsets.errors import counted
from roughsets.learning import Neighbours, neighbours_in, numbered, originals_in, weights_of_all
from roughsets.schema import Column, tells_the_time, with_role
from roughsets.tables.system import InformationSystem

T = TypeVar("T", bound=InformationSystem)


class Observations(NamedTuple):
    """Each object's group, numbered from 0, or None if each is one by itself."""

    groups: Array | None
    #: One sentence on what was taken for a group, if anything was.
    notes: tuple[str, ...] = ()


def observations_of(table: InformationSystem, labels: Array | None = None) -> Observations:
    """Go by `groups=`, or by an identifier that repeats, or by `counts=`, or else find copies."""
    if column := grouping_column(table):
        groups = numbered(group_numbers(column))
        note = f"The rows that share a value of {shown(column.name)} count as one group"
        if column.declared != "groups":
            note += ", since it looks like an identifier; if it is none, name it as symbolic"
        return Observations(groups, () if groups is None else (f"{note}.",))
    if with_role(table._parts.set_aside, "counts"):
        return Observations(None)
    labels = table._class_blocks.keys if labels is None else labels
    groups = numbered(originals_in(table.recipe.source._codes.T, labels))
    if groups is None:
        return Observations(None)
    copies = counted(len(groups) - int(groups.max()) - 1, "copy", "copies")
    note = f"A row and its copies count as one group; the table has {copies}."
    return Observations(groups, (note,))


def n_observations(table: InformationSystem) -> int:
    """Count the groups."""
    groups = observations_of(table).groups
    return len(table) if groups is None else int(groups.max()) + 1


def are_observations_stated(table: InformationSystem) -> bool:
    """Say whether a column tells them. Otherwise the order of the rows may hint at more."""
    return bool(grouping_column(table) or with_role(table._parts.set_aside, "counts"))


def observations_to_learn_from(
    table: InformationSystem, labels: Array, *, uses_all_columns: bool = True
) -> tuple[Array | None, tuple[str, ...]]:
    """Return groups for a `Sample`, and their note. None lets it find the copies more cheaply."""
    if uses_all_columns and not (are_observations_stated(table) or table._parts.recipe):
        return None, ()
    groups, notes = observations_of(table, labels)
    return np.arange(len(table)) if groups is None else groups, notes


def objects_an_observation(table: InformationSystem) -> float:
    """Return how many objects it takes to hold the evidence of one, in the class that is worst."""
    groups, classes = observations_of(table).groups, table._class_blocks
    if groups is None:
        return 1.0
    weights = weights_of_all(None, classes.keys, np.ones(len(table)), groups)
    return float(1 / weights.min())


def neighbours_of(table: InformationSystem, attributes: Sequence[str]) -> Neighbours:
    """Say whether successive rows resemble each other, unless a column tells the observations."""
    if are_observations_stated(table):
        return Neighbours()
    source, labels = table.recipe.source, table._class_blocks.keys
    domains = source._parts.conditions.domains
    rows = np.unique(originals_in(source._codes.T, labels))
    chosen = [source._position(name) for name in attributes if name in source.conditions]
    clocks = [j for j in chosen if tells_the_time(source.conditions[j], domains[j])]
    return neighbours_in(source._codes.T, rows, labels[rows], chosen, clocks)


def without_copies(table: InformationSystem, groups: Array) -> Array:
    """Return the places of the objects that are no copy of another in their group."""
    if with_role(table._parts.set_aside, "counts"):
        return np.arange(len(table))
    labels = table._class_blocks.keys
    cells = [groups, originals_in(table.recipe.source._codes.T, labels), labels]
    return np.sort(np.unique(cells, axis=1, return_index=True)[1])


def unlearned(table: InformationSystem) -> list[str]:
    """Return the conditions that only tell to which group an object belongs."""
    return [each.name for each in table._parts.repeating if each.name in table.conditions]


def without_unlearned(table: T) -> T:
    """Return the table without those conditions."""
    left_out = unlearned(table)
    return table.select([n for n in table.conditions if n not in left_out]) if left_out else table


def group_numbers(column: Column) -> Array:
    """Return a number for each row's group. A row with a gap is a group by itself."""
    codes, gap = column.codes.astype(np.int64), len(column.domain.values)
    return np.where(codes == gap, gap + np.arange(len(codes)), codes)


def grouping_column(table: InformationSystem) -> Column | None:
    """Return the column that tells the groups, if any does."""
    return with_role(table._parts.set_aside, "groups") or next(iter(table._parts.repeating), None)
