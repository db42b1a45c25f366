"""Nguyen and Skowron's maximal discernibility, over all attributes at once."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughsets._compiled import Array, map_in_parallel
from roughsets._progress import progress
from roughsets.discretization import _kernels
from roughsets.partitions import Blocks, midpoint
from roughsets.reducts import POSITIVE_REGION
from roughsets.schema import code_type
from roughsets.search import Boundary
from roughsets.tables import DecisionTable

#: An attribute's position, and the last code under the cut.
Cut = tuple[int, int]

_SINGLE_STEPS = 100


def cuts(table: DecisionTable, positions: Sequence[int]) -> list[list[float]]:
    """Return an irreducible set of cuts on `positions` that keeps the positive region.

    The cut that tells most pairs in conflict apart joins, until none is left [1]_. Pairs are
    counted in one pass over each attribute's sorted rows, never listed.

    We depart from the published heuristic in three ways. Symbolic attributes and missing values
    tell objects apart before any cut does. After `_SINGLE_STEPS` cuts, the best attribute gets a
    cut in several of its intervals at once. In the end, needless cuts are dropped.

    References
    ----------
    .. [1] H. S. Nguyen and A. Skowron, Quantization of Real Value Attributes: Rough Set and
       Boolean Reasoning Approach, 1995.
    """
    everything = range(len(table.conditions))
    start = POSITIVE_REGION._settling(table, table._blocks(everything)).unsettled
    start = start.split(np.delete(everything, positions).tolist())
    for position in positions:
        if (domain := table._parts.conditions.domains[position]).has_missing:
            start = start.split_by(table._codes[position] == len(domain.values))
    sorted_rows = {position: _sorted_rows(start, position) for position in positions}
    chosen = _irreducible(start, sorted_rows, _greedy(start, sorted_rows))
    found: dict[int, list[float]] = {position: [] for position in positions}
    present = {j: np.flatnonzero(np.bincount(table._codes[j])) for j in {j for j, _ in chosen}}
    for position, code in chosen:
        values = table._parts.conditions.domains[position].numbers
        following = present[position][present[position].searchsorted(code, "right")]
        found[position].append(midpoint(values.item(code), values.item(following)))
    return list(found.values())


def _sorted_rows(start: Boundary, position: int) -> Array:
    """Return the unsettled rows that have a value, sorted by it."""
    column = start.table._parts.conditions.column(position)
    codes = column.codes[start.rows].astype(np.uint32)
    order = Blocks(codes, column.domain.arity).grouped()
    rows: Array = start.rows[order[: np.count_nonzero(codes < len(column.domain.values))]]
    return rows


def _greedy(boundary: Boundary, sorted_rows: dict[int, Array]) -> list[Cut]:
    table = boundary.table
    positions = list(sorted_rows)
    unsettled = {
        j: np.column_stack([rows, table._codes[j, rows]]) for j, rows in sorted_rows.items()
    }
    chosen: list[Cut] = []
    with progress("Choosing cuts", "objects settled", len(boundary)) as advance:
        while len(boundary):
            counter = _PairCounter.of(boundary, unsettled)
            most = map_in_parallel(counter.most_discerned, positions, 4 * len(boundary))
            position = positions[int(np.argmax(most))]
            discerned = counter.discerned(position)
            joining = np.array([discerned.argmax()])
            if len(chosen) >= _SINGLE_STEPS:
                joining = _best_in_each_interval(discerned, [c for j, c in chosen if j == position])
            chosen += [(position, code) for code in joining.tolist()]
            before = len(boundary)
            boundary = boundary.split_by(joining.searchsorted(table._codes[position]))
            advance(before - len(boundary))
    return chosen


def _best_in_each_interval(discerned: Array, codes: list[int]) -> Array:
    """Return each interval's best cut, where it is half as good as the best of all.

    Cuts in different intervals of one attribute split different blocks, so none takes pairs
    from another. Where thousands are needed, one at a time would cost the square of the rows.
    """
    interval = np.sort(codes).searchsorted(np.arange(len(discerned)))
    good = np.flatnonzero(2 * discerned > discerned.max())
    good = good[np.argsort(-discerned[good], kind="stable")]
    best: Array = good[np.unique(interval[good], return_index=True)[1]]
    return best


@dataclass(frozen=True)
class _PairCounter:
    """The boundary's cells and blocks under one numbering from 1, as the kernel takes them."""

    boundary: Boundary
    unsettled: dict[int, Array]
    cell_of: Array
    block_of: Array
    sizes: Array

    @classmethod
    def of(cls, boundary: Boundary, unsettled: dict[int, Array]) -> "_PairCounter":
        blocks = boundary.blocks
        cells = blocks.meet(boundary.classes).numbered()
        cell_of = np.zeros(len(boundary.table), np.uint32)
        block_of = np.zeros(cells.bound + 1, np.uint32)
        cell_of[boundary.rows] = cells.keys + 1
        block_of[cells.keys + 1] = blocks.keys + cells.bound + 1
        sizes = np.concatenate([[0], cells.sizes(), blocks.sizes()])
        return cls(boundary, unsettled, cell_of, block_of, sizes)

    def most_discerned(self, position: int) -> int:
        return self._count(position, np.empty(0, np.int64))

    def discerned(self, position: int) -> Array:
        by_code = np.zeros(self.boundary.table._arities[position], np.int64)
        self._count(position, by_code)
        return by_code

    def _count(self, position: int, by_code: Array) -> int:
        rows = self.unsettled[position]
        kept, most = _kernels.count_discerned(
            rows, self.cell_of, self.block_of, self.sizes, by_code
        )
        self.unsettled[position] = rows[:kept]
        return most


def _irreducible(start: Boundary, sorted_rows: dict[int, Array], chosen: list[Cut]) -> list[Cut]:
    """Drop each cut, the latest first, whose two intervals can merge without a conflict."""
    table = start.table
    positions = sorted({position for position, _ in chosen})
    cuts_on = {j: sorted(code for position, code in chosen if position == j) for j in positions}
    # A row's interval on each attribute, and in the last place its block before any cut.
    narrow = code_type(max(len(chosen) + 1, start.blocks.bound))
    intervals = np.zeros((len(positions) + 1, len(table)), narrow)
    for place, position in enumerate(positions):
        intervals[place] = np.searchsorted(cuts_on[position], table._codes[position])
    intervals[-1, start.rows] = start.blocks.keys
    arities = intervals.max(axis=1).astype(np.int64) + 1
    classes = np.zeros(len(table), np.uint32)
    classes[start.rows] = start.classes.keys
    sorted_codes = {j: table._codes[j, sorted_rows[j]].astype(np.int64) for j in positions}

    for position, code in reversed(chosen):
        codes = cuts_on[position]
        place = positions.index(position)
        index = bisect_left(codes, code)
        low = codes[index - 1] if index else -1
        high = codes[index + 1] if index + 1 < len(codes) else table._arities[position]
        first, end = sorted_codes[position].searchsorted([low, high], "right")
        # Reading in table order misses the cache far less.
        rows = np.sort(sorted_rows[position][first:end])
        others = [each for each in range(len(intervals)) if each != place]
        blocks = Blocks.whole(len(rows)).refine(intervals, arities, others, rows)
        if blocks.pure_rows(Blocks(classes[rows], start.classes.bound)).all():
            intervals[place, rows] = intervals[place, rows[0]]
            del codes[index]
    return [(position, code) for position, codes in cuts_on.items() for code in codes]
