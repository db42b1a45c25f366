"""Cut continuous attributes into intervals, or compare the methods for that.

examples:
  roughsets discretize wine.csv --evaluate
  roughsets discretize wine.csv --method caim -o intervals.csv --cuts cuts.json
  roughsets discretize loans.csv --monotone --min-size 0.05 --group --summary --sql cuts.sql
  roughsets discretize new.csv --apply cuts.json -o new_intervals.csv
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

import roughsets as rs
from roughsets.cli.common import (
    METHODS,
    Output,
    add_scoring_argument,
    add_table_arguments,
    check_output,
    codes,
    note,
    read,
    read_new,
    save,
    save_rows,
    save_text,
)

if TYPE_CHECKING:
    from roughsets.schema import Source

_OPTIONS = "bins", "min_size", "monotone", "group", "special", "penalty"


def add_arguments(parser: ArgumentParser) -> None:
    """Add the method, its options and the outputs."""
    add_table_arguments(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--method", help=f"{METHODS} (default: optimal)")
    source.add_argument("--apply", metavar="FILE", help="use saved cuts instead")
    add = parser.add_argument
    add("--bins", type=int, metavar="K", help="the number of intervals, or the most")
    add("--min-size", type=float, metavar="SHARE", help="the least share of rows in an interval")
    add("--monotone", action="store_true", default=None, help="rates only rise or only fall")
    add("--group", action="store_true", default=None, help="group the values of symbols too")
    add("--special", type=codes, metavar="A,B", help="numbers that are codes, as in --special=-9")
    add("--penalty", type=float, help="for joint: lower gives more cuts (default: 1)")
    add("--fixed", metavar="FILE", help="saved or hand-written cuts that stay; the rest are found")
    shown = parser.add_mutually_exclusive_group().add_argument
    shown("--summary", action="store_true", help="show each interval's classes, WoE, IV and PSI")
    shown("--evaluate", action="store_true", help="compare all methods, and recommend one")
    add_scoring_argument(parser)
    add("-o", "--output", metavar="FILE", help="save the discretized table")
    add("--cuts", metavar="FILE", help="save the cuts as JSON")
    add("--sql", metavar="FILE", help="save the cuts as SQL")
    add("--dialect", help="of that SQL, such as mysql, postgres or spark")


def run(arguments: Namespace) -> Output:
    """Find or load cuts, save what was asked for, and show the cuts or the comparison."""
    check_output(arguments)
    options = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    if arguments.apply and (options or arguments.fixed):
        flag = f"--{next(iter(options), 'fixed').replace('_', '-')}"
        raise rs.RoughSetsError(
            f"{flag} cannot change saved cuts. Leave out one of {flag} and --apply."
        )
    if arguments.scoring and not arguments.evaluate:
        raise rs.RoughSetsError("--scoring goes with --evaluate.")
    if arguments.apply:
        cuts = rs.Cuts.load(arguments.apply)
        source = _apply(cuts, arguments)
        has_labels = arguments.decision or source.columns[-1].name not in cuts.schema.conditions
        if not (arguments.decision or arguments.evaluate or (arguments.summary and has_labels)):
            _save_cuts(cuts, arguments)
            if arguments.summary:
                return Output.in_full(cuts.summary(rs.InformationSystem(source)))
            return Output.in_full(cuts)
        table = rs.DecisionTable(source, arguments.decision)
    else:
        table = read(arguments)
        fixed = rs.Cuts.load(arguments.fixed) if arguments.fixed else None
        cuts = rs.find_cuts(table, arguments.method or "optimal", cuts=fixed, **options)
    discretized = cuts.apply(table)
    evaluation = None
    if arguments.evaluate:
        from roughsets.discretization import METHODS as ALL

        contenders: list[str | rs.Cuts] = [*ALL]
        if arguments.apply or arguments.fixed or options or arguments.method == "auto":
            contenders.append(cuts)  # no method gives these by default
        evaluation = rs.evaluate_discretizations(table, contenders, scoring=arguments.scoring)
    if not arguments.apply:
        save(discretized, arguments)
    _save_cuts(cuts, arguments)
    if evaluation is not None:
        return Output.of(evaluation)
    if arguments.summary:
        return Output.in_full(cuts.summary(table))
    symbolic = [name for name in discretized.conditions if name not in discretized.continuous]
    gamma = rs.uncertainty(discretized, symbolic).gamma
    return Output(
        lambda: {**cuts.to_dict(), "gamma": gamma},
        lambda: [cuts.to_text(), f"γ is now {gamma:.4f}."],
    )


def _save_cuts(cuts: rs.Cuts, arguments: Namespace) -> None:
    if arguments.cuts:
        cuts.save(arguments.cuts)
        note(f"Wrote the cuts of {cuts.method} to {arguments.cuts}.")
    if arguments.sql:
        save_text(cuts.to_sql(dialect=arguments.dialect), arguments.sql)


def _apply(cuts: rs.Cuts, arguments: Namespace) -> Source:
    """Cut and save every new row. Return them uncut, in the terms of the cuts."""
    given = read_new(arguments, cuts.schema, list(cuts))
    source = cuts.schema._declared(given, list(cuts))
    pairs = zip(given.columns, source.columns, strict=True)
    cut = {
        old.name: cuts._cut(new)._replace(name=old.name) for old, new in pairs if new.name in cuts
    }
    save_rows(given, cut, arguments)
    return source
