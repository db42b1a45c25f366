"""The universe of a table, and sets of its objects."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from bitarray import frozenbitarray
from bitarray.util import subset

from roughsets._compiled import Array
from roughsets._display import braced, printable
from roughsets.errors import RoughSetsError, listed
from roughsets.schema import Places

_PRINTED_OBJECTS = 12


@dataclass(frozen=True, eq=False)
class Universe:
    """The objects of a table. Object i is row i of the input, unless rows were left out."""

    size: int
    input_rows: Array | None = None
    labels: Array | None = None
    #: Where the input's rows stand in their file, if they come from one.
    places: Places | None = None

    def rows_at(self, positions: Array) -> Array:
        """Return the input's row numbers for the objects at `positions`."""
        return positions if self.input_rows is None else self.input_rows[positions]

    def labels_at(self, positions: Array) -> tuple[Any, ...]:
        """Return the objects' labels, which by default are their row numbers."""
        labels = self.rows_at(positions) if self.labels is None else self.labels[positions]
        return tuple(labels.tolist())

    def take(self, positions: Array) -> "Universe":
        """Keep the objects at the rising `positions`."""
        labels = None if self.labels is None else self.labels[positions]
        return Universe(len(positions), self.rows_at(positions), labels, self.places)

    def check_same(self, other: "Universe") -> None:
        """Raise unless both hold the same rows."""
        if self is other:
            return
        mine, theirs = (each.rows_at(np.arange(each.size)) for each in (self, other))
        if not np.array_equal(mine, theirs):
            raise RoughSetsError(
                f"These come from tables with different objects ({self.size:,} and {other.size:,}"
                " of them). Take both from one table."
            )

    def subset(self, objects: "ObjectSet | Iterable[int]") -> "ObjectSet":
        """Return an object set as it is, or make one of the input's row numbers or a row mask."""
        if isinstance(objects, ObjectSet):
            self.check_same(objects._universe)
            return objects
        given: Any = objects
        rows = np.asarray(list(given) if isinstance(given, Set | Iterator) else given)
        known = self.rows_at(np.arange(self.size))
        if rows.ndim == 1 and rows.dtype == np.bool_:
            if len(rows) == self.size:
                return ObjectSet._where(self, rows)
            if self.input_rows is not None and len(rows) > known[-1]:  # a mask of the input
                return ObjectSet._where(self, rows[known])
            raise RoughSetsError(f"The mask has {len(rows):,} flags for {self.size:,} objects.")
        if isinstance(given, str) or rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
            raise RoughSetsError(
                f"Give objects as an ObjectSet or as row numbers, not {given!r:.60}."
                " table.concept(value) gives the objects of a decision class."
            )
        if len(absent := rows[~np.isin(rows, known)]):
            raise RoughSetsError(
                f"The table has no object at row {listed(absent.tolist())}. Rows count from 0,"
                " and those without a decision are left out."
            )
        return ObjectSet._where(self, np.isin(known, rows))


class ObjectSet:
    """A set of a table's objects, one bit each.

    It has ``&``, ``|``, ``-``, ``^``, ``~``, ``<=``, ``len`` and ``in``. Iteration gives row
    numbers of the input in rising order, so ``frame.iloc[list(objects)]`` selects those rows.
    Each operator costs one machine word for 64 objects.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": ["high", "high", "none"], "flu": ["yes", "no", "no"]},
    ...                          objects=["Ann", "Bo", "Cy"])
    >>> healthy = table.concept("no")
    >>> list(healthy), healthy.labels, ~healthy
    ([1, 2], ('Bo', 'Cy'), {Ann})
    """

    __slots__ = ("_bits", "_universe")

    def __init__(self, universe: Universe, bits: frozenbitarray) -> None:
        self._universe = universe
        self._bits = bits

    @classmethod
    def _where(cls, universe: Universe, mask: Array) -> Self:
        """Return the objects whose flag is set."""
        packed = np.packbits(mask, bitorder="little").tobytes()
        return cls(universe, frozenbitarray(packed, endian="little")[: universe.size])

    @property
    def mask(self) -> Array:
        """A flag for each object of the table."""
        packed = np.frombuffer(self._bits.tobytes(), np.uint8)
        return np.unpackbits(packed, count=len(self._bits), bitorder="little").view(np.bool_)

    @property
    def labels(self) -> tuple[Any, ...]:
        """The objects' labels: the identifier column's values, or else row numbers."""
        return self._universe.labels_at(np.flatnonzero(self.mask))

    def __len__(self) -> int:
        return self._bits.count()

    def __bool__(self) -> bool:
        return self._bits.any()

    def __iter__(self) -> Iterator[int]:
        yield from self._universe.rows_at(np.flatnonzero(self.mask)).tolist()

    def __contains__(self, row: object) -> bool:
        if not isinstance(row, int | np.integer):
            return False
        rows = self._universe.input_rows
        position = int(row if rows is None else np.searchsorted(rows, row))
        held = 0 <= position < len(self._bits) and (rows is None or rows[position] == row)
        return bool(held and self._bits[position])

    def _combine(self, other: "ObjectSet", operation: Callable[[Any, Any], Any]) -> "ObjectSet":
        return ObjectSet(self._universe, operation(self._bits, self._universe.subset(other)._bits))

    def __and__(self, other: "ObjectSet") -> "ObjectSet":
        return self._combine(other, lambda mine, theirs: mine & theirs)

    def __or__(self, other: "ObjectSet") -> "ObjectSet":
        return self._combine(other, lambda mine, theirs: mine | theirs)

    def __xor__(self, other: "ObjectSet") -> "ObjectSet":
        return self._combine(other, lambda mine, theirs: mine ^ theirs)

    def __sub__(self, other: "ObjectSet") -> "ObjectSet":
        return self._combine(other, lambda mine, theirs: mine & ~theirs)

    def __invert__(self) -> "ObjectSet":
        return ObjectSet(self._universe, ~self._bits)

    def __le__(self, other: "ObjectSet") -> bool:
        return subset(self._bits, self._universe.subset(other)._bits)

    def __lt__(self, other: "ObjectSet") -> bool:
        return self <= other and len(self) < len(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ObjectSet):
            return NotImplemented
        same = self._universe is other._universe
        return self._bits == other._bits if same else list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    @property
    def text(self) -> str:
        """The first labels, in braces."""
        first = np.flatnonzero(self.mask)[:_PRINTED_OBJECTS]
        return braced(self._universe.labels_at(first), len(self))

    def __repr__(self) -> str:
        return printable(self.text)
