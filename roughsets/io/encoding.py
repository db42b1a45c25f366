"""From a format's columns of text to encoded columns: the step that all formats share."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.io.blanks import table_columns, table_rows
from roughsets.io.cell_types import Texts, Typed, Typist, as_spelled
from roughsets.io.pool import pooled
from roughsets.io.raw import Declaration, RawTable
from roughsets.schema import (
    Column,
    Declared,
    Source,
    TableOptions,
    as_list,
    encode_values,
    ignored,
    missing_marks,
    object_array,
)

_MOST_NOTES_ON_COLUMNS = 20


def encode_raw(
    raw: RawTable, options: TableOptions, decimal: str | None, merge_case: bool, verbatim: bool
) -> Source:
    """Type and encode every column. Takes the cells out of `raw`, to free them as it goes."""
    marks = [*missing_marks(options), *raw.marks]
    declared = dict(enumerate(raw.declarations))
    notes = list(raw.notes)
    if skipped := [each.name for each in raw.declarations if each.skipped]:
        notes.append(f"Left out {listed(skipped)}, as the header asks.")
        declared = {j: each for j, each in declared.items() if not each.skipped}
    texts, columns = _pool(raw, declared, marks)

    rows, stated = None, _stated_kinds(options)
    if raw.separator is not None:
        kept, notes_on_columns = table_columns(list(texts.values()), stated)
        if not kept:
            raise RoughSetsError("It is empty.")
        texts, declared = {j: texts[j] for j in kept}, {j: declared[j] for j in kept}
        rows, notes_on_rows = table_rows(list(texts.values()))
        notes += notes_on_columns + notes_on_rows
    if rows is not None:
        if not len(rows):
            raise RoughSetsError("It has a header but no rows.")
        place = _shifted(raw.cells.place, rows)
        texts = {j: Texts(each.column.take(rows), each.pool, place) for j, each in texts.items()}

    decimals = (decimal,) if decimal else _guess_decimals(list(texts.values()), raw.separator)
    if decimals and decimals[0] == ",":
        notes.append("The decimal mark is a comma.")
    typist = Typist(frozenset(map(str, marks)), decimals, merge_case, raw.separator is not None)
    left_out = ignored(options)
    shared: dict[object, Typed] = {}  # most columns of a wide table hold the same texts
    remarks: list[str] = []
    as_written: dict[int, Column] = {}
    for position in list(texts):
        each, declaration = texts.pop(position), declared[position]
        name = declaration.name or ("index" if declaration.kind else f"c{position + 1}")
        if not declaration.name:
            each = replace(each, column=each.column._replace(name=name))
        if verbatim:
            as_written[position] = as_spelled(each)
        kind = stated(name)
        if name in left_out:
            columns[position] = each.column
            continue
        key = (each.column.domain, kind, declaration[1:])
        if not (typed := shared.get(key)):
            by_user = bool(kind) and kind != declaration.kind
            asked = declaration._replace(kind=kind, values=()) if by_user else declaration
            typed = _with_marks(typist.type(each, asked, by_user), each, declaration)
            remarks += typed.notes
            if not typed.notes and (typed.domain.marks is None or len(typed.domain.marks) == 1):
                shared[key] = typed
        codes = _recoded(each.column.codes, typed.codes)
        columns[position] = Column(name, codes, typed.domain, declaration.kind)
    notes += remarks[:_MOST_NOTES_ON_COLUMNS]
    if len(remarks) > _MOST_NOTES_ON_COLUMNS:
        notes.append(f"There are {len(remarks) - _MOST_NOTES_ON_COLUMNS:,} more such notes.")
    copies = [as_written.get(j, columns[j]) for j in declared if verbatim]
    return Source([columns[j] for j in declared], raw.decision, None, tuple(notes), True, copies)


def _recoded(codes: Array, new_codes: Array) -> Array:
    if codes.dtype == new_codes.dtype == np.uint8:  # numpy would first widen every code
        table = new_codes.tobytes().ljust(256)
        return np.frombuffer(codes.tobytes().translate(table), np.uint8)
    return new_codes.take(codes)


def _pool(
    raw: RawTable, declared: dict[int, Declaration], marks: list[object]
) -> tuple[dict[int, Texts], dict[int, Column]]:
    """Return the columns of text over their pools, and any that a format has typed itself."""
    strips, n_rows, place = raw.cells
    typed = {j: _encode_typed(declared[j], array, marks) for j, array in raw.typed.items()}
    positions = (j for j in range(len(raw.declarations)) if j not in typed)
    members = (
        (pool, codes, domain)
        for pool, matrix in pooled(strips, n_rows)
        for codes, domain in zip(matrix.codes, matrix.domains, strict=True)
    )
    texts = {
        j: Texts(Column(declared[j].name, codes, domain), pool, place)
        for j, (pool, codes, domain) in zip(positions, members, strict=True)
        if j in declared
    }
    pa.default_memory_pool().release_unused()
    return texts, typed


def _encode_typed(declaration: Declaration, array: object, marks: list[object]) -> Column:
    column = encode_values(declaration.name, array, marks)
    if declaration.values:
        column = column.ordered_as(declaration.values)
    domain = replace(column.domain, preference=declaration.preference)
    return column._replace(domain=domain, declared=declaration.kind or column.declared)


def _shifted(place: Callable[[int], str], rows: Array) -> Callable[[int], str]:
    return lambda row: place(int(rows[row]))


def _stated_kinds(options: TableOptions) -> Callable[[str], Declared]:
    kinds: dict[str, Declared] = {
        str(name): "symbolic"
        for name in (*as_list(options.get("symbolic")), *(options.get("order") or ()))
    }
    kinds |= {str(name): "numeric" for name in as_list(options.get("continuous"))}
    default: Declared = "symbolic" if options.get("symbolic") == "all" else None
    return lambda name: kinds.get(name, default)


def _guess_decimals(columns: list[Texts], separator: str | None) -> tuple[str, ...] | None:
    """Return the decimal marks to try, by the columns that read as numbers under only one."""
    pools = {each.pool for each in columns}
    if separator is None or (separator != ";" and not any(pool.has_comma for pool in pools)):
        return (".",)
    shown = set()
    for each in {each.column.domain: each for each in columns}.values():
        point, comma = (np.count_nonzero(~np.isnan(each.numbers(mark))) for mark in ".,")
        if point != comma and 2 * max(point, comma) >= each.column.domain.arity:
            shown.add("." if point > comma else ",")
    if shown == {","}:
        return (",", ".")
    return (".", ",") if shown == {"."} or separator == "," else None


def _with_marks(typed: Typed, texts: Texts, declaration: Declaration) -> Typed:
    """Keep the header's preference, and how the missing cells were written."""
    domain, marks = typed.domain, None
    if domain.has_missing:
        is_mark = typed.codes == len(domain.values)
        marks = object_array(texts.spelled(is_mark))
        if len(set(marks)) > 1:
            codes = texts.column.codes
            marks = marks[(is_mark.cumsum() - 1)[codes[is_mark[codes]]]]
        else:
            marks = marks[:1]
    elif not declaration.preference:
        return typed
    return typed._replace(domain=replace(domain, preference=declaration.preference, marks=marks))
