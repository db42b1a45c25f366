"""The indiscernibility relation, and the approximations that it gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from roughsets._compiled import Array
from roughsets._display import Grid, Section, Shown, braced, jsonable, printable
from roughsets.partitions import Blocks
from roughsets.tables.objects import ObjectSet, Universe

_PRINTED_BLOCKS = 12


@dataclass(frozen=True, repr=False)
class Approximation(Shown):
    """A set of objects as some attributes see it.

    `lower` is the union of the blocks inside the set, and `upper` of the blocks that meet it.

    Examples
    --------
    >>> import roughsets as rs
    >>> table = rs.DecisionTable({"fever": ["high", "high", "none"], "flu": ["yes", "no", "no"]})
    >>> table.approximate(table.concept("no"))
    lower     {2}
    upper     {0, 1, 2}
    boundary  {0, 1}
    accuracy  0.3333
    """

    lower: ObjectSet
    upper: ObjectSet

    @property
    def boundary(self) -> ObjectSet:
        """The objects that the attributes can neither place in the set nor rule out."""
        return self.upper - self.lower

    @property
    def accuracy(self) -> float:
        """The size of `lower` over that of `upper`; nan for the empty set."""
        return len(self.lower) / len(self.upper) if self.upper else float("nan")

    def to_dict(self) -> dict[str, Any]:
        """Return the three sets as row numbers, and the accuracy."""
        sets = {name: list(getattr(self, name)) for name in ("lower", "upper", "boundary")}
        return {**sets, "accuracy": jsonable(self.accuracy)}

    def _sections(self) -> Iterator[Section]:
        names = ("lower", "upper", "boundary", "accuracy")
        yield Grid([], [(name, getattr(self, name)) for name in names])


def approximate(universe: Universe, blocks: Blocks, objects: Iterable[int]) -> Approximation:
    """Approximate `objects` by `blocks`, in one pass."""
    inside = universe.subset(objects)
    settled = ObjectSet._where(universe, blocks.pure_rows(Blocks(inside.mask.astype(np.uint32), 2)))
    return Approximation(lower=inside & settled, upper=inside | ~settled)


class Partition:
    """The blocks of an indiscernibility relation, in order of their first objects.

    ``len`` counts the blocks and iteration gives each as an `ObjectSet`. ``p <= q`` says that
    p is at least as fine as q, and ``p & q`` is their common refinement; each costs one pass.

    Examples
    --------
    >>> import roughsets as rs
    >>> system = rs.InformationSystem({"size": list("SLSL"), "colour": list("rrrg")})
    >>> by_size = system.indiscernibility(["size"])
    >>> by_size, by_size.labels.tolist()
    ({{0, 2}, {1, 3}}, [0, 1, 0, 1])
    >>> by_size & system.indiscernibility(["colour"]) <= by_size
    True
    """

    def __init__(self, universe: Universe, blocks: Blocks) -> None:
        self._universe = universe
        self._blocks = blocks.numbered()

    @property
    def labels(self) -> Array:
        """For each object, the number of its block."""
        return self._blocks.keys.astype(np.int64)

    @property
    def sizes(self) -> Array:
        """For each block, the number of its objects."""
        return self._blocks.sizes()

    def approximate(self, objects: Iterable[int]) -> Approximation:
        """Approximate a set by these blocks, in one pass."""
        return approximate(self._universe, self._blocks, objects)

    def __len__(self) -> int:
        return self._blocks.bound

    def __iter__(self) -> Iterator[ObjectSet]:
        for block in range(len(self)):
            yield ObjectSet._where(self._universe, self._blocks.keys == block)

    def __and__(self, other: "Partition") -> "Partition":
        self._universe.check_same(other._universe)
        return Partition(self._universe, self._blocks.meet(other._blocks))

    def __le__(self, other: "Partition") -> bool:
        self._universe.check_same(other._universe)
        return bool(self._blocks.pure_rows(other._blocks).all())

    def __lt__(self, other: "Partition") -> bool:
        return self <= other and len(self) > len(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Partition):
            return NotImplemented
        return np.array_equal(self._blocks.keys, other._blocks.keys)

    def __hash__(self) -> int:
        return hash(self._blocks.keys.tobytes())

    def to_dict(self) -> dict[str, Any]:
        """Return the blocks as lists of row numbers."""
        rows = self._universe.rows_at(self._blocks.grouped())
        return {"blocks": [part.tolist() for part in np.split(rows, self.sizes.cumsum()[:-1])]}

    def __repr__(self) -> str:
        return printable(braced(list(islice(self, _PRINTED_BLOCKS)), len(self)))
