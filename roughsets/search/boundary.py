"""The working set of a search: the rows that its attributes do not yet settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from roughsets._compiled import Array
from roughsets.partitions import Blocks
from roughsets.search import _kernels
from roughsets.tables import InformationSystem


@dataclass(frozen=True)
class Boundary:
    """Rising `rows` of a table with their `blocks` (every key is used) and their `classes`.

    A pure block stays pure under more attributes, so a search drops it and gets ever cheaper.
    """

    table: InformationSystem
    rows: Array
    blocks: Blocks
    classes: Blocks

    @classmethod
    def of(cls, table: InformationSystem, classes: Blocks) -> Self:
        """Return the boundary under no attributes: all rows, unless there is just one class."""
        size = len(table) if classes.keys.min() < classes.keys.max() else 0
        rows = np.arange(size, dtype=np.uint32)
        return cls(table, rows, Blocks.whole(size), Blocks(classes.keys[:size], classes.bound))

    def __len__(self) -> int:
        return len(self.rows)

    def split(self, positions: Sequence[int], *, keep_pure: bool = False) -> "Boundary":
        """Return the boundary that is left once the attributes at `positions` have joined."""
        if not (len(self) and len(positions)):
            return self
        codes, arities = self.table._codes, self.table._arities
        rows = None if len(self) == len(self.table) else self.rows
        return self._after(self.blocks.refine(codes, arities, positions, rows), keep_pure)

    def split_by(self, labels: Array) -> "Boundary":
        """Return the boundary that is left once rows are told apart by a label for each."""
        keys = labels[self.rows].astype(np.uint32)
        return self._after(self.blocks.meet(Blocks(keys, int(keys.max(initial=0)) + 1)))

    def _after(self, blocks: Blocks, keep_pure: bool = False) -> "Boundary":
        settled = np.zeros(len(self), np.bool_) if keep_pure else blocks.pure_rows(self.classes)
        # The kernel writes each row before it knows whether to keep it, and so needs one more.
        kept = np.empty((3, len(self) - np.count_nonzero(settled) + 1), np.uint32)
        numbers = np.zeros(blocks.bound, np.uint32)
        size, n_blocks = _kernels.drop_settled(
            self.rows, blocks.keys, self.classes.keys, settled, numbers, kept
        )
        rows, keys, classes = kept[:, :size]
        return Boundary(
            self.table, rows, Blocks(keys, n_blocks), Blocks(classes, self.classes.bound)
        )
