"""Classify the rows of a file by saved rules. Columns are matched by name.

examples:
  roughsets predict rules.json new.csv --explain
  roughsets predict rules.json new.csv --probabilities -o classified.csv
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import roughsets as rs
from roughsets._display import Grid, jsonable, shown
from roughsets.cli.common import (
    Output,
    add_table_arguments,
    check_output,
    note,
    read_new,
    save_rows,
)
from roughsets.errors import counted


def add_arguments(parser: ArgumentParser) -> None:
    """Add the rules, the new file and the output."""
    parser.add_argument("rules", metavar="RULES", help="a file from roughsets rules -o")
    add_table_arguments(parser)
    parser.add_argument("--explain", action="store_true", help="show the rules that voted")
    parser.add_argument("--probabilities", action="store_true", help="add that of each class")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the rows with their classes")


def run(arguments: Namespace) -> Output:
    """Predict, and compare with the true decisions where the file has them."""
    from roughsets.rules import new_rows_of, share_right
    from roughsets.schema import encode, free_name

    check_output(arguments)
    rules = rs.RuleSet.load(arguments.rules)
    source = read_new(arguments, rules.schema, rules.attributes)
    rows = new_rows_of(source, rules.schema, rules.attributes)
    note(*rows.notes)
    predictions = rules.decide(rows)
    names = [column.name for column in source.columns]
    accuracy = None
    if arguments.decision or rules.decision.casefold() in map(str.casefold, names):
        decision = arguments.decision or rules.decision
        accuracy = share_right(predictions, source, decision, rules.schema[rules.decision])
    if n_deferred := predictions.tolist().count(None):
        note(f"The rules defer {counted(n_deferred, 'row')} of {len(predictions):,}.")
    if accuracy is not None:
        rest = "other " if n_deferred else ""
        note(f"{accuracy:.1%} of the {rest}rows that have a decision are classified rightly.")
    chances = rules.predict_proba(rows) if arguments.probabilities else None
    added = {"predicted": predictions}
    if chances is not None:
        added |= {f"probability {each}": chances[:, j] for j, each in enumerate(rules.classes)}
    if arguments.output:
        columns = (encode(free_name(name, names), values) for name, values in added.items())
        save_rows(source, {column.name: column for column in columns}, arguments)
    explanations = rules.explain(rows) if arguments.explain else []

    def data() -> dict[str, Any]:
        result = {"predictions": jsonable(predictions.tolist()), "accuracy": accuracy}
        if chances is not None:
            result |= {"classes": jsonable(rules.classes), "probabilities": chances.tolist()}
        if explanations:
            result["explanations"] = [each.to_dict() for each in explanations]
        return result

    def lines() -> Iterator[object]:
        if explanations:
            yield from (f"Row {row}: {each}" for row, each in enumerate(explanations, 1))
        if chances is not None and not arguments.output:
            spelled = ["?" if each is None else each for each in predictions.tolist()]
            yield Grid(list(added), zip(spelled, *chances.T.tolist(), strict=True))
        elif not (explanations or arguments.output):
            names = {None: "?"} | {decision: shown(str(decision)) for decision in rules.classes}
            yield "\n".join(map(names.__getitem__, predictions.tolist()))

    return Output(data, lines)
