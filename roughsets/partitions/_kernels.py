"""Kernels that partition. Bounds are unchecked: callers keep codes in range."""

import numpy as np

from roughsets._compiled import Array, kernel

_CHUNK = 4096  # rows whose keys stay in the first-level cache
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@kernel
def append_digits(
    old: Array, codes: Array, rows: Array, columns: Array, radices: Array, keys: Array,
    first: int, end: int,
) -> None:  # fmt: skip
    """Make ``keys[first:end]`` of the `old` ones and a digit for each column. No `rows` is all."""
    for start in range(first, end, _CHUNK):
        chunk = keys[start : min(start + _CHUNK, end)]
        its_rows, before = rows[start:], old[start:]
        for i in range(len(chunk)):
            chunk[i] = before[i]
        for position in range(len(columns)):
            column, radix = codes[columns[position]], radices[position]
            if len(rows):
                for i in range(len(chunk)):
                    chunk[i] = chunk[i] * radix + column[its_rows[i]]
            else:
                digits = column[start:]
                for i in range(len(chunk)):
                    chunk[i] = chunk[i] * radix + digits[i]


@kernel
def renumber(keys: Array, numbers: Array, slots: Array, shift: np.uint64) -> int:
    """Number the distinct keys in order of appearance, and count them. Overwrites `keys`.

    `slots` is an empty hash table of 2 ** (64 - `shift`) entries; each holds a number plus one.
    """
    last_slot = np.uint64(len(slots) - 1)
    count = 0
    for i in range(len(keys)):
        key = keys[i]
        slot = np.multiply(key, _GOLDEN_RATIO) >> shift
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + np.uint64(1)) & last_slot
        if not slots[slot]:
            keys[count] = key
            count += 1
            slots[slot] = count
        numbers[i] = slots[slot] - 1
    return count


@kernel
def count_keys(keys: Array, counts: Array) -> None:
    """Add one to the count of each row's key."""
    for i in range(len(keys)):
        counts[keys[i]] += 1


@kernel
def place_by_key(keys: Array, rows: Array, next_place: Array, placed: Array) -> None:
    """Put each of `rows` in the next free place for its key: the second half of a counting sort."""
    for row in rows:
        placed[next_place[keys[row]]] = row
        next_place[keys[row]] += 1


@kernel
def note_classes(keys: Array, classes: Array, marks: Array, seen: Array) -> None:
    """Set in `seen`, for each key, the bits that mark its rows' classes."""
    for i in range(len(keys)):
        seen[keys[i]] |= marks[classes[i]]


@kernel
def flag_pure(keys: Array, classes: Array, marks: Array, seen: Array, pure: Array) -> None:
    """Flag the rows whose block has no bit but those of their own class."""
    for i in range(len(keys)):
        pure[i] = seen[keys[i]] == marks[classes[i]]
