"""Yao's three-way decisions: accept, defer or reject."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Section, Shown
from roughsets.errors import RoughSetsError
from roughsets.rules import cheapest
from roughsets.schema import Names
from roughsets.tables import InformationSystem, ObjectSet, decision_table

_ACTIONS = ("accept", "defer", "reject")


@dataclass(frozen=True, repr=False)
class ThreeWay(Shown):
    """The objects for each action, and the two `thresholds` on a block's share in the set."""

    accept: ObjectSet
    defer: ObjectSet
    reject: ObjectSet
    thresholds: tuple[float, float]

    def to_dict(self) -> dict[str, Any]:
        """Return the three sets as row numbers, and the thresholds."""
        sets = {action: list(getattr(self, action)) for action in _ACTIONS}
        return {**sets, "thresholds": list(self.thresholds)}

    def _sections(self) -> Iterator[Section]:
        yield Grid([], [(name, getattr(self, name)) for name in (*_ACTIONS, "thresholds")])


def three_way_decisions(
    table: InformationSystem,
    objects: Iterable[int],
    attributes: Names | None = None,
    *,
    accept: float | None = None,
    reject: float | None = None,
    costs: Mapping[str, tuple[float, float]] | None = None,
) -> ThreeWay:
    """Accept a block whose share in the set is at least `accept`; reject it at `reject` or less.

    Or give `costs`: for "accept", "defer" and "reject", the cost for a member and for another
    object. Each block then gets the action of least expected cost; a tie goes to accepting, and
    then to rejecting. Costs one pass over the objects for each attribute.

    References
    ----------
    .. [1] Y. Yao, Three-Way Decisions with Probabilistic Rough Sets, 2010.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": list("hhhmmn"), "flu": list("yyyynn")})
    >>> three_way_decisions(table, table.concept("y"),
    ...                     costs={"accept": (0, 4), "defer": (1, 1), "reject": (10, 0)})
    accept      {0, 1, 2}
    defer       {3, 4}
    reject      {5}
    thresholds  0.7500, 0.1000
    """
    if not isinstance(table, InformationSystem):
        table = decision_table(table, "three_way_decisions")
    if costs is not None and accept is None and reject is None:
        accept, reject = _thresholds(costs)
    elif costs is not None or not (
        isinstance(accept, numbers.Real)
        and isinstance(reject, numbers.Real)
        and 0 <= reject < accept <= 1
    ):
        raise RoughSetsError("Give either costs=, or shares with 0 <= reject < accept <= 1.")
    inside, outside = shares(table, objects, table._positions(attributes))
    flags = inside >= accept, inside <= reject
    if costs is not None:
        matrix = np.array([costs[action] for action in ("accept", "reject", "defer")], np.float64)
        actions = cheapest(np.column_stack([inside, outside]), matrix)
        flags = actions == 0, actions == 1
    accepted, rejected = (ObjectSet._where(table._universe, each) for each in flags)
    return ThreeWay(accepted, ~(accepted | rejected), rejected, (float(accept), float(reject)))


def shares(
    table: InformationSystem, objects: Iterable[int], positions: Sequence[int]
) -> tuple[Array, Array]:
    """Return the share of each object's block that is in the set, and the share that is not."""
    blocks = table._blocks(positions)
    sizes = blocks.sizes()[blocks.keys]
    members = blocks.take(np.flatnonzero(table._universe.subset(objects).mask)).sizes()[blocks.keys]
    return members / sizes, (sizes - members) / sizes


def _thresholds(costs: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
    try:
        accept, defer, reject = ([Fraction(str(cost)) for cost in costs[each]] for each in _ACTIONS)
        (a, wrong_a), (d, wrong_d), (r, wrong_r) = accept, defer, reject
        is_sensible = a <= d < r and wrong_r <= wrong_d < wrong_a
    except (KeyError, TypeError, ValueError):
        is_sensible = False
    if not is_sensible:
        raise RoughSetsError(
            "costs= gives 'accept', 'defer' and 'reject' each a pair: the cost for a member and for"
            " another object. Deferring must cost less than a wrong action, and no less than a"
            " right one."
        )

    def even_at(eager: list[Fraction], wary: list[Fraction]) -> float:
        """Return the share of members at which two actions cost the same."""
        return float((eager[1] - wary[1]) / (eager[1] - wary[1] + wary[0] - eager[0]))

    direct = even_at(accept, reject)  # it lies between the others, unless deferring never pays
    return max(even_at(accept, defer), direct), min(even_at(defer, reject), direct)
