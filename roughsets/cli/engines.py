"""The option --engine."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

import roughsets as rs
from roughsets.cli.common import note, read, reading_options
from roughsets.errors import Routine

_IN_MEMORY_ONLY = (
    "order group_by counts format encoding sheet model all shortest costs significance output"
    " level simpson quick"
)


def add_engine_arguments(parser: ArgumentParser) -> None:
    """Add the engine, and where it runs."""
    add = parser.add_argument_group("tables larger than memory").add_argument
    add(
        "--engine",
        choices=["duckdb", "dask"],
        help="FILE is then Parquet or CSV, a folder or a glob",
    )
    add("--memory", metavar="SIZE", help="DuckDB's limit, such as 2GB; past it, it spills to disk")
    add("--address", metavar="tcp://HOST:PORT", help="a Dask scheduler (default: a local one)")


def check_engine_options(arguments: Namespace, allowed: Sequence[str] = ()) -> None:
    """Refuse options that need an engine or another one, and those that go with none."""
    for option, engine in ("memory", "duckdb"), ("address", "dask"):
        if getattr(arguments, option) and arguments.engine != engine:
            raise rs.RoughSetsError(f"--{option} goes with --engine {engine}.")
    if not arguments.engine:
        return
    for option in _IN_MEMORY_ONLY.split():
        if getattr(arguments, option, None) and option not in allowed:
            raise rs.RoughSetsError(f"--{option.replace('_', '-')} does not go with --engine.")


def read_anywhere(arguments: Namespace, *, quiet: bool = False, allowed: Sequence[str] = ()) -> Any:
    """Return the table in memory, or with --engine a lazy one."""
    check_engine_options(arguments, allowed)
    if not arguments.engine:
        return read(arguments)
    from roughsets.engines import opened_on_engine
    from roughsets.io import Hints
    from roughsets.schema import note_on_last_column

    options = reading_options(arguments)
    hints = Hints(separator=arguments.separator, header=arguments.header)
    opening = opened_on_engine(
        arguments.file, arguments.engine, hints, address=arguments.address, memory=arguments.memory
    )
    origin, how = arguments.resources.enter_context(opening)
    passed = ("symbolic", "continuous", "ignore", "missing", "decimal", "date_format")
    origin = origin._replace(merge_case=options["merge_case"])
    table = rs.LazyTable(origin, arguments.decision, **{name: options[name] for name in passed})
    note(how if quiet else Routine(how))  # the caller lists the table's notes, but not this one
    if not arguments.decision:
        note(note_on_last_column(table.decision))
    if not quiet:
        note(*table.notes)
    return table
