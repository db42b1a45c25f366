"""Turning columns of text into codes, so that each distinct text is looked at only once."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roughsets._compiled import Array, map_in_parallel
from roughsets.io.raw import Strip
from roughsets.schema import Matrix, encode_matrix, object_array

_CELLS_A_POOL = 2**20
_THOUSANDS = {".": ",", ",": "."}
_PADDING = " \t\n\r\v\f\0\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
_SPACERS = " '\u00a0\u202f\u2019"


class Pool:
    """The texts of some neighbouring columns, without their padding. Some may repeat."""

    def __init__(self, texts: Any) -> None:
        self._texts = pc.utf8_trim(texts, _PADDING)
        self._numbers: dict[str, Array] = {}

    def texts(self, members: Array) -> list[str]:
        """Return some of the texts."""
        if not len(members):
            return []
        if len(self._texts) <= 2**12 or 2 * len(members) > len(self._texts):
            return list(self._all_texts[members])
        chosen: list[str] = self._texts.take(_to_arrow(members)).to_pylist()
        return chosen

    @cached_property
    def _all_texts(self) -> Array:
        return object_array(self._texts.to_pylist())

    @cached_property
    def blank(self) -> Array:
        """Flags the texts that are empty."""
        return ~_to_numpy(pc.binary_length(self._texts)).astype(np.bool_)

    @cached_property
    def has_comma(self) -> bool:
        """Whether some text holds a comma."""
        return bool(pc.any(pc.match_substring(self._texts, ",")).as_py())

    @cached_property
    def code_like(self) -> Array:
        """Flags the digits that a float would spoil: those with zeros in front, or very many."""
        return _flags(pc.match_substring_regex(self._texts, r"^[+-]?(0\d+|\d{16,})$"))

    def numbers(self, decimal: str) -> Array:
        """Return what each text is worth under this decimal mark, or nan where it is no number."""
        if decimal not in self._numbers:
            self._numbers[decimal] = _parse(self._texts, decimal)
        return self._numbers[decimal]


def _parse(texts: Any, decimal: str) -> Array:
    grouping = f"[{_THOUSANDS[decimal]}{_SPACERS}]"
    whole = rf"\d+|[1-9]\d{{0,2}}({grouping}\d{{3}})+"
    number = rf"(?i)^[+\-−]?((({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?|inf(inity)?)$"
    valid = pc.match_substring_regex(texts, number)
    plain = texts.filter(valid)
    spelling = plain.buffers()[2].to_pybytes() if len(plain) else b""
    removals = dict.fromkeys(_THOUSANDS[decimal] + _SPACERS, "")
    for old, new in {**removals, decimal: ".", "−": "-"}.items():
        if old != new and old.encode() in spelling:
            plain = pc.replace_substring(plain, old, new)
    values = np.full(len(texts), np.nan)
    values[_flags(valid)] = _to_numpy(plain.cast(pa.float64()))
    return values


# Arrow's own conversions import pandas where it is installed, which takes longer than most files.
def _to_numpy(array: Any) -> Array:
    return np.from_dlpack(array) if len(array) else np.empty(0)


def _flags(array: Any) -> Array:
    return _to_numpy(array.cast(pa.uint8())).astype(np.bool_)


def _to_arrow(indices: Array) -> Any:
    return pa.Array.from_buffers(
        pa.int64(), len(indices), [None, pa.py_buffer(indices.astype(np.int64))]
    )


def pooled(strips: list[Strip], n_rows: int) -> list[tuple[Pool, Matrix]]:
    """Return a pool for each group of columns, and their codes: the domains index the pool.

    A long column is a group by itself, and short ones share the work. Empties `strips`, so that
    each is freed once it is encoded.
    """
    size = max(1, _CELLS_A_POOL // n_rows)
    groups = [strips[start : start + size] for start in range(0, len(strips), size)]
    strips.clear()

    def encode(group: list[Strip]) -> tuple[Pool, Matrix]:
        by_row = group[0].width > 1
        texts, indices = _distinct([chunk for strip in group for chunk in strip.chunks])
        group.clear()
        matrix = indices.reshape(n_rows, -1) if by_row else indices.reshape(-1, n_rows).T
        pool = Pool(texts)
        pool.numbers(".")  # here, on all cores
        return pool, encode_matrix([""] * matrix.shape[1], matrix, ())

    return map_in_parallel(encode, groups, size * n_rows)


def _distinct(chunks: list[Any]) -> tuple[Any, Array]:
    """Return texts, and each cell's index into them. Where most differ, hashing would not pay."""
    if not pa.types.is_dictionary(chunks[0].type):
        joined = pa.concat_arrays(chunks).dictionary_encode()
    elif (
        2 * sum(len(chunk.dictionary) for chunk in chunks)
        > sum(map(len, chunks))
        > _CELLS_A_POOL // 8
    ):
        texts = pa.concat_arrays([chunk.dictionary_decode() for chunk in chunks])
        return texts, np.arange(len(texts), dtype=np.int32)
    else:
        wide = pa.dictionary(pa.int32(), pa.string())
        joined = pa.chunked_array([chunk.cast(wide) for chunk in chunks]).combine_chunks()
    return joined.dictionary, _to_numpy(joined.indices)
