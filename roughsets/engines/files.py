"""Opening Parquet or CSV files on an engine."""

import csv
import glob
import gzip
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from roughsets._display import optional
from roughsets.engines.profile import Origin
from roughsets.errors import RoughSetsError, check_choice, counted
from roughsets.io import (
    SEPARATOR_NAMES,
    Declaration,
    Hints,
    Layout,
    declarations_in,
    declarations_of,
    decode,
    excerpt,
    find_layout,
    guess_separator,
    has_single_quotes,
    head,
    marks_of_r,
    stated_separator,
    with_double_quotes,
)
from roughsets.schema import sql_name

_TO_MICROSECONDS = {"s": "* 1000000", "ms": "* 1000", "us": "", "ns": "// 1000"}
_HEAD_BYTES = 2**20
_COMPARED_NAMES = 50


@contextmanager
def opened_on_engine(
    pattern: str,
    engine: str,
    hints: Hints,
    *,
    address: str | None = None,
    memory: str | None = None,
) -> Iterator[tuple[Origin, str]]:
    """Yield a lazy frame of a file, a folder or a glob, and how it is read. CSV comes as text."""
    check_choice("engine", engine, ("duckdb", "dask"))
    files = _files(pattern)
    with Path(files[0]).open("rb") as first:
        is_parquet = first.read(4) == b"PAR1"
    how = f"Read {counted(len(files), 'Parquet file' if is_parquet else 'CSV file')} on {engine}"
    if engine == "dask":
        if not is_parquet:
            raise RoughSetsError("On Dask the files must be Parquet. DuckDB reads CSV too.")
        with _dask_client(address):
            frame = optional("dask.dataframe", "dask").read_parquet(files, index=False)
            yield _of_parquet(frame, files), f"{how}."
        return
    duckdb = optional("duckdb", "duckdb")
    settings = {"memory_limit": memory} if memory else {}
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            duckdb.connect(f"{folder}/scratch.db", config=settings) as database,
        ):
            database.execute("SET enable_progress_bar = false")
            if is_parquet:
                yield _parquet(database, files), f"{how}."
            else:
                origin, manner = _csv(database, files, hints)
                yield origin, f"{how}, {manner}."
    except duckdb.Error as error:
        cause = " ".join(str(error).partition("Possible")[0].split())
        if "state machine" in cause:
            cause = "Its line ends are mixed, or a quote is out of place."
        raise RoughSetsError(f"{pattern}: DuckDB cannot read it: {cause[:500]}") from None


def _files(pattern: str) -> list[str]:
    path = Path(pattern).expanduser()
    if path.is_dir():
        matches = list(path.rglob("*.parquet")) or list(path.rglob("*.csv"))
    elif path.exists():
        matches = [path]
    else:
        matches = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not (files := sorted(str(each.resolve()) for each in matches if each.is_file())):
        raise RoughSetsError(f"{pattern}: No file fits that name or pattern, or is in that folder.")
    return files


def _dask_client(address: str | None) -> Any:
    client = optional("distributed", "dask").Client
    try:
        return client(address, timeout=10) if address else client(dashboard_address=None)
    except (OSError, ValueError) as error:
        raise RoughSetsError(f"There is no Dask scheduler at {address}: {error}") from None


def _is_partitioned(files: list[str]) -> bool:
    """Say whether folders named column=value hold a part of the rows each."""
    folders = {tuple(name for name in Path(each).parent.parts if "=" in name) for each in files}
    return len(folders) > 1


def _parquet(database: Any, files: list[str]) -> Origin:
    options = {"union_by_name": True, "hive_partitioning": _is_partitioned(files)}
    rows = database.read_parquet(list(map(glob.escape, files)), **options)
    selected = {name: sql_name(name) for name in rows.columns}
    for field in pq.read_schema(files[0]):
        if pa.types.is_duration(field.type):  # DuckDB sees only the stored integers
            name = sql_name(field.name)
            selected[field.name] = f"to_microseconds({name} {_TO_MICROSECONDS[field.type.unit]})"
    listing = ", ".join(f"{value} AS {sql_name(name)}" for name, value in selected.items())
    return _of_parquet(rows.project(listing), files)


