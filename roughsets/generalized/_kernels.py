"""Kernels that find the objects near an object, with no matrix of pairs. Bounds are unchecked.

A cell is an interval, and two cells are as far apart as the gap between them. An end that is
nan is unbounded. A box of other objects is skipped when none of them passes the sieve.
"""

from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.generalized.sieve import BOX, Sieve, sift

#: Ways to join the gaps on several attributes. All but the first take a gap as at most 1.
SQUARES, MAXIMUM, SUM, PROBABILISTIC_SUM = range(4)


class Spans(NamedTuple):
    """The two ends of each cell."""

    lows: Array
    highs: Array


@kernel
def _gap(low: float, high: float, other_low: float, other_high: float) -> float:
    gap = low - other_high if low - other_high > 0 else 0.0
    return other_low - high if other_low - high > gap else gap


@kernel
def _joined(how: int, so_far: float, gap: float) -> float:
    if how == SQUARES:
        return so_far + gap * gap
    gap = gap if gap < 1 else 1.0
    if how == MAXIMUM:
        return gap if gap > so_far else so_far
    return so_far + (gap if how == SUM else gap * (1 - so_far))


@kernel
def _distances(how: int, subjects: Spans, row: int, others: Spans, start: int, out: Array) -> None:
    """Fill `out` for the others from `start` on. They are by attribute, and the subjects by row."""
    lows, highs = others
    first = np.uint64(start)
    for i in range(len(out)):
        out[i] = 0
    for a in range(len(lows)):
        low, high = subjects.lows[row, a], subjects.highs[row, a]
        for i in range(np.uint64(len(out))):
            out[i] = _joined(how, out[i], _gap(low, high, lows[a, first + i], highs[a, first + i]))


@kernel
def _point_distances(how: int, subject: Array, others: Array, start: int, out: Array) -> None:
    """Do as `_distances` for cells that are single numbers, four attributes at a time."""
    first = np.uint64(start)
    quads = len(subject) // 4 * 4
    for i in range(len(out)):
        out[i] = 0
    for a in range(0, quads, 4):
        w, x, y, z = subject[a], subject[a + 1], subject[a + 2], subject[a + 3]
        for i in range(np.uint64(len(out))):
            so_far = _joined(how, out[i], abs(w - others[a, first + i]))
            so_far = _joined(how, so_far, abs(x - others[a + 1, first + i]))
            so_far = _joined(how, so_far, abs(y - others[a + 2, first + i]))
            out[i] = _joined(how, so_far, abs(z - others[a + 3, first + i]))
    for a in range(quads, len(subject)):
        x = subject[a]
        for i in range(np.uint64(len(out))):
            out[i] = _joined(how, out[i], abs(x - others[a, first + i]))


@kernel
def _any_within(distances: Array, limit: float) -> bool:
    """Look at all distances at once, which is far quicker than one by one."""
    count = 0
    for i in range(len(distances)):
        count += distances[i] <= limit
    return count > 0


@kernel
def count_within(
    subjects: Spans, others: Spans, sieve: Sieve, new_subjects: Spans, new_others: Spans,
    limit: float, enough: int, counts: Array,
) -> None:  # fmt: skip
    """Count the others within a squared distance, as each new attribute joins; stop at `enough`."""
    passed, scratch = np.empty(sieve.ending_over.shape[2], np.uint64), np.empty(BOX)
    (lows, highs), (other_lows, other_highs) = new_subjects, new_others
    for row in range(len(counts)):
        sifted = 0
        for box in range(len(passed)):
            if box == sifted:  # a few at first, which may be enough
                sifted = min(8 * box + 16, len(passed))
                sift(
                    sieve, subjects.lows[row], subjects.highs[row], limit**0.5, box, sifted, passed
                )
            if not passed[box]:
                continue
            distances = scratch[: len(other_lows) - BOX * box]
            _distances(SQUARES, subjects, row, others, BOX * box, distances)
            if not _any_within(distances, limit):
                continue
            for i in range(len(distances)):
                if distances[i] <= limit:
                    other = np.uint64(BOX * box + i)
                    so_far = distances[i]
                    for c in range(counts.shape[1]):
                        gap = _gap(
                            lows[row, c], highs[row, c], other_lows[other, c], other_highs[other, c]
                        )
                        counts[row, c] += so_far + gap * gap <= limit
            if counts[row, 0] >= enough:
                break


