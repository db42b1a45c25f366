"""Show how a file is read: its attributes, its classes and every guess.

example:
  roughsets describe zoo.csv -d type
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import Any

import roughsets as rs
from roughsets._display import Grid
from roughsets.cli.common import Output, add_table_arguments
from roughsets.cli.engines import add_engine_arguments, read_anywhere
from roughsets.errors import counted

_PRINTED = 100


def add_arguments(parser: ArgumentParser) -> None:
    """Add the file, and the engine that may read it."""
    add_table_arguments(parser)
    add_engine_arguments(parser)


def run(arguments: Namespace) -> Output:
    """Read the file."""
    table = read_anywhere(arguments, quiet=True)
    return Output(
        table.to_dict, lambda: _lines(table, _lazy_attribute if arguments.engine else _attribute)
    )


def _lines(
    table: rs.DecisionTable, describe: Callable[[Any, str], tuple[object, ...]]
) -> Iterator[object]:
    from roughsets.tables import attribute_grid

    sizes = counted(len(table), "object"), counted(len(table.conditions), "condition")
    yield f"{sizes[0]}, {sizes[1]}, decision {table.decision!r}\n"
    rows = (describe(table, name) for name in table.conditions[:_PRINTED])
    yield from (attribute_grid(rows, len(table.conditions)), "")
    classes = [(str(value), n, n / len(table)) for value, n in table.classes.items()]
    yield Grid([table.decision, "objects", "share"], classes[:_PRINTED], len(classes))
    yield from ("", *table.notes)


def _attribute(table: rs.DecisionTable, name: str) -> tuple[object, ...]:
    from roughsets.tables import describe_attribute

    return describe_attribute(table.column(name))


def _lazy_attribute(table: rs.LazyTable, name: str) -> tuple[object, ...]:
    column = table.column(name)
    seen = "" if column.low is None else f"{column.low} to {column.high}"
    return name, "continuous" if column.continuous else "symbolic", None, column.missing, seen
