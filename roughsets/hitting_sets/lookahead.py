"""Whether a few elements can hit some sets of one word each. Bounds are unchecked.

Nearly all nodes of a search under a limit lie in its last levels, and nearly all of those are dead
ends. This settles them with none of the bookkeeping that listing minimal sets needs.
"""

import numpy as np

from roughsets._compiled import Array, kernel

MOST_AHEAD = 4  # elements
_MOST_SETS = 8192
_SIZES, _ALLOWED, _BRANCHES = range(MOST_AHEAD - 1, MOST_AHEAD + 2)
_ZERO, _ONE = np.uint64(0), np.uint64(1)


@kernel
def bit_count(word: np.uint64) -> int:
    """Count the set bits. The compiler turns this form into one instruction."""
    word = word - ((word >> _ONE) & np.uint64(0x5555555555555555))
    twos = np.uint64(0x3333333333333333)
    word = (word & twos) + ((word >> np.uint64(2)) & twos)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64(np.multiply(word, np.uint64(0x0101010101010101)) >> np.uint64(56)))


def scratch_to_look_ahead() -> Array:
    """Make room for `can_hit`. If it allocated, the search around it would count references."""
    return np.empty((MOST_AHEAD + 2, _MOST_SETS + 1), np.uint64)


@kernel
def can_hit(
    sets: Array, first: int, end: int, candidates: np.uint64, most: int, scratch: Array
) -> tuple[bool, int]:
    """Say whether `most` candidates, at least two, can hit ``sets[first:end, 0]``. Add the work.

    Of very many sets it looks only at the first, so only a no is sure.
    """
    unhit = scratch  # a row of sets for each level, and then three rows with a number for each
    n_sets = min(end - first, _MOST_SETS)
    for i in range(n_sets):
        unhit[0, i] = sets[first + i, 0]
    scratch[_SIZES, 0], scratch[_ALLOWED, 0] = n_sets, candidates
    scratch[_BRANCHES, 0] = _narrowest(unhit, 0, np.uint64(n_sets), candidates)
    level, work = 0, n_sets
    while level >= 0:
        size, allowed = scratch[_SIZES, level], scratch[_ALLOWED, level]
        branches = scratch[_BRANCHES, level]
        if not branches:
            level -= 1
            continue
        bit = branches & (~branches + _ONE)
        scratch[_BRANCHES, level], scratch[_ALLOWED, level] = branches ^ bit, allowed ^ bit
        if level == most - 2:
            if _one_more_suffices(unhit, level, size, bit, allowed):
                return True, work
            continue
        left = _ZERO
        for i in range(size):
            unhit[level + 1, left] = unhit[level, i]
            left += np.uint64(unhit[level, i] & bit == 0)  # with no branch, for speed
        if not left:
            return True, work
        work += 2 * int(np.int64(size))
        level += 1
        scratch[_SIZES, level], scratch[_ALLOWED, level] = left, allowed ^ bit
        scratch[_BRANCHES, level] = _narrowest(unhit, level, left, allowed ^ bit)
    return False, work


@kernel
def _narrowest(unhit: Array, level: int, size: np.uint64, allowed: np.uint64) -> np.uint64:
    """Return the allowed elements of the set that has the fewest."""
    least = np.int64(2**62)
    for i in range(size):
        # With the count in the high half and the set in the low, one minimum finds both.
        least = min(least, (bit_count(unhit[level, i] & allowed) << 32) + np.int64(i))
    return np.uint64(unhit[level, least & 0xFFFFFFFF] & allowed)


@kernel
def _one_more_suffices(
    unhit: Array, level: int, size: np.uint64, bit: np.uint64, allowed: np.uint64
) -> bool:
    """Say whether the sets that lack `bit` share an allowed element."""
    for i in range(size):
        allowed &= unhit[level, i] | (~_ZERO if unhit[level, i] & bit else _ZERO)
        if i % np.uint64(8) == 7 and not allowed:  # a look after each would be mispredicted
            break
    return bool(allowed)
