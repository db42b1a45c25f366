"""Encoding many columns at once, into one column-major matrix of narrow codes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array, in_parallel, map_in_parallel
from roughsets.errors import RoughSetsError
from roughsets.schema import _kernels
from roughsets.schema.columns import Column
from roughsets.schema.domain import Domain, code_type
from roughsets.schema.encoding import encode, encode_floats

_CELLS_AT_A_TIME = 2**16
_FEW_ROWS = 1000
_STEPS_A_CELL = 20  # what sorting costs, for sharing the work among threads


class Matrix(NamedTuple):
    """Named columns of one length. Row j of `codes` is column j of the table."""

    names: tuple[str, ...]
    codes: Array
    domains: tuple[Domain, ...]

    @classmethod
    def of(cls, columns: Sequence[Column], n_rows: int) -> "Matrix":
        """Stack `columns` in the narrowest type that holds them all."""
        domains = tuple(column.domain for column in columns)
        arity = max((domain.arity for domain in domains), default=1)
        codes = _held_in(columns, n_rows)
        if codes is None or codes.dtype != code_type(arity):
            codes = np.empty((len(columns), n_rows), code_type(arity))
            for position, column in enumerate(columns):
                codes[position] = column.codes
        return cls(tuple(column.name for column in columns), codes, domains)

    def column(self, position: int) -> Column:
        """Return one column, as a view."""
        return Column(self.names[position], self.codes[position], self.domains[position])

    def middle_codes(self) -> Array:
        """Return for each column the code about which turning its sign would mirror the others."""
        return np.array([(len(domain.values) - 1) / 2 for domain in self.domains])

    def columns(self) -> list[Column]:
        """Return every column, as views."""
        return list(map(Column, self.names, self.codes, self.domains))


def _held_in(columns: Sequence[Column], n_rows: int) -> Array | None:
    """Return the matrix whose rows these long columns are, so that it need not be copied."""
    matrix = columns[0].codes.base if columns and n_rows > _CELLS_AT_A_TIME else None
    if not (isinstance(matrix, np.ndarray) and matrix.shape == (len(columns), n_rows)):
        return None
    pairs = zip(matrix, columns, strict=True)
    is_same = all(row.__array_interface__ == each.codes.__array_interface__ for row, each in pairs)
    return matrix if is_same and matrix.flags.c_contiguous else None


def encode_matrix(names: Sequence[str], values: Array) -> Matrix:
    """Encode the columns of a two-dimensional array, in one pass where they are small integers."""
    n_rows, n_columns = values.shape

    def encode_each(positions: Sequence[int]) -> list[Column]:
        cost = _STEPS_A_CELL * n_rows
        return map_in_parallel(lambda j: encode(names[j], values[:, j]), positions, cost)

    if values.size and values.dtype.kind == "f":
        step = max(1, _CELLS_AT_A_TIME // n_rows)
        codes = np.empty((n_columns, n_rows), code_type(n_rows))

        def encode_strip(start: int) -> list[Domain]:
            codes[start : start + step], domains = encode_floats(values[:, start : start + step].T)
            return domains

        strips = map_in_parallel(
            encode_strip, range(0, n_columns, step), _STEPS_A_CELL * step * n_rows
        )
        domains = [domain for strip in strips for domain in strip]
        narrowest = code_type(max(domain.arity for domain in domains))
        return Matrix(tuple(names), codes.astype(narrowest, copy=False), tuple(domains))
    if not (values.size and values.dtype.kind in "iu" and values.dtype.isnative):
        return Matrix.of(encode_each(range(n_columns)), n_rows)
    codes, domains, too_wide = _encode_small_integers(values)
    if too_wide:
        spread = values[:, too_wide] if n_rows < _FEW_ROWS else None
        if spread is not None and np.abs([spread.min(), spread.max()], dtype=float).max() < 2**53:
            # Short columns share numpy's calls as floats, and come out whole again.
            wide = encode_matrix([""] * len(too_wide), spread.astype(np.float64)).columns()
        else:
            wide = encode_each(too_wide)
        codes = codes.astype(code_type(max(256, *(column.domain.arity for column in wide))))
        for position, column in zip(too_wide, wide, strict=True):
            codes[position], domains[position] = column.codes, column.domain
    return Matrix(tuple(names), codes, tuple(domains))


def encode_by_type(
    types: Mapping[int, Any], encode_group: Callable[[Any, list[int]], list[Column]]
) -> dict[int, Column]:
    """Given the type at each position, encode the columns of each type in one call."""
    groups: dict[Any, list[int]] = {}
    for position, kind in types.items():
        groups.setdefault(kind, []).append(position)
    columns: dict[int, Column] = {}
    for kind, positions in groups.items():
        columns.update(zip(positions, encode_group(kind, positions), strict=True))
    return columns


def _encode_small_integers(values: Array) -> tuple[Array, list[Domain], list[int]]:
    """Encode the columns whose values lie within 256 of each other; list the others."""
    n_rows, n_columns = values.shape
    codes = np.empty((n_columns, n_rows), np.uint8)

    def from_rows(part: slice) -> tuple[Array, Array]:
        lows, highs = values[0].copy(), values[0].copy()
        _kernels.transpose_low_bytes(values[part], codes, part.start, lows, highs)
        return lows, highs

    def from_columns(part: slice) -> tuple[Array, Array]:
        codes[:, part] = values[part].T
        return values[part].min(axis=0), values[part].max(axis=0)

    by_column = values.strides[0] <= values.strides[1]
    ranges = np.array(in_parallel(from_columns if by_column else from_rows, n_rows, n_columns))
    lows, highs = ranges.min(axis=(0, 1)), ranges.max(axis=(0, 1))
    spans = highs.astype(np.uint64) - lows.astype(np.uint64)  # right even where it wraps
    too_wide = spans > 255
    spans = np.where(too_wide, 255, spans).astype(np.int64)
    present = np.zeros((n_columns, spans.max() + 1), np.bool_)
    low_bytes = lows.astype(np.uint8)
    in_parallel(
        lambda part: _kernels.rank_bytes(codes[part], low_bytes[part], spans[part], present[part]),
        n_columns,
        n_rows,
    )
    # Wide tables have few different domains, so make each once.
    flags_as_bytes = present.view(f"S{present.shape[1]}")[:, 0].tolist()
    patterns = list(zip(lows.tolist(), flags_as_bytes, strict=True))
    wide_type = np.uint64 if values.dtype == np.uint64 else np.int64
    shared = {
        (low, flags): Domain(np.flatnonzero(np.frombuffer(flags, np.uint8)).astype(wide_type) + low)
        for low, flags in set(patterns)
    }
    return codes, [shared[pattern] for pattern in patterns], np.flatnonzero(too_wide).tolist()


def as_matrix(X: Any) -> Any:
    """Return rows by columns as a dense array, or raise."""
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(X):
        X = X.toarray()
    if type(X) is not np.ndarray and isinstance(X, np.ma.MaskedArray):
        X = np.array(X.tolist(), object)  # a masked array lists its gaps as None
    try:
        values = np.asarray(X)
    except ValueError:
        raise RoughSetsError("The rows of X differ in length.") from None
    if values.ndim != 2:
        raise RoughSetsError(f"X must be rows by columns, but its shape is {values.shape}.")
    # numpy turns the numbers of a mixed list into text.
    return np.array(X, object) if values.dtype.kind == "U" and isinstance(X, list) else values
