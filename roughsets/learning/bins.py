"""Every attribute in a few bins, on which a search takes one quick pass. Bounds are unchecked."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np

from roughsets._compiled import Array, in_parallel, kernel
from roughsets.learning.sample import FIRST_ROWS

_ROWS_AT_A_TIME, CELLS_AT_A_TIME = 256, 2**16
_MOST_SORTED = 1_000_000  # cells


class Bins(ABC):
    """The bin of each row on each attribute.

    An ordered attribute has equally filled bins, and then the bin `gap` for its missing values.
    Any other has a bin for each of its symbols.
    """

    def __init__(self, n_rows: int, edges: Array, is_ordered: Array, width: int) -> None:
        self.n_rows = n_rows
        #: By attribute, the highest value of each bin but the last. Infinity fills unused places.
        self.edges = edges
        self.is_ordered = is_ordered
        self.gap = edges.shape[1] + 1
        #: All codes are under this.
        self.width = width

    def __len__(self) -> int:
        return len(self.is_ordered)

    @abstractmethod
    def codes_of(self, attributes: Array) -> Array:
        """Return a row of codes for each attribute."""

    @abstractmethod
    def sums(self, attributes: Array, first: Array, second: Array) -> Array:
        """Sum each row of `first` and `second`. Return sums by attribute, row, bin and the two."""

    @abstractmethod
    def take(self, rows: Array) -> Self:
        """Keep some rows."""

    @cached_property
    def sizes(self) -> Array:
        """The number of rows by attribute and bin."""
        ones = np.ones((1, self.n_rows), np.float32)
        return np.ascontiguousarray(self.sums(np.arange(len(self)), ones, ones)[:, 0, :, 0])

    @cached_property
    def varies(self) -> Array:
        """Flags for the attributes that have two bins or more."""
        flags: Array = self.sizes.max(axis=1, initial=0) < self.n_rows
        return flags


class DenseBins(Bins):
    """Row j of `codes` holds attribute j."""

    def __init__(self, codes: Array, edges: Array, is_ordered: Array, width: int) -> None:
        super().__init__(codes.shape[1], edges, is_ordered, width)
        self.codes = codes

    def codes_of(self, attributes: Array) -> Array:
        codes: Array = self.codes[attributes]
        return codes

    def sums(self, attributes: Array, first: Array, second: Array) -> Array:
        return sums_by_bin(self.codes, attributes, self.width, first, second)

    def take(self, rows: Array) -> Self:
        return type(self)(self.codes.take(rows, axis=1), self.edges, self.is_ordered, self.width)


class SparseBins(Bins):
    """Only the cells that are not zero are held, in a CSR matrix of each code plus one."""

    def __init__(self, stored: Any, edges: Array) -> None:
        super().__init__(stored.shape[1], edges, np.ones(len(edges), np.bool_), edges.shape[1] + 2)
        self._stored = stored
        self._zero_codes = (edges < 0).sum(axis=1, dtype=np.uint8)

    def codes_of(self, attributes: Array) -> Array:
        stored = self._stored[attributes].toarray()
        codes: Array = np.where(stored > 0, stored - 1, self._zero_codes[attributes, None])
        return codes

    @cached_property
    def _members(self) -> Any:
        """A row of ones for each attribute and bin, at the stored cells that lie in it."""
        cells = self._stored.tocoo()
        bins = cells.row.astype(np.int64) * self.width + cells.data - 1
        shape = len(self) * self.width, self.n_rows
        return type(self._stored)((np.ones(len(bins)), (bins, cells.col)), shape)

    def sums(self, attributes: Array, first: Array, second: Array) -> Array:
        by_row = np.stack([first.T, second.T], axis=2, dtype=float).reshape(self.n_rows, -1)
        bins = attributes[:, None] * self.width + np.arange(self.width)
        sums = (self._members[bins.ravel()] @ by_row).reshape(*bins.shape, by_row.shape[1])
        of_zeros = by_row.sum(axis=0) - sums.sum(axis=1)
        sums[np.arange(len(attributes)), self._zero_codes[attributes]] += of_zeros
        return np.ascontiguousarray(sums.reshape(*bins.shape, len(first), 2).swapaxes(1, 2))

    def take(self, rows: Array) -> Self:
        return type(self)(self._stored[:, rows], self.edges)


def bin_columns(
    values: Any, rows: Array, n_bins: int, gaps: Array | None = None, symbols: Array | None = None
) -> Bins:
    """Bin some rows of an array, or of a scipy matrix in the format CSR. The first give the edges.

    A cell is missing if it is nan, or its column's value in `gaps`. `symbols` has the number of
    codes of each column that holds symbols, and 0 for the ordered ones.
    """
    if not isinstance(values, np.ndarray):
        return _bin_sparse(values[rows].T.tocsr(), n_bins)
    n_columns = values.shape[1]
    gaps = np.full(n_columns, np.nan) if gaps is None else gaps.astype(np.float64)
    symbols = np.zeros(n_columns, np.int64) if symbols is None else symbols
    first_rows = np.sort(rows[: _rows_for_edges(n_columns)])

    def sample_of(columns: slice) -> Array:
        cells = values[first_rows, columns].T
        return np.where(cells == gaps[columns, None], np.nan, cells)

    edges = _find_edges(sample_of, n_columns, len(first_rows), n_bins)
    edges[symbols > 0] = np.inf
    width = int(np.where(symbols > 0, symbols, n_bins + 2).max(initial=1))
    codes = np.empty((n_columns, len(rows)), np.min_scalar_type(width - 1))
    ordered = np.flatnonzero(symbols == 0)

    def assign(part: slice) -> None:
        scratch = np.zeros(_ROWS_AT_A_TIME), np.zeros(_ROWS_AT_A_TIME, np.int64)
        _assign_bins(values, rows, ordered[part], edges, gaps, *scratch, codes)

    in_parallel(assign, len(ordered), 4 * len(rows))
    for j in np.flatnonzero(symbols):
        codes[j] = values[:, j].take(rows)
    return DenseBins(codes, edges, symbols == 0, width)


def flag_codes(column: Array, codes: range | frozenset[int] | Array) -> Array:
    """Flag the rows whose code is among `codes`, which may be given as a flag for each."""
    if isinstance(codes, range):
        flags: Array = (column >= codes.start) & (column < codes.stop)
        return flags
    if isinstance(codes, frozenset):
        members, codes = list(codes), np.zeros(max(codes, default=0) + 2, np.bool_)
        codes[members] = True
    return codes.take(column, mode="clip")


def _bin_sparse(stored: Any, n_bins: int) -> SparseBins:
    stored.sum_duplicates()
    sample = stored[:, : _rows_for_edges(stored.shape[0])]
    edges = _find_edges(
        lambda columns: sample[columns].toarray(), sample.shape[0], sample.shape[1], n_bins
    )
    codes = np.zeros(stored.nnz, np.uint8)
    for edge in edges.T:
        codes += stored.data > np.repeat(edge, np.diff(stored.indptr))
    codes[np.isnan(stored.data)] = n_bins + 1
    stored.data = codes + 1
    return SparseBins(stored, edges)


def _rows_for_edges(n_columns: int) -> int:
    """Sorting is the dearest pass over a wide table, and fewer rows still show the quantiles."""
    return int(np.clip(_MOST_SORTED // max(n_columns, 1), FIRST_ROWS // 5, FIRST_ROWS))


def _find_edges(
    sample_of: Callable[[slice], Array], n_columns: int, n_rows: int, n_bins: int
) -> Array:
    edges = np.full((n_columns, n_bins), np.inf)  # with a place for a tie at the median
    step = max(1, CELLS_AT_A_TIME // n_rows)

    def of_columns(part: slice) -> None:
        for start in range(part.start, part.stop, step):
            columns = slice(start, min(start + step, part.stop))
            rising = np.array(sample_of(columns), np.float64, order="C")
            rising.sort()
            _edges_of_rising(rising, edges[columns])

    in_parallel(of_columns, n_columns, 10 * n_rows)
    return edges


@kernel
def even_boundaries(rows_under: Array, n_bins: int, is_edge: Array) -> None:
    """Flag the boundaries between values that make about `n_bins` equally filled bins.

    `rows_under` has the rows under each boundary, from 0 to all. Few values get a bin each. Of
    more, the boundary nearest to each quantile is taken. A tie goes toward the median, and there
    both are taken, so that turning the signs only mirrors the bins.
    """
    n_values, total = len(rows_under) - 1, rows_under[-1]
    if n_values <= n_bins:
        for boundary in range(1, n_values):
            is_edge[boundary] = True
        return
    boundary = 1
    for quantile in range(1, n_bins):
        twice_wanted = 2 * quantile * total
        while boundary < n_values - 1:
            excess = (rows_under[boundary] + rows_under[boundary + 1]) * n_bins - twice_wanted
            if excess > 0 or (excess == 0 and 2 * quantile > n_bins):
                break
            boundary += 1
        is_edge[boundary] = True
        is_tied = (rows_under[boundary - 1] + rows_under[boundary]) * n_bins == twice_wanted
        if is_tied and 2 * quantile == n_bins:
            is_edge[boundary - 1] = True


@kernel
def _edges_of_rising(rising: Array, edges: Array) -> None:
    """Write the edges of each row of `rising`, in which nan comes last."""
    rows_under = np.zeros(rising.shape[1] + 1)
    is_edge = np.zeros(rising.shape[1] + 1, np.bool_)
    for j, values in enumerate(rising):
        n_values = 0
        for i, value in enumerate(values):
            if value == value:
                n_values += i == 0 or value != values[i - 1]
                rows_under[n_values] = i + 1
        even_boundaries(rows_under[: n_values + 1], edges.shape[1], is_edge)
        count = 0
        for boundary in range(1, n_values):
            if is_edge[boundary]:
                edges[j, count] = values[int(rows_under[boundary]) - 1]
                is_edge[boundary] = False
                count += 1
        if n_values == 1:  # the other rows may hold values on either side
            edges[j, 0], edges[j, 1] = np.nextafter(values[0], -np.inf), values[0]


@kernel
def _assign_bins(
    values: Array, rows: Array, columns: Array, edges: Array, gaps: Array, cells: Array,
    counts: Array, codes: Array,
) -> None:  # fmt: skip
    """Count the edges under each value, for a few rows at a time, so that it vectorizes."""
    missing = edges.shape[1] + 1
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        size = min(_ROWS_AT_A_TIME, len(rows) - start)
        for j in columns:
            for i in range(size):
                cells[i] = values[rows[start + i], j]
                counts[i] = 0
            for edge in edges[j]:
                for i in range(size):
                    counts[i] += cells[i] > edge
            gap, out = gaps[j], codes[j, start:]
            for i in range(size):
                out[i] = missing if cells[i] != cells[i] or cells[i] == gap else counts[i]


def sums_by_bin(codes: Array, columns: Array, width: int, first: Array, second: Array) -> Array:
    """Do as `Bins.sums` for any `codes` under `width`."""
    sums = np.zeros((len(columns), len(first), width, 2))
    in_parallel(
        lambda part: _sum_by_bin(codes, columns[part], first, second, sums[part]),
        len(columns),
        2 * first.size,
    )
    return sums


@kernel
def _sum_by_bin(codes: Array, columns: Array, first: Array, second: Array, sums: Array) -> None:
    for place, j in enumerate(columns):
        column = codes[j]
        for k in range(len(first)):
            one, other, out = first[k], second[k], sums[place, k]
            for i in range(len(column)):
                out[column[i], 0] += one[i]
                out[column[i], 1] += other[i]


def looked_up(tables: Array, codes: Array) -> Array:
    """Return each row of `codes` as the values in its own row of `tables`."""
    values = np.empty(codes.shape, tables.dtype)
    _look_up(np.ascontiguousarray(tables), np.ascontiguousarray(codes), values)
    return values


@kernel
def _look_up(tables: Array, codes: Array, values: Array) -> None:
    for j in range(len(codes)):
        table, column, out = tables[j], codes[j], values[j]
        for i in range(len(column)):
            out[i] = table[column[i]]
