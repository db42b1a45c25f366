"""Choosing attributes by a measure's formula, on the kernels that score Gain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets.measures import (
    SUMS,
    UNDEFINED,
    Formula,
    Term,
    adding_over,
    are_tied,
    float_levels,
    summands,
)
from roughsets.partitions import Blocks, Contingency
from roughsets.search import Boundary, Criterion, score
from roughsets.tables import InformationSystem

Chosen = tuple[tuple[int, ...], Boundary]


@dataclass(frozen=True)
class ByFormula(Criterion[Chosen]):
    """Only chooses, and as `KeepingValue` would. Its state is the attributes and their rows.

    Where splitting a pure block cannot change the value, the rows of such blocks are dropped, and
    each counts as a block of its own.
    """

    table: InformationSystem
    formula: Formula
    greater_is_better: bool

    @cached_property
    def tables(self) -> dict[Term, Array]:
        """The values of each formula in x, for every size from 0, at which it counts as 0."""
        n = len(self.table)
        sizes = np.arange(1, n + 1, dtype=np.float64)
        summed = (term.parts[1] for term in self.formula.term.walk() if term.op in SUMS[:3])
        return {each: np.append(0.0, summands(each, sizes, n)) for each in summed}

    @property
    def is_total(self) -> bool:
        """Whether those values are all finite, as the kernels need."""
        return all(np.isfinite(values).all() for values in self.tables.values())

    def start(self) -> Chosen:
        n = len(self.table)
        rows = np.arange(n, dtype=np.uint32)
        return (), Boundary(self.table, rows, Blocks.whole(n), self.table._class_blocks)

    def extend(self, state: Chosen, positions: Sequence[int]) -> Chosen:
        keep_pure = not self.formula.ignores_pure_blocks
        return (*state[0], *positions), state[1].split(positions, keep_pure=keep_pure)

    def suffices(self, state: Chosen) -> bool:
        return False

    def scores(self, state: Chosen, candidates: Array) -> Array:
        positions, rows = state
        merits = self._merits(rows, candidates)
        best = np.fmax.reduce(merits)
        now = self._merit_of(rows)
        if best > now and not are_tied(best, now):
            return float_levels(merits)
        # None helps, so those that split no block must come last.
        if len(rows) < len(self.table):
            rows = self.start()[1].split(positions, keep_pure=True)
        ones = np.minimum(np.arange(len(self.table) + 1.0), 1)
        splits = score(rows, candidates, ones)[0] > rows.blocks.bound
        return np.where(splits, float_levels(merits), UNDEFINED - 1)

    def _merits(self, rows: Boundary, candidates: Array) -> Array:
        @cache
        def sums(summand: Term | None) -> Array:
            f = np.zeros(len(self.table) + 1) if summand is None else self.tables[summand]
            found = score(rows, candidates, f)
            found[2, found[3] == 0] = 0  # what was added and taken away may leave a rounding error
            return found

        def add(family: str, summand: Term | None) -> Any:
            if summand is None:
                return sums(next(iter(self.tables), None))[3]
            return sums(summand)[SUMS.index(family)]

        return np.broadcast_to(self._merit(rows, add), len(candidates))

    def _merit_of(self, rows: Boundary) -> Any:
        if not len(rows):
            return self._merit(rows, lambda family, summand: 0.0)
        counts = Contingency._of(rows.blocks, rows.classes)
        return self._merit(rows, adding_over(counts, len(self.table)))

    def _merit(self, rows: Boundary, add_rows: Any) -> Any:
        n = len(self.table)

        def add(family: str, summand: Term | None) -> Any:
            if family == "classes":
                return summands(summand, self._class_sizes, n).sum()
            of_one = 1 if summand is None else self.tables[summand][1]
            return add_rows(family, summand) + np.float64(n - len(rows)) * of_one

        value = self.formula.value(n, add)
        return value if self.greater_is_better else -value

    @cached_property
    def _class_sizes(self) -> Array:
        sizes = self.table._class_blocks.sizes()
        return sizes[sizes > 0].astype(np.float64)