@kernel
def add_similar(
    subjects: Spans, others: Spans, sieve: Sieve, new_subjects: Spans, new_others: Spans,
    how: int, sums: Array,
) -> None:  # fmt: skip
    """Add up 1 minus each distance that is under 1, as each new attribute joins."""
    distances, new, new_other = np.empty(len(new_others.lows)), new_subjects.lows, new_others.lows
    for row in range(len(sums)):
        _point_distances(how, subjects.lows[row], others.lows, 0, distances)
        for other, so_far in enumerate(distances):
            if so_far < 1:
                for c in range(sums.shape[1]):
                    distance = _joined(how, so_far, abs(new[row, c] - new_other[other, c]))
                    sums[row, c] += 1 - distance if distance < 1 else 0.0


@kernel
def find_nearest(
    subjects: Spans, others: Spans, sieve: Sieve, new_subjects: Spans, new_others: Spans,
    how: int, cap: float, nearest: Array, found: Array,
) -> None:  # fmt: skip
    """Keep each subject's least distances under `cap`, unsorted, as each new attribute joins."""
    passed, scratch = np.empty(sieve.ending_over.shape[2], np.uint64), np.empty(BOX)
    bounds, joined = np.empty(found.shape[1]), np.empty(found.shape[1])
    (lows, highs), (other_lows, other_highs) = new_subjects, new_others
    for row in range(len(found)):
        for c in range(len(bounds)):
            bounds[c] = cap
        worst, sifted = cap, 0
        for box in range(len(passed)):
            if box == sifted:  # ever more at a time, as the bound gets tighter
                sifted = min(4 * box + 1, len(passed))
                reach = worst if worst <= 1 else np.inf  # a gap counts as at most 1
                sift(sieve, subjects.lows[row], subjects.lows[row], reach, box, sifted, passed)
            if not (passed[box] and worst):
                continue
            distances = scratch[: len(other_lows) - BOX * box]
            _point_distances(how, subjects.lows[row], others.lows, BOX * box, distances)
            if not _any_within(distances, worst):
                continue
            for i in range(len(distances)):
                if distances[i] < worst:
                    other = np.uint64(BOX * box + i)
                    so_far = distances[i]
                    closer = 0
                    for c in range(len(bounds)):
                        gap = _gap(
                            lows[row, c], highs[row, c], other_lows[other, c], other_highs[other, c]
                        )
                        joined[c] = _joined(how, so_far, gap)
                        closer += joined[c] < bounds[c]
                    if closer:
                        worst = _admit(joined, bounds, nearest, found, row)


@kernel
def _admit(distances: Array, bounds: Array, nearest: Array, found: Array, row: int) -> float:
    """Keep each distance that is under its bound, and return the highest bound after that.

    A list that is full is a heap with its greatest first, which is then the bound.
    """
    size = nearest.shape[2]
    worst = 0.0
    for c in range(len(bounds)):
        if distances[c] < bounds[c]:
            count = found[row, c]
            nearest[row, c, count if count < size else 0] = distances[c]
            found[row, c] = min(count + 1, size)
            if count >= size - 1:
                for top in range(size // 2 if count < size else 0, -1, -1):
                    _sift_down(nearest[row, c], top)
                bounds[c] = nearest[row, c, 0]
        worst = max(worst, bounds[c])
    return worst


@kernel
def _sift_down(heap: Array, place: int) -> None:
    child = 2 * place + 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= heap[place]:
            return
        heap[place], heap[child] = heap[child], heap[place]
        place, child = child, 2 * child + 1
