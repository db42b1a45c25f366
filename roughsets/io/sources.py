"""From a format's raw table to columns of cells: the step that all formats share."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from roughsets.errors import RoughSetsError, listed
from roughsets.io.blanks import table_columns, table_rows
from roughsets.io.pooling import pooled
from roughsets.io.raw import Declaration, Hints, RawTable
from roughsets.schema import (
    Cells,
    Column,
    Source,
    TableOptions,
    as_list,
    as_numbers_if_lossless,
    encode_by_type,
    encode_distinct,
    encode_matrix,
    encode_values,
    unread,
)

_FEW_ROWS = 10_000
_COLUMNS_AT_A_TIME = 1000
_ON_TYPES = "symbolic", "order", "decimal", "date_format"


def source_of(raw: RawTable, hints: Hints, options: TableOptions, merge_case: bool) -> Source:
    """Encode every column, with no type yet. Takes the cells out of `raw`, to free them."""
    notes = list(raw.notes)
    is_free_form = raw.separator is not None
    skipped = [
        each.name for each in raw.declarations if each.skipped and each.name not in hints.needed
    ]
    if skipped:
        notes.append(f"Left out {listed(skipped)}, which the header does not make a condition.")
    may_type = merge_case and _leaves_numbers_plain(raw, hints, options)
    texts = pooled(raw.cells.strips, raw.cells.n_rows, is_guarded=is_free_form, may_type=may_type)
    pa.default_memory_pool().release_unused()
    left_out = unread(options)
    numeric = _numeric_columns(raw.typed)
    columns = []
    for position, declaration in enumerate(raw.declarations):
        if position not in raw.typed:
            column = Column(declaration.name, *next(texts), declaration.kind)
        elif position in numeric:
            column = numeric[position]
        elif declaration.name in left_out:  # it may hold anything
            column = encode_values("", np.full(raw.cells.n_rows, np.nan))
        else:
            column = _typed(declaration, raw.typed[position])
        if not declaration.skipped or declaration.name in hints.needed:
            columns.append(_as_declared(column, declaration))
    source = Source(
        columns,
        raw.decision,
        notes=tuple(notes),
        from_file=True,
        marks=raw.marks,
        declared_values={each.name: each.values for each in raw.declarations if each.values},
        with_question_marks={each.name for each in raw.declarations if each.takes_question_marks},
        decimal=None if is_free_form else raw.decimal,
        merge_case=merge_case,
        options=options,
        places=raw.cells.places,
    )
    if not is_free_form:
        return source
    source = _without_blanks(source, hints)
    return replace(source, usual_decimal=usual_decimal(source, raw.separator))


def _leaves_numbers_plain(raw: RawTable, hints: Hints, options: TableOptions) -> bool:
    """Say whether the file is wide, and nobody can want its decimal fractions as anything else."""
    if len(raw.declarations) < _COLUMNS_AT_A_TIME or hints.fitted is not None:
        return False
    has_one_pool = len(raw.cells.strips) == 1  # which then shows any comma
    has_points = raw.separator == "," or (raw.separator in ("\t", " ") and has_one_pool)
    is_declared = any(each.kind for each in raw.declarations[1:]) or raw.declarations[0].values
    return has_points and not (is_declared or any(map(options.get, _ON_TYPES)))


def usual_decimal(source: Source, separator: str | None) -> str | None:
    """Return the decimal mark that goes without saying beside this separator, if one does."""
    if separator in (None, ","):
        return "."
    by_domain = {each.domain: each for each in source.columns if not each.domain.quantity}
    has_comma = any(Cells(each, source).has_comma() for each in by_domain.values())
    return None if separator == ";" or has_comma else "."


def _numeric_columns(typed: dict[int, Any]) -> dict[int, Column]:
    """Encode the short arrays of numbers, those of each type at once: a wide file has thousands."""

    def encode_group(_: Any, positions: list[int]) -> list[Column]:
        values = np.array([typed[j] for j in positions]).T
        return encode_matrix([""] * len(positions), values).columns()

    types = {
        position: (values.dtype, position // _COLUMNS_AT_A_TIME)
        for position, values in typed.items()
        if isinstance(values, np.ndarray) and values.dtype.kind in "iuf" and len(values) < _FEW_ROWS
    }
    return encode_by_type(types, encode_group)


def _typed(declaration: Declaration, values: Any) -> Column:
    column = encode_values(declaration.name, values)
    return column._ordered_as(declaration.values) if declaration.ordered else column


def _as_declared(column: Column, declaration: Declaration) -> Column:
    domain = column.domain
    if declaration.ordered or declaration.preference or declaration.unit:
        domain = replace(
            domain,
            ordered=declaration.ordered or domain.ordered,
            preference=declaration.preference,
            notation=domain.notation._replace(unit=declaration.unit),
        )
    elif column.name == declaration.name and column.declared == declaration.kind:
        return column
    return Column(declaration.name, column.codes, domain, declaration.kind or column.declared)


def _without_blanks(source: Source, hints: Hints) -> Source:
    """Leave out the rows and columns that are no part of the table, and name the rest."""
    options = source.options
    stated = (
        *as_list(options.get("symbolic")),
        *as_list(options.get("continuous")),
        *(options.get("order") or ()),
        *as_list(options.get("groups")),
        *as_list(options.get("counts")),
    )
    wanted = {*map(str, stated), *(hints.fitted or ())}
    is_all = options.get("symbolic") == "all"
    kept, notes = table_columns(source, lambda name: is_all or name in wanted)
    if not kept:
        raise RoughSetsError("It is empty.")
    source = replace(source, columns=[source.columns[j] for j in kept])
    # New rows with no label or decision beside them may well have every cell missing.
    fitted = {name.casefold() for name in hints.fitted or ()}
    keeps_blank = all(column.name.casefold() in fitted for column in source.columns)
    rows, notes_on_rows = table_rows(source, keeps_blank)
    if rows is not None:
        if not len(rows):
            raise RoughSetsError("It has a header but no rows.")
        source = source.take(rows)
    columns = []
    for position, column in zip(kept, source.columns, strict=True):
        if not column.name:
            column = column._replace(name="index" if column.declared else f"c{position + 1}")
        columns.append(column)
    return replace(source, columns=columns, notes=(*source.notes, *notes, *notes_on_rows))


def as_written(column: Column, source: Source) -> Column:
    """Return a column of a file that is to be written out again as it was read."""
    if not column.domain.pool:
        return column
    texts = [text or None for text in Cells(column, source).values()]
    _, codes, domain, _ = as_numbers_if_lossless(Column("", *encode_distinct(texts)))
    return column._recoded(codes, domain)
