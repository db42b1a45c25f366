"""Choosing attributes by any measure, and keeping its value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.measures import (
    FIVE,
    UNDEFINED,
    Measure,
    RatioMeasure,
    are_tied,
    float_levels,
    measurable,
    positions_for,
)
from roughsets.partitions import Blocks, Contingency
from roughsets.reducts.by_formula import ByFormula
from roughsets.reducts.kind import Kind
from roughsets.reducts.reduct import Steps
from roughsets.reducts.settling import Settling
from roughsets.search import Criterion, Guided, OnPositions, Valued
from roughsets.tables import InformationSystem


@dataclass(frozen=True)
class KeepingValue(Valued[Any]):
    """Attributes suffice when they measure as well as all do. Assumes nothing of the measure."""

    table: InformationSystem
    measure: Measure
    tolerance: float = 0

    def __post_init__(self) -> None:
        measurable(self.table, [self.measure], f"The measure {self.measure.name!r}")
        positions_for([self.measure], self.table)  # which may refuse continuous attributes

    @property
    def monotone(self) -> bool:
        return self.measure.monotone

    @property
    def _sign(self) -> int:
        return 1 if self.measure.greater_is_better else -1

    def suffices(self, state: Any) -> bool:
        value = self.value(state)
        return value >= self._least or bool(are_tied(value, self._least))

    @cached_property
    def _least(self) -> float:
        of_all = self.value(self.extend(self.start(), self.table._positions(any_type=True)))
        if math.isnan(of_all):
            raise RoughSetsError(
                f"The measure {self.measure.name!r} is undefined on all attributes together, so"
                " there is no value to keep."
            )
        if not self.tolerance or math.isinf(of_all):
            return of_all
        of_none = self.value(self.start())
        span = of_all - of_none if math.isfinite(of_none) else of_all
        return of_all - self.tolerance * abs(span)


class _OnBlocks(KeepingValue):
    def start(self) -> Blocks:
        return Blocks.whole(len(self.table))

    def extend(self, state: Blocks, positions: Sequence[int]) -> Blocks:
        return state.refine(self.table._codes, self.table._arities, positions)

    def value(self, state: Blocks) -> float:
        return self._sign * self.measure._of(Contingency._of(state, self.table._class_blocks))

    def scores(self, state: Blocks, candidates: Array) -> Array:
        state = state.numbered()  # so that its parts seldom need hashing
        merits = np.empty(len(candidates))
        splits = np.empty(len(candidates), np.bool_)
        for place, position in enumerate(candidates.tolist()):
            counts = Contingency._of(self.extend(state, [position]), self.table._class_blocks)
            merits[place] = self._sign * self.measure._of(counts)
            splits[place] = counts.n_blocks > state.bound
        # Else a measure that likes large blocks would first take all that change nothing.
        return np.where(splits, float_levels(merits), UNDEFINED - 1)


class _OnGranules(KeepingValue, OnPositions):
    def value(self, state: tuple[int, ...]) -> float:
        return self._sign * self.measure._at(self.table, state)

    def values(self, state: tuple[int, ...], candidates: Array) -> Array:
        assert self.measure.model is not None
        counted = self.measure.model._counts_beside(self.table, state, candidates)
        values = (self.measure._of_granules(counts, self.table) for counts in counted)
        return np.array([self._sign * value for value in values])

    def scores(self, state: tuple[int, ...], candidates: Array) -> Array:
        return float_levels(self.values(state, candidates))


def keeping(table: InformationSystem, measure: Measure, tolerance: float = 0) -> KeepingValue:
    """Return the criterion that a measure's value is kept."""
    if measure.model is None:
        return _OnBlocks(table, measure, tolerance)
    return _OnGranules(table, measure, tolerance)


@dataclass(frozen=True)
class MeasureKind(Kind):
    """The reducts that keep the value of a `measure`."""

    measure: Measure
    #: A classical kind with the very same reducts. It decides exactly, and far more quickly.
    same_as: Kind | None = None

    @property
    def _title(self) -> str:
        return self.measure.name

    def steps(
        self, table: InformationSystem, attributes: Sequence[str], measures: Sequence[Measure] = ()
    ) -> Steps:
        return super().steps(table, attributes, [self.measure, *measures])

    def _criterion(self, table: InformationSystem, tolerance: float) -> Criterion[Any]:
        criterion = keeping(table, self.measure, tolerance)
        if self.same_as is None or tolerance:
            return criterion
        return self.same_as._criterion(table, 0)


def guided(
    criterion: Criterion[Any], table: InformationSystem, by: Measure | None
) -> Criterion[Any]:
    """Return the criterion with attributes chosen by a measure; by default, in its own way."""
    if isinstance(criterion, Settling):
        by = by or FIVE["gain"]
        if isinstance(by, RatioMeasure):
            return criterion.guided_by(by.name)
    if by is None:
        return criterion
    guide = keeping(table, by)  # which checks that the table can be measured
    if by.formula and (quicker := ByFormula(table, by.formula, by.greater_is_better)).is_total:
        return Guided(criterion, quicker)
    if isinstance(criterion, KeepingValue) and criterion.measure == by:
        return criterion
    return Guided(criterion, guide)
