"""Objects as cells in space, and what models ask of them: how many are near, and how near."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from roughsets._compiled import Array, in_parallel
from roughsets.generalized import _kernels
from roughsets.generalized._kernels import Spans
from roughsets.generalized.sieve import BOX, MOST_SIEVED, Leveled, Sieve

_DISTANCES_AT_A_TIME = 2**18
NO_CANDIDATE = np.empty(0, np.int64)

#: What both kernels take first.
_Operands = tuple[Spans, Spans, Sieve, Spans, Spans]


def points(values: Array) -> Spans:
    """Return cells that hold one value each."""
    return Spans(values, values)


class Space:
    """The `subjects` and the `others` on some `chosen` attributes, and on one candidate more.

    Spans come with a row for each attribute. Answers have a column for each candidate, or one
    column where there is none.
    """

    def __init__(
        self,
        subjects: Spans,
        others: Spans,
        chosen: Sequence[int],
        candidates: Array = NO_CANDIDATE,
    ) -> None:
        self.width = max(len(candidates), 1)
        chosen = list(chosen)
        self._others = _each_end(others, lambda ends: ends[chosen])
        self._new_others = _by_object(others, candidates)
        if subjects is others:
            self._subjects, self._new_subjects = self._others, self._new_others
        else:
            self._subjects = _each_end(subjects, lambda ends: ends[chosen])
            self._new_subjects = _by_object(subjects, candidates)
        self._leveled = Leveled.of(*_each_end(self._others, lambda ends: ends[:MOST_SIEVED]))
        self._order = self._leveled.tiled()

    def counts(self, rows: Array, among: Array, radius: float, enough: float = math.inf) -> Array:
        """Count the flagged others within a Euclidean `radius` of each row, or just `enough`."""
        counts = np.zeros((len(rows), self.width), np.int64)
        limit = (radius * (1 + 1e-12)) ** 2  # so that 0.3 - 0.2 is within 0.1
        stop = int(min(enough, 2**62))
        self._run(
            rows,
            among,
            lambda part, cells: _kernels.count_within(*cells, limit, stop, counts[part]),
        )
        return counts

    def similarities(self, rows: Array, among: Array, how: int) -> Array:
        """Add up how similar each row is to the flagged others: 1 minus the distance, or 0."""
        sums = np.zeros((len(rows), self.width))
        self._run(rows, among, lambda part, cells: _kernels.add_similar(*cells, how, sums[part]))
        return sums

    def least(
        self,
        rows: Array,
        among: Array,
        how: int,
        size: int,
        cap: float,
        use: Callable[[slice, Array], None],
    ) -> None:
        """Hand `use` some of the rows at a time, with their sorted least distances under `cap`.

        Those are by row, candidate and place, at most `size` places, and padded with `cap`.
        """
        width = self.width
        size = max(1, min(size, int(among.sum())))

        def find(part: slice, cells: _Operands) -> None:
            nearest = np.full((len(cells[0].lows), width, size), float(cap))
            found = np.zeros(nearest.shape[:2], np.int64)
            _kernels.find_nearest(*cells, how, float(cap), nearest, found)
            use(part, np.sort(nearest[:, :, : found.max(initial=0)]))

        self._run(rows, among, find, max(1, _DISTANCES_AT_A_TIME // (width * size)))

    def nearest(self, rows: Array, among: Array, how: int, weights: Array) -> Array:
        """Weigh each row's least distances to the flagged others. Any that is lacking is 1."""
        distances = np.empty((len(rows), self.width))

        def weigh(part: slice, least: Array) -> None:
            distances[part] = 1 - np.einsum("ijk,k", 1 - least, weights[: least.shape[2]])

        self.least(rows, among, how, len(weights), 1, weigh)
        return np.maximum(distances, 0)

    def _run(
        self, rows: Array, among: Array, task: Callable[[slice, _Operands], None], step: int = 2**14
    ) -> None:
        if not len(rows):
            return
        them = _in_shuffled_boxes(self._order[among[self._order]])
        others = _each_end(self._others, lambda ends: ends.take(them, axis=1))
        new_others = _each_end(self._new_others, lambda ends: ends.take(them, axis=0))
        sieve = Sieve.of(self._leveled, them)

        def of_piece(piece: slice) -> None:
            subjects = _each_end(self._subjects, lambda ends: ends.take(rows[piece], 1).T.copy())
            new = _each_end(self._new_subjects, lambda ends: ends.take(rows[piece], axis=0))
            task(piece, (subjects, others, sieve, new, new_others))

        def of_rows(part: slice) -> None:
            for start in range(part.start, part.stop, step):
                of_piece(slice(start, min(start + step, part.stop)))

        in_parallel(of_rows, len(rows), len(them) * (len(others.lows) + self.width) / 16)


def _each_end(cells: Spans, change: Callable[[Array], Array]) -> Spans:
    """Change both ends. Points stay one array, which is half the memory to stream through."""
    lows = change(cells.lows)
    return Spans(lows, lows if cells.lows is cells.highs else change(cells.highs))


def _by_object(cells: Spans, candidates: Array) -> Spans:
    """Return the candidates' cells with a row for each object; with no candidate, zeros."""
    if not len(candidates):
        return points(np.zeros((cells.lows.shape[1], 1)))
    return _each_end(cells, lambda ends: ends[candidates].T.copy())


def _in_shuffled_boxes(objects: Array) -> Array:
    """Shuffle the whole boxes, so that the first few lie all over the space."""
    whole = len(objects) // BOX * BOX
    boxes = np.random.default_rng(0).permutation(objects[:whole].reshape(-1, BOX))
    return np.append(boxes, objects[whole:])
