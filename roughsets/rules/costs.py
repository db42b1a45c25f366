"""Yao's decisions by the least expected cost, of which one may be to defer."""

import math
import numbers
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Section, shown
from roughsets.errors import RoughSetsError
from roughsets.rules.regions import DEFER

#: Expected costs that differ by less than this share of the highest cost are equal.
TIE = 1e-8


def cheapest(chances: Array, costs: Array) -> Array:
    """Return each row's action of least expected cost, and of equals the first [1]_.

    `chances` is by row and class, and `costs` by action and class.

    References
    ----------
    .. [1] Y. Yao, Three-Way Decisions with Probabilistic Rough Sets, 2010.
    """
    expected = chances @ (costs.T / np.abs(costs).max())
    actions: Array = (expected <= expected.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return actions


class Costs(NamedTuple):
    """What it costs to get an object of each class wrong, and to defer if that is allowed."""

    wrong: tuple[float, ...]
    defer: float | None

    def decisions(self, chances: Array, by_size: Array) -> Array:
        """Return each row's class or `DEFER`. A tie goes to a class, and to the larger one."""
        actions, costs = by_size, (1 - np.eye(len(by_size)))[by_size] * self.wrong
        if self.defer is not None:
            actions = np.append(actions, DEFER)
            costs = np.vstack([costs, np.full(len(by_size), self.defer)])
        places: Array = actions[cheapest(chances, costs)]
        return places

    @property
    def thresholds(self) -> list[float]:
        """Of two classes, the probability from which each is the cheapest decision: Yao's α."""
        return [
            max(other / sum(self.wrong), 1 - (self.defer or math.inf) / other)
            for other in reversed(self.wrong)
        ]

    def legend(self, classes: Sequence[Any]) -> Iterator[Section]:
        """Say how a row is decided."""
        pairs = zip(classes, self.wrong, strict=True)
        costs = [f"{cost:g} to miss {shown(str(each))}" for each, cost in pairs]
        costs += [] if self.defer is None else [f"{self.defer:g} to defer"]
        yield f"A row gets the decision of least expected cost: {', '.join(costs)}."


def checked_cost(cost: Any) -> float:
    """Return a cost, or raise."""
    if not (isinstance(cost, numbers.Real) and 0 < float(cost) < math.inf):
        raise RoughSetsError(f"A cost must be a number over 0, not {cost!r:.60}.")
    return float(cost)
