"""What all models share: counts, dependency, and their place as a kind of reduct."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, cast

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, check_count
from roughsets.generalized.dependency import Dependency, mean_of
from roughsets.measures import Measure, Measured, by_name
from roughsets.reducts import Kind, Reduct, Request, Steps, names_of
from roughsets.schema import Names
from roughsets.tables import DecisionTable, InformationSystem, decision_table

_MOST_COUNTS = 2**27  # a gibibyte


@dataclass(frozen=True, repr=False)
class ModelReduct(Reduct):
    """A reduct under a `model`, with its `dependency` and that of all attributes."""

    model: "Model"
    dependency: float
    full_dependency: float

    def to_dict(self) -> dict[str, Any]:
        """Return the names, the steps and both dependencies."""
        reached = {"dependency": self.dependency, "full_dependency": self.full_dependency}
        return {**super().to_dict(), **reached}


class Model(Kind):
    """A way to approximate, and so a kind of reduct. `Relation` makes one of a function."""

    #: The share of the dependency that `find_reduct` may lose by default.
    _default_tolerance: ClassVar[float] = 0
    #: Whether continuous attributes serve as they are. If not, the selector and commands cut them.
    _takes_measurements: ClassVar[bool] = True

    @property
    def is_monotone(self) -> bool:
        """Whether no attribute can lower the dependency."""
        return True

    def _enough(self, full_dependency: float, tolerance: float) -> tuple[float, float]:
        """Return the least and the greatest dependency that a reduct may have."""
        return (1 - tolerance) * full_dependency, 1

    @abstractmethod
    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Any:
        """Return the lower and upper approximation of `objects` by `attributes` (default: all)."""

    @abstractmethod
    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency: ...

    def _positions(self, table: InformationSystem, attributes: Names | None) -> Sequence[int]:
        if not isinstance(table, InformationSystem):
            table = decision_table(table, type(self).__name__)
        return table._positions(attributes, any_type=True)

    @abstractmethod
    def _counts(self, table: InformationSystem, positions: Sequence[int]) -> Array: ...

    def counts(self, table: InformationSystem, attributes: Names | None = None) -> Array:
        """Return how much of each class lies in each object's granule, by object and class.

        The columns are in the order of ``table.classes``; an `InformationSystem` gives one. Every
        object is counted. Memory is that of the result, and time at worst quadratic in the objects.

        Examples
        --------
        >>> import roughsets as rs
        >>> table = DecisionTable({"x": [0.0, 0.1, 0.5, 0.6, 1.0], "d": list("aaabb")})
        >>> rs.Neighborhood(0.15).counts(table).tolist()
        [[2, 0], [2, 0], [1, 1], [1, 1], [0, 1]]
        """
        positions = self._positions(table, attributes)
        if len(table) * table._class_blocks.bound > _MOST_COUNTS:
            raise RoughSetsError(
                f"The counts of {len(table):,} objects × {table._class_blocks.bound:,} classes are"
                f" past the limit of {_MOST_COUNTS:,}."
            )
        return self._counts(table, positions)

    def _counts_beside(
        self, table: InformationSystem, chosen: Sequence[int], candidates: Array
    ) -> Iterator[Array]:
        """Yield the counts for each candidate in turn, beside the `chosen` attributes."""
        for candidate in candidates.tolist():
            yield self.counts(table, table._names([*chosen, candidate]))

    def memberships(self, table: DecisionTable, attributes: Names | None = None) -> Array:
        """Return each object's membership of the positive region: 0 or 1, but for `Fuzzy`."""
        positions = self._positions(decision_table(table, "Dependency"), attributes)
        everything = range(len(positions))
        return self._dependency(table, positions).memberships(everything).astype(np.float64)

    def dependency(self, table: DecisionTable, attributes: Names | None = None) -> float:
        """Return the mean of `memberships`, which generalizes γ."""
        return mean_of(self.memberships(table, attributes))

    def find_reduct(
        self,
        table: DecisionTable,
        tolerance: float | None = None,
        *,
        required: Names = (),
        forbidden: Names = (),
        max_length: int | None = None,
    ) -> ModelReduct:
        """Return attributes that reach all but the share `tolerance` of the full dependency.

        No single one of them can go. With `max_length` the search stops there, whether or not
        they reach it. Each step costs about one `dependency`, and pruning two for each attribute.
        """
        table = decision_table(table, "find_reduct")
        if max_length is not None:
            check_count("max_length", max_length, 0)
        request = Request(
            kind=self,
            tolerance=self._default_tolerance if tolerance is None else tolerance,
            by=None,
            required=names_of(table, required),
            forbidden=names_of(table, forbidden),
            max_length=math.inf if max_length is None else max_length,
        )
        return cast(ModelReduct, request.find(table))

    def _criterion(self, table: InformationSystem, tolerance: float) -> Dependency:
        """Return the criterion that all but the share `tolerance` of the dependency is kept."""
        positions = self._positions(table, None)
        dependency = self._dependency(decision_table(table, type(self).__name__), positions)
        dependency.enough = self._enough(dependency.value(positions), tolerance)
        return dependency

    def steps(
        self, table: InformationSystem, attributes: Sequence[str], measures: Sequence[Measure] = ()
    ) -> Steps:
        """Work out the dependency, and any other `measures`, as each attribute joins."""
        others = by_name(measures, taken=["dependency"])
        rows = []
        for end in range(1, len(attributes) + 1):
            prefix = tuple(attributes[:end])
            values = {"dependency": self.dependency(decision_table(table, "steps"), prefix)}
            values |= {name: measure(table, prefix) for name, measure in others.items()}
            rows.append(Measured(prefix, values))
        return Steps(rows, ["dependency", *others])

    def _completed(self, reduct: Reduct, criterion: Dependency) -> ModelReduct:
        """Return the reduct with its dependency, and that of all attributes."""
        table = reduct.table
        return ModelReduct(
            **{each.name: getattr(reduct, each.name) for each in fields(reduct)},
            model=self,
            dependency=criterion.value(table._positions(reduct, any_type=True)),
            full_dependency=criterion.value(table._positions(any_type=True)),
        )
