"""Parquet. Its columns have types, and ours carry their roles in their metadata."""

import json
from typing import IO, Any

import pyarrow as pa

from roughsets.errors import RoughSetsError
from roughsets.io.limits import check_limit
from roughsets.io.raw import Cells, Declaration, Hints, RawTable, Strip
from roughsets.io.rows import arrow_reader
from roughsets.schema import Column

_KEY = b"roughsets"
_VERSION = 1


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
        index = (table.schema.pandas_metadata or {}).get("index_columns", ())
        declarations = [_declaration(field, index) for field in table.schema]
    except RoughSetsError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise RoughSetsError(f"The Parquet file is damaged or cut short: {error}") from None
    if not table.num_rows:
        raise RoughSetsError("It has a header but no rows.")
    strips, typed = [], {}
    for position, (column, declaration) in enumerate(zip(table.columns, declarations, strict=True)):
        if column.type in (pa.string(), pa.large_string()) and not declaration.kind:
            strips.append(Strip(pc.fill_null(column, "").cast(pa.string()).chunks))
        else:
            typed[position] = column.cast(getattr(column.type, "storage_type", column.type))
    return RawTable(
        declarations, Cells(strips, table.num_rows, lambda row: f"row {row + 1}"), typed=typed
    )


def _declaration(field: Any, index: list[Any]) -> Declaration:
    if _KEY not in (field.metadata or {}):
        return Declaration(field.name, "identifier" if field.name in index else None)
    stated = json.loads(field.metadata[_KEY])
    if stated["version"] > _VERSION:
        raise RoughSetsError("A later version of roughsets wrote it. Upgrade to read it.")
    order = tuple(stated["order"])
    return Declaration(field.name, stated["kind"], order, bool(order), stated["preference"])


def write(columns: list[Column], stream: IO[bytes]) -> None:
    """Write each column in its own type, with its role, order and preference."""
    import pyarrow.parquet as pq

    fields, arrays = [], []
    for name, codes, domain, declared in columns:
        values = domain.values
        if not domain.is_numeric and len(set(map(type, values))) == 1:
            values = values.tolist()
        try:
            distinct = pa.array(values)
        except (pa.ArrowException, OverflowError):  # a mix of types
            distinct = pa.array(list(map(str, values)))
        gaps = codes == len(values) if domain.has_missing else None
        arrays.append(distinct.take(pa.array(codes, mask=gaps)))
        stated = {
            "version": _VERSION,
            "kind": declared or ("numeric" if domain.continuous else "symbolic"),
            "order": list(map(str, domain.values.tolist())) if domain.ordered else [],
            "preference": domain.preference,
        }
        fields.append(pa.field(name, distinct.type, metadata={_KEY: json.dumps(stated)}))
    pq.write_table(pa.table(arrays, schema=pa.schema(fields)), stream)
