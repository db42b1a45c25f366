"""The classical kinds of reduct. Each relabels the objects, so that one search serves them all.

The new classes are consistent: objects that agree on every attribute share one. A reduct of
the kind is then a minimal set of attributes that tells the new classes apart.

References
----------
.. [1] M. Kryszkiewicz, Comparative Study of Alternative Types of Knowledge Reduction in
   Inconsistent Systems, 2001.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.partitions import Blocks, Contingency
from roughsets.reducts.kind import SLACK, Kind, allowed_loss
from roughsets.reducts.settling import Settling
from roughsets.search import Boundary
from roughsets.tables import DecisionTable, InformationSystem

Enough = Callable[[Boundary], bool]


@dataclass(frozen=True)
class Relabelling(Kind):
    """A kind of reduct that keeps a label of each block of all attributes.

    A pure block's label is the code of its class. `label_blocks` gets the `Contingency` of the
    other blocks, and returns a whole number for each: the code of a class, if it may merge with
    that class's pure blocks, and otherwise a number from ``n_classes`` up.

    Examples
    --------
    >>> import roughsets as rs
    >>> majority = Relabelling("majority", lambda mixed: mixed.dense().argmax(axis=1))
    >>> table = rs.DecisionTable({"a": list("xxxxy"), "b": list("pppqq"), "d": list("nnyny")})
    >>> rs.find_reduct(table), rs.find_reduct(table, majority)
    (Reduct(a, b), Reduct(a))
    """

    name: str
    label_blocks: Callable[[Contingency], Array]
    #: Whether blocks with one label have their classes in the same shares. Saves a partition.
    keeps_shares: bool = False

    @property
    def _title(self) -> str:
        return self.name

    def _criterion(self, table: InformationSystem, tolerance: float = 0) -> Settling:
        """Return the criterion that the labels are told apart, but for the share `tolerance`."""
        if not isinstance(table, DecisionTable):
            raise RoughSetsError(
                f"kind={self.name!r} needs a decision. Make a DecisionTable, or give no kind."
            )
        return self._within(self._settling(table, table._blocks(table._positions())), tolerance)

    def _settling(self, table: InformationSystem, finest: Blocks) -> Settling:
        """Return the exact criterion, where `finest` are the blocks of all attributes."""
        decision = table._class_blocks
        mixed = np.flatnonzero(~finest.pure_rows(decision)).astype(np.uint32)
        if not len(mixed):
            return Settling(Boundary.of(table, decision))
        labels = decision.keys.copy()
        labels[mixed] = self._label_rows(finest.take(mixed), decision.take(mixed))
        return Settling(
            Boundary.of(table, Blocks(labels, int(labels.max()) + 1)),
            decision=decision,
            mixed_rows=None if self.keeps_shares else mixed,
        )

    def _label_rows(self, blocks: Blocks, classes: Blocks) -> Array | int:
        blocks = blocks.numbered()
        labels = np.asarray(self.label_blocks(Contingency._of(blocks, classes)))
        is_whole = labels.shape == (blocks.bound,) and labels.dtype.kind in "biu"
        if not (is_whole and 0 <= labels.min() <= labels.max() <= classes.bound + blocks.bound):
            raise RoughSetsError(
                f"The kind {self.name!r} must give each block a whole number, from 0 to the number"
                f" of classes and blocks together, not {labels!r:.60}."
            )
        by_row: Array = labels[blocks.keys]
        return by_row

    def _within(self, exact: Settling, tolerance: float) -> Settling:
        if not tolerance or not len(exact.unsettled):
            return exact
        return replace(exact, enough=self._enough(exact.unsettled, tolerance))

    def _enough(self, start: Boundary, tolerance: float) -> Enough:
        allowed = allowed_loss(tolerance, len(start))
        return lambda boundary: len(boundary) <= allowed


class _Positive(Relabelling):
    def _label_rows(self, blocks: Blocks, classes: Blocks) -> int:
        return classes.bound  # as `label_blocks` says, with no need to count

    def _enough(self, start: Boundary, tolerance: float) -> Enough:
        def positive_but_unsettled(boundary: Boundary) -> int:
            return int(np.count_nonzero(boundary.classes.keys < start.table._class_blocks.bound))

        allowed = allowed_loss(tolerance, positive_but_unsettled(start))
        return lambda boundary: positive_but_unsettled(boundary) <= allowed


class _Distribution(Relabelling):
    def _enough(self, start: Boundary, tolerance: float) -> Enough:
        table, classes = start.table, start.table._class_blocks
        least = _surprise(table._blocks(table._positions()), classes)
        allowed = tolerance * math.fsum(_surprise(table._blocks([]), classes) - least) + SLACK

        def keeps_gain(boundary: Boundary) -> bool:
            rows = boundary.rows  # a settled block has the shares of its parts, and loses nothing
            lost = _surprise(boundary.blocks, classes.take(rows)) - least[rows]
            return math.fsum(lost) <= allowed

        return keeps_gain


class _Indiscernibility(Relabelling):
    def _criterion(self, table: InformationSystem, tolerance: float = 0) -> Settling:
        """Take the blocks of all attributes for the classes, whatever the decision."""
        finest = table._blocks(table._positions()).numbered()
        return self._within(Settling(Boundary.of(table, finest)), tolerance)


def _surprise(blocks: Blocks, classes: Blocks) -> Array:
    """Return each row's bits of decision entropy, given its block."""
    cells = blocks.meet(classes)
    bits: Array = np.log2(blocks.sizes()[blocks.keys] / cells.sizes()[cells.keys])
    return bits


def by_profile(mixed: Contingency, marks: Array) -> Array:
    """Give one new label to the blocks whose classes have the same `marks`, a number a cell.

    A cell that is marked 0 counts as empty.
    """
    order = np.lexsort([mixed.classes, mixed.blocks])
    order = order[marks[order] != 0]
    profiles = np.column_stack([mixed.classes[order], marks[order]])
    starts = np.searchsorted(mixed.blocks[order], np.arange(mixed.n_blocks + 1))
    flat, edges = profiles.tobytes(), (starts * profiles.strides[0]).tolist()
    label_of: dict[bytes, int] = {}
    numbers = [label_of.setdefault(flat[a:b], len(label_of)) for a, b in pairwise(edges)]
    labels: Array = mixed.n_classes + np.array(numbers)
    return labels


def _all_alike(mixed: Contingency) -> Array:
    return np.full(mixed.n_blocks, mixed.n_classes)


def _all_apart(mixed: Contingency) -> Array:
    return mixed.n_classes + np.arange(mixed.n_blocks)


def _by_possible_decisions(mixed: Contingency) -> Array:
    return by_profile(mixed, np.ones_like(mixed.counts))


def _by_distribution(mixed: Contingency) -> Array:
    divisors = np.zeros(mixed.n_blocks, np.int64)
    np.gcd.at(divisors, mixed.blocks, mixed.counts)
    return by_profile(mixed, mixed.counts // divisors[mixed.blocks])


POSITIVE_REGION = _Positive("positive", _all_alike)
GENERALIZED_DECISION = Relabelling("generalized", _by_possible_decisions)
DISTRIBUTION = _Distribution("entropy", _by_distribution, keeps_shares=True)
PAIRS = Relabelling("pairs", _all_apart, keeps_shares=True)
INDISCERNIBILITY = _Indiscernibility("indiscernibility", _all_apart)
