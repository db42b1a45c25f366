"""Exact rules, which cover an approximation of each class."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from roughsets.errors import RoughSetsError, counted
from roughsets.induction import blocks, lem2, modlem
from roughsets.induction.collecting import Covering, collect
from roughsets.induction.covering import CoveringTarget, Found, Limits, cover
from roughsets.induction.index import Index
from roughsets.induction.minimal import minimal_rules
from roughsets.rules import RuleSet
from roughsets.tables import (
    DecisionTable,
    without_unused_values,
)

GROWERS: dict[str, Any] = {"blocks": blocks.grower, "lem2": lem2.grower, "modlem": modlem.grower}


def _again(
    method: Any, kind: str, names: Sequence[str] | None, limits: Limits, table: DecisionTable
) -> RuleSet:
    """Keep to the table's attributes, of which a redone selection may have dropped some."""
    positions = [j for j, name in enumerate(table.conditions) if names is None or name in names]
    return exact_rules(table, method, kind, positions, limits, math.inf)


def exact_rules(
    table: DecisionTable,
    method: Any,
    kind: str,
    positions: Sequence[int],
    limits: Limits,
    deadline: float,
) -> RuleSet:
    """Cover each class by a method's name, or by a function that makes a `Grower`."""
    if method != "modlem":
        try:
            table.positions(table.names(positions))
        except RoughSetsError as error:
            raise RoughSetsError(f"{error} 'concise' and 'modlem' take them as they are.") from None
    names = None if len(positions) == len(table.conditions) else table.names(positions)
    again = partial(_again, method, kind, names, limits)
    table = without_unused_values(table, lambda domain: domain.is_scale)
    index = Index(table, positions)
    classes = table.class_blocks
    search: Callable[[CoveringTarget], Iterator[Found | int]]
    if method == "all":
        search = partial(minimal_rules, index, limits=limits)
    else:
        grower = method if callable(method) else GROWERS[method]
        search = partial(cover, index, grow=grower(index), limits=limits)
    granules = table.blocks(positions)
    is_pure = granules.pure_rows(classes)
    least = granules.commonest(classes) if kind == "majority" else 1

    def searches() -> Iterator[Covering]:
        for code, decision in enumerate(table.classes):
            right = classes.keys == code
            if kind == "certain":
                goal = right & is_pure
            else:
                members = granules.take(np.flatnonzero(right)).sizes()
                goal = (members >= least)[granules.keys]
            target = CoveringTarget(goal, ~goal, right)
            yield Covering(decision, target, search(target), index.condition)

    notes = []
    if kind == "certain" and (boundary := int(np.count_nonzero(~is_pure))):
        notes.append(
            f"No certain rule covers the {counted(boundary, 'object')} that have a twin in another"
            " class. Rules of the kinds 'possible' and 'majority' do."
        )
    name = getattr(method, "__name__", method)
    return collect(index, searches(), f"{kind} {name}", notes, limits, deadline, again)
