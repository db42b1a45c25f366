"""Show how a file is read: its attributes, its classes and every guess.

examples:
  roughsets describe zoo.csv -d type
  roughsets describe patients.csv --contradictions
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import roughsets as rs
from roughsets._display import Grid
from roughsets.cli.common import Output, add_table_arguments, opened_file, read
from roughsets.cli.engines import add_engine_arguments, check_engine_options, read_anywhere
from roughsets.errors import NoDecision, counted

_PRINTED = 100


def add_arguments(parser: ArgumentParser) -> None:
    """Add the file, and the engine that may read it."""
    add_table_arguments(parser)
    parser.add_argument(
        "--contradictions",
        action="store_true",
        help="list the rows that agree in all but the decision",
    )
    add_engine_arguments(parser)


def run(arguments: Namespace) -> Output:
    """Read the file."""
    check_engine_options(arguments)
    if arguments.contradictions:
        return _contradictions(arguments)
    if arguments.engine:
        table = read_anywhere(arguments, quiet=True)
        return Output(table.to_dict, lambda: _lines(table, _lazy_attribute))
    table = _read_anything(arguments)
    return Output(table.to_dict, lambda: _lines(table, _attribute))


def _contradictions(arguments: Namespace) -> Output:
    if arguments.engine:
        raise rs.RoughSetsError("--contradictions does not go with --engine.")
    found = read(arguments).contradicting_objects()
    return Output(found.to_dict, lambda: [found.to_text() if found else "No rows contradict."])


def _read_anything(arguments: Namespace) -> rs.InformationSystem:
    """Read the table; and where no column is plainly the decision, show them all to choose from."""
    with opened_file(arguments) as source:
        try:
            return rs.DecisionTable(source, arguments.decision)
        except NoDecision as error:
            if arguments.decision:
                raise
            return rs.InformationSystem(replace(source, notes=(*source.notes, str(error))))


def _lines(table: Any, describe: Callable[[Any, str], tuple[object, ...]]) -> Iterator[object]:
    from roughsets.tables import attribute_grid

    objects, conditions = counted(len(table), "object"), counted(len(table.conditions), "condition")
    decision = "no decision" if table.decision is None else f"decision {table.decision!r}"
    yield f"{objects}, {conditions}, {decision}\n"
    rows = (describe(table, name) for name in table.conditions[:_PRINTED])
    yield attribute_grid(rows, len(table.conditions))
    yield ""
    if table.decision is not None:
        classes = [(str(value), n, n / len(table)) for value, n in table.classes.items()]
        yield Grid([table.decision, "objects", "share"], classes[:_PRINTED], len(classes))
        yield ""
    yield from table.notes


def _attribute(table: rs.DecisionTable, name: str) -> tuple[object, ...]:
    from roughsets.tables import describe_attribute

    return describe_attribute(table.column(name))


def _lazy_attribute(table: rs.LazyTable, name: str) -> tuple[object, ...]:
    column = table.column(name)
    seen = f"{column.low} to {column.high}" if column.quantity == "number" else column.quantity
    kind = "ordered" if column.level == "scale" else column.level
    n_values = None  # counting them would cost a scan
    return name, kind, n_values, column.missing, seen or ""
