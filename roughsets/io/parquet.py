"""Parquet. Its columns have types, and ours carry their roles in their metadata."""

import json
from typing import IO, Any, get_args

import pyarrow as pa

from roughsets.errors import RoughSetsError, check_choice
from roughsets.io.limits import check_limit
from roughsets.io.raw import Declaration, Hints, RawCells, RawTable, Strip
from roughsets.io.rows import arrow_reader
from roughsets.schema import Column, Declared, is_stored_index, list_of

_KEY = b"roughsets"
#: Version 2 adds the kinds "scale" and "continuous", and 3 "groups" and "counts".
_VERSION = 3


def read(data: bytes, hints: Hints) -> RawTable:
    """Read the file. Plain text columns are typed as a CSV file's are."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(arrow_reader(data))
        about = file.metadata
        check_limit("columns", about.num_columns)
        check_limit("cells once unpacked", about.num_rows * about.num_columns)
        table = file.read()
        table.validate(full=True)
        declarations = declarations_in(table.schema)
    except RoughSetsError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise RoughSetsError(f"The Parquet file is damaged or cut short: {error}") from None
    if not table.num_rows:
        raise RoughSetsError("It has a header but no rows.")
    strips = []
    typed = {}
    for position, (column, declaration) in enumerate(zip(table.columns, declarations, strict=True)):
        if column.type in (pa.string(), pa.large_string()) and not declaration.kind:
            strips.append(Strip(pc.fill_null(column, "").cast(pa.string()).chunks))
        else:
            typed[position] = column
    return RawTable(
        declarations,
        RawCells(strips, table.num_rows),
        decimal=None,
        typed=typed,
    )


def declarations_in(schema: Any) -> list[Declaration]:
    """Return what our metadata, or that of pandas, says of each column."""
    about = schema.pandas_metadata
    return [_declaration(field, is_stored_index(field.name, about)) for field in schema]


def _declaration(field: Any, is_index: bool) -> Declaration:
    if _KEY not in (field.metadata or {}):
        return Declaration(field.name, "identifier" if is_index else None)
    stated = json.loads(field.metadata[_KEY])
    if stated["version"] > _VERSION:
        raise RoughSetsError("A later version of roughsets wrote it. Upgrade to read it.")
    order = list_of(stated["order"], str)
    check_choice("kind of column", stated["kind"], get_args(get_args(Declared)[0]))
    if stated["preference"] is not None:
        check_choice("preference", stated["preference"], ("gain", "cost"))
    return Declaration(
        field.name,
        stated["kind"],
        order,
        ordered=bool(order),
        preference=stated["preference"],
        takes_question_marks=True,
    )


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write each column in its own type, with its role, order and preference."""
    import pyarrow.parquet as pq

    fields, arrays = [], []
    for name, codes, domain, declared in columns:
        values: Any = domain.values
        if domain.quantity == "date" and domain.notation.in_utc:
            values = domain.items()
        elif not domain.quantity and len(set(map(type, values))) == 1:
            values = values.tolist()
        try:
            distinct = pa.array(values)
        except (pa.ArrowException, OverflowError):  # a mix of types
            distinct = pa.array(list(map(str, values)))
        gaps = codes == len(values) if domain.has_missing else None
        arrays.append(distinct.take(pa.array(codes, mask=gaps)))
        is_ordered = domain.ordered and domain.quantity in (None, "number")
        stated = {
            "version": _VERSION,
            "kind": declared or domain.level,
            "order": list(map(str, domain.values.tolist())) if is_ordered else [],
            "preference": domain.preference,
        }
        fields.append(pa.field(name, distinct.type, metadata={_KEY: json.dumps(stated)}))
    pq.write_table(pa.table(arrays, schema=pa.schema(fields)), stream)
