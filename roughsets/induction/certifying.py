"""Rules that can defer: by their costs, or certified on rows that are held out from them."""

from collections.abc import Callable
from typing import Any

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, check_share
from roughsets.learning import one_of_each
from roughsets.rules import RuleSet
from roughsets.tables import DecisionTable, Folds, decision_table, neighbours_of

_PARTS = 3  # of which one is held out


def rules_that_decide(
    table: DecisionTable,
    induce: Callable[[DecisionTable, Array | slice], RuleSet],
    level: float | None,
    costs: Any,
    defer: float | None,
) -> RuleSet:
    """Return rules with the costs, or certified at the level, if either is given.

    `induce` gets the rows to learn from, as a table and by their places.
    """
    if level is not None and (costs is not None or defer is not None):
        raise RoughSetsError("Rules decide by a level or by costs. Give one of the two.")
    if level is not None:
        return _certified(table, induce, level)
    rules = induce(table, slice(None))
    if costs is None and defer is None:
        return rules
    return rules.with_costs(dict.fromkeys(rules.classes, 1) if costs is None else costs, defer)


def _certified(
    table: DecisionTable, induce: Callable[[DecisionTable, Array], RuleSet], level: float
) -> RuleSet:
    """Groups stay whole, and so do runs of rows that resemble each other.

    Cuts or a selection that made the table are found again without the held-out rows.
    """
    check_share("level", level)
    folds = Folds(decision_table(table, "level="), _PARTS, seed=0)
    groups = folds.groups
    if neighbours_of(table, table.conditions).resemble:
        folds = folds.in_runs(_PARTS)
    whole, train, test = next(iter(folds))
    rules = induce(whole._at(train), train)
    chosen = test[one_of_each(groups[test])]
    return rules._certified_on(whole._at(chosen), slice(None), level, folds.notes)
