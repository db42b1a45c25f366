"""Neighbourhood rough sets, for measurements."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from roughsets.errors import RoughSetsError
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import GranuleDependency, Granules, SpatialModel, approximation
from roughsets.generalized.scales import coordinates
from roughsets.generalized.space import points
from roughsets.schema import Names
from roughsets.tables import Approximation, DecisionTable, InformationSystem


@dataclass(frozen=True)
class Neighborhood(SpatialModel):
    """An object's neighbours are within a Euclidean `radius`, on columns scaled to [0, 1].

    Symbolic attributes must be equal, and a missing cell is near only to other missing cells.
    An object is positive when all its neighbours share its decision. Memory is linear in the
    objects, and time at worst quadratic.

    The model is that of [1]_. Its search adds the attribute with the highest dependency, and ours
    the one that leaves the least entropy within the neighbourhoods.

    References
    ----------
    .. [1] Q. Hu, D. Yu, J. Liu and C. Wu, Neighborhood Rough Set Based Heterogeneous Feature
       Subset Selection, 2008.

    Examples
    --------
    >>> table = DecisionTable({"x": [0.0, 0.1, 0.5, 0.6, 1.0], "d": list("aaabb")})
    >>> Neighborhood(0.15).approximate(table, table.concept("a")).boundary
    {2, 3}
    """

    radius: float = 0.15

    def __post_init__(self) -> None:
        if not (isinstance(self.radius, numbers.Real) and 0 <= self.radius < math.inf):
            raise RoughSetsError(f"The radius is a number, at least 0, not {self.radius!r}.")

    def _granules(self, table: InformationSystem, positions: Sequence[int]) -> Granules:
        cells = points(coordinates(table, positions, apart=2 * self.radius + 1))
        return Granules(cells, cells, self.radius)

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        return GranuleDependency(table, [self._granules(table, positions)])

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Return the objects with all their neighbours in the set, and those with some."""
        relation = self._granules(table, self._positions(table, attributes))
        inside = table._universe.subset(objects).mask
        return approximation(table._universe, ~relation.meets(~inside), relation.meets(inside))
