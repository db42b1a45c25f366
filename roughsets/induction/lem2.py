"""Grzymala-Busse's LEM2: add the value that most of the uncovered objects have.

The published algorithm [1]_ breaks a tie by the value that fewest objects of the whole table have.
We take the value that leaves fewest wrong objects among those that the rule still covers, and
weigh only the first `_MOST_TIES` values. A value that all of those objects have is never added.
Redundant rules are dropped the weakest first, and intervals are widened as far as they can be.

References
----------
.. [1] J. W. Grzymala-Busse, LERS: A System for Learning from Examples Based on Rough Sets, 1992.
"""

from collections.abc import Iterator

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.induction._kernels import count_common, keep_common, rows_meeting
from roughsets.induction.covering import Grower
from roughsets.induction.index import Index, to_bits

_MOST_TIES = 64  # that are weighed; a column with many values ties by the thousand


def grower(index: Index) -> Grower:
    """Ties go to the value that leaves fewer objects outside, and then to the earlier column."""
    conditions = index.values()
    number_type = np.promote_types(np.uint16, np.min_scalar_type(len(conditions)))
    offsets = (index.arities.cumsum() - index.arities).astype(number_type)
    cells = np.add(index.codes.T, offsets, dtype=offsets.dtype, order="C")  # numbers of conditions

    def premises(uncovered: Array, outside: Array) -> Iterator[Array]:
        rows = np.flatnonzero(uncovered)
        barred = to_bits(outside)
        counts = np.bincount(cells[rows].ravel(), minlength=len(conditions))
        while True:
            rows = _keep(cells, rows, uncovered[rows], counts)
            chosen = _grow(
                index.planes,
                index.starts,
                conditions,
                cells,
                rows.copy(),
                counts.copy(),
                barred.copy(),
            )
            yield conditions[chosen]

    return premises


@kernel
def _grow(
    planes: Array, starts: Array, conditions: Array, cells: Array, rows: Array, counts: Array,
    outside: Array,
) -> Array:  # fmt: skip
    """Choose conditions until no row of `outside` is left. `counts` are those of `rows`."""
    chosen = np.empty(cells.shape[1], np.int64)
    is_used = np.zeros(cells.shape[1], np.bool_)
    met = np.empty_like(outside)
    kept = np.empty(len(rows), np.bool_)
    length = 0
    wrong = count_common(outside, outside)
    while wrong:
        most = 1
        for slot in range(len(conditions)):
            if not is_used[conditions[slot, 0]]:
                most = max(most, counts[slot])
        best, fewest = -1, wrong
        ties = 0
        for slot in range(len(conditions)):
            if counts[slot] == most and not is_used[conditions[slot, 0]]:
                rows_meeting(planes, starts, conditions[slot], met)
                left = count_common(outside, met)
                if left == wrong and most == len(rows):
                    is_used[conditions[slot, 0]] = True  # it is the same in all rows that are left
                    continue
                if best < 0 or left < fewest:
                    best, fewest = slot, left
                ties += 1
                if ties == _MOST_TIES or not left:
                    break
        if best >= 0:
            attribute = conditions[best, 0]
            is_used[attribute] = True
            chosen[length] = best
            length += 1
            wrong = fewest
            rows_meeting(planes, starts, conditions[best], met)
            if keep_common(outside, met) and most < len(rows):
                for i in range(len(rows)):
                    kept[i] = cells[rows[i], attribute] == best
                rows = _keep(cells, rows, kept, counts)
    return chosen[:length]


@kernel
def _keep(cells: Array, rows: Array, kept: Array, counts: Array) -> Array:
    """Move the kept rows to the front and return them, counting the smaller part's cells."""
    size = 0
    for i in range(len(rows)):
        rows[i], rows[size] = rows[size], rows[i]
        size += kept[i]  # every row is swapped, since a branch would cost more
    if 2 * size < len(rows):
        for slot in range(len(counts)):
            counts[slot] = 0
        counted, step = rows[:size], 1
    else:
        counted, step = rows[size:], -1
    for row in counted:
        for slot in cells[row]:
            counts[slot] += step
    return rows[:size]
