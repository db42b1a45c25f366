"""Writing a table to a file."""

import gzip
import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from roughsets._files import replacing
from roughsets.errors import RoughSetsError, check_choice
from roughsets.io import arff, delimited, parquet, rses, xlsx
from roughsets.schema import Column, encode, free_name, object_array, with_role
from roughsets.tables import InformationSystem

_WRITERS: dict[str, Callable[[list[Column], IO[bytes]], None]] = {
    "csv": delimited.write,
    "tsv": partial(delimited.write, separator="\t"),
    "xlsx": xlsx.write,
    "parquet": parquet.write,
    "arff": arff.write,
    "rses": rses.write,
}


def write_table(
    table: InformationSystem, path: str | os.PathLike[str], format: str | None = None
) -> None:
    """Write the identifiers, the conditions and then the decision, with their original values.

    `format` is "csv", "tsv", "xlsx", "parquet", "arff" or "rses". By default the suffix tells:
    ``.tab`` is RSES, and a further ``.gz`` compresses. CSV and xlsx hold no types or roles,
    so reading them applies the defaults afresh. If writing fails, a file that was there stays
    whole. Costs one pass over the cells.

    Examples
    --------
    >>> import tempfile
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": ["high", "none"], "flu": ["yes", "no"]})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_table(table, f"{folder}/flu.arff")
    ...     rs.read_table(f"{folder}/flu.arff") == table
    True
    """
    if not isinstance(table, InformationSystem):
        raise RoughSetsError(
            f"write_table takes a table and then a path, not a {type(table).__name__}."
        )
    format = output_format(path, format)
    table, counts = _counted(table)
    aside = [counts if each.declared == "counts" else each for each in table._parts.set_aside]
    others = [column._replace(declared=None) for column in table._columns()[len(aside) :]]
    if not with_role(aside, "identifier") and table._universe.labels is not None:
        name = "" if format in ("csv", "tsv", "xlsx") else "index"  # as pandas and R write one
        name = free_name(name, [column.name for column in table._columns()])
        aside.insert(0, encode(name, table._universe.labels)._replace(declared="identifier"))
    write_columns([*aside, *others], path, format)


def _counted(table: InformationSystem) -> tuple[InformationSystem, Any]:
    """Return one object for each row of a table of counts, and how many are left of that row."""
    if not (column := with_role(table._parts.set_aside, "counts")):
        return table, None
    rows = table._universe.rows_at(np.arange(len(table)))
    _, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
    return table._at(firsts), encode(column.name, counts)._replace(declared="counts")


def write_columns(
    columns: list[Column], path: str | os.PathLike[str], format: str | None = None
) -> None:
    """Write encoded columns as they are."""
    format = output_format(path, format)
    columns = [_with_its_stars(column, format) for column in columns]
    with replacing(path) as stream:
        if str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
                _WRITERS[format](columns, cast(IO[bytes], packed))
        else:
            _WRITERS[format](columns, stream)


def _with_its_stars(column: Column, format: str) -> Column:
    """Spell the gaps that stand for any value as ``*``, where the format has room for that."""
    if column.domain.marks is None or "*" not in column.domain.marks:
        return column
    if format in ("arff", "rses"):
        said = (
            f"{format} has one mark for gaps, so in {column.name!r} * is written as a lost value."
        )
        warnings.warn(said, stacklevel=4)
        return column
    cells = np.where(
        column._stars(), "*", object_array([*column.domain.items(), None])[column.codes]
    )
    return encode(column.name, cells.tolist())._replace(
        declared=column.declared or column.domain.level
    )


def output_format(path: str | os.PathLike[str], format: str | None = None) -> str:
    """Return the format to write, or raise. A command calls this before its long work."""
    if format is None:
        suffix = Path(str(path).lower().removesuffix(".gz")).suffix[1:]
        format = {"tab": "rses", "txt": "tsv"}.get(suffix, suffix)
        if format not in _WRITERS:
            raise RoughSetsError(
                f"{path}: The name does not tell the format. End it in .csv, .tsv, .xlsx,"
                " .parquet, .arff or .tab (RSES)."
            )
    check_choice("format to write", format, _WRITERS)
    return format
