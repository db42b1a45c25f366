"""The boundaries among which the optimal partition is sought. Bounds are unchecked."""

from typing import NamedTuple, Self

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.learning import even_boundaries
from roughsets.partitions import SortedCounts

_ROUND_PARTS = 20


class Candidates(NamedTuple):
    """Boundaries in rising order, with the two ends, and the rows of each class under each.

    They make equally filled bins, more of them on more rows. Within each bin, so does the boundary
    that parts its classes best. So a sharp threshold is found exactly.
    """

    boundaries: Array
    under: Array
    #: Whether it lies at 5%, 10%, ... of the rows. Up to 20 values, every boundary counts as round.
    is_round: Array

    @classmethod
    def of(cls, counts: SortedCounts) -> Self:
        """Choose them in a few passes over the values."""
        sizes = counts.counts.astype(np.float64)
        n_bins = _ROUND_PARTS * max(int(sizes.sum()).bit_length() // 2, 1)
        return cls(
            *_choose(counts.starts, counts.classes, sizes, counts.n_classes, _ROUND_PARTS, n_bins)
        )


@kernel
def _choose(
    starts: Array, classes: Array, counts: Array, n_classes: int, n_round: int, n_bins: int
) -> tuple[Array, Array, Array]:
    rows_under = np.zeros(len(starts))
    for value in range(len(starts) - 1):
        rows_under[value + 1] = rows_under[value]
        for cell in range(starts[value], starts[value + 1]):
            rows_under[value + 1] += counts[cell]
    is_round, is_kept = np.zeros(len(starts), np.bool_), np.zeros(len(starts), np.bool_)
    even_boundaries(rows_under, n_round, is_round)
    even_boundaries(rows_under, n_bins, is_kept)
    is_round[0] = is_round[-1] = is_kept[0] = is_kept[-1] = True
    edges = np.flatnonzero(is_kept)
    for place in range(1, len(edges)):
        low, high = edges[place - 1], edges[place] + 1
        _flag_purest(starts[low:high], classes, counts, n_classes, is_kept[low:high])
    boundaries = np.flatnonzero(is_kept)
    under, is_kept_round = (
        np.zeros((len(boundaries), n_classes)),
        np.ones(len(boundaries), np.bool_),
    )
    for place in range(1, len(boundaries)):
        is_kept_round[place] = is_round[boundaries[place]]
        for label in range(n_classes):
            under[place, label] = under[place - 1, label]
        for cell in range(starts[boundaries[place - 1]], starts[boundaries[place]]):
            under[place, classes[cell]] += counts[cell]
    return boundaries, under, is_kept_round


@kernel
def _flag_purest(
    starts: Array, classes: Array, counts: Array, n_classes: int, flags: Array
) -> None:
    """Flag the boundary that lowers the Gini impurity of some values most, if any lowers it.

    Of equals the first and the last are flagged, so that the direction of the values is no matter.
    """
    left, right = np.zeros(n_classes), np.zeros(n_classes)
    n_left = n_right = left_squares = right_squares = 0.0
    for cell in range(starts[0], starts[-1]):
        right_squares += counts[cell] * (2 * right[classes[cell]] + counts[cell])
        right[classes[cell]] += counts[cell]
        n_right += counts[cell]
    best, first, last = right_squares / n_right, 0, 0
    for boundary in range(1, len(starts) - 1):
        for cell in range(starts[boundary - 1], starts[boundary]):
            label, count = classes[cell], counts[cell]
            left_squares += count * (2 * left[label] + count)
            right_squares -= count * (2 * right[label] - count)
            left[label], right[label] = left[label] + count, right[label] - count
            n_left, n_right = n_left + count, n_right - count
        purity = left_squares / n_left + right_squares / n_right
        if purity > best + 1e-9:
            best, first, last = purity, boundary, boundary
        elif first and purity > best - 1e-9:
            last = boundary
    flags[first] = flags[last] = True
