"""Kernels that encode. Bounds are unchecked."""

import numpy as np

from roughsets._compiled import Array, kernel

_TILE = 64


@kernel
def transpose_low_bytes(
    matrix: Array, low_bytes: Array, start: int, lows: Array, highs: Array
) -> None:
    """Write each integer's low byte to ``low_bytes[column, start + row]``; widen the ranges."""
    scratch = np.empty((_TILE, len(lows)), np.uint8)
    for first in range(0, len(matrix), _TILE):
        tile = matrix[first : first + _TILE]
        for i in range(len(tile)):
            for column in range(len(lows)):
                value = tile[i, column]
                lows[column], highs[column] = min(lows[column], value), max(highs[column], value)
                scratch[i, column] = value
        for column in range(len(lows)):
            target = low_bytes[column, start + first :]
            for i in range(len(tile)):
                target[i] = scratch[i, column]


@kernel
def rank_bytes(low_bytes: Array, lows: Array, spans: Array, present: Array) -> None:
    """Replace low bytes by ranks, and flag which offsets from each column's lowest value occur."""
    ranks = np.zeros(256, np.uint8)
    for column in range(len(lows)):
        codes, low = low_bytes[column], lows[column]
        distinct = 0
        for i in range(len(codes)):
            offset = np.uint8(np.subtract(codes[i], low))
            if not present[column, offset]:
                present[column, offset] = True
                distinct += 1
                if distinct > spans[column]:
                    break
        if distinct > spans[column] and low == 0:
            continue  # the bytes are their own ranks
        rank = 0
        for offset_ in range(spans[column] + 1):
            ranks[np.uint8(np.add(low, offset_))] = rank
            rank += present[column, offset_]
        for i in range(len(codes)):
            codes[i] = ranks[codes[i]]
