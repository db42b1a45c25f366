"""Tables whose objects have weights."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.learning import Sample
from roughsets.schema import Domain, Matrix, checked_weights
from roughsets.tables.observations import observations_to_learn_from
from roughsets.tables.system import InformationSystem
from roughsets.tables.table import DecisionTable

T = TypeVar("T", bound=InformationSystem)

_MOST_COPIED_CELLS = 10**9
_USUAL_COPIES = 10  # of a row, where the weights say only how many times more


def without_unused_values(
    table: T, applies: Callable[[Domain], bool] = lambda domain: domain.cuts is None
) -> T:
    """Drop the values that `take` has left with no row, wherever that `applies`."""
    if table._universe.input_rows is None or not any(map(applies, table._parts.conditions.domains)):
        return table
    everyone = np.arange(len(table))
    columns = table._parts.conditions.columns()
    kept = [each.take(everyone) if applies(each.domain) else each for each in columns]
    return table._from_parts(table._parts._replace(conditions=Matrix.of(kept, len(table))))


def with_weights(table: T, sample_weight: Any) -> tuple[T, Array]:
    """Return the objects whose weight is over 0, and their weights."""
    weights = checked_weights(sample_weight, len(table))
    if weights.all():
        return table, weights
    return without_unused_values(table._at(np.flatnonzero(weights))), weights[weights > 0]


def with_copies(table: T, sample_weight: Any) -> T:
    """Return the table with each object as many times as it weighs, for the exact methods.

    Each fraction is carried over to the next row of the class, so that sums are kept. If some
    weights are under 1, all are first scaled up until the lightest is 1, as far as a few copies
    allow.
    """
    table, weights = with_weights(table, sample_weight)
    relative = weights / weights.max()
    if weights.min() < 1:
        most = max(_USUAL_COPIES / relative.mean(), weights.max())
        weights = relative / max(relative.min(), 1 / most)
    if weights.max() > _MOST_COPIED_CELLS / relative.sum() / max(len(table.conditions), 1):
        raise RoughSetsError(
            "An exact method repeats each row by its sample_weight, which here would make over"
            f" {_MOST_COPIED_CELLS:,} cells. Divide the weights, or take a learned method."
        )
    by_class = table._class_blocks.grouped()
    copies = np.empty(len(table))
    copies[by_class] = np.diff(np.floor(weights[by_class].cumsum() + 0.5), prepend=0)
    table, copies = with_weights(table, copies)
    return table._at(np.repeat(np.arange(len(table)), copies.astype(np.int64)))


def sample_of(
    table: DecisionTable, positions: Sequence[int], weights: Array
) -> tuple[Sample, list[str]]:
    """Return the observations to learn the classes from, by some attributes; and notes on them."""
    conditions, labels = table._parts.conditions, table._class_blocks.keys
    uses_all = len(positions) in (0, len(table.conditions))
    if not uses_all:
        conditions = Matrix.of(list(map(conditions.column, positions)), len(table))
    groups, notes = observations_to_learn_from(table, labels, uses_all_columns=uses_all)
    middles = conditions.middle_codes()
    sample = Sample.of(conditions.codes.T, labels, weights, middles=middles, groups=groups)
    return sample, [*notes, *notes_on_evidence(sample)]


def notes_on_evidence(sample: Sample) -> list[str]:
    """Say so if copies, groups or unequal weights have taken most of a class's evidence."""
    effective = np.bincount(sample.classes, sample.weights)
    worst = np.argmin(effective / sample.n_drawn)
    if 2 * effective[worst] > sample.n_drawn[worst]:
        return []
    cause = "copies" if sample.groups is None else "groups"
    return [
        f"Because of {cause} or unequal weights, {sample.n_drawn[worst]:,} of the rows count as"
        f" only {effective[worst]:,.0f} independent ones."
    ]
