"""Ziarko's variable precision rough sets, for noisy decisions."""

import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, check_choice
from roughsets.generalized.base import Model
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import approximation, block_counts
from roughsets.generalized.three_way import shares
from roughsets.measures import entropy_terms
from roughsets.schema import Names
from roughsets.search import Boundary, score
from roughsets.tables import Approximation, DecisionTable, InformationSystem


@dataclass(frozen=True)
class VariablePrecision(Model):
    """A block is in a lower approximation when at least the share `precision` of it is in the set.

    A missing cell is a value of its own. An attribute can lower the dependency, so no *single*
    attribute of a reduct can go, but several together might. Costs one pass for each attribute.

    Parameters
    ----------
    reducts
        "at_least": a reduct has the dependency of all attributes or a higher one, so it is empty
        where one class has the share `precision` of the table. "equal": it has just that
        dependency, which is the β-reduct of [1]_. Its β is 1 − `precision`.

    References
    ----------
    .. [1] W. Ziarko, Variable Precision Rough Set Model, 1993.

    Examples
    --------
    >>> table = DecisionTable({"fever": ["high"] * 5 + ["none"] * 2, "flu": list("yyyynny")})
    >>> VariablePrecision(0.8).approximate(table, table.concept("y")).lower
    {0, 1, 2, 3, 4}
    """

    precision: float = 0.8
    reducts: str = "at_least"
    _takes_measurements: ClassVar = False

    def __post_init__(self) -> None:
        if not (isinstance(self.precision, numbers.Real) and 0.5 < self.precision <= 1):
            raise RoughSetsError(
                f"The precision is a share, over 0.5 and at most 1, not {self.precision!r}."
            )
        check_choice("kind of reduct", self.reducts, ("at_least", "equal"))

    @property
    def is_monotone(self) -> bool:
        """Whether no attribute can lower the dependency."""
        return self.precision == 1

    def _enough(self, full_dependency: float, tolerance: float) -> tuple[float, float]:
        least, most = super()._enough(full_dependency, tolerance)
        if self.reducts == "equal":
            most = (1 + tolerance) * full_dependency
        return least, most

    def _positions(self, table: InformationSystem, attributes: Names | None) -> Sequence[int]:
        positions = super()._positions(table, attributes)
        return table._positions(table._names(positions))  # which refuses continuous ones

    def _counts(self, table: InformationSystem, positions: Sequence[int]) -> Array:
        return block_counts(table, positions)

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        return _MajorityDependency(table, np.array(positions, np.int64), self.precision)

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Return the blocks that are nearly all in the set, and those not nearly all outside it."""
        inside, outside = shares(table, objects, self._positions(table, attributes))
        return approximation(table._universe, inside >= self.precision, outside < self.precision)


class _MajorityDependency(Dependency):
    def __init__(self, table: DecisionTable, positions: Array, precision: float) -> None:
        super().__init__(table, monotone=precision == 1)
        self.positions = positions
        self.precision = precision

    def memberships(self, chosen: Sequence[int]) -> Array:
        blocks = self.table._blocks(self.positions[list(chosen)].tolist())
        commonest = blocks.commonest(self.table._class_blocks)
        return (commonest / np.maximum(blocks.sizes(), 1) >= self.precision)[blocks.keys]

    def merits(self, chosen: Sequence[int], memberships: Array, candidates: Array) -> Array:
        """Return Gain, up to a constant."""
        boundary = Boundary.of(self.table, self.table._class_blocks).split(
            self.positions[list(chosen)].tolist()
        )
        blocks, cells, _, _ = score(
            boundary, self.positions[candidates], entropy_terms(len(self.table)).f
        )
        gains: Array = cells - blocks
        return gains
