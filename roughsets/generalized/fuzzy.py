"""Fuzzy rough sets, in which similarity and membership are graded."""

import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from roughsets._compiled import Array
from roughsets._display import PRINTED_ROWS, Grid, Section, Shown, jsonable, optional, shown
from roughsets.errors import RoughSetsError, check_choice
from roughsets.generalized._kernels import MAXIMUM, PROBABILISTIC_SUM, SUM, Spans
from roughsets.generalized.dependency import Dependency, mean_of
from roughsets.generalized.granules import Granules, SpatialModel, by_class
from roughsets.generalized.row_by_row import RowByRow
from roughsets.generalized.scales import coordinates
from roughsets.generalized.space import Space, points
from roughsets.measures import float_levels
from roughsets.schema import Names
from roughsets.tables import DecisionTable, InformationSystem, Universe

#: How each t-norm on similarities joins the distances, which are 1 minus those.
_T_NORMS = {"min": MAXIMUM, "lukasiewicz": SUM, "product": PROBABILISTIC_SUM}
_GRADES_AT_A_TIME = 2**22


@dataclass(frozen=True, repr=False, eq=False)
class FuzzyApproximation(Shown):
    """Each object's membership of the `lower` and of the `upper` approximation."""

    lower: Array
    upper: Array
    universe: Universe

    @property
    def boundary(self) -> Array:
        """The difference of the two."""
        difference: Array = np.maximum(self.upper - self.lower, 0)
        return difference

    @property
    def accuracy(self) -> float:
        """The sum of `lower` over that of `upper`; nan for the empty set."""
        return float(self.lower.sum() / self.upper.sum()) if self.upper.any() else math.nan

    def to_dict(self) -> dict[str, Any]:
        """Return the memberships and the accuracy."""
        grades = {name: getattr(self, name).tolist() for name in ("lower", "upper", "boundary")}
        return {**grades, "accuracy": jsonable(self.accuracy)}

    def to_pandas(self) -> Any:
        """Return a row for each object."""
        labels = list(self.universe.labels_at(np.arange(self.universe.size)))
        return optional("pandas", "pandas").DataFrame(
            {"lower": self.lower, "upper": self.upper}, labels
        )

    def _sections(self) -> Iterator[Section]:
        first = np.arange(min(self.universe.size, PRINTED_ROWS))
        labels = map(str, self.universe.labels_at(first))
        rows = zip(labels, self.lower[first].tolist(), self.upper[first].tolist(), strict=True)
        yield Grid(["", "lower", "upper"], rows, self.universe.size)
        yield f"accuracy {shown(self.accuracy)}"


