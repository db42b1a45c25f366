"""Every minimal rule: the minimal sets of conditions that keep each outside object out.

These are the rules of Boolean reasoning [1]_, which takes the prime implicants of a discernibility
function for each object. We run one search for each class instead: for the minimal hitting sets
of the conditions that each outside object fails. A branch ends where too few objects meet its
conditions. On a discretized attribute, the conditions are the two sides of each cut.

References
----------
.. [1] A. Skowron, Boolean Reasoning for Decision Rules Generation, 1993.
"""

from collections.abc import Iterator

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.hitting_sets import (
    DEPTH,
    DONE,
    IS_NEW,
    LEAF,
    PAUSED,
    WORK_LEFT,
    HittingSetSearch,
    Tree,
    advance,
    bit_count,
    emit,
    unpack,
)
from roughsets.induction._kernels import count_common
from roughsets.induction.covering import CoveringTarget, Found, Limits
from roughsets.induction.gaps import GapIndex
from roughsets.induction.index import Index, merged, to_bits

_ONE = np.uint64(1)
_CELLS_AT_A_TIME = 2**24


def minimal_rules(index: Index, target: CoveringTarget, limits: Limits) -> Iterator[Found | int]:
    """Yield each rule from which no condition can go and no interval widen, and 0 now and then."""
    conditions = _candidates(index)
    right = np.flatnonzero(target.right & target.goal)
    if len(right) < limits.objects:
        return
    holders = _meeting(index, conditions, right, by_row=False)
    frequent = np.bitwise_count(holders).sum(axis=1) >= limits.objects
    conditions, holders = conditions[frequent], holders[frequent]
    failed = ~_meeting(index, conditions, np.flatnonzero(target.outside), by_row=True)
    failed &= to_bits(np.arange(64 * failed.shape[1]) < len(conditions))
    ends = 2 if index.is_cut.any() else 1  # an interval is one condition, made of two candidates
    longest = int(min(ends * limits.length, len(conditions), len(failed)))
    search = _FrequentSearch(np.unique(failed, axis=0), holders, limits.objects, longest)
    outside = to_bits(target.outside)
    for found in search.slices(longest + 1):
        yield 0
        for elements in unpack(found):
            premise = merged(conditions[list(elements)])
            # Wild cells meet even two values of one attribute, which make an empty range.
            is_possible = np.all(premise[:, 1] <= premise[:, 2])
            if len(premise) > limits.length or not is_possible:
                continue
            if np.array_equal(premise, index.widened(premise, outside)):
                rows = index.rows(premise)
                yield Found(premise, len(rows), int(np.count_nonzero(target.right[rows])))


def _candidates(index: Index) -> Array:
    """Return each value; for a discretized attribute, each side of each cut instead."""
    values = index.values()
    if isinstance(index, GapIndex):
        values = values[index.names_values(values)]
    is_interval = index.is_cut[values[:, 0]] & (values[:, 1] <= index.last[values[:, 0]])
    at_most, at_least = values[is_interval], values[is_interval & (values[:, 1] > 0)]
    at_most[:, 1] = 0
    at_least[:, 2] = index.last[at_least[:, 0]]
    return np.concatenate([values[~is_interval], at_most, at_least])


def _meeting(index: Index, conditions: Array, rows: Array, *, by_row: bool) -> Array:
    """Return a bit for each condition and row: a mask for each row, or for each condition."""
    attributes, lows, highs = conditions.T[:, :, None]
    step = 64 * (1 + _CELLS_AT_A_TIME // (64 * len(conditions) + 1))
    masks = []
    for start in range(0, len(rows) or 1, step):
        cells = attributes, rows[start : start + step]
        codes = index.codes[cells]
        met = (codes >= lows) & (codes <= highs)
        if index.wild is not None:
            met |= index.wild[cells]
        if by_row:  # a mask has at least one word, even for no conditions
            met = met.T if len(conditions) else np.zeros((met.shape[1], 1), np.bool_)
        masks.append(to_bits(met))
    return np.concatenate(masks, axis=0 if by_row else 1)


class _FrequentSearch(HittingSetSearch):
    """A hitting-set search that keeps to conditions which enough rows meet together."""

    def __init__(self, masks: Array, holders: Array, least: int, longest: int) -> None:
        super().__init__(masks, np.ones(64 * masks.shape[1]), longest)
        self._holders = np.zeros((64 * masks.shape[1], holders.shape[1]), np.uint64)
        self._holders[: len(holders)] = holders
        self._held = np.full((longest + 2, holders.shape[1]), ~np.uint64(0))
        self._least = least

    def _collect(self, found: Array) -> tuple[int, int]:
        return _collect_frequent(self.tree, self._holders, self._held, self._least, found)


@kernel
def _collect_frequent(
    tree: Tree, holders: Array, held: Array, least: int, found: Array
) -> tuple[int, int]:
    """Advance a node at a time, and strike the candidates that would leave too few rows."""
    end = 0
    work = tree.status[WORK_LEFT]
    while work > 0 and end + len(tree.chosen) < len(found):
        depth = tree.status[DEPTH]
        if tree.status[IS_NEW] and depth:
            for word in range(held.shape[1]):
                held[depth, word] = held[depth - 1, word] & holders[tree.chosen[depth - 1], word]
            work -= _strike_rare(tree.candidates[depth], holders, held[depth], least)
        tree.status[WORK_LEFT] = 1
        outcome = advance(tree)
        work += tree.status[WORK_LEFT] - 2
        if outcome == DONE:
            return end, DONE
        if outcome == LEAF:
            end = emit(tree, found, end)
    return end, PAUSED


@kernel
def _strike_rare(candidates: Array, holders: Array, held: Array, least: int) -> int:
    """Clear each candidate that fewer than `least` of the `held` rows meet. Return the work."""
    work = 0
    for place in range(len(candidates)):
        left = candidates[place]
        while left:
            bit = left & (~left + _ONE)
            left ^= bit
            if count_common(held, holders[64 * place + bit_count(bit - _ONE)]) < least:
                candidates[place] ^= bit
            work += len(held)
    return work
