"""Exact rules where cells are lost or stand for any value, as `Incomplete` reads them."""

from collections.abc import Iterator, Sequence

import numpy as np

from roughsets._compiled import Array
from roughsets.generalized import Incomplete
from roughsets.induction.covering import Grower
from roughsets.induction.index import Index
from roughsets.partitions import Blocks
from roughsets.tables import DecisionTable


class GapIndex(Index):
    """An index in which a lost cell meets no condition, and a wild one all. `*` is no value."""

    wild: Array

    def __init__(self, table: DecisionTable, positions: Sequence[int], model: Incomplete) -> None:
        columns = list(map(table._parts.conditions.column, positions))
        is_gap, wild = np.array(list(map(model._gaps, columns))).transpose(1, 0, 2)
        super().__init__(table, positions, wild)
        self.is_known = ~is_gap
        for column in columns:
            marks = {
                "*": model.missing != "lost" and not column._holds_ratings,
                "gap": model.missing == "any",
            }
            self.wild_marks[column.name] = tuple(mark for mark in marks if marks[mark])
        self.is_value = np.zeros((len(positions), self.arities.max()), np.bool_)
        for flags, codes, is_known in zip(self.is_value, self.codes, self.is_known, strict=True):
            flags[codes[is_known]] = True

    def names_values(self, conditions: Array) -> Array:
        """Flag the conditions that are not on a gap."""
        attributes, lows, _ = conditions.T
        is_range = self.is_ranged[attributes] & (lows <= self.last[attributes])
        flags: Array = is_range | self.is_value[attributes, lows]
        return flags

    def description(self, row: int) -> Array:
        """Return the premise that covers just a row's characteristic set."""
        conditions = []
        for j in np.flatnonzero(self.is_known[:, row]).tolist():
            code = self.codes.item(j, row)
            if self.is_ranged[j]:
                conditions += [(j, 0, code), (j, code, self.last.item(j))]
            else:
                conditions.append((j, code, code))
        return np.array(conditions, np.int64).reshape(-1, 3)

    def holders(self, row: int) -> Array:
        """Flag the rows whose characteristic sets hold this one."""
        matches = ~self.is_known | self.wild[:, [row]] | (self.codes == self.codes[:, [row]])
        flags: Array = matches.all(axis=0)
        return flags


def heeding_gaps(grow: Grower, index: GapIndex, seeds: Array, right: Array) -> Grower:
    """Mend the premises of any grower. The goal is the union of the `seeds`' characteristic sets.

    Conditions on gaps go. If an outside row then gets in, or no `right` one, the premise is joined
    to the description of a seed, which does neither. Covering drops as much of that as it can.
    """

    def premises(uncovered: Array, outside: Array) -> Iterator[Array]:
        for proposed in grow(uncovered, outside):
            premise = proposed[index.names_values(proposed)]
            rows = index.rows(premise)
            if outside[rows].any() or not right[rows].any():
                rows = rows[uncovered[rows]]
                row = int(rows[seeds[rows].argmax()])
                seed = row if seeds[row] else int((seeds & index.holders(row)).argmax())
                attributes, lows, highs = premise.T
                codes = index.codes[attributes, seed]
                holds = index.is_known[attributes, seed] & (lows <= codes) & (codes <= highs)
                premise = np.vstack([index.description(seed), premise[holds]])
            yield premise

    return premises


def among_blocks(grow: Grower, blocks: Blocks) -> Grower:
    """Ask a grower to which all gaps look alike to keep out only the rows that it can."""

    def premises(uncovered: Array, outside: Array) -> Iterator[Array]:
        has_goal = blocks.take(np.flatnonzero(uncovered)).sizes() > 0
        return grow(uncovered, outside & ~has_goal[blocks.keys])

    return premises