@dataclass(frozen=True)
class Fuzzy(SpatialModel):
    """Objects are similar to the degree 1 − |x − y| / range on each attribute, joined by a t-norm.

    Under the Łukasiewicz implicator, membership of a lower approximation is 1 minus the greatest
    similarity to an object outside the set. An object's membership of the positive region is that
    of its own class. Symbols are equal or unlike, and a missing cell is like missing ones only.
    A granule holds each object to the degree of its similarity, so `counts` are sums of those.
    Memory is linear in the objects, and time at worst quadratic.

    Parameters
    ----------
    t_norm
        "min", "product" or "lukasiewicz".
    owa
        Weights that soften the greatest similarity into a mean of the greatest few, the first
        weight for the greatest. A number k stands for k, k − 1, ..., 1. They are scaled to sum 1.
    spread
        "range", or "std" to divide by the sample standard deviation (with n − 1) instead.

    References
    ----------
    .. [1] R. Jensen and Q. Shen, New Approaches to Fuzzy-Rough Feature Selection, 2009. We judge
       candidates on a sample of the objects, and drop needless attributes at the end. The weights
       follow Cornelis, Verbiest and Jensen, 2010.

    Examples
    --------
    >>> table = DecisionTable({"x": [0.0, 0.25, 0.5, 1.0], "d": list("aabb")})
    >>> Fuzzy().approximate(table, table.concept("a")).lower.tolist()
    [0.5, 0.25, 0.0, 0.0]
    """

    t_norm: str = "min"
    owa: int | Sequence[float] = 1
    spread: str = "range"
    _default_tolerance: ClassVar = 0.1

    def __post_init__(self) -> None:
        check_choice("t-norm", self.t_norm, _T_NORMS)
        check_choice("spread", self.spread, ("range", "std"))
        owa_weights(self.owa)
        if not isinstance(self.owa, numbers.Integral):
            object.__setattr__(self, "owa", tuple(np.asarray(self.owa, np.float64).tolist()))

    def _cells(self, table: InformationSystem, positions: Sequence[int]) -> Spans:
        return points(coordinates(table, positions, 1, self.spread))

    def _granules(self, table: InformationSystem, positions: Sequence[int]) -> Granules:
        cells = self._cells(table, positions)
        return Granules(cells, cells)

    def _amounts(self, space: Space, among: Array, radius: float) -> Array:
        return space.similarities(np.arange(len(among)), among, _T_NORMS[self.t_norm])

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        return _FuzzyDependency(
            table, self._cells(table, positions), _T_NORMS[self.t_norm], owa_weights(self.owa)
        )

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> FuzzyApproximation:
        """Return how unlike each object is to all outside the set, and how like one inside it."""
        cells = self._cells(table, self._positions(table, attributes))
        space = Space(cells, cells, range(len(cells.lows)))
        inside = table._universe.subset(objects).mask
        everyone = np.arange(len(table))
        how, weights = _T_NORMS[self.t_norm], owa_weights(self.owa)
        to_outside = space.nearest(everyone, ~inside, how, weights)[:, 0]
        to_inside = space.nearest(everyone, inside, how, weights)[:, 0]
        return FuzzyApproximation(to_outside, 1 - to_inside, table._universe)


def owa_weights(owa: Any) -> Array:
    """Return given weights, or k falling ones, scaled to sum 1."""
    weights = np.arange(int(owa), 0, -1) if isinstance(owa, numbers.Integral) else np.asarray(owa)
    if not (
        weights.ndim == 1
        and weights.dtype.kind in "iuf"
        and np.all(weights >= 0)
        and 0 < weights.sum() < np.inf
    ):
        raise RoughSetsError(
            f"Give a number of neighbours, or weights of at least 0, not {owa!r:.60}."
        )
    scaled: Array = weights[: np.flatnonzero(weights)[-1] + 1] / weights.sum()
    return scaled


class _FuzzyDependency(RowByRow):
    def __init__(self, table: DecisionTable, cells: Spans, how: int, weights: Array) -> None:
        super().__init__(table)
        self.cells = cells
        self.how = how
        self.weights = weights

    def _to_other_classes(self, space: Space, rows: Array) -> Array:
        classes = self.table._class_blocks.keys
        distances = np.empty((len(rows), space.width))
        for label, places in by_class(classes[rows]):
            distances[places] = space.nearest(
                rows[places], classes != label, self.how, self.weights
            )
        return distances

    def grader(self, chosen: Sequence[int]) -> Callable[[Array], Array]:
        space = Space(self.cells, self.cells, chosen)
        return lambda rows: self._to_other_classes(space, rows)[:, 0]

    def values(self, state: tuple[int, ...], candidates: Array) -> Array:
        step, everyone = 1 + _GRADES_AT_A_TIME // len(self.table), np.arange(len(self.table))
        parts = np.split(candidates, range(step, len(candidates), step))
        spaces = (Space(self.cells, self.cells, state, part) for part in parts)
        grades = (self._to_other_classes(space, everyone) for space in spaces)
        return np.array([mean_of(column) for by_object in grades for column in by_object.T])

    def scores(self, state: tuple[int, ...], candidates: Array) -> Array:
        # The floor will do: a row that it misses as settled adds the same to every candidate.
        return float_levels(self.merits(state, self.floor(state), candidates))

    def merits(self, chosen: Sequence[int], memberships: Array, candidates: Array) -> Array:
        """Return what the objects that can still gain would add to the dependency."""
        space = Space(self.cells, self.cells, chosen, candidates)
        rows = self.guiding_rows(memberships < 1)
        merits: Array = self._to_other_classes(space, rows).sum(axis=0)
        return merits
