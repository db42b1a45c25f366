"""Kernels on sets of rows, a bit each. Bounds are unchecked.

A condition is a row (attribute, first code, last code). `planes` holds the bits of the codes:
those of attribute j are ``planes[starts[j]:starts[j + 1] - 1]``, the lowest first. So any range
of codes costs one word for 64 rows and a bit of the code, however many values there are. One more
plane has the wild cells, which meet every condition.
"""

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.hitting_sets import bit_count

_ZERO, _ONE = np.uint64(0), np.uint64(1)


@kernel
def rows_meeting(planes: Array, starts: Array, condition: Array, bits: Array) -> None:
    """Set `bits` to the rows whose code lies in the range, by comparing bit after bit."""
    attribute, low, high = condition[0], condition[1], condition[2]
    at_most = np.empty_like(bits)
    for word in range(len(bits)):
        bits[word] = at_most[word] = ~_ZERO
    for place in range(starts[attribute + 1] - starts[attribute] - 1):
        plane = planes[starts[attribute] + place]
        low_bit, high_bit = (low >> place) & 1, (high >> place) & 1
        for word in range(len(bits)):
            ones = plane[word]
            bits[word] = ones & bits[word] if low_bit else ones | bits[word]
            at_most[word] = ~ones | at_most[word] if high_bit else ~ones & at_most[word]
    wild = planes[starts[attribute + 1] - 1]
    for word in range(len(bits)):
        bits[word] = bits[word] & at_most[word] | wild[word]


@kernel
def keep_common(bits: Array, others: Array) -> bool:
    """Intersect `bits` with `others`, and say whether any row is left."""
    left = _ZERO
    for word in range(len(bits)):
        bits[word] &= others[word]
        left |= bits[word]
    return bool(left)


@kernel
def count_common(bits: Array, others: Array) -> int:
    """Count the rows that are in both sets."""
    count = 0
    for word in range(len(bits)):
        count += bit_count(bits[word] & others[word])
    return count


@kernel
def rows_covered(planes: Array, starts: Array, conditions: Array, among: Array) -> Array:
    """Return the numbers of the rows of `among` that meet all conditions."""
    bits, met = among.copy(), np.empty_like(among)
    for condition in conditions:
        rows_meeting(planes, starts, condition, met)
        keep_common(bits, met)
    rows = np.empty(count_common(bits, bits), np.uint32)
    count = 0
    for place, word in enumerate(bits):
        while word:
            rows[count] = 64 * place + bit_count(~word & (word - _ONE))
            word &= word - _ONE
            count += 1
    return rows


@kernel
def flag_needed(
    planes: Array, starts: Array, conditions: Array, outside: Array, barred: Array, allowed: int
) -> Array:
    """Drop each condition in turn, unless a barred row or too many outside ones would get in."""
    later = np.empty((len(conditions) + 1, len(outside)), np.uint64)
    for word in range(len(outside)):
        later[-1, word] = outside[word]
    for i in range(len(conditions) - 1, -1, -1):
        rows_meeting(planes, starts, conditions[i], later[i])
        keep_common(later[i], later[i + 1])
    needed = np.zeros(len(conditions), np.bool_)
    kept = outside.copy()
    for i in range(len(conditions)):
        if keep_common(later[i + 1], kept):
            too_many = count_common(later[i + 1], kept) > allowed
            needed[i] = too_many or keep_common(later[i + 1], barred)
        if needed[i]:
            rows_meeting(planes, starts, conditions[i], later[i])
            keep_common(kept, later[i])
    return needed
