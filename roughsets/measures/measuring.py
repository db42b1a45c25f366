"""Measuring attribute sets, and ranking them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from roughsets._display import OnDemand
from roughsets._progress import progress
from roughsets.measures.catalogue import as_measure, by_name
from roughsets.measures.five import FIVE, RatioMeasure
from roughsets.measures.measure import (
    Measure,
    are_on_granules,
    measurable,
    positions_for,
    tallies_of,
)
from roughsets.measures.measured import Measured, Uncertainties, Uncertainty
from roughsets.measures.order import levels
from roughsets.measures.sums import Sizes
from roughsets.measures.wide import column_levels
from roughsets.partitions import ColumnTallies, SizeCounts, Tally
from roughsets.schema import Names, as_list
from roughsets.tables import DecisionTable, EngineTable, InformationSystem, Table, any_table

_WIDE = 500  # attributes


def uncertainty(table: Table, attributes: Names | None = None) -> Uncertainty:
    """Measure how uncertain the rules from `attributes` (default: all) to the decision are.

    For n objects, with higher meaning less uncertain [1]_:

    - γ is the share of objects in the positive region;
    - Gain = H(d) − H(d|Q), and GR = Gain / H(Q), which is undefined for one block;
    - S^loc = 1 − (H^loc − H(d)) / (log n − H(d)), where H^loc = H(Q) + H(d|Q);
    - S^det is the same with H^det, the entropy of the partition that keeps the pure blocks and
      makes every other object a block. Both are undefined where no two objects share a class.

    Costs one pass over the objects for each attribute, and one for all the measures.

    References
    ----------
    .. [1] Li Renpu and Wang Zhengou, Several Measures of Uncertainty of Rules and Their
       Relations, Systems Engineering: Theory & Practice, 2004, no. 1.

    Examples
    --------
    >>> table = DecisionTable({"fever": ["high", "high", "none", "none"],
    ...                        "flu": ["yes", "no", "no", "no"]})
    >>> u = uncertainty(table, ["fever"])
    >>> u.gamma, u.conditional_entropy, round(u.gain, 4)
    (0.5, 0.5, 0.3113)
    """
    table = any_table(table, "uncertainty")
    positions = table._positions(attributes)
    return _from_tally(table._names(positions), table._tallies([positions])[0], {})


def rank(
    table: InformationSystem | Table,
    subsets: Iterable[Names] | None = None,
    *,
    by: str | Measure = "gain",
) -> Uncertainties:
    """Measure attribute sets (default: each single attribute) and sort them, best first.

    `by` is a `Measure`, or the name of one in `MEASURES`. For the five the order is exact. Ties
    keep the order given, and sets on which the measure is undefined come last. Costs one pass
    over the objects for each attribute of each set, on all cores.

    Examples
    --------
    >>> table = DecisionTable({"cough": list("yyyn"), "fever": list("yynn"), "flu": list("yynn")})
    >>> rank(table)
    attributes       γ    Gain      GR   S^loc   S^det
    fever       1.0000  1.0000  1.0000  1.0000  1.0000
    cough       0.2500  0.3113  0.3837  0.5000  0.0000
    """
    ((name, measure),) = by_name([as_measure(by)]).items()
    table = measurable(table, [measure], "rank")
    measures = with_the_five(table, [measure])
    is_wide = subsets is None and len(table.conditions) >= _WIDE and measures.keys() == FIVE.keys()
    if is_wide and isinstance(table, DecisionTable) and (ranked := _ranked_at_once(table, name)):
        return Uncertainties(ranked, measures)
    if subsets is None:
        sets: list[Sequence[int]] = [[each] for each in positions_for([measure], table)]
    else:
        sets = [positions_for([measure], table, subset) for subset in as_list(subsets)]
    measured = measure_each(table, sets, measures)
    order = np.argsort(-levels(measured, name, measure), kind="stable")
    return Uncertainties((measured[place] for place in order.tolist()), measures)


def _ranked_at_once(table: DecisionTable, name: str) -> Sequence[Measured]:
    """Return all single attributes in order, or none if some have too many values for that."""
    positions = table._positions()
    if not (tallies := table._column_tallies(np.arange(len(positions)))):
        return ()
    one = partial(_of_column, table.conditions, tallies, table._class_tally)
    order = np.argsort(-column_levels(tallies, table._class_tally, name, one), kind="stable")
    return OnDemand(one, order.tolist())


def _of_column(
    names: Sequence[str], tallies: ColumnTallies, classes: SizeCounts, position: int
) -> Measured:
    return _from_tally((names[position],), Tally(tallies.of(position), classes), {})


def with_the_five(
    table: InformationSystem | Table, measures: Sequence[Measure]
) -> dict[str, Measure]:
    """Name the five, where they mean something, and then those of `measures` that apply."""
    if _has_the_five(table, measures):
        return by_name([*FIVE.values(), *measures])
    has_decision = isinstance(table, DecisionTable)
    return by_name([each for each in measures if has_decision or not each.needs_decision])


def _has_the_five(table: InformationSystem | Table, measures: Iterable[Measure]) -> bool:
    """They need a decision, and symbols: measures of granules may have been given measurements."""
    has_decision = isinstance(table, DecisionTable | EngineTable)
    return has_decision and not (table.continuous and are_on_granules(measures))


def measure_each(
    table: InformationSystem | Table,
    subsets: Sequence[Sequence[int]],
    measures: Mapping[str, Measure] = FIVE,
) -> list[Measured]:
    """Measure each set of positions. The five are among the values wherever they apply."""
    others = {name: each for name, each in measures.items() if not isinstance(each, RatioMeasure)}
    names = list(map(table._names, subsets))
    formulas = {name: each.formula for name, each in others.items() if each.formula}
    functions = {name: each for name, each in others.items() if not each.formula}
    has_the_five = _has_the_five(table, measures.values())
    tallies = tallies_of(table, subsets) if has_the_five or formulas else []
    values = [dict.fromkeys(others, math.nan) for _ in subsets]
    for name, formula in formulas.items():
        for row, value in zip(values, formula.of_tallies(tallies, len(table)), strict=True):
            row[name] = value
    if functions:
        with progress("Measuring", "sets", len(subsets)) as advance:
            for row, subset in zip(values, subsets, strict=True):
                counts = cache(partial(table._contingency, subset))
                for name, each in functions.items():
                    row[name] = each._at(table, subset) if each.model else each._of(counts())
                advance(1)
    if has_the_five:
        return list(map(_from_tally, names, tallies, values))
    return list(map(Measured, names, values))


def measure_prefixes(
    table: InformationSystem | Table,
    positions: Sequence[int],
    measures: Mapping[str, Measure] = FIVE,
) -> list[Measured]:
    """Measure the first attribute, the first two, and so on."""
    prefixes = [positions[:end] for end in range(1, len(positions) + 1)]
    if not (isinstance(table, DecisionTable) and measures.keys() == FIVE.keys()):
        return measure_each(table, prefixes, measures)
    measured: list[Measured] = []
    blocks = table._blocks([])
    for prefix in prefixes:  # one pass each, where a new partition would take one an attribute
        blocks = blocks.refine(table._codes, table._arities, prefix[-1:])
        measured.append(_from_tally(table._names(prefix), table._tally(blocks), {}))
    return measured


def _from_tally(attributes: tuple[str, ...], tally: Tally, others: dict[str, float]) -> Uncertainty:
    sizes = Sizes(*tally)
    values = sizes.values()
    values.update(others)
    return Uncertainty(attributes, values, sizes)
