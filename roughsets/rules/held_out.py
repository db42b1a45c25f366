"""Which of some labelled rows can vouch for rules: the new ones, and one of each group."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._random import random_stream
from roughsets.errors import RoughSetsError, counted
from roughsets.io import read_new_rows
from roughsets.learning import one_of_each
from roughsets.schema import Column, Schema, encode_frame, folded, with_role
from roughsets.tables import DecisionTable, grouping_column, neighbours_of, observations_of

_MOST_COMPARED = 64  # columns, which tell rows apart well enough


def labelled_table(
    data: Any, schema: Schema, decision: str, learned: DecisionTable | None
) -> DecisionTable:
    """Return a frame or a file as a table, with the groups that the `learned` one had."""
    if isinstance(data, DecisionTable):
        return data
    is_path = isinstance(data, str | os.PathLike)
    source = read_new_rows(data, schema, list(schema)) if is_path else encode_frame(data)
    names = {column.name for column in source.columns}
    roles = {}
    if learned is not None:
        for role, column in (
            ("groups", grouping_column(learned)),
            ("counts", with_role(learned._parts.set_aside, "counts")),
        ):
            if column and column.name in names - schema.keys():
                roles[role] = column.name
    return DecisionTable(schema._declared(source, list(schema), "The rules"), decision, **roles)  # type: ignore[arg-type]


def independent_rows(
    table: DecisionTable, learned: DecisionTable | None
) -> tuple[Array, list[str]]:
    """Return one row, at random, of each group that was not `learned` from; and notes."""
    groups, on_groups = observations_of(table)
    notes, rows = list(on_groups), np.arange(len(table))
    if learned is not None and (seen := _were_learned(table, learned.recipe.source)).any():
        if seen.all():
            raise RoughSetsError(
                "The rules were learned from these rows, or from their groups. Certify them on"
                " others, or let RuleClassifier(level=) or --level hold some out."
            )
        rows = rows[~seen]
        left_out = counted(int(seen.sum()), "row")
        notes.append(f"Left out {left_out}, which the rules saw themselves or in their groups.")
    if groups is not None:
        rows = rows[one_of_each(groups[rows])]
    return rows, notes


def on_neighbours(table: DecisionTable, attributes: Sequence[str]) -> Iterator[str]:
    """Say so if the order of the rows casts doubt on their independence."""
    if neighbours_of(table, attributes).resemble:
        yield (
            "Successive held-out rows resemble each other. The promises take them to be"
            " independent: if they are not, name their groups."
        )


def _were_learned(table: DecisionTable, learned: DecisionTable) -> Array:
    """Flag the rows of known groups; or those that repeat known rows more than chance would."""
    mine, theirs = grouping_column(table), grouping_column(learned)
    if mine and theirs and mine.name == theirs.name:
        return np.isin(_hashes(mine), _hashes(theirs)) & (mine.codes < len(mine.domain.values))
    source = table.recipe.source
    present = set(source.conditions)
    shared = [name for name in learned.conditions if name in present][:_MOST_COMPARED]
    factors = random_stream().integers(2**64, size=len(shared) + 1, dtype=np.uint64) | np.uint64(1)
    new, old = (
        factors @ np.array([_hashes(c) for c in (each._decision_column, *map(each.column, shared))])
        for each in (source, learned)
    )
    seen: Array = np.isin(new, old)
    # A fresh row repeats a known one as often as a known one repeats another (Good and Turing).
    is_fresh = np.count_nonzero(np.unique(old, return_counts=True)[1] == 1) / len(old)
    variance = (is_fresh * (1 - is_fresh) + 1 / len(old)) * (1 / len(new) + 1 / len(old))
    return seen if seen.mean() > 1 - is_fresh + 5 * variance**0.5 else np.zeros_like(seen)


def _hashes(column: Column) -> Array:
    """Return a number for each cell that depends on its value alone."""
    domain = column.domain
    if domain.quantity:
        bits = domain.numbers.astype(np.float64).view(np.uint64)
    else:
        bits = np.array([hash(folded(value)) for value in domain.values], np.int64).view(np.uint64)
    hashes: Array = np.append(bits ^ bits >> np.uint64(32), np.uint64(1))[column.codes]
    return hashes
