"""The option --engine."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

import roughsets as rs
from roughsets.cli.common import note, read, reading_options

_IN_MEMORY_ONLY = "order format encoding decimal sheet model all shortest costs significance output"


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


def read_anywhere(arguments: Namespace, *, quiet: bool = False) -> Any:
    """Return the table in memory, or with --engine a lazy one."""
    for option, engine in ("memory", "duckdb"), ("address", "dask"):
        if getattr(arguments, option) and arguments.engine != engine:
            raise rs.RoughSetsError(f"--{option} goes with --engine {engine}.")
    if not arguments.engine:
        return read(arguments, quiet=quiet)
    for option in _IN_MEMORY_ONLY.split():
        if getattr(arguments, option, None):
            raise rs.RoughSetsError(f"--{option} does not go with --engine.")
    from roughsets.engines.files import opened
    from roughsets.engines.texts import typed
    from roughsets.io.raw import Hints
    from roughsets.schema import MISSING_MARKS

    options, hints = reading_options(arguments), Hints(None, arguments.separator, arguments.header)
    where = {"address": arguments.address, "memory": arguments.memory}
    frame, how = arguments.resources.enter_context(
        opened(arguments.file, arguments.engine, hints, **where)
    )
    as_text = (
        None
        if options["symbolic"] == "all"
        else [*(options["symbolic"] or ()), *(options["ignore"] or ())]
    )
    frame, notes = typed(
        frame, [*MISSING_MARKS, *(options["missing"] or ())], as_text, options["merge_case"]
    )
    roles = {name: options[name] for name in ("symbolic", "continuous", "ignore", "missing")}
    table = rs.LazyTable(frame, arguments.decision, **roles)
    notes += [] if arguments.decision else [f"The decision is the last column, {table.decision!r}."]
    note(how, *notes, *(() if quiet else table.notes))
    return table
