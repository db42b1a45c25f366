"""Grzymala-Busse's MLEM2: LEM2 on numbers and gaps as they are.

A symbol's block holds its objects. Each cut between two neighbouring numbers has two blocks, one
for each side. A lost cell is in no block, and a wild one in all [2]_. As published [1]_, a rule
takes the block with most of the objects still to be covered; of equals the smallest, and then the
first. We never take a block that contradicts the rule, and drop redundant rules the weakest first.

References
----------
.. [1] J. W. Grzymala-Busse, MLEM2: A New Algorithm for Rule Induction from Imperfect Data, 2002.
.. [2] J. W. Grzymala-Busse, Data with Missing Attribute Values: Generalization of Indiscernibility
   Relation and Rule Induction, 2004.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.induction.covering import Grower
from roughsets.induction.gaps import GapIndex
from roughsets.induction.index import Index

_GONE, _GOAL, _OUTSIDE = range(3)  # the states of a row
_LOW, _HIGH = range(2)  # the ends of a range
_LOST, _WILD = 1, 2  # how far their slots come after that of an attribute's last value


class _Slots(NamedTuple):
    """Each attribute has a slot for each value, then one for lost cells and one for wild ones."""

    #: The slot of each cell, by row and attribute.
    cells: Array
    #: The rows of slot s are ``rows[starts[s]:starts[s + 1]]``.
    rows: Array
    starts: Array
    #: The slots of each attribute's first and last value.
    ends: Array
    is_ranged: Array


def grower(index: Index) -> Grower:
    """A premise may still cover outside rows, if gaps leave no block that would keep them out."""
    widths = index.last + 1 + _WILD
    firsts = widths.cumsum() - widths
    codes = index.codes.astype(np.int64)
    if isinstance(index, GapIndex):
        of_gaps = index.last[:, None] + np.where(index.wild, _WILD, _LOST)
        codes = np.where(index.is_known, codes, of_gaps)
    cells = codes + firsts[:, None]
    rows = np.argsort(cells, axis=1, kind="stable").ravel()
    starts = np.append(0, np.bincount(cells.ravel(), minlength=widths.sum()).cumsum())
    ends = np.column_stack([firsts, firsts + index.last])
    slots = _Slots(cells.T.copy(), rows, starts, ends, index.is_ranged)

    def premises(uncovered: Array, outside: Array) -> Iterator[Array]:
        while True:
            states = uncovered.view(np.uint8) + outside.view(np.uint8) * np.uint8(_OUTSIDE)
            chosen = _grow(slots, states)
            chosen = chosen[chosen[:, 0] > 0]
            premise = chosen[np.argsort(chosen[:, 0]), 1:]
            premise[:, 1:] -= firsts[premise[:, :1]]
            yield premise

    return premises


@kernel
def _grow(slots: _Slots, states: Array) -> Array:
    """Return a row (step, attribute, first slot, last slot) for each end of each attribute.

    An end keeps only its last block, since that implies the earlier ones.
    """
    counts = np.zeros(len(slots.starts), np.int64)  # of the goal rows in each slot
    totals = np.zeros(3, np.int64)  # of the rows in each state
    for row in range(len(states)):
        totals[states[row]] += 1
        if states[row] == _GOAL:
            for slot in slots.cells[row]:
                counts[slot] += 1
    chosen = np.zeros((2 * len(slots.ends), 4), np.int64)
    ranges, nearest = slots.ends.copy(), slots.ends.copy()
    step = 0
    while totals[_OUTSIDE]:
        j, end, low, high = _best(slots, counts, totals[_GOAL], ranges, nearest, chosen)
        if j < 0:
            break
        if not (chosen[2 * j, 0] or chosen[2 * j + 1, 0]):
            lost = slots.ends[j, _HIGH] + _LOST
            _strike(slots, lost, lost + 1, states, counts, totals)
        _strike(slots, ranges[j, _LOW], low, states, counts, totals)
        _strike(slots, high + 1, ranges[j, _HIGH] + 1, states, counts, totals)
        ranges[j, _LOW], ranges[j, _HIGH] = max(ranges[j, _LOW], low), min(ranges[j, _HIGH], high)
        step += 1
        for place, number in enumerate((step, j, low, high)):
            chosen[2 * j + end, place] = number
    return chosen


@kernel
def _best(
    slots: _Slots, counts: Array, n_goal: int, ranges: Array, nearest: Array, chosen: Array
) -> tuple[int, int, int, int]:
    """Return the best block: its attribute, the end that it moves, and its first and last slot."""
    best, most, smallest = (-1, 0, 0, 0), 0, 0
    for j in range(len(ranges)):
        first, last = slots.ends[j, _LOW], slots.ends[j, _HIGH]
        n_wild = slots.starts[last + _WILD + 1] - slots.starts[last + _WILD]
        if slots.is_ranged[j]:
            n_options = 2 if ranges[j, _LOW] < ranges[j, _HIGH] else 0
            _move_inwards(counts, ranges[j], nearest[j])
        else:
            n_options = 0 if chosen[2 * j, 0] else last - first + 1
        for option in range(n_options):
            if slots.is_ranged[j]:  # the two blocks in the order of their cuts
                end = option if nearest[j, _LOW] <= nearest[j, _HIGH] else 1 - option
                low, high = (nearest[j, _LOW], last) if end == _LOW else (first, nearest[j, _HIGH])
                kept = n_goal - counts[last + _LOST] - counts[ranges[j, end]]
                size = slots.starts[high + 1] - slots.starts[low]
            else:
                end, low, high = _LOW, first + option, first + option
                size = slots.starts[high + 1] - slots.starts[low]
                kept = counts[low] + counts[last + _WILD] if size else 0
            if kept > most or (kept == most and size + n_wild < smallest):
                best, most, smallest = (j, end, low, high), kept, size + n_wild
    return best


@kernel
def _move_inwards(counts: Array, ends: Array, nearest: Array) -> None:
    """Find the slots with goal rows that are next inside a range's two ends.

    No other block on that side can be best. Counts only fall, so the search goes on where it was.
    """
    low, high = ends[_LOW], ends[_HIGH]
    above, below = max(nearest[_LOW], low + 1), min(nearest[_HIGH], high - 1)
    while above < high and not counts[above]:
        above += 1
    while below > low and not counts[below]:
        below -= 1
    nearest[_LOW], nearest[_HIGH] = min(above, high), max(below, low)


@kernel
def _strike(
    slots: _Slots, start: int, stop: int, states: Array, counts: Array, totals: Array
) -> None:
    """Take the rows of the slots start:stop out of the rule."""
    for place in range(slots.starts[start], slots.starts[stop]):
        row = slots.rows[place]
        if states[row] == _GOAL:
            for slot in slots.cells[row]:
                counts[slot] -= 1
        totals[states[row]] -= 1
        states[row] = _GONE
