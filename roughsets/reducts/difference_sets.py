"""The hitting-set search for classical reducts, which learns its sets from the table.

Listing the difference sets of all pairs of rows would take the square of the rows. Instead a
leaf is checked by partition, and one that fails yields a difference set that it misses.

References
----------
.. [1] J. Birnick, T. Bläsius, T. Friedrich, F. Naumann, T. Papenbrock and M. Schirneck, Hitting
   Set Enumeration with Partial Information for Unique Column Combination Discovery, 2020. They
   sample pairs of rows for new sets, where we build one minimal set by splitting blocks.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.hitting_sets import (
    DEPTH,
    LEAF,
    N_SETS,
    PAUSED,
    WORK_LEFT,
    HittingSetSearch,
    Tree,
    advance,
    emit,
    to_masks,
)
from roughsets.search import Boundary

_SPARE_SPANS = 2048  # so that a small table never pauses to grow them
_HARD = 2000  # sets that a search has had to learn
_PAIRED_ROWS = 4000
_SMALLEST_SETS = 50_000
_MIXED = np.uint32(2**32 - 1)


class Levels(NamedTuple):
    """The impure blocks under each prefix of the last leaf's attributes.

    A block is a span of `rows`. Splitting it only rearranges that span, so it stays valid.
    """

    codes: Array
    classes: Array
    rows: Array
    spans: Array  # those of level k are spans[edges[k]:edges[k + 1]]
    edges: Array
    attributes: Array  # level k + 1 is level k split by attributes[k]; -1 ends the valid ones
    by_value: Array  # zeros: a count and a class for each code
    scratch: Array  # three numbers for each row


class DifferenceSetSearch(HittingSetSearch):
    """A hitting-set search that learns difference sets from the table as it needs them."""

    def __init__(self, start: Boundary, costs: Array, core: Sequence[int] = ()) -> None:
        table = start.table
        distinct = table._blocks(table._positions()).numbered().representatives()
        rows = distinct[: len(start)].astype(np.uint32)
        longest = min(len(table.conditions), len(rows))
        super().__init__(to_masks([[position] for position in core], len(costs)), costs, longest)
        spans = np.zeros((3 * len(rows) + _SPARE_SPANS, 2), np.uint32)
        spans[0, 1] = len(rows)
        edges = np.zeros(longest + 3, np.int64)
        edges[1] = 1 if len(rows) else 0  # under no attributes, all rows are one span
        self._levels = Levels(
            codes=table._codes,
            classes=start.classes.keys,
            rows=rows,
            spans=spans,
            edges=edges,
            attributes=np.full(longest + 2, -1),
            by_value=np.zeros((table._arities.max(initial=1), 2), np.uint32),
            scratch=np.empty((len(rows), 3), np.uint32),
        )
        self._has_smallest_sets = False

    def slices(self, limit: float = math.inf, *, only_minimal: bool = True) -> Iterator[Array]:
        """Search afresh. A hard search first gets the smallest sets, on which it branches less."""
        tree, n_sets = self.tree, self.tree.status[N_SETS]
        if n_sets > _HARD and len(tree.words) == 1 and not self._has_smallest_sets:
            self._has_smallest_sets = True
            sets = np.concatenate([_smallest_sets(self._levels)[:, None], tree.sets[:n_sets]])
            self.tree = tree._replace(sets=sets)
            tree.status[N_SETS] = len(sets)
        return super().slices(limit, only_minimal=only_minimal)

    def _copy(self) -> Self:
        other = super()._copy()
        codes, classes, *changing = self._levels
        other._levels = Levels(codes, classes, *map(np.copy, changing))
        return other

    def _collect(self, found: Array) -> tuple[int, int]:
        self._make_room()
        levels = self._levels
        if levels.edges.max() + 2 * len(levels.rows) > len(levels.spans):
            self._levels = levels._replace(spans=np.concatenate([levels.spans, levels.spans]))
        return collect_verified(self.tree, self._levels, found)


def _smallest_sets(levels: Levels) -> Array:
    """Compare all pairs of some rows, on up to 64 attributes, and keep the smallest hundredth."""
    rows = np.sort(levels.rows)[:: 1 + len(levels.rows) // _PAIRED_ROWS]
    cells = np.zeros((len(rows), 64), levels.codes.dtype)
    cells[:, : len(levels.codes)] = levels.codes[:, rows].T
    classes = levels.classes[rows]
    by_row = (
        np.packbits(cells[:i] != cells[i], bitorder="little").view("<u8")[classes[:i] != classes[i]]
        for i in range(len(rows))
    )
    sets = np.concatenate(list(by_row))
    smallest = np.argsort(np.bitwise_count(sets), kind="stable")
    return sets[smallest[: min(len(sets) // 100, _SMALLEST_SETS)]]


@kernel
def collect_verified(tree: Tree, levels: Levels, found: Array) -> tuple[int, int]:
    """Emit the leaves that settle every row, while there is room in all arrays."""
    edges, attributes = levels.edges, levels.attributes
    end = 0
    while end + len(tree.chosen) < len(found) and tree.status[N_SETS] < len(tree.sets):
        outcome = advance(tree)
        if outcome != LEAF:
            return end, outcome
        depth = tree.status[DEPTH]
        for level in range(depth):
            if attributes[level] != tree.chosen[level]:
                if edges[level + 1] + 2 * len(levels.rows) > len(levels.spans):
                    return end, PAUSED
                attributes[level] = tree.chosen[level]
                attributes[level + 1] = -1
                edges[level + 2], work = _split(
                    levels, edges[level], edges[level + 1], edges[level + 1], attributes[level]
                )
                tree.status[WORK_LEFT] -= work
        attributes[depth] = -1
        if edges[depth] == edges[depth + 1]:
            end = emit(tree, found, end)
        else:
            _learn_difference_set(tree, levels, depth)
    return end, PAUSED


@kernel
def _learn_difference_set(tree: Tree, levels: Levels, depth: int) -> None:
    """Append a minimal difference set that the leaf misses.

    Each attribute joins unless it would settle the last rows; those that would make the set.
    Candidates try first, so that few of them are left in it for the search to branch on.
    """
    learned = tree.sets[tree.status[N_SETS]]
    first = levels.edges[depth]
    last = levels.edges[depth + 1]
    # The spans of one try are written beside those of the last, in two halves of the free room.
    free = last
    half = len(levels.rows) // 2
    for is_candidate in (np.uint64(1), np.uint64(0)):
        for attribute in range(len(levels.codes)):
            word, shift = attribute // 64, np.uint64(attribute % 64)
            if (tree.candidates[depth, word] >> shift) & np.uint64(1) != is_candidate:
                continue
            target = free + half if first == free else free
            stop, work = _split(levels, first, last, target, attribute)
            tree.status[WORK_LEFT] -= work
            if stop == target:
                learned[word] |= np.uint64(1) << shift
            else:
                first, last = target, stop
    tree.status[N_SETS] += 1


@kernel
def _split(levels: Levels, first: int, last: int, target: int, attribute: int) -> tuple[int, int]:
    """Write the impure parts of ``spans[first:last]`` from `target` on; return the end and work.

    It is a counting sort of each span. Flags are added and not branched on, for speed.
    """
    codes, classes, rows, spans, _, _, by_value, scratch = levels
    work = 10
    for span in range(first, last):
        start, stop = spans[span, 0], spans[span, 1]
        work += 4 * int(stop - start)
        if stop - start == 2:
            spans[target, 0], spans[target, 1] = start, stop
            target += codes[attribute, rows[start]] == codes[attribute, rows[stop - 1]]
            continue
        n_values = 0
        for i in range(start, stop):
            row = rows[i]
            value, label = codes[attribute, row], classes[row]
            scratch[i, 0], scratch[i, 1] = row, value
            scratch[start + n_values, 2] = value  # it stays only if the value is new
            is_new = by_value[value, 0] == 0
            n_values += is_new
            by_value[value, 0] += 1
            by_value[value, 1] = label if is_new | (by_value[value, 1] == label) else _MIXED
        place = start
        for i in range(start, start + n_values):
            value = scratch[i, 2]
            size = by_value[value, 0]
            by_value[value, 0] = place
            spans[target, 0], spans[target, 1] = place, place + size
            target += by_value[value, 1] == _MIXED
            place += size
        for i in range(start, stop):
            rows[by_value[scratch[i, 1], 0]] = scratch[i, 0]
            by_value[scratch[i, 1], 0] += 1
        for i in range(start, start + n_values):
            by_value[scratch[i, 2], 0] = 0
    return target, work