def _of_parquet(frame: Any, files: list[str]) -> Origin:
    """Add what the file says of its columns, and an engine passes over."""
    schema = pq.read_schema(files[0])
    declared = {each.name: each.kind for each in declarations_in(schema)}
    for field in schema:
        if pa.types.is_dictionary(field.type):
            declared[field.name] = declared[field.name] or "symbolic"
    return Origin(frame, from_file=True, declared=declared)


def _csv(database: Any, files: list[str], hints: Hints) -> tuple[Origin, str]:
    """Parse once into the scratch file. DuckDB's own guesses would pass over rows that misfit."""
    start = _start(files[0], hints)
    separator, layout, declarations, n_skipped, _, marks = start
    is_wekas = start.has_single_quotes
    for file in files[1:]:
        other = _start(file, hints)
        if other._replace(has_single_quotes=start.has_single_quotes, marks=marks) != start:
            raise RoughSetsError(f"{file} does not start as {files[0]} does.")
        is_wekas |= other.has_single_quotes
    names = [
        each.name or ("index" if each.kind else f"c{j}") for j, each in enumerate(declarations, 1)
    ]
    database.read_csv(
        list(map(glob.escape, files)),
        auto_detect=False,
        header=False,
        skiprows=n_skipped,
        sep=separator,
        quotechar="'" if is_wekas else '"',
        escapechar="\\" if is_wekas else '"',
        columns=dict.fromkeys(names, "VARCHAR"),
        hive_partitioning=_is_partitioned(files),
    ).create("objects")
    header = f"header on line {layout.top_line}" if layout.names else "no header"
    header += "".join(f" and {line}" for line in layout.further_lines)
    rows = database.table("objects")
    duckdb = optional("duckdb", "duckdb")
    if layout.names and len(names) > 1:  # files that were joined may repeat their header
        differs = (
            duckdb.SQLExpression(f"coalesce(trim(#{j}), '')") != duckdb.ConstantExpression(name)
            for j, name in enumerate(layout.names[:_COMPARED_NAMES], 1)
        )
        rows = rows.filter(reduce(or_, differs))
    declared = {name: each.kind for name, each in zip(names, declarations, strict=True)}
    manner = f"separator {SEPARATOR_NAMES.get(separator, separator)}, {header}"
    return Origin(rows, from_file=True, separator=separator, declared=declared, marks=marks), manner


class _Start(NamedTuple):
    separator: str
    layout: Layout
    declarations: list[Declaration]
    rows_above: int
    has_single_quotes: bool
    marks: tuple[str, ...]


def _start(file: str, hints: Hints) -> _Start:
    try:
        with gzip.open(file) if file.endswith(".gz") else Path(file).open("rb") as stream:
            start = head(decode(b"".join(stream.readlines(_HEAD_BYTES)), "utf-8")[0])
        separator = stated_separator(hints.separator) if hints.separator else guess_separator(start)
        if not (rows := excerpt(with_double_quotes(start, separator), separator)):
            raise RoughSetsError("It is empty.")
        layout = find_layout(rows, hints)
        above = islice(start.each_line(), layout.body_line - 1)  # a row may span lines
        n_rows = sum(1 for _ in csv.reader(above, delimiter=separator))
        names = declarations_of(layout, rows)
        marks = marks_of_r(start.from_line(layout.body_line), separator)
        return _Start(separator, layout, names, n_rows, has_single_quotes(start, separator), marks)
    except (RoughSetsError, OSError, EOFError) as error:
        cause = str(error).replace("Give encoding=.", "An engine reads UTF-8 only.")
        raise RoughSetsError(f"{file}: {cause}") from None
