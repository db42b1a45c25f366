"""Columns as coordinates."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from roughsets._compiled import Array
from roughsets.schema import Column
from roughsets.tables import InformationSystem


class Scale(NamedTuple):
    """Half of a continuous column's least value, and half of its spread: halves cannot overflow."""

    origin: float
    unit: float

    @classmethod
    def of(cls, column: Column, spread: str = "range") -> Self:
        """Measure the finite values by their "range", or by "std", the sample's deviation."""
        values = column.domain.numbers.astype(np.float64) / 2
        counts = np.bincount(column.codes, minlength=len(values))[: len(values)]
        is_used = np.isfinite(values) & (counts > 0)  # a part of a table keeps the others' values
        if not is_used.any():
            return cls(0, 1)
        finite, counts = values[is_used], counts[is_used]
        unit = float(finite[-1] - finite[0])
        if spread == "std" and unit:
            unit *= float(np.sqrt(np.cov((finite - finite[0]) / unit, fweights=counts, ddof=1)))
        return cls(float(finite[0]), unit or 1)

    def place(self, column: Column, apart: float) -> Array:
        """Return each row's coordinate. Gaps and infinities are at least `apart` from all else."""
        with np.errstate(over="ignore"):
            scaled = (column.domain.numbers.astype(np.float64) / 2 - self.origin) / self.unit
        far = 1e6 * apart
        coordinates: Array = np.append(np.clip(scaled, -far, far), -2 * far)[column.codes]
        return coordinates


def coordinates(
    table: InformationSystem, positions: Sequence[int], apart: float, spread: str = "range"
) -> Array:
    """Return a row for each attribute: measurements scaled, and symbols `apart` from each other."""
    placed = np.empty((len(positions), len(table)))
    for row, column in zip(placed, map(table._parts.conditions.column, positions), strict=True):
        if column.domain.continuous:
            row[:] = Scale.of(column, spread).place(column, apart)
        else:
            row[:] = column.codes * float(apart)
    return placed
