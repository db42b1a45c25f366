"""What the attributes of reducts gain beyond chance."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughsets._compiled import Array
from roughsets.measures import entropy_terms
from roughsets.search import Boundary, current_sums, score
from roughsets.tables import DecisionTable, InformationSystem

_LONGEST_PREFIX = 3
_OBJECTS_A_BLOCK = 20
_SHUFFLES = 20


def gains_beyond_chance(table: DecisionTable, members: Sequence[Sequence[int]], seed: int) -> Array:
    """Return each attribute's mean Gain, beyond chance, beside the prefixes of the `members`.

    A prefix is the first few attributes of a member, or none. It counts while its blocks are large
    enough to show anything, and only for the attributes that it does not hold. Chance is the mean
    Gain under shuffles within its blocks, and one standard deviation more, so that the luck of an
    attribute with many values does not put it above a weak cause.
    """
    prefixes = Counter(
        tuple(sorted(member[:length]))
        for member in members
        for length in range(min(len(member), _LONGEST_PREFIX) + 1)
    )
    start = Boundary.of(table, table._class_blocks)
    everything = np.arange(len(table.conditions))
    rng = np.random.default_rng(seed)
    totals, weights = np.zeros((2, len(table.conditions)))
    for prefix, count in prefixes.items():
        boundary = start.split(prefix)
        if prefix and boundary.blocks.bound * _OBJECTS_A_BLOCK > len(boundary):
            continue
        # A rare prefix has little weight, and so needs few shuffles.
        rounds = max(2, _SHUFFLES * count // len(members))
        shuffled = [_entropy_left(_shuffled(boundary, rng), everything) for _ in range(rounds)]
        gains = (
            np.mean(shuffled, axis=0)
            - np.std(shuffled, axis=0, ddof=1)
            - _entropy_left(boundary, everything)
        )
        weight = np.full(len(gains), count)
        weight[list(prefix)] = 0
        totals += weight * gains
        weights += weight
    means: Array = totals / weights
    return means


def padding_of(table: InformationSystem, reduct: Sequence[str]) -> tuple[str, ...]:
    """Return the attributes that gain no more, as they join, than on shuffled decisions."""
    boundary = Boundary.of(table, table._class_blocks)
    rng = np.random.default_rng(0)
    padding = []
    for position in table._positions(reduct):
        only = np.array([position])
        before = current_sums(boundary, entropy_terms(len(table)))
        doubt = (before.blocks - before.cells) / entropy_terms(len(table)).unit * math.log(2)
        gain = doubt - _entropy_left(boundary, only)[0]
        by_chance = doubt - _entropy_left(_shuffled(boundary, rng), only)[0]
        # In nats, a gain by chance has a variance equal to its mean, and here are two of them.
        if gain <= by_chance + 2 * math.sqrt(2 * max(by_chance, 0)):
            padding.append(position)
        boundary = boundary.split([position])
    return table._names(padding)


def _shuffled(boundary: Boundary, rng: np.random.Generator) -> Boundary:
    return replace(boundary, classes=boundary.classes.take(boundary.blocks.shuffled(rng)))


def _entropy_left(boundary: Boundary, candidates: Array) -> Array:
    """Return n H(d|Q) in nats, once each candidate has split the boundary's blocks."""
    terms = entropy_terms(len(boundary.table))
    blocks, cells, _, _ = score(boundary, candidates, terms.f, with_pure=False)
    nats: Array = (blocks - cells) / terms.unit * math.log(2)
    return nats
