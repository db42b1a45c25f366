"""Find an exact reduct with its measures, the shortest one, or all of them.

examples:
  roughsets reduct zoo.csv
  roughsets reduct zoo.csv --shortest --costs legs=5,milk=0.5 -o reduced.csv
  roughsets reduct zoo.csv --all --max-length 5
  roughsets reduct wine.csv --model fuzzy
  roughsets reduct wine.csv --quick --by neighborhood:0.15 --threshold 0.001
  roughsets reduct "events/*.parquet" --engine duckdb --memory 2GB
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import roughsets as rs
from roughsets._display import shown
from roughsets.cli.common import (
    Output,
    add_cut_argument,
    add_table_arguments,
    check_output,
    costs,
    names,
    note,
    save,
)
from roughsets.cli.engines import add_engine_arguments, read_anywhere
from roughsets.cli.models import add_model_argument, model_of, prepared, quick_by

#: The options that each way of searching takes.
_TAKES = {
    "--all": {"kind", "max_length", "time_limit"},
    "--quick": {"by", "threshold", "output"},
    "--model": {"tolerance", "required", "forbidden", "max_length", "output"},
    "--shortest": {"kind", "costs", "time_limit", "output", "significance"},
    "the greedy search": {
        "kind",
        "tolerance",
        "by",
        "required",
        "forbidden",
        "output",
        "significance",
    },
}
_SECONDS = 60
_PADDED = 3  # one attribute in so many
_FEW_ROWS = 100  # too few to tell padding from a cause


def add_arguments(parser: ArgumentParser) -> None:
    """Add the ways of searching, and their options."""
    add_table_arguments(parser)
    ways = parser.add_mutually_exclusive_group()
    way, add = ways.add_argument, parser.add_argument
    way("--all", action="store_true", help="list every reduct")
    way("--shortest", action="store_true", help="find the shortest one, with a proof")
    way("--quick", action="store_true", help="run quickreduct, --by any measure or model")
    add_model_argument(ways)
    add("--threshold", type=float, metavar="GAIN", help="with --quick: stop at so small a gain")
    add(
        "--kind",
        help="positive (default), generalized, entropy, maximum_distribution, pairs,"
        " indiscernibility, or a measure whose value is kept",
    )
    add(
        "--tolerance", type=float, metavar="SHARE", help="the share of the positive region to spare"
    )
    add(
        "--by",
        metavar="MEASURE",
        help="gain (default), gamma, gain_ratio, s_loc, s_det, gini or another measure",
    )
    add("--required", type=names, action="extend", metavar="A,B", help="attributes to keep")
    add("--forbidden", type=names, action="extend", metavar="A,B", help="attributes to avoid")
    add(
        "--costs",
        type=names,
        action="extend",
        metavar="A=2,B=5",
        help="find the cheapest; others cost 1",
    )
    add("--max-length", type=int, metavar="K", help="with --all or --model: the most attributes")
    add(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help=f"for --all and --shortest (default: {_SECONDS})",
    )
    add("--significance", action="store_true", default=None, help="test against shuffled decisions")
    add("-o", "--output", metavar="FILE", help="save the reduced table, with its original values")
    add_cut_argument(parser)
    add_engine_arguments(parser)


def run(arguments: Namespace) -> Output:
    """Find the core, and one reduct or all."""
    way = _way_of_searching(arguments)
    given = {name for name in set().union(*_TAKES.values()) if getattr(arguments, name) is not None}
    if misplaced := sorted(given - _TAKES[way]):
        raise rs.RoughSetsError(f"--{misplaced[0].replace('_', '-')} does not go with {way}.")
    check_output(arguments)
    original = read_anywhere(arguments)
    if arguments.model:
        return _under_model(original, arguments, given - {"output"})
    if arguments.quick:
        return _quickly(original, arguments)
    name = arguments.kind or arguments.by
    measure = rs.MEASURES.get(name) if name else None  # the models take a while to import
    model: Any = measure.model if measure else None
    if model and arguments.significance:
        raise rs.RoughSetsError("--significance tests γ, and goes with no measure of granules.")
    table = prepared(original, model, arguments)
    caveat = "" if table is original else " for these cuts"
    kind = arguments.kind or model or _kind_for(table, original, arguments)
    core = rs.core(table, kind)
    seconds = _SECONDS if arguments.time_limit is None else arguments.time_limit
    if arguments.all:
        limits = {"max_length": arguments.max_length, "time_limit": seconds}
        return _all(rs.all_reducts(table, kind, **limits), core, caveat)

    reduct: rs.Reduct
    facts = [f"Core{caveat}: {shown(core)}"]
    if way == "--shortest":
        reduct = best = rs.shortest_reduct(table, costs(arguments.costs), seconds, kind=kind)
        proved = f"proved optimal{caveat}"
        if not best.optimal:
            proved = f"time ran out; none is under {best.lower_bound:g}{caveat}"
        facts.append(f"{'Cost' if arguments.costs else 'Length'}: {best.cost:g} ({proved})")
    else:
        options = {
            name: getattr(arguments, name) for name in given - {"kind", "output", "significance"}
        }
        reduct = rs.find_reduct(table, kind, **options)
    _save(original, reduct, arguments)
    if not model:
        note(*_doubts(table, reduct))
    if not reduct:
        note("The reduct is empty: with no attribute, nothing that a reduct keeps is lost.")
    output = _shown(reduct, list(core), facts)
    if arguments.significance:
        return output.followed_by("significance", rs.significance(table, reduct))
    return output


def _kind_for(
    table: rs.DecisionTable, original: rs.DecisionTable, arguments: Namespace
) -> str | None:
    """Keep the conditional entropy where the default cuts leave little of a positive region."""
    from roughsets.reducts import kind_after_cutting

    is_free = not (arguments.discretize or arguments.engine or arguments.tolerance is not None)
    if table is original or not is_free or kind_after_cutting(table) == "positive":
        return None
    note(
        "Most objects are uncertain under these cuts, so the reduct keeps the conditional entropy"
        " and not the positive region (--kind positive)."
    )
    return "entropy"


def _doubts(table: rs.DecisionTable, reduct: rs.Reduct) -> tuple[str, ...]:
    """Say if the reduct's γ is mostly luck, or better, that much of it is padding."""
    from roughsets.reducts import padding_of

    notes = rs.uncertainty(table, reduct).notes
    if not notes or len(table) < _FEW_ROWS:
        return notes
    padding = set(padding_of(reduct.table, reduct))
    if _PADDED * len(padding) >= len(reduct):
        # In small blocks a real predictor gains little too, so the selection gets a say.
        padding -= set(rs.select_attributes(reduct.table.select(list(reduct))))
    if _PADDED * len(padding) < len(reduct):
        return notes
    return (
        f"This reduct looks padded: {len(padding):,} of its {len(reduct):,} attributes are not"
        " shown to help with new rows. For those that predict, run roughsets select.",
    )


