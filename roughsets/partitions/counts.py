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
        counts = ManyCounts.of(codes[None], np.array([len(values)]), classes).joined
        return cls(values[counts.values], *counts.cells)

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


class ManyCounts(NamedTuple):
    """The `SortedCounts` of some attributes, end to end, so that one call of a kernel serves all.

    Attribute j has the values ``firsts[j]:firsts[j + 1]`` of `joined`.
    """

    firsts: Array
    joined: SortedCounts

    @classmethod
    def of(cls, codes: Array, n_values: Array, classes: Blocks) -> Self:
        """Count each row of `codes`. The result has those codes in place of the values."""
        shift = (classes.bound - 1).bit_length()
        is_narrow = (int(n_values.max()) + 1) << shift < 2**32
        cells: Array = codes.astype(np.uint32 if is_narrow else np.uint64)
        cells <<= shift  # each code lies some bits above its class, so that one sort orders both
        cells |= classes.keys
        cells.sort()
        firsts, most = np.zeros(len(codes) + 1, np.int64), n_values.clip(max=codes.shape[1]).sum()
        present, starts = np.empty((2, most + 1), np.int64)
        labels, counts = np.empty(cells.size, np.uint32), np.zeros(cells.size, np.int64)
        _count_runs(cells, shift, n_values, firsts, present, starts, labels, counts)
        n_present, n_cells = firsts[-1], starts[firsts[-1]]
        found = present[:n_present], starts[: n_present + 1], labels[:n_cells], counts[:n_cells]
        return cls(firsts, SortedCounts(*found, classes.bound))

    @classmethod
    def of_one(cls, counts: SortedCounts) -> Self:
        """Hold a single attribute."""
        return cls(np.array([0, len(counts.values)]), counts)


@kernel
def _count_runs(
    cells: Array, shift: int, n_values: Array, firsts: Array, codes: Array, starts: Array,
    labels: Array, counts: Array,
) -> None:  # fmt: skip
    """Count each row of sorted cells, and fill in the last five arguments."""
    n_codes = n_cells = 0
    for j in range(len(cells)):
        previous = np.int64(-1)
        for each in cells[j]:
            cell = np.int64(each)
            if cell >> shift >= n_values[j]:
                break  # the rest are missing
            if cell >> shift != previous >> shift:
                starts[n_codes], codes[n_codes] = n_cells, cell >> shift
                n_codes += 1
            n_cells += cell != previous
            labels[n_cells - 1] = cell & ((1 << shift) - 1)
            counts[n_cells - 1] += 1
            previous = cell
        firsts[j + 1] = n_codes
    starts[n_codes] = n_cells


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
