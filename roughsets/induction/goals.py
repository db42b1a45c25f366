"""What the exact rules for a class must cover: the union of the granules of its *seeds*.

A seed is a member in whose granule the class is as common as the kind of rule asks.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from roughsets._compiled import Array
from roughsets.errors import RoughSetsError
from roughsets.generalized import Incomplete
from roughsets.partitions import Blocks
from roughsets.tables import DecisionTable, ObjectSet


def _are_seeds(kind: str | float, own: Array, total: Array, most: Array) -> Array:
    """Flag the objects whose granules are to be covered, by how many there share their class."""
    if not isinstance(kind, str):
        return np.asarray(own / total >= kind)
    least = {"certain": total, "possible": 1, "majority": most}[kind]
    return np.asarray(own >= least)


def goals_by_blocks(
    table: DecisionTable, blocks: Blocks, kind: str | float
) -> Iterator[tuple[Array, Array]]:
    """Yield flags for each class's seeds, and for the union of their granules."""
    classes = table._class_blocks
    cells = blocks.meet(classes)
    own, total = cells.sizes()[cells.keys], blocks.sizes()[blocks.keys]
    are_seeds = _are_seeds(kind, own, total, blocks.commonest(classes)[blocks.keys])
    for code in range(classes.bound):
        seeds = are_seeds & (classes.keys == code)
        yield seeds, (blocks.take(np.flatnonzero(seeds)).sizes() > 0)[blocks.keys]


def goals_by_characteristic_sets(
    table: DecisionTable, names: Sequence[str], model: Incomplete, kind: str | float
) -> Iterator[tuple[Array, Array]]:
    """Do the same where granules are the characteristic sets of a `model`."""
    if model.approximations != "concept":
        raise RoughSetsError(
            f"Rules cover concept approximations, not {model.approximations} ones."
        )
    classes, counts = table._class_blocks, model.counts(table, names)
    own = counts[np.arange(len(table)), classes.keys]
    are_seeds = _are_seeds(kind, own, counts.sum(axis=1), counts.max(axis=1))
    for code in range(classes.bound):
        seeds = are_seeds & (classes.keys == code)
        yield (
            seeds,
            model.approximate(table, ObjectSet._where(table._universe, seeds), names).upper.mask,
        )
