"""A number for each row that depends only on its cells. Bounds are unchecked."""

from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array, in_parallel, kernel
from roughsets._random import random_stream

_PARTS = 8  # runs of columns; rows that differ in only one of them are nearly equal
_ROWS_AT_A_TIME = 256
_ODD, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class RowHashes(NamedTuple):
    """Hashes by run of columns and row, and one for each row that ignores its signs."""

    parts: Array
    unsigned: Array


def hash_rows(
    values: Any, rows: Array, middles: Array | None = None, most_parts: int = _PARTS
) -> RowHashes:
    """Hash some rows of an array, or of a scipy matrix in the format CSR.

    A cell's sign is the side that it has of its column's middle, which by default is 0.
    """
    n_columns = values.shape[1]
    n_parts = min(n_columns, most_parts)
    part_of = np.arange(n_columns) * n_parts // max(n_columns, 1)
    factors = random_stream().integers(2**64, size=n_columns, dtype=np.uint64) | np.uint64(1)
    if isinstance(values, np.ndarray):
        middles = np.zeros(n_columns) if middles is None else middles
        return _of_dense(values, rows, middles, factors, part_of)
    # A zero adds nothing to a hash, so the stored cells give what the dense array would.
    stored = values[rows]
    stored.sum_duplicates()
    cells = _of_dense(
        stored.data[:, None], np.arange(stored.nnz), np.zeros(1), np.ones(1, np.uint64), part_of[:1]
    )
    stored.data = cells.parts[0]
    parts = np.array([stored @ (factors * (part_of == part)) for part in range(n_parts)])
    stored.data = cells.unsigned
    return RowHashes(parts, stored @ factors)


def _of_dense(
    values: Array, rows: Array, middles: Array, factors: Array, part_of: Array
) -> RowHashes:
    sums = np.zeros((part_of.max(initial=-1) + 2, len(rows)), np.uint64)

    def add_up(some: slice) -> None:
        cells = np.empty(_ROWS_AT_A_TIME)
        _add_up(values, rows, some.start, some.stop, middles, factors, part_of, cells, sums)

    in_parallel(add_up, len(rows), 3 * len(factors))
    return RowHashes(sums[:-1], sums[-1])


@kernel
def _add_up(
    values: Array, rows: Array, first: int, end: int, middles: Array, factors: Array,
    part_of: Array, cells: Array, sums: Array,
) -> None:  # fmt: skip
    """Gather a few rows of each column in `cells`, so that the hashing vectorizes."""
    for start in range(first, end, _ROWS_AT_A_TIME):
        size = min(_ROWS_AT_A_TIME, end - start)
        for j in range(len(factors)):
            for i in range(size):
                cells[i] = values[rows[start + i], j] - middles[j] + 0.0  # -0.0 becomes 0.0
            factor, signed, unsigned = factors[j], sums[part_of[j], start:], sums[-1, start:]
            for i in range(size):
                signed[i] = _with_cell(signed[i], factor, cells[i])
                unsigned[i] = _with_cell(unsigned[i], factor, abs(cells[i]))


@kernel
def _with_cell(total: np.uint64, factor: np.uint64, value: float) -> Any:
    """Add the value's scrambled bits, times the factor of its column."""
    bits = np.float64(value if value == value else np.nan).view(np.uint64)
    bits = np.multiply(bits ^ bits >> _HALF, _ODD)
    return np.add(total, np.multiply(factor, bits ^ bits >> _HALF))
