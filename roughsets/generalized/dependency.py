"""A model's criterion: attributes suffice when their dependency is high enough."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from roughsets._compiled import Array
from roughsets.measures import float_levels
from roughsets.search import OnPositions, Valued
from roughsets.tables import DecisionTable

NOISE = 1e-12
_GUIDING_ROWS = 2000


class Dependency(OnPositions, Valued[tuple[int, ...]]):
    """A model at work on some attributes of a table, which it knows by their places among them."""

    def __init__(self, table: DecisionTable, *, monotone: bool = True) -> None:
        self.table = table
        #: The least and the greatest dependency that suffice.
        self.enough = 1.0, 1.0
        self._monotone = monotone
        self._dependencies: dict[frozenset[int], float] = {}
        self._latest: dict[frozenset[int], Array] = {}

    @abstractmethod
    def memberships(self, chosen: Sequence[int]) -> Array:
        """Return each object's membership of the positive region."""

    @abstractmethod
    def merits(self, chosen: Sequence[int], memberships: Array, candidates: Array) -> Array:
        """Say how good each candidate would be beside the `chosen`, which give `memberships`."""

    @property
    def monotone(self) -> bool:
        return self._monotone

    def value(self, state: Sequence[int]) -> float:
        """Return the dependency of some attributes. Each set is worked out once."""
        if (key := frozenset(state)) not in self._dependencies:
            self._dependencies[key] = mean_of(self._remembered(state))
        return self._dependencies[key]

    def suffices(self, state: tuple[int, ...]) -> bool:
        least, most = self.enough
        return least - NOISE <= self.value(state) <= most + NOISE

    def scores(self, state: tuple[int, ...], candidates: Array) -> Array:
        return float_levels(self.merits(state, self._remembered(state), candidates))

    @cached_property
    def by_content(self) -> Array:
        """The rows in an order that does not depend on that of the table."""
        return np.lexsort([*self.table._codes, self.table._class_blocks.keys])

    def guiding_rows(self, flags: Array) -> Array:
        """Return the flagged rows, or an even sample of them."""
        rows: Array = self.by_content[flags[self.by_content]]
        return rows[:: 1 + len(rows) // (_GUIDING_ROWS + 1)]

    def _remembered(self, chosen: Sequence[int]) -> Array:
        if (key := frozenset(chosen)) not in self._latest:
            self._latest = {key: self.memberships(chosen)}
        return self._latest[key]


def mean_of(memberships: Array) -> float:
    """Add in rising order, so that the order of the rows does not change the last digit."""
    total = memberships.sum() if memberships.dtype == np.bool_ else np.sort(memberships).sum()
    return float(total) / len(memberships)
