"""Rows that belong together, as a patient's visits do. `groups` has a number for each row."""

import numpy as np

from roughsets._compiled import Array
from roughsets._random import random_stream


def numbered(groups: Array) -> Array | None:
    """Number the groups from 0 as they first occur. Return None if each row is one by itself."""
    if np.all(groups[1:] > groups[:-1]):  # the usual case, in one pass
        return None
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return None if len(firsts) == len(groups) else np.argsort(np.argsort(firsts))[numbers]


def likeness(groups: Array, labels: Array, *, are_classes: bool = True) -> float:
    """Return the share of the decision's variance that lies between groups, from 0 to 1.

    That is the intraclass correlation. It is 1 if the rows of a group always share their decision.
    """

    def variance_within(groups: Array) -> float:
        sizes = np.bincount(groups)
        if are_classes:
            bound = int(labels.max()) + 1
            cells, counts = np.unique(groups * bound + labels, return_counts=True)
            squares = len(labels) - np.sum(np.square(counts) / sizes[cells // bound])
        else:
            squares = np.square(labels - (np.bincount(groups, labels) / sizes)[groups]).sum()
        return float(squares / (len(labels) - len(sizes)))

    overall = variance_within(np.zeros_like(groups))
    return max(1 - variance_within(groups) / overall, 0) if overall and groups.any() else 1


def shuffled_rows(rng: np.random.Generator, n_rows: int, groups: Array | None) -> Array:
    """Return for each row the one whose decision it takes in a shuffle.

    A whole group takes those of one other group. If that is smaller, some are taken twice.
    """
    if groups is None:
        return rng.permutation(n_rows)
    sizes = np.bincount(groups)
    starts, by_group = sizes.cumsum() - sizes, np.argsort(groups, kind="stable")
    places = np.argsort(by_group) - starts[groups]
    other = rng.permutation(len(sizes))[groups]
    # The turn keeps a first visit from always taking the decision of another first visit.
    turn = rng.integers(sizes)[other]
    rows: Array = by_group[starts[other] + (places + turn) % sizes[other]]
    return rows


def one_of_each(groups: Array) -> Array:
    """Return one row of each group, at random, in rising order."""
    shuffled = random_stream().permutation(len(groups))
    return np.sort(shuffled[np.unique(groups[shuffled], return_index=True)[1]])
