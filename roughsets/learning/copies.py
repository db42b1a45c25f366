"""Rows that were copied, as by oversampling. Each copy would else count as fresh evidence."""

from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.learning.hashing import hash_rows

_FAR_MORE = 10  # times as often


def originals_in(values: Any, labels: Array) -> Array:
    """Do as `originals` for all rows of an array, whose `labels` are classes or ranks."""
    return originals(hash_rows(values, np.arange(len(labels))).parts, labels, labels)


def originals(parts: Array, labels: Array, classes: Array) -> Array:
    """Return for each row the first of which it is a copy, or itself. `parts` are their hashes.

    Equal rows are copies, unless one of four things shows that such a row arises again and again
    by itself:

    1. Another row is nearly equal to it. Where chance repeats rows, it makes more near misses.
    2. Its parts are so common that independent ones would often meet in this way.
    3. It repeats far more often than the other rows of its class, as a row of zeros may.
    4. Its labels differ, and it is one of a few settings that were each tried many times.
    """
    keys = parts.sum(axis=0)
    if np.diff(np.sort(keys)).all():
        return np.arange(len(keys))
    _, firsts, pattern_of, repeats = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    repeated = firsts[repeats > 1]

    def occurrences(hashes: Array) -> Array:
        """Count, for each repeated row, the different rows that share its hash."""
        rising, wanted = np.sort(hashes[firsts]), hashes[repeated]
        return rising.searchsorted(wanted, "right") - rising.searchsorted(wanted)

    has_near_miss = np.zeros(len(repeated), np.bool_)
    expected = np.full(len(repeated), float(len(keys)))
    for part in parts:
        has_near_miss |= occurrences(keys - part) > 1
        expected *= occurrences(part) / len(firsts)
    mean_logs = np.bincount(classes[firsts], np.log(repeats)) / np.bincount(classes[firsts]).clip(1)
    is_pattern = repeats[repeats > 1] > _FAR_MORE * np.exp(mean_logs)[classes[repeated]]
    is_mixed = np.bincount(pattern_of, labels != labels[firsts][pattern_of])[repeats > 1] > 0
    is_setting = is_mixed & (len(firsts) ** 2 < len(keys))
    is_copied = np.zeros(len(firsts), np.bool_)
    is_copied[repeats > 1] = ~(has_near_miss | (_FAR_MORE * expected > 1) | is_pattern | is_setting)
    return np.where(is_copied[pattern_of], firsts[pattern_of], np.arange(len(keys)))
