"""Select the attributes that predict the decision, and rank all of them.

examples:
  roughsets select churn.csv
  roughsets select churn.csv -k 8 -o reduced.csv
  roughsets select houses.csv -d price -k relevant
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

import roughsets as rs
from roughsets.cli.common import (
    Output,
    add_table_arguments,
    check_output,
    names,
    note,
    note_leaks,
    opened_file,
    save,
)
from roughsets.cli.engines import add_engine_arguments, check_engine_options, read_anywhere
from roughsets.errors import NoDecision

_PRINTED_LEFT_OUT = 40


def number(text: str) -> int | str:
    """Read how many attributes are wanted."""
    return text if text == "relevant" else int(text)


def add_arguments(parser: ArgumentParser) -> None:
    """Add the question, its limits and the output."""
    add_table_arguments(parser)
    add = parser.add_argument
    add(
        "-k",
        type=number,
        metavar="N|relevant",
        help="so many, or all that matter (default: those that are shown to add something)",
    )
    add("--required", type=names, action="extend", metavar="A,B", help="attributes to keep")
    add("--forbidden", type=names, action="extend", metavar="A,B", help="attributes to avoid")
    add("--seed", type=int, default=0, help="for the shuffles (default: 0)")
    add("-o", "--output", metavar="FILE", help="save the reduced table, with its original values")
    add_engine_arguments(parser)


def run(arguments: Namespace) -> Output:
    """Select, and save the reduced table if asked."""
    check_engine_options(arguments)
    check_output(arguments)
    table, measurement = (read_anywhere(arguments), None) if arguments.engine else _read(arguments)
    selection = rs.select_attributes(
        table,
        arguments.k,
        decision=measurement,
        seed=arguments.seed,
        required=arguments.required,
        forbidden=arguments.forbidden,
    )
    note_leaks(table, selection[:1])  # a leak would be chosen first
    if arguments.output:
        kept = sorted(selection, key=table._position)
        save(table.select([*kept, measurement] if measurement else kept), arguments)
    return Output(selection.to_dict, lambda: [selection.to_text(_PRINTED_LEFT_OUT)])


def _read(arguments: Namespace) -> tuple[Any, str | None]:
    """Return the table; and if the decision is a measurement, which no table takes, its name."""
    with opened_file(arguments) as source:
        try:
            table = rs.DecisionTable(source, arguments.decision)
        except NoDecision:
            system = rs.InformationSystem(source)
            name = arguments.decision or source.decision or source.columns[-1].name
            if name not in system.continuous:
                raise
            note(*system.notes, f"The decision, {name!r}, is a measurement.")
            return system, name
    note(*table.notes)
    return table, None
