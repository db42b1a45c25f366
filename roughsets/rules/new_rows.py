"""New rows in the terms of fitted rules."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.io import read_new_rows
from roughsets.schema import (
    Cells,
    Column,
    Meaning,
    Schema,
    Source,
    find_column,
    object_array,
)
from roughsets.tables import EngineTable, InformationSystem, Universe


class NewRows(NamedTuple):
    """Objects, and their columns in an order in which each condition is a range of codes."""

    universe: Universe
    columns: Mapping[str, Column]
    notes: tuple[str, ...] = ()
    #: Those notes that make it likely that the rows are not what the rules expect.
    doubts: tuple[str, ...] = ()
    #: For each attribute that has any, flags for the cells that meet every condition.
    wild: Mapping[str, Array] = {}

    def warned(self) -> "NewRows":
        """Give a warning for each doubt, and return the rows."""
        for doubt in self.doubts:
            warnings.warn(doubt, stacklevel=4)
        return self


def new_rows_of(
    data: Any, schema: Schema, names: Sequence[str], expects_unseen: bool = True
) -> NewRows:
    """Take some attributes from a table, a frame, a dict of columns, an array or a file."""
    source = _source_of(data, schema, names)
    columns, wild = {}, {}
    notes: list[str] = []
    doubts: list[str] = []
    for cells in schema._cells_of(source, names):
        name = cells.name
        meaning = schema[name]
        if _may_be_shares(cells, meaning):
            doubts.append(
                f"{name!r} held percentages, and now nothing over 1: is 0.9 meant as 90%?"
            )
        is_measured = meaning.kind == "continuous"
        columns[name], unseen = (meaning.read(cells), []) if is_measured else meaning.match(cells)
        if meaning.wild and (is_wild := _wild_cells(cells, columns[name], meaning)).any():
            wild[name] = is_wild
            unseen = [value for value in unseen if value != "*"]
        if len(unseen) > 1 and columns[name].codes.min() >= len(meaning.values):
            doubts.append(
                f"The rules know no value of {name!r}: it holds {listed(unseen)}, where it held"
                f" {listed(meaning.values)}."
            )
        elif unseen and meaning.kind == "scale" and meaning.fills_gaps:
            doubts.append(f"{name!r} held {meaning.quantity}s, and now holds {listed(unseen)}.")
        elif unseen:
            is_routine = expects_unseen and not meaning.binned
            (notes if is_routine else doubts).append(
                f"The rules have not seen {listed(unseen)} in {name!r}."
            )
    if isinstance(data, InformationSystem):
        universe = data._universe
    else:
        universe = Universe(len(source.columns[0].codes))
    return NewRows(universe, columns, (*doubts, *notes), tuple(doubts), wild)


def _wild_cells(cells: Cells, column: Column, meaning: Meaning) -> Array:
    is_gap = column.codes == len(column.domain.values)
    flags: Array = (is_gap & ("gap" in meaning.wild)) | (
        cells.column._stars() & ("*" in meaning.wild)
    )
    return flags


def _source_of(data: Any, schema: Schema, names: Sequence[str]) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, InformationSystem):
        return Source(data._columns())
    if isinstance(data, str | os.PathLike):
        return read_new_rows(data, schema, names)
    import narwhals as nw

    is_lazy_table = isinstance(data, EngineTable)
    if is_lazy_table or isinstance(nw.from_native(data, pass_through=True), nw.LazyFrame):
        raise RoughSetsError(
            f"Rules take rows in memory, not this {type(data).__name__}. Collect them first, or let"
            " the engine score them with rules.apply(frame)."
        )
    return schema._source_of(data, names)


def _may_be_shares(cells: Cells, meaning: Meaning) -> bool:
    """Say whether plain numbers stand where percentages stood, and are all as small as shares."""
    domain = cells.column.domain
    if meaning.notation.unit != "%" or domain.quantity != "number" or domain.notation.unit:
        return False
    was_larger = meaning.extremes and max(map(abs, meaning.extremes)) > 10
    return bool(was_larger and not domain.is_whole and abs(domain.values).max() <= 1)


def places_among(column: Column, schema: Schema, name: str) -> Array:
    """Return the place of each row's class among the fitted ones, or a later one for another."""
    (cells,) = schema._cells_of(Source([column._replace(name=name)]), [name])
    return schema[name]._replace(kind="symbolic").match(cells)[0].codes


def share_right(predictions: Array, source: Source, name: str, classes: Meaning) -> float | None:
    """Return the share of right predictions among the rows that have a decision and get one."""
    columns = {column.name: column for column in source.columns}
    cells = Cells(columns[find_column(name, columns)], source, classes.notation.marks)
    truth, _ = classes.match(cells)
    has_one = (truth.codes != len(classes.values)) & np.array(
        [each is not None for each in predictions], np.bool_
    )
    # The two further codes are those of a missing and of an unseen class.
    is_right = object_array([*classes.values, None, None])[truth.codes] == predictions
    return float(is_right[has_one].mean()) if has_one.any() else None
