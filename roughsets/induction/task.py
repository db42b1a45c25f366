"""What the learners of weighted rules are given, and how they count what they find."""

import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._progress import progress
from roughsets.errors import RoughSetsError, unknown
from roughsets.induction.collecting import check_deadline
from roughsets.induction.covering import Limits
from roughsets.learning import Sample
from roughsets.schema import Matrix
from roughsets.tables import DecisionTable


@dataclass(frozen=True)
class Task:
    """A table with a weight for each object, the attributes to use, and the user's options."""

    table: DecisionTable
    positions: Sequence[int]
    limits: Limits
    deadline: float
    penalty: float
    weights: Array
    class_weight: Any

    @cached_property
    def conditions(self) -> Matrix:
        """The attributes to use."""
        conditions = self.table._parts.conditions
        if len(self.positions) == len(conditions.names):
            return conditions
        return Matrix.of(list(map(conditions.column, self.positions)), len(self.table))

    @contextmanager
    def running(self) -> Iterator[Callable[[], None]]:
        """Yield what to call before each step, to show progress and to keep the deadline."""
        with progress("Inducing rules", "steps") as advance:

            def tick() -> None:
                advance(1)
                check_deadline(self.deadline)

            yield tick

    @cached_property
    def _is_weighted(self) -> bool:
        return bool(np.ptp(self.weights))

    def counts(self, is_covered: Array, is_own: Array) -> dict[str, Any]:
        """Count a rule's 2×2 table by weight, scaled to the effective number of covered rows."""
        right, covered, size = (
            int(np.count_nonzero(f)) for f in (is_covered & is_own, is_covered, is_own)
        )
        counts = [len(is_own) - covered - size + right, size - right, covered - right, right]
        if self._is_weighted and covered:
            relative = self.weights / self.weights[is_covered].max()
            inside = relative[is_covered]
            sums = np.bincount(2 * is_covered + is_own, relative, 4)
            counts = (sums * inside.sum() / (inside @ inside)).round(6).tolist()
        return dict(zip(["f00", "f01", "f10", "f11"], counts, strict=True), objects=right)

    def base_scores(self, scores: Array, sample: Sample) -> tuple[float, ...]:
        """Return them for all of the table's classes, from those of the sample's."""
        # A class with no object is as unlikely as one with a single object would be.
        bases = np.full(len(self.table.classes), scores.min() - np.log(len(sample) + 1))
        bases[sample.labels] = scores
        return tuple((bases - bases.min()).round(2).tolist())

    def tilts(self, sample: Sample, *, of_thresholds: bool = False) -> tuple[float, ...]:
        """Return what `class_weight` adds to each class's score, or to each threshold."""
        if self.class_weight is None:
            return ()
        shares = np.full((2, len(self.table.classes)), 1e-12)  # for a class with no object
        shares[:, sample.labels] = self.class_shares(sample), sample.shares
        if of_thresholds:
            under = shares.cumsum(axis=1)[:, :-1]
            from_the_top = shares[:, ::-1].cumsum(axis=1)[:, ::-1]
            shares = under / from_the_top[:, 1:]  # the odds of lying under each threshold
        return tuple(np.log(shares[0] / shares[1]).round(2).tolist())

    def class_shares(self, sample: Sample) -> Array:
        """Return the share of the weight that each of the sample's classes is to have."""
        class_weight, table = self.class_weight, self.table
        if class_weight is None:
            return sample.shares
        if isinstance(class_weight, str) and class_weight == "balanced":
            return np.full(len(sample.labels), 1 / len(sample.labels))
        if not isinstance(class_weight, Mapping):
            raise RoughSetsError(
                f"class_weight is 'balanced', or a dict by class, not {class_weight!r:.60}."
            )
        factors = np.ones(len(table.classes))
        codes = list(map(table._decision_column.domain.code_of, class_weight))
        # As in scikit-learn, a fold may lack a class, if all that it has are named.
        if None in codes and not set(sample.labels) <= set(codes):
            raise unknown("decision class", list(class_weight)[codes.index(None)], table.classes)
        for code, weight in zip(codes, class_weight.values(), strict=True):
            if not (isinstance(weight, numbers.Real) and 0 < float(weight) < np.inf):
                raise RoughSetsError(f"A class's weight must be a number over 0, not {weight!r}.")
            if code is not None:
                factors[code] = weight
        totals: Array = sample.shares * factors[sample.labels]
        totals /= totals.sum()
        return totals


def least_noise(sample: Sample, class_shares: Array) -> float:
    """Return the share that one observation has. No sample shows a class to be rarer than that."""
    return float((class_shares / (np.bincount(sample.classes, sample.weights) + 1)).min())
