"""Fayyad and Irani's cuts by least entropy, with their minimum description length test."""

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.discretization._kernels import least_entropy_boundary
from roughsets.discretization.top_down import best_first
from roughsets.measures import Terms, entropy_terms
from roughsets.partitions import ManyCounts, SortedCounts

_LONGEST_TABLE = 2**22


def terms_for(n_rows: int) -> Terms:
    """Return x log x up to a power of two, so that one table serves all columns."""
    return entropy_terms(1 << n_rows.bit_length(), _LONGEST_TABLE)


def cuts(counts: SortedCounts, bins: int | None = None) -> list[float]:
    """Split while a cut saves more bits than it takes to describe, into at most `bins`.

    The paper [1]_ splits both halves recursively and has no limit. We take the split that saves
    most bits first, so that `bins` keeps the best ones; without `bins` the cuts are the same.

    References
    ----------
    .. [1] U. M. Fayyad and K. B. Irani, Multi-Interval Discretization of Continuous-Valued
       Attributes for Classification Learning, 1993.
    """
    terms = terms_for(int(counts.counts.sum()))

    def best_split(low: int, high: int) -> tuple[float, int] | None:
        boundary, saved = _paying_split(*counts.cells, terms, low, high)
        return (saved, boundary) if saved else None

    splits = best_first(len(counts.values), best_split, bins)
    return counts.cuts_at([boundary for _, boundary in splits])


def get_a_cut(many: ManyCounts, n_rows: int) -> Array:
    """Flag the attributes whose first split pays, with no Python for each: most of many do not."""
    flags = np.empty(len(many.firsts) - 1, np.bool_)
    _flag_paying(many.firsts, *many.joined.cells, terms_for(n_rows), flags)
    return flags


@kernel
def _paying_split(
    starts: Array, classes: Array, counts: Array, n_classes: int, terms: Terms, low: int, high: int
) -> tuple[int, float]:
    """Return the best boundary and the bits that it saves, or 0 where it costs as many."""
    boundary, sides = least_entropy_boundary(starts, classes, counts, n_classes, terms, low, high)
    if boundary == high:
        return high, 0.0
    (n, k, bits), (n1, k1, bits1), (n2, k2, bits2) = sides[0], sides[1], sides[2]
    saved = (bits - bits1 - bits2) / terms.unit
    entropies = (bits / n * k - bits1 / n1 * k1 - bits2 / n2 * k2) / terms.unit
    log_of_3_to_the_k_less_2 = k * np.log2(3) + np.log2(1 - 2 / 3.0**k)
    cost = np.log2(n - 1) + log_of_3_to_the_k_less_2 - entropies
    return boundary, saved if saved > cost else 0.0


@kernel
def _flag_paying(
    firsts: Array, starts: Array, classes: Array, counts: Array, n_classes: int, terms: Terms,
    flags: Array,
) -> None:  # fmt: skip
    for j in range(len(flags)):
        _, saved = _paying_split(
            starts, classes, counts, n_classes, terms, firsts[j], firsts[j + 1]
        )
        flags[j] = saved > 0
