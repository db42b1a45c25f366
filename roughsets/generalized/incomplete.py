"""Grzymala-Busse's characteristic sets, for tables with missing cells."""

import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, check_choice
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import GranuleDependency, Granules, SpatialModel, approximation
from roughsets.generalized.space import Space, points
from roughsets.schema import Column, Names
from roughsets.tables import Approximation, DecisionTable, InformationSystem, ObjectSet


@dataclass(frozen=True)
class Incomplete(SpatialModel):
    """An object's characteristic set holds the objects that match it on each of its known cells.

    An object is positive when it is in the lower approximation of its class. Measurements match
    when they are equal, as under all of MLEM2's cuts. Memory is linear in the objects, and time at
    worst quadratic.

    Parameters
    ----------
    missing
        "any": a missing cell matches every value. "lost": it matches none. "marked": as in LERS,
        ``*`` is any value and the other marks are lost ones. A cell ``*`` is always missing.
    approximations
        "concept": the union of the members' sets that lie in the set, and of all their sets.
        "subset": the same, but the upper one joins every characteristic set that meets the set.
        "singleton": the objects whose own set lies in the set, and those whose set meets it.

    References
    ----------
    .. [1] J. W. Grzymala-Busse, Characteristic Relations for Incomplete Data: A Generalization of
       the Indiscernibility Relation, 2004. With "any" and "singleton" it is Kryszkiewicz's
       tolerance relation. The dependency, and the search for reducts, are ours.

    Examples
    --------
    >>> table = DecisionTable({"fever": ["high", "none", None], "flu": ["yes", "no", "no"]})
    >>> [Incomplete(each).approximate(table, [0]).lower for each in ("any", "lost")]
    [{}, {0}]
    """

    missing: str = "marked"
    approximations: str = "concept"
    _takes_measurements: ClassVar = False

    def __post_init__(self) -> None:
        check_choice("meaning of a missing cell", self.missing, ("any", "lost", "marked"))
        check_choice(
            "kind of approximation", self.approximations, ("concept", "subset", "singleton")
        )

    @property
    def is_monotone(self) -> bool:
        """Whether no attribute can lower the dependency, by taking an object from another's set."""
        return self.approximations == "singleton" or self.missing == "lost"

    def _gaps(self, column: Column) -> tuple[Array, Array]:
        """Flag the cells that are missing, and those among them that match any value."""
        is_star = column._wild_stars()
        is_gap = is_star | (column.codes == len(column.domain.values))
        if self.missing == "any":
            return is_gap, is_gap
        if self.missing == "lost":
            return is_gap, np.zeros_like(is_gap)
        if "-" in column.missing_marks():
            raise RoughSetsError(
                f"{column.name!r} has the mark '-', which in LERS is any value of the same class."
                " Say which is to stand for it: Incomplete('any') or Incomplete('lost')."
            )
        return is_gap, is_star

    def _granules(self, table: InformationSystem, positions: Sequence[int]) -> Granules:
        subjects = table._codes[list(positions)].astype(np.float64)
        others = subjects.copy()
        for place, position in enumerate(positions):
            is_gap, is_any = self._gaps(table._parts.conditions.column(position))
            subjects[place, is_gap] = others[place, is_any] = np.nan
        return Granules(points(subjects), points(others))

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        relation = self._granules(table, positions)
        # Unless some cell matches any value, the members of a set have their own sets inside it.
        if self.approximations == "singleton" or not np.isnan(relation.others.lows).any():
            return GranuleDependency(table, [relation])
        return _UnionDependency(table, [relation], monotone=False)

    def characteristic_set(
        self, table: InformationSystem, row: int, attributes: Names | None = None
    ) -> ObjectSet:
        """Return the characteristic set of the object at a row of the input."""
        relation = self._granules(table, self._positions(table, attributes))
        return ObjectSet._where(
            table._universe, relation.granules_of(table._universe.subset([row]).mask)
        )

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Return the lower and upper approximation of `objects` by `attributes` (default: all)."""
        relation = self._granules(table, self._positions(table, attributes))
        inside = table._universe.subset(objects).mask
        lower = ~relation.meets(~inside)
        upper = inside if self.approximations == "concept" else relation.meets(inside)
        if self.approximations != "singleton":
            lower, upper = relation.granules_of(lower), relation.granules_of(upper)
        return approximation(table._universe, lower, upper)

    def probable(
        self,
        table: InformationSystem,
        objects: Iterable[int],
        probability: float,
        attributes: Names | None = None,
    ) -> ObjectSet:
        """Return the union of the members' sets of which at least this share is in the set.

        That is the concept probabilistic approximation [1]_. It is the lower approximation at 1,
        and the upper one near 0. It costs about one `approximate`.

        References
        ----------
        .. [1] P. G. Clark and J. W. Grzymala-Busse, Experiments on Probabilistic Approximations,
           2011.

        Examples
        --------
        >>> table = DecisionTable({"fever": ["high", "high", None, "none"], "flu": list("yynn")})
        >>> [Incomplete("any").probable(table, [0, 1], each) for each in (0.6, 0.7)]
        [{0, 1, 2}, {}]
        """
        check_probability(probability)
        relation = self._granules(table, self._positions(table, attributes))
        inside = table._universe.subset(objects).mask
        members, others = relation.amounts(inside), relation.amounts(~inside)
        is_likely = inside & (members / (members + others) >= probability)
        return ObjectSet._where(table._universe, relation.granules_of(is_likely))


def check_probability(probability: float) -> None:
    """Raise unless it can be that of a probabilistic approximation."""
    if not (isinstance(probability, numbers.Real) and 0 < float(probability) <= 1):
        raise RoughSetsError(f"A probability is over 0 and at most 1, not {probability!r:.60}.")


class _UnionDependency(GranuleDependency):
    """An object is positive when it is in any characteristic set that has one decision."""

    def memberships(self, chosen: Sequence[int]) -> Array:
        """Flag the objects whose own set has one decision, and the other members of those sets."""
        positive: Array = super().memberships(chosen) == 1
        (relation,) = self.relations
        reverse = Space(relation.others, relation.subjects, chosen)
        rest = np.flatnonzero(~positive)
        positive[rest] = reverse.counts(rest, positive, radius=0, enough=1)[:, 0] > 0
        return positive
