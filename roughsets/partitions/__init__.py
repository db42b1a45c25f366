"""Grouping rows into blocks, and counting them. Nothing here knows of names or files."""

from roughsets.partitions.blocks import Blocks
from roughsets.partitions.contingency import Contingency
from roughsets.partitions.counts import ManyCounts, SortedCounts, midpoint
from roughsets.partitions.tallies import ColumnTallies, SizeCounts, Tally, tally, tally_columns

__all__ = [
    "Blocks",
    "ColumnTallies",
    "Contingency",
    "ManyCounts",
    "SizeCounts",
    "SortedCounts",
    "Tally",
    "midpoint",
    "tally",
    "tally_columns",
]