def _way_of_searching(arguments: Namespace) -> str:
    if arguments.model:
        return "--model"
    if arguments.quick:
        return "--quick"
    if arguments.all:
        return "--all"
    return "--shortest" if arguments.shortest or arguments.costs else "the greedy search"


def _under_model(table: rs.DecisionTable, arguments: Namespace, given: set[str]) -> Output:
    model = model_of(arguments.model)
    options = {name: getattr(arguments, name) for name in given}
    reduct = model.find_reduct(prepared(table, model, arguments), **options)
    _save(table, reduct, arguments)
    reached = f"Dependency: {reduct.dependency:.4f}, of {reduct.full_dependency:.4f} under {model}"
    return _shown(reduct, None, [reached])


def _quickly(table: rs.DecisionTable, arguments: Namespace) -> Output:
    by = arguments.by and quick_by(arguments.by)
    model = by.model if isinstance(by, rs.Measure) else by
    cut = prepared(table, model, arguments)
    reduct = rs.quickreduct(cut, by, threshold=arguments.threshold)
    _save(table, reduct, arguments)
    if not reduct:
        note("No single attribute gains, so quickreduct selects none.")
    return _shown(reduct, None, [])


def _shown(reduct: rs.Reduct, core: list[str] | None, facts: list[str]) -> Output:
    def lines() -> Iterator[str]:
        yield f"Reduct: {shown(reduct.attributes)}"
        yield from facts
        if reduct:
            # On an engine, each step would take one more scan.
            rows = reduct.scans if isinstance(reduct, rs.ScannedReduct) else reduct.steps
            yield f"\n{rows.to_text()}"

    return Output(lambda: {**reduct.to_dict(), "core": core}, lines)


def _save(table: rs.DecisionTable, reduct: rs.Reduct, arguments: Namespace) -> None:
    if arguments.output:
        save(table.select(sorted(reduct, key=table._position)), arguments)


def _all(reducts: Iterator[rs.Reduct], core: tuple[str, ...], caveat: str) -> Output:
    summary = {"count": 0, "complete": True}

    def found() -> Iterator[tuple[str, ...]]:
        try:
            for reduct in reducts:
                summary["count"] += 1
                yield reduct.attributes
        except rs.TimeLimitError:
            summary["complete"] = False
            note("Time ran out, so there may be more. See --max-length and --time-limit.")

    def data() -> dict[str, Any]:
        return {"reducts": list(map(list, found())), **summary, "core": list(core)}

    def lines() -> Iterator[str]:
        yield from map(shown, found())
        yield f"\nReducts{caveat}: {summary['count']:,}{'' if summary['complete'] else ' so far'}"
        yield f"Core{caveat}: {shown(core)}"

    return Output(data, lines)
