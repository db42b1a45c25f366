"""The step that all ways to cut share: one column's rows, counted by value and class."""

import math
from typing import NamedTuple, Self

import numpy as np

from roughsets._compiled import Array, kernel
from roughsets.partitions.blocks import Blocks


class SortedCounts(NamedTuple):
    """The rising `values` that occur. Value i has the cells ``starts[i]:starts[i + 1]``.

    A cell is a class and its count. Only cells that occur are kept, so many classes cost
    nothing, and the order of the rows is gone. Boundary i lies just under value i.
    """

    values: Array
    starts: Array
    classes: Array
    counts: Array
    n_classes: int
    #: Where each "value" is a cell of a grid and stands for its least number, the greatest.
    tops: Array | None = None

    @classmethod
    def of(cls, codes: Array, values: Array, classes: Blocks) -> Self:
        """Count the rows that have a value. Codes index `values`, so this sorts only integers."""
        cells, shift = sorted_cells(codes, len(values), classes)
        starts, present, labels, counts = count_runs(cells, shift, len(values))
        return cls(values[present], starts, labels, counts, classes.bound)

    @classmethod
    def weighing(cls, codes: Array, values: Array, classes: Blocks, weights: Array) -> Self:
        """Do the same with sums of weights in place of the counts."""
        rows = np.flatnonzero((codes < len(values)) & (weights > 0))
        keys = codes[rows].astype(np.int64) * classes.bound + classes.keys[rows]
        cells, places = np.unique(keys, return_inverse=True)
        present, starts = np.unique(cells // classes.bound, return_index=True)
        labels, sums = (cells % classes.bound).astype(np.uint32), np.bincount(places, weights[rows])
        return cls(values[present], np.append(starts, len(cells)), labels, sums, classes.bound)

    @property
    def cells(self) -> tuple[Array, Array, Array, int]:
        """All but the values, as kernels take them."""
        return self.starts, self.classes, self.counts, self.n_classes

    @property
    def highest(self) -> Array:
        """The greatest number that each value stands for."""
        return self.values if self.tops is None else self.tops

    @property
    def classes_present(self) -> int:
        """How many classes have a row here."""
        return int(np.count_nonzero(np.bincount(self.classes)))

    def cuts_at(self, boundaries: Array | list[int]) -> list[float]:
        """Return the cuts just under the values at `boundaries`."""
        if not len(boundaries):
            return []
        places = np.asarray(boundaries, np.int64)
        return list(map(midpoint, self.highest[places - 1].tolist(), self.values[places].tolist()))


def sorted_cells(codes: Array, n_values: int, classes: Blocks) -> tuple[Array, int]:
    """Put each code some bits above its class, and sort each column. Also return those bits."""
    shift = (classes.bound - 1).bit_length()
    cells: Array = codes.astype(np.uint32 if ((n_values + 1) << shift) < 2**32 else np.uint64)
    cells <<= shift
    cells |= classes.keys
    cells.sort()
    return cells, shift


@kernel
def count_runs(cells: Array, shift: int, n_values: int) -> tuple[Array, Array, Array, Array]:
    """Count sorted cells, each a code above a class. Return starts, codes, classes and counts."""
    starts, codes = np.empty(n_values + 1, np.int64), np.empty(n_values, np.int64)
    labels, counts = np.empty(len(cells), np.uint32), np.zeros(len(cells), np.int64)
    n_codes = n_cells = 0
    previous = np.int64(-1)
    for each in cells:
        cell = np.int64(each)
        if cell >> shift >= n_values:
            break  # the rest are missing
        if cell >> shift != previous >> shift:
            starts[n_codes], codes[n_codes] = n_cells, cell >> shift
            n_codes += 1
        n_cells += int(cell != previous)
        labels[n_cells - 1] = cell & ((1 << shift) - 1)
        counts[n_cells - 1] += 1
        previous = cell
    starts[n_codes] = n_cells
    return starts[: n_codes + 1], codes[:n_codes], labels[:n_cells], counts[:n_cells]


def midpoint(low: float, high: float) -> float:
    """Return a cut with ``low <= cut < high``: halfway, wherever a number lies between them."""
    if low == -math.inf:
        return 0.0 if high == math.inf else math.nextafter(high, low)
    if high == math.inf:
        above = math.nextafter(low, high)
        return low if above == high else above
    halfway = low / 2 + high / 2  # their sum could overflow
    for cut in (float(f"{halfway:.15g}"), halfway):  # 2.45, not 2.4499999999999997
        if low < cut < high:
            return cut
    return low
