"""Covering a set of objects rule by rule: what all methods but "all" share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from roughsets._compiled import Array
from roughsets.induction.index import Index, to_bits

#: Takes flags for the rows still to cover, which fall between rules, and for the rows to keep
#: out. Each premise that it yields covers some of the first and none of the second.
Grower = Callable[[Array, Array], Iterator[Array]]


class CoveringTarget(NamedTuple):
    """Flags for the rows to cover, to keep out, and that have the rules' decision."""

    goal: Array
    outside: Array
    right: Array


class Limits(NamedTuple):
    """The most conditions of a rule, the fewest objects it must get right, and the most rules."""

    length: float = float("inf")
    objects: int = 1
    rules: float = float("inf")


class Found(NamedTuple):
    """A premise, the number of rows that it covers, and of those with the decision."""

    premise: Array
    covered: int
    right: int


def cover(
    index: Index,
    target: CoveringTarget,
    grow: Grower,
    limits: Limits,
    shorten: Callable[[Array], Array] | None = None,
) -> Iterator[Found | int]:
    """Yield the number of rows that each step deals with, and then the rules.

    No rule has a needless condition, and none is covered by the others. Unless `shorten` says
    otherwise, a condition is needed to keep out any outside row, and intervals are widened.
    """
    uncovered = target.goal.copy()
    left = int(np.count_nonzero(uncovered))
    outside = to_bits(target.outside)
    premises = grow(uncovered, target.outside)
    rules: list[tuple[Found, Array]] = []
    while left:
        if shorten:
            premise = shorten(next(premises))
        else:
            premise = index.widened(index.shortened(next(premises), outside, outside, 0), outside)
        rows = index.rows(premise)
        gained = int(np.count_nonzero(uncovered[rows]))
        uncovered[rows] = False
        left -= gained
        found = Found(premise, len(rows), int(np.count_nonzero(target.right[rows])))
        if len(premise) <= limits.length and found.right >= limits.objects:
            rules.append((found, rows[target.goal[rows]]))
        yield gained

    times_covered = np.zeros(len(uncovered), np.int32)
    for _, rows in rules:
        times_covered[rows] += 1
    rules.sort(key=lambda rule: -len(rule[1]))
    for found, rows in reversed(rules):  # the weakest first
        if times_covered[rows].min() > 1:
            times_covered[rows] -= 1
        else:
            yield found
