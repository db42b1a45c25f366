"""Driving the search for minimal hitting sets in short slices."""

import copy
import math
from collections.abc import Collection, Iterable, Iterator
from typing import Self

import numpy as np

from roughsets._compiled import Array, map_in_parallel
from roughsets.hitting_sets import _kernels
from roughsets.hitting_sets._kernels import (
    DEPTH,
    DONE,
    IS_NEW,
    N_SETS,
    ONLY_MINIMAL,
    WORK_LEFT,
    Tree,
)
from roughsets.hitting_sets.lookahead import scratch_to_look_ahead

# In simple steps. Slices are counted in work, not seconds, so that results do not vary.
_WORK_A_SLICE = 10_000_000
_FOUND_AT_FIRST, _FOUND_A_SLICE = 2**12, 2**15  # few at first, since few may be wanted
_SHORT_SLICE = 0.9  # with this share of its work left, it only paused to make room


def to_masks(sets: Collection[Iterable[int]], n_elements: int) -> Array:
    """Return each set of elements under `n_elements` as a row of 64-bit words."""
    n_bytes = 8 * max(1, math.ceil(n_elements / 64))
    numbers = (sum(1 << element for element in set(members)) for members in sets)
    packed = bytearray().join(number.to_bytes(n_bytes, "little") for number in numbers)
    return np.frombuffer(packed, "<u8").reshape(len(sets), n_bytes // 8)


def unpack(found: Array, labels: Array | None = None) -> Iterator[tuple[int, ...]]:
    """Yield the hitting sets of one slice, as elements or as their `labels`."""
    sizes = found.tolist()
    items = sizes if labels is None or not len(labels) else labels.take(found, mode="clip").tolist()
    place = 0
    while place < len(sizes):
        start = place + 1
        place = start + sizes[place]
        yield tuple(items[start:place])


class HittingSetSearch:
    """A search over the given masks. A subclass may learn more sets at the leaves.

    Memory is linear in the sets, plus the square of the `longest` hitting set.
    """

    may_fork = True

    def __init__(self, masks: Array, costs: Array, longest: int) -> None:
        n_words = masks.shape[1]
        depths = longest + 2
        self.tree = Tree(
            words=(0,) if n_words == 1 else np.empty(n_words),
            sets=masks,
            costs=costs,
            cheapest=float(costs.min(initial=np.inf)),
            status=np.array([0, len(masks), True, 0, True], np.int64),
            scratch=scratch_to_look_ahead(),
            limit=np.array([np.inf]),
            chosen=np.zeros(depths, np.int64),
            spent=np.zeros(depths),
            candidates=np.zeros((depths, n_words), np.uint64),
            branches=np.zeros((depths, n_words), np.uint64),
            open_start=np.zeros(depths, np.int64),
            critical_end=np.zeros((depths, depths), np.int32),
        )
        self._found = np.empty(_FOUND_A_SLICE + depths, np.int32)
        self._room = _FOUND_AT_FIRST + depths

    def slices(self, limit: float = math.inf, *, only_minimal: bool = True) -> Iterator[Array]:
        """Search afresh for sets that cost less than `limit`. Yield each slice's, for `unpack`.

        Without `only_minimal`, larger sets may come too, and a long search runs as two halves: two
        on any number of cores, so that results do not vary.
        """
        status = self.tree.status
        status[DEPTH] = 0
        status[IS_NEW] = True
        self.tree.limit[0] = limit
        self.tree.candidates[0] = ~np.uint64(0)
        running = [self]
        while running:
            results = map_in_parallel(HittingSetSearch._next_slice, running, _WORK_A_SLICE)
            yield from (found for found, _ in results)
            running = [each for each, (_, why) in zip(running, results, strict=True) if why != DONE]
            if self.may_fork and not only_minimal and len(running) == 1:
                running += running[0]._forks()

    def _next_slice(self) -> tuple[Array, int]:
        self.tree.status[WORK_LEFT] = _WORK_A_SLICE
        end, outcome = self._collect(self._found[: self._room])
        self._room = min(self._room + end, len(self._found))
        return self._found[:end], outcome

    def _forks(self) -> list[Self]:
        """Hand a copy the last branches of the highest node that has any left.

        The test of minimality relies on the sets that all earlier branches have learned. The copy
        will lack some of those, so it must do without.
        """
        tree = self.tree
        depths = np.flatnonzero(tree.branches[: tree.status[DEPTH]].any(axis=1))
        if not len(depths) or tree.status[WORK_LEFT] > _WORK_A_SLICE * _SHORT_SLICE:
            return []
        depth, fork = depths[0], self._copy()
        left = np.flatnonzero(np.unpackbits(tree.branches[depth].view(np.uint8), bitorder="little"))
        # Later branches have more candidates, so a third of them is about half of the work.
        (given,) = to_masks([left[len(left) * 2 // 3 :].tolist()], 64 * len(tree.words))
        tree.branches[depth] &= ~given
        tree.candidates[depth] &= ~given
        fork.tree.branches[depth] = given
        fork.tree.status[[DEPTH, IS_NEW, ONLY_MINIMAL]] = depth, False, False
        return [fork]

    def _copy(self) -> Self:
        """Copy all that a search changes. The limit stays shared."""
        other = copy.copy(self)
        other.tree = Tree._make(map(copy.copy, self.tree))._replace(limit=self.tree.limit)
        other._found = np.empty_like(self._found)
        return other

    def tighten(self, limit: float) -> None:
        """Lower the limit of the running search."""
        self.tree.limit[0] = min(limit, self.tree.limit[0])

    def _collect(self, found: Array) -> tuple[int, int]:
        return _kernels.collect(self.tree, found)

    def _make_room(self) -> None:
        """See that at least one more set can be appended."""
        sets = self.tree.sets
        if self.tree.status[N_SETS] == len(sets):
            more = np.zeros((len(sets) + 256, sets.shape[1]), np.uint64)
            self.tree = self.tree._replace(sets=np.concatenate([sets, more]))
