"""A table's attributes as bit sets, and rules as ranges of their codes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.induction import _kernels
from roughsets.rules import condition_on, has_order
from roughsets.tables import DecisionTable


def to_bits(masks: Array) -> Array:
    """Pack flags along the last axis into 64-bit words."""
    packed = np.packbits(masks, axis=-1, bitorder="little")
    n_words = (packed.shape[-1] + 7) // 8
    words = np.zeros((*packed.shape[:-1], n_words), "<u8")
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words


class Index:
    """Some attributes of a table. A *premise* has a row (attribute, first, last code) a condition.

    It takes no more memory than the codes, and finds a premise's rows 64 at a time. The cells
    that `wild` flags, by attribute and row, meet every condition.
    """

    def __init__(
        self, table: DecisionTable, positions: Sequence[int], wild: Array | None = None
    ) -> None:
        self.table = table
        self.names = table._names(positions)
        self.codes = table._codes[list(positions)]
        self.arities = table._arities[list(positions)]
        self.domains = [table._parts.conditions.domains[j] for j in positions]
        #: The highest code that is not missing.
        self.last = np.array([len(domain.values) - 1 for domain in self.domains], np.int64)
        self.is_cut = np.array([domain.cuts is not None for domain in self.domains], np.bool_)
        self.is_ranged = np.array(list(map(has_order, self.domains)), np.bool_)
        _, depths = np.frexp(np.maximum(self.arities - 1, 0))  # the bits of each highest code
        self.starts = np.append(0, (depths + 1).cumsum())
        self.everyone = to_bits(np.ones(len(table), np.bool_))
        self.planes = np.zeros((self.starts[-1], len(self.everyone)), np.uint64)
        for bit in range(depths.max(initial=0)):
            deep = np.flatnonzero(depths > bit)
            self.planes[self.starts[deep] + bit] = to_bits(self.codes[deep] & (1 << bit))
        self.wild = wild
        #: What is wild in new rows, as `Meaning.wild` says it.
        self.wild_marks: dict[str, tuple[str, ...]] = {}
        if wild is not None:
            self.planes[self.starts[1:] - 1] = to_bits(wild)

    def values(self) -> Array:
        """Return a condition for each code of each attribute."""
        attributes = np.repeat(np.arange(len(self.names)), self.arities)
        codes = np.arange(len(attributes)) - (self.arities.cumsum() - self.arities)[attributes]
        return np.column_stack([attributes, codes, codes])

    def rows(self, premise: Array, among: Array | None = None) -> Array:
        """Return the rows that meet a premise, of all or of those whose bit is set."""
        bits = self.everyone if among is None else among
        return _kernels.rows_covered(self.planes, self.starts, premise, bits)

    def shortened(self, premise: Array, outside: Array, barred: Array, allowed: int) -> Array:
        """Drop conditions, the first first, and merge the others.

        At most `allowed` rows of `outside` may get in, and none of those that are `barred`.
        """
        needed = _kernels.flag_needed(self.planes, self.starts, premise, outside, barred, allowed)
        return merged(premise[needed])

    def widened(self, premise: Array, outside: Array) -> Array:
        """Let each interval of a discretized attribute take in all the neighbours that it can."""
        premise = premise.copy()
        for place in np.flatnonzero(self.is_cut[premise[:, 0]]).tolist():
            attribute, low, high = premise[place].tolist()
            last = self.last.item(attribute)
            if low <= last:
                barred = self.codes[attribute, self.rows(np.delete(premise, place, 0), outside)]
                barred = barred.astype(np.int64)
                premise[place, 1] = barred[barred < low].max(initial=-1) + 1
                premise[place, 2] = barred[barred > high].min(initial=last + 1) - 1
        return premise

    def condition(self, attribute: int, low: int, high: int) -> Any:
        """Return a range of codes in the table's own terms."""
        return condition_on(self.domains[attribute], low, high)


def merged(premise: Array) -> Array:
    """Return one condition for each attribute, in column order."""
    ranges: dict[int, tuple[int, int, int]] = {}
    for attribute, low, high in premise.tolist():
        _, least, most = ranges.get(attribute, (attribute, low, high))
        ranges[attribute] = attribute, max(low, least), min(high, most)
    return np.array(sorted(ranges.values()), np.int64).reshape(-1, 3)
