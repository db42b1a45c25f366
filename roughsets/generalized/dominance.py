"""Greco, Matarazzo and Słowiński's dominance-based rough sets, for ordered attributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.generalized._kernels import Spans
from roughsets.generalized.base import Model
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import GranuleDependency, Granules, approximation
from roughsets.generalized.space import points
from roughsets.induction import Union, domlem_rules
from roughsets.rules import RuleSet
from roughsets.schema import Names, as_list
from roughsets.tables import (
    Approximation,
    DecisionTable,
    InformationSystem,
    ObjectSet,
    decision_table,
)


@dataclass(frozen=True)
class Dominance(Model):
    """An object dominates another when it is at least as good on every attribute.

    It is positive when it dominates no object of a better class and none of a worse class
    dominates it, so the dependency is the quality of classification. More is better, unless the
    file or `cost` says otherwise. Attributes in `nominal` have no order, and must be equal. A
    missing cell is as good as any value. Memory is linear in the objects, and time at worst
    quadratic.

    References
    ----------
    .. [1] S. Greco, B. Matarazzo and R. Słowiński, Rough Sets Theory for Multicriteria Decision
       Analysis, 2001.

    Examples
    --------
    >>> table = DecisionTable({"price": [10, 20, 30, 40], "stars": [3, 1, 2, 1]})
    >>> model = Dominance(cost=["price"])
    >>> model.approximate(table, model.at_least(table, 2)).boundary
    {1, 2}
    """

    cost: Names = ()
    nominal: Names = ()

    def __post_init__(self) -> None:
        for name in ("cost", "nominal"):
            object.__setattr__(self, name, tuple(map(str, as_list(getattr(self, name)))))

    def _direction(self, table: InformationSystem, name: str) -> int:
        """Return 1 where a higher code is better, -1 where a lower one is, and 0 for no order."""
        domain = table.column(name).domain
        if name in self.nominal and name != table.decision:
            return 0
        if not (domain.ordered or domain.is_numeric or set(domain.values) <= {False, True}):
            raise RoughSetsError(
                f"The values of {name!r} have no known order: {listed(domain.values.tolist())}."
                f" Make the table with order={{{name!r}: [lowest, ..., highest]}} (--order)"
                + ("." if name == table.decision else f", or say Dominance(nominal=[{name!r}]).")
            )
        return -1 if name in self.cost or domain.preference == "cost" else 1

    def directions(self, table: DecisionTable, attributes: Sequence[str]) -> list[int]:
        """Return 1 for each attribute that rises with the decision, -1, or 0 for a nominal one."""
        for name in (*self.cost, *self.nominal):
            table.recipe.origin.column(name)  # a selection may have dropped it since
        sign = self._direction(table, table.decision)
        return [sign * self._direction(table, name) for name in attributes]

    def _ranks(self, table: DecisionTable) -> Array:
        """Return a number for each object's class that is higher for a better one."""
        return table.class_blocks.keys.astype(np.int64) * self._direction(table, table.decision)

    def _relations(self, table: DecisionTable, positions: Sequence[int]) -> list[Granules]:
        """Return the objects that dominate each, and those that it dominates."""
        for name in (*self.cost, *self.nominal):
            table.column(name)
        names = table.names(positions)
        directions = np.array([self._direction(table, name) for name in names]).reshape(-1, 1)
        n_known = np.array([len(table.column(name).domain.values) for name in names]).reshape(-1, 1)
        codes = table.codes[list(positions)]
        goodness = codes * np.where(directions < 0, -1.0, 1.0)
        values = np.where(codes < n_known, goodness, np.nan)
        other_end = np.where(directions == 0, values, np.nan)  # unbounded, unless it is nominal
        worse: np.ufunc = np.less
        better: np.ufunc = np.greater
        if self._direction(table, table.decision) < 0:
            worse, better = better, worse
        return [
            Granules(Spans(values, other_end), points(values), 0, worse),
            Granules(Spans(other_end, values), points(values), 0, better),
        ]

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        return GranuleDependency(table, self._relations(table, positions))

    def at_least(self, table: DecisionTable, decision: Any) -> ObjectSet:
        """Return the upward union: the objects of this class or a better one."""
        ranks = self._ranks(decision_table(table, "Dominance"))
        return ObjectSet.where(table.universe, ranks >= ranks[table.concept(decision).mask][0])

    def at_most(self, table: DecisionTable, decision: Any) -> ObjectSet:
        """Return the downward union: the objects of this class or a worse one."""
        return ~self.at_least(table, decision) | table.concept(decision)

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Approximate a union of classes. One between others is what its two unions share."""
        table = decision_table(table, "Dominance")
        above, below = self._relations(table, self._positions(table, attributes))
        ranks = self._ranks(table)
        inside = table.universe.subset(objects).mask
        if not inside.any():
            return approximation(table.universe, inside, inside)
        worse, better = ranks < ranks[inside].min(), ranks > ranks[inside].max()
        if not np.all(worse | inside | better):
            raise RoughSetsError(
                "Dominance approximates neighbouring classes, each as a whole. Take"
                " model.at_least(table, value) or model.at_most(table, value)."
            )
        lower = ~above.meets(worse) & ~below.meets(better)
        return approximation(table.universe, lower, below.meets(~worse) & above.meets(~better))

    def induce_rules(
        self,
        table: DecisionTable,
        attributes: Names | None = None,
        *,
        max_length: int | None = None,
        min_support: float = 1,
    ) -> RuleSet:
        """Return certain "at least" and "at most" rules, by DOMLEM.

        They cover each union's lower approximation, but for what rules of a narrower union cover.
        A rule covers only objects of the lower approximation by its own attributes: a missing cell
        meets no condition, but no rule counts on that to keep an object out.
        The limits and the cost are those of `induce_rules`, after one `approximate` for each union.

        Examples
        --------
        >>> table = DecisionTable({"price": [10, 20, 30], "stars": [3, 3, 1]})
        >>> list(Dominance(cost=["price"]).induce_rules(table))
        [if price <= 20 then stars >= 3, if price >= 30 then stars <= 1]
        """
        table = decision_table(table, "Dominance")
        positions = sorted(self._positions(table, attributes))
        classes = table.class_blocks.keys
        last = table.class_blocks.bound - 1
        sign = self._direction(table, table.decision)
        for_higher_codes, for_lower_codes = self._relations(table, positions)
        if sign < 0:
            for_higher_codes, for_lower_codes = for_lower_codes, for_higher_codes
        unions = []  # the narrowest first
        for code in range(last, 0, -1):
            members = classes >= code
            unions.append(Union(code, True, members, ~for_higher_codes.meets(~members)))
        for code in range(last):
            members = classes <= code
            unions.append(Union(code, False, members, ~for_lower_codes.meets(~members)))
        rising = self.directions(table, table.names(positions))
        limits: dict[str, Any] = {"max_length": max_length, "min_support": min_support}
        names = None if attributes is None else table.names(positions)
        again = partial(self.induce_rules, attributes=names, **limits)
        return domlem_rules(
            table, positions, rising, unions, max_length, min_support, induce_again=again
        )
