"""The rule set Q → d: a rule for each block, which covering then shortens."""

from collections.abc import Iterator

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.covering import Grower
from roughsets.induction.index import Index
from roughsets.measures import entropy_terms
from roughsets.search import Boundary, score


def grower(index: Index) -> Grower:
    """Take the largest blocks first, and offer the attributes of least Gain first for dropping.

    A shortened rule is one of Pawlak's value reducts [1]_. He finds all of them for each object.
    We find one, and only for blocks that no earlier rule covers.

    References
    ----------
    .. [1] Z. Pawlak, Rough Sets: Theoretical Aspects of Reasoning about Data, 1991.
    """
    table = index.table
    positions = np.array(table._positions(index.names), np.int64)
    everything = Boundary.of(table, table._class_blocks)
    block_sums, cell_sums, _, _ = score(
        everything, positions, entropy_terms(len(table)).f, with_pure=False
    )
    attributes = np.argsort(block_sums - cell_sums, kind="stable")[::-1]
    blocks = table._blocks(positions.tolist()).numbered()
    rows = blocks.representatives()
    rows = rows[np.lexsort([*index.codes[::-1][:, rows], -blocks.sizes()])]

    def premises(uncovered: Array, outside: Array) -> Iterator[Array]:
        for row in rows[uncovered[rows]].tolist():
            if uncovered[row]:
                codes = index.codes[attributes, row]
                yield np.column_stack([attributes, codes, codes])

    return premises
