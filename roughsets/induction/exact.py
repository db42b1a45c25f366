"""Exact rules, which cover an approximation of each class."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, counted
from roughsets.generalized import Dominance, Incomplete
from roughsets.induction import blocks, lem2, mlem2, modlem
from roughsets.induction.collecting import Covering, collect
from roughsets.induction.covering import CoveringTarget, Found, Grower, Limits, cover
from roughsets.induction.domlem import domlem_searches
from roughsets.induction.gaps import GapIndex, among_blocks, heeding_gaps
from roughsets.induction.goals import goals_by_blocks, goals_by_characteristic_sets
from roughsets.induction.index import Index
from roughsets.induction.minimal import minimal_rules
from roughsets.partitions import Blocks
from roughsets.rules import RuleSet
from roughsets.tables import DecisionTable, without_unused_values

GROWERS: dict[str, Callable[[Index], Grower]] = {
    "blocks": blocks.grower,
    "lem2": lem2.grower,
    "mlem2": mlem2.grower,
    "modlem": modlem.grower,
}
#: The exact methods that take continuous attributes as they are.
ON_MEASUREMENTS = "modlem", "mlem2", "domlem"


def exact_rules(
    table: DecisionTable,
    method: Any,
    kind: str | float,
    model: Dominance | Incomplete | None,
    names: Sequence[str] | None,
    limits: Limits,
    deadline: float = math.inf,
) -> RuleSet:
    """Cover each class by a method's name, or by a function that makes a `Grower`.

    It keeps to those `names` that the table has, since a redone selection may have dropped some.
    """
    positions = [j for j, name in enumerate(table.conditions) if names is None or name in names]
    if method not in ON_MEASUREMENTS:
        try:
            table._positions(table._names(positions))
        except RoughSetsError as error:
            raise RoughSetsError(f"{error} 'concise' and 'modlem' take them as they are.") from None
    title = f"{kind} {getattr(method, '__name__', method)}"
    again = partial(exact_rules, method=method, kind=kind, model=model, names=names, limits=limits)
    if isinstance(model, Dominance):
        index = Index(table, positions)
        unions = domlem_searches(index, positions, model, kind, limits)
        return collect(index, unions, title, limits, deadline, again)
    levels = ("scale", "continuous") if method == "mlem2" else ("scale",)
    table = without_unused_values(table, lambda domain: domain.level in levels)  # for their cuts
    columns = list(map(table._parts.conditions.column, positions))
    has_stars = any(each._wild_stars().any() for each in columns)
    if model is None and (method == "mlem2" or has_stars):
        model = Incomplete()
    granules = table._blocks(positions)
    has_gaps = has_stars or any(each.domain.has_missing for each in columns)
    if model and columns and (has_gaps or model.missing == "any"):  # as new rows may have some
        index = GapIndex(table, positions, model)
        goals = goals_by_characteristic_sets(table, index.names, model, kind)
    else:
        index, goals = Index(table, positions), goals_by_blocks(table, granules, kind)
    search = _search(index, positions, granules, method, limits)
    is_left = np.ones(len(table), np.bool_)

    def searches() -> Iterator[Covering]:
        for code, (decision, (seeds, goal)) in enumerate(zip(table.classes, goals, strict=True)):
            target = CoveringTarget(goal, ~goal, table._class_blocks.keys == code)
            is_left[goal] = False
            yield Covering(decision, target, search(target, seeds), index.condition)

    rules = collect(index, searches(), title, limits, deadline, again)
    if kind == "certain" and (boundary := int(np.count_nonzero(is_left))):
        rules.notes = (
            f"No certain rule covers the {counted(boundary, 'object')} that have a twin in another"
            " class. Rules of the kinds 'possible' and 'majority' do.",
            *rules.notes,
        )
    return rules


def _search(
    index: Index, positions: Sequence[int], blocks: Blocks, method: Any, limits: Limits
) -> Callable[[CoveringTarget, Array], Iterator[Found | int]]:
    """Return a function from a target and its seeds to the steps that cover it."""
    if method == "all":
        return lambda target, _: minimal_rules(index, target, limits)
    grower = method if callable(method) else GROWERS[method]
    if not isinstance(index, GapIndex):
        grow = grower(index)
        return lambda target, _: cover(index, target, grow, limits)
    if method == "mlem2":
        grow = grower(index)
    else:
        grow = among_blocks(grower(Index(index.table, positions)), blocks)
    return lambda target, seeds: cover(
        index, target, heeding_gaps(grow, index, seeds, target.right), limits
    )
