"""Rows that were copied, as by oversampling. Each copy would else count as fresh evidence."""

from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.learning.hashing import hash_rows

_FAR_MORE = 10  # times as often


def originals_in(values: Any, labels: Array) -> Array:
    """Do as `originals` for all rows of an array, whose `labels` are classes or ranks."""
    rows = np.arange(len(labels))
    if _all_differ(hash_rows(values, rows, most_parts=1).parts.sum(axis=0)):  # in little memory
        return rows
    return originals(hash_rows(values, rows).parts, labels, labels)


def _all_differ(keys: Array) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def originals(parts: Array, labels: Array, classes: Array) -> Array:
    """Return for each row the first of which it is a copy, or itself. `parts` are their hashes.

    Equal rows are copies where chance could not repeat that row, or the rows of its whole class, so
    often. Two kinds arise again and again by themselves: a row that repeats far more often than
    the others, as one of zeros may; and one of a few settings that were tried with varying results.
    """
    keys = parts.sum(axis=0)
    if _all_differ(keys):
        return np.arange(len(keys))
    _, firsts, pattern_of, repeats = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    patterns, classes = parts[:, firsts], classes[firsts].astype(np.int64)
    usual = np.exp(np.bincount(classes, np.log(repeats)) / np.bincount(classes).clip(1))
    is_copied = _are_unlikely_twice(patterns, repeats)
    varies = np.bincount(pattern_of, labels != labels[firsts][pattern_of]) > 0
    # A single column has no parts that could meet by chance. Only its labels can show that.
    if len(firsts) ** 2 < len(keys) or (len(parts) == 1 and varies.any()):
        is_copied &= ~varies
    else:
        is_copied |= _are_resampled(patterns, repeats, classes, usual)[classes]
    is_copied &= repeats <= _FAR_MORE * usual[classes]
    return np.where(is_copied[pattern_of], firsts[pattern_of], np.arange(len(keys)))


def _are_unlikely_twice(patterns: Array, repeats: Array) -> Array:
    """Flag the different rows that repeat, although their parts are rare and none is nearly equal.

    Where chance repeats rows, it makes even more near misses.
    """
    keys, is_repeated = patterns.sum(axis=0), repeats > 1

    def occurrences(hashes: Array) -> Array:
        rising, wanted = np.sort(hashes), hashes[is_repeated]
        return rising.searchsorted(wanted, "right") - rising.searchsorted(wanted)

    has_near_miss = np.any([occurrences(keys - part) > 1 for part in patterns], axis=0)
    expected = repeats.sum() * np.prod([occurrences(part) / len(keys) for part in patterns], axis=0)
    flags = is_repeated.copy()
    flags[is_repeated] = ~has_near_miss & (_FAR_MORE * expected <= 1)
    return flags


def _are_resampled(patterns: Array, repeats: Array, classes: Array, usual: Array) -> Array:
    """Flag the classes whose `usual` row repeats far more often than its parts would meet.

    Columns that depend on each other do that too, but they leave most of the different rows single.
    """
    n_patterns, n_rows = np.bincount(classes), np.bincount(classes, repeats)
    flags: Array = 3 * np.bincount(classes, repeats == 1) < n_patterns
    flags &= n_rows - n_patterns >= _FAR_MORE
    if flags.any():
        expected = n_rows.astype(np.float64)
        for part in patterns:
            _, cell_of, sizes = np.unique(
                part + classes.astype(np.uint64), return_inverse=True, return_counts=True
            )
            n_equal_pairs = np.bincount(classes, sizes[cell_of] - 1)
            expected *= (n_equal_pairs + 1) / (n_patterns * (n_patterns - 1) + 1)
        flags &= usual - 1 > _FAR_MORE * expected
    return flags
