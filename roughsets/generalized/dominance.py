"""Greco, Matarazzo and Słowiński's dominance-based rough sets, for ordered attributes."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, listed
from roughsets.generalized._kernels import Spans
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import (
    GranuleDependency,
    Granules,
    SpatialModel,
    approximation,
)
from roughsets.generalized.space import Space, points
from roughsets.reducts import allowed_loss
from roughsets.rules import RuleSet
from roughsets.schema import Names, as_list
from roughsets.tables import (
    Approximation,
    DecisionTable,
    InformationSystem,
    ObjectSet,
    decision_table,
)


class Union(NamedTuple):
    """The classes from `code` up, or down, with flags for their `members`.

    An object's granule in `cones` holds the objects that lie at least as far in that direction.
    """

    code: int
    upward: bool
    members: Array
    cones: Granules
    #: How many objects of other classes the cone of a certain member may hold.
    allowed: int

    def lower(self) -> Array:
        """Flag the lower approximation."""
        flags: Array = self.members & ~self.cones.meets(~self.members, self.allowed)
        return flags


@dataclass(frozen=True)
class Dominance(SpatialModel):
    """An object dominates another when it is at least as good on every attribute.

    It is positive when it dominates no object of a better class and none of a worse class
    dominates it, so the dependency is the quality of classification. More is better, unless the
    file or `cost` says otherwise. Attributes in `nominal` have no order, and must be equal. A
    missing cell is as good as any value. To `counts`, an object's granule holds those that
    dominate it. Memory is linear in the objects, and time at worst quadratic.

    Parameters
    ----------
    consistency
        The threshold on the measure ε of VC-DRSA [2]_. A member of a union of classes is in its
        lower approximation if it contradicts at most this share of the objects outside the union.
        None is the same as 0, except that only a number makes exact rules the default.

    References
    ----------
    .. [1] S. Greco, B. Matarazzo and R. Słowiński, Rough Sets Theory for Multicriteria Decision
       Analysis, 2001.
    .. [2] J. Błaszczyński, S. Greco, R. Słowiński and M. Szeląg, Monotonic Variable Consistency
       Rough Set Approaches, 2009.

    Examples
    --------
    >>> table = DecisionTable({"price": [10, 20, 30, 40], "stars": [3, 1, 2, 1]})
    >>> model = Dominance(cost=["price"])
    >>> model.approximate(table, model.at_least(table, 2)).boundary
    {1, 2}
    """

    cost: Names = ()
    nominal: Names = ()
    consistency: float | None = None

    def __post_init__(self) -> None:
        share = self.consistency or 0
        if not (isinstance(share, numbers.Real) and 0 <= float(share) < 1):
            raise RoughSetsError(
                "consistency is the share of the other classes that an object may contradict: at"
                f" least 0 and under 1, such as 0.02; not {self.consistency!r:.60}."
            )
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

    def _check_names(self, table: InformationSystem) -> None:
        for name in (*self.cost, *self.nominal):
            table.recipe.origin.column(name)  # a selection may have dropped it since

    def directions(self, table: DecisionTable, attributes: Sequence[str]) -> list[int]:
        """Return 1 for each attribute that rises with the decision, -1, or 0 for a nominal one."""
        self._check_names(table)
        sign = self._direction(table, table.decision)
        return [sign * self._direction(table, name) for name in attributes]

    def _ranks(self, table: DecisionTable) -> Array:
        """Return a number for each object's class that is higher for a better one."""
        return table._class_blocks.keys.astype(np.int64) * self._direction(table, table.decision)

    def _granules(self, table: InformationSystem, positions: Sequence[int]) -> Granules:
        """Return the objects that dominate each."""
        self._check_names(table)
        names = table._names(positions)
        directions = np.array([self._direction(table, name) for name in names]).reshape(-1, 1)
        n_known = np.array([len(table.column(name).domain.values) for name in names]).reshape(-1, 1)
        codes = table._codes[list(positions)]
        goodness = codes * np.where(directions < 0, -1.0, 1.0)
        values = np.where(codes < n_known, goodness, np.nan)
        other_end = np.where(directions == 0, values, np.nan)  # unbounded, unless it is nominal
        return Granules(Spans(values, other_end), points(values))

    def _cones(self, table: DecisionTable, positions: Sequence[int]) -> list[Granules]:
        """Return the objects whose class should have no lower code than each's, and no higher."""
        above = self._granules(table, positions)
        below = above._replace(subjects=Spans(above.subjects.highs, above.subjects.lows))
        if self._direction(table, table.decision) < 0:
            above, below = below, above
        return [above._replace(contradicts=np.less), below._replace(contradicts=np.greater)]

    def _unions(self, table: DecisionTable, positions: Sequence[int]) -> Iterator[Union]:
        """Yield the unions from a code up, and then those down. The narrowest come first."""
        rising, falling = self._cones(table, positions)
        classes, last = table._class_blocks.keys, table._class_blocks.bound - 1
        for code in range(last, 0, -1):
            yield Union(code, True, classes >= code, rising, self._allowed(classes < code))
        for code in range(last):
            yield Union(code, False, classes <= code, falling, self._allowed(classes > code))

    def _allowed(self, others: Array) -> int:
        return allowed_loss(self.consistency or 0, int(np.count_nonzero(others)))

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        cones = self._cones(table, positions)
        if not self.consistency:
            return GranuleDependency(table, cones)
        return _ConsistentEnough(table, cones, list(self._unions(table, positions)))

    def at_least(self, table: DecisionTable, decision: Any) -> ObjectSet:
        """Return the upward union: the objects of this class or a better one."""
        ranks = self._ranks(decision_table(table, "Dominance"))
        return ObjectSet._where(table._universe, ranks >= ranks[table.concept(decision).mask][0])

    def at_most(self, table: DecisionTable, decision: Any) -> ObjectSet:
        """Return the downward union: the objects of this class or a worse one."""
        return ~self.at_least(table, decision) | table.concept(decision)

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Approximate a union of classes. One between others is what its two unions share."""
        table = decision_table(table, "Dominance")
        unions = self._unions(table, self._positions(table, attributes))
        classes = table._class_blocks.keys
        inside = table._universe.subset(objects).mask
        if not inside.any():
            return approximation(table._universe, inside, inside)
        first, last = int(classes[inside].min()), int(classes[inside].max())
        if not np.array_equal(inside, (first <= classes) & (classes <= last)):
            raise RoughSetsError(
                "Dominance approximates neighbouring classes, each as a whole. Take"
                " model.at_least(table, value) or model.at_most(table, value)."
            )
        lower, upper = np.ones((2, len(table)), np.bool_)
        for union in unions:
            if union.code == (first if union.upward else last):
                lower &= union.lower()
            if union.code == (last + 1 if union.upward else first - 1):  # the classes beyond it
                upper &= ~union.lower()
        return approximation(table._universe, lower, upper)

    def induce_rules(
        self,
        table: DecisionTable,
        attributes: Names | None = None,
        *,
        kind: str = "certain",
        max_length: int | None = None,
        min_support: float = 1,
    ) -> RuleSet:
        """Return "at least" and "at most" rules by DOMLEM, or with a `consistency` by VC-DomLEM.

        "certain" rules cover each union's lower approximation, and "possible" ones its classical
        upper approximation, but for what rules of a narrower union cover. A missing cell meets no
        condition, but no rule counts on that to keep an object out. Among rows that have the
        same gaps, the rules never predict against dominance. The limits and the cost are those of
        `induce_rules`, after one `approximate` for each union.

        Examples
        --------
        >>> table = DecisionTable({"price": [10, 20, 30], "stars": [3, 3, 1]})
        >>> list(Dominance(cost=["price"]).induce_rules(table))
        [if price <= 20 then stars >= 3, if price >= 30 then stars <= 1]
        """
        from roughsets.induction import induce_rules

        limits: dict[str, Any] = {"max_length": max_length, "min_support": min_support}
        return induce_rules(table, "domlem", model=self, kind=kind, attributes=attributes, **limits)


class _ConsistentEnough(GranuleDependency):
    """An object is positive when it is in the lower approximation of each union that holds it."""

    def __init__(
        self, table: DecisionTable, cones: Sequence[Granules], unions: Sequence[Union]
    ) -> None:
        super().__init__(table, cones)
        self._unions = unions

    def grader(self, chosen: Sequence[int]) -> Callable[[Array], Array]:
        rising, falling = (Space(each.subjects, each.others, chosen) for each in self.relations)

        def are_positive(rows: Array) -> Array:
            positive = np.ones(len(rows), np.bool_)
            for _, upward, members, _, allowed in self._unions:
                places = np.flatnonzero(positive & members[rows])
                space = rising if upward else falling
                foes = space.counts(rows[places], ~members, radius=0, enough=allowed + 1)
                positive[places] = foes[:, 0] <= allowed
            return positive

        return are_positive
