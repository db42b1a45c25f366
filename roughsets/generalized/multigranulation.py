"""Multigranulation rough sets: several partitions, each of which judges an object by itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import ClassVar

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError, check_choice
from roughsets.generalized.base import Model
from roughsets.generalized.dependency import Dependency
from roughsets.generalized.granules import approximation, block_counts, counts_by_flags
from roughsets.generalized.three_way import shares
from roughsets.hitting_sets import minimal_hitting_sets
from roughsets.schema import Names, as_list
from roughsets.tables import Approximation, DecisionTable, InformationSystem, decision_table

_PAIRS_AT_A_TIME = 2**20


@dataclass(frozen=True)
class Multigranulation(Model):
    """Each of the `granulations` is a set of attributes, and gives an object a block.

    An object is in the "optimistic" lower approximation of a set when one of its blocks lies in
    the set [1]_, and in the "pessimistic" one when all do [2]_. The upper approximations are their
    duals. Under some `attributes`, each granulation keeps those of its own that are among them, and
    one that keeps none has a single block. Costs one pass for each attribute of each granulation.

    To `counts`, an object's pessimistic granule is the union of its blocks, which takes quadratic
    time. Its optimistic one is the first block in which its own class has the greatest share.

    References
    ----------
    .. [1] Y. Qian, J. Liang, Y. Yao and C. Dang, MGRS: A Multi-Granulation Rough Set, 2010.
    .. [2] Y. Qian, S. Li, J. Liang, Z. Shi and F. Wang, Pessimistic Rough Set Based Decisions: A
       Multigranulation Fusion Strategy, 2014.

    Examples
    --------
    >>> table = DecisionTable({"a": list("00111"), "b": list("01022"), "d": list("yyynn")})
    >>> [Multigranulation([["a"], ["b"]], each).approximate(table, table.concept("y")).lower
    ...  for each in ("optimistic", "pessimistic")]
    [{0, 1, 2}, {0, 1}]
    """

    granulations: Sequence[Names]
    strategy: str = "optimistic"
    _takes_measurements: ClassVar = False

    def __post_init__(self) -> None:
        check_choice("strategy", self.strategy, ("optimistic", "pessimistic"))
        given = tuple(tuple(map(str, as_list(each))) for each in as_list(self.granulations))
        if not (given and all(given)):
            raise RoughSetsError(
                "Give one or more granulations, each a list of attributes, as in"
                f" [['a', 'b'], ['c']]; not {self.granulations!r:.60}."
            )
        object.__setattr__(self, "granulations", given)

    def _within(self, table: InformationSystem, positions: Sequence[int]) -> list[Sequence[int]]:
        """Return the positions that each granulation keeps."""
        kept = set(table._names(positions))
        for name in {name for each in self.granulations for name in as_list(each)} - kept:
            table.recipe.origin._position(name)  # a selection may have dropped it since
        return [table._positions([n for n in as_list(g) if n in kept]) for g in self.granulations]

    def _agreed(self, flags: Sequence[Array]) -> Array:
        """Join each granulation's flags for the objects that are in a lower approximation."""
        agreed: Array = (np.any if self.strategy == "optimistic" else np.all)(flags, axis=0)
        return agreed

    def approximate(
        self, table: InformationSystem, objects: Iterable[int], attributes: Names | None = None
    ) -> Approximation:
        """Return the lower and upper approximation of `objects` by `attributes` (default: all)."""
        granulations = self._within(table, self._positions(table, attributes))
        objects = table._universe.subset(objects)
        inside = [shares(table, objects, each)[0] for each in granulations]
        lower = self._agreed([share == 1 for share in inside])
        return approximation(
            table._universe, lower, ~self._agreed([share == 0 for share in inside])
        )

    def _counts(self, table: InformationSystem, positions: Sequence[int]) -> Array:
        granulations = self._within(table, positions)
        if self.strategy == "pessimistic":
            return counts_by_flags(_unions(table, granulations), table._class_blocks)
        purest = np.argmax([_own_shares(table, each) for each in granulations], axis=0)[:, None]
        counts = np.zeros((len(table), table._class_blocks.bound), np.int64)
        for place, each in enumerate(granulations):
            np.copyto(counts, block_counts(table, each), where=purest == place)
        return counts

    def _dependency(self, table: DecisionTable, positions: Sequence[int]) -> Dependency:
        return _SeveralPartitions(table, self, positions)

    def granular_reducts(self, table: DecisionTable) -> Iterator["Multigranulation"]:
        """Yield each model of a minimal part of the granulations that keeps the positive region.

        There may be exponentially many, so they come as they are found.

        Examples
        --------
        >>> table = DecisionTable({"a": list("0011"), "b": list("0001"), "d": list("yynn")})
        >>> [each.granulations for each in Multigranulation(["a", "b"]).granular_reducts(table)]
        [(('a',),)]
        """
        table = decision_table(table, "granular_reducts")
        granulations = self._within(table, table._positions(any_type=True))
        is_pure = np.array([_own_shares(table, each) == 1 for each in granulations])
        # An object needs one of the granulations that take it in, or one of those that keep it out.
        settles = is_pure if self.strategy == "optimistic" else ~is_pure
        needs = [np.flatnonzero(each).tolist() for each in np.unique(settles.T, axis=0)]
        family = [*filter(None, needs), range(len(granulations))]
        return (
            replace(self, granulations=[self.granulations[place] for place in sorted(places)])
            for places in minimal_hitting_sets(family)
        )


def _own_shares(table: InformationSystem, positions: Sequence[int]) -> Array:
    """Return the share that each object's class has in its block."""
    blocks = table._blocks(positions)
    cells = blocks.meet(table._class_blocks)
    own: Array = cells.sizes()[cells.keys] / blocks.sizes()[blocks.keys]
    return own


def _unions(
    table: InformationSystem, granulations: Sequence[Sequence[int]]
) -> Iterator[tuple[Array, Array]]:
    """Yield some objects at a time, with flags for those that share any block with each."""
    partitions = [table._blocks(each).keys for each in granulations]
    step = 1 + _PAIRS_AT_A_TIME // len(table)
    for rows in np.split(np.arange(len(table)), range(step, len(table), step)):
        yield rows, np.any([keys[rows, None] == keys for keys in partitions], axis=0)


class _SeveralPartitions(Dependency):
    def __init__(
        self, table: DecisionTable, model: Multigranulation, positions: Sequence[int]
    ) -> None:
        super().__init__(table)
        self._model = model
        self._positions = positions
        self._granulations = list(map(set, model._within(table, positions)))
        # A candidate leaves most granulations as they were.
        self._own_shares = lru_cache(2 * len(self._granulations))(partial(_own_shares, table))

    def _shares(self, chosen: Sequence[int]) -> list[Array]:
        kept = {self._positions[each] for each in chosen}
        return [self._own_shares(tuple(sorted(kept & each))) for each in self._granulations]

    def memberships(self, chosen: Sequence[int]) -> Array:
        return self._model._agreed([share == 1 for share in self._shares(chosen)])

    def merits(self, chosen: Sequence[int], memberships: Array, candidates: Array) -> Array:
        """Return minus the entropy of the decision in the blocks of the unsettled objects."""
        by_candidate = (self._shares([*chosen, each]) for each in candidates.tolist())
        return np.array([np.log(shares)[:, ~memberships].sum() for shares in by_candidate])
