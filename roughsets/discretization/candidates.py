"""The boundaries among which the optimal partition is sought. Bounds are unchecked."""

from typing import Any, NamedTuple, Self

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.learning import even_boundaries
from roughsets.partitions import ManyCounts

_ROUND_PARTS = 20


class Candidates(NamedTuple):
    """Boundaries in rising order, and the rows of each class under each.

    They make equally filled bins, more of them on more rows. Within each bin, so does the boundary
    that parts its classes best. So a sharp threshold is found exactly.

    Attribute j has those from ``ends[j]`` to ``ends[j + 1]``, of which the last is also the next
    attribute's first. So only the differences of `under` mean something.
    """

    boundaries: Array
    ends: Array
    under: Array
    #: Whether it lies at 5%, 10%, ... of the rows. Up to 20 values, every boundary counts as round.
    is_round: Array

    @classmethod
    def of(cls, many: ManyCounts) -> Self:
        """Choose them in a few passes over the values."""
        firsts, (_, starts, classes, counts, n_classes, _) = many
        sizes = counts.astype(np.float64)
        is_round, is_kept = np.zeros((2, len(starts)), np.bool_)
        is_round[firsts] = is_kept[firsts] = True
        scratch = np.zeros(np.diff(firsts).max() + 1), np.zeros((2, n_classes))
        _choose(firsts, starts, classes, sizes, is_round, is_kept, *scratch)
        boundaries = np.flatnonzero(is_kept)
        under = np.zeros((len(boundaries), n_classes))
        _count_between(starts[boundaries], classes, sizes, under)
        return cls(boundaries, boundaries.searchsorted(firsts), under, is_round[boundaries])


@kernel
def _choose(
    firsts: Array, starts: Array, classes: Array, counts: Array, is_round: Array, is_kept: Array,
    rows_under: Array, sides: Array,
) -> None:  # fmt: skip
    for j in range(len(firsts) - 1):
        first, n_values = firsts[j], firsts[j + 1] - firsts[j]
        for value in range(n_values):
            rows_under[value + 1] = rows_under[value]
            for cell in range(starts[first + value], starts[first + value + 1]):
                rows_under[value + 1] += counts[cell]
        n_bins: Any = np.int64(_ROUND_PARTS)  # for a literal, the callee would be compiled twice
        even_boundaries(rows_under[: n_values + 1], n_bins, is_round[first:])
        while 2.0 ** (2 * (n_bins // _ROUND_PARTS) + 1) <= rows_under[n_values]:
            n_bins += _ROUND_PARTS  # for each two binary digits of the number of rows
        even_boundaries(rows_under[: n_values + 1], n_bins, is_kept[first:])
        low = first
        for high in range(first + 1, first + n_values + 1):
            if is_kept[high]:
                if high > low + 1:
                    _flag_purest(starts[low : high + 1], classes, counts, sides, is_kept[low:])
                low = high


@kernel
def _count_between(starts: Array, classes: Array, counts: Array, under: Array) -> None:
    for place in range(1, len(starts)):
        for label in range(under.shape[1]):
            under[place, label] = under[place - 1, label]
        for cell in range(starts[place - 1], starts[place]):
            under[place, classes[cell]] += counts[cell]


@kernel
def _flag_purest(starts: Array, classes: Array, counts: Array, sides: Array, flags: Array) -> None:
    """Flag the boundary that lowers the Gini impurity of some values most, if any lowers it.

    Of equals the first and the last are flagged, so that the direction of the values is no matter.
    """
    left, right = sides[0], sides[1]
    for label in range(len(left)):
        left[label] = right[label] = 0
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
