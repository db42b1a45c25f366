"""Models in which each object has a granule: the objects within some distance of it."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.generalized._kernels import Spans
from roughsets.generalized.base import Model
from roughsets.generalized.row_by_row import RowByRow
from roughsets.generalized.space import NO_CANDIDATE, Space
from roughsets.partitions import Blocks, Contingency
from roughsets.tables import Approximation, DecisionTable, InformationSystem, ObjectSet, Universe

_FEW_OBJECTS = 4000
_PROBES = 16
_ENOUGH_MEMBERS = 200
_COUNTS_AT_A_TIME = 2**22


class Granules(NamedTuple):
    """An object's granule holds the `others` within `radius` of its own cells in `subjects`."""

    subjects: Spans
    others: Spans
    radius: float = 0
    #: Takes the others' classes and the subject's, and flags those that its granule must not hold.
    contradicts: Callable[[Array, Any], Array] = np.not_equal

    def amounts(self, among: Array, enough: float = math.inf) -> Array:
        """Count the flagged objects in each granule, or just `enough` of them."""
        space = Space(self.subjects, self.others, range(len(self.others.lows)))
        return space.counts(np.arange(len(among)), among, self.radius, enough)[:, 0]

    def meets(self, among: Array, more_than: int = 0) -> Array:
        """Flag the objects whose granule holds one of the flagged objects, or more than so many."""
        return self.amounts(among, enough=more_than + 1) > more_than

    def granules_of(self, among: Array) -> Array:
        """Flag the union of the flagged objects' granules."""
        return self._replace(subjects=self.others, others=self.subjects).meets(among)


class SpatialModel(Model):
    """A model whose granules lie in a `Space`, so that one search counts for many candidates."""

    @abstractmethod
    def _granules(self, table: InformationSystem, positions: Sequence[int]) -> Granules: ...

    def _amounts(self, space: Space, among: Array, radius: float) -> Array:
        """Return how much of the flagged objects each granule holds, by object and candidate."""
        return space.counts(np.arange(len(among)), among, radius)

    def _counts(self, table: InformationSystem, positions: Sequence[int]) -> Array:
        counts: Array = self._by_candidate(table, positions, NO_CANDIDATE)[0]
        return counts

    def _counts_beside(
        self, table: InformationSystem, chosen: Sequence[int], candidates: Array
    ) -> Iterator[Array]:
        """Yield the counts for each candidate in turn, beside the `chosen` attributes."""
        step = 1 + _COUNTS_AT_A_TIME // (len(table) * table._class_blocks.bound)
        for start in range(0, len(candidates), step):
            yield from self._by_candidate(table, chosen, candidates[start : start + step])

    def _by_candidate(
        self, table: InformationSystem, chosen: Sequence[int], candidates: Array
    ) -> Array:
        subjects, others, radius, _ = self._granules(table, [*chosen, *candidates.tolist()])
        places = np.arange(len(chosen), len(chosen) + len(candidates))
        space = Space(subjects, others, range(len(chosen)), places)
        classes = table._class_blocks
        amounts = [self._amounts(space, classes.keys == c, radius).T for c in range(classes.bound)]
        return np.stack(amounts, axis=2)


def approximation(universe: Universe, lower: Array, upper: Array) -> Approximation:
    """Make an approximation of two rows of flags."""
    return Approximation(ObjectSet._where(universe, lower), ObjectSet._where(universe, upper))


def block_counts(table: InformationSystem, positions: Sequence[int]) -> Array:
    """Return how many objects of each class are in each object's block."""
    blocks = table._blocks(positions).numbered()
    counts: Array = Contingency._of(blocks, table._class_blocks).dense()[blocks.keys]
    return counts


def counts_by_flags(granules: Iterable[tuple[Array, Array]], classes: Blocks) -> Array:
    """Count by class. The granules come for some objects at a time, each as a row of flags."""
    members = np.zeros((len(classes.keys), classes.bound))
    members[np.arange(len(members)), classes.keys] = 1
    return np.vstack([flags @ members for _, flags in granules]).astype(np.int64)


def by_class(classes: Array) -> Iterator[tuple[int, Array]]:
    """Yield each class that occurs, with its places."""
    for label in np.unique(classes).tolist():
        yield label, np.flatnonzero(classes == label)


class GranuleDependency(RowByRow):
    """An object is positive when its granule contradicts it under none of the `relations`."""

    def __init__(
        self, table: DecisionTable, relations: Sequence[Granules], *, monotone: bool = True
    ) -> None:
        super().__init__(table, monotone=monotone)
        self.relations = relations

    def grader(self, chosen: Sequence[int]) -> Callable[[Array], Array]:
        """Flag the positive objects. The search around each ends at its first contradiction."""
        classes = self.table._class_blocks.keys
        spaces = [Space(each.subjects, each.others, chosen) for each in self.relations]

        def are_positive(rows: Array) -> Array:
            positive = np.ones(len(rows), np.bool_)
            for space, (_, _, radius, contradicts) in zip(spaces, self.relations, strict=True):
                for label, places in by_class(classes[rows]):
                    places = places[positive[places]]
                    foes = space.counts(rows[places], contradicts(classes, label), radius, enough=1)
                    positive[places] = foes[:, 0] == 0
            return positive

        return are_positive

    def merits(self, chosen: Sequence[int], memberships: Array, candidates: Array) -> Array:
        """Return minus the entropy of the decision within the granules, as Gain does for blocks.

        Dependency itself would be a poor guide: it is zero until nearly enough attributes join.
        """
        classes = self.table._class_blocks.keys
        merits = np.zeros(len(candidates))
        unsettled = self.guiding_rows(memberships < 1)
        for subjects, others, radius, contradicts in self.relations:
            space = Space(subjects, others, chosen, candidates)
            counted = self._thinned(space, unsettled, radius)
            for label, places in by_class(classes[unsettled]):
                rows, foes = unsettled[places], contradicts(classes, label)
                against, along = (
                    space.counts(rows, each & counted, radius) for each in (foes, ~foes)
                )
                merits -= np.log1p(against / along).sum(axis=0)
        return merits

    def _thinned(self, space: Space, subjects: Array, radius: float) -> Array:
        """Flag the subjects and enough other objects, since a large granule shows in a part."""
        flags = np.ones(len(self.table), np.bool_)
        if len(flags) > _FEW_OBJECTS and len(subjects):
            probes = subjects[:: 1 + len(subjects) // _PROBES]
            typical = int(np.median(space.counts(probes, flags, radius)))
            flags[:] = False
            flags[self.by_content[:: 1 + typical // _ENOUGH_MEMBERS]] = True
            flags[subjects] = True
        return flags
