"""A partition against the classes, as a table of counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.partitions.blocks import Blocks

_MOST_DENSE_CELLS = 2**27  # a gibibyte


@dataclass(frozen=True, eq=False)
class Contingency:
    """The cells of a blocks × classes table that are not empty, in no particular order.

    Cell i holds ``counts[i]`` objects of block ``blocks[i]`` and class ``classes[i]``. There are
    never more cells than objects, however many blocks and classes there are.
    """

    blocks: Array
    classes: Array
    counts: Array
    n_blocks: int
    n_classes: int

    @classmethod
    def _of(cls, blocks: Blocks, classes: Blocks) -> Self:
        """Count in a few passes. The blocks that occur are numbered in the order of their keys."""
        keys = blocks.keys.astype(np.int64)
        keys *= classes.bound
        keys += classes.keys
        if blocks.bound * classes.bound <= 4 * len(keys):
            sizes = np.bincount(keys)
            filled = np.flatnonzero(sizes)
            counts = sizes[filled]
        else:
            filled, counts = np.unique(keys, return_counts=True)
        block_keys, labels = np.divmod(filled, classes.bound)
        numbers = np.cumsum(np.diff(block_keys, prepend=block_keys[0]) > 0)
        return cls(numbers, labels, counts, int(numbers[-1]) + 1, classes.bound)

    @cached_property
    def total(self) -> int:
        """The number of objects."""
        return int(self.counts.sum())

    @cached_property
    def block_sizes(self) -> Array:
        """The number of objects in each block, as floats, whose powers do not overflow."""
        return np.bincount(self.blocks, self.counts, self.n_blocks)

    @cached_property
    def class_sizes(self) -> Array:
        """The number of objects in each class, as floats."""
        return np.bincount(self.classes, self.counts, self.n_classes)

    @cached_property
    def largest(self) -> Array:
        """The size of each block's largest cell."""
        sizes = np.zeros(self.n_blocks, np.int64)
        np.maximum.at(sizes, self.blocks, self.counts)
        return sizes

    def dense(self) -> Array:
        """Return the whole table, with a row for each block and a column for each class."""
        if self.n_blocks * self.n_classes > _MOST_DENSE_CELLS:
            raise RoughSetsError(
                f"An array of {self.n_blocks:,} blocks × {self.n_classes:,} classes is past the"
                f" limit of {_MOST_DENSE_CELLS:,} cells. Write the function for the cells that are"
                " not empty, and make the measure with sparse=True."
            )
        table = np.zeros((self.n_blocks, self.n_classes), np.int64)
        table[self.blocks, self.classes] = self.counts
        return table
